/** A run of paragraphs, tables and fields, as every word processor's file holds them: a body, a header or a note. */
import { lines, type Look, markedText, type Span, tableRow } from "../text/Marks.ts";
import { DAMAGED_PART } from "../text/Omissions.ts";
import { fieldLink, fieldWithoutResult } from "./Fields.ts";

interface Field {
  instruction: string;
  inResult: boolean;
  hasResult: boolean;
  link: string | undefined;
  /** The state of a tick box or the choice in a list. */
  formValue?: string | undefined;
}

interface Row {
  readonly cells: ReadonlyArray<string>;
  /** Where each cell starts, in twentieths of a point. */
  readonly edges: ReadonlyArray<number>;
}

/** The body, or the open cell of a table, with the rows of any table inside it. */
interface Level {
  lines: Array<string>;
  rows: Array<Row>;
  cells: Array<string>;
}

const MAX_DEPTH = 32;
/** Edges nearer than this are one line of the grid. */
const SAME_EDGE = 40;

/** A merged cell is stored as one wide cell, so a cell's column comes from where it starts. */
const alignedRows = (rows: ReadonlyArray<Row>): Array<string> => {
  const columns = new Map<number | undefined, number>();
  let [column, previous] = [-1, -Infinity];
  for (const edge of [...new Set(rows.flatMap(({ edges }) => edges))].sort((a, b) => a - b)) {
    if (edge - previous > SAME_EDGE) [column, previous] = [column + 1, edge];
    columns.set(edge, column);
  }
  return rows.map(({ cells, edges }) => {
    const placed: Array<string> = [];
    for (const [at, cell] of cells.entries()) placed[Math.max(placed.length, columns.get(edges[at]) ?? 0)] = cell;
    return tableRow(placed);
  });
};

export class Story {
  private spans: Array<Span> = [];
  private floating: Array<string> = [];
  private readonly fields: Array<Field> = [];
  private readonly levels: Array<Level> = [];
  private readonly warnings: Set<string>;

  constructor(warnings: Set<string>) {
    this.warnings = warnings;
  }

  write(text: string, look: Look = {}): void {
    if (text === "") return;
    const open = this.fields.findLast(({ inResult }) => !inResult);
    if (open) open.instruction += text;
    else {
      for (const field of this.fields) field.hasResult = true;
      const link = this.fields.findLast((field) => field.link)?.link;
      this.spans.push({ text, look: link ? { ...look, link } : look });
    }
  }

  /** Writes a mark of ours, which takes no font or position from the text around it. */
  mark(text: string, { hidden, inserted, deleted }: Look): void {
    this.write(text, { hidden, inserted, deleted });
  }

  /** Lines that follow the paragraph being written, such as those of a text box. */
  float(text: string): void {
    this.floating.push(text);
  }

  beginField(): void {
    if (this.fields.length > MAX_DEPTH) throw new Error("its fields do not end");
    this.fields.push({ instruction: "", inResult: false, hasResult: false, link: undefined });
  }

  setFormValue(value: string | undefined): void {
    const field = this.fields.at(-1);
    if (field) field.formValue = value;
  }

  beginResult(): void {
    const field = this.fields.at(-1);
    if (field) Object.assign(field, { inResult: true, link: fieldLink(field.instruction) });
  }

  endField(look: Look): void {
    const field = this.fields.pop();
    if (field === undefined || field.hasResult) return;
    if (field.formValue !== undefined) return this.mark(field.formValue, look);
    const shown = fieldWithoutResult(field.instruction, this.warnings);
    if (shown) this.write(shown.text, { ...look, ...shown.look });
  }

  /** `depth` counts the tables around the paragraph, and `label` is its bullet or number. */
  endParagraph(depth = 0, label = ""): void {
    const text = markedText(this.spans, this.warnings).replace(/^\n+/, "").trimEnd();
    const whole = lines([text === "" && label.trim() === "-" ? "" : (label + text).trimEnd(), ...this.floating]);
    this.spans = [];
    this.floating = [];
    this.settled(Math.max(0, depth)).lines.push(whole);
  }

  endCell(depth: number, label = ""): void {
    this.endParagraph(depth, label);
    const level = this.level(depth);
    this.level(depth - 1).cells.push(lines(level.lines));
    level.lines = [];
  }

  endRow(depth: number, edges: ReadonlyArray<number>): void {
    const outer = this.level(depth - 1);
    outer.rows.push({ cells: outer.cells, edges });
    outer.cells = [];
  }

  text(): string {
    if (this.fields.some(({ inResult }) => !inResult)) this.warnings.add(DAMAGED_PART);
    this.endParagraph();
    return lines(this.level(0).lines);
  }

  private level(depth: number): Level {
    return (this.levels[Math.max(0, Math.min(MAX_DEPTH, depth))] ??= { lines: [], rows: [], cells: [] });
  }

  /** The level at `depth`, once every table inside it is written out, finished or not. */
  private settled(depth: number): Level {
    const level = this.level(depth);
    const inner = depth + 1 < this.levels.length ? lines(this.settled(depth + 1).lines.splice(0)) : "";
    if (inner !== "") level.cells.push(inner);
    if (level.cells.length > 0) this.endRow(depth + 1, []);
    if (level.rows.length > 0) level.lines.push(lines(alignedRows(level.rows.splice(0))));
    return level;
  }
}
