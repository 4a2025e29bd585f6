/** Records the marks of a saved draft under its lasting id. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import type { ListedDraft } from "../../bridge/routes/Routes.ts";
import type { Composition, Envelope } from "../../domain/Changes.ts";
import type { Account, MessageRef } from "../../domain/Mail.ts";
import { messageIdOf } from "../../domain/MessageId.ts";
import { subjectKey } from "../../domain/Subject.ts";
import { type Marks, newDraftId, putDraftRecord } from "../../journal/DraftRecords.ts";
import { transact } from "../../journal/Journal.ts";
import { orWarned } from "../../platform/Dropped.ts";
import type { Outgoing } from "../sending/Outgoing.ts";
import { contentDigest, copyOf, copyOfRef, isCertainly, isCopy, isUnedited, looksLike, marksOf } from "./DraftMarks.ts";

/** The draft is saved by then, and its caller should not wait long for marks that only help later. */
const LIST_MILLIS = 10_000;

/** `listed` is all that the account's Drafts holds, so that no other draft is later taken for this one. */
export const recordDraft = Effect.fnUntraced(function* (
  id: string,
  account: Account,
  marks: Marks,
  listed: ReadonlyArray<ListedDraft>,
) {
  const isOwn = (draft: ListedDraft) => isCertainly(marks, draft) || isCopy(draft, marks.replaced?.copy ?? "");
  const lookAlikes = listed.filter((draft) => !isOwn(draft) && looksLike(marks, draft)).map(copyOf);
  const now = yield* Clock.currentTimeMillis;
  yield* transact((database) =>
    putDraftRecord(database, { id, account: account.id, seen_at: now, marks: { ...marks, lookAlikes } }),
  );
  return id;
});

const originIn = (composition: Composition): Marks["origin"] => {
  if (composition._tag === "New") return undefined;
  const { _tag, original } = composition;
  return { _tag, id: messageIdOf(original), ...(original.headerId && { headerId: original.headerId }) };
};

const readIfPossible = ({ message }: ListedDraft) =>
  MailBridge.use((bridge) => bridge.read(message)).pipe(
    Effect.timeout(LIST_MILLIS),
    orWarned("A draft could not be read", undefined),
  );

/** Mail can save a draft again before it is even listed, and the new copy must not pass for a look-alike. */
const savedAgain = Effect.fnUntraced(function* (
  saved: MessageRef,
  envelope: Envelope,
  text: string,
  listed: ReadonlyArray<ListedDraft>,
) {
  const marks = marksOf("", envelope, text, undefined);
  const later = yield* Effect.filter(
    listed.filter(({ message }) => message.number > saved.number && subjectKey(message.subject) === marks.subject),
    (draft) =>
      Effect.map(
        readIfPossible(draft),
        (content) => content !== undefined && (text === "" || isUnedited(marks, content)),
      ),
  );
  return later.length === 1 ? later[0] : undefined;
});

/** Gives the lasting id of a copy that was just saved, or its plain id if the journal fails. */
export const rememberDraft = Effect.fnUntraced(function* (outgoing: Outgoing, envelope: Envelope, saved: MessageRef) {
  const { composition, draft, sender, text } = outgoing;
  const { account } = saved.mailbox;
  const listed = yield* sender
    .drafts(account)
    .pipe(Effect.timeout(LIST_MILLIS), orWarned("Drafts could not be listed", []));
  const copy =
    listed.find((one) => isCopy(one, copyOfRef(saved))) ?? (yield* savedAgain(saved, envelope, text, listed));
  // If the update shows in no digest, as when a file keeps its name, the old copy's would disown the new.
  const content = draft && copy && (yield* readIfPossible(copy));
  const replaced =
    draft && (content && contentDigest(content) === draft.saved.digest ? { ...draft.saved, digest: "" } : draft.saved);
  const origin = originIn(composition) ?? draft?.origin;
  const marks: Marks = {
    ...(origin?._tag === "Reply" && origin.headerId !== undefined && { inReplyTo: origin.headerId }),
    ...marksOf(copy ? copyOf(copy) : copyOfRef(saved), envelope, text, copy?.headers),
    ...(origin ? { origin } : { isNewMail: true }),
    ...(replaced && { replaced }),
  };
  return yield* recordDraft(draft?.id ?? newDraftId(), account, marks, listed).pipe(
    orWarned("A draft got no lasting id", messageIdOf({ sender: envelope.from, ...saved })),
  );
});
