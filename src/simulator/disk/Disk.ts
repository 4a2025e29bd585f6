/** An open store in Mail's format, whoever wrote it: its rows and files, and the changes that Mail makes to them. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Address } from "../../domain/Address.ts";
import { integer, type Row, text } from "../../platform/Sqlite.ts";
import type { ParsedMessage } from "../message/Parse.ts";
import { readAccounts } from "./Accounts.ts";
import { openMessageFiles, type Place, type Storage } from "./Emlx.ts";
import { type EnvelopeOptions, envelopeWriter, messageIdOf, unixSeconds } from "./Envelope.ts";
import { listIfPresent, parseOwnJson, readIfPresent } from "./Files.ts";
import { writeFiller } from "./Filler.ts";
import { flagColumns, type Flags, initialFlags, withFlags } from "./Flags.ts";
import { type Mailbox, openMailboxes } from "./Mailboxes.ts";
import { connect } from "./Sql.ts";

export interface MessageRow extends Place {
  readonly flags: bigint;
  readonly subject: string;
  readonly sender: Address;
  /** Unix seconds. */
  readonly received: number | undefined;
  readonly sent: number | undefined;
  readonly size: number;
  readonly conversationId: number;
  readonly idHeader: string;
}

export interface Arrival extends Flags, EnvelopeOptions {
  readonly receivedAt: Date;
  readonly storage?: Storage;
}

/** Mail's own mailboxes have a UUID but are no account. */
const LOCAL_ID = "10CA1000-0000-4000-8000-000000000000";

export const STORE_ID = "5708E000-0000-4000-8000-000000000000";

export const envelopeIndex = (versionFolder: string): string => join(versionFolder, "MailData", "Envelope Index");

const findVersionFolder = (library: string) => {
  const mail = join(library, "Mail");
  const info = readIfPresent(join(mail, "PersistenceInfo.plist"))?.toString() ?? "";
  const named = /LastUsedVersionDirectoryName<\/key>\s*<string>(V\d+)/.exec(info)?.slice(1) ?? [];
  const newestFirst = listIfPresent(mail).toSorted((a, b) => b.localeCompare(a, "en", { numeric: true }));
  const folder = [...named, ...newestFirst].map((name) => join(mail, name)).find((it) => existsSync(envelopeIndex(it)));
  if (folder === undefined) throw new Error(`${mail} holds no Envelope Index.`);
  return folder;
};

const CHILD_TABLES = {
  recipients: "address, type, position",
  attachments: "attachment_id, name",
  message_references: "reference, is_originator",
};

const NEWEST_FIRST = "ORDER BY m.date_received DESC, m.ROWID DESC";

export type Disk = ReturnType<typeof openDisk>;

