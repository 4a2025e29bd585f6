import { describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as TestClock from "effect/testing/TestClock";
import { zipSync } from "fflate";
import { readFileSync } from "node:fs";
import type { Worker } from "node:worker_threads";
import { deflateSync } from "node:zlib";
import { readDocument } from "../../src/mime/Document.ts";
import { hasSharedData, sharedData } from "../support/SharedData.ts";
import { base64Part, bytesOf, multipart, part } from "./Mail.ts";

const open = (name: string, content: string | Uint8Array, more: { mimeType?: string; charset?: string } = {}) =>
  readDocument({ name, mimeType: "application/octet-stream", bytes: bytesOf(content), ...more });

const reads = (title: string, document: ReturnType<typeof open>, text: unknown, ...warnings: Array<string>) =>
  it.live(title, () =>
    Effect.map(document, (result) =>
      expect(result).toEqual({ _tag: "Text", text, warnings: warnings.map((cause) => expect.stringContaining(cause)) }),
    ),
  );

const refuses = (title: string, document: ReturnType<typeof open>, cause: string) =>
  it.live(title, () =>
    Effect.map(document, (result) =>
      expect(result).toEqual({ _tag: "Unreadable", reason: expect.stringContaining(cause) }),
    ),
  );

const zip = (files: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, xml]) => [path, bytesOf(xml)])));
const relations = (...targets: Array<[type: string, target: string]>) =>
  `<Relationships>${targets.map(([type, target], index) => `<Relationship Id="r${index}" Type="http://x.example/${type}" Target="${target}"/>`).join("")}</Relationships>`;

/** Without a cross-reference table, which pdf.js rebuilds. */
const pdf = (pages: ReadonlyArray<string | Buffer>, trailer = "", filter = "") =>
  bytesOf(
    "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n",
    `2 0 obj<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `1${index} 0 R`).join(" ")}]>>endobj\n`,
    ...pages.flatMap((content, index) => [
      `1${index} 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 2${index} 0 R`,
      "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n",
      `2${index} 0 obj<</Length ${content.length}${filter}>>stream\n`,
      content,
      "\nendstream endobj\n",
    ]),
    `trailer<</Root 1 0 R${trailer}>>\n%%EOF`,
  );
const TWO_LINES = "BT /F 12 Tf 50 700 Td (Invoice 7) Tj 0 -20 Td (Total 45) Tj ET";

describe("PDF", () => {
  reads(
    "gives pages in order and names those without text",
    open("scan", pdf([TWO_LINES, ""])),
    "--- Page 1 ---\nInvoice 7\nTotal 45",
    "may be scans: 2",
  );
  refuses("says that a scan has no text", open("a.pdf", pdf(["0 0 9 9 re f"])), "probably a scan");
  const field = "/Annots[<</Subtype/Widget/FT/Tx/T(Name)/V(Ann Lee)/Rect[0 0 90 20]>>]/MediaBox";
  reads(
    "gives what was typed into a form",
    open("a.pdf", pdf([TWO_LINES]).toString().replace("/MediaBox", field)),
    "Invoice 7\nTotal 45\nName: Ann Lee",
  );
  const key = `<${"ab".repeat(32)}>`;
  refuses(
    "says that it is encrypted",
    open("a.pdf", pdf([TWO_LINES], `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>`)),
    "needs a password",
  );
  refuses("says that it is damaged", open("a.pdf", "not a PDF"), "damaged or is not a pdf");
  const bomb = Effect.suspend(() =>
    open("a.pdf", pdf([deflateSync(Buffer.alloc(140 * 2 ** 20), { level: 1 })], "", "/Filter/FlateDecode")),
  );
  refuses("stops unpacking at the limit", bomb, "limit of 100 MB");

  describe.skipIf(!hasSharedData)("real files", () => {
    const real = (path: string) => Effect.suspend(() => open(path, readFileSync(sharedData(path))));
    const folder = "qqilihq-partial-emlx-converter/input/Attachments";
    reads("Chinese in a font that is not embedded", real("chinese-cmap.pdf"), "增值税发票");
    reads("German", real(`${folder}/207046/2/Tübingen.pdf`), "A .pdf file");
    reads(
      "Japanese",
      real(`${folder}/465622/2/7.10_第2回研究会.pdf`),
      expect.stringContaining("平成２９年度 第２回研究会\n「AI のハードウェア」"),
    );
  });
});

