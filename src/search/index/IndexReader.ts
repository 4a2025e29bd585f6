/** Reads the index, whichever server writes it. */
import { type Database, integer, openDatabase } from "../../platform/Sqlite.ts";
import { numbersIn } from "../catalog/Numbers.ts";
import type { Timeline } from "../catalog/Timeline.ts";
import type { Seek } from "../engine/Seek.ts";
import type { Phrase, Term } from "../Term.ts";
import { hasIdentity, indexPath, KEY_HALVES, keyOf, watched } from "./IndexFile.ts";

const [SMALLEST_BATCH, LARGEST_BATCH] = [16, 2_048];
const DOCUMENTS_AT_ONCE = 2_000;

/** Stems hold only letters, digits and marks, so nothing in them is syntax to FTS5 once they are in quotes. */
const quoted = ({ stems, open }: Phrase): string => `"${stems.join(" ")}"${open ? " *" : ""}`;

const readerOf = (database: Database) => {
  const newDocuments = database.prepare(
    `SELECT max(serial) AS last, group_concat(number) AS numbers, group_concat(date) AS dates, group_concat(whole) AS whole
     FROM (SELECT * FROM documents WHERE serial > ? ORDER BY serial LIMIT ${DOCUMENTS_AT_ONCE})`,
  );
  const matches = database.prepare(
    `SELECT group_concat(number) AS numbers, group_concat(date) AS dates
     FROM (SELECT ${KEY_HALVES} FROM words WHERE words MATCH ? AND rowid <= ? ORDER BY rowid DESC LIMIT ?)`,
  );
  const fetch = watched((query: string, key: bigint, limit: number) => matches.get(query, key, BigInt(limit)));
  let serial = 0;

  return {
    /** Some of the rows written since the last call; none once it has caught up. */
    nextDocuments: watched(() => {
      const row = newDocuments.get(serial);
      serial = Math.max(serial, integer(row?.["last"]));
      const [dates, whole] = [numbersIn(row?.["dates"]), numbersIn(row?.["whole"])];
      return numbersIn(row?.["numbers"]).map((number, at) => ({ number, date: dates[at], whole: whole[at] === 1 }));
    }),

    holding: (term: Term, timeline: Timeline): Seek => {
      const query = term.phrases.map(quoted).join(" OR ");
      // FTS5 gathers all matches of a prefix before it gives the first, so that is done only once.
      const isPrefix = term.phrases.some(({ open }) => open);
      // Every match from `top` down to just above `bottom`, descending, and how far they have been read.
      let found: ReadonlyArray<number> = [];
      let [top, bottom, next, batch] = [-1, -1, 0, SMALLEST_BATCH];

      const refill = (position: number) => {
        const isNear = position <= bottom && bottom - position < 8 * (top - bottom);
        batch = isPrefix ? timeline.size : isNear ? Math.min(2 * batch, LARGEST_BATCH) : SMALLEST_BATCH;
        top = isPrefix ? timeline.size - 1 : position;
        const row = fetch(query, keyOf(timeline.dateAt(top), timeline.numberAt(top)), batch);
        const [numbers, dates] = [numbersIn(row?.["numbers"]), numbersIn(row?.["dates"])];
        // The index can hold rows that Mail has deleted or dated otherwise since, or has only just added.
        found = numbers
          .map((number) => timeline.positionOf(number))
          .filter((at, n) => timeline.dateAt(at) === dates[n]);
        const last = { receivedAt: dates.at(-1) ?? 0, number: numbers.at(-1) ?? 0 };
        bottom = numbers.length < batch ? -1 : timeline.following(last);
        next = 0;
      };

      return (position) => {
        if (position > top || position <= bottom) refill(position);
        while (next > 0 && (found[next - 1] ?? 0) <= position) next--;
        while ((found[next] ?? -1) > position) next++;
        return found[next] ?? bottom;
      };
    },

    close: () => database.close(),
  };
};

export type IndexReader = ReturnType<typeof readerOf>;

/** Undefined unless the file is this store's index; the next pass then makes it so. */
export const openIndexReader = (folder: string, identity: string): IndexReader | undefined => {
  const database = openDatabase(indexPath(folder), { readOnly: true });
  let reader: IndexReader | undefined;
  try {
    database.exec("PRAGMA busy_timeout = 1000");
    reader = hasIdentity(database, identity) ? readerOf(database) : undefined;
    return reader;
  } finally {
    if (reader === undefined) database.close();
  }
};
