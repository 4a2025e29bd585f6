/** The sheets of an xlsx file (ECMA-376, part 1, clause 18). A formula gives its saved result. */
import { controlsText, drawingText } from "../drawings/Drawing.ts";
import type { OfficePart } from "../files/OfficePart.ts";
import {
  byAttribute,
  child,
  children,
  descendants,
  type Element,
  integer,
  isOn,
  isTrue,
  setting,
  textIn,
} from "../files/Xml.ts";
import { hexStandsOut, paletteStandsOut } from "../text/Colours.ts";
import { linked, type Look, markedText } from "../text/Marks.ts";
import { DAMAGED_PART, names, omit, omitUnknown } from "../text/Omissions.ts";
import { builtInFormat, numberCell, textCell } from "./CellFormat.ts";
import { sectionsOf } from "./PrintedMargins.ts";
import { type Area, type Sheet, Sheets } from "./Sheets.ts";

/** Settings, and what only repeats cells or shows when printing or editing. */
const IGNORED = names(`
  sheetPr dimension sheetViews sheetFormatPr sheetData sheetCalcPr sheetProtection protectedRanges scenarios autoFilter
  sortState dataConsolidate customSheetViews phoneticPr dataValidations printOptions pageMargins pageSetup
  rowBreaks colBreaks customProperties cellWatches ignoredErrors smartTags webPublishItems
  tableParts controls
`);

/** A run of text, with its own look or else its cell's. */
type Runs = ReadonlyArray<{ readonly text: string; readonly look: Look | undefined }>;

const lookOf = (font: Element | undefined): Look => {
  const alignment = setting(font, "vertAlign");
  return {
    font: setting(font, "name") ?? setting(font, "rFont"),
    struck: isOn(child(font, "strike")),
    position: alignment === "superscript" ? "raised" : alignment === "subscript" ? "lowered" : undefined,
  };
};

/** Characters that XML cannot hold are written as `_x000D_`. */
const unescaped = (element: Element | undefined): string =>
  textIn(element).replace(/_x([\dA-F]{4})_/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));

/** Leaves out the guides to pronunciation. */
const runsOf = (string: Element | undefined): Runs =>
  children(string).flatMap((piece) => {
    const properties = child(piece, "rPr");
    if (piece.name === "t") return { text: unescaped(piece), look: undefined };
    return piece.name === "r" ? { text: unescaped(child(piece, "t")), look: properties && lookOf(properties) } : [];
  });

/** For a reference such as `AB12`. */
const placeOf = (reference = "") => {
  const [, letters, row] = /^\$?([A-Z]{1,3})\$?(\d*)/.exec(reference) ?? [];
  let column = 0;
  for (const letter of letters ?? "") column = column * 26 + letter.charCodeAt(0) - 64;
  return column ? { row: integer(row, 1) - 1, column: column - 1 } : undefined;
};

const areaOf = (reference = ""): Area => {
  const [first = { row: 0, column: 0 }, last = first] = reference.split(":").map((corner) => placeOf(corner));
  return { top: first.row, left: first.column, bottom: last.row, right: last.column };
};

const cellReader = (workbook: OfficePart, styles: Element | undefined, from1904: boolean) => {
  const { warnings } = workbook;
  const strings: Array<Runs> = [];
  workbook.xmlOf("sharedStrings", (element) => {
    if (element.name !== "si") return undefined;
    strings.push(runsOf(element));
    return [];
  });
  const codes = byAttribute(children(child(styles, "numFmts")), "numFmtId");
  const fonts = children(child(styles, "fonts")).map(lookOf);
  const formats = children(child(styles, "cellXfs")).map(({ attributes: { numFmtId, fontId } }) => ({
    code: codes.get(numFmtId)?.attributes["formatCode"] ?? builtInFormat(integer(numFmtId, 0)),
    look: fonts[integer(fontId, 0)] ?? {},
  }));

  return (cell: Element): string => {
    const { t: type = "n", s: style, vm: richValue } = cell.attributes;
    const { code = "General", look = {} } = formats[integer(style, 0)] ?? {};
    const marked = (runs: Runs) =>
      markedText(
        runs.map((run) => ({ text: run.text, look: run.look ?? look })),
        warnings,
      );
    const plain = (text: string) => marked([{ text, look }]);
    const raw = textIn(child(cell, "v"));
    const formula = textIn(child(cell, "f"));
    if (richValue !== undefined) omit(warnings, "pictures");
    if (type === "inlineStr") return textCell(marked(runsOf(child(cell, "is"))), code, warnings);
    if (raw === "") {
      if (formula === "" || type === "str") return "";
      warnings.add("Some formulas have no saved result, and are given as written.");
      return `=${formula}`;
    }
    if (type === "s") {
      const runs = strings[Number(raw)];
      if (runs === undefined) warnings.add(DAMAGED_PART);
      return textCell(marked(runs ?? []), code, warnings);
    }
    if (type === "b") return plain(isTrue(raw) ? "TRUE" : "FALSE");
    if (type === "n" && Number.isFinite(Number(raw))) {
      // Other programs write account numbers with more digits than a number holds.
      const isWhole = code === "General" && /^\d+$/.test(raw);
      return plain(isWhole ? raw : numberCell(Number(raw), code, from1904, warnings));
    }
    return linked(
      textCell(plain(unescaped(child(cell, "v"))), code, warnings),
      /^HYPERLINK\("([^"]+)"[,)]/.exec(formula)?.[1],
    );
  };
};

