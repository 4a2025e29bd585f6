/** Makes every preview: one short line of a text, from the passage that holds most of what was searched for. */
import type { Filter } from "../domain/Search.ts";
import { termsSoughtIn } from "./Match.ts";
import { type Locator, locatorOf } from "./Occurrences.ts";
import type { Term } from "./Term.ts";
import { foldLetters } from "./Words.ts";

const LENGTH = 160;
const LEAD = 40;
/** Text is folded a piece at a time, so that a match near the top costs little however long the message is. */
const [FIRST_PIECE, LONGEST_PIECE] = [400, 2_000];
const PLACES_IN_A_PIECE = 4;
/** Once there is a match, a better one is looked for only this far. */
const COMPARED = 20_000;
/** The sender's own words go before a quoted passage that holds no more. */
const QUOTED_COSTS = 0.5;

export interface Passage {
  readonly line: string;
  /** How many of the terms it holds, less a little if it is quoted. 0 for the start of a text that holds none. */
  readonly worth: number;
  /** True when more of the same text would not change it. */
  readonly isFinal: boolean;
}

/** Folding can change a text's length, so a place in the folded text is traced back. */
const placeBeforeFolding = (text: string, place: number): number => {
  let [low, high, foldedBefore] = [0, text.length, 0];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    const reached = foldedBefore + foldLetters(text.slice(low, middle)).length;
    if (reached <= place) [low, foldedBefore] = [middle, reached];
    else high = middle;
  }
  return low;
};

const REST_OF_WORD = /[a-z\d\u00c0-\u024f]{0,40}/iy;

/** Pieces are cut between words, or "please" could pass for "lease". They overlap by more than that moves a cut. */
const wordEnd = (text: string, at: number): number => {
  REST_OF_WORD.lastIndex = at;
  return REST_OF_WORD.test(text) ? REST_OF_WORD.lastIndex : at;
};

const bestIn = (folded: string, locators: ReadonlyArray<Locator>) => {
  const placesByTerm = locators.map((locate) => locate(folded, PLACES_IN_A_PIECE));
  let best = { place: 0, worth: 0 };
  for (const place of placesByTerm.flat().toSorted((a, b) => a - b)) {
    const held = placesByTerm.filter((places) => places.some((at) => at >= place && at < place + LENGTH - LEAD));
    const worth = held.length - (folded[folded.lastIndexOf("\n", place) + 1] === ">" ? QUOTED_COSTS : 0);
    if (worth > best.worth) best = { place, worth };
  }
  return best;
};

const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu, " ");

const lineAt = (text: string, at: number): string => {
  const before = oneLine(
    text
      .slice(0, at)
      .trimStart()
      .slice(-4 * LEAD),
  );
  const lead = before.length > LEAD ? `…${before.slice(-LEAD).replace(/^\S{0,15} /, "")}` : before;
  const rest = text.slice(at).trim();
  const line = lead + oneLine(rest.slice(0, 8 * LENGTH));
  const isCut = line.length > LENGTH || rest.length > 8 * LENGTH;
  // A cut can leave half of a surrogate pair.
  return (isCut ? `${line.slice(0, LENGTH - 1).trimEnd()}…` : line).replace(/\p{Cs}/gu, "");
};

/** Prepares the terms once, for any number of texts. */
export const passageFinder = (terms: ReadonlyArray<Term>) => {
  const locators = terms.map(locatorOf);
  return (text: string): Passage => {
    let best = { at: 0, worth: 0 };
    let start = 0;
    const isSettled = () => best.worth === locators.length || (best.worth > 0 && start >= COMPARED);
    for (let length; start < text.length && !isSettled(); start += length) {
      length = Math.min(FIRST_PIECE + start, LONGEST_PIECE);
      const from = start && wordEnd(text, start);
      const piece = text.slice(from, wordEnd(text, start + length + LENGTH));
      const folded = foldLetters(piece);
      const { place: found, worth } = bestIn(folded, locators);
      if (worth <= best.worth) continue;
      best = { at: from + (folded.length === piece.length ? found : placeBeforeFolding(piece, found)), worth };
    }
    return {
      line: lineAt(text, best.at),
      worth: best.worth,
      isFinal: isSettled() && best.at + 2 * LENGTH < text.length,
    };
  };
};

export type PassageFinder = ReturnType<typeof passageFinder>;

/** The start of the text when nothing of the filter is in it. */
export const previewOf = (text: string, filter?: Filter): string =>
  passageFinder(termsSoughtIn(filter, "body"))(text).line;
