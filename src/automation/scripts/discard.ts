/** Closes a prepared message and deletes its saved copy. Each is left alone unless it is still the one that was made. */
import { type Checked, draftOrSuccessors, findDraft, followDraft, SETTLE_MILLIS } from "./composing/Drafts.ts";
import { type Expected, release, reopen } from "./composing/OutgoingMessage.ts";
import { poll } from "./lib/Polling.ts";
import { attempt, entry } from "./lib/Session.ts";
import { childrenOf } from "./lib/Unified.ts";

export interface DiscardInput {
  readonly expected: Expected;
  /** Undefined when it is not certain which draft is the copy. */
  readonly draft: Checked | undefined;
}

const GONE_WITHIN_MILLIS = 5000;

/** Whether the copy was seen to go. */
export const run = entry(({ expected, draft }: DiscardInput, session) => {
  const outgoing = session.beforeActing(() => reopen(session, expected));
  const isOpen = typeof outgoing !== "string";
  // Only while the message is open must its copy be in Drafts. After that, the one namesake may be the user's.
  const ours = draft && (isOpen ? followDraft : findDraft)(session, draft)?.draft;
  // First, or it would save itself again.
  if (isOpen) release(outgoing, "no");
  if (ours === undefined) return false;
  session.wait(SETTLE_MILLIS);
  const copy = findDraft(session, ours);
  if (copy === undefined) return draftOrSuccessors(session, ours).length === 0;
  const goes = () => poll(session, GONE_WITHIN_MILLIS, () => findDraft(session, ours) === undefined, Boolean);
  attempt(() => session.mail.delete(copy.specifier()));
  if (goes()) return true;
  // On some Macs `delete` does nothing to a draft, and only this removes it.
  const trash = childrenOf(session.mail.trashMailbox).find(({ accountId }) => accountId === ours.accountId);
  if (trash === undefined) return false;
  attempt(() => (copy.specifier().mailbox = trash.mailbox));
  return goes();
});
