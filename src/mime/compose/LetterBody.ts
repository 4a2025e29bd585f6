/** The body of a message in both forms: the user's text, the signature, and the original below them. */
import type { Format } from "../../domain/Changes.ts";
import type { MessageContent, Signature } from "../../domain/Content.ts";
import type { Message } from "../../domain/Mail.ts";
import { escapeHtml } from "./Markup.ts";
import { attribution, FORWARDED, forwardedFields, forwardText, replyText, signed, withLineFeeds } from "./Quoting.ts";
import { withoutSignature } from "./SignedText.ts";
import { textToHtml } from "./TextHtml.ts";

export interface Rich {
  readonly text: string;
  readonly html: string;
}

export const SIGNATURE_CLASS = "mail-signature";
export const DOCUMENT_START = '<!DOCTYPE html>\n<html><head><meta charset="utf-8"></head><body>';

export const htmlDocument = (body: string): string => `${DOCUMENT_START}${body}</body></html>\n`;

const written = async (body: string, format: Format = "text"): Promise<Rich> => {
  if (format === "text") return { text: withLineFeeds(body), html: textToHtml(body.trimEnd()) };
  const { markdownToHtml, markdownToText } = await import("./Markdown.ts");
  return { text: markdownToText(body), html: markdownToHtml(body) };
};

export const signatureHtml = ({ html }: Signature): string => `<div class="${SIGNATURE_CLASS}"><br>${html}</div>`;

export const withSignature = (own: Rich, signature: Signature | undefined): Rich =>
  signature === undefined ? own : { text: signed(own.text, signature.text), html: own.html + signatureHtml(signature) };

/** As in Mail's own replies, the introduction is inside the quotation, so all that is outside it is the user's. */
export const citation = (html: string): string =>
  `<blockquote type="cite" style="margin:1em 0 0;padding-left:1ex;border-left:2px solid #ccc">${html}</blockquote>`;

export const replyBody = (own: Rich, original: Message, quoted: Rich): Rich => ({
  text: replyText(own.text, original, quoted.text),
  html: own.html + citation(`<div>${escapeHtml(attribution(original))}</div><br>${quoted.html}`),
});

export const forwardBody = (own: Rich, original: Message, content: MessageContent, quoted: Rich): Rich => {
  const fields = forwardedFields(original, content.headers).map(
    ([name, value]) => `<div><b>${name}:</b> ${escapeHtml(value)}</div>`,
  );
  return {
    text: forwardText(own.text, original, { ...content, text: quoted.text }),
    html: own.html + citation(`<div>${FORWARDED}</div><br>${fields.join("")}<br>${quoted.html}`),
  };
};

/** The words without a signature that was typed at their end. One that shows only once Markdown is rendered stays. */
export const writtenAbove = async (signature: string, body: string, format: Format | undefined) => {
  const rich = await written(withoutSignature(body, signature) ?? body, format);
  return { ...rich, isSigned: withoutSignature(rich.text, signature) !== undefined };
};
