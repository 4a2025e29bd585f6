/** Walks a message's parts in order and gathers what Mail would show: the text, and the files beside it. */
import libmime from "libmime";
import type { Link, Passage } from "../domain/Content.ts";
import { Limits } from "../domain/Limits.ts";
import { decodingWarning } from "./Charset.ts";
import { decodeHeaderText, fieldValue, rawFields } from "./Headers.ts";
import { htmlToText } from "./html/HtmlText.ts";
import { textByMap, textMapOf } from "./html/TextMap.ts";
import { inMemory } from "./MessageSource.ts";
import { children, isMessage, isMultipart, mayEnter, type Part, rootFirst, type Walk } from "./Parts.ts";
import {
  attachedRoot,
  isKnownEncoding,
  isSmime,
  type Payload,
  payloadOf,
  readPayload,
  readPayloadText,
  signedRoot,
} from "./Payload.ts";
import { enrichedText, headerLines, reportText } from "./PartTexts.ts";
import { tidyText, TOO_MUCH_TEXT } from "./PlainText.ts";
import { NOT_CHECKED } from "./Signed.ts";

export interface Body {
  readonly texts: Array<string>;
  readonly html: Array<string>;
  readonly passages: Array<Passage>;
  readonly links: Array<Link>;
  /** An attached message whose text was read has its subject as `title`. */
  readonly files: Array<{ readonly part: Part; readonly title?: string | undefined }>;
  /** Plain versions that say much more than the HTML that is shown in their place. */
  readonly unshown: Array<Part>;
  /** Whether a part that holds text is not on disk. */
  textNotOnDisk: boolean;
  /** Whether a part is encrypted, or its signature cannot be opened. */
  sealed: boolean;
  /** Makes the map of the first HTML part. */
  makeTextMap?: () => Uint8Array | undefined;
}

interface Reading extends Body {
  readonly walk: Walk;
  readonly pictures: Array<string>;
  hidText: boolean;
  /** The walk ends when this runs out. */
  charsWanted: number;
  bytesLeft: number;
}

const ENCRYPTED = "This message is encrypted. Its content can be read only in Mail.";
const SIGNATURE = /^application\/(?:(?:x-)?pkcs7-signature|pgp-signature)$/;
const ENRICHED = /^text\/(?:enriched|richtext)$/;
/** Files in which Outlook and others send the body itself. */
const MAY_BE_BODY = /^(?:text|application)\/(?:rtf|(?:vnd\.)?ms-tnef)$/;
const CALENDAR = /^(?:text\/calendar|application\/ics)$/;
const REPORT = /^message\/(?:global-)?(?:delivery-status|disposition-notification|feedback-report)$/;
const LARGEST_INVITATION = 256 * 1024;
const MOST_IN_A_STUB = 2000;

const addText = (reading: Reading, text: string, html?: string): void => {
  if (text !== "" || html !== undefined) reading.passages.push({ text, html });
  if (text === "") return;
  reading.texts.push(text);
  reading.charsWanted -= text.length;
};

const seal = (reading: Reading, warning: string): void => {
  reading.sealed = true;
  reading.walk.warnings.add(warning);
};

const textPayload = (reading: Reading, part: Part): Payload | undefined => {
  const payload = payloadOf(part, reading.walk.source);
  if (payload === undefined) reading.textNotOnDisk = true;
  else if (!isKnownEncoding(payload.encoding)) {
    reading.walk.warnings.add(`Part ${part.number} has an unknown transfer encoding and is shown as it is.`);
  }
  return payload;
};

const readString = async (reading: Reading, part: Part, payload: Payload): Promise<string> => {
  const { text, charset, byteCount, cut } = await readPayloadText(part, payload, reading.bytesLeft, reading.walk);
  reading.bytesLeft -= byteCount;
  if (cut) reading.walk.warnings.add(TOO_MUCH_TEXT);
  const warning = decodingWarning(text, charset);
  if (warning) reading.walk.warnings.add(warning);
  return text;
};

const plainText = (reading: Reading, part: Part, text: string): string => {
  const { format, delsp } = part.parameters;
  reading.walk.budget.count(text.length * 100);
  const flowed = format?.toLowerCase() === "flowed";
  return tidyText(flowed ? libmime.decodeFlowed(text, delsp?.toLowerCase() === "yes") : text, reading.walk.warnings);
};

const addPlain = async (reading: Reading, part: Part, payload: Payload): Promise<void> => {
  // A preview needs only the start, unless that is mostly blank. The margin keeps the ragged end out of it.
  const enough = reading.charsWanted + 16;
  if (enough * 4 < Math.min(payload.storedSize, reading.bytesLeft)) {
    const start = plainText(reading, part, (await readPayloadText(part, payload, enough * 4, reading.walk)).text);
    if (start.length >= enough) return addText(reading, start);
  }
  const text = plainText(reading, part, await readString(reading, part, payload));
  if (text.startsWith("-----BEGIN PGP MESSAGE-----")) seal(reading, ENCRYPTED);
  addText(reading, text);
};

