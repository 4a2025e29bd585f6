/** The second round of ranking: the likeliest messages are read and scored closely, a shortlist at a time. */
import { groupBy } from "../../domain/Groups.ts";
import type { SearchRequest } from "../../domain/Search.ts";
import { standsForItsMail } from "../engine/Page.ts";
import type { Sources } from "../engine/Plan.ts";
import type { Seek } from "../engine/Seek.ts";
import type { MappedFile } from "../index/Bodies.ts";
import { isBulk, lengthClassIn, LENGTHS } from "../index/Facts.ts";
import { type RowText, rowTextOf } from "../index/RowText.ts";
import { addressText } from "../Term.ts";
import { cluesTo } from "./Clues.ts";
import { evidenceFor, type Places } from "./Evidence.ts";
import { pairsAmong } from "./Pairs.ts";
import type { Ranking } from "./RankingTerms.ts";
import { roughOrder } from "./RoughOrder.ts";
import { freshness, inOrderOfScore, scorerFor } from "./Score.ts";

/** The same for every page and limit, so that pages neither overlap nor skip. */
const SHORTLIST = 20;
/** The rest of a thread waits for later shortlists, until so many wait that there is little else. */
const [FROM_ONE_THREAD, MOST_DEFERRED] = [5, 2_000];

interface Listed {
  readonly position: number;
  readonly row: RowText;
}

/** Answers repeat what they quote, so of a thread that overflows, the oldest takes the place of the last one listed. */
const bringOldestForward = (shortlist: Array<Listed>, later: Array<Listed>): void => {
  for (const [thread, waiting] of groupBy(later, ({ row }) => row.thread)) {
    const listed = shortlist.filter(({ row }) => row.thread === thread);
    const oldest = [...listed, ...waiting].reduce((a, b) => (b.position < a.position ? b : a));
    const last = listed.at(-1);
    if (last === undefined || listed.length < FROM_ONE_THREAD || listed.includes(oldest)) continue;
    [shortlist[shortlist.indexOf(last)], later[later.indexOf(oldest)]] = [oldest, last];
  }
};

function* shortlistsOf(candidates: Iterator<Listed>): Generator<ReadonlyArray<Listed>> {
  for (let deferred: ReadonlyArray<Listed> = []; ;) {
    const [shortlist, later]: [Array<Listed>, Array<Listed>] = [[], []];
    const offer = (one: Listed) => {
      const others = shortlist.filter(({ row }) => row.thread === one.row.thread).length;
      const fits = shortlist.length < SHORTLIST && (others < FROM_ONE_THREAD || later.length >= MOST_DEFERRED);
      (fits ? shortlist : later).push(one);
    };
    deferred.forEach(offer);
    for (let next; shortlist.length < SHORTLIST && !(next = candidates.next()).done;) offer(next.value);
    if (shortlist.length === 0) return;
    bringOldestForward(shortlist, later);
    yield shortlist;
    deferred = later;
  }
}

/** Gives the start of a message's text, from its file. */
export type ReadText = (file: MappedFile) => Promise<string>;

export interface Shortlisted {
  /** Those of the shortlists that the page draws on. */
  readonly positions: ReadonlyArray<number>;
  readonly hasMore: boolean;
  /** All the hits, by date. */
  readonly matches: Seek;
  /** The page, with each text that had to be read. It needs nothing more of Mail's database. */
  readonly choose: (
    read: ReadText,
  ) => Promise<ReadonlyArray<{ readonly number: number; readonly text: string | undefined }>>;
}

export const shortlisted = (
  sources: Sources,
  within: Seek,
  ranking: Ranking,
  { scope, limit }: SearchRequest,
): Shortlisted => {
  const { view, catalog, bodies, lookup } = sources;
  const { timeline } = catalog;
  const evidence = evidenceFor(sources, cluesTo(ranking.terms));
  const pairs = pairsAmong(sources, ranking.terms, evidence, SHORTLIST);
  const { hits, inOrder } = roughOrder(sources, { evidence, pairs }, within, ranking.needsTerm);
  const scoreOf = scorerFor(evidence);
  const isListed = standsForItsMail(sources, hits, scope);

  function* candidates(): Generator<Listed> {
    for (const position of inOrder) {
      if (isListed(position)) yield { position, row: rowTextOf(view.index, timeline.numberAt(position)) };
    }
  }

  const prepared = ({ position, row }: Listed) => {
    const [number, facts] = [timeline.numberAt(position), lookup?.tally.factsAt(position) ?? 0];
    const kept = lookup?.keptText(number);
    const file = lookup !== undefined && kept === undefined ? bodies.mappedFileOf(view, lookup, number) : undefined;
    const place = position / timeline.size;
    // Taken at once, since another search may reuse the sets of holders before the text is read.
    const holding = (where: keyof Places) => new Set(evidence.filter(({ places }) => places?.[where].has(position)));
    const [inHeader, inText, inFile] = [holding("header"), holding("body"), holding("file")];
    return async (read: ReadText) => {
      const text = file === undefined ? undefined : await read(file);
      const score = scoreOf({
        ...row,
        sender: addressText(row.sender),
        text: kept ?? text ?? row.summary,
        length: LENGTHS[lengthClassIn(facts)] ?? 0,
        isInHeader: (clue) => inHeader.has(clue),
        isInText: (clue) => inText.has(clue),
        isInFile: (clue) => inFile.has(clue),
        isBulk: isBulk(facts),
      });
      return { number, text, thread: row.thread, score: score * freshness(place) };
    };
  };

  const lists: Array<ReadonlyArray<Listed>> = [];
  let [skip, listed, hasMore] = [ranking.skip, 0, false];
  for (const shortlist of shortlistsOf(candidates())) {
    if (listed === 0 && skip >= shortlist.length) {
      skip -= shortlist.length;
      continue;
    }
    if (listed < skip + limit) lists.push(shortlist);
    listed += shortlist.length;
    hasMore = listed > skip + limit;
    if (hasMore) break;
  }
  const scorings = lists.map((shortlist) => shortlist.map(prepared));

  return {
    positions: lists.flat().map(({ position }) => position),
    hasMore,
    matches: hits,
    choose: async (read) => {
      const ordered = [];
      for (const shortlist of scorings) {
        const scored = [];
        for (const score of shortlist) scored.push(await score(read));
        ordered.push(...inOrderOfScore(scored));
      }
      return ordered.slice(skip, skip + limit);
    },
  };
};