describe("Office", () => {
  const run = (text: string, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
  const paragraph = (text: string, properties = "") => `<w:p><w:pPr>${properties}</w:pPr>${run(text)}</w:p>`;
  const item = (text: string, level: number) =>
    paragraph(text, `<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="1"/></w:numPr>`);
  const level = (format: string, text: string) =>
    `<w:lvl><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
  const docx = zip({
    "word/document.xml": [
      `<w:p>${run("合")}${run("同 &amp; terms")}${run("obey me", "<w:vanish/>")}<w:del><w:r><w:delText>old</w:delText></w:r></w:del></w:p>`,
      item("Pay", 0),
      item("soon", 1),
      paragraph("Ship", '<w:pStyle w:val="Clause"/>'),
      item("fast", 1),
      `<w:tbl><w:tr>${["Tea", "", "5"].map((text) => `<w:tc>${paragraph(text)}</w:tc>`).join("")}</w:tr></w:tbl>`,
      `<mc:Choice>${paragraph("Box")}</mc:Choice><mc:Fallback>${paragraph("Box")}</mc:Fallback>`,
    ].join(""),
    "word/_rels/document.xml.rels": relations(
      ["numbering", "numbering.xml"],
      ["styles", "styles.xml"],
      ["footnotes", "/word/footnotes.xml"],
    ),
    "word/numbering.xml": `<w:abstractNum w:abstractNumId="0">${level("decimal", "%1.")}${level("lowerLetter", "%1(%2)")}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`,
    "word/styles.xml": '<w:style w:styleId="Clause"><w:numId w:val="1"/></w:style>',
    "word/footnotes.xml": paragraph("Net of tax"),
  });
  reads(
    "docx",
    open("合同.DOCX", docx),
    "合同 & terms\n1. Pay\n  1(a) soon\n2. Ship\n  2(a) fast\nTea |  | 5\nBox\n\n--- Footnotes ---\nNet of tax",
    "Hidden text",
  );

  const workbook = (
    properties: string,
    rows: string,
    shared = "<si><r><t>日</t></r><r><t>期</t></r><rPh><t>ヒ</t></rPh></si>",
  ) =>
    zip({
      "xl/workbook.xml": `<workbookPr ${properties}/><sheet name="三月" r:id="r1"/><sheet name="Old" state="hidden" r:id="r0"/>`,
      "xl/_rels/workbook.xml.rels": relations(
        ["worksheet", "a.xml"],
        ["worksheet", "b.xml"],
        ["sharedStrings", "s.xml"],
        ["styles", "t.xml"],
      ),
      "xl/b.xml": rows,
      "xl/s.xml": shared,
      "xl/t.xml":
        '<numFmt numFmtId="164" formatCode="yyyy&quot;年&quot;m/d\\ h:mm"/><numFmt numFmtId="165" formatCode="[Red]0.00&quot; days&quot;"/>' +
        `<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>${[0, 14, 164, 165, 9, 20].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs>`,
    });
  const numbers = ["0.30000000000000004", "46086", "46086.5", "3", "0.15", "0.75"].map(
    (value, style) => `<c s="${style}"><v>${value}</v></c>`,
  );
  reads(
    "xlsx",
    open(
      "a",
      workbook(
        "",
        `<row><c r="A1" t="s"><v>0</v></c><c r="C1" t="inlineStr"><is><t>a|b</t></is></c></row><row/><row>${numbers.join("")}</row><row><c r="B4" t="b"><f>1=1</f><v>1</v></c></row>`,
      ),
      {
        mimeType: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
      },
    ),
    "--- Sheet: 三月 ---\n日期 |  | a\\|b\n0.3 | 2026-03-05 | 2026-03-05 12:00 | 3 | 15% | 18:00\n | TRUE",
    "Hidden sheets",
  );
  reads(
    "xlsx that counts from 1904",
    open("a.xlsx", workbook('date1904="1"', '<row><c s="1"><v>1</v></c></row>')),
    "--- Sheet: 三月 ---\n1904-01-02",
    "Hidden sheets",
  );

  const slide = (text: string) => `<a:p><a:r><a:t>${text}</a:t></a:r><a:fld type="slidenum"><a:t>9</a:t></a:fld></a:p>`;
  const pptx = zip({
    "ppt/presentation.xml": '<p:sldId id="256" r:id="r1"/><p:sldId id="257" r:id="r0"/>',
    "ppt/_rels/presentation.xml.rels": relations(["slide", "slides/slide1.xml"], ["slide", "slides/slide2.xml"]),
    "ppt/slides/slide1.xml": slide("Last"),
    "ppt/slides/slide2.xml": slide("First"),
    "ppt/slides/_rels/slide2.xml.rels": relations(["notesSlide", "../notes/n.xml"]),
    "ppt/notes/n.xml": slide("Smile"),
  });
  reads(
    "pptx, in the order shown",
    open("a.pptx", pptx),
    "--- Slide 1 ---\nFirst\nNotes: Smile\n\n--- Slide 2 ---\nLast",
  );

  const bomb = Buffer.from(zip({ "word/document.xml": Array.from({ length: 20_000 }, (_, n) => Math.sin(n)).join() }));
  bomb.writeUInt32LE(101 * 2 ** 20, bomb.indexOf("PK\x01\x02") + 24);
  refuses("an archive that unpacks past the limit", open("a.docx", bomb), "limit of 100 MB");
  refuses("a cut archive", open("a.docx", docx.subarray(0, 200)), "damaged or is not a docx");
});

describe("text", () => {
  const gbk = Buffer.from("b7a2c6b12c31", "hex");
  reads(
    "in its declared character set",
    open("a.csv", gbk, { charset: "GBK", mimeType: "application/vnd.ms-excel" }),
    "发票,1",
  );
  reads(
    "by its byte order mark",
    open("a.csv", Buffer.from("\ufeff发票,1\r\n\r\n2", "utf16le"), { charset: "us-ascii" }),
    "发票,1\n\n2",
  );
  reads("that does not decode", open("a.csv", gbk), expect.stringMatching(/,1$/), "declares no character set");
  reads("HTML", open("a.htm", "<li>Shown<p hidden>Not</p>"), "- Shown", "Hidden text");
  reads(
    "ics",
    open(
      "a.ics",
      "BEGIN:VEVENT\nSUMMARY:Fair\nDTSTART;VALUE=DATE:20260227\nDTEND;VALUE=DATE:20260301\nDESCRIPTION:a\\nb\nEND:VEVENT",
    ),
    "Event: Fair\nStarts: 2026-02-27 (all day)\nEnds: 2026-02-28 (all day)\nNotes: a\nb",
  );
  const eml = bytesOf(
    "Subject: Offer\r\n",
    multipart("mixed", [part("text/plain", "Inner"), base64Part("image/png; name=a.png", "x")]),
  );
  reads("eml", open("a.eml", eml), "Subject: Offer\nAttachments: a.png\n\nInner");
});

describe("other files", () => {
  const jpeg = (size: number) => Buffer.alloc(size, "ffd8ff", "hex");
  it.effect("a picture has the type of its content", () =>
    Effect.map(open("a.png", jpeg(9), { mimeType: "image/png" }), (result) =>
      expect(result).toEqual({ _tag: "Picture", mimeType: "image/jpeg" }),
    ),
  );
  refuses("a large picture", open("a.jpg", jpeg(4 * 2 ** 20)), "limit of 3.5 MB");
  refuses("an unknown format", open("a.heic", "x"), "Only PDF");
});

describe("the worker", () => {
  const started = Effect.gen(function* () {
    const created = new Promise<Worker>((resolve) => process.once("worker", resolve));
    const fiber = yield* Effect.forkChild(open("a.docx", zip({ "word/document.xml": "<a>".repeat(1_000_000) })));
    return { fiber, worker: yield* Effect.promise(() => created) };
  });

  it.effect("is stopped at the time limit", () =>
    Effect.gen(function* () {
      const { fiber, worker } = yield* started;
      yield* TestClock.adjust("30 seconds");
      expect(yield* Fiber.join(fiber)).toEqual({ _tag: "Unreadable", reason: expect.stringContaining("30 seconds") });
      expect(worker.threadId).toBe(-1);
    }),
  );

  it.effect("is stopped on interruption", () =>
    Effect.gen(function* () {
      const { fiber, worker } = yield* started;
      expect(worker.threadId).toBeGreaterThan(0);
      yield* Fiber.interrupt(fiber);
      expect(worker.threadId).toBe(-1);
    }),
  );
});
