/** What `.msg` and `winmail.dat` share: an Outlook item's header lines, and its body in one of three forms. */
import { decompressRTF } from "@kenjiuno/decompressrtf";
import { describeCause } from "../../domain/Errors.ts";
import { extract, type Job } from "../documents/Extract.ts";
import type { Container, Entry, Unpacking } from "./Container.ts";

export interface OutlookItem {
  /** Such as `IPM.Note`. */
  readonly messageClass: string | undefined;
  /** By label. */
  readonly fields: Readonly<Record<string, string | undefined>>;
  readonly html: Uint8Array | string | undefined;
  /** The code page of `html`, when that is bytes. */
  readonly htmlCodePage: number | undefined;
  readonly compressedRtf: Uint8Array | undefined;
  readonly plain: string | undefined;
  readonly entries: ReadonlyArray<Entry>;
}

/** The code pages that iconv-lite does not know by number. */
const CODE_PAGES: Readonly<Record<number, string>> = {
  1200: "utf-16le",
  20127: "us-ascii",
  50220: "iso-2022-jp",
  50221: "iso-2022-jp",
  50222: "iso-2022-jp",
  51932: "euc-jp",
  51949: "euc-kr",
  54936: "gb18030",
  65001: "utf-8",
};

export const charsetOfCodePage = (page: number | undefined): string | undefined =>
  page ? (CODE_PAGES[page] ?? `cp${page}`) : undefined;

export const utcTime = (time: Date): string | undefined =>
  Number.isNaN(time.getTime()) ? undefined : `${time.toISOString().slice(0, 16).replace("T", " ")} (UTC)`;

/** The library holds each byte as a number, and a byte can unpack to eight. */
const MOST_COMPRESSED_RTF = 4 * 2 ** 20;

const decompressed = (rtf: Uint8Array): Buffer => {
  // The library believes the length in the header, and would go on for gigabytes past the end.
  const length = Buffer.from(rtf.subarray(0, 4)).readUInt32LE() + 4;
  if (length > rtf.length) throw new Error("it is cut short");
  if (length > MOST_COMPRESSED_RTF) throw new Error("it is larger than 4 MB");
  return Buffer.from(decompressRTF([...rtf]));
};

/** The richest first, as Outlook shows it. */
const versionsOf = (item: OutlookItem, { charset, budget }: Unpacking): Array<() => Job> => {
  const { html, compressedRtf, plain } = item;
  const versions: Array<() => Job> = [];
  if (typeof html === "string") versions.push(() => ({ format: "html", bytes: Buffer.from(html), charset: "utf-8" }));
  else if (html) {
    versions.push(() => ({ format: "html", bytes: html, charset: charset ?? charsetOfCodePage(item.htmlCodePage) }));
  }
  if (compressedRtf) {
    versions.push(() => {
      const bytes = decompressed(compressedRtf);
      budget.spend(bytes.length);
      return { format: "rtf", bytes, charset };
    });
  }
  if (plain) versions.push(() => ({ format: "text", bytes: Buffer.from(plain), charset: "utf-8" }));
  return versions;
};

const bodyOf = async (item: OutlookItem, unpacking: Unpacking, warnings: Set<string>): Promise<string> => {
  for (const version of versionsOf(item, unpacking)) {
    try {
      const body = await extract(version(), unpacking.budget);
      if (body._tag === "Unreadable") throw new Error(body.reason);
      for (const warning of body.warnings) warnings.add(warning);
      return body.text.trim();
    } catch (error) {
      warnings.add(`The formatted body could not be read (${describeCause(error)}).`);
    }
  }
  return "";
};

export const containerOfItem = async (
  item: OutlookItem,
  unpacking: Unpacking,
  warnings: Set<string>,
): Promise<Container> => {
  const { messageClass = "IPM.Note", fields, entries } = item;
  if (!/^IPM\.(?:Note|Post|Microsoft Mail\.Note)|^IPM$/i.test(messageClass)) {
    warnings.add(
      `This is an Outlook item of the kind ${messageClass.slice(0, 60)}. Only its headers, first times, place, text and files are read.`,
    );
  }
  const head = Object.entries(fields).flatMap(([label, value]) =>
    value ? `${label}: ${value.replace(/\s+/g, " ")}` : [],
  );
  return { head, body: await bodyOf(item, unpacking, warnings), entries };
};
