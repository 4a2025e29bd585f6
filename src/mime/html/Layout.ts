/** What each HTML element does to the lines: paragraphs, quotes, lists and table rows. */
import { names } from "../documents/text/Omissions.ts";
import type { Element } from "./Elements.ts";
import type { Lines } from "./Lines.ts";
import { type List, listOf, nextMarker } from "./ListNumbers.ts";
import type { Style } from "./Stylesheet.ts";

/** Called when the element ends. */
type Close = (() => void) | undefined;

interface Table {
  keepsEmptyCells: boolean;
  readonly isPresentation: boolean;
  rows: number;
  /** For each column, the last row that a cell from above covers. */
  readonly coveredTo: Array<number>;
}

interface Row {
  /** Where the next cell goes. */
  column: number;
  /** The line on which the last cell with text began. */
  lastCellLine: number | undefined;
  emptyCells: number;
}

const BLOCK = names(`div center section article header footer main nav aside address figure figcaption form fieldset
  legend details summary caption dl dt dd option optgroup hgroup search dialog menu textarea body`);
const BLOCK_DISPLAY = names("block flex grid list-item table table-row flow-root");
const PARAGRAPH = names("p h1 h2 h3 h4 h5 h6 pre hr");
const CELL_SEPARATOR = " | ";
/** A cell taller than this is a column of the page, not a value in a row. */
const MAX_CELL_LINES = 3;
const MAX_COLUMNS = 50;
const TOO_WIDE = `A table has more than ${MAX_COLUMNS} empty cells in a row, so its columns may not line up.`;
/** Mail puts the body of a scripted message in a blockquote inside this, and shows it as ordinary text. */
const SCRIPTED_BODY = "apple-mail-urlsharewrapperclass";

const isMadeByWord = ({ classes }: Element): boolean => classes.some((name) => /^(?:x_)*mso/.test(name));

/** Word, Outlook and Mail write each line as a paragraph with no margin. */
const hasNoMargin = (element: Element, style: Style): boolean =>
  isMadeByWord(element) || /^(?:0(?:\.0*)?[a-z]*\s*)+$/.test(style.get("margin-bottom") ?? style.get("margin") ?? "");

/** In a table that only arranges a page, an empty cell is a spacer and not a missing value. */
const isArrangement = (table: Element): boolean => {
  const { role, border, cellpadding } = table.attributes;
  return role === "presentation" || (!isMadeByWord(table) && !(Number(border) > 0) && cellpadding === "0");
};

/** A heading, or a cell that was pasted from Excel or WPS, whose tables otherwise look like arrangements. */
const holdsValue = ({ name, attributes, classes }: Element): boolean =>
  (name === "th" && attributes["style"] === undefined) || classes.some((one) => /^(?:x_)*(?:xl|et)\d+$/.test(one));

const spanOf = (text: string | undefined): number => (text ? Math.max(1, Number.parseInt(text, 10) || 1) : 1);

/** Gives a cell its place, after the cells that reach down from above, and returns the number of its columns. */
const place = ({ attributes: { colspan, rowspan } }: Element, row: Row, table: Table): number => {
  const { coveredTo, rows } = table;
  for (; (coveredTo[row.column] ?? 0) >= rows; row.column++) {
    row.emptyCells++;
    table.keepsEmptyCells ||= !table.isPresentation;
  }
  const start = row.column;
  row.column += spanOf(colspan);
  // A span of 0 reaches to the end of its group of rows.
  const lastRow = rowspan === "0" ? Infinity : rows + spanOf(rowspan) - 1;
  for (let column = start; lastRow > rows && column < Math.min(row.column, 4 * MAX_COLUMNS); column++) {
    coveredTo[column] = lastRow;
  }
  return row.column - start;
};

