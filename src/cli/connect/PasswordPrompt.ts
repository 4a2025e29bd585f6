/** Asks for a password without showing it. From a pipe, it takes the first line. */
import * as Effect from "effect/Effect";
import * as Redacted from "effect/Redacted";
import { createInterface } from "node:readline";
import { InvalidInput } from "../../domain/Errors.ts";

/** Google shows its app passwords in four groups, and a copy brings the gaps along. */
const GROUPED = /^[a-z]{4}(?:\s[a-z]{4}){3}$/;

/** An app password has no spaces, so any that came with a paste are dropped. Any other password is taken as typed. */
const tidied = (typed: string) => (GROUPED.test(typed.trim()) ? typed.replace(/\s/g, "") : typed.trim());

export const askPassword = (question: string, isAppPassword: boolean): Effect.Effect<Redacted.Redacted, InvalidInput> =>
  Effect.callback<string>((resume) => {
    const { stdin, stderr } = process;
    // As a terminal it turns the echo off and edits the line itself, and with no output it shows nothing.
    const lines = createInterface({ input: stdin, terminal: stdin.isTTY, historySize: 0 });
    let typed = "";
    if (stdin.isTTY) stderr.write(question);
    lines.once("line", (line) => ((typed = line), lines.close()));
    lines.once("close", () => {
      if (stdin.isTTY) stderr.write("\n");
      resume(Effect.succeed(typed));
    });
    return Effect.sync(() => lines.close());
  }).pipe(
    Effect.map((typed) => (isAppPassword ? tidied(typed) : typed)),
    Effect.flatMap((password) =>
      password === ""
        ? Effect.fail(new InvalidInput({ message: "No password was given, so nothing was changed." }))
        : Effect.succeed(Redacted.make(password)),
    ),
  );
