/** What has to be seen of a saved draft, in which anybody may have edited the quotation or the signature. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import type { MessageContent } from "../../domain/Content.ts";
import { aboveOriginal } from "../../mime/compose/AboveOriginal.ts";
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

/** For the user: all of its text, but for a quotation that is just the original. */
export const textToApprove = Effect.fnUntraced(function* ({ origin, open }: Opened) {
  const text = yield* textOf(open.content);
  const bridge = yield* MailBridge;
  const original =
    origin?.original && (yield* orDropped("A draft is shown with its quotation", bridge.read(origin.original)));
  if (original === undefined) return text;
  return aboveOriginal(text, yield* textOf(original)) ?? aboveOriginal(text, original.text) ?? text;
});
