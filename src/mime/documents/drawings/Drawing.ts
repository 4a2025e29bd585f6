/** The text of shapes, tables, charts and pictures, which documents, sheets and slides all draw the same way. */
import { HIDDEN_WARNING } from "../../Invisible.ts";
import type { OfficePart } from "../files/OfficePart.ts";
import { child, children, descendants, type Element, isTrue, textIn } from "../files/Xml.ts";
import { lines, linked, oneLine, pictureMark, tableRow, tickBox } from "../text/Marks.ts";
import { names, type Omission, omit, omitUnknown } from "../text/Omissions.ts";
import { chartText, diagramText } from "./Charts.ts";
import { linkIn, shapeText } from "./ShapeText.ts";

export interface Canvas {
  readonly part: OfficePart;
  /** Reads a text box that holds Word's paragraphs. */
  readonly readBox?: (box: Element) => string;
  /** The list styles that a slide's shape inherits. */
  readonly listStyles?: (shape: Element) => ReadonlyArray<Element | undefined>;
}

const OMITTED = new Map<string, Omission>([
  ["blip", "pictures"],
  ["imagedata", "pictures"],
  ["oleObj", "embedded files and objects"],
  ["OLEObject", "embedded files and objects"],
  ["videoFile", "sound and video"],
  ["audioFile", "sound and video"],
  ["wavAudioFile", "sound and video"],
  ["contentPart", "handwriting"],
  ["ink", "handwriting"],
  ["control", "form controls"],
  ["signatureline", "signatures and seals"],
  ["cxnSp", "drawings"],
  ["custGeom", "drawings"],
  ["oval", "drawings"],
  ["polyline", "drawings"],
  ["curve", "drawings"],
]);
/** Position, style and behaviour. */
const IGNORED = names(`
  extLst positionH positionV sizeRelH sizeRelV from to style shapetype hlinkClick hlinkHover custDataLst fill
`);
const PLAIN_SHAPES = /^(?:rect|roundRect|line)$/;

/** The name, description and link of a shape. */
const identityOf = (shape: Element): Element | undefined =>
  child(shape, "docPr") ??
  child(shape, "cNvPr") ??
  child(
    children(shape).find(({ name }) => /^nv\w+Pr$/.test(name)),
    "cNvPr",
  );

const tableText = (table: Element, part: OfficePart): string =>
  lines(
    children(table, "tr").map((row) =>
      tableRow(
        children(row, "tc").map((cell) =>
          isTrue(cell.attributes["hMerge"]) || isTrue(cell.attributes["vMerge"])
            ? ""
            : shapeText(child(cell, "txBody"), part),
        ),
      ),
    ),
  );

/** A sheet keeps its tick boxes and buttons as old shapes. */
export const controlsText = (part: OfficePart): string =>
  lines(
    children(part.xml(), "shape").map((shape) => {
      const data = child(shape, "ClientData");
      const kind = data?.attributes["ObjectType"] ?? "Note";
      const label = oneLine(textIn(child(shape, "textbox")));
      if (kind === "Checkbox" || kind === "Radio")
        return `${tickBox(textIn(child(data, "Checked")).trim() === "1")} ${label}`;
      if (!/^(?:Note|Button|Label|GBox)$/.test(kind))
        omit(part.warnings, kind === "Pict" ? "pictures" : "form controls");
      return kind === "Note" ? "" : label;
    }),
  );

const ownText = (element: Element, canvas: Canvas): string | undefined => {
  const { part } = canvas;
  const { name, attributes } = element;
  if (name === "txbxContent") return canvas.readBox?.(element);
  if (name === "textpath") return attributes["string"] ?? "";
  if (name === "tbl") return tableText(element, part);
  if (name !== "chart" && name !== "relIds") return undefined;
  const data = part.part(attributes[":id"] ?? attributes["dm"]);
  return data && (name === "chart" ? chartText(data) : diagramText(data));
};

export const drawingText = (element: Element | undefined, canvas: Canvas): string => {
  if (element === undefined || IGNORED.has(element.name)) return "";
  const { part } = canvas;
  const { name, attributes } = element;
  const identity = identityOf(element);
  if (isTrue(identity?.attributes["hidden"])) {
    if (descendants(element, "t").length > 0) part.warnings.add(HIDDEN_WARNING);
    return "";
  }
  const own = ownText(element, canvas);
  if (own !== undefined) return own;

  const omitted = OMITTED.get(name);
  const holdsText = element.nodes.some((node) => typeof node === "string" && node.trim() !== "");
  if (omitted) omit(part.warnings, omitted);
  else if (holdsText || attributes[":id"] !== undefined) omitUnknown(part.warnings, name);

  const text = lines(
    children(element).map((inner) =>
      inner.name === "txBody" ? shapeText(inner, part, canvas.listStyles?.(element)) : drawingText(inner, canvas),
    ),
  );
  const form = child(element, "spPr", "prstGeom")?.attributes["prst"];
  if (text === "" && form !== undefined && !PLAIN_SHAPES.test(form)) omit(part.warnings, "drawings");
  const shown = text || pictureMark(identity?.attributes["descr"] ?? attributes["alt"]);
  return linked(shown, linkIn(identity, part));
};
