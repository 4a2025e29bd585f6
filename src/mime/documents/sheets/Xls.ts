/** The sheets of an xls file from Excel 97 on ([MS-XLS]). A formula gives its saved result. */
import { needsPassword, tooOld } from "../Formats.ts";
import { paletteStandsOut } from "../text/Colours.ts";
import { type Look, markedText, oneLine, tickBox } from "../text/Marks.ts";
import { DAMAGED_PART, type Omission, omit } from "../text/Omissions.ts";
import { builtInFormat, numberCell, textCell } from "./CellFormat.ts";
import { sectionsOf } from "./PrintedMargins.ts";
import { type Area, type Sheet, Sheets } from "./Sheets.ts";
import { type XlsRecord, xlsRecords } from "./XlsRecords.ts";

/** By their names in the specification. Its other records hold settings, formatting and the sources of formulas. */
const Type = {
  BOF: 0x809,
  EOF: 0x0a,
  FilePass: 0x2f,
  Date1904: 0x22,
  Font: 0x31,
  Format: 0x41e,
  XF: 0xe0,
  BoundSheet: 0x85,
  SST: 0xfc,
  LabelSst: 0xfd,
  Label: 0x204,
  RString: 0xd6,
  Number: 0x203,
  RK: 0x27e,
  MulRk: 0xbd,
  BoolErr: 0x205,
  Formula: 0x06,
  String: 0x207,
  Blank: 0x201,
  MulBlank: 0xbe,
  Header: 0x14,
  Footer: 0x15,
  Row: 0x208,
  ColInfo: 0x7d,
  MergeCells: 0xe5,
  HLink: 0x1b8,
  Obj: 0x5d,
  TxO: 0x1b6,
  Note: 0x1c,
  BkHim: 0xe9,
  CF: 0x1b1,
  CF12: 0x87a,
} as const;

