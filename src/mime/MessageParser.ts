/**
 * Reads a message in the calling thread: its headers, its text or one of its parts. The server's thread uses `Message.ts`.
 * A call rejects only when the message's file cannot be read; anything broken inside it gives a warning.
 */
import libmime from "libmime";
import { writeFile } from "node:fs/promises";
import type { AttachmentInfo, Header, Link, MessageContent, MessageHeaders } from "../domain/Content.ts";
import { type Body, readBody, unreadablePart } from "./Body.ts";
import { Budget } from "./Budget.ts";
import { headersOf } from "./Headers.ts";
import type { Bytes, MessageSource } from "./MessageSource.ts";
import { page } from "./Paging.ts";
import {
  children,
  contentIdOf,
  isMessage,
  isMultipart,
  mayEnter,
  newWalk,
  type Part,
  readHead,
  rootPart,
  type Walk,
} from "./Parts.ts";
import {
  attachedRoot,
  decodedChunks,
  decodedSize,
  DECODING_STEPS,
  isSmime,
  type Payload,
  payloadOf,
  readPayload,
  signedRoot,
  withBytes,
} from "./Payload.ts";
import { linksIn } from "./PlainText.ts";

export interface BodyState {
  /** Mail has not stored all of the text, so only Mail can supply it. */
  readonly textNotOnDisk: boolean;
}

export interface TextStart extends BodyState {
  readonly text: string;
  /** The message's own headers, with encoded words still encoded. */
  readonly fields: ReadonlyArray<Header>;
  /** The files that came before the text was long enough, but for those that hold the text itself or some of it. */
  readonly files: ReadonlyArray<FileInfo>;
  /** Whether some of it is encrypted. */
  readonly sealed: boolean;
  /** The map of the first HTML part, if that was read to its end and is worth one: see `html/TextMap.ts`. */
  readonly textMap: Uint8Array | undefined;
}

type FileInfo = Omit<AttachmentInfo, "sizeBytes">;

const MAX_LINKS = 500;

const joined = (texts: ReadonlyArray<string>): string => texts.join("\n\n");

type File = Body["files"][number];

const infoOf = ({ part, title }: File, payload: Payload | undefined): FileInfo => {
  const extension = isMessage(part) ? "eml" : libmime.detectExtension(part.type);
  const name = part.fileName ?? payload?.name?.normalize() ?? `${title || `part-${part.number}`}.${extension}`;
  const charset = payload?.charset ?? part.parameters["charset"];
  const contentId = contentIdOf(part);
  const declared = { ...(charset !== undefined && { charset }), ...(contentId && { contentId }) };
  return { part: part.number, name, mimeType: part.type, ...declared };
};

const describeFile = async (file: File, { source, budget, warnings }: Walk): Promise<AttachmentInfo> => {
  const { part } = file;
  try {
    const payload = payloadOf(part, source);
    return { ...infoOf(file, payload), sizeBytes: await decodedSize(part, payload, budget) };
  } catch (error) {
    warnings.add(unreadablePart(part, error));
    return { ...infoOf(file, undefined), sizeBytes: await decodedSize(part, undefined, budget) };
  }
};

const distinctLinks = (sources: ReadonlyArray<Iterable<Link>>, warnings: Set<string>): Array<Link> => {
  const byUrl = new Map<string, Link>();
  for (const links of sources) {
    for (const link of links) {
      if (byUrl.size === MAX_LINKS && !byUrl.has(link.url)) {
        warnings.add(`Only the first ${MAX_LINKS} links are listed.`);
        return [...byUrl.values()];
      }
      if (!byUrl.get(link.url)?.text) byUrl.set(link.url, link);
    }
  }
  return [...byUrl.values()];
};