const readComments = (part: OfficePart, sheet: Sheet, people: Map<string | undefined, Element>): void => {
  const add = (reference: string | undefined, author: string | undefined, text: string) => {
    const { top, left } = areaOf(reference);
    sheet.comment(top, left, author, text);
  };
  const threads = children(part.xmlOf("threadedComment"), "threadedComment");
  for (const comment of threads) {
    const { ref, personId } = comment.attributes;
    add(ref, people.get(personId)?.attributes["displayName"], textIn(child(comment, "text")));
  }
  // Each thread has a second copy as a note, for older programs.
  const threaded = byAttribute(threads, "ref");
  const notes = part.xmlOf("comments");
  const authors = children(child(notes, "authors")).map(textIn);
  for (const note of children(child(notes, "commentList"))) {
    const { ref, authorId } = note.attributes;
    const text = runsOf(child(note, "text"))
      .map((run) => run.text)
      .join("");
    if (!threaded.has(ref)) add(ref, authors[integer(authorId, 0)], text);
  }
};

const readMargins = (margins: Element, sheet: Sheet): void => {
  const { differentFirst, differentOddEven } = margins.attributes;
  for (const margin of children(margins)) {
    const { name } = margin;
    const isUsed = name.startsWith("odd") || isTrue(name.startsWith("first") ? differentFirst : differentOddEven);
    if (isUsed) sheet.print(name.endsWith("Header") ? "Header" : "Footer", sectionsOf(unescaped(margin)));
  }
};

/** For each style of cell, whether its background stands out. A theme's first four colours are its blacks and whites. */
const colouredStyles = (styles: Element | undefined): Array<boolean> => {
  const fills = children(child(styles, "fills")).map((fill) => {
    const pattern = child(fill, "patternFill");
    const { rgb, theme, indexed } = child(pattern, "fgColor")?.attributes ?? {};
    if (pattern?.attributes["patternType"] === "none") return false;
    return hexStandsOut(rgb) || integer(theme, 0) > 3 || paletteStandsOut(integer(indexed, 0));
  });
  return children(child(styles, "cellXfs")).map(({ attributes }) => fills[integer(attributes["fillId"], 0)] === true);
};

/** Everything in a sheet but its rows. */
const readRest = (element: Element, part: OfficePart, sheet: Sheet): void => {
  const { name } = element;
  const inner = children(element).map(({ attributes }) => attributes);
  if (name === "cols") {
    for (const { min, max, hidden, width } of inner) {
      if (isTrue(hidden) || width === "0") sheet.hideColumns(integer(min, 1) - 1, integer(max, 0) - 1);
    }
  } else if (name === "mergeCells") for (const { ref } of inner) sheet.merge(areaOf(ref));
  else if (name === "hyperlinks") for (const link of inner) sheet.link(areaOf(link["ref"]), part.target(link[":id"]));
  else if (name === "headerFooter") readMargins(element, sheet);
  else if (name === "drawing" || name === "legacyDrawing") {
    const drawing = part.part(element.attributes[":id"]);
    if (drawing)
      sheet.floating.push(name === "drawing" ? drawingText(drawing.xml(), { part: drawing }) : controlsText(drawing));
  } else if (name === "conditionalFormatting" || name === "extLst") {
    if (descendants(element, "cfRule").length > 0) omit(part.warnings, "formats that depend on a cell's value");
    if (descendants(element, "sparkline").length > 0) omit(part.warnings, "sparklines");
  } else if (name === "oleObjects") omit(part.warnings, "embedded files and objects");
  else if (name === "picture" || name.endsWith("HF")) omit(part.warnings, "pictures");
  else if (!IGNORED.has(name)) omitUnknown(part.warnings, name);
};

export const xlsxText = (workbook: OfficePart): string => {
  const root = workbook.xml();
  const styles = workbook.xmlOf("styles");
  const cellText = cellReader(workbook, styles, isTrue(child(root, "workbookPr")?.attributes["date1904"]));
  const coloured = colouredStyles(styles);
  const people = byAttribute(children(workbook.xmlOf("person")), "id");

  const readSheet = (part: OfficePart, sheet: Sheet): void => {
    let row = -1;
    const rest = part.xml((element, parent) => {
      if (parent.name !== "sheetData") return undefined;
      const { r, hidden, ht } = element.attributes;
      row = integer(r, row + 2) - 1;
      if (isTrue(hidden) || ht === "0") sheet.hiddenRows.add(row);
      let column = -1;
      for (const cell of children(element, "c")) {
        column = placeOf(cell.attributes["r"])?.column ?? column + 1;
        if (coloured[integer(cell.attributes["s"], 0)]) sheet.colour(row);
        if (cell.nodes.length > 0 && !sheet.isFull) sheet.set(row, column, cellText(cell));
      }
      return [];
    });
    for (const element of children(rest)) readRest(element, part, sheet);
    readComments(part, sheet, people);
  };

  if (workbook.parts("revisionHeaders").length > 0) omit(workbook.warnings, "tracked changes to cells");
  const sheets = new Sheets(workbook.warnings);
  for (const { attributes } of children(child(root, "sheets"))) {
    sheets.add(attributes["name"] ?? "", /hidden/i.test(attributes["state"] ?? ""), (sheet) => {
      const part = workbook.part(attributes[":id"]);
      if (part) readSheet(part, sheet);
    });
  }
  return sheets.text();
};
