/** What a reviewer has to see of a saved draft, in which anybody may have edited the quotation or the signature. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import type { MessageContent } from "../../domain/Content.ts";
import { Settings } from "../../domain/Settings.ts";
import { findIntroductions } from "../../mime/quotes/Introductions.ts";
import { orDropped } from "../../platform/Dropped.ts";
import type { Opened } from "./OpenedDraft.ts";

export interface DraftAsShown {
  /** Set when the writer's words, the signature and the original do not account for all of the text. */
  readonly wholeText: string | undefined;
  /** The signature that follows the writer's words, if that is all that is shown. */
  readonly signedWith: string | undefined;
}

/** With the target after each link. */
const textOf = Effect.fnUntraced(function* (content: MessageContent) {
  const { quotable } = yield* Effect.promise(() => import("../../mime/compose/Original.ts"));
  return (yield* quotable(content)).text;
});

/** Quoting wraps lines anew and changes their marks. */
const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, "");

const isMadeOf = (whole: string, sources: ReadonlyArray<string>): boolean => {
  const known = sources.map(lettersOf).join(" ");
  const lines = whole.split("\n").map((line) => line.replace(/^[>\s]+/, "").trim());
  const introduces = findIntroductions(lines);
  // Each line is looked for after the one before, so that a long quotation is passed over once.
  let from = 0;
  return lines.every((line, at) => {
    if (introduces[at]) return true;
    const letters = lettersOf(line);
    const found = known.indexOf(letters, from);
    if (found >= 0) from = found + letters.length;
    return found >= 0 || known.includes(letters);
  });
};

export const draftAsShown = Effect.fnUntraced(function* ({ origin, open }: Opened, signature: string | undefined) {
  const whole = (wholeText: string): DraftAsShown => ({ wholeText, signedWith: undefined });
  const original = origin?.original;
  // Anybody can type a subject and lines that look forwarded, so without an original all of the text is judged.
  const mayQuote = origin !== undefined || open.content.headers.references.length > 0;
  if (mayQuote && original === undefined) return whole(yield* textOf(open.content));
  if ((yield* Settings).confirmSends !== true) return { wholeText: undefined, signedWith: undefined };

  const text = yield* textOf(open.content);
  const bridge = yield* MailBridge;
  const quoted = original && (yield* orDropped("A draft is shown with its quotation", bridge.read(original)));
  const sources = [open.text, signature ?? "", ...(quoted ? [yield* textOf(quoted), quoted.text] : [])];
  if (!isMadeOf(text, sources)) return whole(text);
  const isSigned = signature !== undefined && lettersOf(text).includes(lettersOf(signature));
  return { wholeText: undefined, signedWith: isSigned ? signature : undefined };
});
