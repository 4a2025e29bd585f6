/**
 * Reduces each message of a thread to what it adds. A line goes only if an earlier message holds all of it;
 * looking quoted merely settles whether a short repetition is a quote or was really said again.
 */
import { page } from "./Paging.ts";
import { Earlier, keyOf, type Place } from "./quotes/Earlier.ts";
import { findIntroductions } from "./quotes/Introductions.ts";

/** A line that says something. */
interface Line {
  readonly index: number;
  readonly content: string;
  readonly key: string;
  /** Where the key starts among the joined keys of its message. */
  readonly at: number;
  /** The number of quote marks. */
  readonly depth: number;
  readonly startsParagraph: boolean;
  readonly introduces: boolean;
  /** Marked as a quote, or somewhere below an introduction. */
  readonly looksQuoted: boolean;
  repeats: boolean;
  dropped: boolean;
}

const QUOTE_MARKS = /^(?:[ \t]{0,8}>){1,200}/;
/** From this weight on, a repetition is no coincidence. */
const LONG = 48;
const MAX_REMINDER = 40;
/** The rest of a longer message is kept as it is. */
const MAX_LINES = 50_000;

/** About the same for the same meaning, in letters or in Chinese characters. */
const weightOf = (lines: ReadonlyArray<Line>): number =>
  lines.reduce((sum, { key }) => sum + Buffer.byteLength(key), 0);

const parse = (raw: ReadonlyArray<string>, earlier: Earlier): Array<Line> => {
  const marks = raw.map((text) => QUOTE_MARKS.exec(text)?.[0] ?? "");
  const contents = raw.map((text, index) => text.slice(marks[index]?.length).trim());
  const depths = marks.map((mark) => mark.split(">").length - 1);
  const introductions = findIntroductions(contents, { opensMessage: (line) => earlier.opens(line), depths });
  const lines: Array<Line> = [];
  let at = 0;
  let introduced = false;
  contents.forEach((content, index) => {
    const key = keyOf(content);
    const introduces = introductions[index] === true;
    if (key === "" && !introduces) return;
    const depth = depths[index] ?? 0;
    const previous = lines.at(-1);
    // Where quotes are marked, what follows them unmarked is the sender's own again.
    if (previous && depth < previous.depth) introduced = false;
    introduced ||= introduces;
    const startsParagraph = previous?.index !== index - 1;
    const looksQuoted = introduced || depth > 0;
    lines.push({
      index,
      content,
      key,
      at,
      depth,
      startsParagraph,
      introduces,
      looksQuoted,
      repeats: false,
      dropped: false,
    });
    at += key.length;
  });
  return lines;
};

/** A "Yes" typed into an unmarked quote may have been said before, but not between these two lines. */
const isInsertion = (before: Line | undefined, line: Line, following: Line | undefined, after: Place): boolean =>
  line.looksQuoted &&
  line.depth === 0 &&
  before?.repeats === true &&
  !before.introduces &&
  !line.introduces &&
  weightOf([line]) < LONG &&
  !(following && after.text.startsWith(following.key, after.at));

/** A quote runs on from where its last line ended, so most lines need no look-up, and short ones need no anchor. */
const markRepeats = (lines: ReadonlyArray<Line>, text: string, earlier: Earlier): void => {
  let next: Place | undefined;
  lines.forEach((line, index) => {
    const runsOn = next?.text.startsWith(line.key, next.at) === true;
    const place = runsOn ? next : earlier.find(line.key, (length) => text.slice(line.at, line.at + length));
    if (place === undefined) return;
    const after = { text: place.text, at: place.at + line.key.length };
    if (!runsOn && isInsertion(lines[index - 1], line, lines[index + 1], after)) return;
    line.repeats = true;
    next = after;
  });
};

const groups = (lines: ReadonlyArray<Line>, splits: (before: Line, line: Line) => boolean): Array<Array<Line>> => {
  const found: Array<Array<Line>> = [];
  lines.forEach((line, index) => {
    const before = lines[index - 1];
    if (before === undefined || splits(before, line)) found.push([line]);
    else found.at(-1)?.push(line);
  });
  return found;
};

const paragraphsOf = (lines: ReadonlyArray<Line>) => groups(lines, (_, line) => line.startsParagraph);
const allRepeat = (lines: ReadonlyArray<Line>): boolean => lines.every((line) => line.repeats);

