/** An outgoing message as the MIME that Mail saves or sends. */
import { readFileSync } from "node:fs";
import { privatePath } from "../disk/Files.ts";
import { asHtml, buildMessage, placeholderFor, quoted } from "../message/Build.ts";
import { type ParsedMessage, parseMessage } from "../message/Parse.ts";
import { recipientsOf, senderOf } from "./Compose.ts";
import type { Mail } from "./Mail.ts";
import type { Outgoing, OutgoingFile, Save } from "./State.ts";

// This markup, and a draft's layout, are as danielhopkins/apple-tools shows them from macOS 27.
const WRAPPER_START =
  '<div class="Apple-Mail-URLShareUserContentTopClass"><br></div>' +
  '<div class="Apple-Mail-URLShareWrapperClass" style="position: relative !important;">' +
  '<blockquote type="cite" style="border-left-style: none; color: inherit; padding: inherit; margin: inherit;">';

const placeholderOf = ({ copy }: OutgoingFile) => placeholderFor(copy);

/** Mail wraps any text that a script wrote as a quotation. */
const bodyOf = ({ editorText, original }: Outgoing, shown: ReadonlyArray<OutgoingFile>) => {
  const quote = original?.quote ?? "";
  const above = shown.filter(({ aboveText }) => aboveText).map(placeholderOf);
  const below = shown.filter(({ aboveText }) => !aboveText).map(placeholderOf);
  const written = [...above, asHtml(editorText), ...below].join("");
  const wrapper = written && `${WRAPPER_START}${written}</blockquote></div>`;
  return {
    text: [editorText && quoted(editorText), quote].filter(Boolean).join("\n\n"),
    html: `<html aria-label="message body"><head></head><body dir="auto">${wrapper}${asHtml(quote)}</body></html>`,
  };
};

/**
 * The message as it stood at a moment: a file that had not loaded by then is left out.
 * A draft's plain part is empty, and its files are resources of its HTML.
 */
export const render = (mail: Mail, outgoing: Outgoing, moment: number, by: Save["kind"] | "send"): ParsedMessage => {
  const asDraft = by !== "send";
  const { original } = outgoing;
  const files = [...(original?.files ?? []), ...outgoing.files].filter(({ loadedAt }) => loadedAt <= moment);
  const fields = {
    from: senderOf(mail, outgoing),
    to: recipientsOf(mail, outgoing, "to"),
    cc: recipientsOf(mail, outgoing, "cc"),
    bcc: recipientsOf(mail, outgoing, "bcc"),
    subject: outgoing.subject,
    ...bodyOf(outgoing, asDraft ? files : []),
    ...(asDraft && { text: "", filesInHtml: true }),
    ...(asDraft && by !== "save" && { headers: { "X-Apple-Auto-Saved": "1" } }),
    files: files.map((file) => ({
      ...file,
      inline: true,
      ...(asDraft && { contentId: file.copy }),
      content: readFileSync(privatePath(mail.library, "attached", file.copy)),
    })),
    ...(original?.mode === "reply" &&
      original.messageId !== "" && {
        inReplyTo: original.messageId,
        references: [...original.references, original.messageId],
      }),
  };
  return parseMessage(buildMessage(fields, new Date()));
};
