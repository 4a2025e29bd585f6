/** Files that real programs wrote. `samples/make.sh` makes those in `samples`. */
import CFB from "cfb";
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { formatOf } from "../../../src/mime/documents/Formats.ts";
import { readMessage } from "../../../src/mime/Message.ts";
import { fromBytes } from "../../../src/mime/MessageSource.ts";
import { partOf } from "../Mail.ts";
import { hasSharedData, sharedData } from "../../support/SharedData.ts";
import { INVOICE } from "./Invoice.ts";
import { compound } from "./Packages.ts";
import { filesNamed, read, refusal, sample, textWith } from "./Reading.ts";

const CONTRACT = `违约金为[deleted: 20%][inserted: 5%]
Fee ~~900~~750
10^6 cells, 5 μg
~~Old terms~~
☑同意 ☐不同意
Ship [highlighted: in May] by Sea
第一条 Scope
  (a) Goods
  (b) Work
第二条 Payment
Team | Name | Days
Red | Ann | 4
 | Bo | 5
Sum |  | 9
Pay here <https://pay.example/7>, net[^1] today[comment by Kim: Why?]

--- Header ---
Draft

--- Footnotes ---
[^1] Of tax`;

const BUDGET = `--- Sheet: 三月 ---
Item | 金额 | Due
Tea | $199.00 | 2026-03-05
Fee ~~900~~750 | -1,234.57元 [-1234.567]
Rate [comment by Kim: Why?] | 15%
Sum |  | 398
Pay here <https://pay.example/7> | Teapot
Not final
[Header: R&D draft]`;

const talk = (chart: string) =>
  `--- Slide 1 ---\nFee ~~900~~750\n1. 计划\n2. Ship\n[Chart: Shops]\n${chart}\nNotes: Smile\n\n--- Slide 2 (hidden) ---\nSum | 9\n[comment by Kim: Why?]`;

