/** Finds the copy that a lasting id stands for among those in Drafts. In doubt it finds none, never another draft. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import type { ListedDraft } from "../../bridge/routes/Routes.ts";
import { Limits } from "../../domain/Limits.ts";
import { sameAccount } from "../../domain/Mail.ts";
import { subjectKey } from "../../domain/Subject.ts";
import type { DraftRecord } from "../../journal/DraftRecords.ts";
import { contentDigest, couldBecome, isCertainly, isCopy, isUnedited, looksLike } from "./DraftMarks.ts";

/** Allows for the clocks of Mail and of a server being behind ours. */
const SLACK_SECONDS = 120;

const newest = (drafts: ReadonlyArray<ListedDraft>) =>
  drafts.toSorted((a, b) => a.message.receivedAt - b.message.receivedAt || a.message.number - b.message.number).at(-1);

const savedSince = ({ seen_at }: DraftRecord) => Math.floor(seen_at / 1000) - SLACK_SECONDS;

/** Whether Sent or Trash suggests that the user has finished with the draft. A look-alike is then a new one. */
const mayHaveEnded = Effect.fnUntraced(function* (record: DraftRecord) {
  const bridge = yield* MailBridge;
  const { mailboxes } = yield* bridge.directory;
  const { messages } = yield* bridge
    .search({
      filter: { _tag: "After", seconds: savedSince(record) },
      scope: mailboxes.filter(
        ({ role, account }) => (role === "sent" || role === "trash") && sameAccount(account, { id: record.account }),
      ),
      limit: Limits.selection,
    })
    .pipe(Effect.catchTag("InvalidInput", Effect.die));
  return messages.some(({ mailbox, headerId, subject, receivedAt }) =>
    mailbox.role === "trash"
      ? headerId === record.marks.copy
      : subjectKey(subject) === record.marks.subject && receivedAt >= Math.floor(record.seen_at / 1000),
  );
});

/** `records` are all of the account's, in the order in which they were saved. */
export const recognise = Effect.fnUntraced(function* (
  record: DraftRecord,
  records: ReadonlyArray<DraftRecord>,
  listed: ReadonlyArray<ListedDraft>,
) {
  const { marks } = record;
  const current = listed.filter((draft) => marks.replaced === undefined || !isCopy(draft, marks.replaced.copy));
  const certain = newest(current.filter((draft) => isCertainly(marks, draft)));
  if (certain !== undefined) return certain;

  const others = records.filter(({ id }) => id !== record.id);
  const candidates = current.filter(
    (draft) =>
      looksLike(marks, draft) &&
      draft.message.receivedAt >= savedSince(record) &&
      !marks.lookAlikes.some((copy) => isCopy(draft, copy)) &&
      !others.some((other) => isCertainly(other.marks, draft)),
  );
  const bridge = yield* MailBridge;
  const read = yield* Effect.forEach(candidates, (draft) =>
    Effect.map(bridge.read(draft.message), (content) => ({ draft, content })),
  );
  const possible = read.filter(({ content }) => contentDigest(content) !== marks.replaced?.digest);

  // A look-alike that is no longer listed as it was may be one of the candidates.
  const strayed = records
    .slice(records.findIndex(({ id }) => id === record.id) + 1)
    .filter((later) => couldBecome(marks, later.marks) && !listed.some((draft) => isCertainly(later.marks, draft)));
  const unclaimed = possible.filter(({ content }) => !strayed.some((later) => isUnedited(later.marks, content)));
  const unedited = unclaimed.filter(({ content }) => isUnedited(marks, content));
  if (unedited.length > 0) return unedited.length === 1 ? unedited[0]?.draft : undefined;

  const isContested =
    strayed.length > possible.length - unclaimed.length ||
    marks.lookAlikes.some((copy) => !listed.some((draft) => isCopy(draft, copy)));
  if (unclaimed.length !== 1 || isContested || (yield* mayHaveEnded(record))) return undefined;
  return unclaimed[0]?.draft;
});