const ERRORS = new Map(
  Object.entries({ 0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A" }),
);
const NOTE = 0x19;
const TICK_BOXES = [0x0b, 0x0c];
const URL_MONIKER = Buffer.from("e0c9ea79f9bace118c8200aa004ba90b", "hex");

/** A string, and where each of its fonts starts. */
interface RichText {
  readonly text: string;
  readonly runs: ReadonlyArray<readonly [start: number, font: number]>;
}

const richText = (record: XlsRecord): RichText => {
  const [count, flags] = [record.number(2), record.number(1)];
  const runCount = flags & 8 ? record.number(2) : 0;
  const phoneticBytes = flags & 4 ? record.number(4) : 0;
  const text = record.characters(count, flags);
  const runs = Array.from({ length: runCount }, () => [record.number(2), record.number(2)] as const);
  record.skip(phoneticBytes);
  return { text, runs };
};

/** A number packed into 30 bits. */
const unpacked = (packed: number): number => {
  const double = Buffer.alloc(8);
  double.writeInt32LE(packed & ~3, 4);
  return (packed & 2 ? packed >> 2 : double.readDoubleLE()) / (packed & 1 ? 100 : 1);
};

const areaAt = (data: Buffer, at: number): Area => ({
  top: data.readUInt16LE(at),
  bottom: data.readUInt16LE(at + 2),
  left: data.readUInt16LE(at + 4),
  right: data.readUInt16LE(at + 6),
});

const linkTarget = (data: Buffer): string | undefined => {
  const at = data.indexOf(URL_MONIKER);
  return at < 0 ? undefined : data.toString("utf16le", at + URL_MONIKER.length + 4).replace(/\0[^]*/, "");
};

/** What is lost with each kind of object. Notes, tick boxes, buttons, labels and text boxes are read. */
const omissionOf = (kind: number): Omission | undefined => {
  if ([0, 6, 7, 0x0e, 0x13, NOTE, ...TICK_BOXES].includes(kind)) return undefined;
  return kind === 5 ? "charts" : kind === 8 ? "pictures" : kind >= 0x0d && kind <= 0x14 ? "form controls" : "drawings";
};

/** From the object's list of further records, where 0x12 holds a tick box's state. */
const isTicked = (data: Buffer): boolean => {
  for (let at = 0; at + 6 <= data.length; at += 4 + data.readUInt16LE(at + 2)) {
    if (data.readUInt16LE(at) === 0x12) return data.readUInt16LE(at + 4) === 1;
  }
  return false;
};

/** Whether a cell's style has a pattern of fill, in a colour that stands out. */
const hasColour = (style: Buffer): boolean => (style[17] ?? 0) >> 2 > 0 && paletteStandsOut((style[18] ?? 0) & 0x7f);

/** What the workbook keeps for all its sheets. */
const readGlobals = (stream: Buffer) => {
  const fonts: Array<Look> = [];
  const codes = new Map<number, string>();
  const styles: Array<{ font: number; format: number; isColoured: boolean }> = [];
  const strings: Array<RichText> = [];
  const sheets: Array<{ start: number; isHidden: boolean; kind: number; name: string }> = [];
  let from1904 = false;
  if (stream.readUInt16LE(0) !== Type.BOF || stream.readUInt16LE(4) !== 0x600) throw tooOld("Excel");
  for (const record of xlsRecords(stream, 0)) {
    const { type, data } = record;
    if (type === Type.EOF) break;
    if (type === Type.FilePass) throw needsPassword();
    if (type === Type.Date1904) from1904 = record.number(2) === 1;
    else if (type === Type.Format) codes.set(record.number(2), record.string(2));
    else if (type === Type.XF)
      styles.push({ font: record.number(2), format: record.number(2), isColoured: hasColour(data) });
    else if (type === Type.SST) for (record.skip(8); !record.isRead;) strings.push(richText(record));
    else if (type === Type.BoundSheet) {
      sheets.push({
        start: record.number(4),
        isHidden: (record.number(1) & 3) > 0,
        kind: record.number(1),
        name: record.string(1),
      });
    } else if (type === Type.Font) {
      // No font has the number 4.
      if (fonts.length === 4) fonts.push({});
      const position = ([undefined, "raised", "lowered"] as const)[data.readUInt16LE(8)];
      fonts.push({ struck: (data.readUInt16LE(2) & 8) > 0, position, font: record.skip(14).string(1) });
    }
  }
  return { fonts, codes, styles, strings, sheets, from1904 };
};

type Globals = ReturnType<typeof readGlobals>;

const cellWriter =
  ({ fonts, codes, styles, from1904 }: Globals, sheet: Sheet, warnings: Set<string>) =>
  /** `cell` is a record that starts with its row, column and style. */
  (
    cell: Buffer,
    value: number | string | RichText,
    column = cell.readUInt16LE(2),
    style = cell.readUInt16LE(4),
  ): void => {
    if (sheet.isFull) return;
    const { font = 0, format = 0, isColoured } = styles[style] ?? {};
    if (isColoured) sheet.colour(cell.readUInt16LE(0));
    const code = codes.get(format) ?? builtInFormat(format);
    const shown = typeof value === "number" ? numberCell(value, code, from1904, warnings) : value;
    const { text, runs } = typeof shown === "string" ? { text: shown, runs: [] } : shown;
    const spans = [[0, font] as const, ...runs].map(([start, id], at) => ({
      text: text.slice(start, runs[at]?.[0]),
      look: fonts[id] ?? {},
    }));
    const marked = markedText(spans, warnings);
    sheet.set(cell.readUInt16LE(0), column, typeof value === "number" ? marked : textCell(marked, code, warnings));
  };

const truthOrError = (value: number, isError: boolean): string =>
  isError ? (ERRORS.get(`${value}`) ?? "#ERROR") : value ? "TRUE" : "FALSE";

const readSheet = (records: Iterable<XlsRecord>, globals: Globals, sheet: Sheet, warnings: Set<string>): void => {
  const write = cellWriter(globals, sheet, warnings);
  const notes = new Map<number, string>();
  let object = { kind: 0, id: 0, tick: "" };
  let formula: Buffer | undefined;
  // A chart is a sheet within the sheet.
  let depth = 0;
  for (const record of records) {
    const { type, data } = record;
    if (type === Type.BOF) depth++;
    if (type === Type.EOF && --depth === 0) return;
    if (depth !== 1) continue;
    switch (type) {
      case Type.LabelSst: {
        const string = globals.strings[data.readUInt32LE(6)];
        if (string === undefined) warnings.add(DAMAGED_PART);
        write(data, string ?? "");
        break;
      }
      case Type.Label:
      case Type.RString:
        write(data, record.skip(6).string(2));
        break;
      case Type.Number:
        write(data, data.readDoubleLE(6));
        break;
      case Type.RK:
      case Type.MulRk:
        for (let at = 4, column = data.readUInt16LE(2); at + 6 <= data.length; at += 6) {
          write(data, unpacked(data.readInt32LE(at + 2)), column++, data.readUInt16LE(at));
        }
        break;
      case Type.BoolErr:
        write(data, truthOrError(data.readUInt8(6), data[7] === 1));
        break;
      case Type.Formula:
        // A result that is text follows in a record of its own.
        formula = data;
        if (data.readUInt16LE(12) !== 0xffff) write(data, data.readDoubleLE(6));
        else if (data[6] === 1 || data[6] === 2) write(data, truthOrError(data.readUInt8(8), data[6] === 2));
        break;
      case Type.String:
        if (formula) write(formula, record.string(2));
        break;
      case Type.Blank:
      case Type.MulBlank:
        // The styles follow the first column, and in a run of cells the last column follows them.
        for (let at = 4; at < Math.max(6, data.length - 2); at += 2) write(data, "", 0, data.readUInt16LE(at));
        break;
      case Type.Header:
      case Type.Footer:
        if (data.length > 0) sheet.print(type === Type.Header ? "Header" : "Footer", sectionsOf(record.string(2)));
        break;
      case Type.Row:
        if (data.readUInt8(12) & 0x20) sheet.hiddenRows.add(data.readUInt16LE(0));
        break;
      case Type.ColInfo:
        if (data.readUInt8(8) & 1) sheet.hideColumns(data.readUInt16LE(0), data.readUInt16LE(2));
        break;
      case Type.MergeCells:
        for (let at = 2; at + 8 <= data.length; at += 8) sheet.merge(areaAt(data, at));
        break;
      case Type.HLink:
        sheet.link(areaAt(data, 0), linkTarget(data));
        break;
      case Type.Obj: {
        const kind = data.readUInt16LE(4);
        object = { kind, id: data.readUInt16LE(6), tick: TICK_BOXES.includes(kind) ? tickBox(isTicked(data)) : "" };
        const omitted = omissionOf(kind);
        if (omitted) omit(warnings, omitted);
        if (object.tick) sheet.floating.push(object.tick);
        break;
      }
      case Type.TxO: {
        const count = data.readUInt16LE(10);
        const text = count > 0 ? record.skip(data.length).characters(count, record.number(1)) : "";
        if (object.kind === NOTE) notes.set(object.id, text);
        else sheet.floating.push(object.tick ? oneLine(`${sheet.floating.pop()} ${text}`) : text);
        break;
      }
      case Type.Note:
        sheet.comment(
          data.readUInt16LE(0),
          data.readUInt16LE(2),
          record.skip(8).string(2),
          notes.get(data.readUInt16LE(6)) ?? "",
        );
        break;
      case Type.BkHim:
        omit(warnings, "pictures");
        break;
      case Type.CF:
      case Type.CF12:
        omit(warnings, "formats that depend on a cell's value");
    }
  }
  warnings.add(DAMAGED_PART);
};

export const xlsText = (stream: Buffer, warnings: Set<string>): string => {
  const globals = readGlobals(stream);
  const sheets = new Sheets(warnings);
  for (const { name, isHidden, kind, start } of globals.sheets) {
    sheets.add(name, isHidden, (sheet) =>
      kind === 2 ? omit(warnings, "charts") : readSheet(xlsRecords(stream, start), globals, sheet, warnings),
    );
  }
  return sheets.text();
};
