/** The mail in which two neighbouring words of a description stand side by side, for the first round of ranking. */
import type { TextFilter } from "../../domain/Search.ts";
import type { Sources } from "../engine/Plan.ts";
import type { PositionSet } from "../engine/PositionSet.ts";
import { termFor } from "./Clues.ts";
import type { Evidence } from "./Evidence.ts";
import { spellingKey } from "./Spellings.ts";

export interface Pair {
  readonly holders: PositionSet;
  /** That of both words. */
  readonly worth: number;
}

/** Chinese terms are pairs already. */
const WORD = /^[a-z\d]+$/;

/** A phrase costs as much as its words did, so it is looked up only when more than `read` bodies hold both. */
export const pairsAmong = (
  { lookup }: Sources,
  terms: ReadonlyArray<TextFilter>,
  evidence: ReadonlyArray<Evidence>,
  read: number,
): ReadonlyArray<Pair> => {
  const words = terms.map(({ text }) => ({
    text,
    clue: WORD.test(text)
      ? evidence.find(({ kind, part }) => kind === "term" && part === spellingKey(text))
      : undefined,
  }));
  return words.slice(1).flatMap((second, before) => {
    const first = words[before];
    if (lookup === undefined || first?.clue?.places === undefined || second.clue?.places === undefined) return [];
    if (first.clue.places.body.countShared(second.clue.places.body) <= read) return [];
    const holders = lookup.holders("words", termFor(`${first.text} ${second.text}`)).all();
    return { holders, worth: first.clue.worth + second.clue.worth };
  });
};
