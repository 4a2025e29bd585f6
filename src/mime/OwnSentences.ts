/** The sentences that the writer of a message wrote: not what it quotes, nor a marked signature. */
import { findIntroductions } from "./quotes/Introductions.ts";

const isQuoted = (line: string) => line.startsWith(">");

/** Mail wraps a body that a script has set in one level of quotation. */
const unwrapped = (lines: ReadonlyArray<string>) =>
  lines.every(isQuoted) ? lines.map((line) => line.slice(1).trim()) : lines;

const ownLines = (text: string): ReadonlyArray<string> => {
  const lines = unwrapped(text.split("\n").flatMap((line) => (/[^\s>]/.test(line) ? line.trim() : [])));
  const introduces = findIntroductions(lines);
  // Own text can follow a marked quotation, but nothing shows where an unmarked one, or a signature, ends.
  const end = lines.findIndex(
    (line, at) => line === "--" || (introduces[at - 1] === true && !introduces[at] && !isQuoted(line)),
  );
  return lines.slice(0, end < 0 ? undefined : end).filter((line, at) => !isQuoted(line) && !introduces[at]);
};

export const ownSentences = (text: string): ReadonlyArray<string> =>
  ownLines(text)
    .join("\n")
    .replace(/\b(?:https?:\/\/|www\.)[^\s，。？！]*[\w/=]/g, "…")
    // A line that starts in lower case goes on with a sentence that the mailer wrapped.
    .replace(/ *\n(?=\p{Ll})/gu, " ")
    .split(/\n|(?<=[.?!])\s+|(?<=[。？！])(?![”）！？])|(?<=\?)(?=\p{sc=Han})/u)
    .map((sentence) => sentence.trim());
