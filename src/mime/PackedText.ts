/**
 * Long text on its way out of a worker thread. Sent as it is, it would be in memory three times: in each thread and
 * between them. So it travels deflated, and is unpacked once the worker has ended.
 */
import { setImmediate } from "node:timers/promises";
import { constants, deflateRawSync } from "node:zlib";
import { TextBuilder } from "./TextBuilder.ts";

export type PackedText = string | ReadonlyArray<Uint8Array>;

const LONG = 2 ** 21;
const PIECE_BYTES = 2 ** 16;
/** zlib's last chunk of each call is freed only by a full collection, so chunks are small. */
const OPTIONS = { level: constants.Z_BEST_SPEED, chunkSize: 2048 };

/** A copy that both threads see, so that sending it copies nothing. */
const shared = (bytes: Uint8Array): Uint8Array => {
  const copy = new Uint8Array(new SharedArrayBuffer(bytes.length));
  copy.set(bytes);
  return copy;
};

export const pack = (text: string): PackedText => {
  if (text.length < LONG) return text;
  const pieces: Array<Uint8Array> = [];
  const bytes = new Uint8Array(PIECE_BYTES);
  const encoder = new TextEncoder();
  for (let offset = 0; offset < text.length;) {
    const { read, written } = encoder.encodeInto(text.slice(offset, offset + PIECE_BYTES + 1), bytes);
    pieces.push(shared(deflateRawSync(bytes.subarray(0, written), OPTIONS)));
    offset += read;
  }
  return pieces;
};

/** Lets the event loop turn between pieces. */
export const unpack = async (packed: PackedText): Promise<string> => {
  if (typeof packed === "string") return packed;
  // Unlike zlib, fflate can fill one buffer again and again, which leaves no garbage beside the growing text.
  const { inflateSync } = await import("fflate");
  const out = new Uint8Array(PIECE_BYTES);
  const text = new TextBuilder();
  for (const piece of packed) {
    text.addBytes(inflateSync(piece, { out }));
    await setImmediate();
  }
  return text.take();
};

/** The characters or bytes that it takes as it is. */
export const packedSize = (packed: PackedText): number =>
  typeof packed === "string" ? packed.length : packed.reduce((sum, { length }) => sum + length, 0);

export interface Texts<Text> {
  readonly text: Text;
  readonly html: Text | undefined;
}

type Body<Text> = Texts<Text> & { readonly passages?: ReadonlyArray<Texts<Text>> };

/** Packs or unpacks each text of a body, one at a time. The HTML is the longest, and goes while least memory is taken. */
export const mapTexts = async <From, To>(
  { text, html, passages }: Body<From>,
  map: (text: From) => To | Promise<To>,
): Promise<Body<To>> => {
  const texts = { html: html === undefined ? undefined : await map(html), text: await map(text) };
  if (passages === undefined) return texts;
  const mapped: Array<Texts<To>> = [];
  for (const passage of passages) mapped.push(await mapTexts(passage, map));
  return { ...texts, passages: mapped };
};
