/** The decoded content of one part, whether it lies in the message or in a file of its own. */
import { decode as decodeBase64 } from "libbase64";
import { decode as decodeQuotedPrintable } from "libqp";
import type { Budget } from "./Budget.ts";
import { decodeText, htmlCharset, widestCharset } from "./Charset.ts";
import { fieldValue } from "./Headers.ts";
import { type Bytes, inMemory, type MessageSource } from "./MessageSource.ts";
import { type Part, rootPart, type Walk } from "./Parts.ts";
import { isSigned, signedContent } from "./Signed.ts";
import { TextBuilder } from "./TextBuilder.ts";

export interface Payload {
  /** The name of Mail's file, for a detached part. */
  readonly name: string | undefined;
  readonly isDetached?: boolean;
  readonly encoding: string;
  /** Overrides the character set that the part declares. */
  readonly charset?: string;
  /** Never less than the decoded size, except for a bundle. */
  readonly storedSize: number;
  readonly open: () => Bytes | Promise<Bytes>;
}

/** The steps that a byte costs to decode, and to decode and tidy as text. */
export const DECODING_STEPS = 8;
const TEXT_STEPS = 30;
const CHUNK = 48 * 1024;
const WIDE = /^(?:utf-?(?:16|32)|ucs|unicode)/i;
const NOT_BASE64 = /[^A-Za-z0-9+/=]+/g;

/** The encoded size that Mail notes in a part when it detaches it. */
const detachedLength = (part: Part): number =>
  Number.parseInt(fieldValue(part.fields, "x-apple-content-length") ?? "", 10) || 0;

export const isBlank = (body: Bytes): boolean => body.size <= 8 && body.read(0, 8).toString("latin1").trim() === "";

/** Undefined when the content is not on disk. */
export const payloadOf = (part: Part, source: MessageSource): Payload | undefined => {
  const { body, encoding } = part;
  if (isBlank(body)) {
    const marked = detachedLength(part) > 0;
    const file = marked || source.partial ? source.detached(part.number) : undefined;
    if (file) {
      return {
        name: file.name,
        isDetached: true,
        encoding: file.encoded ? encoding : "binary",
        storedSize: file.size,
        open: file.open,
      };
    }
    // Mail detaches the body of a single-part message without marking it.
    if (marked || (source.partial && part.depth === 1)) return undefined;
  }
  const inline = { name: undefined, encoding, storedSize: body.size, open: () => body };
  return source.transcoded && !isEncoded(inline) ? { ...inline, charset: "utf-8" } : inline;
};

export const isEncoded = ({ encoding }: Pick<Payload, "encoding">): boolean =>
  encoding === "base64" || encoding === "quoted-printable";

export const isKnownEncoding = (encoding: string): boolean =>
  /^(?:[78]-?bits?|binary|base64|quoted-printable)$/.test(encoding);

/** How much of a piece of encoded text can be decoded without seeing what follows. */
const wholeUnits = (text: string, encoding: string): number => {
  if (encoding === "base64") return text.length - ((text.length - text.lastIndexOf("=") - 1) % 4);
  const line = text.lastIndexOf("\n") + 1;
  if (line > 0) return line;
  // In a line of this length, cut after a character that is neither blank nor inside an escape.
  const tail = text.slice(-64);
  const safe = /.*(?:=[\da-f]{2}|[^=]{2}[^=\s])/is.exec(tail)?.[0].length ?? tail.length;
  return text.length - tail.length + safe;
};

/** Each chunk may be overwritten by the next. */
export function* decodedChunks(bytes: Bytes, encoding: string, budget: Budget): Generator<Buffer> {
  const decode = encoding === "base64" ? decodeBase64 : encoding === "quoted-printable" && decodeQuotedPrintable;
  let carried = "";
  for (let start = 0; start < bytes.size; start += CHUNK) {
    const chunk = bytes.read(start, start + CHUNK);
    if (!decode) {
      yield chunk;
      continue;
    }
    const read = chunk.toString("latin1");
    const text = carried + (encoding === "base64" ? read.replace(NOT_BASE64, "") : read);
    const cut = start + CHUNK >= bytes.size ? text.length : wholeUnits(text, encoding);
    carried = text.slice(cut);
    // Each escape, and each padding in the middle of base64, costs far more than a plain byte.
    for (let at = text.indexOf("="); at >= 0; at = text.indexOf("=", at + 1)) budget.count(150);
    yield decode(text.slice(0, cut));
  }
}

export const withBytes = async <A>(opened: Bytes | Promise<Bytes>, use: (bytes: Bytes) => A): Promise<Awaited<A>> => {
  const bytes = await opened;
  try {
    return await use(bytes);
  } finally {
    bytes.close();
  }
};

/** The first `maxBytes` of the content, and whether there is more. */
export const readPayload = (
  payload: Payload,
  maxBytes: number,
  budget: Budget,
): Promise<{ bytes: Buffer; cut: boolean }> =>
  withBytes(payload.open(), (stored) => {
    budget.count(Math.min(stored.size, maxBytes) * DECODING_STEPS);
    const bytes = Buffer.allocUnsafe(Math.min(stored.size, maxBytes));
    let length = 0;
    for (const chunk of decodedChunks(stored, payload.encoding, budget)) {
      const copied = chunk.copy(bytes, length);
      length += copied;
      if (copied < chunk.length) return { bytes, cut: true };
    }
    return { bytes: bytes.subarray(0, length), cut: false };
  });

