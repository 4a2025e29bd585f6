/** A file that is a run of lists, each after its length in bytes and its checksum. */
import { closeSync, fstatSync, openSync, readSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import type { ListOnDisk } from "./TextBytes.ts";
import { Outdated } from "./Timeline.ts";

export class Damaged extends Error {}

/** Shorter lists of bytes are read into memory. */
const LEFT_ON_DISK = 4 * 2 ** 20;
const CHECKED_AT_ONCE = 64 * 1024;

/** Room for weeks of new mail. V8 counts what is reserved too, and would answer much more with a full collection. */
const withSlack = (bytes: number): ArrayBuffer => new ArrayBuffer(bytes + (bytes >> 5));

export const writeLists = (path: string, lists: ReadonlyArray<Int32Array | Buffer>): void => {
  writeFileSync(path, "");
  for (const list of lists) {
    for (const part of [Uint32Array.of(list.byteLength, crc32(list)), list]) writeFileSync(path, part, { flag: "a" });
  }
};

/** Reads the lists in turn. Throws Damaged for one that is not whole. */
export const openLists = (path: string) => {
  const file = openSync(path, "r");
  const { size } = fstatSync(file);
  let position = 0;

  const fill = <List extends NodeJS.ArrayBufferView>(list: List): List => {
    if (readSync(file, list, 0, list.byteLength, position) !== list.byteLength) throw new Damaged();
    position += list.byteLength;
    return list;
  };

  const nextHead = () => {
    const [length = 0, checksum = 0] = fill(new Uint32Array(2));
    if (length > size) throw new Damaged();
    return { length, checksum };
  };

  const checked = <List extends Int32Array | Buffer>(list: List, checksum: number): List => {
    if (crc32(fill(list)) !== checksum) throw new Damaged();
    return list;
  };

  const leftOnDisk = (length: number, checksum: number): ListOnDisk => {
    const [start, piece] = [position, Buffer.alloc(CHECKED_AT_ONCE)];
    let sum = 0;
    for (let left = length; left > 0; left -= piece.length) sum = crc32(fill(piece.subarray(0, left)), sum);
    if (sum !== checksum) throw new Damaged();
    return {
      length,
      read: (into, from) => {
        const wanted = Math.min(into.length, length - from);
        // The file was cut short after it was checked.
        if (readSync(file, into, 0, wanted, start + from) !== wanted) throw new Outdated();
      },
    };
  };

  return {
    integers: (): Int32Array => {
      const { length, checksum } = nextHead();
      return checked(new Int32Array(withSlack(length), 0, length >> 2), checksum);
    },
    /** A long list can be read until `close`. */
    bytes: (): Buffer | ListOnDisk => {
      const { length, checksum } = nextHead();
      return length < LEFT_ON_DISK
        ? checked(Buffer.from(withSlack(length), 0, length), checksum)
        : leftOnDisk(length, checksum);
    },
    close: () => closeSync(file),
  };
};

export type SavedLists = ReturnType<typeof openLists>;
