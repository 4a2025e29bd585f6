/** How a test describes a library, its accounts and its messages, and the defaults for what it leaves out. */
import { hash } from "node:crypto";
import type { Account, AccountKind, Server } from "./disk/Accounts.ts";
import type { Arrival } from "./disk/Disk.ts";
import type { NewMailbox } from "./disk/Mailboxes.ts";
import type { Shape } from "./disk/Schema.ts";
import type { NewSignature } from "./disk/Signatures.ts";
import { buildMessage, type MessageFields } from "./message/Build.ts";
import { type ParsedMessage, parseMessage } from "./message/Parse.ts";
import type { Switches } from "./Switches.ts";

/** Stands for an account wherever one is named. */
export const ON_MY_MAC = "On My Mac";

export interface AccountSpec {
  readonly name: string;
  readonly address: string;
  /** `imap` by default. */
  readonly kind?: AccountKind;
  /** A UUID; by default one that follows from the name and address. */
  readonly id?: string;
  readonly aliases?: ReadonlyArray<string>;
  readonly fullName?: string;
  /** The address by default. An Apple ID can differ from it. */
  readonly login?: string;
  /** By default, TLS on port 993 of a host that cannot exist. */
  readonly imap?: Partial<Omit<Server, "login">>;
  /** By default, STARTTLS on port 587 of a host that cannot exist. False leaves the account without one. */
  readonly smtp?: Partial<Server> | false;
  readonly signature?: NewSignature;
  /** Replaces the usual mailboxes of its kind. On Gmail, include `[Gmail]/All Mail`. */
  readonly mailboxes?: ReadonlyArray<string | NewMailbox>;
}

export interface LibrarySpec {
  /** The first is Mail's default account. */
  readonly accounts: ReadonlyArray<AccountSpec>;
  /** The macOS version whose schema to write; 26 by default. */
  readonly shape?: Shape;
  /** A schema to use instead, such as a dump of a real store. */
  readonly schemaSql?: string;
  readonly switches?: Switches;
}

export interface Location {
  /** An id, a name, an address or `ON_MY_MAC`. The first account by default. */
  readonly account?: string;
  /** A path or a role; the inbox by default. On Gmail the row goes to All Mail and this becomes a label. */
  readonly mailbox?: string | ReadonlyArray<string>;
}

export interface NewMessage extends Location, MessageFields, Omit<Arrival, "receivedAt"> {
  /** A whole message, used instead of the fields. */
  readonly raw?: string | Uint8Array;
  /** Now by default. */
  readonly receivedAt?: Date | string;
  /** The Date header; `receivedAt` by default. */
  readonly sentAt?: Date | string;
  /** Further Gmail labels. */
  readonly labels?: ReadonlyArray<string>;
}

export const USUAL_MAILBOXES: Readonly<Record<AccountKind, ReadonlyArray<string>>> = {
  imap: ["INBOX", "Drafts", "Sent", "Junk", "Trash", "Archive"],
  icloud: ["INBOX", "Drafts", "Sent Messages", "Junk", "Deleted Messages", "Archive"],
  exchange: ["Inbox", "Drafts", "Sent Items", "Junk Email", "Deleted Items", "Archive"],
  gmail: ["INBOX", ...["All Mail", "Drafts", "Sent Mail", "Spam", "Trash"].map((name) => `[Gmail]/${name}`)],
};

export const toMailboxSpec = (spec: string | NewMailbox): NewMailbox =>
  typeof spec === "string" ? { path: spec } : spec;

export const schemeOf = (kind: AccountKind) => (kind === "exchange" ? "ews" : "imap");

export const toAccount = (spec: AccountSpec): Account => {
  const { name, address, kind = "imap", aliases = [], fullName = "", login = address } = spec;
  const hasServers = kind !== "exchange";
  return {
    id:
      spec.id ??
      hash("md5", `${name} ${address}`)
        .toUpperCase()
        .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
    name,
    kind,
    fullName,
    login,
    addresses: [address, ...aliases],
    imap: hasServers ? { host: "imap.mail.invalid", port: 993, tls: "direct", login, ...spec.imap } : undefined,
    smtp:
      hasServers && spec.smtp !== false
        ? { host: "smtp.mail.invalid", port: 587, tls: "starttls", login, ...spec.smtp }
        : undefined,
  };
};

export const toMessage = (spec: NewMessage, receivedAt: Date): ParsedMessage =>
  parseMessage(
    spec.raw === undefined ? buildMessage(spec, new Date(spec.sentAt ?? receivedAt)) : Buffer.from(spec.raw),
  );
