/** `osascript`, in process: takes its arguments and plays Mail on a simulated library. */
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { COST } from "./app/Costs.ts";
import { errorText, fail, Halt, MailError } from "./app/Errors.ts";
import { settle, settleAfterScript, withFaults } from "./app/Events.ts";
import { type Mail, openMail } from "./app/Mail.ts";
import { emptyOutbox } from "./app/Sending.ts";
import { forgetOutgoing, saveState } from "./app/State.ts";
import { runAppleScript, SYNTAX_ERROR } from "./AppleScript.ts";
import { readIfPresent } from "./disk/Files.ts";
import { runJavaScript, type Script, type Streams } from "./jxa/JavaScript.ts";
import { recordRun, type Run } from "./Records.ts";
import { isObject, switchesFile } from "./Switches.ts";

export interface Invocation {
  readonly library: string;
  readonly args: ReadonlyArray<string>;
  /** A function is called only if the script reads its input. */
  readonly stdin?: string | Uint8Array | (() => Uint8Array);
}

export interface Outcome {
  readonly stdout: string;
  readonly stderr: string;
  readonly exitCode: number;
  /** The real process would now stay alive until killed. What happened before is on disk. */
  readonly hangs: boolean;
  /** Absent if no script started. */
  readonly run?: Run;
}

/** As a shell reports SIGKILL. */
export const KILLED = 137;

const SCRIPT_ERROR = -2700;
const GARBAGE = '\uFFFD{"ok":tr\n';

const notStarted = (exitCode: number, reason: string): Outcome => ({
  stdout: "",
  stderr: `${reason}\n`,
  exitCode,
  hangs: false,
});

/** Options end at `--` or at the first other argument, so after `-e` a dash still starts one. */
const parseArguments = (args: ReadonlyArray<string>): (Script & { readonly isJavaScript: boolean }) | Outcome => {
  const rest = [...args];
  const lines: Array<string> = [];
  let isJavaScript = false;
  while (rest[0]?.startsWith("-")) {
    const option = rest.shift();
    if (option === "--") break;
    const value = rest.shift();
    if (option === "-l" && (value === "JavaScript" || value === "AppleScript")) isJavaScript = value === "JavaScript";
    else if (option === "-e" && value !== undefined) lines.push(value);
    else return notStarted(2, `osascript: illegal option ${option}`);
  }
  if (lines.length > 0) return { name: "-e", source: lines.join("\n"), argv: rest, isJavaScript };
  const [file = "", ...argv] = rest;
  const source = readIfPresent(file)?.toString();
  if (source === undefined) return notStarted(1, `osascript: ${file}: No such file or directory`);
  return { name: basename(file), source, argv, isJavaScript };
};

const uncaught = (mail: Mail, script: Script, error: unknown) => {
  if (error instanceof MailError)
    return `${script.name}: execution error: ${errorText(error.number, mail.switches.localisedErrors)} (${error.number})`;
  const number = isObject(error) && typeof error["errorNumber"] === "number" ? error["errorNumber"] : SCRIPT_ERROR;
  return `${script.name}: execution error: Error: ${String(error)} (${number})`;
};

const play = (mail: Mail, script: Script & { readonly isJavaScript: boolean }, streams: Streams) => {
  try {
    const result = withFaults(mail, "start", script.name, () => {
      if (script.isJavaScript) return runJavaScript(mail, script, streams);
      return script.name.endsWith(".applescript") ? runAppleScript(mail, script) : fail(SYNTAX_ERROR);
    });
    const printable = typeof result === "string" || typeof result === "number" || typeof result === "boolean";
    if (!printable && result !== undefined) throw new Halt("refused", "A script must return text, such as JSON.");
    return { outcome: "finished", stdout: mail.garbled ? GARBAGE : printable ? `${result}\n` : "" } as const;
  } catch (error) {
    if (!(error instanceof Halt)) streams.log(uncaught(mail, script, error));
    else if (error.outcome === "refused")
      streams.log(`${script.name}: refused by the simulator: ${error.message} (${SCRIPT_ERROR})`);
    return { outcome: error instanceof Halt ? error.outcome : "failed", stdout: "" } as const;
  }
};

const withMail = <Result>(library: string, work: (mail: Mail) => Result): Result => {
  const mail = openMail(library);
  try {
    emptyOutbox(mail);
    const result = work(mail);
    saveState(library, mail.state);
    return result;
  } finally {
    mail.disk.close();
  }
};

/** Throws if the library or its switches cannot be read. */
export const runOsascript = ({ library, args, stdin = "" }: Invocation): Outcome => {
  // Real mail never has this file beside it.
  if (library === "" || !existsSync(switchesFile(library)))
    return notStarted(2, "osascript-sim: APPLE_MAIL_MCP_LIBRARY must name a folder that holds simulator.json.");
  const script = parseArguments(args);
  if ("exitCode" in script) return script;

  const startedAt = Date.now();
  const identity = { id: crypto.randomUUID(), script: script.name, pid: process.pid, startedAt };
  recordRun(library, { ...identity, outcome: "running", stderr: "", events: [], simulatedMs: 0, endedAt: startedAt });

  let stderr = "";
  const streams: Streams = {
    readStdin: () => (typeof stdin === "function" ? stdin() : Buffer.from(stdin)),
    log: (line) => void (stderr += `${line}\n`),
  };
  const { stdout, ...played } = withMail(library, (mail) => {
    const { state, events } = mail;
    const clockAtStart = state.clock;
    state.clock += COST.processStart;
    const ending = play(mail, script, streams);
    settleAfterScript(mail);
    return { ...ending, events, simulatedMs: Math.round(state.clock - clockAtStart) };
  });

  const run = { ...identity, ...played, stderr, endedAt: Date.now() };
  recordRun(library, run);
  const exitCode = { finished: 0, failed: 1, refused: 1, hung: KILLED, died: KILLED }[run.outcome];
  return { stdout, stderr, exitCode, hangs: run.outcome === "hung", run };
};

/** Lets Mail finish everything that it has accepted, as if much time had passed. */
export const settleMail = (library: string): void => withMail(library, (mail) => settle(mail, Infinity));

/** Moves Mail's clock on, so that only what falls due in that time happens. */
export const letTimePass = (library: string, milliseconds: number): void =>
  withMail(library, (mail) => {
    mail.state.clock += milliseconds;
    settle(mail, mail.state.clock);
  });

/** Quits and reopens Mail: compose objects are gone and their ids start again. */
export const restartMail = (library: string): void =>
  withMail(library, (mail) => {
    settle(mail, Infinity);
    forgetOutgoing(mail.state);
    mail.state.running = true;
  });
