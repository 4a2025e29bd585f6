/**
 * The index keeps the start of some texts, compressed, so that previews and ranking need not parse them again: that of
 * every attachment, and of as many of the newest bodies as there is room for.
 */
import { deflateRawSync, inflateRawSync } from "node:zlib";

/** In characters. Attachments are fewer, and much slower to read again. */
export const KEPT = { body: 8_000, file: 50_000 };

/** The bytes that kept bodies may take in a store of so many messages. The newest mail is what most searches show. */
export const roomForBodies = (messages: number): number => Math.max(2 ** 20, 90 * messages);

/** A small window and chunk, since setting them up costs more than a short text does. */
const SMALL = { windowBits: 13, chunkSize: 4_000 };

/** A copy, because posting a part of Node's shared buffer to another thread copies all of that. */
export const packed = (text: string, most: number): Uint8Array =>
  new Uint8Array(deflateRawSync(text.slice(0, most), { ...SMALL, memLevel: 5, level: 3 }));

export const unpacked = (bytes: Uint8Array): string => inflateRawSync(bytes, SMALL).toString();
