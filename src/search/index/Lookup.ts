/** What one search can ask of the index and of the bodies that were read in its place. */
import { groupBy } from "../../domain/Groups.ts";
import type { Timeline } from "../catalog/Timeline.ts";
import type { PositionSet } from "../engine/PositionSet.ts";
import { any } from "../engine/Seek.ts";
import { holdsWords, type Term } from "../Term.ts";
import type { Body } from "./BodyStems.ts";
import { hasFileText, WAITING } from "./Facts.ts";
import type { Holders } from "./Holders.ts";
import type { Table } from "./IndexFile.ts";
import type { IndexReader } from "./IndexReader.ts";
import { bodyIn } from "./KeptText.ts";
import type { Tally } from "./Tally.ts";

interface Known {
  readonly timeline: Timeline;
  readonly reader: IndexReader | undefined;
  /** By slot, as the index has them. */
  readonly facts: Int32Array;
  readonly own: ReadonlyMap<number, Body>;
  readonly tally: Tally;
  readonly withFiles: boolean;
  readonly newSet: () => PositionSet;
}

const together = (set: PositionSet, indexed: Holders | undefined): Holders => ({
  seek: indexed === undefined ? set.seek : any([set.seek, indexed.seek]),
  estimate: () => set.count() + (indexed?.estimate() ?? 0),
  all: () => (indexed === undefined ? set : indexed.all().addAll(set)),
});

export const lookupIn = ({ timeline, reader, facts, own, tally, withFiles, newSet }: Known) => {
  const isIndexed = (slot: number) => facts[slot] !== WAITING;
  const readerFor = (number: number) => (isIndexed(timeline.slotOf(number)) ? reader : undefined);
  const dateOf = (number: number) => timeline.dateAt(timeline.positionOf(number));
  const fetched = new Map<string, Holders>();

  const holders = (table: Table, term: Term): Holders => {
    const indexed =
      table === "file_words" && !withFiles ? undefined : reader?.holders[table](term, timeline, isIndexed, newSet());
    const positions = [...(table === "file_words" ? [] : own)].flatMap(([number, body]) =>
      holdsWords(term, table === "words" ? body.stems : body.headerStems) ? timeline.positionOf(number) : [],
    );
    if (indexed !== undefined && positions.length === 0) return indexed;
    const inOwn = newSet();
    for (const position of positions) inOwn.add(position);
    return together(inOwn, indexed);
  };

  return {
    tally,
    withFiles,

    /** The page and its coverage ask for the same terms, and share what was fetched. */
    holders: (table: Table, term: Term): Holders => {
      const key = `${table}${term.spelled}${term.fragment}`;
      const found = fetched.get(key) ?? holders(table, term);
      fetched.set(key, found);
      return found;
    },

    /** The start of the body, if it is kept. */
    keptText: (number: number): string | undefined => {
      const body = own.get(number);
      return body === undefined ? readerFor(number)?.keptBody(number) : body.kept && bodyIn(body.kept);
    },

    textMap: (number: number): Uint8Array | undefined =>
      own.has(number) ? own.get(number)?.textMap : readerFor(number)?.textMap(number),

    bodyHolds: (term: Term, number: number): boolean => {
      const body = own.get(number);
      return body === undefined
        ? readerFor(number)?.bodyHolds(term, dateOf(number), number) === true
        : holdsWords(term, body.stems);
    },

    /** The attachment that holds the most of the terms, and of equals the first. */
    bestFile: (terms: ReadonlyArray<Term>, number: number) => {
      if (!withFiles || reader === undefined || !hasFileText(facts[timeline.slotOf(number)] ?? 0)) return undefined;
      const holding = terms.flatMap((term) => reader.filesHolding(term, dateOf(number), number));
      const [best] = [...groupBy(holding, (file) => file).values()].toSorted(
        (a, b) => b.length - a.length || a[0] - b[0],
      );
      if (best === undefined) return undefined;
      return { name: () => reader.fileName(number, best[0]), text: () => reader.keptFile(number, best[0]) };
    },
  };
};

export type Lookup = ReturnType<typeof lookupIn>;
