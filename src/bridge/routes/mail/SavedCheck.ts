/** Compares a saved draft with what was asked. Mail reports success for text and files that it has dropped. */
import type { Held } from "../../../automation/scripts/composing/OutgoingMessage.ts";
import { type Address, addressKey } from "../../../domain/Address.ts";
import { type AttachmentInfo, type MessageContent, ownFiles } from "../../../domain/Content.ts";
import { ComposeMismatch } from "../../../domain/Errors.ts";

export interface Wanted {
  readonly text: string;
  /** False where Mail lays the text out itself, as in a forward that is left untouched. */
  readonly verbatim: boolean;
  readonly files: ReadonlyArray<Pick<AttachmentInfo, "name" | "sizeBytes">>;
  /** The Message-ID that a reply must point to. */
  readonly inReplyTo: string | undefined;
}

// Mail quotes scripted text and wraps it anew, and the reader drops what is invisible. U+FFFC stands for a file.
const LAYOUT = /[\s>\p{Cc}\p{Default_Ignorable_Code_Point}\ufffc]/gu;

const squashed = (text: string) => text.toWellFormed().replace(LAYOUT, "").normalize("NFC");

const SAMPLED_LINES = 200;

/** Whether at least half of the text's first lines are there. */
export const holdsMostOf = (saved: MessageContent, text: string): boolean => {
  const held = squashed(saved.text);
  const lines = text.split("\n").map(squashed).filter(Boolean).slice(0, SAMPLED_LINES);
  return lines.filter((line) => held.includes(line)).length * 2 >= lines.length;
};

// Mail shows a colon in a file's name as a slash, as the Finder does.
const fileKey = (name: string) => squashed(name).replaceAll(":", "/");

export const missingFiles = (saved: MessageContent, wanted: Wanted): ReadonlyArray<string> => {
  const unclaimed = [...ownFiles(saved)];
  return wanted.files.flatMap(({ name, sizeBytes }) => {
    const index = unclaimed.findIndex(
      (file) => fileKey(file.name) === fileKey(name) && (file.sizeBytes > 0 || sizeBytes === 0),
    );
    if (index < 0) return [name];
    unclaimed.splice(index, 1);
    return [];
  });
};

const keysOf = (people: ReadonlyArray<Address>) => new Set(people.map(({ address }) => addressKey(address)));

/** Whether the copy goes to the people that Mail reported. Mail may add its automatic copy to the user. */
export const hasRecipientsOf = ({ headers }: MessageContent, held: Held, own: ReadonlySet<string>): boolean => {
  const saved = keysOf([...headers.to, ...headers.cc, ...headers.bcc]);
  const reported = keysOf([...held.to, ...held.cc, ...held.bcc]);
  return (
    [...keysOf([...held.to, ...held.cc])].every((key) => saved.has(key)) &&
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
  const missing = missingFiles(saved, wanted);
  const { from, inReplyTo } = saved.headers;
  if (held.sender !== "" && !keysOf(from).has(held.sender)) return mismatch("sender", "has another sender");
  if (!hasRecipientsOf(saved, held, own)) return mismatch("recipients", "has other recipients than Mail reported");
  if (missing.length > 0) return mismatch("attachments", `lacks ${missing.map((name) => `"${name}"`).join(", ")}`);
  const hasText = wanted.verbatim
    ? squashed(saved.text).includes(squashed(wanted.text))
    : holdsMostOf(saved, wanted.text);
  if (!hasText) return mismatch("body", "lacks the text");
  if (wanted.inReplyTo !== undefined && inReplyTo !== wanted.inReplyTo) {
    return mismatch("threading", "is not marked as an answer to the original");
  }
  return undefined;
};
