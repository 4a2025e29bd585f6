/** A draft for the tools that take a message id. One that only a server has is known by its lasting id alone. */
import * as Effect from "effect/Effect";
import { MailBridge, type Thread } from "../../bridge/MailBridge.ts";
import { COMPLETE, isOnlyOnServer, type Message } from "../../domain/Mail.ts";
import { findByLastingId, type KnownDraft } from "./DraftIds.ts";
import { findOrigin } from "./DraftOrigin.ts";

const messageOf = ({ id, message }: KnownDraft): Message =>
  isOnlyOnServer(message) ? { ...message, lastingId: id } : message;

export const draftAsMessage = (id: string) => Effect.map(findByLastingId(id), messageOf);

/** Mail has no thread for a draft that it has not seen, so that of the answered message stands in. */
export const threadOfServerDraft = Effect.fnUntraced(function* (
  id: string,
  anchor: Message,
  options: { readonly forActing: boolean },
) {
  const origin = yield* findOrigin(yield* findByLastingId(id));
  const answered = origin?._tag === "Reply" ? origin.original : undefined;
  const thread = answered && (yield* MailBridge.use((bridge) => bridge.thread(answered, options)));
  return { messages: [...(thread?.messages ?? []), anchor], coverage: thread?.coverage ?? COMPLETE } satisfies Thread;
});
