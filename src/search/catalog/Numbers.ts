/** Lists of whole numbers in typed arrays, which hold a column of 300,000 rows in a megabyte. */
import type { SQLOutputValue } from "node:sqlite";
import { text } from "../../platform/Sqlite.ts";

/**
 * How many bytes to reserve for a list that has outgrown its own. Memory that has never been written is not resident,
 * while an outgrown copy stays so, so a list that is not small gets at once what a very large mailbox would need.
 */
export const roomFor = (bytes: number, ampleMegabytes: number): number =>
  bytes < 2 ** 17 ? 2 * bytes : Math.max(2 * bytes, ampleMegabytes * 2 ** 20);

const ZERO = 0x30;
const parseList: (json: string) => ReadonlyArray<number> = JSON.parse;

/** A `group_concat` of integers. One such value costs a tenth of what its rows would cost one by one. */
export const numbersIn = (value: SQLOutputValue | undefined): ReadonlyArray<number> => parseList(`[${text(value)}]`);

/**
 * Visits a `json_group_array` of row numbers, which SQLite makes fastest, and gives their count. The list can be as
 * long as the store, so no array is made of it.
 */
export const eachNumberIn = (value: SQLOutputValue | undefined, visit: (number: number) => void): number => {
  const list = text(value);
  let count = 0;
  for (let at = 1, number = 0; at < list.length; at++) {
    const digit = list.charCodeAt(at) - ZERO;
    if (digit >= 0 && digit <= 9) number = 10 * number + digit;
    else if (at > 1) {
      visit(number);
      number = 0;
      count++;
    }
  }
  return count;
};

export const highestIn = (list: Int32Array): number => {
  let highest = 0;
  for (let at = 0; at < list.length; at++) highest = Math.max(highest, list[at] ?? 0);
  return highest;
};

/** The same list with room for more. It shares its memory with the old one while there is room to spare. */
export const extended = (list: Int32Array, length: number): Int32Array => {
  if (length * 4 <= list.buffer.byteLength) return new Int32Array(list.buffer, 0, length);
  const larger = new Int32Array(new ArrayBuffer(roomFor(4 * length, 8)), 0, length);
  larger.set(list);
  return larger;
};

export const appended = (list: Int32Array, more: ArrayLike<number>): Int32Array => {
  const result = extended(list, list.length + more.length);
  result.set(more, list.length);
  return result;
};

/** The last index of an ascending list whose value is at most this one, or -1. */
export const lastAtMost = (list: Int32Array, value: number, from = 0, to = list.length): number => {
  let low = from;
  let high = to;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((list[middle] ?? 0) <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
};

/** The index of a value in an ascending list of distinct ones, or -1. */
export const indexIn = (list: Int32Array, value: number): number => {
  // Row numbers have few gaps, so the distance from either end leaves little to search.
  const latest = Math.min(list.length - 1, value - (list[0] ?? 0));
  if (latest >= 0 && list[latest] === value) return latest;
  const earliest = Math.max(0, list.length - 1 - ((list[list.length - 1] ?? 0) - value));
  const index = lastAtMost(list, value, Math.min(earliest, latest + 1), latest + 1);
  return index >= 0 && list[index] === value ? index : -1;
};

/** The indexes of the keys in ascending order of key, equal ones in the order given. */
const sortedIndexes = (keys: ArrayLike<number>): Int32Array => {
  // Sorting plain 64-bit values is several times faster than sorting with a comparison. Macs are little-endian.
  const pairs = new BigUint64Array(keys.length);
  const halves = new Int32Array(pairs.buffer);
  for (let at = 0; at < keys.length; at++) {
    halves[2 * at] = at;
    halves[2 * at + 1] = keys[at] ?? 0;
  }
  pairs.sort();
  return new Int32Array(keys.length).map((_, at) => halves[2 * at] ?? 0);
};

/** Pairs of numbers in ascending order of the first. */
export interface Pairs {
  readonly keys: Int32Array;
  readonly values: Int32Array;
}

export const noPairs = (): Pairs => ({ keys: new Int32Array(), values: new Int32Array() });

/** Merges from the end, in place, so that adding the newest mail moves nothing. New pairs follow equal old ones. */
export const withPairs = (old: Pairs, newKeys: ArrayLike<number>, newValues: ArrayLike<number>): Pairs => {
  const length = old.keys.length + newKeys.length;
  const [keys, values] = [extended(old.keys, length), extended(old.values, length)];
  const order = sortedIndexes(newKeys);
  let from = old.keys.length - 1;
  for (let next = order.length - 1; next >= 0; next--) {
    const source = order[next] ?? 0;
    const key = newKeys[source] ?? 0;
    for (; from >= 0 && (keys[from] ?? 0) > key; from--) {
      keys[from + next + 1] = keys[from] ?? 0;
      values[from + next + 1] = values[from] ?? 0;
    }
    keys[from + next + 1] = key;
    values[from + next + 1] = newValues[source] ?? 0;
  }
  return { keys, values };
};
