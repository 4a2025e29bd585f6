/** Whether the user has ever written to an address. Each is looked up once for as long as Sent keeps its size. */
import type { Mailbox } from "../domain/Mail.ts";
import { text } from "../platform/Sqlite.ts";
import type { StoreView } from "./StoreView.ts";

/** Gives those of the address keys to which a message in the Sent mailboxes went. */
export type WrittenTo = (
  view: StoreView,
  sent: ReadonlyArray<Mailbox>,
  keys: ReadonlyArray<string>,
) => ReadonlyArray<string>;

const WRITTEN_TO = `
  WITH sent AS (SELECT value FROM json_each(?))
  SELECT j.value AS address FROM json_each(?) j WHERE EXISTS (
    SELECT 1 FROM addresses a CROSS JOIN recipients r ON r.address = a.ROWID CROSS JOIN messages m ON m.ROWID = r.message
    WHERE a.address = j.value AND +m.deleted = 0
      AND (+m.mailbox IN sent OR EXISTS (SELECT 1 FROM labels WHERE message_id = m.ROWID AND +mailbox_id IN sent)))`;

/** For one open database. */
export const makeWrittenTo = (): WrittenTo => {
  const answers = new Map<string, boolean>();
  let answeredFor = "";

  return (view, sent, keys) => {
    const rows = sent.flatMap((mailbox) => view.rowOf(mailbox) ?? []);
    const state = rows.map(({ rowId, total }) => [rowId, total]).join();
    if (state !== answeredFor) answers.clear();
    answeredFor = state;

    const unknown = keys.filter((key) => !answers.has(key));
    if (unknown.length > 0) {
      const found = view.index
        .statement(WRITTEN_TO)
        .all(JSON.stringify(rows.map(({ rowId }) => rowId)), JSON.stringify(unknown));
      for (const key of unknown) answers.set(key, false);
      for (const row of found) answers.set(text(row["address"]), true);
    }
    return keys.filter((key) => answers.get(key));
  };
};
