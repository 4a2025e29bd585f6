/** From rows of Mail's `messages` table to messages, the mailboxes that hold them, and their files. */
import type { Address } from "../domain/Address.ts";
import { groupBy } from "../domain/Groups.ts";
import { displayRank, FLAG_COLORS, type Mailbox, type Message } from "../domain/Mail.ts";
import { integer, type Row, text } from "../platform/Sqlite.ts";
import type { StoreView } from "./StoreView.ts";

/** A row, and the mailbox in which to show it. */
export interface Placed {
  readonly number: number;
  readonly mailbox: Mailbox;
}

/** SQL for a number that the copies of one mail share, over `messages m`. Mail without a Message-ID has no copies. */
export const MAIL_KEY = "CASE WHEN m.message_id = 0 THEN -m.ROWID ELSE m.global_message_id END";

/** Bits of `messages.flags`. */
export const FLAGS = { answered: 1 << 2, draft: 1 << 6, redirected: 1 << 9 } as const;

/** SQL for a flag's colour: bits 39 to 41 of `flags`, out of reach of JavaScript's operators. `flag_color` is not it. */
export const FLAG_COLOR = "((m.flags >> 39) & 7)";

/** SQL for the live rows, as `m`, whose numbers are bound as one JSON array. The plus keeps a useless index out. */
export const LISTED_ROWS = "json_each(?) j CROSS JOIN messages m ON m.ROWID = j.value AND +m.deleted = 0";

const RECIPIENT_TYPES = { to: 0, cc: 1 } as const;

export const addressOf = (row: Row): Address => ({ name: text(row["comment"]), address: text(row["address"]) });

/** The messages, in the order given, without those that are gone. It does not check that the mailboxes hold them. */
export const readMessages = ({ index }: StoreView, placed: ReadonlyArray<Placed>): ReadonlyArray<Message> => {
  if (placed.length === 0) return [];
  const numbers = JSON.stringify([...new Set(placed.map(({ number }) => number))]);
  const headerId = index.has("message_global_data.message_id_header")
    ? "(SELECT message_id_header FROM message_global_data WHERE ROWID = m.global_message_id AND m.message_id != 0)"
    : "NULL";
  const rows = index
    .statement(
      `SELECT m.ROWID AS id, ${MAIL_KEY} AS mail, coalesce(m.subject_prefix, '') || coalesce(s.subject, '') AS subject,
         m.date_received, m.read, m.flagged, ${FLAG_COLOR} AS color, a.address, a.comment, ${headerId} AS header,
         EXISTS (SELECT 1 FROM attachments WHERE message = m.ROWID) AS files
       FROM ${LISTED_ROWS} LEFT JOIN subjects s ON s.ROWID = m.subject LEFT JOIN addresses a ON a.ROWID = m.sender`,
    )
    .all(numbers);
  const byNumber = new Map(rows.map((row) => [integer(row["id"]), row]));
  const recipientRows = index.statement(
    `SELECT r.message, r.type, a.address, a.comment FROM json_each(?) j CROSS JOIN recipients r ON r.message = j.value
     JOIN addresses a ON a.ROWID = r.address ORDER BY r.position`,
  );
  const recipients = groupBy(recipientRows.all(numbers), (row) => row["message"]);

  return placed.flatMap(({ number, mailbox }) => {
    const row = byNumber.get(number);
    if (row === undefined) return [];
    const ofType = (type: number) => (recipients.get(number) ?? []).filter((r) => r["type"] === type).map(addressOf);
    const isFlagged = integer(row["flagged"]) !== 0;
    return {
      mailbox,
      number,
      subject: text(row["subject"]),
      receivedAt: Math.floor(integer(row["date_received"])),
      headerId: text(row["header"]).trim().replace(/^<|>$/g, "") || undefined,
      isRead: integer(row["read"]) !== 0,
      isFlagged,
      flagColor: isFlagged ? FLAG_COLORS[integer(row["color"])] : undefined,
      sender: addressOf(row),
      to: ofType(RECIPIENT_TYPES.to),
      cc: ofType(RECIPIENT_TYPES.cc),
      hasAttachments: integer(row["files"]) !== 0,
      mailKey: text(row["mail"]),
    };
  });
};

/** SQL for the columns that `holdersIn` reads. As in Mail's counts, a label holds only the rows of its source. */
export const HOLDER_COLUMNS = `m.mailbox,
  (SELECT group_concat(l.mailbox_id) FROM labels l CROSS JOIN mailboxes b ON b.ROWID = l.mailbox_id
   WHERE l.message_id = m.ROWID AND b.source = m.mailbox) AS labels`;

const listedIn = (row: Row) => `${text(row["mailbox"])},${text(row["labels"])}`;

/** The ids of the mailbox rows in which Mail lists a row. */
export const mailboxRowsOf = (row: Row): ReadonlyArray<number> => listedIn(row).split(",").filter(Boolean).map(Number);

/** Gives the mailboxes of the scope that hold a row, which has its number as `id`, the best to show first. */
export const holdersIn = (view: StoreView, scope: ReadonlyArray<Mailbox>): ((row: Row) => ReadonlyArray<Mailbox>) => {
  const inScope = new Map(scope.map((mailbox) => [view.rowOf(mailbox)?.rowId, mailbox]));
  const known = new Map<string, ReadonlyArray<Mailbox>>();
  return (row) => {
    const ids = view.correctedHolders?.get(integer(row["id"]))?.join() ?? listedIn(row);
    const holders =
      known.get(ids) ??
      ids
        .split(",")
        .flatMap((id) => inScope.get(Number(id)) ?? [])
        .toSorted((a, b) => displayRank(a) - displayRank(b));
    known.set(ids, holders);
    return holders;
  };
};

/** For each row that any mailbox of the scope holds now, those mailboxes, the best to show first. */
export const holdersOf = (
  view: StoreView,
  numbers: ReadonlyArray<number>,
  scope: ReadonlyArray<Mailbox>,
): ReadonlyMap<number, ReadonlyArray<Mailbox>> => {
  const holders = holdersIn(view, scope);
  const rows = view.index
    .statement(`SELECT m.ROWID AS id, ${HOLDER_COLUMNS} FROM ${LISTED_ROWS}`)
    .all(JSON.stringify(numbers));
  return new Map(rows.map((row) => [integer(row["id"]), holders(row)] as const).filter(([, held]) => held.length > 0));
};

/** The path of a row's `.emlx` file. Undefined when the row is gone or Mail has not downloaded the message. */
export const fileOf = (view: StoreView, number: number): string | undefined => {
  const row = view.index.statement("SELECT mailbox FROM messages WHERE ROWID = ? AND +deleted = 0").get(number);
  const folder = view.mailboxRows.get(integer(row?.["mailbox"]))?.folder;
  return folder === undefined ? undefined : view.findFile(folder, number);
};
