/** The list of MAPI properties in a TNEF attribute ([MS-OXTNEF] 2.1.3.4). */

export interface Property {
  readonly type: number;
  readonly bytes: Buffer;
}

/** By id; a named property by its number, which is above every plain id. */
export type Properties = Map<number, Property>;

export const ANSI = 0x1e;
export const UNICODE = 0x1f;
export const OBJECT = 0x0d;
const BINARY = 0x102;
const MULTIPLE = 0x1000;
const FIRST_NAMED = 0x8000;
const GUID_LENGTH = 16;
/** The types whose values are longer than four bytes: doubles, money, times, 64-bit numbers and GUIDs. */
const WIDTHS: Readonly<Record<number, number>> = { 0x05: 8, 0x06: 8, 0x07: 8, 0x14: 8, 0x40: 8, 0x48: GUID_LENGTH };

/** Adds the first value of each property. Throws where the list is damaged, having added those before. */
export const addProperties = (properties: Properties, list: Buffer): void => {
  let at = 0;
  const take = (length: number): Buffer => {
    if (at + length > list.length) throw new Error("a property is cut short");
    const bytes = list.subarray(at, at + length);
    at += Math.ceil(length / 4) * 4;
    return bytes;
  };
  const number = (): number => take(4).readUInt32LE();
  /** Undefined for a name that is text. */
  const nameNumber = (): number | undefined => {
    take(GUID_LENGTH);
    if (number() === 0) return number();
    take(number());
    return undefined;
  };

  for (let left = number(); left > 0; left--) {
    const tag = number();
    const type = tag & 0xffff & ~MULTIPLE;
    const isNamed = tag >>> 16 >= FIRST_NAMED;
    const id = isNamed ? nameNumber() : tag >>> 16;
    const hasLength = [ANSI, UNICODE, OBJECT, BINARY].includes(type);
    const count = hasLength || tag & MULTIPLE ? number() : 1;
    for (let index = 0; index < count; index++) {
      const bytes = take(hasLength ? number() : (WIDTHS[type] ?? 4));
      if (index === 0 && id !== undefined && isNamed === id >= FIRST_NAMED) properties.set(id, { type, bytes });
    }
  }
};
