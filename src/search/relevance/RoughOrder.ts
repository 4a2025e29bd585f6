/**
 * The first round of ranking, over all mail: by which clues a message holds and where, with no text read. It decides
 * which messages the second round looks at closely.
 */
import type { Timeline } from "../catalog/Timeline.ts";
import type { Sources } from "../engine/Plan.ts";
import { PositionSet } from "../engine/PositionSet.ts";
import { all, any, everything, firstOf, type Seek } from "../engine/Seek.ts";
import { isBulk, lengthClassIn, LENGTHS } from "../index/Facts.ts";
import { type Evidence, forEachHolder, isIn } from "./Evidence.ts";
import type { Pair } from "./Pairs.ts";
import { densityIn, freshness, saturated, standingOf, TOGETHER, WEIGHT } from "./Score.ts";

/** A score takes 16 bits, as every message has one, and bands are cut by its upper 12. */
const [TOP_SCORE, STEP_SHIFT] = [0xffff, 4];
const [FIRST_BAND, BAND_GROWTH] = [128, 8];

/** Length counts for less here: a long text tends to repeat its words, which this round cannot see. */
const DENSITIES = LENGTHS.map((length) => densityIn(length) ** 0.45);

/** So many clues of one kind make a hit. Two characters would list all mail with 发送 and 投票 for 发票. */
const CLUES_FOR_HIT = { term: 1, related: 2, character: 3 };

const scoreLists = new WeakMap<Timeline, Uint16Array>();

/** In the memory of the search before, which the collector would free so late that a run of searches held tens of megabytes. */
const blankScores = (timeline: Timeline): Uint16Array => {
  const last = scoreLists.get(timeline);
  const scores = last?.length === timeline.size ? last.fill(0) : new Uint16Array(timeline.size);
  scoreLists.set(timeline, scores);
  return scores;
};

export interface Signs {
  readonly evidence: ReadonlyArray<Evidence>;
  readonly pairs: ReadonlyArray<Pair>;
}

/** Every message's score, and the hits among those that have one. */
const scoresBy = ({ catalog, lookup }: Sources, { evidence, pairs }: Signs) => {
  const { size } = catalog.timeline;
  const [scores, scored] = [blankScores(catalog.timeline), new PositionSet(size)];
  const factsAt = lookup?.tally.factsAt ?? (() => 0);
  const scale = TOP_SCORE / evidence.reduce((sum, { worth }) => sum + worth * freshness(1), 0);

  for (const [kind, needed] of Object.entries(CLUES_FOR_HIT)) {
    const steps = Array.from({ length: needed - 1 }, () => new PositionSet(size));
    for (const { places, worth, part } of evidence.filter((clue) => clue.kind === kind)) {
      if (places === undefined) continue;
      const { header, body, file } = places;
      const typed = kind === "term" ? undefined : evidence.find((clue) => clue.kind === "term" && clue.part === part);
      forEachHolder(places, (position) => {
        if (isIn(typed?.places, position)) return;
        const facts = factsAt(position);
        const occurrences =
          (header.has(position) ? WEIGHT.subject : 0) +
          (body.has(position) ? WEIGHT.own * (DENSITIES[lengthClassIn(facts)] ?? 1) : 0) +
          (file.has(position) ? WEIGHT.file : 0);
        const gain = worth * saturated(occurrences) * standingOf(isBulk(facts)) * freshness(position / size);
        scores[position] = (scores[position] ?? 0) + gain * scale;
        (steps.find((step) => !step.has(position)) ?? scored).add(position);
      });
    }
  }
  for (const { holders, worth } of pairs) {
    const gain = TOGETHER * worth * saturated(WEIGHT.own) * scale;
    holders.forEach((position) => (scores[position] = Math.min(TOP_SCORE, (scores[position] ?? 0) + gain)));
  }
  return { scores, scored };
};

/** The scored mail in bands, each larger and worse than the last, so that only the best need ever be sorted. */
function* bandsOf(scored: PositionSet, scores: Uint16Array): Generator<PositionSet> {
  const stepOf = (position: number) => (scores[position] ?? 0) >> STEP_SHIFT;
  const counts = new Int32Array((TOP_SCORE >> STEP_SHIFT) + 1);
  scored.forEach((position) => (counts[stepOf(position)] = (counts[stepOf(position)] ?? 0) + 1));
  for (let below = counts.length, wanted = FIRST_BAND; below > 0; wanted *= BAND_GROWTH) {
    const above = below;
    for (let taken = 0; below > 0 && taken < wanted;) taken += counts[--below] ?? 0;
    const [band, lowest] = [new PositionSet(scores.length), below];
    scored.forEach((position) => {
      const step = stepOf(position);
      if (step >= lowest && step < above) band.add(position);
    });
    yield band;
  }
}

/** All the hits, by date; and the same, the likeliest first, which is void once another search ranks. */
export const roughOrder = (sources: Sources, signs: Signs, within: Seek, needsTerm: boolean) => {
  const { size } = sources.catalog.timeline;
  const { scores, scored } = scoresBy(sources, signs);
  const unfetched = signs.evidence.filter(({ kind, places }) => kind === "term" && places === undefined);
  const unscored = needsTerm ? any(unfetched.map(({ seek }) => seek)) : everything;

  function* inOrder(): Generator<number> {
    for (const band of bandsOf(scored, scores)) {
      yield* firstOf(all([band.seek, within]), size - 1, Infinity).toSorted(
        (a, b) => (scores[b] ?? 0) - (scores[a] ?? 0),
      );
    }
    const rest = all([unscored, within]);
    for (
      let [position] = firstOf(rest, size - 1, 1);
      position !== undefined;
      [position] = firstOf(rest, position - 1, 1)
    ) {
      if (!scored.has(position)) yield position;
    }
  }

  return { hits: all([any([scored.seek, unscored]), within]), inOrder: inOrder() };
};
