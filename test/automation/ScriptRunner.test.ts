import { describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as Layer from "effect/Layer";
import * as Schema from "effect/Schema";
import * as TestClock from "effect/testing/TestClock";
import { isAscii } from "node:buffer";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Finished, Osascript } from "../../src/automation/Osascript.ts";
import { probeAutomation } from "../../src/automation/Permission.ts";
import { changingScript, readingScript, type Script, sendingScript } from "../../src/automation/Script.ts";
import { layer, ScriptRunner } from "../../src/automation/ScriptRunner.ts";
import { MailUnavailable } from "../../src/domain/Errors.ts";
import { assetPath } from "../../src/platform/Assets.ts";
import { createLibrary } from "../../src/simulator/Library.ts";
import { runOsascript } from "../../src/simulator/Osascript.ts";
import { runs } from "../../src/simulator/Records.ts";
import type { Fault, Switches } from "../../src/simulator/Switches.ts";
import { runnerLayer, settingsLayer } from "../support/InProcessMail.ts";
import { temporaryFolder } from "../support/Temporary.ts";

// The runner goes by a script's declared kind, so one file can stand for all three.
const Answer = Schema.Struct({ elapsedMillis: Schema.Finite });
const reads = readingScript<unknown, unknown>("listMailboxes", Answer);
const changes = changingScript<unknown, unknown>("listMailboxes", Answer);
const sends = sendingScript<unknown, unknown>("listMailboxes", Answer);

const libraryWith = (switches: Switches) => {
  const folder = temporaryFolder();
  createLibrary(folder, { accounts: [{ name: "Work", address: "me@work.example" }], switches }).close();
  return folder;
};

const after = <A, E, R>(seconds: number, effect: Effect.Effect<A, E, R>) =>
  Effect.flatMap(Effect.forkChild(effect), (fiber) =>
    Effect.andThen(TestClock.adjust(seconds * 1000), Fiber.join(fiber)),
  );

const failureOf = <E>(script: Script<unknown, unknown, E>) =>
  after(120, Effect.flip(ScriptRunner.use((runner) => runner.run(script, null))));

const answering = (run: Osascript["Service"]["run"]) =>
  layer.pipe(Layer.provide([Layer.succeed(Osascript, { run }), settingsLayer(temporaryFolder())]));

const printing = (answer: unknown, more: Partial<Finished> = {}) =>
  Effect.succeed({ stdout: JSON.stringify(answer), stderr: "", exitCode: 0, ...more });

describe("a script that fails", () => {
  const cases: ReadonlyArray<{ kind: Fault["kind"]; read: string; sent: string }> = [
    { kind: "hang-before", read: "ScriptTimeout", sent: "SendStatusUnknown" },
    { kind: "die-after", read: "NativeError", sent: "SendStatusUnknown" },
    { kind: "garbage", read: "NativeError", sent: "SendStatusUnknown" },
    { kind: { error: -1712 }, read: "ScriptTimeout", sent: "SendStatusUnknown" },
    { kind: { error: -609 }, read: "MailUnavailable", sent: "SendStatusUnknown" },
    { kind: { error: -10000 }, read: "NativeError", sent: "SendStatusUnknown" },
    { kind: { error: -1743 }, read: "PermissionDenied", sent: "PermissionDenied" },
  ];

  it.effect.each(cases)("by $kind is $read, or $sent if it sends, in German too, after one attempt", (expected) => {
    const folder = libraryWith({ localisedErrors: true, faults: [{ on: "any", kind: expected.kind }] });
    return Effect.gen(function* () {
      expect((yield* failureOf(reads))._tag).toBe(expected.read);
      const error = yield* failureOf(sends);
      expect(error._tag).toBe(expected.sent);
      expect(error.message).not.toContain("Nothing was sent");
      expect(runs(folder)).toHaveLength(2);
    }).pipe(Effect.provide(runnerLayer(folder)));
  });

  it.effect("times out at the setting, mentions the prompt, and says whether mail may have changed", () =>
    Effect.gen(function* () {
      const runner = yield* ScriptRunner;
      const read = yield* Effect.forkChild(Effect.flip(runner.run(reads, null)));
      yield* TestClock.adjust(6_999);
      expect(read.pollUnsafe()).toBeUndefined();
      expect(yield* after(0.001, Fiber.join(read))).toMatchObject({
        _tag: "ScriptTimeout",
        mayHaveChanged: false,
        message: expect.stringMatching(/permission prompt.*Nothing was sent/),
      });
      expect(yield* failureOf(changes)).toMatchObject({ _tag: "ScriptTimeout", mayHaveChanged: true });
    }).pipe(Effect.provide(runnerLayer(libraryWith({ automation: "not-asked" }), { scriptTimeoutSeconds: 7 }))),
  );

  it.effect("is known not to have sent when it never started, or says so itself", () =>
    Effect.gen(function* () {
      const missing = answering(() => Effect.fail(new MailUnavailable({ message: "No osascript." })));
      expect((yield* Effect.provide(failureOf(sends), missing))._tag).toBe("MailUnavailable");
      const early = answering(() => printing({ failure: { number: -1712, text: "", untouched: true } }));
      expect(yield* Effect.provide(failureOf(sends), early)).toMatchObject({
        _tag: "ScriptTimeout",
        mayHaveChanged: false,
      });
    }),
  );

  it.effect("is no success when its answer has another shape", () =>
    Effect.gen(function* () {
      expect((yield* failureOf(reads))._tag).toBe("NativeError");
      expect((yield* failureOf(sends))._tag).toBe("SendStatusUnknown");
    }).pipe(Effect.provide(answering(() => printing({ result: { elapsedMillis: "soon" } })))),
  );

  it.effect("may have sent when only stderr speaks of a refused permission", () =>
    Effect.gen(function* () {
      expect((yield* failureOf(reads))._tag).toBe("PermissionDenied");
      expect((yield* failureOf(sends))._tag).toBe("SendStatusUnknown");
    }).pipe(Effect.provide(answering(() => printing(null, { stderr: "execution error: x (-1743)", exitCode: 1 })))),
  );

  it.effect.each([-10000, 9001])("is judged by the last number that osascript prints, %d", (errorNumber) => {
    const stderr = `/a (-1743)/x: execution error: „Mail“ hat einen Fehler erhalten. (${errorNumber})\n`;
    return Effect.gen(function* () {
      const error = yield* Effect.flip((yield* ScriptRunner).runAppleScript("listMailboxes.js", []));
      expect(error).toMatchObject({ _tag: "NativeError", errorNumber });
    }).pipe(Effect.provide(answering(() => printing(null, { stderr, exitCode: 1 }))));
  });
});

