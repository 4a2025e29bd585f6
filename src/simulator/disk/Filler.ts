/** Old, read mail without files, written by SQLite alone, so that a benchmark can afford a huge mailbox. */
import { integer } from "../../platform/Sqlite.ts";
import { initialFlags, withFlags } from "./Flags.ts";
import type { Mailbox } from "./Mailboxes.ts";
import type { Sql } from "./Sql.ts";

const OLDEST = Date.UTC(2010, 0, 1) / 1000;

export const writeFiller = (sql: Sql, mailbox: Mailbox, count: number): void =>
  sql.transaction(() => {
    // One number serves a message as its ROWID in every table, so it must be free in all of them.
    const used = integer(sql.get("SELECT max(seq) AS used FROM sqlite_sequence")?.["used"]);
    const forEach = (insert: string) =>
      sql.exec(`WITH RECURSIVE numbers (n) AS (SELECT ${used + 1} UNION ALL SELECT n + 1 FROM numbers LIMIT ${count})
        INSERT INTO ${insert} FROM numbers`);
    const home = mailbox.source ?? mailbox.id;
    const sender = sql.insert("addresses", { address: `filler-${used}@bulk.example`, comment: "Filler" });

    forEach("subjects (ROWID, subject) SELECT n, 'Filler ' || n");
    forEach(
      sql.columns("message_global_data").includes("message_id_header")
        ? "message_global_data (ROWID, message_id, message_id_header) SELECT n, n, '<filler-' || n || '@bulk.example>'"
        : "message_global_data (ROWID, message_id) SELECT n, n",
    );
    forEach(`messages (ROWID, message_id, global_message_id, subject, remote_id, mailbox, remote_mailbox, sender,
        date_sent, date_received, display_date, flags, read, size)
      SELECT n, n, n, n, n, ${home}, ${home}, ${sender},
        ${OLDEST} + n, ${OLDEST} + n, ${OLDEST} + n, ${withFlags(initialFlags(0), { read: true })}, 1, 1000`);
    if (mailbox.source !== undefined) forEach(`labels (message_id, mailbox_id) SELECT n, ${mailbox.id}`);
  });
