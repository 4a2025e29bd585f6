/** Closes a message, deletes the saved copies that it is given, and watches for Mail to write another. */
import {
  isAmong,
  isListed,
  namesakesOf,
  type Reachable,
  type Save,
  SETTLE_MILLIS,
  watchDrafts,
  type Watched,
} from "./composing/Drafts.ts";
import { type Expected, release, reopen } from "./composing/OutgoingMessage.ts";
import { poll } from "./lib/Polling.ts";
import type { Limited } from "./lib/Protocol.ts";
import { attempt, entry, type Session } from "./lib/Session.ts";
import { identify, list } from "./lib/Table.ts";
import { childrenOf } from "./lib/Unified.ts";

export interface DiscardInput extends Watched, Limited {
  /** It is left alone unless it is still the expected one. */
  readonly window: { readonly expected: Expected; readonly saving: "yes" | "no" } | undefined;
  readonly doomed: ReadonlyArray<Save>;
  readonly watchMillis: number;
}

const GONE_WITHIN_MILLIS = 5000;
const NEWEST_IN_TRASH = 5;

const remove = (session: Session, { draft, specifier }: Reachable) => {
  const trash = childrenOf(session.mail.trashMailbox).find(({ accountId }) => accountId === draft.accountId)?.mailbox;
  const isInTrash = () => {
    if (trash === undefined || draft.headerId === "") return false;
    const listed = list(session, trash.messages);
    const newest = [...listed.ids].filter((id) => id > draft.number).sort((a, b) => b - a);
    return identify(session, listed, newest.slice(0, NEWEST_IN_TRASH)).some((one) => one.headerId === draft.headerId);
  };
  // On IMAP, Drafts can go on listing for minutes what is already in Trash.
  const outcome = (): "gone" | "lingers" | "stays" =>
    poll(session, GONE_WITHIN_MILLIS, () => !isListed(session, draft), Boolean)
      ? "gone"
      : attempt(isInTrash)
        ? "lingers"
        : "stays";
  attempt(() => session.mail.delete(specifier()));
  const afterDelete = outcome();
  if (afterDelete !== "stays" || trash === undefined) return { draft, by: "delete", outcome: afterDelete } as const;
  // On some Macs `delete` does nothing to a draft, and only this removes it.
  attempt(() => (specifier().mailbox = trash));
  return { draft, by: "mailbox", outcome: outcome() } as const;
};

export const run = entry(({ subject, seen, window, doomed, watchMillis, limitMillis }: DiscardInput, session) => {
  if (window !== undefined) {
    const outgoing = session.beforeActing(() => reopen(session, window.expected));
    // First, or it would save itself again.
    if (typeof outgoing !== "string") release(outgoing, window.saving);
  }
  const started = session.elapsedMillis();
  session.wait(SETTLE_MILLIS);
  const removals = namesakesOf(session, subject).flatMap((copy) =>
    isAmong(doomed, copy.draft) ? [remove(session, copy)] : [],
  );
  // By id alone: under a new one, a copy has outrun its deletion.
  const dealtWith = removals.map(({ draft }) => ({ ...draft, headerId: "" }));
  const millis = Math.min(started + watchMillis, limitMillis) - session.elapsedMillis();
  return { removals, ...watchDrafts(session, { subject, seen: [...seen, ...dealtWith] }, millis) };
});
