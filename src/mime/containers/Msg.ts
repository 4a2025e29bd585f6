/** Outlook's `.msg` files. */
import msgreader, { type FieldsData } from "@kenjiuno/msgreader";
import { formatAddress } from "../../domain/Address.ts";
import { decodingWarning } from "../Charset.ts";
import { compoundStreams } from "../documents/files/CompoundFile.ts";
import { Refusal } from "../documents/Formats.ts";
import type { ContainerReader, Entry } from "./Container.ts";
import { charsetOfCodePage, containerOfItem, utcTime } from "./OutlookItem.ts";

// Loaders differ in whether the default import of this CommonJS package is its class or its exports.
const MsgReader = Object.assign({ default: msgreader }, msgreader).default;

const person = (name = "", address = ""): string =>
  // Exchange's own addresses, such as `/O=ACME/CN=…`, mean nothing to a reader.
  address.includes("@") ? formatAddress({ name: name === address ? "" : name, address }) : name;

const recipients = ({ recipients: all = [] }: FieldsData, kind: string): string =>
  all
    .flatMap(({ recipType = "to", name, smtpAddress, email }) =>
      recipType === kind ? person(name, smtpAddress ?? email) : [],
    )
    .join(", ");

const time = (value: string | undefined) => value && utcTime(new Date(value));

const open = (bytes: Buffer, ansiEncoding: string | undefined) => {
  const reader = new MsgReader(new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
  if (ansiEncoding !== undefined) reader.parserConfig = { ansiEncoding };
  const item = reader.getFileData();
  if (item.error !== undefined) throw new Error(item.error);
  return { reader, item };
};

export const readMsg: ContainerReader = async (bytes, unpacking, warnings) => {
  // The library would follow a loop of sectors until its thread is stopped; this refuses one in the directory.
  compoundStreams(bytes);
  // Older items hold text in a code page, which only a first reading can tell.
  const { messageCodepage, internetCodepage } = open(bytes, undefined).item;
  const charset = unpacking.charset ?? charsetOfCodePage(messageCodepage ?? internetCodepage);
  const { reader, item } = open(bytes, charset ?? "utf-8");
  const warning = decodingWarning(`${item.subject}${item.senderName}`, charset);
  if (warning) warnings.add(warning);

  const entries = (item.attachments ?? []).map((file): Entry => {
    const unpack = () => {
      if (file.dataId === undefined && !file.innerMsgContent) throw new Refusal("The item only links to this file.");
      return reader.getAttachment(file).content;
    };
    if (file.innerMsgContent) return { name: `${file.name ?? "message"}.msg`, size: unpack().length, unpack };
    const name = file.fileName ?? file.fileNameShort ?? file.name ?? "";
    return { name, mimeType: file.attachMimeTag, size: file.contentLength ?? 0, unpack };
  });
  const fields = {
    From: person(item.senderName, item.senderSmtpAddress ?? item.senderEmail),
    Date: time(item.clientSubmitTime ?? item.messageDeliveryTime),
    To: recipients(item, "to"),
    Cc: recipients(item, "cc"),
    Bcc: recipients(item, "bcc"),
    Subject: item.subject,
    Starts: time(item.apptStartWhole),
    Ends: time(item.apptEndWhole),
    Where: item.apptLocation,
  };
  const { messageClass, compressedRtf, body: plain } = item;
  const html = item.html ?? item.bodyHtml;
  return containerOfItem(
    { messageClass, fields, html, htmlCodePage: internetCodepage, compressedRtf, plain, entries },
    unpacking,
    warnings,
  );
};
