/** What one text term of a query looks for, and in which fields. Every way of searching takes its rules from here. */
import type { Address } from "../domain/Address.ts";
import type { TextField, TextFilter } from "../domain/Search.ts";
import { spellingsOfNumbers } from "./JoinedNumbers.ts";
import { ENDINGS, rootOf, stem } from "./Stem.ts";
import { fold, splitWords, stemsOf } from "./Words.ts";

export type HeaderField = "subject" | "sender" | "to" | "cc" | "filenames";

/** As any run of characters, as whole words by their stems, in either way, or as whole words as they are spelled. */
export type Manner = "fragment" | "words" | "either" | "spelled";

type Places = ReadonlyArray<readonly [HeaderField | "body" | "files", Manner]>;

const LOOKS_IN: Readonly<Record<TextField, Places>> = {
  any: [
    ["subject", "either"],
    ["sender", "fragment"],
    ["to", "words"],
    ["cc", "words"],
    ["filenames", "words"],
    ["files", "words"],
    ["body", "words"],
  ],
  // No stems for people: from:williams must not select mail from William.
  from: [["sender", "fragment"]],
  to: [["to", "fragment"]],
  cc: [["cc", "fragment"]],
  subject: [["subject", "either"]],
  filename: [["filenames", "either"]],
  body: [["body", "words"]],
};

export const placesOf = ({ field, text, wholeWords, inAttachments }: TextFilter): Places => {
  if (inAttachments) return [["files", "words"]];
  if (!wholeWords || !/[\p{L}\p{N}]/u.test(text)) return LOOKS_IN[field];
  return LOOKS_IN[field].map(([place, manner]) => [place, manner === "fragment" ? "spelled" : "words"]);
};

export interface Phrase {
  readonly stems: ReadonlyArray<string>;
  /** The last stem is only the beginning of one. */
  readonly open: boolean;
}

export interface Term {
  readonly fragment: string;
  /** Its words as `stemsOf` would list them, but not stemmed. */
  readonly spelled: string;
  /** Any one of them is a match. None when the term has no letter or digit. */
  readonly phrases: ReadonlyArray<Phrase>;
  /** Every folded text that matches, in any manner, holds all of these. */
  readonly roots: ReadonlyArray<string>;
  /** For a Chinese term: its characters in order, which is far quicker to test than words. */
  readonly run: RegExp | undefined;
}

/** The stems of words that begin with the prefix but lose part of it to stemming: meeti* has to find "meeting". */
const shorterStems = (prefix: string): ReadonlyArray<string> => {
  const words = ENDINGS.flatMap((ending) =>
    Array.from({ length: ending.length + 1 }, (_, typed) =>
      prefix.endsWith(ending.slice(0, typed)) ? prefix + ending.slice(typed) : prefix,
    ),
  );
  return [...new Set([...new Set(words)].map(stem))].filter((found) => !found.startsWith(prefix));
};

const COMMON_HAN = String.raw`\u4e00-\u9fff`;
const HAN_ONLY = new RegExp(`^[${COMMON_HAN}]+$`);

const sharedStart = (a: string, b: string): string => (b.startsWith(a) ? a : sharedStart(a.slice(0, -1), b));

const phrasesOf = (words: ReadonlyArray<string>, prefix: boolean): ReadonlyArray<Phrase> => {
  const last = words.at(-1);
  if (last === undefined) return [];
  const leading = words.slice(0, -1).map(stem);
  const endings = prefix ? [last, ...shorterStems(last)] : [stem(last)];
  return endings.map((ending, index) => ({ stems: [...leading, ending], open: prefix && index === 0 }));
};

const rootsOf = (phrases: ReadonlyArray<Phrase>): ReadonlyArray<string> =>
  (phrases[0]?.stems ?? []).map((_, at) => phrases.map(({ stems }) => rootOf(stems[at] ?? "")).reduce(sharedStart));

export const termOf = ({ text, prefix }: TextFilter): Term => {
  const fragment = fold(text).trim();
  const words = splitWords(fragment);
  const spellings = spellingsOfNumbers(fragment);
  const roots = words.length === 0 ? [fragment] : rootsOf(phrasesOf(words, prefix));
  return {
    fragment,
    run: HAN_ONLY.test(fragment) ? new RegExp(words.join(`[^${COMMON_HAN}]*`)) : undefined,
    spelled: ` ${words.join(" ")}${prefix ? "" : " "}`,
    phrases: spellings.flatMap((spelling) => phrasesOf(splitWords(spelling), prefix)),
    roots: roots.filter((root) => spellings.every((spelling) => spelling.includes(root))),
  };
};

/** Whether a text, as `stemsOf` gives it, holds the term's words. */
export const holdsWords = (term: Term, stems: string): boolean =>
  term.phrases.some((phrase) => stems.includes(` ${phrase.stems.join(" ")}${phrase.open ? "" : " "}`));

/** `text` is what `searchable` gives. */
export const matchesText = (term: Term, manner: Manner, text: string): boolean => {
  if ((manner === "fragment" || manner === "either") && term.fragment !== "" && text.includes(term.fragment))
    return true;
  if (manner === "fragment" || !term.roots.every((root) => text.includes(root))) return false;
  if (term.run?.test(text) === false) return false;
  return manner === "spelled"
    ? ` ${splitWords(text).join(" ")} `.includes(term.spelled)
    : holdsWords(term, stemsOf(text));
};

/** A person as text to search. */
export const addressText = ({ name, address }: Address): string => `${name} <${address}>`;
