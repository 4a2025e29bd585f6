/** Which file of a message a caller means. */
import * as Effect from "effect/Effect";
import type { AttachmentInfo, MessageContent } from "../../domain/Content.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import { nameKey } from "../../domain/NameKey.ts";

const MOST_NAMED = 50;

interface Choice {
  readonly attachment: AttachmentInfo;
  /** Of a file inside the attachment; empty for the attachment itself. */
  readonly path: string;
}

/** A part number wins over a name, so that every file can be reached whatever the others are called. */
const matching = ({ attachments, unshown = [] }: MessageContent, wanted: string) => {
  const numbered = [...unshown, ...attachments].filter(({ part }) => part === wanted.trim());
  return numbered.length > 0 ? numbered : attachments.filter(({ name }) => nameKey(name) === nameKey(wanted));
};

/** A name can hold a slash too, so the longest start of `wanted` that names an attachment counts. */
const choices = (content: MessageContent, wanted: string): ReadonlyArray<Choice> => {
  const slashes = Array.from(wanted.slice(0, 500).matchAll(/[/\\]/g), ({ index }) => index);
  for (const end of [wanted.length, ...slashes.reverse()]) {
    const matches = matching(content, wanted.slice(0, end));
    if (matches.length > 0) return matches.map((attachment) => ({ attachment, path: wanted.slice(end + 1) }));
  }
  return [];
};

/** Leaves out the pictures that the text shows, such as a logo, unless there is nothing else. */
const attachedFiles = ({ attachments, html = "" }: MessageContent) => {
  const isShown = ({ mimeType, contentId }: AttachmentInfo) =>
    mimeType.startsWith("image/") && contentId !== undefined && html.includes(`cid:${contentId}`);
  return attachments.every(isShown) ? attachments : attachments.filter((file) => !isShown(file));
};

export const chooseAttachment = (content: MessageContent, wanted: string | undefined) => {
  const { attachments } = content;
  const found =
    wanted === undefined
      ? attachedFiles(content).map((attachment) => ({ attachment, path: "" }))
      : choices(content, wanted);
  const [only] = found;
  if (only !== undefined && found.length === 1) return Effect.succeed(only);
  const list = (files: ReadonlyArray<AttachmentInfo>) =>
    files
      .slice(0, MOST_NAMED)
      .map(({ name, part }) => `"${name}" (part ${part})`)
      .join(", ") + (files.length > MOST_NAMED ? ` and ${files.length - MOST_NAMED} more` : "");
  const message =
    only === undefined
      ? `The message has no such attachment. It has ${list(attachments) || "none"}.`
      : `Several attachments could be meant; give the part of one: ${list(found.map(({ attachment }) => attachment))}.`;
  return Effect.fail(new InvalidInput({ message }));
};
