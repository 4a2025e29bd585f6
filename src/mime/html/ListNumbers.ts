/** The numbers of a list's items, as the list writes them: a reader is told of "point (c)", not of the third. */
import { numeral } from "../documents/text/Numerals.ts";
import type { Element } from "./Elements.ts";
import type { Style } from "./Stylesheet.ts";

/** From the `type` attribute and CSS. */
const FORMATS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    decimal: "1 decimal",
    decimalZero: "decimal-leading-zero",
    lowerAlphabetic: "a lower-alpha lower-latin",
    upperAlphabetic: "A upper-alpha upper-latin",
    lowerRoman: "i lower-roman",
    upperRoman: "I upper-roman",
    chineseCountingThousand: "cjk-ideographic simp-chinese-informal trad-chinese-informal",
    chineseLegalSimplified: "simp-chinese-formal",
    ideographLegalTraditional: "trad-chinese-formal",
    ideographDigital: "cjk-decimal",
    ideographTraditional: "cjk-heavenly-stem",
    ideographZodiac: "cjk-earthly-branch",
    japaneseCounting: "japanese-informal",
    bullet: "disc circle square",
    none: "none",
  }).flatMap(([format, names]) => names.split(" ").map((name) => [name, format])),
);
const NO_TYPE = /url\(.*?\)|\b(?:inside|outside|inherit|initial|unset|revert)\b/g;

export interface List {
  readonly format: string;
  next: number;
}

const formatOf = ({ attributes }: Element, style: Style): string | undefined => {
  const [type = ""] = (style.get("list-style-type") ?? "").replace(NO_TYPE, "").trim().split(" ");
  return type === "" ? FORMATS.get(attributes["type"] ?? "") : (FORMATS.get(type) ?? "unknown");
};

const wholeNumber = (text: string | undefined): number | undefined =>
  /^\s*-?\d{1,9}\b/.test(text ?? "") ? Number.parseInt(text ?? "", 10) : undefined;

export const listOf = (element: Element, style: Style, warnings: Set<string>): List => {
  const isOrdered = element.name === "ol";
  if (isOrdered && element.attributes["reversed"] !== undefined) {
    warnings.add("A list counts down, and is numbered upwards here.");
  }
  const format = formatOf(element, style);
  return {
    format: isOrdered ? (format ?? "decimal") : format === undefined || format === "unknown" ? "bullet" : format,
    next: wholeNumber(element.attributes["start"]) ?? 1,
  };
};

export const nextMarker = (list: List | undefined, item: Element, style: Style, warnings: Set<string>): string => {
  if (list === undefined) return "- ";
  const count = wholeNumber(item.attributes["value"]) ?? list.next;
  list.next = count + 1;
  const format = formatOf(item, style) ?? list.format;
  return format === "bullet" || format === "none" ? "- " : `${numeral(count, format, warnings)}. `;
};
