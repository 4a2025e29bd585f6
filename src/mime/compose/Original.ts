/** The body of a message, made fit to be quoted in another. */
import * as Effect from "effect/Effect";
import type { AttachmentInfo, MessageContent } from "../../domain/Content.ts";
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

export const quotable = (content: MessageContent): Effect.Effect<Quotable> =>
  Effect.sync(() => {
    const cleaned = (content.passages ?? [content]).map(({ text, html }) =>
      html === undefined
        ? { text, html: textToHtml(text), pictures: [], isCut: false }
        : cleanHtml(html, content.attachments),
    );
    return {
      text: cleaned.flatMap(({ text }) => text || []).join("\n\n") || content.text,
      html: cleaned.flatMap(({ html }) => html || []).join("<br>\n"),
      pictures: cleaned.flatMap(({ pictures }) => pictures),
      notes: cleaned.some(({ isCut }) => isCut) ? [CUT] : [],
    };
  });
