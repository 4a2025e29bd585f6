/** Everybody in the user's mail, over all history. After the first call, only rows that are new are read. */
import { type Address, addressKey, keysOf } from "../domain/Address.ts";
import type { Mailbox } from "../domain/Mail.ts";
import { type Sighting, weightOf } from "../domain/triage/People.ts";
import { integer, text } from "../platform/Sqlite.ts";
import type { MailboxRow } from "./MailboxRows.ts";
import { addressOf, FLAGS } from "./MessageRows.ts";
import type { StoreView } from "./StoreView.ts";

/**
 * All whose searchable text holds every fragment. With no fragments, all that the user has written to, as the same
 * array until Sent changes.
 */
export type Correspondents = (
  view: StoreView,
  scope: ReadonlyArray<Mailbox>,
  fragments: ReadonlyArray<string>,
) => ReadonlyArray<Sighting>;

/** The recipients of one Sent mailbox, by their row in `addresses`. */
interface Tally {
  total: number;
  lastRow: number;
  readonly recipients: Map<number, Sighting>;
}

const rowsAfter = (sent: MailboxRow) =>
  sent.source === undefined
    ? "SELECT ROWID AS id FROM messages WHERE deleted = 0 AND mailbox = :mailbox AND ROWID > :after"
    : `SELECT m.ROWID AS id FROM labels l CROSS JOIN messages m ON m.ROWID = l.message_id
       WHERE l.mailbox_id = :mailbox AND l.message_id > :after AND +m.deleted = 0 AND +m.mailbox = ${sent.source}`;

const tallyOf = ({ index }: StoreView, sent: MailboxRow, earlier: Tally | undefined): Tally => {
  const addedTo = ({ lastRow }: Tally) =>
    index
      .statement(`SELECT count(*) AS count, max(id) AS last FROM (${rowsAfter(sent)})`)
      .get({ mailbox: sent.rowId, after: lastRow });
  // When the mailbox has grown by other than its new rows, mail has left it, and the count starts again.
  const goesOn = earlier !== undefined && earlier.total + integer(addedTo(earlier)?.["count"]) === sent.total;
  const tally = goesOn ? earlier : { total: 0, lastRow: 0, recipients: new Map<number, Sighting>() };
  const rows = index
    .statement(
      `SELECT r.address AS id, a.address, a.comment, group_concat(coalesce(m.date_received, 0)) AS dates
       FROM (${rowsAfter(sent)}) s CROSS JOIN messages m ON m.ROWID = s.id CROSS JOIN recipients r ON r.message = m.ROWID
       CROSS JOIN addresses a ON a.ROWID = r.address WHERE a.address LIKE '%@%' GROUP BY r.address`,
    )
    .all({ mailbox: sent.rowId, after: tally.lastRow });
  for (const row of rows) {
    const dates = text(row["dates"]).split(",").map(Number);
    const before = tally.recipients.get(integer(row["id"]));
    tally.recipients.set(integer(row["id"]), {
      ...addressOf(row),
      written: (before?.written ?? 0) + dates.length,
      weight: dates.reduce((sum, date) => sum + weightOf(date), before?.weight ?? 0),
      lastAt: dates.reduce((latest, date) => Math.max(latest, date), before?.lastAt ?? 0),
    });
  }
  tally.lastRow = integer(addedTo(tally)?.["last"]) || tally.lastRow;
  tally.total = sent.total;
  return tally;
};

// Gmail keeps drafts among the other mail.
const IN_SCOPE = `+m.mailbox IN scope AND +m.deleted = 0 AND m.flags & ${FLAGS.draft} = 0`;

/** The addresses table is shared by all accounts, so a row counts only if mail in the scope shows it. */
const sightingsOf = (
  view: StoreView,
  ids: ReadonlyArray<number>,
  scope: ReadonlyArray<Mailbox>,
): ReadonlyArray<Sighting> =>
  view.index
    .statement(
      `WITH scope AS (SELECT value FROM json_each(?))
       SELECT a.address, a.comment, coalesce(
         (SELECT coalesce(m.date_received, 0) FROM messages m WHERE m.sender = a.ROWID AND ${IN_SCOPE} ORDER BY m.ROWID DESC),
         (SELECT coalesce(m.date_received, 0) FROM recipients r CROSS JOIN messages m ON m.ROWID = r.message
          WHERE r.address = a.ROWID AND ${IN_SCOPE} ORDER BY r.ROWID DESC)) AS seen
       FROM json_each(?) j CROSS JOIN addresses a ON a.ROWID = j.value`,
    )
    .all(JSON.stringify(scope.flatMap((mailbox) => view.rowOf(mailbox)?.rowId ?? [])), JSON.stringify(ids))
    .filter((row) => row["seen"] !== null)
    .map((row) => ({ ...addressOf(row), written: 0, weight: 0, lastAt: Math.floor(integer(row["seen"])) }));

/** Rows take far more memory than what is kept of them, so they are read a few at a time. */
const ADDRESSES_AT_ONCE = 1_000;
const ADDRESSES_AFTER = `SELECT ROWID AS id, address, comment FROM addresses
  WHERE ROWID > ? AND +address LIKE '%@%' ORDER BY ROWID LIMIT ${ADDRESSES_AT_ONCE}`;

/** For one open database. */
export const makeCorrespondents = (searchable: (address: Address) => string): Correspondents => {
  const tallies = new Map<number, Tally>();
  const addresses: Array<{ readonly id: number; readonly text: string }> = [];
  let latest: { readonly state: string; readonly written: ReadonlyArray<Sighting> } | undefined;

  const writtenIn = (view: StoreView, scope: ReadonlyArray<Mailbox>) => {
    const current = scope.flatMap((mailbox) => {
      const sent = mailbox.role === "sent" ? view.rowOf(mailbox) : undefined;
      if (sent === undefined) return [];
      const tally = tallyOf(view, sent, tallies.get(sent.rowId));
      tallies.set(sent.rowId, tally);
      return { ...tally, rowId: sent.rowId };
    });
    const state = current.map(({ rowId, total, lastRow }) => [rowId, total, lastRow]).join();
    if (latest?.state !== state)
      latest = { state, written: current.flatMap(({ recipients }) => [...recipients.values()]) };
    return latest.written;
  };

  const readNewAddresses = ({ index }: StoreView) => {
    for (let isDone = false; !isDone;) {
      const rows = index.statement(ADDRESSES_AFTER).all(addresses.at(-1)?.id ?? 0);
      for (const row of rows) addresses.push({ id: integer(row["id"]), text: searchable(addressOf(row)) });
      isDone = rows.length < ADDRESSES_AT_ONCE;
    }
  };

  return (view, scope, fragments) => {
    const written = writtenIn(view, scope);
    if (fragments.length === 0) return written;

    readNewAddresses(view);
    const ids = addresses
      .filter((one) => fragments.every((fragment) => one.text.includes(fragment)))
      .map(({ id }) => id);
    const matches = sightingsOf(view, ids, scope);
    const keys = new Set(keysOf(matches));
    return [...matches, ...written.filter(({ address }) => keys.has(addressKey(address)))];
  };
};
