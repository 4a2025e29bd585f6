/**
 * The one form that every term of a search takes: a way to skip down the timeline. The rarest term then sets the
 * pace, whichever it is, and a page of results costs what it holds, not what the mailbox holds.
 */

/** Gives the position itself if it matches. Otherwise a lower one with no match in between, or -1 when none is left. */
export type Seek = (position: number) => number;

export const nothing: Seek = () => -1;
export const everything: Seek = (position) => position;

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

/** The first `most` matches from this position down. */
export const firstOf = (seek: Seek, from: number, most: number): ReadonlyArray<number> => {
  const found: Array<number> = [];
  if (most > 0) walk(seek, from, (position) => found.push(position) < most);
  return found;
};
