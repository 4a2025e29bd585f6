/** Where a doc file keeps its characters and their properties ([MS-DOC] 2.4). Positions count characters. */
import iconv from "iconv-lite";
import { needsPassword, tooOld } from "../Formats.ts";

/** The operand of each property that is set, by its code. */
export type Properties = ReadonlyMap<number, Buffer>;

/** Characters that share their properties. */
export interface Run {
  readonly position: number;
  readonly text: string;
  readonly own: Properties;
  readonly paragraph: Properties;
  readonly endsParagraph: boolean;
}

/** The places of tables in the file's header, by their names in the specification. */
export const Table = {
  Stshf: 1,
  PlcffndRef: 2,
  PlcfandRef: 4,
  PlcfHdd: 11,
  PlcfBteChpx: 12,
  PlcfBtePapx: 13,
  SttbfFfn: 15,
  Clx: 33,
  GrpXstAtnOwners: 36,
  PlcfendRef: 46,
  PlfLst: 73,
  PlfLfo: 74,
} as const;

/** The codes of properties, by their names in the specification. */
export const Sprm = {
  CFRMarkDel: 0x0800,
  CFRMarkIns: 0x0801,
  CFData: 0x0806,
  CPropRMark90: 0xca57,
  CPropRMark: 0xca89,
  CHighlight: 0x2a0c,
  CShd: 0xca71,
  CPicLocation: 0x6a03,
  CSymbol: 0x6a09,
  CIstd: 0x4a30,
  CFStrike: 0x0837,
  CFCaps: 0x083b,
  CFVanish: 0x083c,
  CHpsPos: 0x4845,
  CIss: 0x2a48,
  CRgFtc0: 0x4a4f,
  CFDStrike: 0x2a53,
  CFOle2: 0x080a,
  PIstd: 0x4600,
  PIlvl: 0x260a,
  PIlfo: 0x460b,
  PFInTable: 0x2416,
  PFTtp: 0x2417,
  PItap: 0x6649,
  PFInnerTableCell: 0x244b,
  PFInnerTtp: 0x244c,
  PHugePapx: 0x6646,
  TDefTable: 0xd608,
} as const;

const PAGE = 512;
const NONE: Properties = new Map();

export const propertiesIn = (list: Buffer): Map<number, Buffer> => {
  const properties = new Map<number, Buffer>();
  for (let at = 0; at + 3 <= list.length;) {
    const code = list.readUInt16LE(at);
    at += 2;
    const stated = code === Sprm.TDefTable ? list.readUInt16LE(at) + 1 : list.readUInt8(at) + 1;
    const size = [1, 1, 2, 4, 2, 2, stated, 3][code >> 13] ?? 0;
    if (at + size <= list.length) properties.set(code, list.subarray(at, at + size));
    at += size;
  }
  return properties;
};

export const numberOf = (properties: Properties, code: number): number | undefined => {
  const operand = properties.get(code);
  return operand?.readUIntLE(0, operand.length);
};

/** A string after its length. */
export const stringAt = (bytes: Buffer, at: number): string =>
  bytes.toString("utf16le", at + 2, at + 2 + 2 * bytes.readUInt16LE(at));

/** The specification's "PLC": boundaries, and then an item of `size` bytes for the range between each two. */
export const rangesIn = (table: Buffer, size: number) => {
  const count = Math.max(0, Math.floor((table.length - 4) / (4 + size)));
  return Array.from({ length: count }, (_, index) => ({
    start: table.readUInt32LE(index * 4),
    end: table.readUInt32LE(index * 4 + 4),
    item: table.subarray((count + 1) * 4 + index * size).subarray(0, size),
  }));
};

interface Formatted {
  /** An offset in the file. */
  readonly end: number;
  readonly properties: Properties;
}

/** The first range that ends after `offset`. */
const rangeAt = (ranges: ReadonlyArray<Formatted>, offset: number): Formatted => {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ranges[middle]?.end ?? 0) > offset) high = middle;
    else low = middle + 1;
  }
  return ranges[low] ?? { end: Infinity, properties: NONE };
};

export class DocFile {
  readonly data: Buffer;
  private readonly tables: Buffer;
  /** Whether a quick save left changes of formatting that are not applied here. */
  readonly hasQuickSaves: boolean;
  private readonly main: Buffer;
  private readonly pieces: ReturnType<typeof rangesIn>;
  private readonly characters: ReadonlyArray<Formatted>;
  private readonly paragraphs: ReadonlyArray<Formatted>;

