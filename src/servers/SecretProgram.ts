/** Runs a program that handles a password. Its arguments and output stay out of every error, since they may hold it. */
import * as Effect from "effect/Effect";
import { execFile } from "node:child_process";

/** Long enough to answer the dialog that the Keychain or a password manager may show. */
const PATIENCE_SECONDS = 40;

export interface ProgramFailure {
  readonly exitCode?: number;
  /** Such as "pass ended with status 1". */
  readonly fault: string;
}

/** The first line that the program prints. */
export const runSecretProgram = (
  [program = "", ...args]: ReadonlyArray<string>,
  input = "",
): Effect.Effect<string, ProgramFailure> =>
  Effect.callback<string, ProgramFailure>((resume, signal) => {
    const child = execFile(program, args, { signal, killSignal: "SIGKILL" }, (error, stdout) => {
      if (error === null) return resume(Effect.succeed(stdout.split(/\r?\n/, 1)[0] ?? ""));
      resume(
        Effect.fail(
          typeof error.code === "number"
            ? { exitCode: error.code, fault: `${program} ended with status ${error.code}` }
            : { fault: `${program} could not be run (${error.code ?? error.signal})` },
        ),
      );
    });
    // A program that reads no input breaks the pipe; its exit code tells whether that matters.
    child.stdin?.on("error", () => {}).end(input);
  }).pipe(
    // `execFile` throws, rather than reports, an empty name or an argument that holds NUL.
    Effect.catchDefect(() => Effect.fail({ fault: `"${program}" could not be started with these arguments` })),
    Effect.timeoutOrElse({
      duration: PATIENCE_SECONDS * 1000,
      orElse: () =>
        Effect.fail({ fault: `${program} gave no answer in ${PATIENCE_SECONDS} s; a dialog may be waiting` }),
    }),
  );