it.effect("hands a script its input as ASCII JSON, never among the arguments", () => {
  const input = { text: `"); Application('Mail').quit(); ("\\ \${x} \u2028\0 发票 😀 \ud83d` };
  const osascript = answering((args, stdin) => {
    expect(args).toEqual(["-l", "JavaScript", assetPath("scripts/listMailboxes.js")]);
    expect(stdin).toMatch(/^[ -~]+$/);
    return printing({ result: JSON.parse(stdin).input });
  });
  return Effect.gen(function* () {
    expect(yield* (yield* ScriptRunner).run(readingScript("listMailboxes", Schema.Unknown), input)).toEqual(input);
  }).pipe(Effect.provide(osascript));
});

it("ships JXA files that read the same in any encoding", () => {
  const folder = dirname(assetPath("scripts/change.js"));
  const scripts = readdirSync(folder).filter((file) => file.endsWith(".js"));
  expect(scripts.filter((file) => !isAscii(readFileSync(join(folder, file))))).toEqual([]);
});

it("stops at its own deadline when no server is left to kill it", () => {
  const stoppedAt = (deadlineMillis: number) =>
    runOsascript({
      library: libraryWith({}),
      args: ["-l", "JavaScript", assetPath("scripts/listMailboxes.js")],
      stdin: JSON.stringify({ input: null, deadlineMillis }),
    });
  const [early, whole] = [stoppedAt(100), stoppedAt(120_000)];
  expect(JSON.parse(early.stdout)).toMatchObject({ failure: { number: -1712 } });
  expect(early.run!.events.length).toBeLessThan(whole.run!.events.length / 2);
});

describe("the permission probe", () => {
  it.effect.each<{ switches: Switches; state: string }>([
    { switches: {}, state: "granted" },
    { switches: { automation: "denied" }, state: "denied" },
    { switches: { automation: "not-asked" }, state: "not_asked" },
    { switches: { running: false }, state: "mail_not_running" },
    { switches: { faults: [{ on: "start", kind: "hang-before" }] }, state: "unknown" },
  ])("says $state within five seconds, without an event or the lock", ({ switches, state }) => {
    const folder = libraryWith(switches);
    return Effect.gen(function* () {
      yield* Effect.forkChild((yield* ScriptRunner).exclusively(Effect.never));
      expect((yield* after(5, probeAutomation)).state).toBe(state);
      expect(runs(folder).map(({ events }) => events)).toEqual([[]]);
    }).pipe(Effect.provide(runnerLayer(folder)));
  });

  it.effect("gives the cause where there is no osascript", () =>
    Effect.gen(function* () {
      expect(yield* probeAutomation).toEqual({ state: "unavailable", detail: "No osascript." });
    }).pipe(Effect.provide(answering(() => Effect.fail(new MailUnavailable({ message: "No osascript." }))))),
  );
});
