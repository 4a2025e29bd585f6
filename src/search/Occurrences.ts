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

export const locatorOf = (term: Term): Locator => {
  const [root] = term.roots;
  if (!root || term.phrases.length === 0) return () => [];
  const pattern = patternFor(root);
  const isOneWord = /^[a-z]+$/.test(term.fragment);
  // Characters that are each a word need no stemming to be compared.
  const isLiteral = term.roots.length > 1 && term.roots.join("") === term.fragment && !/[\0-\x7f]/.test(term.fragment);
  const verdicts = new Map<string, boolean>();
  const isMatch = (text: string): boolean => {
    const verdict = verdicts.get(text) ?? matchesText(term, "words", searchable(text));
    if (isOneWord) verdicts.set(text, verdict);
    return verdict;
  };
  const standsAt = (folded: string, at: number): boolean =>
    folded.startsWith(term.fragment, at) ||
    folded
      .slice(at, at + term.fragment.length + SLACK)
      .replace(/\s/g, "")
      .startsWith(term.fragment);

  return (folded, most) => {
    const places: Array<number> = [];
    if (!term.roots.every((other) => /^\d/.test(other) || folded.includes(other))) return places;
    pattern.lastIndex = 0;
    for (let found; places.length < most && (found = pattern.exec(folded)) !== null;) {
      const { index, 0: word } = found;
      const end = index + word.length + (isOneWord ? 0 : term.fragment.length + SLACK);
      if (isLiteral ? standsAt(folded, index) : isMatch(folded.slice(index, end))) places.push(index);
    }
    return places;
  };
};
