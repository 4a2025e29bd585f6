/** The store as it will be once Mail has caught up with the corrections. */
import { groupBy } from "../domain/Groups.ts";
import { isSameTime } from "../domain/Dates.ts";
import type { Mailbox } from "../domain/Mail.ts";
import { integer } from "../platform/Sqlite.ts";
import { concerns, type Correction } from "./Corrections.ts";
import { HOLDER_COLUMNS, LISTED_ROWS, mailboxRowsOf } from "./MessageRows.ts";
import type { StoreView } from "./StoreView.ts";

interface Corrected {
  readonly view: StoreView;
  /** The corrections that Mail's database agrees with, or whose message it no longer has. */
  readonly caughtUp: ReadonlyArray<Correction>;
}

export const correctedView = (view: StoreView, corrections: ReadonlyArray<Correction>): Corrected => {
  if (corrections.length === 0) return { view, caughtUp: [] };
  const byNumber = groupBy(corrections, ({ number }) => number);
  const rows = view.index
    .statement(`SELECT m.ROWID AS id, m.date_received, m.read, ${HOLDER_COLUMNS} FROM ${LISTED_ROWS}`)
    .all(JSON.stringify([...byNumber.keys()]));
  const mailboxes = new Map(view.directory.mailboxes.map((mailbox) => [view.rowOf(mailbox)?.rowId ?? 0, mailbox]));
  const rowsNamedBy = new Map<string, ReadonlyArray<number>>();
  const mailboxRowsFor = (correction: Correction) => {
    const key = `${correction.account}\n${correction.path}`;
    const ids = rowsNamedBy.get(key) ?? [...mailboxes].flatMap(([id, box]) => (concerns(correction, box) ? id : []));
    rowsNamedBy.set(key, ids);
    return ids;
  };

  const pending = new Set<Correction>();
  const correctedHolders = new Map<number, ReadonlyArray<number>>();
  const counted = new Map<Mailbox, Mailbox>();
  const count = (id: number, by: number, isUnread: boolean) => {
    const listed = mailboxes.get(id);
    if (listed === undefined) return;
    const { total = 0, unread = 0 } = counted.get(listed) ?? listed;
    counted.set(listed, { ...listed, total: total + by, unread: Math.max(0, unread + (isUnread ? by : 0)) });
  };

  for (const row of rows) {
    const number = integer(row["id"]);
    const holders = new Set(mailboxRowsOf(row));
    // A departure comes last, since it takes the row out of labels that it has just been given too.
    const own = (byNumber.get(number) ?? []).toSorted((a, b) => Number(a.path === null) - Number(b.path === null));
    for (const correction of own.filter(({ receivedAt }) => isSameTime(receivedAt, integer(row["date_received"])))) {
      for (const id of mailboxRowsFor(correction).filter((one) => holders.has(one) !== correction.holds)) {
        if (correction.holds) holders.add(id);
        else holders.delete(id);
        count(id, correction.holds ? 1 : -1, integer(row["read"]) === 0);
        pending.add(correction);
        correctedHolders.set(number, [...holders]);
      }
    }
  }

  const directory = { ...view.directory, mailboxes: view.directory.mailboxes.map((box) => counted.get(box) ?? box) };
  return {
    view: pending.size === 0 ? view : { ...view, directory, correctedHolders },
    caughtUp: corrections.filter((correction) => !pending.has(correction)),
  };
};
