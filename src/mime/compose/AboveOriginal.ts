/** Finds a quoted original by its words, whatever marks and line breaks quoting gave it. */

const squeezed = (line: string): string => line.replace(/^[>\s]+|\s+/g, "");

/** The text above the original. Undefined unless the text ends with all of that, unchanged. */
export const aboveOriginal = (text: string, original: string): string | undefined => {
  const quoted = original.split("\n").map(squeezed).join("");
  const lines = text.split("\n");
  let left = quoted.length;
  while (left > 0 && lines.length > 0) {
    const line = squeezed(lines.pop() ?? "");
    if (!quoted.endsWith(line, left)) return undefined;
    left -= line.length;
  }
  return left === 0 ? lines.slice(0, lines.findLastIndex((line) => squeezed(line) !== "") + 1).join("\n") : undefined;
};
