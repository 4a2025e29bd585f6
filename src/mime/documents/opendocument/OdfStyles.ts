/** The styles of an OpenDocument file, and what they inherit. */
import { byAttribute, child, children, type Element, integer, isTrue } from "../files/Xml.ts";
import { hexStandsOut } from "../text/Colours.ts";
import { LEVELS, type ListLevel } from "../text/ListCounter.ts";
import type { Look } from "../text/Marks.ts";

const MAX_ANCESTORS = 20;

/** By the first sign of a format's name, such as `一, 二, 三, ...`. */
const FORMATS = new Map(
  Object.entries({
    "": "none",
    1: "decimal",
    0: "decimalZero",
    a: "lowerAlphabetic",
    A: "upperAlphabetic",
    i: "lowerRoman",
    I: "upperRoman",
    "１": "decimalFullWidth",
    "①": "decimalEnclosedCircle",
    一: "chineseCountingThousand",
    壹: "chineseLegalSimplified",
    甲: "ideographTraditional",
    子: "ideographZodiac",
    ア: "aiueoFullWidth",
    イ: "irohaFullWidth",
    가: "ganada",
    ㄱ: "chosung",
    O: "cardinalText",
    F: "ordinalText",
  }),
);

const formatOf = ({ "num-format": name = "", "num-letter-sync": repeats }: Element["attributes"]): string => {
  const format = name.startsWith("1st") ? "ordinal" : (FORMATS.get(name.charAt(0)) ?? name);
  return isTrue(repeats) ? format.replace("Alphabetic", "Letter") : format;
};

/** The headers and footers that a master page shows. */
export const marginsOf = (master: Element | undefined): Array<readonly ["Header" | "Footer", Element]> =>
  children(master)
    .filter(({ name, attributes }) => /^(?:header|footer)/.test(name) && attributes["display"] !== "false")
    .map((margin) => [margin.name.startsWith("header") ? "Header" : "Footer", margin]);

export class OdfStyles {
  private readonly styles: Map<string, Element>;
  private readonly fonts: Map<string | undefined, Element>;
  private readonly lists = new Map<Element | undefined, Array<ListLevel | undefined>>();

  /** A style in a later root wins. */
  constructor(roots: ReadonlyArray<Element | undefined>) {
    const all = roots.flatMap((root) => ["styles", "automatic-styles"].flatMap((name) => children(child(root, name))));
    this.styles = new Map(
      all.map((style) => {
        const { family = style.name, name = "" } = style.attributes;
        return [style.name === "outline-style" ? style.name : `${family} ${name}`, style];
      }),
    );
    this.fonts = byAttribute(
      roots.flatMap((root) => children(child(root, "font-face-decls"))),
      "name",
    );
  }

  /** Finds an attribute of a style's `properties`, or without those of the style itself. */
  finder(family: string, name: string | undefined, properties?: string): (attribute: string) => string | undefined {
    const sources: Array<Element | undefined> = [];
    let style = this.styles.get(`${family} ${name}`);
    while (style && sources.push(properties ? child(style, properties) : style) < MAX_ANCESTORS) {
      style = this.styles.get(`${family} ${style.attributes["parent-style-name"]}`);
    }
    return (attribute) => sources.find((source) => source?.attributes[attribute] !== undefined)?.attributes[attribute];
  }

  /** `outer` with what the style sets. */
  look(outer: Look, family: string, name: string | undefined): Look {
    const find = this.finder(family, name, "text-properties");
    const is = (attribute: string, pattern: RegExp) => {
      const value = find(attribute);
      return value === undefined ? undefined : pattern.test(value);
    };
    const background = find("background-color");
    const shift = find("text-position");
    return {
      ...outer,
      font: this.fontOf(find) ?? outer.font,
      hidden: is("display", /^none/) ?? outer.hidden,
      capitals: is("text-transform", /^upper/) ?? outer.capitals,
      struck: is("text-line-through-style", /^(?!none)/) ?? is("text-line-through-type", /^(?!none)/) ?? outer.struck,
      highlighted: background === undefined ? outer.highlighted : hexStandsOut(background),
      // Text that is moved but keeps its size is only being aligned.
      position:
        shift === undefined
          ? outer.position
          : /^0%| 100%$/.test(shift)
            ? undefined
            : /^(?:sub|-)/.test(shift)
              ? "lowered"
              : "raised",
    };
  }

  listLevels(name: string | undefined): Array<ListLevel | undefined> {
    return this.levelsOf(this.styles.get(`list-style ${name}`));
  }

  headingLevels(): Array<ListLevel | undefined> {
    return this.levelsOf(this.styles.get("outline-style"));
  }

  private fontOf(find: (attribute: string) => string | undefined): string | undefined {
    const name = find("font-name");
    return (this.fonts.get(name)?.attributes["font-family"] ?? name ?? find("font-family"))?.replaceAll("'", "");
  }

  private levelsOf(style: Element | undefined): Array<ListLevel | undefined> {
    const known = this.lists.get(style);
    if (known) return known;
    const defined = byAttribute(children(style), "level");
    const levels = Array.from({ length: LEVELS }, (_, depth): ListLevel | undefined => {
      const level = defined.get(`${depth + 1}`);
      if (level === undefined) return undefined;
      const { attributes } = level;
      if (/bullet|image/.test(level.name)) {
        const font = this.fontOf((attribute) => child(level, "text-properties")?.attributes[attribute]);
        return { start: 1, format: "bullet", pattern: attributes["bullet-char"] ?? "", font };
      }
      const shown = Math.max(1, Math.min(depth + 1, integer(attributes["display-levels"], 1)));
      const counts = Array.from({ length: shown }, (__, at) => `%${depth + 2 - shown + at}`).join(".");
      const pattern =
        attributes["num-list-format"]?.replace(/(%\d+)%/g, "$1") ??
        (attributes["num-prefix"] ?? "") + counts + (attributes["num-suffix"] ?? "");
      return { start: integer(attributes["start-value"], 1), format: formatOf(attributes), pattern };
    });
    this.lists.set(style, levels);
    return levels;
  }
}
