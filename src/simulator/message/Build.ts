/** Turns fields into a MIME message with LF line ends. */
import { extname } from "node:path";
import { type Address, formatAddress } from "../../domain/Address.ts";
import { splitAddresses } from "./Parse.ts";
import { encodeParameter, encodeWords, isPlain } from "./Words.ts";

/** `"Name <a@x.example>, b@x.example"`, or a list of such strings or of addresses. */
export type People = string | Address | ReadonlyArray<string | Address>;

export interface MessageFile {
  readonly name: string;
  readonly content: string | Uint8Array;
  /** By default, from the name's extension if it is a common one. */
  readonly type?: string;
  readonly inline?: boolean;
  readonly contentId?: string;
  /** Puts the part before the body. */
  readonly aboveText?: boolean;
}

export interface MessageFields {
  readonly from?: People;
  readonly to?: People;
  readonly cc?: People;
  readonly bcc?: People;
  readonly replyTo?: People;
  readonly subject?: string;
  readonly text?: string;
  readonly html?: string;
  readonly files?: ReadonlyArray<MessageFile>;
  /** Puts the files beside the HTML, in `multipart/related`. */
  readonly filesInHtml?: boolean;
  /** Further headers, such as `List-Id`. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Without brackets. One is made up if absent; an empty one leaves the header out. */
  readonly messageId?: string;
  readonly inReplyTo?: string;
  /** By default, `inReplyTo` alone. */
  readonly references?: ReadonlyArray<string>;
}

const TYPES: Readonly<Record<string, string>> = {
  ".csv": "text/csv",
  ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
  ".eml": "message/rfc822",
  ".gif": "image/gif",
  ".html": "text/html",
  ".ics": "text/calendar",
  ".jpeg": "image/jpeg",
  ".jpg": "image/jpeg",
  ".json": "application/json",
  ".md": "text/markdown",
  ".pdf": "application/pdf",
  ".png": "image/png",
  ".pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
  ".txt": "text/plain",
  ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  ".zip": "application/zip",
};

const typeOf = (name: string) => TYPES[extname(name).toLowerCase()] ?? "application/octet-stream";

const addressHeader = (people: People = []) =>
  [people]
    .flat()
    .flatMap((person) => (typeof person === "string" ? splitAddresses(person) : person))
    .map(({ name, address }) =>
      isPlain(name) ? formatAddress({ name, address }) : `${encodeWords(name)} <${address}>`,
    )
    .join(",\n ");

const bracketed = (id: string | undefined) => (id ? `<${id.replace(/^<|>$/g, "")}>` : "");

export const base64Lines = (content: string | Uint8Array): string =>
  Buffer.from(content)
    .toString("base64")
    .replace(/.{76}(?=.)/g, "$&\n");

const textPart = (subtype: string, content: string) => {
  const sevenBit = !/[^\t\n -~]/.test(content) && content.split("\n").every((line) => line.length < 990);
  const head = `Content-Type: text/${subtype}; charset=utf-8\nContent-Transfer-Encoding: ${sevenBit ? "7bit" : "base64"}`;
  return `${head}\n\n${sevenBit ? content : base64Lines(content)}`;
};

const filePart = ({ name, content, type = typeOf(name), inline, contentId }: MessageFile) => {
  const disposition = `${inline ? "inline" : "attachment"};\n ${encodeParameter("filename", name)}`;
  // An enclosed message may not be encoded.
  const enclosed = type === "message/rfc822";
  return [
    `Content-Type: ${type}`,
    `Content-Disposition: ${disposition}`,
    ...(contentId ? [`Content-Id: ${bracketed(contentId)}`] : []),
    `Content-Transfer-Encoding: ${enclosed ? "8bit" : "base64"}`,
    "",
    enclosed ? Buffer.from(content).toString() : base64Lines(content),
  ].join("\n");
};

const multipart = (subtype: string, parts: ReadonlyArray<string>) => {
  if (parts.length === 1) return parts.join("");
  const boundary = `Apple-Mail=_${crypto.randomUUID().toUpperCase()}`;
  const body = parts.map((part) => `--${boundary}\n${part}\n`).join("");
  return `Content-Type: multipart/${subtype};\n boundary="${boundary}"\n\n${body}--${boundary}--\n`;
};

export const buildMessage = (fields: MessageFields, sentAt: Date): Buffer => {
  const { text, html, files = [], inReplyTo, references = inReplyTo ? [inReplyTo] : [] } = fields;
  const headers = {
    From: addressHeader(fields.from),
    To: addressHeader(fields.to),
    Cc: addressHeader(fields.cc),
    Bcc: addressHeader(fields.bcc),
    "Reply-To": addressHeader(fields.replyTo),
    Subject: encodeWords(fields.subject ?? ""),
    Date: sentAt.toUTCString().replace("GMT", "+0000"),
    "Message-Id": bracketed(fields.messageId ?? `${crypto.randomUUID().toUpperCase()}@mail.example`),
    "In-Reply-To": bracketed(inReplyTo),
    References: references.map(bracketed).join("\n "),
    "Mime-Version": "1.0",
    ...fields.headers,
  };
  const head = Object.entries(headers).flatMap(([name, value]) => (value === "" ? [] : `${name}: ${value}\n`));
  const [related, mixed] = fields.filesInHtml ? [files, []] : [[], files];
  const versions = [
    ...(text !== undefined || html === undefined ? [textPart("plain", text ?? "")] : []),
    ...(html === undefined ? [] : [multipart("related", [textPart("html", html), ...related.map(filePart)])]),
  ];
  const above = mixed.filter(({ aboveText }) => aboveText).map(filePart);
  const below = mixed.filter(({ aboveText }) => !aboveText).map(filePart);
  return Buffer.from(head.join("") + multipart("mixed", [...above, multipart("alternative", versions), ...below]));
};

export const quoted = (text: string): string =>
  text
    .replace(/\r\n?/g, "\n")
    .split("\n")
    .map((line) => `> ${line}`)
    .join("\n");

export const asHtml = (text: string) =>
  text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/\r\n?|\n/g, "<br>");

/** Where a file stands in the HTML of a draft or signature. */
export const placeholderFor = (contentId: string): string =>
  `<span class="Apple-string-attachment"><object type="application/x-apple-msg-attachment" data="cid:${contentId}"></object></span>`;
