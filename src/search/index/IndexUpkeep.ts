/** What keeps a large index quick to open and to search. A thread cannot be stopped within a call, so each is short. */
import { type Database, integer } from "../../platform/Sqlite.ts";
import { appended, numbersIn } from "../catalog/Numbers.ts";
import type { Table } from "./IndexFile.ts";

const MERGE_PAGES = 500;
const ROWS_AT_ONCE = 5_000;
/** A reader takes in fewer rows than this in no time. */
const WORTH_DIGESTING = 1_000;

/** Merges the segments of each table into one, where a search costs least, and gives the space back. */
export const compact = (database: Database, tables: ReadonlyArray<Table>, checkHalt: () => void): void => {
  const changes = () => integer(database.prepare("SELECT total_changes() AS count").get()?.["count"]);
  for (const table of tables) {
    const merge = database.prepare(`INSERT INTO ${table} (${table}, rank) VALUES ('merge', ?)`);
    // A negative count starts the merge and a positive one continues it. Fewer than two changes mean it is done.
    for (let pages = -MERGE_PAGES, before = -Infinity; changes() - before > 1; pages = MERGE_PAGES) {
      checkHalt();
      before = changes();
      merge.run(BigInt(pages));
    }
  }
  const freePages = database.prepare("PRAGMA freelist_count");
  while (integer(freePages.get()?.["freelist_count"]) > 0) {
    checkHalt();
    database.exec(`PRAGMA incremental_vacuum(${MERGE_PAGES})`);
  }
  database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
};

/** Writes the table `digest` anew, once enough is missing from it. */
export const digest = (database: Database, checkHalt: () => void): void => {
  const { count, last } =
    database
      .prepare(
        "SELECT count(*) AS count, max(serial) AS last FROM documents WHERE serial > coalesce((SELECT last FROM digest), 0)",
      )
      .get() ?? {};
  if (integer(count) < WORTH_DIGESTING) return;
  const window = database.prepare(
    `SELECT group_concat(number) AS numbers, group_concat(date) AS dates, group_concat(facts) AS facts
     FROM (SELECT * FROM documents WHERE number > ? ORDER BY number LIMIT ${ROWS_AT_ONCE})`,
  );
  let [numbers, dates, facts]: [Int32Array, Int32Array, Int32Array] = [
    new Int32Array(),
    new Int32Array(),
    new Int32Array(),
  ];
  for (let row = window.get(0); row?.["numbers"]; row = window.get(numbers.at(-1) ?? 0)) {
    checkHalt();
    numbers = appended(numbers, numbersIn(row["numbers"]));
    dates = appended(dates, numbersIn(row["dates"]));
    facts = appended(facts, numbersIn(row["facts"]));
  }
  const blobs = [numbers, dates, facts].map((list) => new Uint8Array(list.buffer, 0, list.byteLength));
  database.exec("BEGIN IMMEDIATE; DELETE FROM digest");
  database.prepare("INSERT INTO digest VALUES (?, ?, ?, ?)").run(integer(last), ...blobs);
  database.exec("COMMIT");
};

/** Drops the kept text of the oldest bodies, until the rest fit in so many bytes. */
export const trimKeptBodies = (database: Database, bytes: number): void => {
  database
    .prepare(
      `DELETE FROM texts WHERE rowid IN (SELECT id FROM (
         SELECT t.rowid AS id, sum(length(t.kept)) OVER (ORDER BY d.date DESC, d.number DESC) AS total
         FROM texts t CROSS JOIN documents d USING (number) WHERE t.file = 0) WHERE total > ?)`,
    )
    .run(bytes);
};
