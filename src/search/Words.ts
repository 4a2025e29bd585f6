/** How text is compared: the one folding and the one splitting into words, for queries, headers and the index alike. */
import { joinedNumbersIn } from "./JoinedNumbers.ts";
import { toSimplified } from "./Simplified.ts";
import { stem } from "./Stem.ts";

const NOT_ASCII = /[^\0-\x7f]+/g;
// Only the accents of alphabets and the vowel marks of Arabic: the marks of kana and of Indic scripts make other letters.
const IGNORED = /[\u0300-\u036f\u064b-\u065f]|\p{Default_Ignorable_Code_Point}/gu;
const PLAIN: Readonly<Record<string, string>> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
  "‘": "'",
  "’": "'",
};
const HAS_PLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");

const foldRun = (run: string): string =>
  toSimplified(run.normalize("NFKD"))
    .replace(IGNORED, "")
    .toLowerCase()
    .replace(HAS_PLAIN, (letter) => PLAIN[letter] ?? letter)
    .normalize("NFC");

/** In most mail, what lies beyond ASCII is a few quotes, dashes and accented letters, each on its own. */
const foldedAlone = new Map<string, string>();
const foldRemembering = (run: string): string => {
  if (run.length > 1) return foldRun(run);
  const folded = foldedAlone.get(run) ?? foldRun(run);
  foldedAlone.set(run, folded);
  return folded;
};

/**
 * Without case, accents, full-width forms or invisible characters, and in Simplified Chinese. This is for finding
 * only: it makes one of names and addresses that belong to different people.
 */
export const foldLetters = (text: string): string => text.replace(NOT_ASCII, foldRemembering).toLowerCase();

/** The form in which fragments are compared: folded, with one space for any run of white space. */
export const fold = (text: string): string => foldLetters(text).replace(/\s{2,}|[^\S ]/g, " ");

export const CJK = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Bopomofo}\p{sc=Yi}ー`;
/** The other scripts that put no spaces between words. */
export const UNSPACED = "Thai Lao Khmer Myanmar Tibetan Javanese Balinese Buginese Tai_Le Tai_Tham Tai_Viet New_Tai_Lue"
  .split(" ")
  .map((script) => String.raw`\p{sc=${script}}`)
  .join("");
const ALONE = String.raw`${CJK}${UNSPACED}\p{Emoji_Presentation}`;
const WORD_BY_ITSELF = new RegExp(`[${ALONE}]`, "gu");
const SEPARATOR = new RegExp(String.raw`[^\0-\x7f](?<![\p{L}\p{N}\p{M}${ALONE}])`, "gu");
const PUNCTUATION_IN_CJK = new RegExp(String.raw`([${CJK}])\s?[\p{P}\p{Sm}][\p{P}\p{Sm}\s]*(?=[${CJK}])`, "gu");
/** Stands for punctuation, so that 发票 is not found in 出发，票价. Folding never leaves this letter in a text. */
const PAUSE = "ß";

/** A folded text, followed by its grouped numbers in one piece. */
export const withJoinedNumbers = (folded: string): string => [folded, ...joinedNumbersIn(folded)].join(` ${PAUSE} `);

/** The form of a text that terms are matched against. */
export const searchable = (text: string): string => withJoinedNumbers(fold(text));

/**
 * A folded text in which a word is a run of digits, or of a to z and anything beyond ASCII. Chinese, Thai and their
 * like have no spaces to go by, so each of their characters is a word.
 */
export const spaced = (folded: string): string => {
  if (Buffer.byteLength(folded) === folded.length) return folded;
  if (!/[\u0e00-\u1bff\u2300-\uffff]/.test(folded)) return folded.replace(SEPARATOR, " ");
  return folded.replace(PUNCTUATION_IN_CJK, `$1${PAUSE}`).replace(SEPARATOR, " ").replace(WORD_BY_ITSELF, " $& ");
};

export const splitWords = (folded: string): ReadonlyArray<string> =>
  spaced(folded).match(/[a-z\x80-\uffff]+|\d+/g) ?? [];

/** The stems of a folded text, with a space on both sides of each, so that a phrase is a substring. */
export const stemsOf = (folded: string): string => ` ${splitWords(folded).map(stem).join(" ")} `;
