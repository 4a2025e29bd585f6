/**
 * The tree of a message's MIME parts, found lazily as byte ranges: a reader that wants the first lines of text
 * never touches the attachments behind them, and no part is held in memory.
 */
import libmime from "libmime";
import { isUtf8 } from "node:buffer";
import type { Header } from "../domain/Content.ts";
import { Limits } from "../domain/Limits.ts";
import type { Budget } from "./Budget.ts";
import { decodeText } from "./Charset.ts";
import { decodeHeaderText, fieldValue, rawFields } from "./Headers.ts";
import { type Bytes, type MessageSource, slice } from "./MessageSource.ts";

export interface Part {
  /** The IMAP part number. A message's top multipart has the number of the message: empty for the outermost. */
  readonly number: string;
  readonly depth: number;
  readonly fields: ReadonlyArray<Header>;
  readonly type: string;
  readonly parameters: Readonly<Record<string, string>>;
  readonly encoding: string;
  readonly disposition: string;
  readonly fileName: string | undefined;
  /** Still in its transfer encoding. */
  readonly body: Bytes;
}

/** The state of one pass over a message. */
export interface Walk {
  readonly source: MessageSource;
  readonly budget: Budget;
  partsLeft: number;
  headBytesLeft: number;
  /** How much more of its attached messages may be decoded into memory. */
  copyBytesLeft: number;
  readonly warnings: Set<string>;
}

export const newWalk = (source: MessageSource, budget: Budget): Walk => ({
  source,
  budget,
  partsLeft: Limits.mimeParts,
  headBytesLeft: 4 * MAX_HEAD,
  copyBytesLeft: Limits.textBytes,
  warnings: new Set(),
});

const LF = 0x0a;
const CR = 0x0d;
const MAX_HEAD = 1024 * 1024;
const MAX_DEPTH = 40;
const TOO_COMPLEX = "The message is too complex to read in full and was cut.";
const WINDOW = 48 * 1024;
const STARTS_WITH_FIELD = /^(?:\ufeff?[!-9;-~]+[ \t]*:|From )/;
const DELIMITER_TAIL = /^(?:(--)|[ \t]*(?:\r*\n|$))/;

const headLength = (bytes: Bytes): number | undefined => {
  for (const size of [16 * 1024, MAX_HEAD]) {
    const head = bytes.read(0, size);
    for (let line = 0; line >= 0; line = head.indexOf(LF, line) + 1 || -1) {
      if (head[line] === LF) return line + 1;
      if (head[line] === CR && head[line + 1] === LF) return line + 2;
    }
    if (bytes.size <= size) return bytes.size;
  }
  return undefined;
};

/** Headers should be ASCII or UTF-8, but older mailers write them in the character set of the body. */
const headText = (bytes: Bytes, length: number, chosen: string | undefined): string => {
  if (isUtf8(bytes.read(0, length))) return bytes.read(0, length).toString();
  const declared = /charset="?([\w-]+)/i.exec(bytes.read(0, length + 2048).toString("latin1"))?.[1];
  return decodeText(bytes.read(0, length), chosen ?? declared);
};

export const readHead = (bytes: Bytes, walk: Walk): { fields: ReadonlyArray<Header>; length: number } => {
  const found = headLength(bytes);
  const length = found ?? MAX_HEAD;
  walk.budget.count(20_000 + length * 200);
  const text = headText(bytes, length, walk.source.charset);
  const fields = rawFields(text.replace(/^\ufeff/, ""));
  // Text that comes with no headers and no blank line before it is still text.
  if (fields.length === 0 && text.trim() !== "" && !STARTS_WITH_FIELD.test(text)) return { fields, length: 0 };
  walk.headBytesLeft -= length;
  if (found === undefined) walk.warnings.add("The headers are longer than 1 MB and were cut.");
  return { fields, length };
};

const NO_VALUE = { value: "", params: {} };

const structured = (fields: ReadonlyArray<Header>, name: string): libmime.StructuredHeader => {
  const value = fieldValue(fields, name);
  return value === undefined ? NO_VALUE : libmime.parseHeaderValue(value, { stripComments: value.includes("(") });
};

/** Comments are left in: in an unquoted `report (1).pdf` the brackets belong to the name. */
const fileNameOf = (fields: ReadonlyArray<Header>): string | undefined => {
  for (const [field, parameter] of [
    ["content-disposition", "filename"],
    ["content-type", "name"],
  ] as const) {
    const value = fieldValue(fields, field) ?? "";
    const name = /name/i.test(value) ? libmime.parseHeaderValue(value).params[parameter] : undefined;
    if (name) return decodeHeaderText(name).normalize() || undefined;
  }
  return undefined;
};

