/**
 * The text of an OFD file (GB/T 33190), the format of Chinese electronic invoices. An invoice keeps its labels in a
 * template and its values on the page, so the two are merged by their positions, which are in millimetres.
 */
import { HIDDEN_WARNING } from "../../Invisible.ts";
import { byAttribute, child, children, descendants, type Element, textIn } from "../files/Xml.ts";
import { pathFrom, type XmlArchive } from "../files/XmlArchive.ts";
import { symbolText } from "../SymbolFonts.ts";
import { commentMark, lines, linked } from "../text/Marks.ts";
import { names, omit, omitUnknown } from "../text/Omissions.ts";
import { pagesText } from "../text/Pages.ts";

interface Piece {
  readonly text: string;
  readonly x: number;
  readonly y: number;
  readonly end: number;
  readonly size: number;
}

const GROUPS = names("Content Layer PageBlock Appearance");
const IGNORED = names("PathObject Area Template PageRes Actions Clips");

const numbersIn = (list: string | undefined): Array<number> =>
  list
    ?.trim()
    .split(/\s+/)
    .map((word) => Number(word) || 0) ?? [];

/** The steps from one character to the next. `g 3 2.5` is three steps of 2.5. */
const stepsIn = (list: string | undefined, limit: number): Array<number> => {
  const steps: Array<number> = [];
  for (const [, count = "1", step] of (list ?? "").matchAll(/(?:g\s+(\d+)\s+)?(\S+)/g)) {
    for (let left = Number(count); left > 0 && steps.length < limit; left--) steps.push(Number(step) || 0);
  }
  return steps;
};

const widthOf = (character: string, size: number): number => (character > "\u2000" ? size : size / 2);

const piecesOf = (object: Element, [left = 0, top = 0]: ReadonlyArray<number>, font: string): Array<Piece> => {
  const [a = 1, b = 0, c = 0, d = 1, e = 0, f = 0] = numbersIn(object.attributes["CTM"]);
  const size = Number(object.attributes["Size"]) || 3;
  const link = descendants(object, "URI")[0]?.attributes["URI"];
  let [x, y] = [0, 0];
  return children(object, "TextCode").map((code) => {
    const { X, Y, DeltaX, DeltaY } = code.attributes;
    [x, y] = [numbersIn(X)[0] ?? x, numbersIn(Y)[0] ?? y];
    const escaped = textIn(code).replace(/\\([\dA-F]{4})/gi, (_, hex: string) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    );
    const characters = Array.from(symbolText(font, escaped));
    const steps = stepsIn(DeltaX, characters.length - 1);
    // Two numbers in two columns may be one code with a long step between them.
    const text = characters.map((character, at) =>
      (steps[at] ?? 0) > widthOf(character, size) + size ? `${character} ` : character,
    );
    const width = characters.reduce((sum, character, at) => sum + (steps[at] ?? widthOf(character, size)), 0);
    // A label that runs down the side of several lines comes before the first of them.
    const runsDown = steps.every((step) => step === 0) && stepsIn(DeltaY, 1).some((step) => step > 0);
    const start = left + a * x + c * y + e;
    return {
      text: linked(text.join(""), link),
      x: start,
      y: runsDown ? top : top + b * x + d * y + f,
      end: start + a * width,
      size: size * Math.hypot(c, d),
    };
  });
};

const inReadingOrder = (pieces: ReadonlyArray<Piece>): string => {
  const rows: Array<Array<Piece>> = [];
  for (const piece of pieces.filter(({ text }) => text.trim() !== "").sort((one, other) => one.y - other.y)) {
    const row = rows.at(-1);
    if (row?.[0] && piece.y - row[0].y < piece.size / 2) row.push(piece);
    else rows.push([piece]);
  }
  const rowText = (row: Array<Piece>) =>
    row
      .sort((one, other) => one.x - other.x)
      .map(({ text, x, size }, at) => (Math.abs(x - (row[at - 1]?.end ?? x)) > size / 3 ? ` ${text}` : text));
  return lines(rows.map((row) => rowText(row).join("").trim()));
};

