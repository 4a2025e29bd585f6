/** Where a web address ends and a sentence without spaces goes on. Each export is the source of a Unicode pattern. */

/** A character of the scripts whose text follows an address without a space. */
export const CJK_LETTER = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]`;

const AFTER_SEPARATOR = String.raw`(?<=[/=#(]|${CJK_LETTER}[\w.-]{0,20})`;
const BEFORE_MORE_ADDRESS = String.raw`[\p{L}\p{N}_-]{1,80}(?:[/&]|\.[a-z]{3,4}\b)`;

/** Holds before such a character where it belongs to a name in the address. */
export const IN_NAME = `(?=${AFTER_SEPARATOR}|${BEFORE_MORE_ADDRESS})`;
