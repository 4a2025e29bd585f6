/** Which mail holds each clue, as far as one search can afford to ask the index, and so what the clue is worth. */
import { FIELD_NAMES } from "../catalog/HeaderCatalog.ts";
import { type Sources, termInHeader } from "../engine/Plan.ts";
import { PositionSet } from "../engine/PositionSet.ts";
import { all, any, everything, firstOf, nothing, type Seek } from "../engine/Seek.ts";
import type { Holders } from "../index/Holders.ts";
import type { HeaderField, Manner, Term } from "../Term.ts";
import type { Clue } from "./Clues.ts";
import { rarityOf, type Weighed } from "./Score.ts";

/** The rarest clues are looked up everywhere, until they have so many holders. The others wait for the second round. */
const HOLDERS_AFFORDED = 40_000;

/** A word in a sixth of all mail costs much and tells little, so it waits too, unless there is little mail. */
const isCommon = (holders: number, total: number): boolean => holders > Math.max(2_000, total / 6);

/** What each kind counts for beside a term that is as rare. */
const WEIGHT_OF = { term: 1, related: 0.7, character: 0.8 };

export type Places = Readonly<Record<"header" | "body" | "file", PositionSet>>;

export interface Evidence extends Weighed {
  readonly seek: Seek;
  /** Undefined when there are too many holders to fetch. */
  readonly places: Places | undefined;
}

export const isIn = (places: Places | undefined, position: number): boolean =>
  places !== undefined && (places.body.has(position) || places.header.has(position) || places.file.has(position));

/** Visits each once. */
export const forEachHolder = ({ header, body, file }: Places, visit: (position: number) => void): void => {
  body.forEach(visit);
  header.forEach((position) => body.has(position) || visit(position));
  file.forEach((position) => body.has(position) || header.has(position) || visit(position));
};

const countOf = (places: Places): number => {
  let count = 0;
  forEachHolder(places, () => count++);
  return count;
};

/** One term that matches wherever any of these does, so that the index is asked once. */
const anyOf = (forms: ReadonlyArray<Term>): Term =>
  forms.reduce((a, b) => ({
    fragment: "",
    spelled: `${a.spelled}|${b.spelled}`,
    phrases: [...a.phrases, ...b.phrases],
    roots: [],
    run: undefined,
  }));

const inCatalog = (
  sources: Sources,
  { forms }: Clue,
  fields: ReadonlyArray<HeaderField>,
  manner: Manner,
  among: Seek,
) => {
  const holds = forms.flatMap((form) => fields.map((field) => termInHeader(sources, field, manner, form)));
  return firstOf(all([among, any(holds)]), sources.catalog.timeline.size - 1, Infinity);
};

/**
 * The catalog has the headers of mail that the index does not have yet. A term that is no word of any mail is looked
 * for there as a fragment, as a search by date does: "acme" in billing@acmecorp.example.
 */
const holdersBesideIndex = (sources: Sources, clue: Clue, isInIndex: boolean): ReadonlyArray<number> => {
  const waiting = sources.lookup?.tally.waiting.seek ?? everything;
  const byWords = inCatalog(sources, clue, FIELD_NAMES, "words", waiting);
  const isUnknown = clue.kind === "term" && !isInIndex && byWords.length === 0;
  return isUnknown ? inCatalog(sources, clue, ["subject", "sender"], "fragment", everything) : byWords;
};

export const evidenceFor = (sources: Sources, clues: ReadonlyArray<Clue>): ReadonlyArray<Evidence> => {
  const { size } = sources.catalog.timeline;
  const none = new PositionSet(size);

  const sampled = (clue: Clue) => {
    const term = anyOf(clue.forms);
    const [header, body, file] = (["header_words", "words", "file_words"] as const).map((table) =>
      sources.lookup?.holders(table, term),
    );
    const holders = [header, body, file].flatMap((one) => one ?? []);
    const indexed = holders.reduce((sum, one) => sum + one.estimate(), 0);
    const positions = holdersBesideIndex(sources, clue, indexed > 0);
    const unindexed = positions.length === 0 ? none : new PositionSet(size, positions);
    const fetched = (some: Holders | undefined) => some?.all() ?? none;
    return {
      clue,
      estimate: indexed + positions.length,
      seek: any([unindexed.seek, ...holders.map(({ seek }) => seek)]),
      fetch: (): Places => ({
        header: positions.length === 0 ? fetched(header) : unindexed.addAll(fetched(header)),
        body: fetched(body),
        file: fetched(file),
      }),
    };
  };

  let spent = 0;
  const lookedUp = (some: ReadonlyArray<Clue>): ReadonlyArray<Evidence> =>
    some
      .map(sampled)
      .toSorted((a, b) => a.estimate - b.estimate)
      .map(({ clue, estimate, seek, fetch }) => {
        const isTooDear = spent > 0 && (spent + estimate > HOLDERS_AFFORDED || isCommon(estimate, size));
        const places = isTooDear ? undefined : fetch();
        if (places !== undefined) spent += estimate;
        const holders = places === undefined ? Math.min(estimate, size) : countOf(places);
        return { ...clue, seek, places, worth: rarityOf(holders, size) };
      });

  const ofKind = (kind: Clue["kind"]) => clues.filter((clue) => clue.kind === kind);
  const terms = lookedUp(ofKind("term"));
  const termFor = (clue: Clue) => terms.find(({ part }) => part === clue.part);
  // A rare synonym of a common word says no more than that word, and is no more worth looking up.
  const isTelling = (clue: Clue) => termFor(clue)?.places !== undefined;
  const weaker = [
    ...lookedUp(ofKind("related").filter(isTelling)),
    ...ofKind("related").flatMap((clue) =>
      isTelling(clue) ? [] : { ...clue, seek: nothing, places: undefined, worth: Infinity },
    ),
    ...lookedUp(ofKind("character")),
  ];
  return [
    ...terms,
    ...weaker.map((clue) => ({
      ...clue,
      worth: WEIGHT_OF[clue.kind] * Math.min(clue.worth, termFor(clue)?.worth ?? Infinity),
    })),
  ];
};
