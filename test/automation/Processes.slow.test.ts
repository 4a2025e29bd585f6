import { afterAll, beforeAll, describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as Layer from "effect/Layer";
import * as TestClock from "effect/testing/TestClock";
import { build } from "esbuild";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { onTestFinished, vi } from "vitest";
import * as Osascript from "../../src/automation/Osascript.ts";
import { listMailboxes } from "../../src/automation/ReadingScripts.ts";
import * as Lock from "../../src/automation/ScriptLock.ts";
import * as Runner from "../../src/automation/ScriptRunner.ts";
import { assetPath } from "../../src/platform/Assets.ts";
import { createLibrary } from "../../src/simulator/Library.ts";
import { settingsLayer } from "../support/InProcessMail.ts";
import { temporaryFolder } from "../support/Temporary.ts";

/** A program that writes down its process id, ignores SIGTERM and never ends. */
const stubborn = (file: string) =>
  `process.on("SIGTERM", () => {}); fs.writeFileSync(${JSON.stringify(file)}, String(process.pid)); setTimeout(() => {}, 30000)`;

const pidIn = (file: string) =>
  vi.waitFor(
    () => {
      const pid = Number(readFileSync(file, "utf8"));
      expect(pid).toBeGreaterThan(0);
      return pid;
    },
    { timeout: 20_000, interval: 20 },
  );

const nodeAs = (library: string, ...leading: ReadonlyArray<string>) =>
  Osascript.layerCommand(process.execPath, leading).pipe(Layer.provideMerge(settingsLayer(library)));

describe("Osascript", () => {
  it.effect("passes arguments, input and the library as they are, and drains both pipes", () =>
    Effect.gen(function* () {
      const program = `process.stderr.write("e".repeat(300000));
        process.stdout.write(JSON.stringify([process.argv[1], fs.readFileSync(0, "utf8"), process.env.APPLE_MAIL_MCP_LIBRARY]));
        process.exitCode = 3`;
      const [argument, input] = [`$(true); "a b" 发票`, "发".repeat(100_000)];
      const finished = yield* (yield* Osascript.Osascript).run([program, argument], input);
      expect(JSON.parse(finished.stdout)).toEqual([argument, input, "/a library"]);
      expect([finished.stderr.length, finished.exitCode]).toEqual([300_000, 3]);
    }).pipe(Effect.provide(nodeAs("/a library", "-e"))),
  );

  it.effect.each([
    { osascript: undefined, args: [], cause: "APPLE_MAIL_MCP_OSASCRIPT" },
    { osascript: "/no/such/osascript", args: [], cause: "ENOENT" },
    { osascript: process.execPath, args: ["a\0b"], cause: "null bytes" },
  ])("says why nothing started: $cause", ({ osascript, args, cause }) =>
    Effect.gen(function* () {
      const error = yield* Effect.flip((yield* Osascript.Osascript).run(args, ""));
      expect(error).toMatchObject({ _tag: "MailUnavailable", message: expect.stringContaining(cause) });
    }).pipe(Effect.provide(Layer.provide(Osascript.layer, settingsLayer("/a copy", { osascript })))),
  );

  it.effect("has killed a hung script by the time that its timeout is reported", () => {
    const folder = temporaryFolder();
    return Effect.gen(function* () {
      const listeners = process.listenerCount("exit");
      const call = yield* Effect.forkChild(Effect.flip((yield* Runner.ScriptRunner).run(listMailboxes, null)));
      const pid = yield* Effect.promise(() => pidIn(join(folder, "pid")));
      yield* TestClock.adjust("120 seconds");
      expect((yield* Fiber.join(call))._tag).toBe("ScriptTimeout");
      expect(() => process.kill(pid, 0)).toThrow("ESRCH");
      expect(process.listenerCount("exit")).toBe(listeners);
    }).pipe(Effect.provide(Layer.provide(Runner.layer, nodeAs(folder, "-e", stubborn(join(folder, "pid")), "--"))));
  });

  it.effect("carries Chinese and emoji through the simulator's own process", () => {
    const folder = temporaryFolder();
    createLibrary(folder, { accounts: [{ name: "工作 📬", address: "me@work.example" }] }).close();
    return Effect.gen(function* () {
      const { accounts } = yield* (yield* Runner.ScriptRunner).run(listMailboxes, null);
      expect(accounts[0]?.name).toBe("工作 📬");
    }).pipe(Effect.provide(Layer.provide(Runner.layer, nodeAs(folder, assetPath("osascript-sim.js")))));
  });
});

describe("a script that a killed server has left", () => {
  const enter = (stateDir: string) =>
    Lock.ScriptLock.use((lock) => lock.exclusively(Effect.void)).pipe(
      Effect.provide(Layer.provide(Lock.layer, settingsLayer(stateDir, { stateDir }))),
    );

  it.effect("is ended by the next holder of the lock, and no other process is", () =>
    Effect.gen(function* () {
      const [own, next] = [temporaryFolder(), temporaryFolder()];
      const sleeper = Osascript.layerCommand("/bin/sh", ["-c", `echo $$ >"${own}/pid"; while sleep 0.05; do :; done`]);
      const layer = Runner.layer.pipe(Layer.provide(sleeper), Layer.provide(settingsLayer(own, { stateDir: own })));
      const running = yield* Runner.ScriptRunner.use((runner) => runner.run(listMailboxes, null)).pipe(
        Effect.provide(layer),
        Effect.flip,
        Effect.forkChild,
      );
      const pid = yield* Effect.promise(() => pidIn(join(own, "pid")));
      // A copy of the note in a folder whose lock is free is what a killed server leaves.
      const note = readFileSync(join(own, "script.running"), "utf8");
      const leave = (text: string) => {
        writeFileSync(join(next, "script.running"), text);
        return enter(next);
      };
      for (const other of [note.replace("listMailboxes", "send"), note.replace(/ \d+ /, " 1000 "), "-1", ""]) {
        yield* leave(other);
      }
      expect([process.kill(pid, 0), running.pollUnsafe()]).toEqual([true, undefined]);
      yield* leave(note);
      expect((yield* Fiber.join(running)).message).toContain("was killed");
      expect([own, next].map((folder) => existsSync(join(folder, "script.running")))).toEqual([false, false]);
    }),
  );
});

describe("with another server", () => {
  let built = "";
  beforeAll(async () => {
    built = mkdtempSync(join(tmpdir(), "mail-test-"));
    const entryPoints = [join(import.meta.dirname, "Holder.ts")];
    await build({ entryPoints, bundle: true, platform: "node", format: "esm", outfile: join(built, "holder.mjs") });
  });
  afterAll(() => rmSync(built, { recursive: true, force: true }));

  const startHolder = async (...args: ReadonlyArray<string>) => {
    const holder = spawn(process.execPath, [join(built, "holder.mjs"), ...args], {
      env: { ...process.env, NODE_PATH: resolve("node_modules") },
      stdio: ["pipe", "pipe", "inherit"],
    });
    onTestFinished(() => void holder.kill("SIGKILL"));
    await once(holder.stdout, "data");
    return holder;
  };

  it.effect("waits for its lock, gives up in time, and gets it once the holder is killed", () => {
    const stateDir = temporaryFolder();
    return Effect.gen(function* () {
      const holder = yield* Effect.promise(() => startHolder(stateDir));
      const enter = (yield* Lock.ScriptLock).exclusively(Effect.succeed("entered"));
      const refused = yield* Effect.forkChild(Effect.flip(enter));
      yield* TestClock.adjust("30 seconds");
      expect(yield* Fiber.join(refused)).toMatchObject({
        _tag: "MailUnavailable",
        message: expect.stringContaining("busy"),
      });

      const waiting = yield* Effect.forkChild(enter);
      yield* TestClock.adjust("1 second");
      expect(waiting.pollUnsafe()).toBeUndefined();
      holder.kill("SIGKILL");
      yield* Effect.promise(() => once(holder, "exit"));
      yield* TestClock.adjust("1 second");
      expect(yield* Fiber.join(waiting)).toBe("entered");
    }).pipe(Effect.provide(Layer.provide(Lock.layer, settingsLayer(stateDir, { stateDir }))));
  });

  it("takes its script along when it exits", async () => {
    const folder = temporaryFolder();
    const beats = join(folder, "beats");
    const program = `${stubborn(join(folder, "pid"))}; setInterval(() => fs.appendFileSync(${JSON.stringify(beats)}, "."), 5).unref()`;
    const holder = await startHolder(folder, program);
    await vi.waitFor(() => readFileSync(beats), { timeout: 20_000 });
    holder.stdin.end();
    await once(holder, "exit");
    // An orphan that nobody reaps keeps its process id, so only its silence shows that it is dead.
    let last = -1;
    await vi.waitUntil(() => last === (last = readFileSync(beats).length), { timeout: 5_000, interval: 200 });
    expect(last).toBeGreaterThan(0);
  });
});
