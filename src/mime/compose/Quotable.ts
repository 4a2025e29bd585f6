/** The body of a message, made fit to be quoted in another. */
import type { AttachmentInfo, MessageContent } from "../../domain/Content.ts";
import type { Budget } from "../Budget.ts";
import { cleanHtml } from "./CleanHtml.ts";
import { textToHtml } from "./TextHtml.ts";

export interface Quotable {
  /** With the target after each link. */
  readonly text: string;
  readonly html: string;
  /** The files that `html` shows, under the ids that it gives them. */
  readonly pictures: ReadonlyArray<AttachmentInfo>;
  readonly notes: ReadonlyArray<string>;
}

const CUT = "The original's HTML is too large or complex to copy in full, so only its start is quoted.";

export const quotableOf = (content: MessageContent, budget: Budget): Quotable => {
  const cleaned = (content.passages ?? [content]).map(({ text, html }) => {
    budget.count((html ?? text).length * 100);
    return html === undefined
      ? { text, html: textToHtml(text), pictures: [], isCut: false }
      : cleanHtml(html, content.attachments, budget);
  });
  return {
    text: cleaned.flatMap(({ text }) => text || []).join("\n\n") || content.text,
    html: cleaned.flatMap(({ html }) => html || []).join("<br>\n"),
    pictures: cleaned.flatMap(({ pictures }) => pictures),
    notes: cleaned.some(({ isCut }) => isCut) ? [CUT] : [],
  };
};
