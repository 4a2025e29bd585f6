/** What Mail's database records of a message's copy on its server. */
import { integer } from "../platform/Sqlite.ts";
import type { StoreView } from "./StoreView.ts";

export interface Remote {
  /** The IMAP UID when Mail last looked. Exchange keeps text there instead. */
  readonly uid: number | undefined;
  /** In bytes, as the server reported it. */
  readonly size: number;
}

const LARGEST_UID = 2 ** 32 - 1;

export const readRemotes = ({ index }: StoreView, numbers: ReadonlyArray<number>): ReadonlyMap<number, Remote> => {
  const rows = index
    .statement(
      `SELECT m.ROWID AS id, m.size,
         CASE WHEN typeof(m.remote_id) = 'integer' AND m.remote_id <= ${LARGEST_UID} THEN max(0, m.remote_id) END AS uid
       FROM json_each(?) j CROSS JOIN messages m ON m.ROWID = j.value`,
    )
    .all(JSON.stringify(numbers));
  return new Map(
    rows.map((row) => [integer(row["id"]), { uid: integer(row["uid"]) || undefined, size: integer(row["size"]) }]),
  );
};
