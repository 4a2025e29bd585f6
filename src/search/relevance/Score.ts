/**
 * How well one message fits a query. It is BM25 over fields, with what mail adds: the subject and people count for
 * more, quoted text for less, words that stand together for more, and bulk mail for less.
 */
import { groupBy } from "../../domain/Groups.ts";
import { isForward, normalizeSubject } from "../../domain/Subject.ts";
import { findIntroductions } from "../../mime/quotes/Introductions.ts";
import { KEPT } from "../index/KeptText.ts";
import { type Locator, locatorOf } from "../Occurrences.ts";
import { foldLetters } from "../Words.ts";
import type { Clue } from "./Clues.ts";

/** What one occurrence counts for, by where it stands. */
export const WEIGHT = { subject: 2, sender: 2, others: 0.7, own: 1, quoted: 0.25, file: 0.7 };
/** BM25's k1 and b, and the length of an ordinary message in characters. */
const [SATURATION, LENGTH_MATTERS, USUAL_LENGTH] = [1.4, 0.8, 1_500];
/** A text shorter than this gains no more by it, or a word in a short note would outweigh one in a subject. */
const SHORT_LENGTH = 700;
/** Words are counted only so far into a text, so a longer one loses no more by it. */
const LONG_LENGTH = KEPT.body;
const BULK = 0.9;
/** Two terms within this many characters stand together, the more so the closer they are. */
const NEAR = 80;
export const TOGETHER = 0.4;
const MOST_OCCURRENCES = 6;

/** Above 1, so that one telling word outweighs several vague ones. */
const RARITY_MATTERS = 1.3;
/** A score grows with the number of the query's parts that were found, to this power. */
const BREADTH_MATTERS = 0.35;

export const rarityOf = (holders: number, total: number): number =>
  Math.log(1 + (Math.max(0, total - holders) + 0.5) / (holders + 0.5)) ** RARITY_MATTERS;

/** From 0 towards 1: a word's tenth occurrence says less than its first. */
export const saturated = (occurrences: number): number => occurrences / (occurrences + SATURATION);

/** What an occurrence counts for in a text of this many characters. */
export const densityIn = (length: number): number =>
  1 / (1 - LENGTH_MATTERS + (LENGTH_MATTERS * Math.min(Math.max(length, SHORT_LENGTH), LONG_LENGTH)) / USUAL_LENGTH);

export const standingOf = (isBulk: boolean): number => (isBulk ? BULK : 1);

/** Little more than a way to settle ties, from 0 for the oldest mail to 1 for the newest. */
export const freshness = (place: number): number => 1 + 0.05 * place;

export interface Weighed extends Clue {
  /** The most that it adds to a score. */
  readonly worth: number;
}

export interface Candidate<C> {
  readonly subject: string;
  readonly sender: string;
  /** Recipients and file names. */
  readonly others: string;
  /** The text, or its start, and the length of all of it. */
  readonly text: string;
  readonly length: number;
  /** Whether a clue is known to be somewhere in the headers, in the whole text, or in an attachment. */
  readonly isInHeader: (clue: C) => boolean;
  readonly isInText: (clue: C) => boolean;
  readonly isInFile: (clue: C) => boolean;
  readonly isBulk: boolean;
}

const ownAndQuoted = ({ subject, text }: Candidate<never>): readonly [own: string, quoted: string] => {
  const isAnswer = normalizeSubject(subject).length < subject.trim().length && !isForward(subject);
  if (!isAnswer) return [text, ""];
  const lines = text.split("\n");
  const isMarked = (line: string) => line.startsWith(">");
  // Outlook marks no line: all below its "From:" block is quoted.
  const start = lines.some(isMarked) ? -1 : findIntroductions(lines.map((line) => line.trim())).indexOf(true);
  const isQuoted = (line: string, at: number) => (start < 0 ? isMarked(line) : at >= start);
  return [lines.filter((line, at) => !isQuoted(line, at)).join("\n"), lines.filter(isQuoted).join("\n")];
};

const placesIn = (folded: string, locators: ReadonlyArray<Locator>): ReadonlyArray<number> => {
  const places: Array<number> = [];
  for (const locate of locators) places.push(...locate(folded, MOST_OCCURRENCES - places.length));
  return places;
};

/** From 0 to 1: how close some places come to those of any other clue. Overlapping pieces of one word do not count. */
const closeness = (places: ReadonlyArray<number>, others: ReadonlyArray<ReadonlyArray<number>>): number => {
  let nearest = NEAR;
  for (const place of places) {
    for (const ofOne of others) {
      for (const at of ofOne) if (Math.abs(at - place) > 1) nearest = Math.min(nearest, Math.abs(at - place));
    }
  }
  return 1 - nearest / NEAR;
};

/** Prepares the clues once, for any number of candidates. */
export const scorerFor = <C extends Weighed>(clues: ReadonlyArray<C>) => {
  const sought = clues.map((clue) => ({ clue, locators: clue.forms.map(locatorOf) }));

  return (candidate: Candidate<C>): number => {
    const [ownText, quotedText] = ownAndQuoted(candidate);
    const density = densityIn(candidate.length - quotedText.length);
    const texts = [candidate.subject, candidate.sender, candidate.others, ownText, quotedText].map(foldLetters);

    const found = sought.flatMap(({ clue, locators }) => {
      const [subject = [], sender = [], others = [], own = [], quoted = []] = texts.map((text) =>
        placesIn(text, locators),
      );
      const seen = own.length * WEIGHT.own + quoted.length * WEIGHT.quoted;
      const occurrences =
        (seen || Number(candidate.isInText(clue)) * WEIGHT.own) * density +
        Math.sign(subject.length) * WEIGHT.subject +
        Math.sign(sender.length) * WEIGHT.sender +
        Number(others.length > 0 || (subject.length + sender.length === 0 && candidate.isInHeader(clue))) *
          WEIGHT.others +
        Number(candidate.isInFile(clue)) * WEIGHT.file;
      return occurrences === 0 ? [] : { part: clue.part, score: clue.worth * saturated(occurrences), own, subject };
    });

    const best = [...groupBy(found, ({ part }) => part).values()].map((ofPart) =>
      ofPart.reduce((a, b) => (b.score > a.score ? b : a)),
    );
    const score = best.reduce((sum, one) => {
      const closenessIn = (field: "own" | "subject") =>
        closeness(
          one[field],
          best.filter((other) => other !== one).map((other) => other[field]),
        );
      return sum + one.score * (1 + TOGETHER * Math.max(closenessIn("own"), closenessIn("subject")));
    }, 0);
    return score * best.length ** BREADTH_MATTERS * standingOf(candidate.isBulk);
  };
};

/** What a message counts for behind so many of its thread. The second is often the one that was meant, the fifth seldom. */
const shareBehind = (better: number): number => 0.96 ** (better ** 2);

export interface Scored {
  readonly score: number;
  readonly thread: string | number;
}

/** Best first, with no thread filling the page. Equal ones keep their order. */
export const inOrderOfScore = <A extends Scored>(hits: ReadonlyArray<A>): ReadonlyArray<A> => {
  const counts = new Map<Scored["thread"], number>();
  return hits
    .toSorted((a, b) => b.score - a.score)
    .map((hit) => {
      const better = counts.get(hit.thread) ?? 0;
      counts.set(hit.thread, better + 1);
      return { hit, score: hit.score * shareBehind(better) };
    })
    .toSorted((a, b) => b.score - a.score)
    .map(({ hit }) => hit);
};
