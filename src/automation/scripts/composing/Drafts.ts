/** Looks at Drafts. Mail does not say which draft is the copy of a message, and a draft's id does not last. */
import { subjectKey } from "../../../domain/Subject.ts";
import { isSameList } from "../lib/Columns.ts";
import type { JxaMessage, JxaMessages } from "../lib/Jxa.ts";
import { poll } from "../lib/Polling.ts";
import { attempt, type Session } from "../lib/Session.ts";
import { identify, type Identity, list, reach } from "../lib/Table.ts";
import { childrenOf } from "../lib/Unified.ts";

/** Most saves are listed within 2 s. */
export const USUALLY_LISTED_MILLIS = 3000;
/** Mail loses a close or a delete that comes sooner after a draft is listed. */
export const SETTLE_MILLIS = 1000;
/** A draft's source can be out of reach for 3 s or more after it is listed. */
const READABLE_WITHIN_MILLIS = 8000;

/** One save of a draft. */
export type Save = Pick<Identity, "number" | "headerId" | "receivedAt">;

/** A sync with the server changes only the id. Saving again changes the Message-ID too. */
export const isAmong = (saves: ReadonlyArray<Save>, { number, headerId, receivedAt }: Save): boolean =>
  saves.some(
    (save) =>
      save.number === number || (headerId !== "" && save.headerId === headerId && save.receivedAt === receivedAt),
  );

export interface Draft extends Identity {
  readonly accountId: string;
  /** Mail's name for the account's Drafts. */
  readonly mailboxName: string;
}

export interface SavedCopy extends Draft {
  /** Null when Mail would not give it. */
  readonly source: string | null;
}

/** Its subject is null when Mail would not say. */
export interface KnownDraft extends Save {
  readonly subject: string | null;
}

export interface Reachable {
  readonly draft: Draft;
  readonly specifier: () => JxaMessage;
}

const mailboxesOf = (session: Session) => childrenOf(session.mail.draftsMailbox);

const READINGS = 3;

/** What a draft is stays the same for as long as its id does, so Mail is asked once. */
const identities = new Map<number, Identity>();

/** Lists again if one cannot be described: a draft that Mail is just saving again would seem to be gone. */
const describe = (session: Session, messages: JxaMessages) => {
  let listed = list(session, messages);
  for (let reading = 1; ; reading++) {
    const ids = [...listed.ids];
    const unknown = ids.filter((id) => !identities.has(id));
    for (const identity of identify(session, listed, unknown)) identities.set(identity.number, identity);
    const described = ids.flatMap((id) => identities.get(id) ?? []);
    if (described.length === ids.length || reading === READINGS) return { ids, described };
    listed = list(session, messages);
    if (isSameList(ids, [...listed.ids])) return { ids, described };
  }
};

const listings = (session: Session) =>
  mailboxesOf(session).flatMap(({ accountId, name, mailbox: { messages } }) => {
    const listing = attempt(() => describe(session, messages));
    return listing === undefined ? [] : [{ ...listing, messages, place: { accountId, mailboxName: name } }];
  });

export const isListed = (session: Session, { number }: Save): boolean =>
  mailboxesOf(session).some(({ mailbox }) => attempt(() => list(session, mailbox.messages))?.ids.has(number));

export const presentDrafts = (session: Session): ReadonlyArray<KnownDraft> =>
  listings(session).flatMap(({ ids, described }) => {
    const byNumber = new Map(described.map((draft) => [draft.number, draft]));
    return ids.map((number) => byNumber.get(number) ?? { number, headerId: "", receivedAt: 0, subject: null });
  });

/** The drafts with this subject, in every account. */
export const namesakesOf = (session: Session, subject: string): ReadonlyArray<Reachable> =>
  listings(session).flatMap(({ described, messages, place }) =>
    described
      .filter((identity) => subjectKey(identity.subject) === subjectKey(subject))
      .map((identity) => ({ draft: { ...place, ...identity }, specifier: () => reach(messages, identity.number) })),
  );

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

export const withSource = ({ draft, specifier }: Reachable): SavedCopy => ({
  ...draft,
  source: attempt(() => abridged(specifier().source() ?? "")) || null,
});

/** A subject, and the drafts with it that are accounted for. */
export interface Watched {
  readonly subject: string;
  readonly seen: ReadonlyArray<Save>;
}

export interface Look {
  readonly namesakes: ReadonlyArray<Draft>;
  /** The namesakes that are not accounted for. */
  readonly newcomers: ReadonlyArray<SavedCopy>;
}

/** Watches for up to `millis`, until a newcomer shows or `isEnough` holds. */
export const watchDrafts = (
  session: Session,
  { subject, seen }: Watched,
  millis: number,
  isEnough: (look: Look) => boolean = () => false,
): Look => {
  const look = (): Look => {
    const namesakes = namesakesOf(session, subject);
    return {
      namesakes: namesakes.map(({ draft }) => draft),
      newcomers: namesakes.filter(({ draft }) => !isAmong(seen, draft)).map(withSource),
    };
  };
  const isReadable = ({ newcomers }: Look) => newcomers.every(({ source }) => source !== null);
  const first = poll(session, millis, look, (now) => now.newcomers.length > 0 || isEnough(now));
  return isReadable(first) ? first : poll(session, READABLE_WITHIN_MILLIS, look, isReadable);
};
