/** A server that gets SIGKILL frees the lock while its script runs on. A note tells the next holder which to end. */
import * as Effect from "effect/Effect";
import { execFile } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describeCause, MailUnavailable } from "../domain/Errors.ts";

/** `ps` counts whole seconds, and the note is written just after the start. */
const SAME_START_MILLIS = 3000;

const noteIn = (stateDir: string) => join(stateDir, "script.running");

/** Only under the lock. The time is the system's, since it is compared with what `ps` says. */
export const noteScript = (stateDir: string, file: string, pid: number): void =>
  writeFileSync(noteIn(stateDir), `${pid} ${Date.now()} ${file}`, { mode: 0o600 });

export const forgetScript = (stateDir: string): void => rmSync(noteIn(stateDir), { force: true });

/** Empty when there is no such process, or no `ps` to say. */
const describeProcess = (pid: string) =>
  new Promise<string>((resolve) =>
    execFile("/bin/ps", ["-ww", "-o", "etime=", "-o", "command=", "-p", pid], (_, stdout) => resolve(stdout)),
  );

/** Process ids are used again, so the process must also run that file, and have started at that time. */
const endNoted = async (note: string): Promise<boolean> => {
  const [, pid, notedAt, file] = /^([1-9]\d*) (\d+) (\S+)$/.exec(note) ?? [];
  if (pid === undefined) return false;
  const askedAt = Date.now();
  const described = await describeProcess(pid);
  const [, days = 0, hours = 0, minutes, seconds] = /^\s*(?:(\d+)-)?(?:(\d+):)?(\d+):(\d+) /.exec(described) ?? [];
  const age = (((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
  const startedThen =
    Number(notedAt) > askedAt - age - SAME_START_MILLIS && Number(notedAt) < Date.now() - age + SAME_START_MILLIS;
  if (!startedThen || !described.includes(`/scripts/${file}`)) return false;
  try {
    return process.kill(Number(pid), "SIGKILL");
  } catch {
    // It has just ended by itself.
    return false;
  }
};

/** For whoever has just taken the lock. Without a note it costs one look at the folder. */
export const endOrphan = Effect.fnUntraced(function* (stateDir: string) {
  if (!existsSync(noteIn(stateDir))) return;
  const ended = yield* Effect.tryPromise({
    try: () => endNoted(readFileSync(noteIn(stateDir), "utf8")),
    catch: (cause) =>
      new MailUnavailable({ message: `${noteIn(stateDir)} cannot be read: ${describeCause(cause)}`, cause }),
  });
  forgetScript(stateDir);
  if (ended) yield* Effect.logWarning("A script that had outlived its server was stopped");
});
