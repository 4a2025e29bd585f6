/** The start of each text is kept in the index, compressed, so that previews and ranking need not parse mail again. */
import { deflateRawSync, inflateRawSync } from "node:zlib";

/** In characters. Attachments are fewer, and much slower to read again. */
export const KEPT = { body: 4_000, file: 50_000 };

/** A small window and chunk, since setting them up costs more than a short text does. */
const SMALL = { windowBits: 12, chunkSize: 4_000 };

/** A copy, because posting a part of Node's shared buffer to another thread copies all of that. */
export const packed = (text: string, most: number): Uint8Array =>
  new Uint8Array(deflateRawSync(text.slice(0, most), { ...SMALL, memLevel: 5, level: 3 }));

export const unpacked = (bytes: Uint8Array): string => inflateRawSync(bytes, SMALL).toString();
