/** The other ways to spell an English word: British or American, and without its hyphens. */

/** What comes before, the British letters, the American ones, and what comes after. */
const DIFFERENCES = [
  ["arm|behavi|col|endeav|fav|flav|harb|hon|hum|lab|neighb|rum|vap", "our", "or", ""],
  ["calib|cent|fib|kilomet|lit|met|theat", "re", "er", "s?$"],
  ["defen|licen|offen|preten", "c", "s", "e|ing"],
  ["anal|catal|dial", "ogue", "og", "s?$"],
  ["[a-z]{3,}[iy]", "s", "z", "(?:e[drs]?|ing|ations?)$"],
  ["program", "me", "", "s?$"],
  ["che", "que", "ck", "s?$"],
  ["gr", "e", "a", "y$"],
  ["t", "y", "i", "res?$"],
  ["alumin", "ium", "um", ""],
  ["jewel", "lery", "ry", ""],
] as const;

const RULES = DIFFERENCES.map(([before, british, american, after]) => {
  const rule = (from: string, to: string) => {
    const pattern = new RegExp(`^(${before})${from}(?=${after})`);
    return (word: string) => word.replace(pattern, `$1${to}`);
  };
  return { toAmerican: rule(british, american), toBritish: rule(american, british) };
});

/** What all spellings of a word in lower case have in common: the American one, without hyphens. */
export const spellingKey = (word: string): string =>
  RULES.reduce((spelled, { toAmerican }) => toAmerican(spelled), word.replace(/(?<=[a-z])-(?=[a-z])/g, ""));

/** Some of them may be no words, which costs only a look into the index. */
export const otherSpellingsOf = (word: string): ReadonlyArray<string> => {
  const american = spellingKey(word);
  const british = RULES.reduce((spelled, { toBritish }) => toBritish(spelled), american);
  return [...new Set([american, british])].filter((other) => other !== word);
};