describe("one document in each format", () => {
  const contract = textWith(CONTRACT, "tracked changes", "Hidden text");
  const budget = textWith(BUDGET, "exact value", "colours of cells", "left out: 3.", "left out: C.", "Hidden sheets");
  it.each(
    Object.entries({
      "contract.docx": contract,
      "contract.doc": contract,
      "contract.odt": contract,
      // LibreOffice writes no state for a tick box in RTF.
      "contract.rtf": textWith(CONTRACT.replace(/[☑☐]|^ +(?=\()/gm, ""), "tracked", "Hidden text", "form controls"),
      "contract.pdf": textWith(
        expect.stringContaining("~~20%~~5%\nFee ~~900~~750\n10^6 cells"),
        "ticks",
        "own symbols",
      ),
      "budget.xlsx": budget,
      "budget.xls": budget,
      "budget.ods": budget,
      "talk.pptx": textWith(talk("Sales: Leeds = 42; York = 7")),
      "talk.odp": textWith(talk(" | Sales\nLeeds | 42\nYork | 7")),
    }),
  )("%s", async (name, expected) => expect(await read(name, sample(name))).toEqual(expected));

  it("an OFD invoice has each value beside its label", async () =>
    expect(await read("发票.ofd", INVOICE)).toEqual(
      textWith("购买方\n名称：茶馆\n合计 300 18\n作废", "seals", "Hidden text", "pictures"),
    ));

  it.each([
    ["contract.docx", "a.doc", contract],
    ["contract.doc", "a.docx", contract],
    ["budget.xls", "download", budget],
    ["budget.xlsx", "a.xls", budget],
  ])("%s named %s", async (name, misnamed, expected) => expect(await read(misnamed, sample(name))).toEqual(expected));

  it.each([
    ["UTF-16 text", Buffer.from("\ufeff发票\t1\r\n", "utf16le"), "发票\t1\n"],
    ["UTF-8 text", "发票,1", "发票,1"],
    ["UTF-16 HTML", Buffer.from("\ufeff<table><tr><td>发票<td>1", "utf16le"), "发票 | 1"],
  ])("%s named .xls", async (_, content, text) => expect(await read("a.xls", content)).toEqual(textWith(text)));
});

it("a doc file says when a quick save left formatting that is not applied", async () => {
  const file = CFB.read(sample("contract.doc"), { type: "buffer" });
  const [main, tables] = ["WordDocument", "1Table"].map((name) => CFB.find(file, name)!.content as Buffer);
  // The table of pieces ends with the last piece's changes. These strike it out.
  const piecesEnd = main!.readUInt32LE(0x1a2) + main!.readUInt32LE(0x1a6);
  tables!.writeUInt16LE(0x01ae, piecesEnd - 2);
  expect(await read("a.doc", CFB.write(file, { type: "buffer" }))).toEqual(
    textWith(CONTRACT, "tracked changes", "Hidden text", "quick way"),
  );
});

describe("plain text", () => {
  const { reads } = filesNamed("a.log");
  reads("loses a terminal's colours", "\x1b[1;32mpaid\x1b[0m 7", "paid 7");
  reads("says that it is empty", "", "", "empty");
});

it("a web archive named .doc is a message", () => {
  const bytes = Buffer.from("MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=a\r\n\r\n");
  expect(formatOf({ name: "a.doc", mimeType: "application/msword", bytes })).toBe("eml");
});

describe("old Office files that cannot be read", () => {
  const looped = Buffer.from(sample("budget.xls"));
  const directory = looped.readUInt32LE(48);
  looped.writeUInt32LE(directory, (looped.readUInt32LE(76) + 1) * 512 + directory * 4);
  it.each([
    ["needs a password", compound("EncryptionInfo", Buffer.alloc(8))],
    ["needs a password", compound("WordDocument", Buffer.from("eca5c1000000000000000001", "hex"))],
    ["needs a password", compound("Workbook", Buffer.from("0908020000062f000000", "hex"))],
    ["Word 95", compound("WordDocument", Buffer.from("dca565000000000000000000", "hex"))],
    ["Excel 95", compound("Book", Buffer.alloc(8))],
    [".ppt", compound("PowerPoint Document", Buffer.alloc(8))],
    ["form a loop", looped],
    ["damaged", sample("contract.doc").subarray(0, 6000)],
  ])("%s", async (cause, bytes) => expect(await read("a.doc", bytes)).toEqual(refusal(cause)));
});

describe.skipIf(!hasSharedData)("files from elsewhere", () => {
  const folder = "qqilihq-partial-emlx-converter/input/Attachments";
  const FOX = "the quick brown fox jumps over the lazy dog";
  it.each([
    ["chinese-cmap.pdf", "增值税发票"],
    [`${folder}/207046/2/Tübingen.pdf`, "A .pdf file"],
    [`${folder}/465622/2/7.10_第2回研究会.pdf`, "平成２９年度 第２回研究会\n「AI のハードウェア」"],
    [`${folder}/114892/2.4/original.doc`, "Lorem ipsum dolor sit amet, consetetur"],
    ["formats/standardized_text.doc", FOX],
    ["formats/standardized_text.rtf", FOX],
    ["formats/standardized_text.odt", "the quick\nbrown fox"],
    ["formats/standardized_text.xls", "the | quick | brown | fox"],
    ["formats/invoice.ofd", "叁佰壹拾捌圆整 （小写）¥318.00"],
    ["formats/999.ofd", "发票号码：12235358"],
  ])("%s", async (path, text) =>
    expect(await read(path, readFileSync(sharedData(path)))).toMatchObject({ text: expect.stringContaining(text) }),
  );

  it.each([
    ["redline", textWith("违约金为合同总价的[deleted: 20%][inserted: 5%]", "tracked changes")],
    ["struck-price", textWith("Fee ~~900~~750")],
    ["raised-number", textWith("10^6")],
    ["form-ticks", textWith("☑同意 ☐不同意")],
    ["micrograms", textWith("5 μg")],
    ["clause-numbers", textWith("1. Scope\n[deleted: Dropped]\n2. Payment", "tracked changes")],
    ["chinese-clauses", textWith("第一条 总则")],
    ["currencies", textWith("--- Sheet: S ---\n$199.00 | ¥199.00")],
    ["chart", textWith("--- Slide 1 ---\nPlan\n[Chart]\nLeeds = 42")],
    ["rich-text", textWith("Total 480")],
  ])("%s", async (name, expected) => {
    const source = fromBytes(readFileSync(sharedData("misread", `${name}.eml`)));
    const [file] = (await readMessage(source)).attachments;
    expect(await read(file!.name, (await partOf(source, file!.part))!)).toEqual(expected);
  });
});
