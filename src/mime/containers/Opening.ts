/** Opens one file, as a document or as a container, within the limits of its pass. Each reader is loaded on first use. */
import libmime from "libmime";
import { describeCause } from "../../domain/Errors.ts";
import { Limits } from "../../domain/Limits.ts";
import { extract } from "../documents/Extract.ts";
import {
  type DocumentFile,
  type DocumentText,
  formatOf,
  isCompoundFile,
  Refusal,
  unreadable,
} from "../documents/Formats.ts";
import { withoutInvisible } from "../Invisible.ts";
import { page } from "../Paging.ts";
import { TOO_MUCH_TEXT, visibleText } from "../PlainText.ts";
import { isSigned, NOT_CHECKED, signedContent } from "../Signed.ts";
import type { Container, ContainerReader, Entry, Unpacking } from "./Container.ts";

export interface Opened {
  readonly content: DocumentText;
  /** No two have the same name. */
  readonly entries: ReadonlyArray<Entry>;
}

/** Where a file lies: its path from the attachment on, and the number of containers around it. */
export interface Depth {
  readonly path: string;
  readonly depth: number;
}

const UNKNOWN =
  "Only PDF, Word, Excel, pptx, RTF, OpenDocument, OFD, text, CSV, HTML, ics, eml, msg, zip and winmail.dat files and PNG, JPEG, GIF and WebP pictures can be read. If it is plain text, pass charset.";
const LONGEST_NAME = 500;
const TNEF_SIGNATURE = "\x78\x9f\x3e\x22";

/** A signed file such as `invoice.pdf.p7m` holds `invoice.pdf`, and `smime.p7m` a message. */
const signedFile =
  (name: string): ContainerReader =>
  async (bytes, _, warnings) => {
    const content = signedContent(bytes);
    if (content === undefined) throw new Refusal("This is a signature or a certificate, with no content of its own.");
    warnings.add(NOT_CHECKED);
    const inner = name.replace(/^.*\/|\.p7m$/gi, "").replace(/^smime$/i, "message.eml");
    return { entries: [{ name: inner, size: content.length, unpack: () => content }] };
  };

const containerReader = async (file: DocumentFile, bytes: Buffer): Promise<ContainerReader | undefined> => {
  const start = bytes.toString("latin1", 0, 16);
  const format = formatOf(file);
  if (start.startsWith(TNEF_SIGNATURE)) return (await import("./Tnef.ts")).readTnef;
  if (isSigned(bytes)) return signedFile(file.name);
  if (isCompoundFile(bytes) && format === undefined) return (await import("./Msg.ts")).readMsg;
  if (format === "eml") return (await import("./AttachedMessage.ts")).readAttachedMessage;
  // Office files start as a zip does, so with a known format the name must say zip as well.
  const [startsAsZip, isNamedZip] = [start.startsWith("PK"), /\.zip$/i.test(file.name)];
  const isZip = format === undefined ? startsAsZip || isNamedZip : startsAsZip && isNamedZip;
  return isZip ? (await import("./Zip.ts")).readZip : undefined;
};

/** Gives each entry a visible name of its own, by which a path can reach it. */
const uniquelyNamed = (entries: ReadonlyArray<Entry>): Array<Entry> => {
  const taken = new Set<string>();
  return entries.map((entry, index) => {
    const given = withoutInvisible(entry.name.slice(-LONGEST_NAME))
      .replace(/[\t\r\n\u2028\u2029]/g, " ")
      .normalize()
      .trim();
    const first = given || `file-${index + 1}`;
    let name = first;
    for (let copy = 2; taken.has(name); copy++) name = first.replace(/(?:\.\w+)?$/, ` (${copy})$&`);
    taken.add(name);
    return { ...entry, name };
  });
};

const textOf = ({ head = [], body = "", entries }: Container, path: string): string => {
  if (head.length === 0 && body === "")
    return entries.map(({ name, size }) => `${path}/${name} (${size} bytes)`).join("\n");
  const files = entries.length > 0 ? [`Attachments: ${entries.map(({ name }) => name).join(", ")}`] : [];
  return [...head, ...files, "", body].join("\n").trim();
};

const openContainer = async (
  read: ContainerReader,
  bytes: Buffer,
  path: string,
  unpacking: Unpacking,
): Promise<Opened> => {
  const warnings = new Set<string>();
  const container = await read(bytes, unpacking, warnings);
  const entries = uniquelyNamed(container.entries.slice(0, unpacking.filesLeft));
  unpacking.filesLeft -= entries.length;
  if (entries.length < container.entries.length) {
    warnings.add(`The attachment holds more than ${Limits.containerFiles} files; the rest were left out.`);
  }
  const { text, nextOffset } = page(
    visibleText(textOf({ ...container, entries }, path), warnings),
    0,
    Limits.textBytes,
  );
  if (nextOffset !== undefined) warnings.add(TOO_MUCH_TEXT);
  if (text === "") warnings.add("It holds no text and no files.");
  return { content: { _tag: "Text", text, warnings: [...warnings] }, entries };
};

export const refusalOf = (error: unknown): DocumentText =>
  unreadable(error instanceof Refusal ? error.message : `The file is damaged (${describeCause(error).slice(0, 200)}).`);

export const openFile = async (file: DocumentFile, { path, depth }: Depth, unpacking: Unpacking): Promise<Opened> => {
  const bytes = Buffer.from(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length);
  try {
    const reader = await containerReader(file, bytes);
    if (reader !== undefined) {
      if (depth < Limits.containerDepth) return await openContainer(reader, bytes, path, unpacking);
      throw new Refusal(`Containers are opened only ${Limits.containerDepth} deep.`);
    }
    const format = formatOf(file) ?? (unpacking.charset === undefined ? undefined : "text");
    if (format === undefined || format === "eml") throw new Refusal(UNKNOWN);
    const charset = unpacking.charset ?? file.charset;
    return { content: await extract({ format, bytes: file.bytes, charset }, unpacking.budget), entries: [] };
  } catch (error) {
    return { content: refusalOf(error), entries: [] };
  }
};

export const mimeTypeOf = ({ name, mimeType }: Entry): string => mimeType ?? libmime.detectMimeType(name);

/** Throws when it cannot, or when the limit on unpacked bytes is reached. */
export const unpackEntry = async (entry: Entry, { budget }: Unpacking): Promise<DocumentFile> => {
  budget.spend(entry.size);
  return { name: entry.name, mimeType: mimeTypeOf(entry), charset: entry.charset, bytes: await entry.unpack() };
};
