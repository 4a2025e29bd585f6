/** What has to be seen of a saved draft, in which anybody may have edited the quotation or the signature. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import type { MessageContent } from "../../domain/Content.ts";
import { orDropped } from "../../platform/Dropped.ts";
import type { Opened } from "./OpenedDraft.ts";

/** With the target after each link. */
const textOf = Effect.fnUntraced(function* (content: MessageContent) {
  const { quotable } = yield* Effect.promise(() => import("../../mime/compose/Original.ts"));
  return (yield* quotable(content)).text;
});

/** For the policy. Anybody can type a subject and lines that look forwarded, so without an original it judges all. */
export const wholeTextOf = ({ origin, open: { content } }: Opened): Effect.Effect<string | undefined> => {
  const mayQuote = origin !== undefined || content.headers.references.length > 0;
  return mayQuote && origin?.original === undefined ? textOf(content) : Effect.undefined;
};

/** Quoting adds marks and wraps lines anew. */
const squeezed = (line: string): string => line.replace(/^[>\s]+|\s+/g, "");

/** Undefined unless the text ends with all of the original, unchanged. */
const above = (text: string, original: string): string | undefined => {
  const quoted = original.split("\n").map(squeezed).join("");
  const lines = text.split("\n");
  let left = quoted.length;
  while (left > 0 && lines.length > 0) {
    const line = squeezed(lines.pop() ?? "");
    if (!quoted.endsWith(line, left)) return undefined;
    left -= line.length;
  }
  return left === 0 ? lines.join("\n").replace(/\n[>\s]*$/, "") : undefined;
};

/** For the user: all of its text, but for a quotation that is just the original. */
export const textToApprove = Effect.fnUntraced(function* ({ origin, open }: Opened) {
  const text = yield* textOf(open.content);
  const bridge = yield* MailBridge;
  const original =
    origin?.original && (yield* orDropped("A draft is shown with its quotation", bridge.read(origin.original)));
  if (original === undefined) return text;
  return above(text, yield* textOf(original)) ?? above(text, original.text) ?? text;
});
