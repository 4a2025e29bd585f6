/** The second round of ranking: the likeliest messages are read and scored closely, a shortlist at a time. */
import type { Mailbox } from "../../domain/Mail.ts";
import type { Ranking } from "../../domain/Search.ts";
import { standsForItsMail } from "../engine/Page.ts";
import type { Sources } from "../engine/Plan.ts";
import type { Seek } from "../engine/Seek.ts";
import { isBulk, lengthClassIn, LENGTHS } from "../index/Facts.ts";
import { type RowText, rowTextOf } from "../index/RowText.ts";
import { addressText, termOf } from "../Term.ts";
import { roughOrder } from "./RoughOrder.ts";
import { freshness, inOrderOfScore, scorerFor } from "./Score.ts";

/** The same for every page and limit, so that pages neither overlap nor skip. */
const SHORTLIST = 40;
/** The rest of a thread waits for later shortlists, until so many wait that there is little else. */
const [FROM_ONE_THREAD, MOST_DEFERRED] = [6, 2_000];

interface Listed {
  readonly position: number;
  readonly row: RowText;
}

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
    yield shortlist;
    deferred = later;
  }
}

/** The page's positions, with one more if there is one, and a seek over all the hits. */
export const bestOf = (
  sources: Sources,
  within: Seek,
  ranking: Ranking,
  scope: ReadonlyArray<Mailbox>,
  limit: number,
) => {
  const { view, catalog, lookup } = sources;
  const { timeline } = catalog;
  const terms = ranking.terms.map(termOf);
  const { hits, inOrder, rarities, holds } = roughOrder(sources, terms, within, ranking.needsTerm);
  const scoreOf = scorerFor(terms, rarities);
  const isListed = standsForItsMail(sources, hits, scope);

  function* candidates(): Generator<Listed> {
    for (const position of inOrder) {
      if (isListed(position)) yield { position, row: rowTextOf(view.index, timeline.numberAt(position)) };
    }
  }

  const scored = ({ position, row }: Listed) => {
    const facts = lookup?.tally.factsAt(position) ?? 0;
    const score = scoreOf({
      ...row,
      sender: addressText(row.sender),
      text: lookup?.keptText(timeline.numberAt(position)) ?? "",
      length: LENGTHS[lengthClassIn(facts)] ?? 0,
      isInText: (term) => holds("body", term, position),
      isInFile: (term) => holds("file", term, position),
      isBulk: isBulk(facts),
    });
    return { position, thread: row.thread, score: score * freshness(position / timeline.size) };
  };

  const positions: Array<number> = [];
  let skip = ranking.skip;
  for (const shortlist of shortlistsOf(candidates())) {
    if (skip < shortlist.length)
      positions.push(
        ...inOrderOfScore(shortlist.map(scored))
          .slice(skip)
          .map(({ position }) => position),
      );
    skip = Math.max(0, skip - shortlist.length);
    if (positions.length > limit) break;
  }
  return { positions, matches: hits };
};
