/** The words that Mail's database has for one message, without its file. */
import type { Address } from "../../domain/Address.ts";
import { integer, text } from "../../platform/Sqlite.ts";
import type { EnvelopeIndex } from "../../store/EnvelopeIndex.ts";
import { addressOf } from "../../store/MessageRows.ts";

export interface RowText {
  readonly subject: string;
  readonly sender: Address;
  /** Recipients and file names. */
  readonly others: string;
  /** Mail's own preview. Only some rows have one; it stands in for a text that is not on disk. */
  readonly summary: string;
  /** Mail's number for the conversation, or else a negative one that no other message has. */
  readonly thread: number;
}

const ROW = `SELECT coalesce(m.subject_prefix, '') || coalesce(s.subject, '') AS subject, a.address, a.comment,
    (SELECT summary FROM summaries WHERE ROWID = m.summary) AS summary,
    CASE WHEN m.conversation_id > 0 THEN m.conversation_id ELSE -m.ROWID END AS thread,
    (SELECT group_concat(p.comment || ' ' || p.address) FROM recipients r CROSS JOIN addresses p ON p.ROWID = r.address
     WHERE r.message = m.ROWID) AS people,
    (SELECT group_concat(name) FROM attachments WHERE message = m.ROWID) AS files
  FROM messages m LEFT JOIN subjects s ON s.ROWID = m.subject LEFT JOIN addresses a ON a.ROWID = m.sender
  WHERE m.ROWID = ?`;

export const rowTextOf = (index: EnvelopeIndex, number: number): RowText => {
  const row = index.statement(ROW).get(number) ?? {};
  return {
    subject: text(row["subject"]),
    sender: addressOf(row),
    others: `${text(row["people"])} ${text(row["files"])}`,
    summary: text(row["summary"]),
    thread: integer(row["thread"]),
  };
};
