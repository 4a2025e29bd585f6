/** Writes what Mail derives from an arriving message into the Envelope Index. */
import { hash } from "node:crypto";
import type { Address } from "../../domain/Address.ts";
import { integer } from "../../platform/Sqlite.ts";
import { addressesIn, header, messageIdsIn, type ParsedMessage, plainText } from "../message/Parse.ts";
import { decodeWords } from "../message/Words.ts";
import { flagColumns } from "./Flags.ts";
import type { Mailbox } from "./Mailboxes.ts";
import type { Sql } from "./Sql.ts";

export interface EnvelopeOptions {
  /** An explicit ROWID. */
  readonly id?: number;
  /** The IMAP UID. By default one that no server would know. */
  readonly remoteId?: number;
  /** The size that the server reports; by default that of the stored message. */
  readonly size?: number;
  /** Mail's preview, which only some rows have: this text, or `true` for the start of the body. */
  readonly summary?: string | boolean;
  /** By default, the thread that its reference headers lead to, or a new one. */
  readonly conversationId?: number;
  /** 0 Primary, 1 Transactions, 2 Updates, 3 Promotions. */
  readonly category?: number;
}

const SUBJECT_PREFIX = /^(?:(?:re|fwd?|aw|wg|回复|答复|转发) ?[:：]\s*)+/i;

/** Mail's algorithm is unknown; readers may rely only on a signed 64-bit value, with 0 for none. */
const hash64 = (value: string) =>
  value === "" ? 0n : BigInt.asIntN(64, BigInt(`0x${hash("md5", value).slice(0, 16)}`));

export const messageIdOf = (message: ParsedMessage): string =>
  messageIdsIn(message, "message-id")[0] ?? header(message.root, "message-id");

export const unixSeconds = (date: Date): number => Math.floor(date.getTime() / 1000);

export const envelopeWriter = (sql: Sql, hasIdHeader: boolean) => {
  const intern = (table: string, column: string, value: string) =>
    sql.get(`SELECT ROWID AS id FROM ${table} WHERE ${column} = ?`, value)?.["id"] ??
    sql.insert(table, { [column]: value });

  const addressRow = ({ address, name }: Address) =>
    sql.get("SELECT ROWID AS id FROM addresses WHERE address = ? AND comment = ?", address, name)?.["id"] ??
    sql.insert("addresses", { address, comment: name });

  const globalRow = (messageId: string, hashed: bigint, category: number | undefined) =>
    sql.get("SELECT ROWID AS id FROM message_global_data WHERE message_id = ?", hashed)?.["id"] ??
    sql.insert("message_global_data", {
      message_id: hashed || null,
      model_category: category ?? null,
      ...(hasIdHeader && { message_id_header: messageId ? `<${messageId}>` : null }),
    });

  const conversationFor = (hashes: ReadonlyArray<bigint>) => {
    for (const hashed of hashes) {
      const known = sql.get("SELECT conversation_id FROM conversation_id_message_id WHERE message_id = ?", hashed);
      if (known !== undefined) return integer(known["conversation_id"]);
    }
    return sql.run("INSERT INTO conversations DEFAULT VALUES");
  };

  /** Returns the new ROWID. */
  return (
    message: ParsedMessage,
    mailbox: Mailbox,
    flags: bigint,
    received: number,
    options: EnvelopeOptions,
  ): number => {
    const messageId = messageIdOf(message);
    const hashed = hash64(messageId);
    const parents = new Set([...messageIdsIn(message, "references"), ...messageIdsIn(message, "in-reply-to")]);
    const references = [...parents].map(hash64);
    const thread = [hashed, ...references].filter(Boolean);
    const conversation = options.conversationId ?? conversationFor(thread);
    const subject = decodeWords(header(message.root, "subject"));
    const prefix = SUBJECT_PREFIX.exec(subject)?.[0] ?? "";
    const [sender] = addressesIn(message, "from");
    const summary =
      options.summary === true ? plainText(message).replace(/\s+/g, " ").trim().slice(0, 1000) : options.summary;
    const sent = unixSeconds(new Date(header(message.root, "date"))) || received;
    const remoteId = options.remoteId ?? options.id ?? hash64(`${messageId}${received}`) & 0xffffffffn;

    const id = sql.insert("messages", {
      ROWID: options.id ?? null,
      message_id: hashed,
      global_message_id: globalRow(messageId, hashed, options.category),
      mailbox: mailbox.id,
      remote_mailbox: mailbox.id,
      remote_id: mailbox.scheme === "ews" ? `AAMk${btoa(`item ${remoteId}`)}` : remoteId,
      sender: sender ? addressRow(sender) : null,
      subject_prefix: prefix || null,
      subject: intern("subjects", "subject", subject.slice(prefix.length)),
      summary: summary ? intern("summaries", "summary", summary) : null,
      date_sent: sent,
      date_received: received,
      display_date: received,
      size: options.size ?? message.source.length,
      conversation_id: conversation,
      list_id_hash: hash64(header(message.root, "list-id")) || null,
      unsubscribe_type: header(message.root, "list-unsubscribe") ? 1 : null,
      ...flagColumns(flags),
    });

    // Real stores have no rows for Bcc.
    for (const [type, name] of ["to", "cc"].entries())
      for (const [position, person] of addressesIn(message, name).entries())
        sql.insert("recipients", { message: id, address: addressRow(person), type, position });
    for (const { number, fileName } of message.leaves)
      if (fileName !== undefined) sql.insert("attachments", { message: id, attachment_id: number, name: fileName });
    for (const [index, reference] of references.entries())
      sql.insert("message_references", { message: id, reference, is_originator: Number(index === 0) });
    for (const member of thread)
      sql.run(
        `INSERT OR IGNORE INTO conversation_id_message_id (conversation_id, message_id, date_sent)
         SELECT conversation_id, ?, ? FROM conversations WHERE conversation_id = ?`,
        member,
        sent,
        conversation,
      );
    return id;
  };
};
