/** Builds containers and signatures for the tests, as their specifications lay them out. */
import CFB from "cfb";
import { zipSync } from "fflate";
import { bytesOf } from "./Mail.ts";

type Piece = string | Uint8Array;

export const zip = (files: Record<string, Piece>): Buffer =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([path, content]) => [path, bytesOf(content)]))));

/** As Windows writes it: the name in a code page, with nothing to say which. */
export const zipNamed = (name: Uint8Array, content: string): Buffer => {
  const placeholder = "q".repeat(name.length);
  const archive = zip({ [placeholder]: content }).toString("latin1");
  return Buffer.from(archive.replaceAll(placeholder, Buffer.from(name).toString("latin1")), "latin1");
};

const u32 = (...values: ReadonlyArray<number>) => Buffer.from(Uint32Array.from(values).buffer);
const padded = (bytes: Buffer) => bytesOf(bytes, Buffer.alloc(-bytes.length & 3));
export const utf16 = (text: string) => Buffer.from(`${text}\0`, "utf16le");

export const attribute = (level: 1 | 2, id: number, content: Piece): Buffer => {
  const data = bytesOf(content);
  const checksum = data.reduce((sum, byte) => sum + byte, 0);
  return bytesOf(Buffer.of(level), u32(id, data.length), data, u32(checksum).subarray(0, 2));
};

/** MAPI properties whose values have a length, by their tags. */
export const properties = (values: Record<number, Buffer>): Buffer =>
  bytesOf(
    u32(Object.keys(values).length),
    ...Object.entries(values).map(([tag, value]) => bytesOf(u32(Number(tag), 1, value.length), padded(value))),
  );

export const tnef = (codePage: number, ...attributes: ReadonlyArray<Buffer>): Buffer =>
  bytesOf(u32(0x223e9f78), Buffer.of(1, 0), attribute(1, 0x69007, u32(codePage, 0)), ...attributes);

export const tnefFile = (name: Piece, content: Piece): Buffer =>
  bytesOf(
    attribute(2, 0x69002, Buffer.alloc(14)),
    attribute(2, 0x18010, bytesOf(name, "\0")),
    attribute(2, 0x6800f, content),
  );

/** Compressed RTF that uses no references: each control byte is followed by eight literal ones. */
export const compressedRtf = (rtf: string): Buffer => {
  const data = Buffer.from(rtf.replace(/.{1,8}/gs, "\0$&"), "latin1");
  return bytesOf(u32(data.length + 12, rtf.length), "LZFu", u32(0), data);
};

export const msg = (streams: Record<string, Piece>): Buffer => {
  const file = CFB.utils.cfb_new();
  for (const [path, content] of Object.entries(streams)) {
    CFB.utils.cfb_add(file, path.replace(/\w{8}$/, "__substg1.0_$&"), bytesOf(content));
  }
  return Buffer.from(CFB.write(file, { type: "buffer" }));
};

const element = (tag: number, ...content: ReadonlyArray<Piece>): Buffer => {
  const bytes = bytesOf(...content);
  return bytesOf(Buffer.of(tag, 0x84), u32(bytes.length).reverse(), bytes);
};
const streamed = (tag: number, ...content: ReadonlyArray<Piece>) =>
  bytesOf(Buffer.of(tag, 0x80), ...content, Buffer.of(0, 0));
const objectId = (last: number) => Buffer.of(6, 9, 0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 7, last);

/** CMS SignedData. A writer that streams gives no lengths, and the content in pieces. */
export const signed = (content: Piece, isStreamed = false): Buffer => {
  const bytes = bytesOf(content);
  const wrap = isStreamed ? streamed : element;
  const octets = isStreamed
    ? streamed(0x24, element(4, bytes.subarray(0, 5)), element(4, bytes.subarray(5)))
    : element(4, bytes);
  const digests = element(0x31, element(0x30, objectId(9)));
  const data = wrap(0x30, element(2, "\x01"), digests, wrap(0x30, objectId(1), wrap(0xa0, octets)), element(0x31));
  return wrap(0x30, objectId(2), wrap(0xa0, data));
};
