/** Writes a `~/Library` folder in Mail's own format, and changes one as Mail would when mail arrives or is filed. */
import { join } from "node:path";
import { build } from "plist";
import { enqueue } from "./app/Fetching.ts";
import { saveSelection } from "./app/State.ts";
import { writeAccounts } from "./disk/Accounts.ts";
import { envelopeIndex, openDisk, STORE_ID } from "./disk/Disk.ts";
import type { Storage } from "./disk/Emlx.ts";
import { messageIdOf } from "./disk/Envelope.ts";
import { withFolder, writeFile } from "./disk/Files.ts";
import { colourOf, type Flags, hasFlag } from "./disk/Flags.ts";
import {
  type Mailbox,
  type NewMailbox,
  openMailboxes,
  samePath,
  splitPath,
  writeUidValidity,
} from "./disk/Mailboxes.ts";
import { roleByName } from "./disk/Roles.ts";
import { schemaFor, VERSIONS } from "./disk/Schema.ts";
import { type NewSignature, writeSignature } from "./disk/Signatures.ts";
import { connect } from "./disk/Sql.ts";
import { type DraftEdit, editedDraft } from "./message/Edit.ts";
import { parseMessage } from "./message/Parse.ts";
import {
  type LibrarySpec,
  type Location,
  type NewMessage,
  ON_MY_MAC,
  schemeOf,
  toAccount,
  toMailboxSpec,
  toMessage,
  USUAL_MAILBOXES,
} from "./Specs.ts";
import { setSwitches } from "./Switches.ts";

export { type AccountSpec, type LibrarySpec, type Location, type NewMessage, ON_MY_MAC } from "./Specs.ts";

export type Library = ReturnType<typeof openLibrary>;

/** Opens any store in Mail's format for writing. Close it when done. */
export const openLibrary = (folder: string) => {
  const disk = openDisk(folder);

  const accountNamed = (wanted: string) => {
    const [account, other] = disk.accounts.filter(({ id, name, addresses }) =>
      [id, name, ...addresses].includes(wanted),
    );
    if (account === undefined || other !== undefined) throw new Error(`"${wanted}" does not name exactly one account.`);
    return account;
  };

  const accountFor = (wanted = disk.accounts[0]?.id ?? ON_MY_MAC) => {
    if (wanted === ON_MY_MAC) return { id: disk.localId, scheme: "local" };
    const { id, kind } = accountNamed(wanted);
    return { id, scheme: schemeOf(kind) };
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
        const message = toMessage(spec, receivedAt);
        const labels = spec.labels?.map((mailbox) => mailboxAt({ ...spec, mailbox })) ?? [];
        const id = disk.add(message, mailboxAt(spec), { ...spec, receivedAt });
        for (const label of labels) disk.addLabel(id, label);
        return { id, messageId: messageIdOf(message) };
      }),

    /** Leaves a message on the server, from where it arrives after a script's `checkForNewMail` or `synchronize`. */
    queueMessage: (spec: Omit<NewMessage, "receivedAt" | "labels">): void =>
      enqueue(folder, { source: toMessage(spec, new Date()).source, mailboxId: mailboxAt(spec).id, arrival: spec }),

    /** Plays the user changing a saved draft in Mail. Returns its new ROWID. */
    editDraft: (id: number, edit: DraftEdit): number =>
      disk.transaction(() => {
        const row = rowAt(id);
        const draft = disk.files.fetch(row);
        if (draft === undefined || !hasFlag(row.flags, "draft")) throw new Error(`Message ${id} is no readable draft.`);
        const drafts = disk.mailboxes.withRole(row.mailbox.accountId, "drafts") ?? row.mailbox;
        disk.remove(row);
        const arrival = { receivedAt: new Date(), read: true, conversationId: row.conversationId };
        return disk.add(parseMessage(editedDraft(draft, edit)), drafts, arrival);
      }),

    /** Plays the user selecting messages in Mail's window. */
    select: (ids: ReadonlyArray<number>): void => saveSelection(folder, ids),

    addSignature: (account: string, signature: NewSignature): void =>
      writeSignature(folder, disk.versionFolder, accountNamed(account), signature),

    setRemoteId: (id: number, uid: number): void => disk.setRemoteId(rowAt(id), uid),
    setUidValidity: (location: Location, validity: number): void => writeUidValidity(mailboxAt(location), validity),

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
      if (account.signature) writeSignature(folder, versionFolder, toAccount(account), account.signature);
      const specs = (account.mailboxes ?? USUAL_MAILBOXES[kind]).map(toMailboxSpec);
      // Labels point at All Mail, so it comes first.
      const isAllMail = ({ path, role }: NewMailbox) => (role ?? roleByName(splitPath(path))) === "all";
      mailboxes.add(schemeOf(kind), id, [...specs.filter(isAllMail), ...specs]);
    }
  });
  sql.close();
  return openLibrary(folder);
};
