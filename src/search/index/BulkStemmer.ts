/** `stemsOf` for whole bodies. It works on bytes and makes no string for a word that it has seen. */
import { LONGEST_WORD, stem } from "../Stem.ts";
import { foldLetters, spaced, withJoinedNumbers } from "../Words.ts";

const TABLE_BITS = 16;
const SPACE = 0x20;
/** Porter's rules leave at most two letters that the word did not have in that place. */
const NEW_LETTERS = 2;

const APART = 0;
const LETTER = 1;
const DIGIT = 2;
const KINDS = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte >= 0x80 || (byte >= 0x61 && byte <= 0x7a) ? LETTER : byte >= 0x30 && byte <= 0x39 ? DIGIT : APART,
);

export const makeBulkStemmer = () => {
  // For each place, two hashes that stand for a word, then its stem's length with the stem's last two letters.
  const table = new Int32Array(3 << TABLE_BITS);

  /** Stems the word in place and gives its new end. */
  const stemAt = (bytes: Buffer, start: number, end: number, first: number, second: number): number => {
    const place = 3 * (Math.imul(first, 0x9e3779b1) >>> (32 - TABLE_BITS));
    if (table[place] !== first || table[place + 1] !== second) {
      const found = stem(bytes.toString("latin1", start, end));
      const ending = ` ${found}`.slice(-NEW_LETTERS);
      table[place] = first;
      table[place + 1] = second;
      table[place + 2] = (found.length << 16) | (ending.charCodeAt(0) << 8) | ending.charCodeAt(1);
    }
    const known = table[place + 2] ?? 0;
    const stemEnd = start + (known >> 16);
    bytes[stemEnd - 2] = (known >> 8) & 0xff;
    bytes[stemEnd - 1] = known & 0xff;
    return stemEnd;
  };

  return (text: string): string => {
    const source = Buffer.from(`${spaced(withJoinedNumbers(foldLetters(text)))} `);
    const bytes = Buffer.allocUnsafe(2 * source.length);
    bytes[0] = SPACE;
    let written = 1;
    for (let at = 0; at < source.length;) {
      const kind = KINDS[source[at] ?? 0];
      if (kind === APART) {
        at++;
        continue;
      }
      const start = written;
      let first = 1;
      let second = 0;
      let bits = 0;
      for (let byte = source[at] ?? 0; KINDS[byte] === kind; byte = source[++at] ?? 0) {
        bytes[written++] = byte;
        first = Math.imul(first ^ byte, 0x01000193);
        second = (Math.imul(second, 31) + byte) | 0;
        bits |= byte;
      }
      const isEnglish = kind === LETTER && bits < 0x80 && written - start > 2 && written - start <= LONGEST_WORD;
      if (isEnglish) written = stemAt(bytes, start, written, first, second);
      bytes[written++] = SPACE;
    }
    return bytes.toString("utf8", 0, written);
  };
};
