/** Sheets as rows of cells, whichever format they were read from. Rows and columns count from 0. */
import { Limits } from "../../../domain/Limits.ts";
import { HIDDEN_WARNING } from "../../Invisible.ts";
import { TOO_MUCH_TEXT } from "../../PlainText.ts";
import { commentMark, lines, linked, tableRow } from "../text/Marks.ts";
import { alphabetic } from "../text/Numerals.ts";
import { listed, omit } from "../text/Omissions.ts";
import { printedLine } from "./PrintedMargins.ts";

export const MAX_COLUMNS = 16_384;

export interface Area {
  readonly top: number;
  readonly left: number;
  readonly bottom: number;
  readonly right: number;
}

/** One string can fill any number of cells, so the text is bounded here and not only by the file's size. */
class Room {
  characters: number = Limits.textBytes;
}

export class Sheet {
  readonly hiddenRows = new Set<number>();
  /** What floats over the cells: text boxes, charts and tick boxes. */
  readonly floating: Array<string> = [];
  private readonly printed = new Set<string>();
  private readonly hiddenColumns = new Uint8Array(MAX_COLUMNS);
  private readonly rows = new Map<number, Array<string>>();
  private readonly room: Room;
  private readonly warnings: Set<string>;

  constructor(room: Room, warnings: Set<string>) {
    this.room = room;
    this.warnings = warnings;
  }

  get isFull(): boolean {
    return this.room.characters < 0;
  }

  set(row: number, column: number, text: string): void {
    if (text === "" || this.isFull) return;
    if (!(column >= 0 && column < MAX_COLUMNS)) throw new Error("a cell is outside its sheet");
    const cells = this.rows.get(row) ?? [];
    this.room.characters -= text.length + 3 * Math.max(0, column + 1 - cells.length);
    cells[column] = text;
    this.rows.set(row, cells);
  }

  /** Notes a cell with a coloured background. In the first row that is only a heading's design. */
  colour(row: number): void {
    if (row > 0) omit(this.warnings, "the colours of cells");
  }

  print(title: "Header" | "Footer", sections: ReadonlyArray<string>): void {
    this.printed.add(printedLine(title, sections));
  }

  hideColumns(first: number, last: number): void {
    this.hiddenColumns.fill(1, first, last + 1);
  }

  /** Only the first cell of a merged area is shown. */
  merge(area: Area): void {
    for (const [row, column, cells] of this.filledIn(area)) {
      if (row === area.top && column === area.left) continue;
      if (cells[column] !== this.rows.get(area.top)?.[area.left]) this.warnings.add(HIDDEN_WARNING);
      cells[column] = "";
    }
  }

  link(area: Area, target: string | undefined): void {
    for (const [row, column, cells] of this.filledIn(area)) this.set(row, column, linked(cells[column] ?? "", target));
  }

  comment(row: number, column: number, author: string | undefined, text: string): void {
    this.set(row, column, `${this.rows.get(row)?.[column] ?? ""} ${commentMark(author, text)}`);
  }

  text(name: string): string {
    const rowsLeftOut: Array<number> = [];
    const columnsLeftOut = new Set<number>();
    const hidesColumns = this.hiddenColumns.includes(1);
    const isShown = (cell: string | undefined, column: number) => {
      if (this.hiddenColumns[column] && cell) columnsLeftOut.add(column);
      return !this.hiddenColumns[column];
    };
    const rows = [...this.rows]
      .sort(([a], [b]) => a - b)
      .map(([row, cells]) => {
        if (!this.hiddenRows.has(row)) return tableRow(hidesColumns ? Array.from(cells).filter(isShown) : cells);
        rowsLeftOut.push(row + 1);
        return "";
      });
    const letters = [...columnsLeftOut].sort((a, b) => a - b).map((column) => alphabetic(column + 1).toUpperCase());
    const sheet = JSON.stringify(name.slice(0, 31));
    if (rowsLeftOut.length > 0)
      this.warnings.add(`Hidden or filtered rows of ${sheet} were left out: ${listed(rowsLeftOut)}.`);
    if (letters.length > 0) this.warnings.add(`Hidden columns of ${sheet} were left out: ${listed(letters)}.`);
    return lines([`--- Sheet: ${name} ---`, lines(rows), lines(this.floating), ...this.printed]);
  }

  private *filledIn({ top, left, bottom, right }: Area): Generator<readonly [number, number, Array<string>]> {
    const height = bottom - top + 1;
    const rows = height < this.rows.size ? Array.from({ length: height }, (_, at) => top + at) : this.rows.keys();
    for (const row of rows) {
      const cells = (row >= top && row <= bottom && this.rows.get(row)) || [];
      for (let column = Math.max(0, left); column <= right && column < cells.length; column++) {
        if (cells[column]) yield [row, column, cells];
      }
    }
  }
}

export class Sheets {
  private readonly room = new Room();
  private readonly texts: Array<string> = [];
  private readonly warnings: Set<string>;

  constructor(warnings: Set<string>) {
    this.warnings = warnings;
  }

  add(name: string, isHidden: boolean, fill: (sheet: Sheet) => void): void {
    if (isHidden) return void this.warnings.add("Hidden sheets were left out.");
    const sheet = new Sheet(this.room, this.warnings);
    fill(sheet);
    this.texts.push(sheet.text(name));
  }

  text(): string {
    if (this.texts.length === 0) throw new Error("it shows no sheets");
    if (this.room.characters < 0) this.warnings.add(TOO_MUCH_TEXT);
    return this.texts.join("\n\n");
  }
}
