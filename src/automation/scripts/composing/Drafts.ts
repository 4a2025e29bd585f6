/** Finds the saved copy of an outgoing message. Mail does not say which draft that is, and can renumber it. */
import { subjectKey } from "../../../domain/Subject.ts";
import type { JxaMessage } from "../lib/Jxa.ts";
import { poll } from "../lib/Polling.ts";
import { attempt, type Session } from "../lib/Session.ts";
import { identify, type Identity, list, reach } from "../lib/Table.ts";
import { childrenOf } from "../lib/Unified.ts";
import { show } from "./OutgoingMessage.ts";

/** A draft has been seen to take 10.5 s to be listed, and 3 s more to be readable. */
const SAVED_WITHIN_MILLIS = 20_000;
/** Most are listed within 2 s. */
const USUALLY_MILLIS = 3000;
/** Mail loses a close or a delete that comes sooner after a draft is listed. */
export const SETTLE_MILLIS = 1000;

export interface Draft extends Identity {
  readonly accountId: string;
  /** Mail's name for the account's Drafts. */
  readonly mailboxName: string;
}

export interface SavedCopy extends Draft {
  /** Null when Mail would not give it. */
  readonly source: string | null;
}

const listings = (session: Session) =>
  childrenOf(session.mail.draftsMailbox).flatMap(({ accountId, name, mailbox }) => {
    const listed = attempt(() => list(session, mailbox.messages));
    return listed === undefined ? [] : [{ accountId, mailboxName: name, listed }];
  });

export const draftIds = (session: Session): ReadonlyArray<number> =>
  listings(session).flatMap(({ listed }) => [...listed.ids]);

/** A draft from before the message existed. Its subject is null when Mail would not say. */
export interface KnownDraft {
  readonly number: number;
  readonly subject: string | null;
}

export const presentDrafts = (session: Session): ReadonlyArray<KnownDraft> =>
  listings(session).flatMap(({ listed }) => {
    const subjects = new Map(
      identify(session, listed, [...listed.ids]).map(({ number, subject }) => [number, subject]),
    );
    return [...listed.ids].map((number) => ({ number, subject: subjects.get(number) ?? null }));
  });

interface ListedDraft {
  readonly draft: Draft;
  readonly specifier: () => JxaMessage;
}

const allDrafts = (session: Session, isWanted: (id: number) => boolean): ReadonlyArray<ListedDraft> =>
  listings(session).flatMap(({ listed, ...place }) =>
    identify(session, listed, [...listed.ids].filter(isWanted)).map((identity) => ({
      draft: { ...place, ...identity },
      specifier: () => reach(listed.messages, identity.number),
    })),
  );

const titled = (subject: string) => {
  const key = subjectKey(subject);
  return ({ draft }: ListedDraft) => subjectKey(draft.subject) === key;
};

/** What is known of a draft that was checked. */
export type Checked = Pick<Draft, "number" | "subject">;

/** The draft, if it still has this id. */
export const findDraft = (session: Session, { number, subject }: Checked): ListedDraft | undefined =>
  allDrafts(session, (id) => id === number).find(titled(subject));

/** The draft under its own id, or under a later one if no other draft has its subject. */
export const followDraft = (session: Session, { number, subject }: Checked): ListedDraft | undefined => {
  const namesakes = allDrafts(session, () => true).filter(titled(subject));
  const isIt = ({ draft }: ListedDraft) => draft.number === number || (namesakes.length === 1 && draft.number > number);
  return namesakes.find(isIt);
};

/** The draft under its own id, or else every later one with its subject: too little to delete by. */
export const draftOrSuccessors = (session: Session, { number, subject }: Checked): ReadonlyArray<Draft> => {
  const since = allDrafts(session, (id) => id >= number)
    .filter(titled(subject))
    .map(({ draft }) => draft);
  const own = since.filter((draft) => draft.number === number);
  return own.length > 0 ? own : since;
};

const KEPT_OF_A_FILE = 400;

/** Cuts each file down to its first lines: the check needs its name, and 100 MB need not cross a pipe. */
const abridged = (source: string): string =>
  source
    .split(/^(?=--)/m)
    .map((part) => {
      const headEnd = part.search(/\r?\n\r?\n/);
      const head = part.slice(0, Math.max(headEnd, 0));
      const isFile = /^content-transfer-encoding:\s*base64/im.test(head) && /\bfilename[*=]/i.test(head);
      const cut = isFile ? part.indexOf("\n", headEnd + KEPT_OF_A_FILE) : -1;
      return cut < 0 ? part : part.slice(0, cut + 1);
    })
    .join("");

export interface Saved {
  /** The drafts with the subject that this save may have made. */
  readonly copies: ReadonlyArray<SavedCopy>;
  /** An older draft may be among them under a new id. */
  readonly contested: boolean;
  /** Set when the script's time ran out before Mail's did. */
  readonly pending: AwaitedSave | null;
}

/** A save that has yet to show. */
export interface AwaitedSave {
  readonly handle: number;
  readonly subject: string;
  /** In Drafts before the message existed. */
  readonly known: ReadonlyArray<KnownDraft>;
  /** In Drafts just before this save. */
  readonly earlier: ReadonlyArray<number>;
  readonly waitedMillis: number;
}

/** Waits for a save to show, until the script's `limitMillis`. Under a short timeout that takes several scripts. */
export const awaitSave = (session: Session, awaited: AwaitedSave, limitMillis: number): Saved => {
  const { handle, subject, known, earlier } = awaited;
  const [old, superseded] = [new Set(known.map(({ number }) => number)), new Set(earlier)];
  const namesakes = known.filter(
    (draft) => draft.subject === null || subjectKey(draft.subject) === subjectKey(subject),
  );
  const started = session.elapsedMillis();
  const waited = () => awaited.waitedMillis + session.elapsedMillis() - started;
  const look = () => {
    const drafts = allDrafts(session, () => true);
    const vanished = namesakes.filter(({ number }) => !drafts.some(({ draft }) => draft.number === number)).length;
    const candidates = drafts.filter(({ draft }) => !old.has(draft.number)).filter(titled(subject));
    const contested = vanished > 0 || drafts.filter(titled(subject)).length > candidates.length;
    const sinceSave = candidates.filter(({ draft }) => !superseded.has(draft.number));
    // Each namesake that vanished may be back under a new id, so ours is there only when there is one more.
    const isListed = sinceSave.length > 0 && candidates.length > vanished;
    // An earlier attempt under a new id would pass the check in place of a copy that has lost its text.
    const copies = (sinceSave.length > 0 ? sinceSave : candidates).map(({ draft, specifier }) => ({
      ...draft,
      source: attempt(() => abridged(specifier().source() ?? "")) || null,
    }));
    const hasWaited = !contested || waited() >= USUALLY_MILLIS;
    const isFinal = isListed && hasWaited && copies.every(({ source }) => source !== null);
    return { copies, contested, isFinal };
  };
  const millis = Math.min(SAVED_WITHIN_MILLIS - awaited.waitedMillis, limitMillis - started);
  const { copies, contested, isFinal } = poll(session, millis, look, (seen) => seen.isFinal);
  if (!isFinal && waited() < SAVED_WITHIN_MILLIS)
    return { copies, contested, pending: { ...awaited, waitedMillis: waited() } };
  // Closing would lose a message that Mail has not saved yet.
  if (copies.length === 0) show(session.mail.outgoingMessages.byId(handle));
  return { copies, contested, pending: null };
};
