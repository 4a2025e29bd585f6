/**
 * The index keeps the start of some texts, so that previews and ranking need not read them again: that of every
 * attachment, compressed, and of as many of the newest bodies as there is room for, as they are.
 */
import { deflateRawSync, inflateRawSync } from "node:zlib";

/** How many characters of each are kept. Attachments are fewer, and much slower to read again. */
export const KEPT = { body: 8_000, file: 50_000 };

/** The bytes that kept bodies may take in a store of so many messages. The newest mail is what most searches show. */
export const roomForBodies = (messages: number): number => Math.max(2 ** 20, 90 * messages);

export const keptBody = (text: string): Uint8Array => new TextEncoder().encode(text.slice(0, KEPT.body));

export const bodyIn = (kept: Uint8Array): string => Buffer.from(kept.buffer, kept.byteOffset, kept.length).toString();

/** A small window and chunk, since setting them up costs more than a short text does. */
const SMALL = { windowBits: 13, chunkSize: 4_000 };

/** A copy, because posting a part of Node's shared buffer to another thread copies all of that. */
export const keptFile = (text: string): Uint8Array =>
  new Uint8Array(deflateRawSync(text.slice(0, KEPT.file), { ...SMALL, memLevel: 5, level: 3 }));

export const fileTextIn = (kept: Uint8Array): string => inflateRawSync(kept, SMALL).toString();
