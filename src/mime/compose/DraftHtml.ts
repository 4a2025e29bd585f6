/** Finds the signature and the quoted original in a draft's HTML, whichever client saved it last. */
import { Parser } from "htmlparser2";
import { unescape } from "node:querystring";
import type { AttachmentInfo } from "../../domain/Content.ts";
import { findIntroductions } from "../quotes/Introductions.ts";
import { citation, DOCUMENT_START, htmlDocument, SIGNATURE_CLASS } from "./LetterBody.ts";
import { type Attributes, openingTag } from "./Markup.ts";
import { textToHtml } from "./TextHtml.ts";

/** Joined in this order, the pieces are the document. Only a signature that was elsewhere has moved. */
export interface Sections {
  /** Up to and including <body>. */
  readonly opening: string;
  readonly own: string;
  readonly signature: string;
  /** From the first quotation on. */
  readonly quoted: string;
  /** What of `quoted` lies outside any quotation, such as answers between its lines. */
  readonly between: string;
}

const SIGNATURE = new RegExp(`(?:^| )(?:${SIGNATURE_CLASS}|AppleMailSignature|gmail_signature|moz-signature)(?: |$)`);
const QUOTATION = /(?:^| )(?:gmail_quote|yahoo_quoted|moz-cite-prefix|moz-forward-container)(?: |$)/;
/** Outlook marks only where the original starts. */
const QUOTED_TO_THE_END = /(?:^| )(?:appendonsend|divRplyFwdMsg)(?: |$)/;

const kindOf = (name: string, { id = "", class: classes = "", type }: Attributes, quotes: boolean) => {
  const marks = `${id} ${classes}`;
  if (SIGNATURE.test(marks)) return "signature";
  if (!quotes) return undefined;
  if (QUOTED_TO_THE_END.test(marks)) return "rest";
  return (name === "blockquote" && type === "cite") || QUOTATION.test(marks) ? "quotation" : undefined;
};

/** Without `quotes`, as in new mail, a quotation is part of what the user wrote. */
export const sectionsOf = (html: string, quotes: boolean): Sections => {
  const found = { opening: "", own: "", signature: "", quoted: "", between: "" };
  let from = 0;
  let depth = 0;
  let inside: { readonly kind: ReturnType<typeof kindOf>; readonly depth: number } | undefined;

  const takeUpTo = (end: number): void => {
    const piece = html.slice(from, Math.max(from, end));
    from += piece.length;
    if (inside?.kind === "signature") found.signature += piece;
    else if (inside === undefined && found.quoted === "") found.own += piece;
    else found.quoted += piece;
    if (inside === undefined && found.quoted !== "") found.between += piece;
  };

  const parser: Parser = new Parser({
    onopentag: (name, attributes) => {
      depth++;
      if (name === "body" && from === 0) found.opening = html.slice(0, (from = parser.endIndex + 1));
      const kind = inside === undefined ? kindOf(name, attributes, quotes) : undefined;
      if (kind === undefined) return;
      takeUpTo(parser.startIndex);
      inside = { kind, depth };
    },
    onclosetag: (_, isImplied) => {
      if (depth-- !== inside?.depth || inside.kind === "rest") return;
      takeUpTo(isImplied ? parser.startIndex : parser.endIndex + 1);
      inside = undefined;
    },
  });
  parser.end(html);
  takeUpTo(html.length);
  // The document's end belongs behind a signature that is added.
  const [ending = ""] = found.quoted === "" ? (/<\/body>[^]{0,100}$/i.exec(found.own) ?? []) : [];
  return {
    ...found,
    opening: found.opening || DOCUMENT_START,
    own: found.own.slice(0, found.own.length - ending.length),
    quoted: found.quoted + ending,
  };
};

const isQuoted = (line: string) => line.startsWith(">");

/** The number of the line at which plain text starts to quote earlier mail, or -1. */
export const quoteStart = (lines: ReadonlyArray<string>): number => {
  const introductions = findIntroductions(lines.map((line) => line.trim()));
  return lines.findIndex((line, at) => introductions[at] === true || isQuoted(line));
};

/** A draft in plain text as the document that it would have been. */
export const documentOfText = (text: string, quotes: boolean): string => {
  const lines = text.split("\n");
  const start = quotes ? quoteStart(lines) : -1;
  if (start < 0) return htmlDocument(textToHtml(text));
  const html = (some: ReadonlyArray<string>) => textToHtml(some.join("\n").trimEnd());
  const rest = lines.slice(start);
  const firstMarked = rest.findIndex(isQuoted);
  // Below an introduction, unmarked lines are the user's only where the original's are marked.
  const isMarked = firstMarked >= 0 && rest.slice(0, firstMarked).filter((line) => line.trim() !== "").length <= 3;
  const isOwn = (line: string, at: number) => isMarked && at > firstMarked && !isQuoted(line) && line.trim() !== "";
  const quoted = rest
    .filter((line, at) => !isOwn(line, at))
    .map((line) => (isMarked ? line.replace(/^> ?/, "") : line));
  return htmlDocument(html(lines.slice(0, start)) + citation(html(quoted)) + html(rest.filter(isOwn)));
};

const attributeIn = (tag: string, name: string) => new RegExp(`\\s${name}=["']?([^"'\\s>]+)`, "i").exec(tag)?.[1];

const EMBEDDED = /<img\b[^<>]*>|<object\b[^<>]*>\s*<\/object>/gi;

const fileIn = (tag: string, files: ReadonlyArray<AttachmentInfo>) => {
  const [, id] = /^cid:(.*)/i.exec(attributeIn(tag, "(?:src|data)") ?? "") ?? [];
  return id === undefined ? undefined : files.find(({ contentId }) => contentId === unescape(id));
};

/** The files that the HTML refers to in any way. */
export const shownIn = (html: string, files: ReadonlyArray<AttachmentInfo>): ReadonlyArray<AttachmentInfo> => {
  const ids = new Set(Array.from(html.matchAll(/\bcid:([^"'\s<>)]+)/gi), ([, id = ""]) => unescape(id)));
  return files.filter(({ contentId }) => contentId !== undefined && ids.has(contentId));
};

export const withoutPictures = (html: string, files: ReadonlyArray<AttachmentInfo>): string =>
  html.replace(EMBEDDED, (tag) => (fileIn(tag, files) === undefined ? tag : ""));

/** Mail saves each file as an <object> in a marked <span>. No other client shows the one, and Mail drops the other. */
export const withoutMailsMarkup = (html: string, files: ReadonlyArray<AttachmentInfo>): string =>
  html.replace(/(<span\b[^<>]{0,200}) class="Apple-string-attachment"/g, "$1").replace(EMBEDDED, (tag) => {
    const file = /^<object/i.test(tag) ? fileIn(tag, files) : undefined;
    if (file === undefined) return tag;
    const size = { width: attributeIn(tag, "width"), height: attributeIn(tag, "height") };
    return file.mimeType.startsWith("image/") ? openingTag("img", { src: `cid:${file.contentId}`, ...size }) : "";
  });
