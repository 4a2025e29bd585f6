/** The sheets of an OpenDocument spreadsheet. Each cell stores its value and the text that shows it. */
import { child, children, descendants, type Element, integer } from "../files/Xml.ts";
import { withExactValue, withIsoDate } from "../sheets/CellFormat.ts";
import { MAX_COLUMNS, type Sheet, Sheets } from "../sheets/Sheets.ts";
import { hexStandsOut } from "../text/Colours.ts";
import { names, omit, omitUnknown } from "../text/Omissions.ts";
import { HIDDEN_WARNING } from "../../Invisible.ts";
import { marginsOf } from "./OdfStyles.ts";
import type { OdfFile, OdfText } from "./OdfText.ts";

const MAX_ROWS = 2 ** 20;
const GROUPS = /^table-(?:header-)?(?:rows|columns)$|-group$/;
const IGNORED = names("forms named-expressions table-source table-protection scenario title desc soft-page-break");

const flattened = (parent: Element): Array<Element> =>
  children(parent).flatMap((element) => (GROUPS.test(element.name) ? flattened(element) : [element]));

const isHidden = ({ attributes }: Element): boolean => /^(?:collapse|filter)$/.test(attributes["visibility"] ?? "");
const repeats = ({ attributes }: Element, what: string): number =>
  Math.max(1, integer(attributes[`number-${what}-repeated`], 1));
const isParagraph = ({ name }: Element): boolean => name === "p" || name === "h" || name === "list";

const valueText = ({ attributes }: Element, shown: string | undefined, warnings: Set<string>): string => {
  const { value, "date-value": date, "time-value": time, "boolean-value": truth, "string-value": string } = attributes;
  if (date !== undefined && shown !== "") {
    return withIsoDate(
      shown ?? "",
      date
        .replace(/T00:00:00$/, "")
        .replace(/(T\d+:\d+):00$/, "$1")
        .replace("T", " "),
    );
  }
  if (shown === undefined) {
    if (attributes["formula"] && (value ?? time ?? truth ?? string) === undefined)
      warnings.add("Some formulas have no saved result, and are left out.");
    return value ?? time ?? truth ?? string ?? "";
  }
  const isNumber =
    /^(?:float|currency|percentage)$/.test(attributes["value-type"] ?? "") && Number.isFinite(Number(value));
  return isNumber ? withExactValue(shown, Number(value), warnings) : shown;
};

const readSheet = (table: Element, sheet: Sheet, reader: OdfText, { styles, warnings }: OdfFile): void => {
  const columnStyles: Array<string | undefined> = [];
  let row = 0;

  const readRow = (element: Element): void => {
    const height = Math.min(MAX_ROWS - row, repeats(element, "rows"));
    let column = 0;
    for (const cell of children(element)) {
      const end = Math.min(MAX_COLUMNS, column + repeats(cell, "columns"));
      const paragraphs = children(cell).filter(isParagraph);
      const style =
        cell.attributes["style-name"] ?? element.attributes["default-cell-style-name"] ?? columnStyles[column];
      const background = styles.finder("table-cell", style, "table-cell-properties")("background-color");
      if (hexStandsOut(background)) sheet.colour(row);
      const shown = paragraphs.length > 0 ? reader.text(paragraphs, styles.look({}, "table-cell", style)) : undefined;
      const text = valueText(cell, shown, warnings);
      if (text !== "" && cell.name === "covered-table-cell") warnings.add(HIDDEN_WARNING);
      else if (text !== "") {
        for (let y = row; y < row + height && column < end && !sheet.isFull; y++) {
          if (isHidden(element)) sheet.hiddenRows.add(y);
          for (let x = column; x < end; x++) sheet.set(y, x, text);
        }
      }
      for (const other of children(cell).filter((inner) => !isParagraph(inner))) {
        if (other.name === "annotation") sheet.comment(row, column, ...reader.comment(other));
        else sheet.floating.push(reader.text([other]));
      }
      column = end;
    }
    row += height;
  };

  for (const element of flattened(table)) {
    const { name } = element;
    if (name === "table-row") readRow(element);
    else if (name === "table-column") {
      const first = columnStyles.length;
      columnStyles.length = Math.min(MAX_COLUMNS, first + repeats(element, "columns"));
      columnStyles.fill(element.attributes["default-cell-style-name"], first);
      if (isHidden(element)) sheet.hideColumns(first, columnStyles.length - 1);
    } else if (name === "shapes") sheet.floating.push(reader.text(children(element)));
    else if (name === "sparkline-groups") omit(warnings, "sparklines");
    else if (name === "conditional-formats") omit(warnings, "formats that depend on a cell's value");
    else if (!IGNORED.has(name)) omitUnknown(warnings, name);
  }
};

/** Without its fields, such as the sheet's name and the page's number. */
const typedText = (node: Element | string): string =>
  typeof node === "string"
    ? node
    : node.name === "s"
      ? " "
      : /^(?:p|span|a)$/.test(node.name)
        ? node.nodes.map(typedText).join("")
        : "";

const readMargins = (master: Element | undefined, sheet: Sheet): void => {
  for (const [title, margin] of marginsOf(master)) sheet.print(title, descendants(margin, "p").map(typedText));
};

export const odsText = (
  body: Element,
  reader: OdfText,
  file: OdfFile,
  masters: ReadonlyMap<string | undefined, Element>,
): string => {
  const sheets = new Sheets(file.warnings);
  if (children(child(body, "tracked-changes")).length > 0) omit(file.warnings, "tracked changes to cells");
  for (const table of children(body, "table")) {
    const { name = "", "style-name": style } = table.attributes;
    const isShown = file.styles.finder("table", style, "table-properties")("display") !== "false";
    sheets.add(name, !isShown, (sheet) => {
      readSheet(table, sheet, reader, file);
      readMargins(masters.get(file.styles.finder("table", style)("master-page-name")), sheet);
    });
  }
  return sheets.text();
};
