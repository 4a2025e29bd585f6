/** What a doc file's paragraphs and runs inherit from its styles, and the lists that it defines. */
import { standsOut } from "../text/Colours.ts";
import type { List, ListLevel } from "../text/ListCounter.ts";
import type { Look } from "../text/Marks.ts";
import { type DocFile, numberOf, type Properties, propertiesIn, type Run, Sprm, stringAt, Table } from "./DocFile.ts";

interface Style {
  readonly base: number;
  readonly paragraph: Properties;
  readonly characters: Properties;
}

const MAX_ANCESTORS = 20;
const WHITE = 8;

/** By their numbers in [MS-OSHARED] 2.2.1.3. */
const FORMATS = new Map(
  Object.entries({
    0: "decimal",
    1: "upperRoman",
    2: "lowerRoman",
    3: "upperLetter",
    4: "lowerLetter",
    5: "ordinal",
    6: "cardinalText",
    7: "ordinalText",
    10: "ideographDigital",
    11: "japaneseCounting",
    14: "decimalFullWidth",
    15: "decimal",
    18: "decimalEnclosedCircle",
    20: "aiueoFullWidth",
    21: "irohaFullWidth",
    22: "decimalZero",
    23: "bullet",
    24: "ganada",
    25: "chosung",
    26: "decimalEnclosedFullstop",
    27: "decimalEnclosedParen",
    28: "decimalEnclosedCircle",
    29: "ideographEnclosedCircle",
    30: "ideographTraditional",
    31: "ideographZodiac",
    33: "taiwaneseCounting",
    34: "ideographLegalTraditional",
    35: "taiwaneseCountingThousand",
    36: "taiwaneseDigital",
    37: "chineseCounting",
    38: "chineseLegalSimplified",
    39: "chineseCountingThousand",
    57: "numberInDash",
    58: "russianLower",
    59: "russianUpper",
    255: "none",
  }),
);

const readFonts = (table: Buffer): Array<string> => {
  const fonts: Array<string> = [];
  for (let at = 4; at < table.length; at += table.readUInt8(at) + 1) {
    fonts.push(table.toString("utf16le", at + 40, at + 1 + table.readUInt8(at)).replace(/\0[^]*/, ""));
  }
  return fonts;
};

const readStyle = (style: Buffer, nameAt: number): Style | undefined => {
  if (style.length === 0) return undefined;
  let at = nameAt + 4 + 2 * style.readUInt16LE(nameAt);
  const next = (): Buffer => {
    const list = at + 2 <= style.length ? style.subarray(at + 2, at + 2 + style.readUInt16LE(at)) : Buffer.alloc(0);
    at += 2 + list.length + (list.length % 2);
    return list;
  };
  const kind = style.readUInt16LE(2) & 0xf;
  if (kind > 2) return undefined;
  const paragraph = kind === 1 ? propertiesIn(next().subarray(2)) : new Map<number, Buffer>();
  return { base: style.readUInt16LE(2) >> 4, paragraph, characters: propertiesIn(next()) };
};

const readStyles = (table: Buffer): Array<Style | undefined> => {
  const styles: Array<Style | undefined> = [];
  if (table.length === 0) return styles;
  for (let at = 2 + table.readUInt16LE(0); at + 2 <= table.length; at += 2 + table.readUInt16LE(at)) {
    styles.push(readStyle(table.subarray(at + 2, at + 2 + table.readUInt16LE(at)), table.readUInt16LE(4)));
  }
  return styles;
};