const addHtml = (reading: Reading, html: string): void => {
  const { warnings, budget, source } = reading.walk;
  const isFirst = reading.html.push(html) === 1;
  const mapped = isFirst && source.textMap ? textByMap(html, source.textMap, reading.charsWanted) : undefined;
  if (mapped !== undefined) return addText(reading, mapped, html);
  const { text, pictures, links, hidText, spans } = htmlToText(html, warnings, reading.charsWanted, budget);
  if (isFirst && text.length < reading.charsWanted) reading.makeTextMap = () => textMapOf(html, text, spans);
  for (const link of links) reading.links.push(link);
  if (pictures.length > 0) reading.pictures.push(pictures.join("\n"));
  reading.hidText ||= hidText;
  addText(reading, text, html);
};

const addMessage = async (reading: Reading, part: Part): Promise<void> => {
  const payload = payloadOf(part, reading.walk.source);
  if (payload === undefined || !mayEnter(part, reading.walk)) return void reading.files.push({ part });
  const root = await attachedRoot(part, payload, reading.walk);
  reading.files.push({ part, title: decodeHeaderText(fieldValue(root.fields, "subject") ?? "") });
  addText(reading, ["--- Attached message ---", ...headerLines(root.fields)].join("\n"));
  await addPart(reading, root);
};

/** Link targets and rules, which only a plain version spells out, are not counted. */
const letterCount = (text: string): number => text.replace(/https?:\S+|[^\p{L}]/gu, "").length;

/** Some senders put the content in the plain version alone, beside HTML that is pictures and a footer. */
const noteIfLonger = async (reading: Reading, plain: Part, shown: string): Promise<void> => {
  const payload = payloadOf(plain, reading.walk.source);
  if (payload === undefined || shown.length > MOST_IN_A_STUB) return;
  const { text } = await readPayloadText(plain, payload, 32 * MOST_IN_A_STUB, reading.walk);
  if (letterCount(text) < 2 * letterCount(shown) + 40) return;
  reading.unshown.push(plain);
  reading.walk.warnings.add(
    `The plain-text version, which Mail does not show, says more. mail_get_attachment reads it as part ${plain.number}.`,
  );
};

/**
 * Mail shows the richest version, so a plain one that says something else is never read in its place.
 * It stands in only for a version that has no text at all or is not on disk.
 */
const addAlternatives = async (reading: Reading, parent: Part): Promise<void> => {
  const parts = [...children(parent, reading.walk)];
  const rich = parts.filter((part) => part.type === "text/html" || isMultipart(part)).reverse();
  const plain = parts.filter((part) => part.type === "text/plain" && !isFile(part)).reverse();
  const { hidText, textNotOnDisk } = reading;
  const before = reading.texts.length;
  reading.hidText = false;
  for (const version of [...rich, ...plain]) {
    await addPart(reading, version);
    if (reading.texts.length === before && !reading.hidText) continue;
    if (plain[0] !== undefined && rich.includes(version) && reading.charsWanted === Infinity) {
      await noteIfLonger(reading, plain[0], reading.texts.slice(before).join(""));
    }
    break;
  }
  reading.hidText ||= hidText;
  const shown = reading.texts.length > before;
  if (shown && rich.length === 1 && rich[0]?.type === "text/html") reading.textNotOnDisk = textNotOnDisk;
  const others = new Set(parts);
  for (const version of [...rich, ...plain]) others.delete(version);
  for (const part of others) {
    if (!shown || isFile(part) || CALENDAR.test(part.type) || !part.type.startsWith("text/"))
      await addPart(reading, part);
  }
};

const addMultipart = async (reading: Reading, parent: Part): Promise<void> => {
  if (parent.type === "multipart/alternative") return addAlternatives(reading, parent);
  if (parent.type === "multipart/encrypted") seal(reading, ENCRYPTED);
  let first = true;
  const isRelated = parent.type === "multipart/related";
  for (const part of (isRelated ? rootFirst : children)(parent, reading.walk)) {
    // Beside its root, multipart/related holds resources, which are not shown as text.
    const isResource = isRelated && !first && reading.html.length > 0;
    first = false;
    if (isResource && !isMultipart(part)) reading.files.push({ part });
    else if (part.type !== "application/pgp-encrypted" && part.type !== "application/applefile") {
      if (parent.type !== "multipart/signed" || !SIGNATURE.test(part.type)) await addPart(reading, part);
    }
    if (reading.charsWanted <= 0) return;
  }
};

/** A named text part is a file, unless it is the whole message and asks to be shown. */
const isFile = (part: Part): boolean =>
  part.disposition === "attachment" || (part.fileName !== undefined && part.depth > 1);

