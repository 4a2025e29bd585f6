/** Compares a saved draft with what was asked. Mail reports success for text and files that it has dropped. */
import type { Held } from "../../../../automation/scripts/composing/OutgoingMessage.ts";
import { keysOf } from "../../../../domain/Address.ts";
import { everyone } from "../../../../domain/Changes.ts";
import { type AttachmentInfo, type MessageContent, ownFiles } from "../../../../domain/Content.ts";
import { ComposeMismatch } from "../../../../domain/Errors.ts";

export interface Wanted {
  /** The text that was written into the message. */
  readonly text: string;
  /** Where Mail quotes the original itself, below `text`: what it says. */
  readonly quotedByMail?: string;
  /** Lines of the original that must not be there, since the host or the user has taken them out. */
  readonly withheld?: ReadonlyArray<string>;
  readonly files: ReadonlyArray<Pick<AttachmentInfo, "name" | "sizeBytes">>;
  /** The names of a forwarded message's files, of which Mail must add none to `files`. */
  readonly originalFiles?: ReadonlyArray<string>;
  /** The Message-ID that a reply must point to. */
  readonly inReplyTo?: string | undefined;
}

// Mail quotes scripted text and wraps it anew, and the reader drops what is invisible. U+FFFC stands for a file.
const LAYOUT = /[\s>\p{Cc}\p{Default_Ignorable_Code_Point}\ufffc]/gu;

export const squashed = (text: string) => text.toWellFormed().replace(LAYOUT, "").normalize("NFC");

const SAMPLED_LINES = 200;

const linesOf = (text: string) => text.split("\n").map(squashed).filter(Boolean);

/** Without the marks by which the reader shows tables and emphasis, which Mail's own quotation may not have. */
const unmarked = (text: string) => text.replace(/[|~^*_=-]/g, "");

/** Whether at least half of the text's first lines are there. */
export const holdsMostOf = (saved: MessageContent, text: string): boolean => {
  const held = squashed(unmarked(saved.text));
  const lines = linesOf(unmarked(text)).slice(0, SAMPLED_LINES);
  return lines.filter((line) => held.includes(line)).length * 2 >= lines.length;
};

// Mail shows a colon in a file's name as a slash, as the Finder does.
const fileKey = (name: string) => squashed(name).replaceAll(":", "/");

/** The lines of `original` that `text` lacks, as far as they are sampled. */
export const linesLeftOut = (original: string, text: string): ReadonlyArray<string> => {
  const [whole, lines] = [squashed(text), new Set(linesOf(text))];
  const differing = linesOf(original).filter((line) => !lines.has(line));
  return differing.slice(0, SAMPLED_LINES).filter((line) => !whole.includes(line));
};

export const compareFiles = (saved: MessageContent, { files, originalFiles = [] }: Wanted) => {
  const unclaimed = [...ownFiles(saved)];
  const missing = files.flatMap(({ name, sizeBytes }) => {
    const index = unclaimed.findIndex(
      (file) => fileKey(file.name) === fileKey(name) && (file.sizeBytes > 0 || sizeBytes === 0),
    );
    if (index < 0) return [name];
    unclaimed.splice(index, 1);
    return [];
  });
  const hasSurplus = unclaimed.some(({ name }) => originalFiles.some((other) => fileKey(other) === fileKey(name)));
  return { missing, hasSurplus };
};

/** Whether the copy goes to the people that Mail reported. Mail may add its automatic copy to the user. */
export const hasRecipientsOf = ({ headers }: MessageContent, held: Held, own: ReadonlySet<string>): boolean => {
  const saved = new Set(keysOf(everyone(headers)));
  const reported = new Set(keysOf(everyone(held)));
  return (
    keysOf([...held.to, ...held.cc]).every((key) => saved.has(key)) &&
    [...saved].every((key) => key === "" || reported.has(key) || own.has(key) || key === held.sender)
  );
};

export const mismatchIn = (
  saved: MessageContent,
  held: Held,
  wanted: Wanted,
  own: ReadonlySet<string>,
): ComposeMismatch | undefined => {
  const mismatch = (field: ComposeMismatch["field"], problem: string) =>
    new ComposeMismatch({ field, message: `The message that Mail saved ${problem}. Nothing was sent.` });
  const { missing, hasSurplus } = compareFiles(saved, wanted);
  const { from, inReplyTo } = saved.headers;
  if (held.sender !== "" && !keysOf(from).includes(held.sender)) return mismatch("sender", "has another sender");
  if (!hasRecipientsOf(saved, held, own)) return mismatch("recipients", "has other recipients than Mail reported");
  if (missing.length > 0) return mismatch("attachments", `lacks ${missing.map((name) => `"${name}"`).join(", ")}`);
  if (hasSurplus) return mismatch("attachments", "has files of the original that it should not have");
  const [found, text] = [squashed(saved.text), squashed(wanted.text)];
  const hasText =
    wanted.quotedByMail === undefined
      ? found.includes(text)
      : found.startsWith(text) && holdsMostOf(saved, wanted.quotedByMail);
  if (!hasText) return mismatch("body", "lacks the text");
  if (wanted.withheld?.some((line) => found.includes(line))) {
    return mismatch("body", "quotes parts of the original that were left out");
  }
  if (wanted.inReplyTo !== undefined && inReplyTo !== wanted.inReplyTo) {
    return mismatch("threading", "is not marked as an answer to the original");
  }
  return undefined;
};
