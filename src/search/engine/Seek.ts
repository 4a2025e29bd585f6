/**
 * The one form that every term of a search takes: a way to skip down the timeline. The rarest term then sets the
 * pace, whichever it is, and a page of results costs what it holds, not what the mailbox holds.
 */

/** Gives the position itself if it matches. Otherwise a lower one with no match in between, or -1 when none is left. */
export type Seek = (position: number) => number;

export const nothing: Seek = () => -1;

/** Cheap parts go first: the first that does not match answers for all. */
export const all =
  (parts: ReadonlyArray<Seek>): Seek =>
  (position) => {
    for (const seek of parts) {
      const found = seek(position);
      if (found < position) return found;
    }
    return position;
  };

export const any =
  (parts: ReadonlyArray<Seek>): Seek =>
  (position) => {
    let highest = -1;
    for (const seek of parts) {
      highest = Math.max(highest, seek(position));
      if (highest === position) break;
    }
    return highest;
  };

export const not =
  (seek: Seek): Seek =>
  (position) =>
    seek(position) === position ? position - 1 : position;

/** Prepares a seek only if it is ever asked, and never searches the gap that it last skipped again. */
export const lazily = (prepare: () => Seek): Seek => {
  let seek: Seek | undefined;
  let [asked, found] = [-1, -1];
  return (position) => {
    if (position > asked || position <= found) {
      seek ??= prepare();
      asked = position;
      found = seek(position);
    }
    return found;
  };
};

/** Visits the matches from this position down, until `visit` gives false. */
export const walk = (seek: Seek, from: number, visit: (position: number) => boolean): void => {
  for (let position = from; position >= 0;) {
    const found = seek(position);
    if (found === position && !visit(position)) return;
    position = found === position ? position - 1 : found;
  }
};

/** The positions of the members, which are below `size`, or -1 for one that has none. */
export const among = (
  size: number,
  members: ReadonlyArray<number>,
  positionOf = (position: number) => position,
): Seek => {
  const words = new Int32Array((size >> 5) + 1);
  for (const member of members) {
    const position = positionOf(member);
    if (position >= 0) words[position >> 5] = (words[position >> 5] ?? 0) | (1 << (position & 31));
  }
  return (position) => {
    let at = position >> 5;
    let word = (words[at] ?? 0) & (-1 >>> (31 - (position & 31)));
    while (word === 0 && at > 0) word = words[--at] ?? 0;
    return word === 0 ? -1 : (at << 5) + 31 - Math.clz32(word);
  };
};
