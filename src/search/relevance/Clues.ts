/** What ranking looks for in a message: the query's terms, and weaker signs of what they mean. */
import { groupBy } from "../../domain/Groups.ts";
import type { TextFilter } from "../../domain/Search.ts";
import { stem } from "../Stem.ts";
import { type Term, termOf } from "../Term.ts";
import { MOST_TERMS } from "./RankingTerms.ts";
import { wordsRelatedTo } from "./RelatedWords.ts";
import { spellingKey } from "./Spellings.ts";

export interface Clue {
  readonly kind: "term" | "related" | "character";
  /** Any one of them is a match. */
  readonly forms: ReadonlyArray<Term>;
  /** The part of the query that it is a sign of. Of the clues to one part, only the best counts. */
  readonly part: string;
}

export const termFor = (text: string): Term => termOf({ _tag: "Text", field: "any", text, prefix: false });

/** The spellings of a word are one clue, or the rarer one would count for more. */
const bySpelling = (terms: ReadonlyArray<TextFilter>) => [...groupBy(terms, ({ text }) => spellingKey(text))];

export const termClues = (terms: ReadonlyArray<TextFilter>): ReadonlyArray<Clue> =>
  bySpelling(terms).map(([part, spellings]) => ({ kind: "term", forms: spellings.map(termOf), part }));

const relatedClues = (terms: ReadonlyArray<TextFilter>): ReadonlyArray<Clue> => {
  const typed = new Set(terms.map(({ text }) => stem(text)));
  return bySpelling(terms.filter(({ optional, prefix }) => optional && !prefix)).flatMap(([part, spellings]) => {
    const related = new Set(spellings.flatMap(({ text }) => wordsRelatedTo(text)));
    const forms = [...related].filter((word) => !typed.has(stem(word))).map(termFor);
    return forms.length === 0 ? [] : { kind: "related", forms, part };
  });
};

/** Chinese words for one thing often share a character, as 房租 and 租金 do, so each character counts a little alone. */
const characterClues = (terms: ReadonlyArray<TextFilter>): ReadonlyArray<Clue> =>
  [...new Set(terms.flatMap(({ text }) => text.match(/\p{sc=Han}/gu) ?? []))]
    .slice(0, MOST_TERMS)
    .map((character) => ({ kind: "character", forms: [termFor(character)], part: character }));

export const cluesTo = (terms: ReadonlyArray<TextFilter>): ReadonlyArray<Clue> => [
  ...termClues(terms),
  ...relatedClues(terms),
  ...characterClues(terms),
];
