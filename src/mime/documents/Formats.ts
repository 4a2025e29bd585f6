/** Which kind of file an attachment is. Senders often label everything `application/octet-stream`. */
import { Limits } from "../../domain/Limits.ts";

type OfficeFormat = "docx" | "xlsx" | "pptx" | "doc" | "xls" | "OpenDocument" | "OFD";
export type Format = OfficeFormat | "pdf" | "rtf" | "html" | "ics" | "eml" | "text";

export interface DocumentFile {
  readonly name: string;
  readonly mimeType: string;
  readonly bytes: Uint8Array;
  /** The character set that the part declares. */
  readonly charset?: string | undefined;
}

export type DocumentText =
  | { readonly _tag: "Text"; readonly text: string; readonly warnings: ReadonlyArray<string> }
  | { readonly _tag: "Unreadable"; readonly reason: string };

export const unreadable = (reason: string): DocumentText => ({ _tag: "Unreadable", reason });

/** Thrown by a parser whose message is the whole reason, in words for the user. */
export class Refusal extends Error {}

const FORMATS: ReadonlyArray<readonly [Format, extension: RegExp, mimeType: RegExp]> = [
  ["pdf", /^pdf$/, /^application\/(?:x-)?pdf/],
  ["docx", /^do[ct][xm]$/, /wordprocessingml/],
  ["xlsx", /^xl(?:[st][xm]|sb)$/, /spreadsheetml/],
  ["pptx", /^p(?:pt|ps|ot)[xm]$/, /presentationml/],
  ["doc", /^(?:do[ct]|wps)$/, /^application\/msword/],
  ["xls", /^(?:xl[st]|et)$/, /^application\/(?:vnd\.ms-|x-ms)excel$/],
  ["OpenDocument", /^o[dt][tspg]$/, /opendocument/],
  ["OFD", /^ofd$/, /^application\/(?:x-)?ofd/],
  ["rtf", /^rtf$/, /^(?:text|application)\/(?:x-)?rtf/],
  ["html", /^x?html?$/, /^text\/html|xhtml/],
  ["ics", /^(?:ics|vcs)$/, /^text\/calendar|^application\/ics/],
  ["eml", /^eml$/, /^message\/(?:rfc822|global$)/],
  [
    "text",
    /^(?:txt|text|[ct]sv|md|markdown|log|json|xml|ya?ml|toml|ini|vcf|tex|sql|patch|diff|srt|svg)$/,
    /^text\/|^message\/|^application\/(?:json|xml|csv)/,
  ],
];

const PICTURES: ReadonlyArray<readonly [mimeType: string, start: RegExp]> = [
  ["image/png", /^\x89PNG\r\n/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8[79]a/],
  ["image/webp", /^RIFF[^]{4}WEBP/],
];

const startOf = (bytes: Uint8Array, length = 64): string => String.fromCharCode(...bytes.subarray(0, length));

/** By content, since a client rejects a picture whose stated type is wrong. */
export const pictureType = (bytes: Uint8Array): string | undefined =>
  PICTURES.find(([, start]) => start.test(startOf(bytes)))?.[0];

/** The container of Office files before 2007, and of newer ones that have a password. */
export const isCompoundFile = (bytes: Uint8Array): boolean => startOf(bytes).startsWith("\xd0\xcf\x11\xe0");

/** Banks and web applications export HTML or text, often as UTF-16, under the name of an Excel or Word file. */
const disguisedAs = (bytes: Uint8Array): "html" | "eml" | "text" | undefined => {
  const start = startOf(bytes, 512).replace(/^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)|\0/g, "");
  if (/^\s*(?:<\?xml[^>]*>\s*)?<(?:html|head|body|style|div|table|meta|!doctype h)/i.test(start)) return "html";
  if (/^MIME-Version:/im.test(start) && /^Content-Type:/im.test(start)) return "eml";
  // oxlint-disable-next-line no-control-regex
  return /^(?:\xff\xfe|\xfe\xff)/.test(startOf(bytes)) || /^[^\x01-\x08]+$/.test(start) ? "text" : undefined;
};

/** The content counts for more than the name, and the name for more than the type: Windows calls CSV a workbook. */
export const formatOf = ({ name, mimeType, bytes }: DocumentFile): Format | undefined => {
  if (startOf(bytes).startsWith("%PDF-")) return "pdf";
  if (startOf(bytes).startsWith("{\\rtf")) return "rtf";
  const extension = /\.(\w+)$/.exec(name.trim().toLowerCase())?.[1] ?? "";
  const byName = FORMATS.find(([, pattern]) => pattern.test(extension));
  const stated = (byName ?? FORMATS.find(([, , pattern]) => pattern.test(mimeType.toLowerCase())))?.[0];
  if (isCompoundFile(bytes)) {
    if (extension === "msg" || /ms-outlook/i.test(mimeType)) return undefined;
    return stated === "xls" ? "xls" : "doc";
  }
  if (stated === "doc" || stated === "xls") return disguisedAs(bytes) ?? stated;
  return stated ?? (disguisedAs(bytes) === "html" ? "html" : undefined);
};

export const needsPassword = (): Refusal => new Refusal("The file is encrypted and needs a password.");

export const tooOld = (program: string): Refusal =>
  new Refusal(`The file is from ${program} 95 or earlier, which cannot be read.`);

export const unpacksTooFar = (): Refusal =>
  new Refusal(`The file unpacks to more than the limit of ${Limits.unpackedBytes / 2 ** 20} MB.`);
