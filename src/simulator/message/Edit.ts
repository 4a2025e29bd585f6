/** A saved draft as Mail saves it again after the user has changed it by hand. */
import { asHtml, buildMessage, type MessageFields, placeholderFor } from "./Build.ts";
import { addressesIn, bodyOfType, decodedBody, header, messageIdsIn, type ParsedMessage, plainText } from "./Parse.ts";
import { decodeWords } from "./Words.ts";

export interface DraftEdit extends Pick<MessageFields, "to" | "cc" | "bcc" | "subject"> {
  /** Replaces the whole body. */
  readonly text?: string;
  /** A line typed at the top. */
  readonly addText?: string;
  /** Formatted text typed at the top, such as `<b>Urgent</b>`. */
  readonly addHtml?: string;
  readonly addFiles?: MessageFields["files"];
}

/** The threading survives, the Message-ID does not, and the plain part is empty as in any draft. */
export const editedDraft = (
  draft: ParsedMessage,
  { text, addText = "", addHtml = "", addFiles = [], ...headers }: DraftEdit,
): Buffer => {
  const added = addFiles.map((file) => ({ ...file, inline: true, contentId: crypto.randomUUID() }));
  const typed = [asHtml(addText), addHtml, ...added.map(({ contentId }) => placeholderFor(contentId))];
  const kept = draft.leaves.flatMap((part) => {
    const contentId = header(part, "content-id") || crypto.randomUUID();
    const { fileName: name, type } = part;
    return name === undefined ? [] : { name, type, content: decodedBody(part), inline: true, contentId };
  });
  const html =
    (text === undefined ? bodyOfType(draft, "text/html") : undefined) ??
    `<html><head></head><body dir="auto">${asHtml(text ?? plainText(draft))}</body></html>`;
  const [inReplyTo = ""] = messageIdsIn(draft, "in-reply-to");
  const fields = {
    from: addressesIn(draft, "from"),
    to: addressesIn(draft, "to"),
    cc: addressesIn(draft, "cc"),
    bcc: addressesIn(draft, "bcc"),
    subject: decodeWords(header(draft.root, "subject")),
    ...headers,
    inReplyTo,
    references: messageIdsIn(draft, "references"),
    text: "",
    html: html.replace(
      /^(?:.*?<body\b[^>]*>)?/is,
      (start) => start + typed.map((it) => it && `<div>${it}</div>`).join(""),
    ),
    files: [...kept, ...added],
    filesInHtml: true,
  };
  return buildMessage(fields, new Date());
};