const addCalendar = async (reading: Reading, part: Part): Promise<void> => {
  const { walk, texts } = reading;
  reading.files.push({ part });
  const payload = payloadOf(part, walk.source);
  if (payload === undefined || payload.storedSize > LARGEST_INVITATION) {
    return void walk.warnings.add(`The calendar in part ${part.number} is not shown. mail_get_attachment reads it.`);
  }
  const { calendarText } = await import("./calendar/Calendar.ts");
  const { unfolded } = await import("./calendar/CalendarLines.ts");
  const bytes = unfolded((await readPayload(payload, LARGEST_INVITATION, walk.budget)).bytes);
  const source = await readString(reading, part, { ...payload, encoding: "binary", open: () => inMemory(bytes) });
  const shown = texts.join("\n").slice(0, LARGEST_INVITATION);
  const text = tidyText(calendarText(source, walk.warnings, shown, walk.budget), walk.warnings);
  // Invitations often carry the same event twice, once as a file.
  if (!texts.some((earlier) => earlier.startsWith(text))) addText(reading, text);
};

const addSmime = async (reading: Reading, part: Part): Promise<void> => {
  const payload = textPayload(reading, part);
  const { sealed } = reading;
  // Until its signature is open, the part is a file and its text is out of reach.
  const listed = reading.files.push({ part });
  if (payload === undefined || !mayEnter(part, reading.walk)) return;
  reading.sealed = true;
  const root = await signedRoot(part, payload, reading.walk);
  if (root === undefined) return seal(reading, ENCRYPTED);
  reading.files.length = listed - 1;
  reading.sealed = sealed;
  reading.walk.warnings.add(NOT_CHECKED);
  await addPart(reading, root);
};

/** A text type that names no known kind of file is read as plain text (RFC 2046). */
const isShownText = (type: string): boolean =>
  /^text\/(?:plain|html|markdown)$/.test(type) ||
  ENRICHED.test(type) ||
  (type.startsWith("text/") && libmime.detectExtension(type) === "bin");

const addLeaf = async (reading: Reading, part: Part): Promise<void> => {
  const { type } = part;
  const { warnings } = reading.walk;
  if (CALENDAR.test(type)) return addCalendar(reading, part);
  if (isSmime(part)) return addSmime(reading, part);
  const isReport = REPORT.test(type) || type === "text/rfc822-headers";
  if (!isReport && (!isShownText(type) || isFile(part))) return void reading.files.push({ part });
  const payload = textPayload(reading, part);
  if (payload === undefined) return;
  if (!isReport && type !== "text/html" && !ENRICHED.test(type)) return addPlain(reading, part, payload);
  const text = await readString(reading, part, payload);
  if (isReport) reading.walk.budget.count(text.length * 150);
  if (type === "text/html") addHtml(reading, text);
  else if (ENRICHED.test(type)) addText(reading, tidyText(enrichedText(text), warnings));
  else if (REPORT.test(type)) addText(reading, tidyText(reportText(text) || text, warnings));
  else addText(reading, ["--- Original message ---", ...headerLines(rawFields(text))].join("\n"));
};

/** Gives a system error by its code, since its message holds a path. */
export const unreadablePart = (part: Part, error: unknown): string =>
  `Part ${part.number || 1} could not be read (${String(error instanceof Error && "code" in error ? error.code : error)}).`;

const addPart = async (reading: Reading, part: Part): Promise<void> => {
  const isAttached =
    part.depth > 1 && !isMultipart(part) && (isFile(part) || isMessage(part) || CALENDAR.test(part.type));
  if (reading.walk.source.filesUnread && isAttached) return void reading.files.push({ part });
  try {
    await (isMultipart(part) ? addMultipart : isMessage(part) ? addMessage : addLeaf)(reading, part);
  } catch (error) {
    reading.walk.warnings.add(unreadablePart(part, error));
    reading.textNotOnDisk ||= reading.texts.length === 0;
  }
};

/** Stops soon after it has `maxChars` of text; the other results are then incomplete. */
export const readBody = async (root: Part, walk: Walk, maxChars: number): Promise<Body> => {
  const reading: Reading = {
    walk,
    texts: [],
    html: [],
    passages: [],
    links: [],
    pictures: [],
    files: [],
    unshown: [],
    textNotOnDisk: false,
    sealed: false,
    hidText: false,
    charsWanted: maxChars,
    bytesLeft: Limits.textBytes,
  };
  await addPart(reading, root);
  // In a message of pictures alone, their descriptions are all there is to read.
  if (reading.texts.length === 0 && reading.pictures.length > 0) reading.texts.push(reading.pictures.join("\n"));
  const holder = reading.texts.length === 0 && reading.files.find(({ part }) => MAY_BE_BODY.test(part.type));
  if (holder) walk.warnings.add(`The text may be in part ${holder.part.number}, which mail_get_attachment reads.`);
  return reading;
};