const readLists = (file: DocFile, fonts: ReadonlyArray<string>): Array<List> => {
  let rest = file.table(Table.PlfLst, true);
  if (rest.length === 0 || file.table(Table.PlfLfo).length === 0) return [];
  const take = (size: number): Buffer => {
    if (size > rest.length) throw new Error("its lists are cut short");
    const taken = rest.subarray(0, size);
    rest = rest.subarray(size);
    return taken;
  };
  const takeAll = (count: number, size: number): Array<Buffer> => {
    const all = take(count * size);
    return Array.from({ length: count }, (_, index) => all.subarray(index * size));
  };
  const takeLevel = (): ListLevel => {
    const head = take(28);
    take(head.readUInt8(25));
    const font = numberOf(propertiesIn(take(head.readUInt8(24))), Sprm.CRgFtc0);
    const text = stringAt(take(2 + 2 * rest.readUInt16LE()), 0);
    return {
      start: head.readInt32LE(0),
      format: FORMATS.get(`${head[4]}`) ?? "",
      // oxlint-disable-next-line no-control-regex -- The first nine characters stand for the counts.
      pattern: text.replace(/[\0-\x08]/g, (level) => `%${level.charCodeAt(0) + 1}`),
      font: fonts[font ?? -1],
      isLegal: (head.readUInt8(5) & 4) > 0,
      ...(head.readUInt8(5) & 8 ? { restartedBy: head.readUInt8(26) } : {}),
    };
  };

  const definitions = new Map(
    takeAll(take(2).readUInt16LE(), 28).map((head) => [
      head.readUInt32LE(),
      Array.from({ length: head.readUInt8(26) & 1 ? 1 : 9 }, takeLevel),
    ]),
  );
  rest = file.table(Table.PlfLfo, true);
  return takeAll(take(4).readUInt32LE(), 16).map((head) => {
    const id = head.readUInt32LE();
    const levels = [...(definitions.get(id) ?? [])];
    const restarts = new Map<number, number>();
    take(4);
    for (let count = head.readUInt8(12); count > 0; count--) {
      const override = take(8);
      const flags = override.readUInt8(4);
      const level = flags & 0x20 ? takeLevel() : undefined;
      if (level) levels[flags & 0xf] = level;
      if (flags & 0x10) restarts.set(flags & 0xf, level?.start ?? override.readInt32LE());
    }
    return { id, levels, restarts };
  });
};

export class DocStyles {
  readonly fonts: ReadonlyArray<string>;
  private readonly styles: ReadonlyArray<Style | undefined>;
  private readonly lists: ReadonlyArray<List>;

  constructor(file: DocFile) {
    this.fonts = readFonts(file.table(Table.SttbfFfn));
    this.styles = readStyles(file.table(Table.Stshf));
    this.lists = readLists(file, this.fonts);
  }

  look({ own, paragraph }: Run): Look {
    const lineage = [numberOf(own, Sprm.CIstd), numberOf(paragraph, Sprm.PIstd) ?? 0].flatMap((id) => this.lineage(id));
    const sources = [own, ...lineage.map(({ characters }) => characters)];
    const operand = (code: number) => sources.find((source) => source.has(code))?.get(code);
    const value = (code: number) => numberOf(sources.find((source) => source.has(code)) ?? own, code);
    // 0x80 keeps what is inherited, and 0x81 turns it over.
    const toggle = (code: number) =>
      sources.reduceRight((inherited, source) => {
        const set = numberOf(source, code) ?? 0x80;
        return set < 0x80 ? set === 1 : inherited !== (set === 0x81);
      }, false);
    return {
      font: this.fonts[value(Sprm.CRgFtc0) ?? -1],
      hidden: toggle(Sprm.CFVanish),
      capitals: toggle(Sprm.CFCaps),
      struck: toggle(Sprm.CFStrike) || toggle(Sprm.CFDStrike),
      highlighted:
        ![0, WHITE].includes(value(Sprm.CHighlight) ?? 0) || standsOut(...(operand(Sprm.CShd)?.subarray(5, 8) ?? [])),
      lift: (operand(Sprm.CHpsPos)?.readInt16LE() ?? 0) / 2,
      position: ([undefined, "raised", "lowered"] as const)[value(Sprm.CIss) ?? 0],
      inserted: toggle(Sprm.CFRMarkIns),
      deleted: toggle(Sprm.CFRMarkDel),
    };
  }

  /** The list that a paragraph is in, by its own properties or its style's. `list` is absent if it is not defined. */
  listOf(paragraph: Properties): { readonly list: List | undefined; readonly depth: number } | undefined {
    const sources = [paragraph, ...this.lineage(numberOf(paragraph, Sprm.PIstd)).map((style) => style.paragraph)];
    const operand = (code: number) => sources.find((source) => source.has(code))?.get(code);
    const id = Math.abs(operand(Sprm.PIlfo)?.readInt16LE() ?? 0);
    const depth = operand(Sprm.PIlvl)?.[0] ?? 0;
    return id === 0 || depth > 8 ? undefined : { list: this.lists[id - 1], depth };
  }

  /** A style, then those that it is based on. */
  private lineage(id: number | undefined): Array<Style> {
    const lineage: Array<Style> = [];
    let style = this.styles[id ?? -1];
    while (style && lineage.push(style) < MAX_ANCESTORS) style = this.styles[style.base];
    return lineage;
  }
}
