/** Runs the `osascript` program once. It is the boundary behind which the simulator can stand in for a Mac. */
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { spawn } from "node:child_process";
import { describeCause, MailUnavailable } from "../domain/Errors.ts";
import { Settings } from "../domain/Settings.ts";

export interface Finished {
  readonly stdout: string;
  readonly stderr: string;
  /** Null when a signal ended the program. */
  readonly exitCode: number | null;
}

export interface OsascriptShape {
  /**
   * Fails only when nothing was started. An interruption kills the program and waits until it is dead.
   * `onStart` learns its process id before it gets its input.
   */
  readonly run: (
    args: ReadonlyArray<string>,
    stdin: string,
    onStart?: (pid: number) => void,
  ) => Effect.Effect<Finished, MailUnavailable>;
}

export class Osascript extends Context.Service<Osascript, OsascriptShape>()("effect-apple-mail-mcp/Osascript") {}

const OUTPUT_MEGABYTES = 256;

const notStarted = (command: string, cause: unknown) =>
  new MailUnavailable({
    message: `Mail is reached through osascript on macOS, and ${command} could not be started: ${describeCause(cause)}`,
    cause,
  });

const start = (
  command: string,
  args: ReadonlyArray<string>,
  stdin: string,
  library: string,
  onStart?: (pid: number) => void,
) =>
  Effect.callback<Finished, MailUnavailable>((resume) => {
    const child = spawn(command, args, { env: { ...process.env, APPLE_MAIL_MCP_LIBRARY: library } });
    // SIGKILL, because a script that outlives its server can keep Mail busy for hours.
    const kill = () => void child.kill("SIGKILL");
    child.on("error", (cause) => {
      if (child.pid === undefined) resume(Effect.fail(notStarted(command, cause)));
    });
    if (child.pid === undefined) return Effect.void;
    try {
      onStart?.(child.pid);
    } catch (cause) {
      kill();
      throw cause;
    }
    process.once("exit", kill);
    const dead = new Promise<void>((resolve) => child.once("exit", () => resolve())).then(
      () => void process.off("exit", kill),
    );

    const stdout: Array<Buffer> = [];
    const stderr: Array<Buffer> = [];
    let room = OUTPUT_MEGABYTES * 1024 * 1024;
    const collect = (chunks: Array<Buffer>) => (chunk: Buffer) => {
      room -= chunk.length;
      if (room < 0) kill();
      else chunks.push(chunk);
    };
    child.stdout.on("data", collect(stdout));
    child.stderr.on("data", collect(stderr));
    child.once("close", (exitCode) =>
      resume(
        Effect.succeed(
          room < 0
            ? { stdout: "", stderr: `The answer is past the limit of ${OUTPUT_MEGABYTES} MB.`, exitCode: null }
            : { stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString(), exitCode },
        ),
      ),
    );
    // A program that ends without reading its input breaks the pipe; its exit code and output tell why.
    child.stdin.on("error", () => {}).end(stdin);

    return Effect.promise(() => (kill(), dead));
  }).pipe(
    // `spawn` throws, rather than reports, an argument that holds NUL or is too long.
    Effect.catchDefect((cause) => Effect.fail(notStarted(command, cause))),
  );

/** Runs `command` with `leading` before osascript's own arguments. */
export const layerCommand = (
  command: string,
  leading: ReadonlyArray<string>,
): Layer.Layer<Osascript, never, Settings> =>
  Layer.effect(
    Osascript,
    Effect.map(Settings, ({ library }) => ({
      run: (args, stdin, onStart) => start(command, [...leading, ...args], stdin, library, onStart),
    })),
  );

const layerNone = Layer.succeed(Osascript, {
  run: () =>
    Effect.fail(
      new MailUnavailable({
        message:
          "APPLE_MAIL_MCP_LIBRARY names a copy of a library, for which no script runs unless APPLE_MAIL_MCP_OSASCRIPT is set too.",
      }),
    ),
});

/** Runs the program that the settings name. */
export const layer: Layer.Layer<Osascript, never, Settings> = Layer.unwrap(
  Effect.map(Settings, ({ osascript }) => (osascript === undefined ? layerNone : layerCommand(osascript, []))),
);
