/**
 * The first round of ranking, over all mail: by which terms a message holds and where, with no text read. It decides
 * which messages the second round looks at closely.
 */
import { type Sources, termInHeader } from "../engine/Plan.ts";
import { PositionSet } from "../engine/PositionSet.ts";
import { all, any, everything, firstOf, type Seek } from "../engine/Seek.ts";
import { isBulk, lengthClassIn, LENGTHS } from "../index/Facts.ts";
import type { Term } from "../Term.ts";
import { densityIn, freshness, rarityOf, saturated, standingOf, WEIGHT } from "./Score.ts";

/** The rarest terms are looked up everywhere, until they have so many holders. The others wait for the second round. */
const HOLDERS_AFFORDED = 40_000;
const [FIRST_BAND, BAND_GROWTH, STEPS] = [128, 8, 4_096];

/** Length counts for little here: a long text tends to repeat its words, which this round cannot see. */
const DENSITIES = LENGTHS.map((length) => densityIn(length) ** 0.2);

/** Where one term stands. */
const evidenceOf = (sources: Sources, term: Term) => {
  const { lookup } = sources;
  const { size } = sources.catalog.timeline;
  const [header, body, file] = (["header_words", "words", "file_words"] as const).map((table) =>
    lookup?.holders(table, term),
  );
  // The catalog has the headers of mail that the index does not have yet.
  const inCatalog = any((["subject", "sender"] as const).map((field) => termInHeader(sources, field, "words", term)));
  const unindexed = new PositionSet(
    size,
    firstOf(all([lookup?.tally.waiting.seek ?? everything, inCatalog]), size - 1, Infinity),
  );
  const holders = [header, body, file].flatMap((one) => one ?? []);
  const none = new PositionSet(size);
  return {
    estimate: holders.reduce((sum, one) => sum + one.estimate(), unindexed.count()),
    seek: any([unindexed.seek, ...holders.map(({ seek }) => seek)]),
    load: () => ({
      header: unindexed.addAll(header?.all() ?? none),
      body: body?.all() ?? none,
      file: file?.all() ?? none,
    }),
  };
};

/** The scored mail in bands, each larger and worse than the last, so that only the best need ever be sorted. */
function* bandsOf(scored: PositionSet, scores: Float32Array, best: number): Generator<PositionSet> {
  const stepOf = (position: number) => Math.min(STEPS, Math.floor(((scores[position] ?? 0) / best) * STEPS));
  const counts = new Int32Array(STEPS + 1);
  scored.forEach((position) => (counts[stepOf(position)] = (counts[stepOf(position)] ?? 0) + 1));
  for (let below = STEPS + 1, wanted = FIRST_BAND; below > 0; wanted *= BAND_GROWTH) {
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

/** What a Chinese character counts for alone, beside a word that is as rare. */
const ONE_CHARACTER = 0.8;
/** So many characters make a hit with no term. Two would list all mail with 发送 and 投票 for 发票. */
const CHARACTERS_FOR_HIT = 3;

/** A hit holds one of the `terms`, or several of the `characters`. */
export const roughOrder = (
  sources: Sources,
  { terms, characters }: Readonly<Record<"terms" | "characters", ReadonlyArray<Term>>>,
  within: Seek,
  needsTerm: boolean,
) => {
  const { size } = sources.catalog.timeline;
  const [scores, scored] = [new Float32Array(size), new PositionSet(size)];
  const factsAt = sources.lookup?.tally.factsAt ?? (() => 0);
  const charactersHeld = new Uint8Array(size);
  let spent = 0;

  /** Gives for each term where it stands, if that could be afforded, and what it counts for. */
  const score = (sought: ReadonlyArray<Term>, weight: number, onHolder: (position: number) => void) => {
    const evidence = sought.map((term, at) => ({ at, ...evidenceOf(sources, term) }));
    return evidence
      .toSorted((a, b) => a.estimate - b.estimate)
      .map(({ at, estimate, seek, load }) => {
        if (spent > 0 && spent + estimate > HOLDERS_AFFORDED) {
          return { at, seek, places: undefined, rarity: weight * rarityOf(Math.min(estimate, size), size) };
        }
        spent += estimate;
        const places = load();
        const { header, body, file } = places;
        const holding = new PositionSet(size).addAll(header).addAll(body).addAll(file);
        const rarity = weight * rarityOf(holding.count(), size);
        holding.forEach((position) => {
          const facts = factsAt(position);
          const occurrences =
            (header.has(position) ? WEIGHT.subject : 0) +
            (body.has(position) ? WEIGHT.own * (DENSITIES[lengthClassIn(facts)] ?? 1) : 0) +
            (file.has(position) ? WEIGHT.file : 0);
          const gain = rarity * saturated(occurrences) * standingOf(isBulk(facts)) * freshness(position / size);
          scores[position] = (scores[position] ?? 0) + gain;
          onHolder(position);
        });
        return { at, seek, places, rarity };
      })
      .toSorted((a, b) => a.at - b.at);
  };

  const ofTerms = score(terms, 1, (position) => scored.add(position));
  const ofCharacters = score(characters, ONE_CHARACTER, (position) => {
    charactersHeld[position] = (charactersHeld[position] ?? 0) + 1;
    if (charactersHeld[position] === CHARACTERS_FOR_HIT) scored.add(position);
  });
  const found = [...ofTerms, ...ofCharacters];
  const unscored = needsTerm ? any(ofTerms.flatMap(({ places, seek }) => (places ? [] : seek))) : everything;

  function* inOrder(): Generator<number> {
    let best = 0;
    scored.forEach((position) => (best = Math.max(best, scores[position] ?? 0)));
    for (const band of best > 0 ? bandsOf(scored, scores, best) : []) {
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

  return {
    /** All the hits, by date; and the same, the likeliest first. */
    hits: all([any([scored.seek, unscored]), within]),
    inOrder: inOrder(),
    /** These two count the terms first, and then the characters. */
    rarities: found.map(({ rarity }) => rarity),
    holds: (place: "body" | "file", term: number, position: number) =>
      found[term]?.places?.[place].has(position) === true,
  };
};
