/** The content inside an S/MIME signature: CMS SignedData (RFC 5652), in BER. The signature itself is not checked. */

export const NOT_CHECKED = "The content is signed, and the signature was not checked.";

const SEQUENCE = 0x30;
const SET = 0x31;
const OBJECT_ID = 0x06;
const INTEGER = 0x02;
const OCTETS = 0x04;
const EXPLICIT = 0xa0;
const CONSTRUCTED = 0x20;
const SIGNED_DATA = "2a864886f70d010702";

/** Whether a file starts as SignedData does, as opposed to encrypted or compressed data. */
export const isSigned = (start: Buffer): boolean =>
  start[0] === SEQUENCE && start.subarray(0, 20).includes(`0609${SIGNED_DATA}`, 0, "hex");

/** Undefined when the signature holds no content, as one that is detached. Throws when it is damaged. */
export const signedContent = (bytes: Buffer): Buffer | undefined => {
  let at = 0;
  /** Reads an element's tag and length. A writer that streams gives no length, and ends the element with two zeros. */
  const enter = (): { readonly tag: number; readonly end: number | undefined } => {
    const tag = bytes.readUInt8(at);
    const first = bytes.readUInt8(at + 1);
    const extra = first > 0x80 ? first - 0x80 : 0;
    const length = extra > 0 ? bytes.readUIntBE(at + 2, extra) : first;
    at += 2 + extra;
    if (first === 0x80) return { tag, end: undefined };
    if (at + length > bytes.length) throw new Error("the signature is cut short");
    return { tag, end: at + length };
  };
  const expect = (wanted: number): number | undefined => {
    const { tag, end } = enter();
    if (tag !== wanted) throw new Error("the signature is damaged");
    return end;
  };
  /** Passes one element, and hands over each primitive value in it. */
  const pass = (onValue?: (value: Buffer) => void): void => {
    const open: Array<number | undefined> = [];
    do {
      const { tag, end } = enter();
      if (tag & CONSTRUCTED) open.push(end);
      else if (tag === 0) open.pop();
      else onValue?.(bytes.subarray(at, end));
      if (!(tag & CONSTRUCTED)) at = end ?? bytes.length;
      while (at >= (open.at(-1) ?? Infinity)) open.pop();
    } while (open.length > 0);
  };
  const skip = (tag: number): void => {
    if (bytes[at] !== tag) throw new Error("the signature is damaged");
    pass();
  };

  expect(SEQUENCE);
  skip(OBJECT_ID);
  expect(EXPLICIT);
  expect(SEQUENCE);
  skip(INTEGER);
  skip(SET);
  const end = expect(SEQUENCE);
  skip(OBJECT_ID);
  if (at === end || bytes[at] !== EXPLICIT) return undefined;
  expect(EXPLICIT);
  if (((bytes[at] ?? 0) & ~CONSTRUCTED) !== OCTETS) throw new Error("the signature is damaged");
  const content = Buffer.allocUnsafe(bytes.length - at);
  let length = 0;
  pass((value) => (length += value.copy(content, length)));
  return content.subarray(0, length);
};
