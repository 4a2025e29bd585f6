/** Splits a saved draft into the writer's words and the quoted original, both as plain text. */
import type { MessageContent } from "../../domain/Content.ts";
import type { Budget } from "../Budget.ts";
import { damageIn } from "./DraftBody.ts";
import { type Line, linesOfHtml } from "./DraftLines.ts";
import { quotableOf } from "./Quotable.ts";

export interface PlainDraftInput {
  readonly content: MessageContent;
  /** For a reply or forward: what the line that introduces the original is likely to hold. */
  readonly introduction: string | undefined;
}

export interface Part {
  readonly text: string;
  /** What of it plain text would lose. */
  readonly hasFormatting: boolean;
  readonly hasPictures: boolean;
}

export interface PlainDraft {
  readonly words: Part;
  readonly quotation: Part;
  /**
   * The quotation up to the last line that the writer has put between or below its lines, or empty. The quoted lines
   * are included, since a writer's own words can look like them.
   */
  readonly answers: string;
  /** Why it was not read whole. */
  readonly damage: string | undefined;
}

const isQuoted = (line: string) => line.startsWith(">");
const isFilled = (line: string) => line.trim() !== "";

/** In every language, the line that introduces a quotation ends with a colon. */
const quotationStart = (lines: ReadonlyArray<string>, mark: string): number => {
  const filled = lines.flatMap((line, at) => (isFilled(line) ? [{ line, at }] : []));
  const introductions = filled.filter(
    ({ line }, index) => /[:：]\s*$/.test(line) && (isQuoted(line) || isQuoted(filled[index + 1]?.line ?? "")),
  );
  const trailing = filled[filled.findLastIndex(({ line }) => !isQuoted(line)) + 1];
  return (introductions.find(({ line }) => line.includes(mark)) ?? introductions[0] ?? trailing)?.at ?? lines.length;
};

const joined = (lines: ReadonlyArray<string>) =>
  lines
    .slice(Math.max(0, lines.findIndex(isFilled)))
    .join("\n")
    .trimEnd();

const plainLines = (text: string): ReadonlyArray<Line> =>
  text.split("\n").map((line) => ({ text: line, isFormatted: false, fonts: new Set(), picture: undefined }));

export const plainDraftOf = ({ content, introduction }: PlainDraftInput, budget: Budget): PlainDraft => {
  const lines = (content.passages ?? [content]).flatMap(({ text, html }) => {
    budget.count((html ?? text).length * 300);
    return html === undefined ? plainLines(text) : linesOfHtml(html, content.attachments, budget);
  });
  const texts = lines.map(({ text }) => text);
  const [first, last] = [texts.findIndex(isFilled), texts.findLastIndex(isFilled)];
  const part = (from: number, to: number): Part => {
    const some = lines.slice(from, to);
    return {
      text: joined(texts.slice(from, to)),
      hasFormatting: some.some((line) => line.isFormatted) || new Set(some.flatMap(({ fonts }) => [...fonts])).size > 1,
      // Above or below all of the text, an attached picture has no place to lose.
      hasPictures: some.some(
        ({ picture }, at) => picture === "placed" || (picture && from + at > first && from + at < last),
      ),
    };
  };
  const start = introduction === undefined ? lines.length : quotationStart(texts, introduction);
  const quotation = part(start, lines.length);
  // Somebody else's HTML needs the reader that keeps link targets and leaves out hidden text.
  const readable = quotation.hasFormatting ? quotableOf(content, budget).text.split("\n") : undefined;
  const text = readable ? joined(readable.slice(quotationStart(readable, introduction ?? ""))) : quotation.text;
  const lastAnswer = texts.findLastIndex((line) => isFilled(line) && !isQuoted(line));
  const isCut = budget.isSpent || (text === "" && quotation.text !== "");
  return {
    words: part(0, start),
    quotation: { ...quotation, text },
    answers: lastAnswer > start ? joined(texts.slice(start, lastAnswer + 1)) : "",
    damage: isCut ? "its HTML is too complex" : damageIn(content),
  };
};