const documentPages = (archive: XmlArchive, path: string, warnings: Set<string>): Array<string | undefined> => {
  const document = archive.xml(path);
  const partAt = (location: string | undefined, from = path) =>
    location ? archive.xml(pathFrom(from, location)) : undefined;
  const common = children(child(document, "CommonData"));
  const resources = common.filter(({ name }) => name.endsWith("Res")).map((location) => partAt(textIn(location)));
  const defined = (name: string) =>
    byAttribute(
      resources.flatMap((resource) => descendants(resource, name)),
      "ID",
    );
  const [fonts, composites] = [defined("Font"), defined("CompositeGraphicUnit")];
  const templates = byAttribute(common, "ID");
  const annotationsAt = textIn(child(document, "Annotations"));
  const annotated = children(partAt(annotationsAt), "Page");
  const attachments = children(partAt(textIn(child(document, "Attachments"))));
  if (attachments.some(({ attributes }) => attributes["Visible"] !== "false"))
    omit(warnings, "embedded files and objects");

  const piecesIn = (
    element: Element,
    [x = 0, y = 0]: ReadonlyArray<number> = [],
    inComposite = false,
  ): Array<Piece> => {
    const { name, attributes } = element;
    const [left = 0, top = 0] = numbersIn(attributes["Boundary"]);
    const origin = [x + left, y + top];
    if (attributes["Visible"] === "false" || attributes["Alpha"] === "0") {
      if (name === "TextObject") warnings.add(HIDDEN_WARNING);
      return [];
    }
    if (name === "TextObject")
      return piecesOf(element, origin, fonts.get(attributes["Font"])?.attributes["FontName"] ?? "");
    if (GROUPS.has(name)) return children(element).flatMap((inner) => piecesIn(inner, origin, inComposite));
    const composite =
      name === "CompositeObject" && !inComposite && child(composites.get(attributes["ResourceID"]), "Content");
    if (composite) return piecesIn(composite, origin, true);
    if (name === "ImageObject") omit(warnings, "pictures");
    else if (!IGNORED.has(name)) omitUnknown(warnings, name);
    return [];
  };

  return children(child(document, "Pages")).map(({ attributes: { ID, BaseLoc } }) => {
    const page = partAt(BaseLoc);
    if (page === undefined) return undefined;
    const layers = children(page, "Template").map(({ attributes }) =>
      partAt(templates.get(attributes["TemplateID"])?.attributes["BaseLoc"] ?? "missing"),
    );
    const annotations = annotated
      .filter(({ attributes }) => attributes["PageID"] === ID)
      .flatMap((entry) => children(partAt(textIn(child(entry, "FileLoc")), pathFrom(path, annotationsAt))))
      .filter(({ attributes }) => attributes["Visible"] !== "false");
    const notes = annotations.flatMap((annotation) => {
      const remark = textIn(child(annotation, "Remark"));
      if (/^(?:Path|Highlight)$/.test(annotation.attributes["Type"] ?? "")) omit(warnings, "drawings");
      return [
        inReadingOrder(children(annotation, "Appearance").flatMap((shown) => piecesIn(shown))),
        remark && commentMark(annotation.attributes["Creator"], remark),
      ];
    });
    return lines([
      inReadingOrder([...layers, page].flatMap((layer) => children(layer)).flatMap((part) => piecesIn(part))),
      ...notes,
    ]);
  });
};

export const ofdText = (archive: XmlArchive, warnings: Set<string>): string => {
  const pages = children(archive.xml("OFD.xml"), "DocBody").flatMap((body) => {
    if (child(body, "Signatures")) omit(warnings, "signatures and seals");
    return documentPages(archive, pathFrom("", textIn(child(body, "DocRoot"))), warnings);
  });
  return pagesText("OFD file", pages, warnings);
};