const readPartAt = (bytes: Bytes, walk: Walk, number: string, depth: number, defaultType: string): Part => {
  const { fields, length } = readHead(bytes, walk);
  const contentType = structured(fields, "content-type");
  const fileName = fileNameOf(fields);
  const declared = /^[\w.+-]+\/[\w.+-]+/.exec(contentType.value)?.[0].toLowerCase();
  return {
    number,
    depth,
    fields,
    type: declared ?? (fileName === undefined ? defaultType : libmime.detectMimeType(fileName)),
    parameters: contentType.params,
    encoding: /[\w-]+/.exec(fieldValue(fields, "content-transfer-encoding") ?? "")?.[0].toLowerCase() ?? "7bit",
    disposition: /^\w+/.exec(fieldValue(fields, "content-disposition") ?? "")?.[0].toLowerCase() ?? "",
    fileName,
    body: slice(bytes, length, bytes.size),
  };
};

const childNumber = (parent: string, index: number): string => (parent === "" ? `${index}` : `${parent}.${index}`);

export const contentIdOf = (part: Part): string | undefined =>
  fieldValue(part.fields, "content-id")?.replace(/^<|>$/g, "");

export const isMultipart = (part: Part): boolean => part.type.startsWith("multipart/");
export const isMessage = (part: Part): boolean => part.type === "message/rfc822" || part.type === "message/global";

/** The top part of a message, or of the message that `container` holds. */
export const rootPart = (bytes: Bytes, walk: Walk, container?: Part): Part => {
  const part = readPartAt(bytes, walk, container?.number ?? "", (container?.depth ?? 0) + 1, "text/plain");
  return isMultipart(part) ? part : { ...part, number: childNumber(part.number, 1) };
};

/** Whether the limits allow reading what is inside `part`. */
export const mayEnter = (part: Part, walk: Walk): boolean => {
  if (part.depth > MAX_DEPTH) walk.warnings.add(`Parts nested more than ${MAX_DEPTH} deep were left out.`);
  else if (walk.headBytesLeft < 0) walk.warnings.add(TOO_COMPLEX);
  else return true;
  return false;
};

interface Delimiter {
  /** Where the part before it ends; the line break before a delimiter belongs to the delimiter. */
  readonly start: number;
  readonly end: number;
  readonly closes: boolean;
}

const nextDelimiter = (body: Bytes, marker: Buffer, from: number, walk: Walk): Delimiter | undefined => {
  for (let position = from; position < body.size; position += WINDOW) {
    // The margins hold the line break before a marker and the rest of its line.
    const base = Math.max(0, position - 2);
    const window = body.read(base, position + WINDOW + marker.length + 256);
    walk.budget.count(window.length);
    let at = window.indexOf(marker, position - base);
    for (; at >= 0 && base + at < position + WINDOW; at = window.indexOf(marker, at + marker.length)) {
      const startsLine = base + at === 0 || window[at - 1] === LF;
      const after = at + marker.length;
      const tail = startsLine ? DELIMITER_TAIL.exec(window.toString("latin1", after, after + 256)) : null;
      const closes = tail?.[1] !== undefined;
      if (!tail || (closes && (window[after + 2] ?? LF) > 0x20)) {
        if (walk.budget.spend(200)) continue;
        walk.warnings.add(TOO_COMPLEX);
        return undefined;
      }
      const start = Math.max(from, base + at - (window[at - 2] === CR ? 2 : 1));
      return { start, end: base + after + tail[0].length, closes };
    }
  }
  return undefined;
};

export function* children(parent: Part, walk: Walk): Generator<Part> {
  if (!mayEnter(parent, walk)) return;
  const { body, depth } = parent;
  const boundary = parent.parameters["boundary"]?.trimEnd();
  const marker = Buffer.from(`--${boundary}`);
  let delimiter = boundary ? nextDelimiter(body, marker, 0, walk) : undefined;
  if (delimiter === undefined) {
    if (body.size > 0) walk.warnings.add("A multipart section lacks its boundary, so it is shown as plain text.");
    yield { ...parent, number: childNumber(parent.number, 1), type: "text/plain" };
    return;
  }
  const defaultType = parent.type === "multipart/digest" ? "message/rfc822" : "text/plain";
  for (let index = 1; delimiter?.closes === false && delimiter.end < body.size; index++) {
    if (walk.partsLeft-- <= 0) {
      walk.warnings.add(`The message has more than ${Limits.mimeParts} parts; the rest were left out.`);
      return;
    }
    if (!mayEnter(parent, walk)) return;
    const start: number = delimiter.end;
    delimiter = nextDelimiter(body, marker, start, walk);
    if (delimiter === undefined) walk.warnings.add("The message lacks its closing boundary and may be cut short.");
    const bytes = slice(body, start, delimiter?.start ?? body.size);
    yield readPartAt(bytes, walk, childNumber(parent.number, index), depth + 1, defaultType);
  }
}

/** The parts of a multipart/related, led by the one that its `start` names as the root (RFC 2387). */
export function* rootFirst(parent: Part, walk: Walk): Generator<Part> {
  let start = parent.parameters["start"]?.trim().replace(/^<|>$/g, "");
  const before: Array<Part> = [];
  for (const part of children(parent, walk)) {
    if (start !== undefined && contentIdOf(part) !== start) {
      before.push(part);
      continue;
    }
    start = undefined;
    yield part;
    yield* before.splice(0);
  }
  yield* before;
}