export const openDisk = (library: string) => {
  const versionFolder = findVersionFolder(library);
  const sql = connect(envelopeIndex(versionFolder));
  const mailboxes = openMailboxes(sql, library, versionFolder);
  const files = openMessageFiles(library, STORE_ID);
  const hasIdHeader = sql.columns("message_global_data").includes("message_id_header");
  const writeEnvelope = envelopeWriter(sql, hasIdHeader);

  const select = `SELECT m.ROWID AS id, m.mailbox, CAST(m.flags AS TEXT) AS flags, m.date_received, m.date_sent, m.size,
      m.conversation_id, m.subject_prefix, s.subject, a.address, a.comment, ${hasIdHeader ? "g.message_id_header" : "NULL"} AS header
    FROM messages m LEFT JOIN subjects s ON s.ROWID = m.subject LEFT JOIN addresses a ON a.ROWID = m.sender
    LEFT JOIN message_global_data g ON g.ROWID = m.global_message_id WHERE +m.deleted = 0`;

  const toRow = (row: Row): MessageRow => ({
    id: integer(row["id"]),
    mailbox: mailboxes.byId(integer(row["mailbox"])),
    flags: BigInt(text(row["flags"])),
    subject: text(row["subject_prefix"]) + text(row["subject"]),
    sender: { name: text(row["comment"]), address: text(row["address"]) },
    received: integer(row["date_received"]) || undefined,
    sent: integer(row["date_sent"]) || undefined,
    size: integer(row["size"]),
    conversationId: integer(row["conversation_id"]),
    idHeader: text(row["header"]),
  });

  const physical = (mailbox: Mailbox) => (mailbox.source === undefined ? mailbox : mailboxes.byId(mailbox.source));

  const addLabel = (id: number, { id: label, source }: Mailbox) => {
    if (source !== undefined) sql.run("INSERT OR IGNORE INTO labels (message_id, mailbox_id) VALUES (?, ?)", id, label);
  };

  const remove = (place: Place) =>
    sql.transaction(() => {
      sql.run("DELETE FROM labels WHERE message_id = ?", place.id);
      for (const table of Object.keys(CHILD_TABLES)) sql.run(`DELETE FROM ${table} WHERE message = ?`, place.id);
      sql.run("DELETE FROM messages WHERE ROWID = ?", place.id);
      files.remove(place);
    });

  let kept: ReadonlyArray<string> | undefined;

  /** The copy in the new mailbox is a new row. */
  const duplicate = (from: Place, mailbox: Mailbox) => {
    kept ??= sql.columns("messages").filter((name) => !["ROWID", "mailbox", "remote_mailbox"].includes(name));
    const id = sql.run(
      `INSERT INTO messages (mailbox, remote_mailbox, ${kept.join()}) SELECT ?, ?, ${kept.join()} FROM messages WHERE ROWID = ?`,
      mailbox.id,
      mailbox.id,
      from.id,
    );
    for (const [table, columns] of Object.entries(CHILD_TABLES))
      sql.run(
        `INSERT INTO ${table} (message, ${columns}) SELECT ?, ${columns} FROM ${table} WHERE message = ?`,
        id,
        from.id,
      );
    files.copy(from, { id, mailbox });
    return id;
  };

  /** Returns the ROWID in the target. Between Gmail labels the row stays and only gains the label. */
  const copy = (from: Place, target: Mailbox): number =>
    sql.transaction(() => {
      const home = physical(target);
      const id = home.id === from.mailbox.id ? from.id : duplicate(from, home);
      addLabel(id, target);
      return id;
    });

  const memberOf = ({ source }: Mailbox) =>
    source === undefined ? "m.mailbox = ?" : "m.ROWID IN (SELECT message_id FROM labels WHERE mailbox_id = ?)";

  return {
    versionFolder,
    mailboxes,
    files,
    accounts: readAccounts(library, mailboxes.accountHints()),
    localId: mailboxes.all.find(({ scheme }) => scheme === "local")?.accountId ?? LOCAL_ID,
    transaction: sql.transaction,
    close: sql.close,
    addLabel,
    copy,
    remove,

    row: (id: number): MessageRow | undefined => sql.all(`${select} AND m.ROWID = ?`, id).map(toRow)[0],

    /** Newest first. */
    rowsIn: (mailbox: Mailbox): ReadonlyArray<MessageRow> =>
      sql.all(`${select} AND ${memberOf(mailbox)} ${NEWEST_FIRST}`, mailbox.id).map(toRow),

    /** As `rowsIn`, at a tenth of the cost. One JSON value crosses from SQLite faster than many rows. */
    idsIn: (mailbox: Mailbox, which: "all" | "unread" = "all"): ReadonlyArray<number> => {
      const ids = `SELECT m.ROWID AS id FROM messages m WHERE +m.deleted = 0 AND ${memberOf(mailbox)}
        ${which === "unread" ? "AND m.flags & 1 = 0" : ""} ${NEWEST_FIRST}`;
      return parseOwnJson(text(sql.get(`SELECT json_group_array(id) AS ids FROM (${ids})`, mailbox.id)?.["ids"]));
    },

    addFiller: (mailbox: Mailbox, count: number): void => writeFiller(sql, mailbox, count),

    holds: (mailbox: Mailbox, row: Place): boolean =>
      mailbox.id === row.mailbox.id ||
      sql.get("SELECT 1 FROM labels WHERE message_id = ? AND mailbox_id = ?", row.id, mailbox.id) !== undefined,

    /** Without brackets. */
    messageId: (row: MessageRow): string => {
      const message = row.idHeader === "" ? files.fetch(row) : undefined;
      return message ? messageIdOf(message) : row.idHeader.replace(/^<|>$/g, "");
    },

    recipients: (row: Place, kind: "to" | "cc"): ReadonlyArray<Address> =>
      sql
        .all(
          `SELECT a.address, a.comment FROM recipients r JOIN addresses a ON a.ROWID = r.address
           WHERE r.message = ? AND r.type = ? ORDER BY r.position`,
          row.id,
          kind === "to" ? 0 : 1,
        )
        .map((person) => ({ name: text(person["comment"]), address: text(person["address"]) })),

    /** Returns the new ROWID. */
    add: (message: ParsedMessage, mailbox: Mailbox, arrival: Arrival): number =>
      sql.transaction(() => {
        const home = physical(mailbox);
        const fileCount = message.leaves.filter(({ fileName }) => fileName !== undefined).length;
        const flags = withFlags(initialFlags(fileCount), { draft: mailbox.role === "drafts", ...arrival });
        const received = unixSeconds(arrival.receivedAt);
        const id = writeEnvelope(message, home, flags, received, arrival);
        addLabel(id, mailbox);
        files.write({ id, mailbox: home }, message, arrival.storage ?? "full", { flags, received });
        return id;
      }),

    setFlags: (row: MessageRow, changes: Flags): void => {
      const columns = flagColumns(withFlags(row.flags, changes));
      const assignments = Object.keys(columns).map((name) => `${name} = ?`);
      sql.run(`UPDATE messages SET ${assignments.join()} WHERE ROWID = ?`, ...Object.values(columns), row.id);
      files.writeFlags(row, columns.flags);
    },

    setRemoteId: ({ id }: Place, uid: number): void => {
      sql.run("UPDATE messages SET remote_id = ? WHERE ROWID = ?", uid, id);
    },

    removeLabel: (id: number, label: Mailbox): void => {
      sql.run("DELETE FROM labels WHERE message_id = ? AND mailbox_id = ?", id, label.id);
    },

    /** As `copy`, and the old row goes. */
    move: (from: Place, target: Mailbox): number =>
      sql.transaction(() => {
        const id = copy(from, target);
        if (id !== from.id) remove(from);
        return id;
      }),

    /** The same message in the same mailboxes, as a new row. */
    renumber: (place: Place): number =>
      sql.transaction(() => {
        const id = duplicate(place, place.mailbox);
        sql.run(
          "INSERT INTO labels (message_id, mailbox_id) SELECT ?, mailbox_id FROM labels WHERE message_id = ?",
          id,
          place.id,
        );
        remove(place);
        return id;
      }),
  };
};