const drop = (lines: ReadonlyArray<Line>): void => {
  for (const line of lines) line.dropped = true;
};

/** A block is a stretch of one quoting depth with no introduction in it. */
const dropRepeats = (block: ReadonlyArray<Line>): void => {
  const quoted = block[0]?.looksQuoted === true;
  if (quoted && allRepeat(block)) return drop(block);
  // The sender's own text goes only in whole paragraphs, such as a signature: a hole would change a sentence.
  let run: Array<Line> = [];
  for (const unit of [...(quoted ? block.map((line) => [line]) : paragraphsOf(block)), undefined]) {
    if (unit !== undefined && allRepeat(unit)) {
      for (const line of unit) run.push(line);
      continue;
    }
    if (weightOf(run) >= LONG) drop(run);
    run = [];
  }
};

/** "Thanks" at the top is said again, even above a repeated signature or inside the quote that Mail wraps it in. */
const keepShortOpening = (lines: ReadonlyArray<Line>, firstBlock: ReadonlyArray<Line>): void => {
  const [opening = []] = paragraphsOf(firstBlock);
  const [first] = opening;
  if (first === undefined || first.introduces) return;
  const addsNothing = lines.every((line) => line.dropped);
  if (first.depth > 0 && !addsNothing) return;
  const kept = weightOf(opening) < LONG ? opening : addsNothing && weightOf([first]) < LONG ? [first] : [];
  for (const line of kept) line.dropped = false;
};

/** With several answers between quotes, the last words of each quote say which question is meant. */
const remindersOf = (lines: ReadonlyArray<Line>): Map<number, string> => {
  const answered = lines.filter((line, index) => {
    const next = lines[index + 1];
    if (!line.dropped || !line.looksQuoted || next === undefined || next.dropped || next.introduces) return false;
    return line.depth === 0 || next.depth < line.depth;
  });
  const reminder = ({ content }: Line): string => {
    const length = Math.min(MAX_REMINDER, Math.ceil(content.length * 0.6));
    const tail = content.slice(page(content, 0, content.length - length).text.length);
    return `> …${tail.replace(/^\w* (?=.)/, "")}`;
  };
  return new Map(answered.length > 1 ? answered.map((line) => [line.index, reminder(line)]) : []);
};

const render = (raw: ReadonlyArray<string>, lines: ReadonlyArray<Line>): string => {
  const reminders = remindersOf(lines);
  const kept: Array<string> = [];
  lines.forEach((line, index) => {
    const before = lines[index - 1];
    if (line.dropped) {
      const reminder = reminders.get(line.index);
      if (reminder !== undefined) kept.push("", reminder);
      return;
    }
    // What lies between two kept lines stays as it was; a removed stretch leaves one blank line.
    if (before?.dropped && !reminders.has(before.index)) kept.push("");
    const from = before?.dropped ? line.index : (before?.index ?? -1) + 1;
    kept.push(raw.slice(from, line.index + 1).join("\n"));
  });
  return [...kept, ...raw.slice(MAX_LINES)].join("\n").replace(/^\n+/, "");
};

/** For the bodies of a thread, oldest first: what each one adds. */
export const newTextOf = (bodies: ReadonlyArray<string>): Array<string> => {
  const earlier = new Earlier();
  return bodies.map((body, position) => {
    const raw = body.split(/\r?\n/);
    const lines = parse(raw.slice(0, MAX_LINES), earlier);
    const text = lines.map(({ key }) => key).join("");
    markRepeats(lines, text, earlier);

    const blocks = groups(lines, (a, b) => a.introduces !== b.introduces || (!b.introduces && a.depth !== b.depth));
    for (const block of blocks) if (!block[0]?.introduces) dropRepeats(block);
    blocks.forEach((block, index) => {
      // An introduction goes with the text that it introduces.
      if (block[0]?.introduces && (blocks[index + 1]?.[0]?.dropped ?? allRepeat(block))) drop(block);
    });
    keepShortOpening(lines, blocks[0] ?? []);

    if (position < bodies.length - 1) {
      earlier.texts.push(text);
      for (const line of lines) if (!line.repeats || !line.dropped) earlier.add(text, line.at, line.content);
    }
    return lines.some((line) => line.dropped) ? render(raw, lines) : body;
  });
};
