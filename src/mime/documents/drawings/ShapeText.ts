/** The paragraphs in a shape, a slide's table or a chart's title. */
import type { OfficePart } from "../files/OfficePart.ts";
import { child, children, type Element, integer, textIn } from "../files/Xml.ts";
import { hexStandsOut } from "../text/Colours.ts";
import { officeEquation } from "../text/Equations.ts";
import { LEVELS, ListCounter, type ListLevel } from "../text/ListCounter.ts";
import { lines, type Look, markedText, type Span } from "../text/Marks.ts";
import { omitUnknown } from "../text/Omissions.ts";

const SCHEMES: ReadonlyArray<readonly [RegExp, format: string]> = [
  [/^arabic(?![12])/, "decimal"],
  [/^alphaLc/, "lowerLetter"],
  [/^alphaUc/, "upperLetter"],
  [/^romanLc/, "lowerRoman"],
  [/^romanUc/, "upperRoman"],
  [/^circleNum/, "decimalEnclosedCircle"],
  [/^ea1(?:Ch|Jpn)/, "chineseCountingThousand"],
];
const PUNCTUATION = new Map(Object.entries({ ParenBoth: "(%)", ParenR: "%)", Period: "%." }));

/** `sources` are the paragraph's properties, then those that it inherits. */
const levelOf = (sources: ReadonlyArray<Element | undefined>, depth: number): ListLevel | undefined => {
  const properties = sources.flatMap((source) => children(source));
  const marker = properties.find(({ name }) => /^bu(?:None|Char|Blip|AutoNum)$/.test(name));
  if (marker === undefined || marker.name === "buNone") return undefined;
  const { type = "", startAt, char = "" } = marker.attributes;
  const font = properties.find(({ name }) => name === "buFont")?.attributes["typeface"];
  if (marker.name !== "buAutoNum") return { start: 1, format: "bullet", pattern: char, font };
  return {
    start: integer(startAt, 1),
    format: SCHEMES.find(([scheme]) => scheme.test(type))?.[1] ?? type,
    pattern: (PUNCTUATION.get(/Paren\w+|Period/.exec(type)?.[0] ?? "") ?? "%").replace("%", `%${depth + 1}`),
  };
};

/** A link with an action goes to another slide, and not to an address. */
export const linkIn = (properties: Element | undefined, part: OfficePart): string | undefined => {
  const link = child(properties, "hlinkClick")?.attributes;
  return link?.["action"] ? undefined : part.target(link?.[":id"]);
};

const runSpans = (run: Element, inherited: ReadonlyArray<Element | undefined>, part: OfficePart): Array<Span> => {
  const sources = [child(run, "rPr"), ...inherited];
  const attribute = (name: string) => sources.map((source) => source?.attributes[name]).find(Boolean);
  const font = (name: string) => sources.map((source) => child(source, name)?.attributes["typeface"]).find(Boolean);
  const baseline = integer(attribute("baseline"), 0);
  const look: Look = {
    font: font("latin"),
    capitals: attribute("cap") === "all",
    struck: /^(?:sng|dbl)/.test(attribute("strike") ?? ""),
    highlighted: hexStandsOut(child(run, "rPr", "highlight", "srgbClr")?.attributes["val"]),
    position: baseline === 0 ? undefined : baseline > 0 ? "raised" : "lowered",
    link: linkIn(child(run, "rPr"), part),
  };
  // The symbol font is only for the codes that were moved up to U+F000.
  return textIn(child(run, "t"))
    .split(/([\uf020-\uf0ff]+)/)
    .map((text, at) => ({ text, look: at % 2 === 0 ? look : { ...look, font: font("sym") ?? look.font } }));
};

/** `listStyles` are those of the placeholders that the shape fills, nearest first. */
export const shapeText = (
  body: Element | undefined,
  part: OfficePart,
  listStyles: ReadonlyArray<Element | undefined> = [],
): string => {
  const { warnings } = part;
  const counter = new ListCounter(warnings);
  // At each depth, the list that is running: a paragraph of another kind ends it.
  const running: Array<{ readonly kind: string }> = [];
  const paragraphs = children(body, "p").map((paragraph) => {
    const own = child(paragraph, "pPr");
    const depth = Math.max(0, Math.min(LEVELS - 2, integer(own?.attributes["lvl"], 0)));
    const inherited = [child(body, "lstStyle"), ...listStyles].map((style) => child(style, `lvl${depth + 1}pPr`));
    const defaults = inherited.map((level) => child(level, "defRPr"));
    const spans = children(paragraph).flatMap((element): Array<Span> => {
      const { name, attributes } = element;
      if (name === "r" || name === "fld")
        return attributes["type"] === "slidenum" ? [] : runSpans(element, defaults, part);
      if (name === "br") return [{ text: "\n", look: {} }];
      if (name === "m") return children(element).map((math) => ({ text: officeEquation(math, warnings), look: {} }));
      if (!name.endsWith("Pr")) omitUnknown(warnings, name);
      return [];
    });
    const text = markedText(spans, warnings).trimEnd();
    if (text === "") return "";
    const level = levelOf([own, ...inherited], depth);
    const kind = `${level?.format} ${level?.pattern} ${level?.start}`;
    const id = running[depth]?.kind === kind ? running[depth] : { kind };
    running.length = depth;
    running[depth] = id;
    return (level ? counter.next({ id, levels: Array.from({ length: depth + 1 }, () => level) }, depth) : "") + text;
  });
  return lines(paragraphs);
};