  constructor(main: Buffer, stream: (name: string) => Buffer | undefined) {
    const flags = main.readUInt16LE(10);
    if (main.readUInt16LE(2) < 0xc0) throw tooOld("Word");
    if (flags & 0x100) throw needsPassword();
    this.main = main;
    this.data = stream("Data") ?? Buffer.alloc(0);
    this.tables = stream(flags & 0x200 ? "1Table" : "0Table") ?? Buffer.alloc(0);
    let pieces = this.table(Table.Clx);
    while (pieces[0] === 1) pieces = pieces.subarray(3 + pieces.readUInt16LE(1));
    this.pieces = rangesIn(pieces.subarray(5, 5 + pieces.readUInt32LE(1)), 8);
    this.hasQuickSaves = this.pieces.some(({ item }) => item.readUInt16LE(6) !== 0);
    this.characters = this.formatted(Table.PlcfBteChpx, 1, (page, at) =>
      propertiesIn(page.subarray(at + 1, at + 1 + page.readUInt8(at))),
    );
    this.paragraphs = this.formatted(Table.PlcfBtePapx, 13, (page, at) => this.paragraphProperties(page, at));
  }

  /** With `toEnd`, also what follows the table. */
  table(index: number, toEnd = false): Buffer {
    const [start, length] = [this.main.readUInt32LE(0x9a + index * 8), this.main.readUInt32LE(0x9e + index * 8)];
    return this.tables.subarray(start, toEnd && length > 0 ? undefined : start + length);
  }

  /** The body, the notes and the rest are stored one after another. */
  parts() {
    let position = 0;
    const next = (at: number) => ({ start: position, end: (position += this.main.readUInt32LE(at)) });
    return {
      body: next(0x4c),
      footnotes: next(0x50),
      headers: next(0x54),
      macros: next(0x58),
      comments: next(0x5c),
      endnotes: next(0x60),
      boxes: next(0x64),
      headerBoxes: next(0x68),
    };
  }

  *runs(from: number, to: number): Generator<Run> {
    let position = from;
    for (const { start, end, item } of this.pieces) {
      const stored = item.readUInt32LE(2);
      const width = stored & 0x40000000 ? 1 : 2;
      const base = width === 1 ? (stored & 0x3fffffff) / 2 : stored;
      while (position >= start && position < Math.min(end, to)) {
        const offset = base + (position - start) * width;
        const [own, paragraph] = [rangeAt(this.characters, offset), rangeAt(this.paragraphs, offset)];
        const count = Math.min(
          Math.min(end, to) - position,
          Math.ceil((Math.min(own.end, paragraph.end) - offset) / width),
        );
        const bytes = this.main.subarray(offset, offset + count * width);
        if (bytes.length < count * width) throw new Error("its text is cut short");
        const text = width === 1 ? iconv.decode(bytes, "cp1252") : bytes.toString("utf16le");
        yield {
          position,
          text,
          own: own.properties,
          paragraph: paragraph.properties,
          endsParagraph: offset + bytes.length >= paragraph.end,
        };
        position += count;
      }
    }
    if (position < to) throw new Error("some of its text is missing");
  }

  private paragraphProperties(page: Buffer, at: number): Properties {
    const words = page.readUInt8(at);
    const list =
      words > 0 ? page.subarray(at + 1, at + 2 * words) : page.subarray(at + 2, at + 2 + 2 * page.readUInt8(at + 1));
    const properties = propertiesIn(list.subarray(2));
    const elsewhere = numberOf(properties, Sprm.PHugePapx);
    const all =
      elsewhere === undefined
        ? properties
        : propertiesIn(this.data.subarray(elsewhere + 2, elsewhere + 2 + this.data.readUInt16LE(elsewhere)));
    return list.length < 2 ? all : all.set(Sprm.PIstd, list.subarray(0, 2));
  }

  /** Properties are kept on pages, each with the ranges that they cover. */
  private formatted(index: number, itemSize: number, read: (page: Buffer, at: number) => Properties): Array<Formatted> {
    const numbers = new Set(rangesIn(this.table(index), 4).map(({ item }) => item.readUInt32LE() & 0x3fffff));
    return [...numbers].flatMap((number) => {
      const page = this.main.subarray(number * PAGE, (number + 1) * PAGE);
      const ranges = rangesIn(page.subarray(0, 4 + page.readUInt8(PAGE - 1) * (4 + itemSize)), itemSize);
      return ranges.map(({ end, item }) => ({ end, properties: item[0] ? read(page, item[0] * 2) : NONE }));
    });
  }
}
