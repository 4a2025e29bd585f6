/** Writes a `~/Library` folder in Mail's own format, and changes one as Mail would when mail arrives or is filed. */
import { hash } from "node:crypto";
import { join } from "node:path";
import { build } from "plist";
import { type Account, type AccountKind, writeAccounts } from "./disk/Accounts.ts";
import { type Arrival, envelopeIndex, openDisk, STORE_ID } from "./disk/Disk.ts";
import type { Storage } from "./disk/Emlx.ts";
import { messageIdOf } from "./disk/Envelope.ts";
import { withFolder, writeFile } from "./disk/Files.ts";
import { colourOf, type Flags, hasFlag } from "./disk/Flags.ts";
import { type Mailbox, type NewMailbox, openMailboxes, samePath, splitPath } from "./disk/Mailboxes.ts";
import { roleByName } from "./disk/Roles.ts";
import { schemaFor, type Shape, VERSIONS } from "./disk/Schema.ts";
import { connect } from "./disk/Sql.ts";
import { buildMessage, type MessageFields } from "./message/Build.ts";
import { parseMessage } from "./message/Parse.ts";
import { setSwitches, type Switches } from "./Switches.ts";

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

const USUAL_MAILBOXES: Readonly<Record<AccountKind, ReadonlyArray<string>>> = {
  imap: ["INBOX", "Drafts", "Sent", "Junk", "Trash", "Archive"],
  icloud: ["INBOX", "Drafts", "Sent Messages", "Junk", "Deleted Messages", "Archive"],
  exchange: ["Inbox", "Drafts", "Sent Items", "Junk Email", "Deleted Items", "Archive"],
  gmail: ["INBOX", ...["All Mail", "Drafts", "Sent Mail", "Spam", "Trash"].map((name) => `[Gmail]/${name}`)],
};

const toMailboxSpec = (spec: string | NewMailbox): NewMailbox => (typeof spec === "string" ? { path: spec } : spec);

const schemeOf = (kind: AccountKind) => (kind === "exchange" ? "ews" : "imap");

const toAccount = ({ name, address, kind = "imap", aliases = [], fullName = "", ...spec }: AccountSpec): Account => ({
  id:
    spec.id ??
    hash("md5", `${name} ${address}`)
      .toUpperCase()
      .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
  name,
  kind,
  fullName,
  login: spec.login ?? address,
  addresses: [address, ...aliases],
});

export type Library = ReturnType<typeof openLibrary>;

