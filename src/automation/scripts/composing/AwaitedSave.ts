/** Waits for a save to show in Drafts, among older drafts that Mail may be saving again too. */
import { subjectKey } from "../../../domain/Subject.ts";
import { poll } from "../lib/Polling.ts";
import type { Session } from "../lib/Session.ts";
import {
  type Draft,
  isAmong,
  type KnownDraft,
  namesakesOf,
  type Save,
  type SavedCopy,
  USUALLY_LISTED_MILLIS,
  withSource,
} from "./Drafts.ts";
import { show } from "./OutgoingMessage.ts";

/** A draft has been seen to take 10.5 s to be listed, and 3 s more to be readable. */
const SAVED_WITHIN_MILLIS = 20_000;

export interface AwaitedSave {
  readonly handle: number;
  readonly subject: string;
  /** Drafts that are not this message's. */
  readonly known: ReadonlyArray<KnownDraft>;
  /** In Drafts just before this save. */
  readonly earlier: ReadonlyArray<Save>;
  /** Mail need not save a message again that has not changed. */
  readonly mayBeUnchanged: boolean;
  readonly waitedMillis: number;
}

export interface Shown {
  readonly namesakes: ReadonlyArray<Draft>;
  /** The namesakes that this save may have made. */
  readonly copies: ReadonlyArray<SavedCopy>;
  /** False when they could all be older drafts under new ids. */
  readonly isCertain: boolean;
  /** Set when the script's time ran out before Mail's did. */
  readonly pending: AwaitedSave | null;
}

/** Waits until the script's `limitMillis`. Under a short timeout that takes several scripts. */
export const awaitSave = (session: Session, awaited: AwaitedSave, limitMillis: number): Shown => {
  const { handle, subject, earlier, mayBeUnchanged } = awaited;
  const rivals = awaited.known.filter(
    (draft) => draft.subject === null || subjectKey(draft.subject) === subjectKey(subject),
  );
  const started = session.elapsedMillis();
  const waited = () => awaited.waitedMillis + session.elapsedMillis() - started;
  const look = () => {
    const listed = namesakesOf(session, subject);
    const namesakes = listed.map(({ draft }) => draft);
    const candidates = listed.filter(({ draft }) => !isAmong(rivals, draft));
    const sinceSave = candidates.filter(({ draft }) => !isAmong(earlier, draft));
    const hasWaited = waited() >= USUALLY_LISTED_MILLIS;
    // Each rival that vanished may be back under a new id, so ours is there only when there is one more.
    const vanished = rivals.filter((rival) => rival.subject !== null && !isAmong(namesakes, rival));
    const hasShown = sinceSave.length > vanished.filter((rival) => isAmong(earlier, rival)).length;
    const isUnchanged = mayBeUnchanged && hasWaited && sinceSave.length === 0;
    const isCertain = (hasShown || isUnchanged) && candidates.length > vanished.length;
    // An earlier attempt under a new id would pass the check in place of a copy that has lost its text.
    const copies = (sinceSave.length > 0 ? sinceSave : candidates).map(withSource);
    const isFinal = isCertain && (hasWaited || rivals.length === 0) && copies.every(({ source }) => source !== null);
    return { namesakes, copies, isCertain, isFinal };
  };
  const millis = Math.min(SAVED_WITHIN_MILLIS - awaited.waitedMillis, limitMillis - started);
  const { isFinal, ...shown } = poll(session, millis, look, (seen) => seen.isFinal);
  if (!isFinal && waited() < SAVED_WITHIN_MILLIS) return { ...shown, pending: { ...awaited, waitedMillis: waited() } };
  // Closing would lose a message that Mail has not saved yet.
  if (shown.copies.length === 0) show(session.mail.outgoingMessages.byId(handle));
  return { ...shown, pending: null };
};
