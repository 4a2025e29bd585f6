/** The mail that holds a term in one table of the index. It is fetched as a search needs it, whole periods at a time. */
import type { Database, Row } from "../../platform/Sqlite.ts";
import { eachNumberIn } from "../catalog/Numbers.ts";
import type { Timeline } from "../catalog/Timeline.ts";
import type { PositionSet } from "../engine/PositionSet.ts";
import type { Seek } from "../engine/Seek.ts";
import type { Phrase, Term } from "../Term.ts";
import { dateIn, keyOf, numberSql, PERIOD, type Table, watched } from "./IndexFile.ts";

export interface Holders {
  readonly seek: Seek;
  /** Roughly how many there are, from how far back the newest few reach. */
  readonly estimate: () => number;
  readonly all: () => PositionSet;
}

/** The matches in a first batch, its growth while a search goes on nearby, and the matches behind an estimate. */
const [SMALLEST_BATCH, GROWTH, SAMPLE] = [64, 8, 300];
/** From a batch of this share of the mail on, all matches are fetched, which costs less for each. */
const WORTH_ALL = 1 / 25;
/** A term is common when this share of the mail holds it. */
const COMMON = 1 / 4;
/** Once a rarer term leaps so far, a common one is asked about a few single rows, rather than about their periods. */
const [LEAP, MOST_PROBES] = [50, 60];

/** Stems hold only letters, digits and marks, so nothing in them is syntax to FTS5 once they are in quotes. */
const quoted = ({ stems, open }: Phrase): string => `"${stems.join(" ")}"${open ? " *" : ""}`;

export const matchQuery = (term: Term): string => term.phrases.map(quoted).join(" OR ") || '""';

const statementsFor = (database: Database, table: Table) => {
  const numbers = `json_group_array(${numberSql(table)}) AS numbers`;
  const matching = `FROM ${table} WHERE ${table} MATCH ?`;
  const newest = database.prepare(
    `SELECT ${numbers}, min(rowid) AS last FROM (SELECT rowid ${matching} AND rowid < ? ORDER BY rowid DESC LIMIT ?)`,
  );
  newest.setReadBigInts(true);
  return {
    newest,
    between: database.prepare(`SELECT ${numbers} ${matching} AND rowid >= ? AND rowid < ?`),
    // Without bounds, which SQLite checks again for each row.
    every: database.prepare(`SELECT ${numbers} ${matching}`),
    exactly: database.prepare(`SELECT 1 ${matching} AND rowid = ?`),
  };
};

/** Prepares a table once, for any number of terms. */
export const holdersIn = (database: Database, table: Table) => {
  const { newest, between, every, exactly } = statementsFor(database, table);
  const startOf = (date: number) => keyOf(table, date, 0);

  // `isIndexed` rules out rows that Mail has dated otherwise since, and those written after the reader last looked.
  // `found` is an empty set to fill.
  return (term: Term, timeline: Timeline, isIndexed: (slot: number) => boolean, found: PositionSet): Holders => {
    const query = matchQuery(term);
    // FTS5 gathers all matches of a prefix before it gives the first, so that is done only once.
    const isPrefix = term.phrases.some(({ open }) => open);
    // Every match from `top` down to just above `bottom` is in `found`, and there are about `taken` of them.
    let [top, bottom, taken] = [-1, -1, 0];
    let [lastAsked, probes] = [-1, 0];

    const add = (row: Row | undefined): number =>
      eachNumberIn(row?.["numbers"], (number) => {
        const slot = timeline.slotOf(number);
        if (slot >= 0 && isIndexed(slot)) found.add(timeline.positions[slot] ?? 0);
      });

    const all = watched(() => {
      if (top < timeline.size - 1 || bottom >= 0) add(every.get(query));
      [top, bottom] = [timeline.size - 1, -1];
      return found;
    });

    /** Takes in at least `least` matches from this position down, or all of them. */
    const fetch = watched((position: number, least: number) => {
      if (isPrefix || least > Math.max(SAMPLE, WORTH_ALL * timeline.size)) return void all();
      if (position !== bottom) [top, taken] = [position, 0];
      bottom = -1;
      const row = newest.get(query, startOf(timeline.dateAt(position) + PERIOD), BigInt(least));
      const last = row?.["last"];
      if (add(row) < least || typeof last !== "bigint") return;
      const date = dateIn(table, last);
      taken += least + add(between.get(query, startOf(date), last));
      bottom = timeline.lastBefore(date);
    });

    // A message has a key for each of its attachments, so no single key answers for those.
    const isWorthProbing = (position: number): boolean =>
      table !== "file_words" &&
      taken > COMMON * (top - bottom) &&
      (probes === 0 ? lastAsked - position >= LEAP : probes < MOST_PROBES);

    const probe = watched((position: number): number => {
      probes++;
      const key = keyOf(table, timeline.dateAt(position), timeline.numberAt(position));
      return isIndexed(timeline.slotAt(position)) && exactly.get(query, key) !== undefined ? position : position - 1;
    });

    return {
      all,
      seek: (position) => {
        if (position > top || position <= bottom) {
          if (isWorthProbing(position)) return probe(position);
          const isNear = position <= bottom && bottom - position < 8 * (top - bottom);
          fetch(position, isNear ? GROWTH * taken : SMALLEST_BATCH);
        }
        lastAsked = position;
        return found.last(position, bottom);
      },
      estimate: () => {
        if (timeline.size > 0 && top < timeline.size - 1) fetch(timeline.size - 1, SAMPLE);
        return (found.count() * timeline.size) / Math.max(1, top - bottom);
      },
    };
  };
};