export const makeLayout = (lines: Lines, warnings: Set<string>): ((element: Element, style: Style) => Close) => {
  let list: List | undefined;
  let table: Table | undefined;
  let row: Row | undefined;
  let scripted = false;

  const block = (gap: 1 | 2, close?: () => void): Close => {
    lines.endLine(gap);
    return () => {
      close?.();
      lines.endLine(gap);
    };
  };

  const openList = (element: Element, style: Style): Close => {
    const outer = list;
    list = listOf(element, style, warnings);
    return block(1, () => (list = outer));
  };

  const openItem = (element: Element, style: Style): Close => {
    lines.setMarker(nextMarker(list, element, style, warnings));
    const outdent = lines.indent("  ");
    return block(1, () => {
      outdent();
      lines.setMarker("");
    });
  };

  const between = (before: string, after: string): Close => {
    lines.write(before);
    return () => lines.write(after);
  };

  const openTable = (element: Element): Close => {
    const outer = { table, row };
    const isPresentation = element.attributes["role"] === "presentation";
    table = { keepsEmptyCells: !isArrangement(element), isPresentation, rows: 0, coveredTo: [] };
    row = undefined;
    return block(1, () => ({ table, row } = outer));
  };

  const openRow = (): Close => {
    const outer = row;
    if (table) table.rows++;
    row = { column: 0, lastCellLine: undefined, emptyCells: 0 };
    return block(1, () => (row = outer));
  };

  const openCell = (cell: Element): Close => {
    const own = row;
    if (own === undefined || table === undefined) return block(1);
    const columns = place(cell, own, table);
    if (holdsValue(cell)) table.keepsEmptyCells = true;
    const blanks = "| ".repeat(table.keepsEmptyCells ? Math.min(own.emptyCells, MAX_COLUMNS) : 0);
    if (table.keepsEmptyCells && own.emptyCells > MAX_COLUMNS) warnings.add(TOO_WIDE);
    const joins = own.lastCellLine !== undefined && lines.line - own.lastCellLine < MAX_CELL_LINES;
    const leads = own.lastCellLine === undefined && blanks !== "";
    if (joins) lines.setSeparator(CELL_SEPARATOR + blanks);
    else lines.endLine(1);
    if (leads) lines.setMarker(blanks);
    const { length, line } = lines;
    return () => {
      if (lines.length > length) {
        own.lastCellLine = joins ? line : line + 1;
        own.emptyCells = columns - 1;
        return;
      }
      own.emptyCells += columns;
      if (joins) lines.setSeparator("");
      if (leads) lines.setMarker("");
    };
  };

  const open = (element: Element, style: Style): Close => {
    const { name } = element;
    if (element.classes.includes(SCRIPTED_BODY)) {
      scripted = true;
      return block(1, () => (scripted = false));
    }
    switch (name) {
      case "br":
        lines.lineBreak();
        return undefined;
      case "blockquote":
        if (!scripted) return block(1, lines.indent("> "));
        scripted = false;
        return block(1);
      case "ul":
      case "ol":
        return openList(element, style);
      case "li":
        return openItem(element, style);
      case "table":
        return openTable(element);
      case "thead":
      case "tbody":
      case "tfoot":
        return () => table?.coveredTo.splice(0);
      case "q":
        return between("“", "”");
      case "rt":
        return between("(", ")");
      case "tr":
        return openRow();
      case "td":
      case "th":
        return openCell(element);
    }
    const display = style.get("display");
    // Boxes that stand side by side must not run together, as 10 and 20 into 1020.
    if (display === "table-cell" || name === "button" || (display?.startsWith("inline") && display !== "inline")) {
      lines.addSpace();
      return () => lines.addSpace();
    }
    if (display === "inline") return undefined;
    if (PARAGRAPH.has(name)) {
      const isTight = list !== undefined || table?.keepsEmptyCells || (name === "p" && hasNoMargin(element, style));
      return block(isTight ? 1 : 2);
    }
    return BLOCK.has(name) || BLOCK_DISPLAY.has(display ?? "") ? block(1) : undefined;
  };

  /** Flex and grid containers, whose children are boxes of their own whatever their tags. */
  const containers = new WeakSet<Element>();
  const isBox = ({ parent }: Element, style: Style) =>
    (parent !== undefined && containers.has(parent)) || (style.size > 0 && /left|right/.test(style.get("float") ?? ""));

  return (element, style) => {
    if (style.size > 0 && /flex|grid/.test(style.get("display") ?? "")) containers.add(element);
    const close = open(element, style);
    if (close !== undefined || !isBox(element, style)) return close;
    lines.addSpace();
    return () => lines.addSpace();
  };
};
