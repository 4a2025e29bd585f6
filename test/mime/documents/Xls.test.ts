import { describe } from "vitest";
import { compound } from "./Packages.ts";
import { filesNamed } from "./Reading.ts";

const { reads } = filesNamed("a.xls");

/** A record of this type, with its data in hexadecimal. */
const record = (type: number, hex = "") => {
  const data = Buffer.from(hex.replaceAll(" ", ""), "hex");
  return Buffer.concat([Buffer.from(Uint16Array.of(type, data.length).buffer), data]);
};
const [BEGIN, END] = [record(0x809, "0006"), record(0x0a)];

const xls = (globals: Array<Buffer>, ...cells: Array<Buffer>) => {
  const head = Buffer.concat([BEGIN, record(0x85, "00000000 0000 0100 53"), ...globals, END]);
  head.writeUInt32LE(head.length, BEGIN.length + 4);
  return compound("Workbook", Buffer.concat([head, BEGIN, ...cells, END]));
};

describe("an xls file", () => {
  reads(
    "joins a string that changes width between records",
    xls(
      [record(0xfc, "01000000 01000000 0300 00 6162"), record(0x3c, "01 d153")],
      record(0xfd, "0000 0000 0000 00000000"),
    ),
    "--- Sheet: S ---\nab发",
  );
  reads(
    "gives packed numbers, truths and errors",
    xls(
      [],
      record(0xbd, "0000 0000 0000 f6ffffff 0000 e7c00000 0000 0000f83f 0200"),
      record(0x205, "0100 0000 0000 0100"),
      record(0x205, "0100 0100 0000 0701"),
    ),
    "--- Sheet: S ---\n-3 | 123.45 | 1.5\nTRUE | #DIV/0!",
  );
  reads(
    "names a chart, and takes none of its cells for the sheet's",
    xls([], record(0x5d, "1500 1200 0500 0100"), BEGIN, record(0x203, "0000 0000 0000 000000000000f83f"), END),
    "--- Sheet: S ---",
    "charts",
  );
  reads("names a conditional format", xls([], record(0x1b1, "0105")), "--- Sheet: S ---", "depend on a cell");
  reads(
    "gives a tick box",
    xls(
      [],
      record(0x5d, "1500 0400 0b00 0100 1200 0200 0100"),
      record(0x1b6, "0000 0000 000000000000 0200"),
      record(0x3c, "00 4f4b"),
    ),
    "--- Sheet: S ---\n☑ OK",
  );
});
