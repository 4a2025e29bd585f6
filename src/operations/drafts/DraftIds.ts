/** Finds a draft by its lasting id, or by the message id of its present copy. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import type { ListedDraft } from "../../bridge/routes/Routes.ts";
import { InvalidInput, MessageNotFound } from "../../domain/Errors.ts";
import { type Account, accountWithId } from "../../domain/Mail.ts";
import {
  type DraftRecord,
  draftRecordsOf,
  findDraftRecord,
  isDraftId,
  type Marks,
  newDraftId,
} from "../../journal/DraftRecords.ts";
import { transact } from "../../journal/Journal.ts";
import { lookAlongRoute } from "../Gate.ts";
import { copyOf, copyOfRef, envelopeOf, isCertainly, isCopy, looksLike, marksOf } from "./DraftMarks.ts";
import { recognise } from "./RecogniseDraft.ts";
import { recordDraft } from "./RememberDraft.ts";

export interface KnownDraft extends ListedDraft {
  readonly id: string;
  readonly origin: Marks["origin"];
  readonly isNewMail: boolean;
}

const notFound = new MessageNotFound({
  reason: "draft_gone",
  message:
    "No draft has this id now. It was sent or deleted, or was changed so much that it cannot be told from another.",
});

const notOnServer = new MessageNotFound({
  reason: "draft_gone",
  message: "Mail lists this draft, but its server does not. It was changed, sent or deleted, or is not uploaded yet.",
});

const draftsOf = (account: Account) => Effect.flatMap(lookAlongRoute(account), ({ drafts }) => drafts(account));

const known = ({ id, marks }: DraftRecord, draft: ListedDraft): KnownDraft => ({
  ...draft,
  id,
  origin: marks.origin,
  isNewMail: marks.isNewMail === true,
});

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
  if (draft === undefined) return yield* notOnServer;

  const records = yield* transact((database) => draftRecordsOf(database, account.id));
  for (const one of records.filter(({ marks }) => isCertainly(marks, draft) || looksLike(marks, draft)).toReversed()) {
    if ((yield* recognise(one, records, listed)) === draft) return known(one, draft);
  }
  const marks = marksOf(copyOf(draft), envelopeOf(draft), "", draft.headers);
  return {
    ...draft,
    id: yield* recordDraft(newDraftId(), account, marks, listed),
    origin: undefined,
    isNewMail: false,
  } satisfies KnownDraft;
});

/** Takes a lasting id, or the message id of anything in Drafts. */
export const findDraft = Effect.fn("DraftIds.findDraft")(function* (id: string) {
  return isDraftId(id) ? yield* findByLastingId(id) : yield* findByMessageId(id);
});
