/** Comments, markings, links and form fields, which are no part of a page's text (ISO 32000, 12.5 and 12.7). */
import { commentMark, type Look, oneLine, tickBox } from "../text/Marks.ts";
import { type Omission, omit, omitUnknown } from "../text/Omissions.ts";
import { field, listIn } from "./PdfDrawing.ts";
import { type Box, numbersIn, type Overlay } from "./PdfPage.ts";

export interface Annotation {
  readonly overlays: ReadonlyArray<Overlay>;
  /** The line that follows the page's text. Ask once the overlays have been laid over that. */
  readonly line: () => string;
}

/** The flags Hidden and NoView. */
const UNSEEN = 0x22;
const OMITTED: ReadonlyArray<readonly [RegExp, Omission]> = [
  [/^Ink$/, "handwriting"],
  [/^(?:Line|Square|Circle|Polygon|PolyLine|Watermark)$/, "drawings"],
  [/^Stamp$/, "signatures and seals"],
  [/^FileAttachment$/, "embedded files and objects"],
  [/^(?:Sound|Movie|Screen|RichMedia|3D)$/, "sound and video"],
];
const MARKINGS = new Map(
  Object.entries({
    Highlight: "highlighted",
    Underline: "underlined",
    Squiggly: "underlined",
    StrikeOut: "struck out",
    Redact: "marked for removal",
  }),
);

const stringIn = (value: unknown, name: string): string => {
  const found = field(value, name);
  return typeof found === "string" ? found : "";
};

const boxAround = (points: ReadonlyArray<number>): Box => {
  const [xs, ys] = [points.filter((_, at) => at % 2 === 0), points.filter((_, at) => at % 2 === 1)];
  return { left: Math.min(...xs), right: Math.max(...xs), bottom: Math.min(...ys), top: Math.max(...ys) };
};

/** One box for each line of text that it marks. */
const boxesOf = (annotation: unknown): Array<Box> => {
  const corners = numbersIn(field(annotation, "quadPoints"));
  if (corners.length < 8) return [boxAround(numbersIn(field(annotation, "rect")))];
  return Array.from({ length: corners.length / 8 }, (_, at) => boxAround(corners.slice(at * 8, at * 8 + 8)));
};

const fieldLine = (widget: unknown, warnings: Set<string>): string => {
  const name = stringIn(widget, "alternativeText") || stringIn(widget, "fieldName");
  const value = field(widget, "fieldValue");
  if (field(widget, "fieldType") === "Sig") omit(warnings, "signatures and seals");
  if (field(widget, "checkBox"))
    return `${tickBox(typeof value === "string" && value !== "Off" && value === (stringIn(widget, "exportValue") || value))} ${name}`;
  if (field(widget, "radioButton"))
    return `${tickBox(value === field(widget, "buttonValue"))} ${name}: ${stringIn(widget, "buttonValue")}`;
  const options = listIn(field(widget, "options"));
  const shown = [value]
    .flat()
    .filter((item) => typeof item === "string")
    .map(
      (item) =>
        stringIn(
          options.find((option) => field(option, "exportValue") === item),
          "displayValue",
        ) || item,
    )
    .join(", ");
  return shown === "" || field(widget, "pushButton") ? "" : `${name}: ${shown}`;
};

export const readAnnotation = (annotation: unknown, warnings: Set<string>): Annotation | undefined => {
  const kind = stringIn(annotation, "subtype");
  if (Number(field(annotation, "annotationFlags")) & UNSEEN || kind === "Popup") return undefined;
  if (kind === "Widget") return { overlays: [], line: () => fieldLine(annotation, warnings) };

  const covered: Array<string> = [];
  const over = (look: Look) => boxesOf(annotation).map((box) => ({ ...box, look, covered }));
  if (kind === "Link") {
    const link = stringIn(annotation, "url") || stringIn(annotation, "unsafeUrl");
    return link
      ? { overlays: over({ link }), line: () => (covered.join("").trim() === "" ? `<${link}>` : "") }
      : undefined;
  }

  const text = stringIn(field(annotation, "contentsObj"), "str") || stringIn(field(annotation, "richText"), "str");
  const comment = text.trim() && commentMark(stringIn(field(annotation, "titleObj"), "str"), text);
  const marking = MARKINGS.get(kind);
  if (marking) {
    const line = () => `[${marking}: ${oneLine(covered.join(""))}] ${comment}`.trim();
    return { overlays: over(kind === "StrikeOut" ? { struck: true } : {}), line };
  }
  const omitted = OMITTED.find(([kinds]) => kinds.test(kind))?.[1];
  if (omitted) omit(warnings, omitted);
  else if (!/^(?:Text|FreeText|Caret)$/.test(kind)) omitUnknown(warnings, kind);
  return { overlays: [], line: () => (kind === "Caret" && text ? `[inserted: ${oneLine(text)}]` : comment) };
};
