/** Orders names by how like a mistyped one they are. */

/** Shared letter pairs, which survive a typo that breaks a word. */
const sharedPairs = (a: string, b: string) =>
  Array.from(a).filter((_, at) => at > 0 && b.includes(a.slice(at - 1, at + 1))).length;

export const nearestFirst = (names: ReadonlyArray<string>, typed: string): ReadonlyArray<string> => {
  const sought = typed.slice(0, 80).toLowerCase();
  return names
    .map((name) => ({ name, nearness: sharedPairs(sought, name.toLowerCase()) / (sought.length + name.length) }))
    .toSorted((a, b) => b.nearness - a.nearness)
    .map(({ name }) => name);
};
