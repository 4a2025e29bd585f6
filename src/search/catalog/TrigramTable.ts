/**
 * Short folded texts, such as all subjects, that can be searched for any fragment without reading them all: each
 * block of eight has a signature of the three-byte runs in it, and only blocks whose signature fits are read.
 */
import { searchable } from "../Words.ts";
import { appended, extended } from "./Numbers.ts";
import type { SavedLists } from "./SavedLists.ts";
import { TextBytes } from "./TextBytes.ts";

const BLOCK_BITS = 3;
/** A page is 32 blocks, so that one word holds one bit of the signature for each. */
const PAGE_BITS = BLOCK_BITS + 5;
const SIGNATURE_BITS = 10;
/** So few blocks are read at once: learning that nothing matches saves walking all mail. */
const FEW_BLOCKS = 200;

const hashAt = (bytes: Uint8Array, at: number): number =>
  Math.imul(((bytes[at] ?? 0) << 16) | ((bytes[at + 1] ?? 0) << 8) | (bytes[at + 2] ?? 0), 0x9e3779b1) >>>
  (32 - SIGNATURE_BITS);

const blockBit = (entry: number): number => 1 << ((entry >> BLOCK_BITS) & 31);

/** Compares bytes, since most texts fail and need not be decoded. */
const holds = (bytes: Uint8Array, from: number, to: number, root: Uint8Array): boolean => {
  const first = root[0];
  for (let at = from, last = to - root.length; at <= last; at++) {
    if (bytes[at] !== first) continue;
    let same = 1;
    while (same < root.length && bytes[at + same] === root[same]) same++;
    if (same === root.length) return true;
  }
  return root.length === 0;
};

/** The texts that pass a test, found as they are asked for. */
export interface Selection {
  /** Whether it is already known that there are none. */
  readonly isEmpty: boolean;
  readonly has: (entry: number) => boolean;
  /** The last index from `from` down to `to` at which `entries` has one of them, or `to - 1`. */
  readonly lastIn: (entries: Int32Array, from: number, to: number) => number;
}

export class Texts {
  /** Mail's ROWID for each entry, ascending. */
  ids: Int32Array = new Int32Array();
  private ends: Int32Array = new Int32Array();
  private bytes = new TextBytes();
  private signatures: Int32Array = new Int32Array();

  add(ids: ReadonlyArray<number>, texts: ReadonlyArray<string>): void {
    const first = this.ids.length;
    this.ids = appended(this.ids, ids);
    this.ends = extended(this.ends, this.ids.length);
    this.signatures = extended(this.signatures, ((this.ids.length >> PAGE_BITS) + 1) << SIGNATURE_BITS);
    texts.forEach((text, at) => this.write(first + at, searchable(text)));
  }

  lists(): ReadonlyArray<Int32Array | Buffer> {
    return [this.ids, this.ends, this.signatures, this.bytes.whole()];
  }

  restore(saved: SavedLists): void {
    this.ids = saved.integers();
    this.ends = saved.integers();
    this.signatures = saved.integers();
    this.bytes = new TextBytes(saved.bytes());
  }

  private startOf(entry: number): number {
    return entry === 0 ? 0 : (this.ends[entry - 1] ?? 0);
  }

  private write(entry: number, folded: string): void {
    const { bytes, signatures } = this;
    const start = bytes.length;
    bytes.append(folded);
    this.ends[entry] = bytes.length;
    const page = (entry >> PAGE_BITS) << SIGNATURE_BITS;
    const bit = blockBit(entry);
    const from = bytes.locate(start, bytes.length);
    for (let at = from, to = from + bytes.length - start; at + 3 <= to; at++) {
      const word = page + hashAt(bytes.located, at);
      signatures[word] = (signatures[word] ?? 0) | bit;
    }
  }

  /** For each page, the blocks that may hold all the roots. */
  private candidates(roots: ReadonlyArray<Uint8Array>): Int32Array {
    const hashes = roots.flatMap((root) => Array.from({ length: root.length - 2 }, (_, at) => hashAt(root, at)));
    const { signatures } = this;
    const pages = new Int32Array(signatures.length >> SIGNATURE_BITS);
    for (let page = 0; page < pages.length; page++) {
      let blocks = -1;
      for (let at = 0; blocks !== 0 && at < hashes.length; at++) {
        blocks &= signatures[(page << SIGNATURE_BITS) + (hashes[at] ?? 0)] ?? 0;
      }
      pages[page] = blocks;
    }
    return pages;
  }

  /** `roots` are fragments that every text which passes the test holds. */
  select(roots: ReadonlyArray<string>, test: (folded: string, id: number) => boolean): Selection {
    const rootBytes = roots.map((root) => Buffer.from(root));
    const pages = this.candidates(rootBytes);
    const mayPass = (entry: number) => ((pages[entry >> PAGE_BITS] ?? 0) & blockBit(entry)) !== 0;
    // Only for texts that hold the roots. One person stands in many messages.
    const verdicts = new Map<number, boolean>();

    const passes = (entry: number): boolean => {
      const start = this.startOf(entry);
      const length = (this.ends[entry] ?? 0) - start;
      const from = this.bytes.locate(start, start + length);
      const { located } = this.bytes;
      for (const root of rootBytes) if (!holds(located, from, from + length, root)) return false;
      const verdict = verdicts.get(entry) ?? test(located.toString("utf8", from, from + length), this.ids[entry] ?? 0);
      verdicts.set(entry, verdict);
      return verdict;
    };

    const few: Array<number> = [];
    for (let page = 0; page < pages.length && few.length <= FEW_BLOCKS; page++) {
      for (let blocks = pages[page] ?? 0; blocks !== 0; blocks &= blocks - 1) {
        few.push((page << PAGE_BITS) + ((31 - Math.clz32(blocks & -blocks)) << BLOCK_BITS));
      }
    }
    const hasOneInBlock = (first: number): boolean => {
      for (let entry = first; entry < Math.min(first + (1 << BLOCK_BITS), this.ids.length); entry++)
        if (passes(entry)) return true;
      // No later look need come here.
      pages[first >> PAGE_BITS] = (pages[first >> PAGE_BITS] ?? 0) & ~blockBit(first);
      return false;
    };

    const has = (entry: number) => mayPass(entry) && passes(entry);
    const lastIn = (entries: Int32Array, from: number, to: number) => {
      for (let at = from; at >= to; at--) if (has(entries[at] ?? 0)) return at;
      return to - 1;
    };
    return { isEmpty: few.length <= FEW_BLOCKS && !few.some(hasOneInBlock), has, lastIn };
  }
}
