/** Splits a filter for a search by relevance: into the words that only rank, and the rest, which still filters. */
import type { Filter, SearchRequest, TextFilter } from "../../domain/Search.ts";
import { readingsOfNumber } from "../GroupedNumbers.ts";
import { leavesOf } from "../Match.ts";
import { CJK, fold, UNSPACED } from "../Words.ts";
import { otherSpellingsOf } from "./Spellings.ts";

export interface Ranking {
  /** What every hit satisfies. */
  readonly within: Filter;
  /** A hit ranks by how many of these it holds, and how rare they are. */
  readonly terms: ReadonlyArray<TextFilter>;
  /** Whether there were more than `MOST_TERMS`. */
  readonly isCut: boolean;
  /** Whether mail that holds none of the terms is left out, or comes last. */
  readonly needsTerm: boolean;
  /** How many hits earlier pages held. */
  readonly skip: number;
}

/** Words that say nothing of a message, or with which people describe one. */
const EMPTY_WORDS = new Set(
  (
    "a about after again all also am an and any are as at be because been before being both but by can can't could " +
    "couldn't did didn't do does doesn't don't each email for from had has hasn't have haven't he her here him his " +
    "how i if in into is isn't it it's its just mail many me message might more most much must my no not of on one " +
    "only or other our out said says she should since so some someone something still such than that the their them " +
    "then there these they this though to too until up us very was wasn't we were what when where which while who " +
    "why will with won't would wouldn't you your"
  ).split(" "),
);
const EMPTY_CHINESE =
  /(?<![目标])的(?![确士])|了(?!解)|[吗呢]|[那这一]封|[那这哪]个|邮件|关于|因为|什么|哪里|我们|他们/g;

export const MOST_TERMS = 96;

const RUNS = new RegExp(
  String.raw`([${CJK}]+)|([${UNSPACED}]+)|(?:[^${CJK}${UNSPACED}\s,;!?、。]|(?<=\d),(?=\d{3}))+`,
  "gu",
);

/** Overlapping pieces, which stand for the words of a script that does not mark where they end. */
const piecesOf = (run: string, length: number): ReadonlyArray<string> => {
  const letters = Array.from(run);
  return Array.from({ length: Math.max(1, letters.length - length + 1) }, (_, at) =>
    letters.slice(at, at + length).join(""),
  );
};

const wordsIn = (folded: string): ReadonlyArray<string> =>
  [...folded.matchAll(RUNS)].flatMap(([run, ideographs, letters]) => {
    if (ideographs !== undefined || letters !== undefined) return piecesOf(run, ideographs === undefined ? 4 : 2);
    return run.replace(/^(?!\+\d)[^\p{L}\p{N}]+|(?:'s)?[^\p{L}\p{N}]*$/gu, "") || [];
  });

const termsIn = (words: ReadonlyArray<TextFilter>, keepsEmptyWords: boolean): ReadonlyArray<TextFilter> =>
  words.flatMap((word) => {
    if (word.prefix) return word;
    const folded = fold(word.text);
    const texts = keepsEmptyWords
      ? wordsIn(folded)
      : wordsIn(folded.replace(EMPTY_CHINESE, " ")).filter((text) => !EMPTY_WORDS.has(text));
    return texts.map((text) => ({ ...word, text }));
  });

/** Each two neighbours as one word, since people part what a message joins: "web site", "Drop Box". */
const compoundsIn = (words: ReadonlyArray<TextFilter>): ReadonlyArray<TextFilter> =>
  words.slice(1).flatMap((word, before) => {
    const parts = wordsIn(fold(`${words[before]?.text} ${word.text}`));
    const canJoin = parts.length === 2 && parts.every((part) => /^[a-z]+$/.test(part) && !EMPTY_WORDS.has(part));
    return canJoin ? { ...word, text: parts.join("") } : [];
  });

const spellingsOf = (word: TextFilter): ReadonlyArray<TextFilter> =>
  otherSpellingsOf(word.text).flatMap((text) => (EMPTY_WORDS.has(text) ? [] : { ...word, text }));

const isBareWord = (filter: Filter): filter is TextFilter =>
  filter._tag === "Text" && filter.field === "any" && !filter.wholeWords && !filter.inAttachments;

const isOptional = (filter: Filter): filter is TextFilter => filter._tag === "Text" && filter.optional === true;

const partsOf = (filter: Filter): ReadonlyArray<Filter> =>
  filter._tag === "And" && !filter.bulk ? filter.filters.flatMap(partsOf) : [filter];

/** The words are marked within the filter, so that whatever a host adds to it on the way still holds. */
export const withOptionalWords = (filter: Filter): Filter => ({
  _tag: "And",
  filters: partsOf(filter)
    .flatMap((part) => readingsOfNumber(part) ?? part)
    .map((part) => (isBareWord(part) ? { ...part, optional: true } : part)),
});

/** Whether a search by relevance would ask for less than this filter does. */
export const hasOptionalWords = (filter: Filter): boolean =>
  termsIn(partsOf(filter).filter(isBareWord), true).length > 1;

const distinct = (terms: ReadonlyArray<TextFilter>) => [...new Map(terms.map((term) => [term.text, term])).values()];

/** Undefined for a request by date, and when its filter has no text to rank by. */
export const rankingOf = ({ filter, ranking }: Pick<SearchRequest, "filter" | "ranking">): Ranking | undefined => {
  if (ranking === undefined) return undefined;
  const words = partsOf(filter).filter(isOptional);
  const within: Filter = { _tag: "And", filters: partsOf(filter).filter((part) => !isOptional(part)) };
  const required = leavesOf(within).flatMap(({ leaf, negated }) => (negated ? [] : leaf));
  const telling = termsIn(words, false);
  const terms = [
    ...(telling.length > 0 ? telling : termsIn(words, true)),
    ...telling.flatMap(spellingsOf),
    ...required.flatMap((leaf) => (leaf._tag === "Text" && !["from", "to", "cc"].includes(leaf.field) ? leaf : [])),
    ...compoundsIn(words),
  ];
  if (terms.length === 0) return undefined;
  return {
    within,
    terms: distinct(terms).slice(0, MOST_TERMS),
    isCut: distinct(telling).length > MOST_TERMS,
    // A date or a mailbox alone would list mail that has nothing to do with the words.
    needsTerm: !required.some(({ _tag }) => _tag === "Text" || _tag === "Address"),
    skip: ranking.skip,
  };
};

/** What a request looks for, as one filter: for its previews and its coverage. */
export const soughtBy = (request: Pick<SearchRequest, "filter" | "ranking">): Filter => {
  const ranking = rankingOf(request);
  return ranking === undefined
    ? request.filter
    : { _tag: "And", filters: [ranking.within, { _tag: "Or", filters: ranking.terms }] };
};
