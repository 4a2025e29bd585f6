/** What a saved draft is: new mail, or a reply to or a forward of which message. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import type { DraftOrigin } from "../../bridge/routes/Routes.ts";
import type { MessageHeaders } from "../../domain/Content.ts";
import { isOnlyOnServer } from "../../domain/Mail.ts";
import { isForward, normalizeSubject } from "../../domain/Subject.ts";
import type { KnownDraft } from "./DraftIds.ts";

/** More mail than one subject has in any thread that people still answer. */
const CANDIDATES = 200;

const originByHeaders = (headers: MessageHeaders | undefined): KnownDraft["origin"] => {
  if (headers === undefined) return undefined;
  const headerId = headers.inReplyTo ?? headers.references.at(-1);
  // Some clients thread a forward as they do a reply.
  const forwards = isForward(headers.subject) || headers.all.some(({ name }) => name === "x-forwarded-message-id");
  if (!forwards && headers.inReplyTo === undefined) return undefined;
  return { _tag: forwards ? "Forward" : "Reply", ...(headerId !== undefined && { headerId }) };
};

/** Mail cannot search by Message-ID, so the thread and then the subject narrow it down. */
const withHeaderId = Effect.fnUntraced(function* ({ message }: KnownDraft, wanted: string) {
  const bridge = yield* MailBridge;
  const inThread = isOnlyOnServer(message) ? [] : (yield* bridge.thread(message, { forActing: true })).messages;
  const direct = inThread.find(({ headerId, mailbox }) => headerId === wanted && mailbox.role !== "drafts");
  const topic = normalizeSubject(message.subject);
  if (direct !== undefined || topic === "") return direct;
  const { messages } = yield* bridge.search({
    filter: { _tag: "Text", field: "subject", text: topic, prefix: false },
    scope: (yield* bridge.directory).mailboxes.filter(({ role }) => role !== "drafts"),
    limit: CANDIDATES,
  });
  const unnamed = messages.filter(({ headerId }) => headerId === undefined);
  const headers = yield* bridge.headers(unnamed);
  return (
    messages.find(({ headerId }) => headerId === wanted) ?? unnamed.find((_, at) => headers[at]?.messageId === wanted)
  );
});

/** What was recorded stands above the headers, so that a subject cannot make one kind of draft pass as another. */
export const recordedOrigin = (draft: KnownDraft): KnownDraft["origin"] =>
  draft.isNewMail ? undefined : (draft.origin ?? originByHeaders(draft.headers));

export const findOrigin = Effect.fnUntraced(function* (draft: KnownDraft) {
  const origin = recordedOrigin(draft);
  if (origin === undefined) return undefined;
  const { _tag, id, headerId } = origin;
  const bridge = yield* MailBridge;
  const inPlace =
    id === undefined ? undefined : yield* Effect.catchTag(bridge.find(id), "MessageNotFound", () => Effect.undefined);
  const original = inPlace ?? (headerId === undefined ? undefined : yield* withHeaderId(draft, headerId));
  return { _tag, original } satisfies DraftOrigin;
});
