/** Where in a text a term's words stand, for previews and for ranking. */
import { BETWEEN_DIGITS } from "./JoinedNumbers.ts";
import { matchesText, type Term } from "./Term.ts";
import { searchable } from "./Words.ts";

/** Gives the first few places in a text that `foldLetters` has folded, ascending. */
export type Locator = (folded: string, most: number) => ReadonlyArray<number>;

/** Room for the endings of a phrase's words and for what stands between them. */
const SLACK = 16;

/** Finds a word that begins with the root. A number is also found in groups. */
const patternFor = (root: string): RegExp => {
  if (/^\d/.test(root)) return new RegExp(String.raw`(?<!\d)${root.split("").join(`${BETWEEN_DIGITS}{0,3}`)}\d*`, "g");
  return new RegExp(/^[a-z]/.test(root) ? `(?<![a-z])${root}[a-z]*` : root, "g");
};

/** Chinese characters need no stemming, and a line may break between them. */
const runLocator = ({ roots }: Term): Locator => {
  const pattern = new RegExp(roots.join(String.raw`\s*`), "g");
  return (folded, most) => {
    const places: Array<number> = [];
    pattern.lastIndex = 0;
    for (let found; places.length < most && (found = pattern.exec(folded)) !== null;) places.push(found.index);
    return places;
  };
};

export const locatorOf = (term: Term): Locator => {
  const [root] = term.roots;
  if (!root || term.phrases.length === 0) return () => [];
  if (term.run !== undefined) return runLocator(term);
  const pattern = patternFor(root);
  const letters = term.roots.filter((other) => !/^\d/.test(other));
  const reach = /^[a-z]+$/.test(term.fragment) ? 0 : term.fragment.length + SLACK;
  const verdicts = new Map<string, boolean>();
  const isMatch = (text: string): boolean => {
    const verdict = verdicts.get(text) ?? matchesText(term, "words", searchable(text));
    verdicts.set(text, verdict);
    return verdict;
  };

  return (folded, most) => {
    const places: Array<number> = [];
    if (!letters.every((other) => folded.includes(other))) return places;
    pattern.lastIndex = 0;
    for (let found; places.length < most && (found = pattern.exec(folded)) !== null;) {
      if (isMatch(folded.slice(found.index, pattern.lastIndex + reach))) places.push(found.index);
    }
    return places;
  };
};
