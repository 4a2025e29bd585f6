/** A set of places on the timeline, one bit for each. */
import type { Seek } from "./Seek.ts";

export class PositionSet {
  readonly words: Int32Array;

  constructor(size: number, members: Iterable<number> = []) {
    this.words = new Int32Array((size >> 5) + 1);
    for (const position of members) this.add(position);
  }

  /** -1 stands for a row that has no position. */
  add(position: number): void {
    if (position < 0) return;
    this.words[position >> 5] = (this.words[position >> 5] ?? 0) | (1 << (position & 31));
  }

  addAll({ words }: PositionSet): this {
    for (let at = 0; at < words.length; at++) this.words[at] = (this.words[at] ?? 0) | (words[at] ?? 0);
    return this;
  }

  countShared({ words }: PositionSet): number {
    let count = 0;
    for (let at = 0; at < words.length; at++) {
      for (let word = (this.words[at] ?? 0) & (words[at] ?? 0); word !== 0; word &= word - 1) count++;
    }
    return count;
  }

  has(position: number): boolean {
    return (((this.words[position >> 5] ?? 0) >> (position & 31)) & 1) === 1;
  }

  /** The highest member at or below the position, but no less than `floor`. */
  last(position: number, floor = -1): number {
    const { words } = this;
    const lowest = Math.max(0, floor >> 5);
    let at = position >> 5;
    let word = (words[at] ?? 0) & (-1 >>> (31 - (position & 31)));
    while (word === 0 && at > lowest) word = words[--at] ?? 0;
    return word === 0 ? floor : Math.max(floor, (at << 5) + 31 - Math.clz32(word));
  }

  readonly seek: Seek = (position) => this.last(position);

  /** In no particular order. */
  forEach(visit: (position: number) => void): void {
    const { words } = this;
    for (let at = 0; at < words.length; at++) {
      for (let word = words[at] ?? 0; word !== 0; word &= word - 1) visit((at << 5) + 31 - Math.clz32(word & -word));
    }
  }

  count(): number {
    let count = 0;
    this.forEach(() => count++);
    return count;
  }
}

/** A sentence by relevance takes about this many. */
const MOST_RECYCLED = 100;

/**
 * Makes the sets of one search, in the memory of those of the search before it, which are then void. The collector
 * frees such memory so late that a run of searches would hold tens of megabytes of it.
 */
export const makeRecycler = () => {
  const made: Array<PositionSet> = [];
  return (size: number): (() => PositionSet) => {
    if (made[0]?.words.length !== (size >> 5) + 1) made.length = 0;
    let used = 0;
    return () => {
      if (used >= MOST_RECYCLED) return new PositionSet(size);
      const set = (made[used++] ??= new PositionSet(size));
      set.words.fill(0);
      return set;
    };
  };
};