/** Opens any store in Mail's format for writing. Close it when done. */
export const openLibrary = (folder: string) => {
  const disk = openDisk(folder);

  const accountFor = (wanted = disk.accounts[0]?.id ?? ON_MY_MAC) => {
    if (wanted === ON_MY_MAC) return { id: disk.localId, scheme: "local" };
    const [account, other] = disk.accounts.filter(({ id, name, addresses }) =>
      [id, name, ...addresses].includes(wanted),
    );
    if (account === undefined || other !== undefined) throw new Error(`"${wanted}" does not name exactly one account.`);
    return { id: account.id, scheme: schemeOf(account.kind) };
  };

  const mailboxAt = ({ account, mailbox = "inbox" }: Location): Mailbox => {
    const candidates = disk.mailboxes.of(accountFor(account).id);
    const wanted = splitPath(mailbox);
    const found =
      candidates.find(({ path }) => samePath(path, wanted)) ??
      candidates.find(({ role }) => role === mailbox || (role === "all" && mailbox === "archive"));
    if (found !== undefined) return found;
    const known = candidates.map(({ path }) => path.join("/")).join(", ");
    throw new Error(`No mailbox "${wanted.join("/")}" among: ${known}. Call addMailbox first.`);
  };

  const rowAt = (id: number) => {
    const row = disk.row(id);
    if (row === undefined) throw new Error(`The store has no message ${id}.`);
    return row;
  };

  const labelFor = (id: number, label: string) => mailboxAt({ account: rowAt(id).mailbox.accountId, mailbox: label });

  return {
    folder,
    accounts: disk.accounts,
    /** One commit for many changes: much faster in bulk. */
    transaction: disk.transaction,
    close: disk.close,

    /** Adds missing parents too. On Gmail it is a label. */
    addMailbox: (account: string, spec: string | NewMailbox): void => {
      const { id, scheme } = accountFor(account);
      disk.mailboxes.add(scheme, id, [toMailboxSpec(spec)]);
    },

    /** Returns the ROWID, which is also scripting's `id`, and the Message-ID without brackets. */
    addMessage: (spec: NewMessage): { readonly id: number; readonly messageId: string } =>
      disk.transaction(() => {
        const receivedAt = new Date(spec.receivedAt ?? Date.now());
        const bytes =
          spec.raw === undefined ? buildMessage(spec, new Date(spec.sentAt ?? receivedAt)) : Buffer.from(spec.raw);
        const message = parseMessage(bytes);
        const labels = spec.labels?.map((mailbox) => mailboxAt({ ...spec, mailbox })) ?? [];
        const id = disk.add(message, mailboxAt(spec), { ...spec, receivedAt });
        for (const label of labels) disk.addLabel(id, label);
        return { id, messageId: messageIdOf(message) };
      }),

    /** Adds many old, read messages that have no files: seconds for 200,000. */
    addFiller: (location: Location, count: number): void => disk.addFiller(mailboxAt(location), count),

    /** Returns the ROWID afterwards: a new one, except between Gmail labels, where it also leaves the inbox. */
    moveMessage: (id: number, to: Location): number =>
      disk.transaction(() => {
        const row = rowAt(id);
        const account = row.mailbox.scheme === "local" ? ON_MY_MAC : row.mailbox.accountId;
        const inbox = disk.mailboxes.withRole(row.mailbox.accountId, "inbox");
        if (inbox !== undefined) disk.removeLabel(id, inbox);
        return disk.move(row, mailboxAt({ account, ...to }));
      }),

    /** Erases the row and its files. To play Trash, move it there. */
    deleteMessage: (id: number): void => disk.remove(rowAt(id)),
    setFlags: (id: number, flags: Flags): void => disk.setFlags(rowAt(id), flags),
    addLabel: (id: number, label: string): void => disk.addLabel(id, labelFor(id, label)),
    removeLabel: (id: number, label: string): void => disk.removeLabel(id, labelFor(id, label)),

    /** Writes the file of a message that was stored as `absent`, as when Mail downloads it late. */
    deliverBody: (id: number, storage: Storage = "full"): void => {
      const row = rowAt(id);
      const message = disk.files.fetch(row);
      if (message === undefined) throw new Error(`Message ${id} has no copy to download.`);
      disk.files.remove(row);
      disk.files.write(row, message, storage, { flags: row.flags, received: row.received ?? 0 });
    },

    /** The message's MIME as Mail can fetch it. */
    source: (id: number): Buffer | undefined => {
      const message = disk.files.fetch(rowAt(id));
      return message && Buffer.from(message.source, "latin1");
    },

    /** What a mailbox holds, newest first. */
    messages: (location: Location = {}) =>
      disk.rowsIn(mailboxAt(location)).map((row) => ({
        id: row.id,
        messageId: disk.messageId(row),
        subject: row.subject,
        from: row.sender.address,
        read: hasFlag(row.flags, "read"),
        flagged: hasFlag(row.flags, "flagged"),
        colour: colourOf(row.flags),
      })),
  };
};

/** Writes a new library into the folder and opens it. */
export const createLibrary = (folder: string, spec: LibrarySpec): Library => {
  const { shape = "26", schemaSql = schemaFor(shape), switches = {} } = spec;
  const versionFolder = join(folder, "Mail", "V10");
  const info = { LastUsedVersionDirectoryName: "V10", VersionDirectoryIdentifiers: { V10: STORE_ID } };
  writeFile(join(folder, "Mail", "PersistenceInfo.plist"), build(info));
  writeAccounts(folder, spec.accounts.map(toAccount));
  setSwitches(folder, switches);

  // Never ANALYZE: a real store has no statistics, and they would change a reader's query plans.
  const sql = connect(withFolder(envelopeIndex(versionFolder)));
  sql.exec("PRAGMA journal_mode = WAL");
  sql.transaction(() => {
    sql.exec(schemaSql);
    const properties = {
      version: 4n,
      minor_version: BigInt(VERSIONS[shape].minor),
      last_write_framework_version: VERSIONS[shape].framework,
      UUID: crypto.randomUUID().toUpperCase(),
    };
    for (const [key, value] of Object.entries(properties)) sql.insert("properties", { key, value });

    const mailboxes = openMailboxes(sql, folder, versionFolder);
    for (const account of spec.accounts) {
      const { id, kind } = toAccount(account);
      const specs = (account.mailboxes ?? USUAL_MAILBOXES[kind]).map(toMailboxSpec);
      // Labels point at All Mail, so it comes first.
      const isAllMail = ({ path, role }: NewMailbox) => (role ?? roleByName(splitPath(path))) === "all";
      mailboxes.add(schemeOf(kind), id, [...specs.filter(isAllMail), ...specs]);
    }
  });
  sql.close();
  return openLibrary(folder);
};
