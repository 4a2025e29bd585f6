/** The text of a page, with what is raised, struck out or linked. Positions are in points, from the bottom left. */
import type { getDocumentProxy } from "unpdf";
import { type Look, markedText, type Span } from "../text/Marks.ts";

export type Page = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>["getPage"]>>;
type Item = Extract<Awaited<ReturnType<Page["getTextContent"]>>["items"][number], { str: string }>;

export interface Box {
  readonly left: number;
  readonly bottom: number;
  readonly right: number;
  readonly top: number;
}

/** Something drawn over the text. A line marks what it passes through the middle of, and a box what it holds. */
export interface Overlay extends Box {
  readonly look: Look;
  readonly isLine?: boolean;
  /** Is told each stretch of text that it covers. */
  readonly covered?: Array<string>;
}

export interface Font {
  readonly name: string;
  readonly widths: ReadonlyMap<string, number>;
}

/** Chinese fonts often map a character to the radical that looks the same. */
const RADICALS = /[\u2f00-\u2fd5]/g;

export const numbersIn = (value: unknown): Array<number> =>
  Array.isArray(value) || value instanceof Float32Array ? Array.from<unknown, number>(value, Number) : [];

const placeOf = ({ transform, width }: Item) => {
  const [a = 0, b = 0, , size = 0, x = 0, y = 0] = numbersIn(transform);
  return { x, y, size, end: x + width, isLevel: a > 0 && Math.abs(b) < 0.01 };
};
type Place = ReturnType<typeof placeOf>;

/** Smaller text that goes on from `base`, above or below its line. */
const positionOf = (place: Place, base: Place, end: number): Look["position"] => {
  const rise = (place.y - base.y) / base.size;
  const follows =
    place.isLevel && base.isLevel && place.size < base.size * 0.9 && Math.abs(place.x - end) < base.size / 4;
  if (!follows) return undefined;
  return rise > 0.2 && rise < 0.7 ? "raised" : rise < -0.06 && rise > -0.45 ? "lowered" : undefined;
};

const crosses = ({ left, right, bottom, top, isLine }: Overlay, { x, y, end, size, isLevel }: Place): boolean => {
  if (!isLevel || left >= end || right <= x) return false;
  return isLine ? bottom > y + size * 0.18 && top < y + size * 0.5 : bottom < y + size * 0.35 && top > y + size * 0.35;
};

/** An item has one position, so those of its characters come from their widths. */
const overlaid = (
  text: string,
  look: Look,
  place: Place,
  overlays: ReadonlyArray<Overlay>,
  font: Font | undefined,
): Array<Span> => {
  const characters = Array.from(text);
  const widths = characters.map(
    (character) => font?.widths.get(character) ?? (character > "\u2000" ? 1000 : character === " " ? 280 : 500),
  );
  const scale = (place.end - place.x) / widths.reduce((sum, width) => sum + width, 0);
  let x = place.x;
  return characters.map((character, at) => {
    const width = (widths[at] ?? 0) * scale;
    const middle = x + width / 2;
    x += width;
    const over = overlays.filter(({ left, right }) => left <= middle && middle <= right);
    for (const { covered } of over) covered?.push(character);
    return { text: character, look: over.reduce((all, overlay) => ({ ...all, ...overlay.look }), look) };
  });
};

/** Some writers draw a line font by font, leaving gaps for the characters that come later. */
const leftToRight = (line: ReadonlyArray<Item>): ReadonlyArray<Item> => {
  const placed = line.filter(({ str }) => str.trim() !== "").map((item) => ({ item, ...placeOf(item) }));
  const isOneLine = placed.every(
    ({ item, y, size, isLevel }) => isLevel && item.dir === "ltr" && Math.abs(y - (placed[0]?.y ?? y)) < size,
  );
  if (!isOneLine || placed.every(({ x }, at) => x >= (placed[at - 1]?.x ?? x))) return line;
  return placed
    .sort((one, other) => one.x - other.x)
    .flatMap(({ item, x, size }, at) => {
      const gap = x - (placed[at - 1]?.end ?? x) > size / 6 ? [{ ...item, str: " ", width: 0, hasEOL: false }] : [];
      return [...gap, { ...item, hasEOL: at === placed.length - 1 && line.at(-1)?.hasEOL === true }];
    });
};

const inLines = (items: ReadonlyArray<Item>): Array<Array<Item>> => {
  const lines: Array<Array<Item>> = [[]];
  for (const item of items) {
    lines.at(-1)?.push(item);
    if (item.hasEOL) lines.push([]);
  }
  return lines;
};

export const pageText = (
  items: ReadonlyArray<Item>,
  overlays: ReadonlyArray<Overlay>,
  fonts: ReadonlyMap<string, Font>,
  warnings: Set<string>,
): string => {
  const spans: Array<Span> = [];
  let base: Place | undefined;
  let end = 0;
  for (const item of inLines(items).flatMap(leftToRight)) {
    const place = placeOf(item);
    const font = fonts.get(item.fontName);
    const text = item.str.replace(RADICALS, (radical) => radical.normalize("NFKC"));
    const isBlank = text.trim() === "";
    const position = base && !isBlank ? positionOf(place, base, end) : undefined;
    // Only codes that the file could not name are read through a symbol font.
    const look = { position, font: /^[\uf020-\uf0ff\s]+$/.test(text) ? font?.name : undefined };
    const over = overlays.filter((overlay) => crosses(overlay, place));
    for (const span of over.length > 0 ? overlaid(text, look, place, over, font) : [{ text, look }]) spans.push(span);
    if (item.hasEOL) {
      spans.push({ text: "\n", look: {} });
      for (const { covered } of over) covered?.push(" ");
    }
    if (!isBlank) [base, end] = [position ? base : place, place.end];
  }
  return markedText(spans, warnings).trim();
};
