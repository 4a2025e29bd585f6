/** Accounts, mailboxes and messages, as every layer sees them. */
import type { Address } from "./Address.ts";
import { mayBeOneSender } from "./SenderKey.ts";
import { topicOf } from "./Subject.ts";

export interface Account {
  /** Mail's UUID for the account, or `local` for On My Mac. */
  readonly id: string;
  readonly name: string;
  readonly addresses: ReadonlyArray<string>;
  /** The person's name for the From header, or empty. */
  readonly fullName: string;
  /** Gmail: a message is stored once, in All Mail, and the other mailboxes are labels on it. */
  readonly usesLabels: boolean;
}

/** Scripting has no account for local mailboxes, so both readers use this one. */
export const ON_MY_MAC: Account = { id: "local", name: "On My Mac", addresses: [], fullName: "", usesLabels: false };

/** The store and Mail spell one account's id in different cases. */
export const sameAccount = (a: Pick<Account, "id">, b: Pick<Account, "id">): boolean =>
  a.id.toLowerCase() === b.id.toLowerCase();

export const accountWithId = (accounts: ReadonlyArray<Account>, id: string): Account | undefined =>
  accounts.find((account) => sameAccount(account, { id }));

export const ROLES = ["inbox", "sent", "drafts", "trash", "junk", "archive"] as const;
export type Role = (typeof ROLES)[number];

export interface Mailbox {
  readonly account: Account;
  /** The full path in NFC, such as `[Gmail]/All Mail`. */
  readonly path: string;
  /** At most one mailbox of an account has each role. */
  readonly role: Role | undefined;
  /** Undefined where counting would be slow. */
  readonly total: number | undefined;
  readonly unread: number | undefined;
}

/** Stands for a mailbox that no directory lists, such as one that is still to be made. */
export const unlistedMailbox = (account: Account, path: string, role?: Role): Mailbox => ({
  account,
  path,
  role,
  total: undefined,
  unread: undefined,
});

export interface Directory {
  readonly accounts: ReadonlyArray<Account>;
  readonly mailboxes: ReadonlyArray<Mailbox>;
}

/** In the order of Mail's flag index. */
export const FLAG_COLORS = ["red", "orange", "yellow", "green", "blue", "purple", "gray"] as const;
export type FlagColor = (typeof FLAG_COLORS)[number];

/** Enough to find one message in one mailbox again, and to tell it from any other. */
export interface MessageRef {
  readonly mailbox: Mailbox;
  /** Mail's own `id`, which is the row in its database. A move changes it; a Gmail label does not. */
  readonly number: number;
  readonly subject: string;
  /** Unix seconds; 0 when Mail has no date. */
  readonly receivedAt: number;
  /** The Message-ID without brackets, where the reader has it. It is not unique. */
  readonly headerId: string | undefined;
  /** Only the address counts. Without it, the reference fits anybody's mail of that time and subject. */
  readonly sender?: Address | undefined;
  /** The id of a draft that only its server has. Its `number` is 0 until Mail has it too. */
  readonly lastingId?: string;
}

/** True of a message that Mail has not downloaded, such as a draft that was just saved over IMAP. */
export const isOnlyOnServer = ({ number }: MessageRef): boolean => number === 0;

export interface MessageState {
  readonly isRead: boolean;
  readonly isFlagged: boolean;
  readonly flagColor: FlagColor | undefined;
}

export interface Message extends MessageRef, MessageState {
  readonly sender: Address;
  readonly to: ReadonlyArray<Address>;
  readonly cc: ReadonlyArray<Address>;
  /** Undefined where the reader cannot tell cheaply. */
  readonly hasAttachments: boolean | undefined;
  /** Equal for all copies and labels of one mail, within one reader's answers. */
  readonly mailKey: string;
}

/** Whether all mail in scope was looked at. The note says what was not, or how the answer was reached. */
export interface Coverage {
  readonly complete: boolean;
  readonly note: string | null;
}

export const COMPLETE: Coverage = { complete: true, note: null };

export const incomplete = (note: string): Coverage => ({ complete: false, note });

export const combineCoverage = (...parts: ReadonlyArray<Coverage>): Coverage => ({
  complete: parts.every((part) => part.complete),
  note: [...new Set(parts.flatMap((part) => part.note ?? []))].join(" ") || null,
});

/** Identifies a mailbox across readers and restarts. */
export const mailboxKey = (mailbox: Mailbox): string => `${mailbox.account.id.toLowerCase()}/${mailbox.path}`;

export const sameMailbox = (a: Mailbox, b: Mailbox): boolean => mailboxKey(a) === mailboxKey(b);

/** The directory's own entry for the mailbox, if it has one. */
export const listedIn = ({ mailboxes }: Directory, mailbox: Mailbox): Mailbox | undefined =>
  mailboxes.find((listed) => listed.path === mailbox.path && sameMailbox(listed, mailbox));

/** The number alone is not enough: Mail gives the numbers out afresh when it rebuilds its database. */
export const sameMessage = (a: MessageRef, b: MessageRef): boolean =>
  a.number === b.number &&
  sameMailbox(a.mailbox, b.mailbox) &&
  mayBeOneSender(a.sender?.address, b.sender?.address) &&
  (a.headerId && b.headerId ? a.headerId === b.headerId : topicOf(a.subject) === topicOf(b.subject));

const SHOWN_FIRST: ReadonlyArray<Role | undefined> = ["inbox", "sent", "drafts", undefined, "archive", "junk", "trash"];

/** Lower is better: the mailbox in which to show mail that is in several. */
export const displayRank = (mailbox: Mailbox): number => SHOWN_FIRST.indexOf(mailbox.role);

/** Keeps one entry for each mail, in order of first appearance: the one in `preferred`, else the best to show. */
export const onePerMail = (messages: ReadonlyArray<Message>, preferred?: Mailbox): ReadonlyArray<Message> => {
  const rank = ({ mailbox }: Message) => (preferred && sameMailbox(mailbox, preferred) ? -1 : displayRank(mailbox));
  const best = new Map<string, Message>();
  for (const message of messages) {
    const rival = best.get(message.mailKey);
    if (rival === undefined || rank(message) < rank(rival)) best.set(message.mailKey, message);
  }
  return [...best.values()];
};
