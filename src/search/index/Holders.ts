/** The mail that holds a term in one table of the index. It is fetched as a search needs it, whole periods at a time. */
import type { Database, Row } from "../../platform/Sqlite.ts";
import { eachNumberIn } from "../catalog/Numbers.ts";
import type { Timeline } from "../catalog/Timeline.ts";
import { PositionSet } from "../engine/PositionSet.ts";
import type { Seek } from "../engine/Seek.ts";
import type { Phrase, Term } from "../Term.ts";
import { dateIn, keyOf, numberSql, PERIOD, type Table, watched } from "./IndexFile.ts";

export interface Holders {
  readonly seek: Seek;
  /** Roughly how many there are, from how far back the newest few reach. */
  readonly estimate: () => number;
  readonly all: () => PositionSet;
}

const [SMALLEST_BATCH, GROWTH, SAMPLE] = [16, 4, 300];
/** From a batch of this size on, all that is left is fetched, which costs less for each row. */
const WORTH_ALL = 4_000;

/** Stems hold only letters, digits and marks, so nothing in them is syntax to FTS5 once they are in quotes. */
const quoted = ({ stems, open }: Phrase): string => `"${stems.join(" ")}"${open ? " *" : ""}`;

export const matchQuery = (term: Term): string => term.phrases.map(quoted).join(" OR ") || '""';

/** `isIndexed` rules out rows that Mail has dated otherwise since, and those written after the reader last looked. */
export const holdersIn = (database: Database, table: Table) => {
  const matching = `FROM ${table} WHERE ${table} MATCH ? AND rowid >= ? AND rowid < ?`;
  const newest = database.prepare(
    `SELECT group_concat(${numberSql(table)}) AS numbers, min(rowid) AS last
     FROM (SELECT rowid ${matching} ORDER BY rowid DESC LIMIT ?)`,
  );
  newest.setReadBigInts(true);
  const between = database.prepare(`SELECT group_concat(${numberSql(table)}) AS numbers ${matching}`);
  // SQLite checks a bound again for each row, which would make this half as slow again.
  const every = database.prepare(
    `SELECT group_concat(${numberSql(table)}) AS numbers FROM ${table} WHERE ${table} MATCH ?`,
  );
  const startOf = (date: number) => keyOf(table, date, 0);

  return (term: Term, timeline: Timeline, isIndexed: (slot: number) => boolean): Holders => {
    const query = matchQuery(term);
    // FTS5 gathers all matches of a prefix before it gives the first, so that is done only once.
    const isPrefix = term.phrases.some(({ open }) => open);
    const found = new PositionSet(timeline.size);
    // Every match from `top` down to just above `bottom` is in `found`.
    let [top, bottom, batch] = [-1, -1, SMALLEST_BATCH];

    const add = (row: Row | undefined): number =>
      eachNumberIn(row?.["numbers"], (number) => {
        const slot = timeline.slotOf(number);
        if (slot >= 0 && isIndexed(slot)) found.add(timeline.positions[slot] ?? 0);
      });

    const fetchAll = watched(() => {
      [top, bottom] = [timeline.size - 1, -1];
      add(every.get(query));
    });

    /** Takes in at least `least` matches from this position down, or all of them. */
    const fetch = watched((position: number, least: number) => {
      if (least >= WORTH_ALL) return fetchAll();
      const end = startOf(timeline.dateAt(position) + PERIOD);
      if (position !== bottom) top = position;
      bottom = -1;
      const row = newest.get(query, 0n, end, BigInt(least));
      const last = row?.["last"];
      if (add(row) < least || typeof last !== "bigint") return;
      const date = dateIn(table, last);
      add(between.get(query, startOf(date), last));
      bottom = timeline.lastBefore(date);
    });

    const all = () => {
      if (top < timeline.size - 1 || bottom >= 0) fetchAll();
      return found;
    };

    return {
      all,
      seek: (position) => {
        if (position > top || position <= bottom) {
          const isNear = position <= bottom && bottom - position < 8 * (top - bottom);
          batch = isNear ? GROWTH * batch : SMALLEST_BATCH;
          if (isPrefix) all();
          else fetch(position, batch);
        }
        return found.last(position, bottom);
      },
      estimate: () => {
        if (timeline.size > 0 && top < timeline.size - 1) fetch(timeline.size - 1, isPrefix ? Infinity : SAMPLE);
        return (found.count() * timeline.size) / Math.max(1, top - bottom);
      },
    };
  };
};
