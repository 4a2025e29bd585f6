/** What `mail_overview` asks of the bridge, and what it gets back. */
import type { Address } from "../Address.ts";
import type { Account, Coverage, Message } from "../Mail.ts";
import { byPosition, type Position, type Search } from "../Search.ts";
import type { SinceToken } from "./SinceToken.ts";

export const VIEWS = ["summary", "new", "needs_reply", "waiting_on", "senders", "people"] as const;
export type View = (typeof VIEWS)[number];

export type Section = Extract<View, "new" | "needs_reply" | "waiting_on">;

/** What was done through this server. */
export interface DoneHere {
  /** As `movedKey` gives them. */
  readonly moved: ReadonlySet<string>;
  /** The Message-IDs of mail that a visible account has answered. */
  readonly answered: ReadonlySet<string>;
}

export const movedKey = (accountId: string, headerId: string): string => `${accountId.toLowerCase()} ${headerId}`;

export interface OverviewRequest {
  readonly view: View;
  /** Whose mail is listed. An answer counts from any visible account. */
  readonly accounts: ReadonlyArray<Account>;
  /** Keeps the threads in which a message matches; for `senders`, it is the mail to count. */
  readonly narrowing: Search | undefined;
  /** For `people`: a name or fragment, or empty for everybody that the user has written to. */
  readonly name: string;
  /** Unix seconds: where the window of recent mail starts. */
  readonly from: number;
  readonly since: SinceToken | undefined;
  readonly doneHere?: DoneHere | undefined;
  readonly after: Position | undefined;
  readonly limit: number;
}

/** Every list is in descending order of `position`, so a page never shifts when earlier items are dealt with. */
export interface Ranked {
  readonly position: Position;
}

export interface MailItem extends Ranked {
  readonly _tag: "Mail";
  readonly section: Section;
  readonly message: Message;
  readonly reason: string;
  /** For `needs_reply`: whether Drafts holds an answer that is not sent yet. */
  readonly hasDraft?: boolean;
}

export interface SenderItem extends Ranked, Address {
  readonly _tag: "Sender";
  readonly count: number;
  readonly unread: number;
  readonly newest: Message;
  /** Query terms that pick this item's mail from what was counted; undefined for an address that no term can name. */
  readonly terms: string | undefined;
  readonly unsubscribe: string | undefined;
}

export interface PersonItem extends Ranked, Address {
  readonly _tag: "Person";
  /** How often the user has written to the address, and when last. */
  readonly count: number;
  readonly lastWrittenAt: number | undefined;
}

export interface Overview {
  readonly items: ReadonlyArray<MailItem | SenderItem | PersonItem>;
  readonly total: number;
  readonly hasMore: boolean;
  readonly nextSince?: SinceToken;
  /** Only in the summary. */
  readonly counts?: Readonly<Record<Section, number>>;
  readonly unread?: ReadonlyArray<{ readonly account: Account; readonly unread: number | undefined }>;
  readonly coverage: Coverage;
}

/** A recent message, with what triage needs beyond its summary. */
export interface Entry {
  readonly message: Message;
  /** Equal for the messages of one conversation. */
  readonly thread: string;
  /** Equal for the messages of one mailing list, where the reader knows. */
  readonly list: string | undefined;
  /** Mail's own mark, which a reply from another device sets too. */
  readonly isAnswered: boolean;
  readonly isDraft: boolean;
  /** Known to have reached its folder before any later mail came. */
  readonly isWhereItArrived: boolean;
  readonly isMovedByUser?: boolean;
}

/** What the writer's own text says. */
export interface Gist {
  /** The first thing that it asks. */
  readonly question: string | undefined;
  /** What it asks, each with the last greeting above it. */
  readonly requests: ReadonlyArray<{ readonly sentence: string; readonly greeting: string }>;
  /** `automatic` says that a program sent it. A `notice` only reads like a program's. A `closing` asks nothing. */
  readonly kind: "automatic" | "notice" | "closing" | "other";
}

export const inOrder = <A extends Ranked>(items: ReadonlyArray<A>): ReadonlyArray<A> =>
  items.toSorted((a, b) => byPosition(a.position, b.position));

export const following = <A extends Ranked>(items: ReadonlyArray<A>, after: Position | undefined): ReadonlyArray<A> =>
  after === undefined ? items : items.filter(({ position }) => byPosition(after, position) < 0);

export type Paging = Pick<OverviewRequest, "after" | "limit">;

export const pageOf = <A extends Ranked>(all: ReadonlyArray<A>, { after, limit }: Paging) => {
  const rest = following(all, after);
  return { items: rest.slice(0, limit), total: all.length, hasMore: rest.length > limit };
};

/** A position for an item that is no message. The address breaks ties, through its FNV-1a hash. */
export const rankedBy = (score: number, address: string): Position => {
  let hash = 0x811c9dc5;
  for (let at = 0; at < address.length; at++) hash = Math.imul(hash ^ address.charCodeAt(at), 0x01000193);
  return { receivedAt: score, number: hash >>> 0 };
};
