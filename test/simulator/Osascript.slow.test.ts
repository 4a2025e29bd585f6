import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { assetPath } from "../../src/platform/Assets.ts";
import { runOsascript } from "../../src/simulator/Osascript.ts";
import { deliveries, runs } from "../../src/simulator/Records.ts";
import { setSwitches, type Switches } from "../../src/simulator/Switches.ts";
import { temporaryFolder } from "../support/Temporary.ts";
import { scriptArguments, simulate } from "./Harness.ts";

const READ_STDIN = `ObjC.import("Foundation");
  const data = $.NSFileHandle.fileHandleWithStandardInput.readDataToEndOfFile;
  return ObjC.unwrap($.NSString.alloc.initWithDataEncoding(data, $.NSUTF8StringEncoding));`;

const PROBE = `ObjC.bindFunction("AEDeterminePermissionToAutomateTarget", ["int", ["void *", "unsigned int", "unsigned int", "bool"]]);
  const target = $.NSAppleEventDescriptor.descriptorWithBundleIdentifier("com.apple.mail");
  return $.AEDeterminePermissionToAutomateTarget(target.aeDesc, 0x2a2a2a2a, 0x2a2a2a2a, false);`;

describe("strictness", () => {
  it("offers none of Node's globals", () => {
    const types = "typeof process, typeof require, typeof Buffer, typeof URL, typeof setTimeout, typeof TextDecoder";
    expect(simulate().run(`return [...new Set([${types}])]`)).toEqual(["undefined"]);
  });

  it.each([
    "M.messages()",
    "M.inbox.id()",
    "M.inbox.messages.slice(0, 5)",
    "M.inbox.messages.byId('1').id()",
    "M.inbox.messages.readStatus = true",
    "M.accounts[0].id = 'x'",
    "M.accounts[0].inbox()",
    "M.make({ new: 'outgoingMessage' })",
    "M.send(M.inbox.messages[0])",
    "M.reply(M.inbox.messages[0], { quote: true })",
    "compose({ headers: [] })",
    "compose().toRecipients.push(M.CcRecipient({ address: 'a@x.example' }))",
    "M.OutgoingMessage({}).subject()",
    "console.error('x')",
    "$.NSTask",
    "Application('Finder')",
  ])("ends a script that tries %s, whatever it catches", (call) => {
    const { library, attempt } = simulate();
    library.addMessage({});
    expect(attempt(`try { ${call} } catch {}`)).toMatchObject({ exitCode: 1, stdout: "", run: { outcome: "refused" } });
  });

  it("refuses unknown switches and values", () => {
    const set = (switches: object) => () => setSwitches(temporaryFolder(), switches as Switches);
    expect(set({ ofline: true })).toThrow("no switch is named ofline");
    expect(set({ byId: true })).toThrow("global, mailbox");
    expect(set({ faults: [{ on: "send", kind: "hang" }] })).toThrow("hang-before");
  });

  it("takes a dash after -e for an option, unless -- comes first", () => {
    const { folder } = simulate();
    const call = (...args: Array<string>) =>
      runOsascript({
        library: folder,
        args: ["-l", "JavaScript", "-e", "function run(argv) { return argv[0] }", ...args],
      });
    expect([call("-x").exitCode, call("--", "-x").stdout]).toEqual([2, "-x\n"]);
  });
});

describe("consent and launching", () => {
  it.each([
    [{}, 0],
    [{ automation: "denied" }, -1743],
    [{ automation: "not-asked" }, -1744],
    [{ running: false }, -600],
  ] as const)("probes %o silently as %i", (switches, status) => expect(simulate(switches).run(PROBE)).toBe(status));

  it("reports a refusal by number in any language, and waits on the prompt", () => {
    expect(simulate({ automation: "denied", localisedErrors: true }).attempt("M.name()").stderr).toBe(
      "-e: execution error: Error: Error: Es ist ein Fehler aufgetreten. (-1743)\n",
    );
    expect(simulate({ automation: "not-asked" }).attempt("M.name()").hangs).toBe(true);
  });

  it("launches Mail by an event and not by running()", () => {
    const { run } = simulate({ running: false });
    expect(run("return [M.running(), M.running(), M.name(), M.running()]")).toEqual([false, false, "Mail", true]);
  });
});

