/** `winmail.dat`, in which Outlook wraps a message's formatted body and its files ([MS-OXTNEF]). */
import { describeCause } from "../../domain/Errors.ts";
import { decodeText, decodingWarning } from "../Charset.ts";
import { Refusal } from "../documents/Formats.ts";
import type { ContainerReader, Entry } from "./Container.ts";
import { charsetOfCodePage, containerOfItem, utcTime } from "./OutlookItem.ts";
import { addProperties, ANSI, OBJECT, type Properties, UNICODE } from "./TnefProperties.ts";

const Id = {
  messageClass: 0x001a,
  subject: 0x0037,
  senderName: 0x0c1a,
  body: 0x1000,
  compressedRtf: 0x1009,
  html: 0x1013,
  displayName: 0x3001,
  data: 0x3701,
  shortName: 0x3704,
  longName: 0x3707,
  mimeType: 0x370e,
  htmlCodePage: 0x3fde,
  codePage: 0x3ffd,
  location: 0x8208,
  start: 0x820d,
  end: 0x820e,
} as const;

const STARTS_FILE = 0x9002;
/** Old writers get this attribute's checksum wrong. */
const MESSAGE_CLASS = 0x8008;
const PROPERTY_LISTS = [0x9003, 0x9005];
/** The older attributes, each as the property that says the same. A property replaces its attribute. */
const ATTRIBUTES: Readonly<Record<number, number>> = {
  0x8004: Id.subject,
  [MESSAGE_CLASS]: Id.messageClass,
  0x800c: Id.body,
  0x800f: Id.data,
  0x8010: Id.shortName,
  0x9007: Id.codePage,
};
const FILE_LEVEL = 2;
/** A level, an id and a length come before an attribute's data, and a checksum after. */
const HEAD = 9;
const CHECKSUM = 2;
const MILLIS_FROM_1601 = 11_644_473_600_000;

const parse = (bytes: Buffer, mostFiles: number, warnings: Set<string>) => {
  const message: Properties = new Map();
  const files: Array<Properties> = [];
  try {
    for (let at = 6; at + HEAD <= bytes.length && files.length <= mostFiles;) {
      const id = bytes.readUInt16LE(at + 1);
      const end = at + HEAD + bytes.readUInt32LE(at + 5);
      if (end + CHECKSUM > bytes.length) throw new Error("it is cut short");
      const data = bytes.subarray(at + HEAD, end);
      if (data.reduce((sum, byte) => (sum + byte) & 0xffff, 0) !== bytes.readUInt16LE(end) && id !== MESSAGE_CLASS) {
        warnings.add("A checksum is wrong, so the text or a file may be damaged.");
      }
      if (id === STARTS_FILE) files.push(new Map());
      const owner = (bytes[at] === FILE_LEVEL && files.at(-1)) || message;
      const property = ATTRIBUTES[id];
      if (PROPERTY_LISTS.includes(id)) addProperties(owner, data);
      else if (property !== undefined && !owner.has(property)) owner.set(property, { type: ANSI, bytes: data });
      at = end + CHECKSUM;
    }
  } catch (error) {
    if (message.size === 0) throw error;
    warnings.add(`The file is damaged, and only its start was read (${describeCause(error)}).`);
  }
  return { message, files };
};

export const readTnef: ContainerReader = async (bytes, unpacking, warnings) => {
  const { message, files } = parse(bytes, unpacking.filesLeft, warnings);
  const sized = (id: number, length: number) => {
    const value = message.get(id)?.bytes;
    return value !== undefined && value.length >= length ? value : undefined;
  };
  const charset = unpacking.charset ?? charsetOfCodePage(sized(Id.codePage, 4)?.readUInt32LE());

  const text = (id: number, owner = message): string | undefined => {
    const property = owner.get(id);
    if (property === undefined) return undefined;
    const label = property.type === UNICODE ? "utf-16le" : charset;
    const [value = ""] = decodeText(property.bytes, label).split("\0", 1);
    const warning = decodingWarning(value, label);
    if (warning) warnings.add(warning);
    return value || undefined;
  };
  const time = (id: number): string | undefined => {
    const ticks = sized(id, 8)?.readBigUInt64LE();
    return ticks ? utcTime(new Date(Number(ticks / 10_000n) - MILLIS_FROM_1601)) : undefined;
  };

  const entries = files.map((file): Entry => {
    const data = file.get(Id.data);
    // An embedded message or object starts with the id of its interface.
    const content = data?.bytes.subarray(data.type === OBJECT ? 16 : 0);
    return {
      name: text(Id.longName, file) ?? text(Id.displayName, file) ?? text(Id.shortName, file) ?? "",
      mimeType: data?.type === OBJECT ? undefined : text(Id.mimeType, file),
      size: content?.length ?? 0,
      unpack: () => {
        if (content === undefined) throw new Refusal("The message only links to this file.");
        return content;
      },
    };
  });
  const html = message.get(Id.html);
  const item = {
    messageClass: text(Id.messageClass),
    fields: {
      From: text(Id.senderName),
      Subject: text(Id.subject),
      Starts: time(Id.start),
      Ends: time(Id.end),
      Where: text(Id.location),
    },
    html: html?.type === UNICODE ? text(Id.html) : html?.bytes,
    htmlCodePage: sized(Id.htmlCodePage, 4)?.readUInt32LE(),
    compressedRtf: message.get(Id.compressedRtf)?.bytes,
    plain: text(Id.body),
    entries,
  };
  return containerOfItem(item, unpacking, warnings);
};
