/** Splits a query into tokens, taking quotes, brackets and colons in the forms in which people type them. */

export const OPERATORS = [
  "from",
  "to",
  "cc",
  "subject",
  "body",
  "filename",
  "attachment",
  "account",
  "in",
  "is",
  "flag",
  "has",
  "after",
  "before",
  "newer_than",
  "older_than",
  "larger",
  "smaller",
] as const;
export type Operator = (typeof OPERATORS)[number];

export interface Value {
  readonly kind: "value";
  readonly text: string;
  readonly quoted: boolean;
  readonly prefix: boolean;
}

export type Token =
  | Value
  | { readonly kind: "operator"; readonly name: Operator }
  | { readonly kind: "(" | ")" | "-" | "OR" };

export interface Tokens {
  readonly tokens: ReadonlyArray<Token>;
  /** What was dropped or taken as text though it may be a typing error. */
  readonly doubts: ReadonlyArray<string>;
}

const QUOTES = '"“”„«»「」『』〝〞';
const PAIRS = [
  /["“”„〝]([^"“”〞]*)["“”〞]/,
  /«([^»]*)»/,
  /「([^」]*)」/,
  /『([^』]*)』/,
  // A single quote is also an apostrophe, so it counts only around whole words.
  /['‘]((?:[^'‘’]|(?<=\w)['’](?=\w))+)['’](?![^\s)*])/,
];
const TOKEN = new RegExp(
  [
    `(?<operator>${OPERATORS.join("|")}|label):`,
    String.raw`(?<sign>[()]|(?<![^\s(])[-−](?![-\s)]|$))`,
    String.raw`(?<quoted>${PAIRS.map((pair) => pair.source).join("|")})(?<star>\*?)`,
    String.raw`(?<word>[^\s()${QUOTES}]+)`,
    String.raw`\S`,
  ].join("|"),
  "gi",
);

const doubtAbout = (word: string): string | undefined => {
  if (/^[\p{L}_]+:(?!\/\/)/u.test(word)) return `"${word.slice(0, word.indexOf(":") + 1)}" is not an operator`;
  if (/^(?:NOT$|[-–—!])/.test(word)) return `"${word}" does not exclude anything, as -word does`;
  return /[^*]\*+[^*]/.test(word) ? `the * inside "${word}" is not a wildcard` : undefined;
};

/** Drops the brackets that have no partner. */
const balanced = (tokens: ReadonlyArray<Token>): ReadonlyArray<Token> => {
  const open: Array<number> = [];
  const unopened: Array<number> = [];
  tokens.forEach(({ kind }, index) => {
    if (kind === "(") open.push(index);
    if (kind === ")" && open.pop() === undefined) unopened.push(index);
  });
  const dropped = new Set([...open, ...unopened]);
  return tokens.filter((_, index) => !dropped.has(index));
};

export const tokenize = (query: string): Tokens => {
  const tokens: Array<Token> = [];
  const doubts: Array<string> = [];
  const plain = query
    .normalize("NFKC")
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .replace(/[\p{Cc}\p{Cs}]/gu, " ");
  for (const { groups = {} } of plain.matchAll(TOKEN)) {
    const { operator, sign, quoted, star, word } = groups;
    // Gmail's word for a mailbox.
    const typed = operator?.toLowerCase().replace("label", "in");
    const name = OPERATORS.find((known) => known === typed);
    const isOperand = tokens.at(-1)?.kind === "operator";
    if (name !== undefined) tokens.push({ kind: "operator", name });
    else if (sign !== undefined) tokens.push({ kind: sign === "(" || sign === ")" ? sign : "-" });
    else if (quoted !== undefined) {
      const text = quoted.slice(1, -1).trim();
      if (text === "" && !isOperand) doubts.push("a pair of quotes is empty");
      else tokens.push({ kind: "value", text, quoted: true, prefix: star === "*" });
    } else if (word === undefined) doubts.push("a quote has no partner");
    else if (word === "OR" && !isOperand) tokens.push({ kind: "OR" });
    else {
      const doubt = isOperand ? undefined : doubtAbout(word);
      if (doubt !== undefined) doubts.push(doubt);
      tokens.push({ kind: "value", text: word.replace(/^\*+|\*+$/g, ""), quoted: false, prefix: word.endsWith("*") });
    }
  }
  const kept = balanced(tokens);
  return { tokens: kept, doubts: kept.length < tokens.length ? [...doubts, "a bracket has no partner"] : doubts };
};
