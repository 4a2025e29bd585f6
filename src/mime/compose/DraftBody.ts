/** The body of a saved draft: what in it is the writer's, and what could be replaced without loss. */
import type { MessageContent } from "../../domain/Content.ts";
import { cleanHtml } from "./CleanHtml.ts";
import { documentOfText, quoteStart, type Sections, sectionsOf, withoutMailsMarkup } from "./DraftHtml.ts";
import { textToHtml } from "./TextHtml.ts";

export interface DraftBody {
  /** Undefined for a draft in plain text. */
  readonly html: string | undefined;
  readonly sections: Sections;
  /** What the writer wrote. */
  readonly ownText: string;
  /** A loose one is the account's text, with nothing to mark where it starts. */
  readonly signature: "none" | "marked" | "loose" | "below the quotation";
  /** Why the writer's text cannot be replaced, if it cannot. */
  readonly textIsTangled: string | undefined;
  /** Whether a signature can come or go while the writer's text stays as it looks. */
  readonly signatureIsFree: boolean;
}

/** Mail puts this around a text that a script gave it, which is plain whatever its markup says. */
const SCRIPTED = /class="[^"]*Apple-Mail-URLShareWrapperClass/;

const textOf = (html: string): string => cleanHtml(html).text;

/** The text without the signature at its end, whose spacing may have changed. Undefined when it has none there. */
const withoutSignature = (text: string, signature: string): string | undefined => {
  let end = text.length;
  for (let at = signature.length - 1; at >= 0; at--) {
    if (/\s/.test(signature.charAt(at))) continue;
    while (/\s/.test(text.charAt(end - 1))) end--;
    if (text[--end] !== signature[at]) return undefined;
  }
  return end < text.length && /(?:^|\n)[ \t]*$/.test(text.slice(Math.max(0, end - 80), end))
    ? text.slice(0, end).trimEnd()
    : undefined;
};

const htmlOf = (content: MessageContent): string | undefined => {
  if (content.html === undefined) return undefined;
  const joined = (content.passages ?? [content]).map(({ text, html }) => html ?? textToHtml(text)).join("\n");
  return withoutMailsMarkup(joined, content.attachments);
};

/** `quotes` says whether it is a reply or forward, and `signatureText` is that of the account's signature. */
export const readDraftBody = (content: MessageContent, quotes: boolean, signatureText: string): DraftBody => {
  const html = htmlOf(content);
  const isRich = html !== undefined && !SCRIPTED.test(html);
  const document = isRich ? html : documentOfText(html === undefined ? content.text : textOf(html), quotes);
  const sections = sectionsOf(document, quotes);
  const [above, below] = [textOf(sections.opening + sections.own), textOf(sections.between)];
  const [unsignedAbove, unsignedBelow] = [above, below].map((text) =>
    sections.signature === "" ? withoutSignature(text, signatureText) : undefined,
  );
  const answers = unsignedBelow ?? below;
  const loose = unsignedBelow === undefined ? (unsignedAbove === undefined ? "none" : "loose") : "below the quotation";
  const hasUnmarkedQuote = quotes && !sections.quoted.includes("<blockquote") && quoteStart(above.split("\n")) >= 0;
  const tangles = [
    answers !== "" && "it has answers between or below the lines of the quoted original",
    hasUnmarkedQuote && "its quoted original cannot be told from the text above it",
  ];
  return {
    html,
    sections: isRich || unsignedAbove === undefined ? sections : { ...sections, own: textToHtml(unsignedAbove) },
    ownText: [unsignedAbove ?? above, answers].filter(Boolean).join("\n\n"),
    signature: sections.signature === "" ? loose : "marked",
    textIsTangled: tangles.find((tangle) => tangle !== false),
    signatureIsFree: isRich ? loose === "none" && !hasUnmarkedQuote : html === undefined && below === "",
  };
};