const ALREADY_DECODED = "Mail had already decoded this text, so charset could not be applied to it.";

/** Undefined when nothing names one. */
const charsetOf = (part: Part, payload: Payload, { source, warnings }: Walk): string | undefined => {
  if (payload.charset !== undefined && source.charset !== undefined) warnings.add(ALREADY_DECODED);
  return payload.charset ?? source.charset ?? (part.parameters["charset"] || undefined);
};

/** With no copy of a piece that is alone. */
const joined = (pieces: ReadonlyArray<Buffer>): Buffer => (pieces.length === 1 && pieces[0]) || Buffer.concat(pieces);

interface PayloadText {
  readonly text: string;
  readonly charset: string | undefined;
  readonly byteCount: number;
  readonly cut: boolean;
}

/** The first `maxBytes` as text with LF line ends. It is decoded some lines at a time, so its bytes are never all held. */
export const readPayloadText = (part: Part, payload: Payload, maxBytes: number, walk: Walk): Promise<PayloadText> =>
  withBytes(payload.open(), (stored) => {
    walk.budget.count(Math.min(stored.size, maxBytes) * TEXT_STEPS);
    const text = new TextBuilder();
    let charset = charsetOf(part, payload, walk);
    const held: Array<Buffer> = [];
    let byteCount = 0;
    let cut = false;
    const decodeHeld = (): string => decodeText(joined(held.splice(0)), charset).replaceAll("\r\n", "\n");
    for (const whole of decodedChunks(stored, payload.encoding, walk.budget)) {
      const chunk = whole.subarray(0, maxBytes - byteCount);
      if (byteCount === 0 && part.type === "text/html") charset ??= htmlCharset(chunk);
      // Only in these character sets can the byte of a line feed be part of another character.
      const lineEnd = held.length === 0 || WIDE.test(widestCharset(charset)) ? 0 : chunk.lastIndexOf("\n") + 1;
      if (lineEnd > 0) {
        held.push(chunk.subarray(0, lineEnd));
        text.add(decodeHeld());
      }
      held.push(Buffer.from(chunk.subarray(lineEnd)));
      byteCount += chunk.length;
      if ((cut = chunk.length < whole.length)) break;
    }
    // The limit may fall inside a character.
    text.add(cut ? decodeHeld().replace(/\ufffd.{0,2}$/, "") : decodeHeld());
    return { text: text.take(), charset, byteCount, cut };
  });

/** Exact for content on disk, else worked out from the encoded size. */
export const decodedSize = async (part: Part, payload: Payload | undefined, budget: Budget): Promise<number> => {
  // A base64 line of 76 characters and its line break holds 57 bytes.
  if (payload === undefined) return Math.round(detachedLength(part) * (part.encoding === "base64" ? 57 / 77 : 1));
  if (!isEncoded(payload)) return payload.storedSize;
  return withBytes(payload.open(), (bytes) => {
    budget.count(bytes.size * DECODING_STEPS);
    let size = 0;
    for (const chunk of decodedChunks(bytes, payload.encoding, budget)) size += chunk.length;
    return size;
  });
};

/** The whole content, in memory, within what one message may copy. */
const copyOf = async (part: Part, payload: Payload, walk: Walk): Promise<Buffer> => {
  const { bytes, cut } = await readPayload(payload, walk.copyBytesLeft, walk.budget);
  walk.copyBytesLeft -= bytes.length;
  if (cut) walk.warnings.add(`The message in part ${part.number} is too large to show in full.`);
  return bytes;
};

/** The top part of an attached message. It is read in place unless it is encoded or detached. */
export const attachedRoot = async (part: Part, payload: Payload, walk: Walk): Promise<Part> => {
  if (!isEncoded(payload) && !isBlank(part.body)) return rootPart(part.body, walk, part);
  return rootPart(inMemory(await copyOf(part, payload, walk)), walk, part);
};

/** Whether a part is a whole message that S/MIME has signed or encrypted, and not a signed file of its own. */
export const isSmime = ({ type, fileName }: Part): boolean =>
  /^application\/(?:x-)?pkcs7-mime$/.test(type)
    ? !/\.\w+\.p7m$/i.test(fileName ?? "")
    : fileName?.toLowerCase() === "smime.p7m";

/** The top part of the message inside an S/MIME signature. Undefined when it is encrypted. */
export const signedRoot = async (part: Part, payload: Payload, walk: Walk): Promise<Part | undefined> => {
  if (!isSigned((await readPayload(payload, 20, walk.budget)).bytes)) return undefined;
  walk.budget.count(payload.storedSize * 50);
  const content = signedContent(await copyOf(part, payload, walk));
  if (content === undefined) throw new Error("the signature holds no message");
  return rootPart(inMemory(content), walk, part);
};
