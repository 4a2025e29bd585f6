/** Turns a script's failure into a tagged error. Only the number decides: Mail words its errors in the user's language. */
import { NOT_SENT } from "../domain/Consequence.ts";
import { type AccessError, MailUnavailable, NativeError, PermissionDenied, ScriptTimeout } from "../domain/Errors.ts";
import type { Finished } from "./Osascript.ts";
import type { ScriptKind } from "./Script.ts";
import { ErrorNumber, type Failure } from "./scripts/lib/Protocol.ts";

const TEXT_CHARACTERS = 500;

export const timedOut = (seconds: number): Failure => ({
  number: ErrorNumber.timedOut,
  text: `The script was stopped after ${seconds} seconds.`,
  untouched: false,
});

/** For a program that ended without a readable answer. An uncaught error ends with its number in brackets. */
export const withoutAnswer = ({ stderr, exitCode }: Finished): Failure => {
  const text = stderr.trim().slice(-TEXT_CHARACTERS);
  const number = [...text.matchAll(/\((-?\d+)\)$/gm)].at(-1)?.[1];
  const ending = exitCode === null ? "was killed" : `ended with code ${exitCode}`;
  return {
    number: number === undefined ? null : Number(number),
    text: exitCode === 0 ? "The script's answer is unreadable." : `osascript ${ending}. ${text}`.trim(),
    untouched: false,
  };
};

export const toAccessError = ({ number, text, untouched }: Failure, kind: ScriptKind): AccessError => {
  const mayHaveChanged = kind === "changes" && !untouched;
  const detail = `${text.slice(0, 2 * TEXT_CHARACTERS)}${mayHaveChanged ? " A change may have happened." : ""}`;
  // The caller of a sending script that may have acted says so itself.
  const notSent = kind === "sends" && !untouched ? "" : ` ${NOT_SENT}`;
  switch (number) {
    case ErrorNumber.notPermitted:
    case ErrorNumber.notAskedYet:
      return new PermissionDenied({
        permission: "automation",
        message: `macOS has not given this program the Automation permission for Mail (error ${number}).`,
      });
    case ErrorNumber.noAccessibility:
      return new PermissionDenied({
        permission: "accessibility",
        message: `macOS has not given this program the Accessibility permission (error ${number}).`,
      });
    case ErrorNumber.timedOut:
      return new ScriptTimeout({
        mayHaveChanged,
        message: `Mail did not answer in time: it is busy, or a permission prompt is waiting on the screen. ${detail}${notSent}`,
      });
    case ErrorNumber.notRunning:
    case ErrorNumber.connectionLost:
    case ErrorNumber.noApplication:
      return new MailUnavailable({ message: `Mail is not running or stopped answering (error ${number}). ${detail}` });
    case null:
      return new NativeError({ message: detail });
    default:
      return new NativeError({ errorNumber: number, message: `Mail reported error ${number}: ${detail}` });
  }
};
