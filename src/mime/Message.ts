/**
 * Reads a message: its headers, its text or one of its parts. Free of Effect, since workers use it too.
 * A call rejects only when the message's file cannot be read; anything broken inside it gives a warning.
 */
import libmime from "libmime";
import { writeFile } from "node:fs/promises";
import type { AttachmentInfo, Link, MessageContent, MessageHeaders } from "../domain/Content.ts";
import { type Body, readBody, unreadablePart } from "./Body.ts";
import { fieldValue, headersOf } from "./Headers.ts";
import type { Bytes, MessageSource } from "./MessageSource.ts";
import { page } from "./Paging.ts";
import { children, isMessage, isMultipart, mayEnter, newWalk, type Part, readHead, rootPart } from "./Parts.ts";
import { attachedRoot, decodedChunks, decodedSize, type Payload, payloadOf, withBytes } from "./Payload.ts";
import { linksIn } from "./PlainText.ts";

export interface BodyState {
  /** Mail has not stored all of the text, so only Mail can supply it. */
  readonly textNotOnDisk: boolean;
}

const MAX_LINKS = 500;

const joined = (texts: ReadonlyArray<string>): string => texts.join("\n\n");

const describeFile = async (
  source: MessageSource,
  { part, title }: Body["files"][number],
  warnings: Set<string>,
): Promise<AttachmentInfo> => {
  const info = (payload: Payload | undefined, sizeBytes: number): AttachmentInfo => {
    const extension = isMessage(part) ? "eml" : libmime.detectExtension(part.type);
    const name = part.fileName ?? payload?.name?.normalize() ?? `${title || `part-${part.number}`}.${extension}`;
    const charset = payload?.charset ?? part.parameters["charset"];
    const contentId = fieldValue(part.fields, "content-id")?.replace(/^<|>$/g, "");
    const declared = { ...(charset !== undefined && { charset }), ...(contentId && { contentId }) };
    return { part: part.number, name, mimeType: part.type, sizeBytes, ...declared };
  };
  try {
    const payload = payloadOf(part, source);
    return info(payload, await decodedSize(part, payload));
  } catch (error) {
    warnings.add(unreadablePart(part, error));
    return info(undefined, await decodedSize(part, undefined));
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

export const readMessage = async (source: MessageSource): Promise<MessageContent & BodyState> => {
  const opened = source.open();
  return withBytes(opened, async (bytes) => {
    const walk = newWalk();
    const { warnings } = walk;
    if (opened.cutShort) warnings.add("The message's file is cut short.");
    const root = rootPart(bytes, walk);
    const body = await readBody(source, root, walk, Infinity);
    if (body.textNotOnDisk) warnings.add("Mail has not stored all of this message's text on disk.");
    const attachments: Array<AttachmentInfo> = [];
    for (const file of body.files) attachments.push(await describeFile(source, file, warnings));
    const unshown = await Promise.all(body.unshown.map((part) => describeFile(source, { part }, warnings)));
    const text = joined(body.texts);
    const links = distinctLinks([body.links, linksIn(text)], warnings);
    return {
      headers: headersOf(root.fields),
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

export const readHeaders = async (source: MessageSource): Promise<MessageHeaders> =>
  withBytes(source.open(), (bytes) => headersOf(readHead(bytes, newWalk()).fields));

/** The start of the text that `readMessage` gives, reading no more of the message than that takes. */
export const readTextStart = async (source: MessageSource, maxChars: number): Promise<{ text: string } & BodyState> =>
  withBytes(source.open(), async (bytes) => {
    const walk = newWalk();
    const { texts, textNotOnDisk } = await readBody(source, rootPart(bytes, walk), walk, maxChars);
    return { text: page(joined(texts), 0, maxChars).text, textNotOnDisk };
  });

export const readText = async (source: MessageSource, maxChars: number): Promise<string> =>
  (await readTextStart(source, maxChars)).text;

const findPayload = async (source: MessageSource, bytes: Bytes, number: string): Promise<Payload | undefined> => {
  const walk = newWalk();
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
    const payload = payloadOf(part, source);
    if (payload === undefined || part.number === number) return payload;
    if (!isMessage(part) || !mayEnter(part, walk)) break;
    part = await attachedRoot(part, payload, walk);
  }
  return undefined;
};

/** The decoded bytes of a part that is small enough to hold. Undefined when the source lacks them. */
export const readPart = async (source: MessageSource, number: string): Promise<Buffer | undefined> =>
  withBytes(source.open(), async (message) => {
    const payload = await findPayload(source, message, number);
    if (payload === undefined) return undefined;
    return withBytes(payload.open(), (bytes) =>
      Buffer.concat(Array.from(decodedChunks(bytes, payload.encoding), (chunk) => Buffer.from(chunk))),
    );
  });

/** Streams the part with this IMAP number, of any size, to a private file. False when the source lacks its bytes. */
export const writePart = async (source: MessageSource, number: string, path: string): Promise<boolean> =>
  withBytes(source.open(), async (message) => {
    const payload = await findPayload(source, message, number);
    if (payload === undefined) return false;
    await withBytes(payload.open(), (bytes) =>
      writeFile(path, decodedChunks(bytes, payload.encoding), { mode: 0o600 }),
    );
    return true;
  });
