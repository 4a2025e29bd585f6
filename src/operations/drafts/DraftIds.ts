/** Ids that last as long as their draft, through updates, restarts and Mail's renumbering. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import type { ListedDraft } from "../../bridge/routes/Routes.ts";
import type { Composition, Envelope } from "../../domain/Changes.ts";
import { InvalidInput, MessageNotFound } from "../../domain/Errors.ts";
import { type Account, accountWithId, type MessageRef } from "../../domain/Mail.ts";
import { messageIdOf } from "../../domain/MessageId.ts";
import { subjectKey } from "../../domain/Subject.ts";
import {
  type DraftRecord,
  draftRecordsOf,
  findDraftRecord,
  isDraftId,
  type Marks,
  newDraftId,
  putDraftRecord,
} from "../../journal/DraftRecords.ts";
import { transact } from "../../journal/Journal.ts";
import { lookAlongRoute } from "../Gate.ts";
import type { Outgoing } from "../sending/Outgoing.ts";
import {
  contentDigest,
  copyOf,
  copyOfRef,
  envelopeOf,
  isCertainly,
  isCopy,
  isUnedited,
  looksLike,
  marksOf,
} from "./DraftMarks.ts";
import { recognise } from "./RecogniseDraft.ts";

/** The draft is saved by then, and its caller should not wait long for marks that only help later. */
const LIST_MILLIS = 10_000;

export interface KnownDraft extends ListedDraft {
  readonly id: string;
  readonly origin: Marks["origin"];
}

const notFound = new MessageNotFound({
  reason: "draft_gone",
  message:
    "No draft has this id now. It was sent or deleted, or was changed so much that it cannot be told from another.",
});

const draftsOf = (account: Account) => Effect.flatMap(lookAlongRoute(account), ({ drafts }) => drafts(account));

const withLookAlikes = (marks: Marks, listed: ReadonlyArray<ListedDraft>): Marks => {
  const isOwn = (draft: ListedDraft) => isCertainly(marks, draft) || isCopy(draft, marks.replaced?.copy ?? "");
  return { ...marks, lookAlikes: listed.filter((draft) => !isOwn(draft) && looksLike(marks, draft)).map(copyOf) };
};

const record = Effect.fnUntraced(function* (id: string, account: Account, marks: Marks) {
  const now = yield* Clock.currentTimeMillis;
  yield* transact((database) => putDraftRecord(database, { id, account: account.id, seen_at: now, marks }));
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
    Effect.catch(({ _tag }) => Effect.as(Effect.logWarning(`A draft could not be read (${_tag}).`), undefined)),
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
  const listed = yield* sender.drafts(account).pipe(
    Effect.timeout(LIST_MILLIS),
    Effect.catch(({ _tag }) => Effect.as(Effect.logWarning(`Drafts could not be listed (${_tag}).`), [])),
  );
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
    ...(origin && { origin }),
    ...(replaced && { replaced }),
  };
  return yield* record(draft?.id ?? newDraftId(), account, withLookAlikes(marks, listed)).pipe(
    Effect.catch(({ message }) =>
      Effect.as(Effect.logError(message), messageIdOf({ sender: envelope.from, ...saved })),
    ),
  );
});

const known = ({ id, marks }: DraftRecord, draft: ListedDraft): KnownDraft => ({ ...draft, id, origin: marks.origin });

export const findByLastingId = Effect.fnUntraced(function* (id: string) {
  const found = yield* transact((database) => findDraftRecord(database, id.trim()));
  const { accounts } = yield* MailBridge.use((bridge) => bridge.directory);
  const account = found && accountWithId(accounts, found.account);
  if (found === undefined || account === undefined) return yield* notFound;
  const records = yield* transact((database) => draftRecordsOf(database, account.id));
  const draft = yield* recognise(found, records, yield* draftsOf(account));
  return draft === undefined ? yield* notFound : known(found, draft);
});

/** Anything in Drafts gets a lasting id when it is first named, unless it has one. */
const findByMessageId = Effect.fnUntraced(function* (id: string) {
  const message = yield* MailBridge.use((bridge) => bridge.find(id));
  const { account } = message.mailbox;
  const listed = yield* draftsOf(account);
  // A copy in Sent or Trash can share its Message-ID with a draft. On Gmail a draft is also in All Mail.
  const mayBeDraft = message.mailbox.role === "drafts" || (account.usesLabels && message.mailbox.role === "archive");
  const draft = listed.find((one) => one.message.number === message.number || isCopy(one, copyOfRef(message)));
  if (!mayBeDraft || (draft === undefined && message.mailbox.role !== "drafts")) {
    return yield* new InvalidInput({ message: "That message is not in Drafts." });
  }
  if (draft === undefined) return yield* notFound;

  const records = yield* transact((database) => draftRecordsOf(database, account.id));
  for (const one of records.filter(({ marks }) => isCertainly(marks, draft) || looksLike(marks, draft)).toReversed()) {
    if ((yield* recognise(one, records, listed)) === draft) return known(one, draft);
  }
  const marks = withLookAlikes(marksOf(copyOf(draft), envelopeOf(draft), "", draft.headers), listed);
  return { ...draft, id: yield* record(newDraftId(), account, marks), origin: undefined } satisfies KnownDraft;
});

/** Takes a lasting id, or the message id of anything in Drafts. */
export const findDraft = Effect.fn("DraftIds.findDraft")(function* (id: string) {
  return isDraftId(id) ? yield* findByLastingId(id) : yield* findByMessageId(id);
});