describe("faults", () => {
  it.each([
    ["hang-before", "hung", 0],
    ["hang-after", "hung", 1],
    ["die-before", "died", 0],
    ["die-after", "died", 1],
    ["ignore", "finished", 0],
    [{ error: -609 }, "failed", 0],
    [{ error: -1712, after: true }, "failed", 1],
  ] as const)("%o on a send ends as %s with %i delivered", (kind, outcome, delivered) => {
    const { folder, attempt } = simulate({ faults: [{ on: "send", kind }] });
    expect(attempt("return compose().send()").run?.outcome).toBe(outcome);
    expect(deliveries(folder)).toHaveLength(delivered);
  });

  it("garbles the answer of a send that went", () => {
    const { folder, attempt } = simulate({ faults: [{ on: "send", kind: "garbage" }] });
    expect(() => JSON.parse(attempt("return compose().send()").stdout)).toThrow(SyntaxError);
    expect(deliveries(folder)).toHaveLength(1);
  });

  it("counts across scripts, and afresh when the switches are written again", () => {
    const switches: Switches = { faults: [{ on: "start", skip: 1, times: 1, kind: "die-before" }] };
    const { folder, attempt } = simulate(switches);
    const three = () => [1, 2, 3].map(() => attempt("").exitCode);
    expect(three()).toEqual([0, 137, 0]);
    setSwitches(folder, switches);
    expect(three()).toEqual([0, 137, 0]);
  });

  it("sends no further event after a hang, even from a retry loop", () => {
    const { folder, attempt } = simulate({ faults: [{ on: "send", times: 1, kind: "hang-after" }] });
    const { run } = attempt("const out = compose(); for (let i = 0; i < 3; i++) numberOf(() => out.send());");
    expect(run?.events).toEqual(["make outgoingMessages", "make outgoingMessage.toRecipients", "send outgoingMessage"]);
    expect(deliveries(folder)).toHaveLength(1);
  });
});

describe("the executable", () => {
  const program = assetPath("osascript-sim.js");
  const env = (library: string) => ({ ...process.env, APPLE_MAIL_MCP_LIBRARY: library });

  it("runs a script file on its standard input", () => {
    const { folder } = simulate();
    writeFileSync(join(folder, "echo.js"), `function run() { ${READ_STDIN} }`);
    const input = "你好 😀".repeat(20_000);
    const child = spawnSync(program, ["-l", "JavaScript", join(folder, "echo.js")], {
      env: env(folder),
      input,
      encoding: "utf8",
    });
    expect(child.stdout).toBe(`${input}\n`);
    expect(runs(folder)).toMatchObject([{ script: "echo.js", pid: child.pid, outcome: "finished", simulatedMs: 150 }]);
  });

  it("refuses a folder without simulator.json", () => {
    const child = spawnSync(program, scriptArguments(""), { env: env(temporaryFolder()), encoding: "utf8" });
    expect([child.status, child.stderr]).toEqual([2, expect.stringContaining("simulator.json")]);
  });

  it("stays alive in a hang, with the earlier effects on disk", async () => {
    const { folder, library } = simulate({ faults: [{ on: "delete", kind: "hang-after" }] });
    library.addMessage({});
    const child = spawn(program, scriptArguments("M.inbox.messages[0].delete()"), {
      env: env(folder),
      stdio: "ignore",
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    await expect.poll(() => runs(folder)[0]?.outcome).toBe("hung");
    const hungAt = runs(folder)[0]!.endedAt;
    await expect.poll(() => runs(folder)[0]?.endedAt).toBeGreaterThan(hungAt);
    expect(library.messages({ mailbox: "trash" })).toHaveLength(1);
    child.kill("SIGTERM");
    expect(await once(child, "exit")).toEqual([null, "SIGTERM"]);
  });
});