export const readMessage = async (
  source: MessageSource,
  budget = new Budget(),
): Promise<MessageContent & BodyState> => {
  const opened = source.open();
  return withBytes(opened, async (bytes) => {
    const walk = newWalk(source, budget);
    const { warnings } = walk;
    if (opened.cutShort) warnings.add("The message's file is cut short.");
    const root = rootPart(bytes, walk);
    const body = await readBody(root, walk, Infinity);
    if (body.textNotOnDisk) warnings.add("Mail has not stored all of this message's text on disk.");
    const attachments: Array<AttachmentInfo> = [];
    for (const file of body.files) attachments.push(await describeFile(file, walk));
    const unshown = await Promise.all(body.unshown.map((part) => describeFile({ part }, walk)));
    const text = joined(body.texts);
    const links = distinctLinks([body.links, linksIn(text)], warnings);
    return {
      headers: headersOf(root.fields, budget),
      text,
      html: body.html.length > 0 ? body.html.join("\n") : undefined,
      ...(body.passages.length > 1 && { passages: body.passages }),
      links,
      attachments,
      ...(unshown.length > 0 && { unshown }),
      warnings: [...warnings],
      textOutOfReach: body.sealed || body.textNotOnDisk || opened.cutShort === true,
      textNotOnDisk: body.textNotOnDisk,
    };
  });
};

export const readHeaders = async (source: MessageSource, budget = new Budget()): Promise<MessageHeaders> =>
  withBytes(source.open(), (bytes) => headersOf(readHead(bytes, newWalk(source, budget)).fields, budget));

/** The start of the text that `readMessage` gives, reading no more of the message than that takes. */
export const readTextStart = async (
  source: MessageSource,
  maxChars: number,
  budget = new Budget(),
): Promise<TextStart> =>
  withBytes(source.open(), async (bytes) => {
    const walk = newWalk(source, budget);
    const root = rootPart(bytes, walk);
    const { texts, files, textNotOnDisk, sealed, makeTextMap } = await readBody(root, walk, maxChars);
    const { text } = page(joined(texts), 0, maxChars);
    const infos = files
      .filter(({ part, title }) => title === undefined && !isSmime(part))
      .map((file) => infoOf(file, undefined));
    return { text, fields: root.fields, files: infos, textNotOnDisk, sealed, textMap: makeTextMap?.() };
  });

const findPayload = async (bytes: Bytes, number: string, walk: Walk): Promise<Payload | undefined> => {
  const leadsThere = (part: Part) => `${number}.`.startsWith(`${part.number}.`);
  const step = (parent: Part): Part | undefined => {
    for (const child of children(parent, walk)) if (leadsThere(child)) return child;
    return undefined;
  };
  let part: Part | undefined = rootPart(bytes, walk);
  while (part !== undefined) {
    if (isMultipart(part)) {
      part = step(part);
      continue;
    }
    if (!leadsThere(part)) break;
    const payload = payloadOf(part, walk.source);
    if (payload === undefined || part.number === number) return payload;
    if (!(isMessage(part) || isSmime(part)) || !mayEnter(part, walk)) break;
    part = await (isMessage(part) ? attachedRoot : signedRoot)(part, payload, walk);
  }
  return undefined;
};

/** The first `maxBytes` of the part with this IMAP number, decoded. Undefined when the source lacks its bytes. */
export const readPart = async (
  source: MessageSource,
  number: string,
  maxBytes: number,
  budget = new Budget(),
): Promise<Buffer | undefined> =>
  withBytes(source.open(), async (message) => {
    const payload = await findPayload(message, number, newWalk(source, budget));
    return payload && (await readPayload(payload, maxBytes, budget)).bytes;
  });

/** Streams the part with this IMAP number, of any size, to a private file. False when the source lacks its bytes. */
export const writePart = async (
  source: MessageSource,
  number: string,
  path: string,
  budget = new Budget(),
): Promise<boolean> =>
  withBytes(source.open(), async (message) => {
    const payload = await findPayload(message, number, newWalk(source, budget));
    if (payload === undefined) return false;
    budget.count(payload.storedSize * DECODING_STEPS);
    await withBytes(payload.open(), (bytes) =>
      writeFile(path, decodedChunks(bytes, payload.encoding, budget), { mode: 0o600 }),
    );
    return true;
  });
