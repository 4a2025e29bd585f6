/**
 * How well one message fits a query. It is BM25 over fields, with what mail adds: the subject and people count for
 * more, quoted text for less, words that stand together for more, and bulk mail for less.
 */
import { normalizeSubject } from "../../domain/Subject.ts";
import { findIntroductions } from "../../mime/quotes/Introductions.ts";
import { locatorOf } from "../Occurrences.ts";
import type { Term } from "../Term.ts";
import { foldLetters } from "../Words.ts";

/** What one occurrence counts for, by where it stands. */
export const WEIGHT = { subject: 2, sender: 2, others: 0.7, own: 1, quoted: 0.25, file: 0.7 };
/** BM25's k1 and b, and the length of an ordinary message in characters. */
const [SATURATION, LENGTH_MATTERS, USUAL_LENGTH] = [1.2, 0.5, 1_500];
/** A text shorter than this gains no more by it, or a word in a short note would outweigh one in a subject. */
const SHORT_LENGTH = 700;
const BULK = 0.9;
/** Two terms within this many characters stand together, the more so the closer they are. */
const NEAR = 80;
const TOGETHER = 0.5;
const MOST_OCCURRENCES = 6;

/** Above 1, so that one telling word outweighs several vague ones. */
const RARITY_MATTERS = 1.3;

export const rarityOf = (holders: number, total: number): number =>
  Math.log(1 + (Math.max(0, total - holders) + 0.5) / (holders + 0.5)) ** RARITY_MATTERS;

/** From 0 towards 1: a word's tenth occurrence says less than its first. */
export const saturated = (occurrences: number): number => occurrences / (occurrences + SATURATION);

/** What an occurrence counts for in a text of this many characters. */
export const densityIn = (length: number): number =>
  1 / (1 - LENGTH_MATTERS + (LENGTH_MATTERS * Math.max(length, SHORT_LENGTH)) / USUAL_LENGTH);

export const standingOf = (isBulk: boolean): number => (isBulk ? BULK : 1);

/** Little more than a way to settle ties, from 0 for the oldest mail to 1 for the newest. */
export const freshness = (place: number): number => 1 + 0.05 * place;

export interface Candidate {
  readonly subject: string;
  readonly sender: string;
  /** Recipients and file names. */
  readonly others: string;
  /** The text, or its start, and the length of all of it. */
  readonly text: string;
  readonly length: number;
  /** Whether a term, given by its index, is known to be somewhere in the whole text, or in an attachment. */
  readonly isInText: (term: number) => boolean;
  readonly isInFile: (term: number) => boolean;
  readonly isBulk: boolean;
}

const ownAndQuoted = ({ subject, text }: Candidate): readonly [own: string, quoted: string] => {
  const isAnswer = normalizeSubject(subject).length < subject.trim().length && !/^\s*(?:fwd?|转发|轉寄)/i.test(subject);
  if (!isAnswer) return [text, ""];
  const lines = text.split("\n");
  const isMarked = (line: string) => line.startsWith(">");
  // Outlook marks no line: all below its "From:" block is quoted.
  const start = lines.some(isMarked) ? -1 : findIntroductions(lines.map((line) => line.trim())).indexOf(true);
  const isQuoted = (line: string, at: number) => (start < 0 ? isMarked(line) : at >= start);
  return [lines.filter((line, at) => !isQuoted(line, at)).join("\n"), lines.filter(isQuoted).join("\n")];
};

/** From 0 to 1: how close a term comes to any other. Overlapping pieces of one word do not count. */
const closeness = (placesByTerm: ReadonlyArray<ReadonlyArray<number>>, term: number): number => {
  let nearest = NEAR;
  for (const place of placesByTerm[term] ?? []) {
    placesByTerm.forEach((others, other) => {
      for (const at of others) {
        if (other !== term && Math.abs(at - place) > 1) nearest = Math.min(nearest, Math.abs(at - place));
      }
    });
  }
  return 1 - nearest / NEAR;
};

/** Prepares the terms once, for any number of candidates. */
export const scorerFor = (terms: ReadonlyArray<Term>, rarities: ReadonlyArray<number>) => {
  const locators = terms.map(locatorOf);
  const placesIn = (text: string) => {
    const folded = foldLetters(text);
    return locators.map((locate) => locate(folded, MOST_OCCURRENCES));
  };

  return (candidate: Candidate): number => {
    const [ownText, quotedText] = ownAndQuoted(candidate);
    const [subject, sender, others] = [
      placesIn(candidate.subject),
      placesIn(candidate.sender),
      placesIn(candidate.others),
    ];
    const [own, quoted] = [placesIn(ownText), placesIn(quotedText)];
    const density = densityIn(candidate.length - quotedText.length);
    const score = rarities.reduce((sum, rarity, term) => {
      const count = (places: typeof own) => places[term]?.length ?? 0;
      const seen = count(own) * WEIGHT.own + count(quoted) * WEIGHT.quoted;
      const occurrences =
        (seen || Number(candidate.isInText(term)) * WEIGHT.own) * density +
        Math.sign(count(subject)) * WEIGHT.subject +
        Math.sign(count(sender)) * WEIGHT.sender +
        Math.sign(count(others)) * WEIGHT.others +
        Number(candidate.isInFile(term)) * WEIGHT.file;
      const together = Math.max(closeness(own, term), closeness(subject, term));
      return sum + rarity * saturated(occurrences) * (1 + TOGETHER * together);
    }, 0);
    return score * standingOf(candidate.isBulk);
  };
};

/** Each further message of a thread counts for this much of the one before. */
const SAME_THREAD = 0.75;

export interface Scored {
  readonly score: number;
  readonly thread: string | number;
}

/** Best first, with no thread filling the page. Equal ones keep their order. */
export const inOrderOfScore = <A extends Scored>(hits: ReadonlyArray<A>): ReadonlyArray<A> => {
  const shares = new Map<Scored["thread"], number>();
  return hits
    .toSorted((a, b) => b.score - a.score)
    .map((hit) => {
      const share = shares.get(hit.thread) ?? 1;
      shares.set(hit.thread, share * SAME_THREAD);
      return { hit, score: hit.score * share };
    })
    .toSorted((a, b) => b.score - a.score)
    .map(({ hit }) => hit);
};
