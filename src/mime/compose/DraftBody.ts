/** The body of a saved draft: what in it is the writer's, and what could be replaced without loss. */
import type { MessageContent } from "../../domain/Content.ts";
import type { Budget } from "../Budget.ts";
import { readMessage } from "../MessageParser.ts";
import type { MessageSource } from "../MessageSource.ts";
import { cleanHtml } from "./CleanHtml.ts";
import { documentOfText, quoteStart, type Sections, sectionsOf, withoutMailsMarkup } from "./DraftHtml.ts";
import { withoutSignature } from "./SignedText.ts";
import { textToHtml } from "./TextHtml.ts";

export interface DraftContext {
  /** Whether it is a reply or forward. */
  readonly quotes: boolean;
  /** That of the account's signature, or empty. */
  readonly signatureText: string;
}

export interface DraftBody {
  /** The whole body, for a draft in plain text. */
  readonly text: string;
  /** Undefined for a draft in plain text. */
  readonly html: string | undefined;
  readonly sections: Sections;
  /** What the writer wrote. */
  readonly ownText: string;
  /** A loose one is the account's text, with nothing to mark where it starts. */
  readonly signature: "none" | "marked" | "loose" | "below the quotation";
  /** Why it was not read whole, so that rebuilding it would lose something. */
  readonly damage: string | undefined;
  /** Why the writer's text cannot be replaced, if it cannot. */
  readonly textIsTangled: string | undefined;
  /** Whether a signature can come or go while the writer's text stays as it looks. */
  readonly signatureIsFree: boolean;
}

/** Mail puts this around a text that a script gave it, which is plain whatever its markup says. */
const SCRIPTED = /class="[^"]*Apple-Mail-URLShareWrapperClass/;

/** Warnings of what only a reader is spared. */
const HARMLESS =
  /^(?:Read through|Hidden text|Invisible|Comments|The plain-text version|The text may be|Only the first \d+ links)/;

/** Why a draft was not read whole, if it was not. */
export const damageIn = ({ warnings }: MessageContent): string | undefined =>
  warnings.find((warning) => !HARMLESS.test(warning));

const htmlOf = (content: MessageContent): string | undefined => {
  if (content.html === undefined) return undefined;
  const joined = (content.passages ?? [content]).map(({ text, html }) => html ?? textToHtml(text)).join("\n");
  return withoutMailsMarkup(joined, content.attachments);
};

export const readDraftBody = async (
  source: MessageSource,
  { quotes, signatureText }: DraftContext,
  budget: Budget,
): Promise<DraftBody> => {
  const content = await readMessage({ ...source, filesUnread: true }, budget);
  const html = htmlOf(content);
  budget.count((html ?? content.text).length * 300);
  const textOf = (markup: string) => cleanHtml(markup, [], budget).text;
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
  const [marked = "", selected = ""] = [textOf(sections.signature), signatureText].map((text) =>
    text.replace(/\s/g, ""),
  );
  // A postscript is easily typed into the signature's element.
  const hasWordsInSignature = selected !== "" && marked !== selected && marked.includes(selected);
  const tangles = [
    answers !== "" && "it has answers between or below the lines of the quoted original",
    hasUnmarkedQuote && "its quoted original cannot be told from the text above it",
  ];
  return {
    text: content.text,
    html,
    damage: damageIn(content),
    sections: isRich || unsignedAbove === undefined ? sections : { ...sections, own: textToHtml(unsignedAbove) },
    ownText: [unsignedAbove ?? above, answers].filter(Boolean).join("\n\n"),
    signature: sections.signature === "" ? loose : "marked",
    textIsTangled: tangles.find((tangle) => tangle !== false),
    signatureIsFree: isRich
      ? loose === "none" && !hasUnmarkedQuote && !hasWordsInSignature
      : html === undefined && below === "",
  };
};
