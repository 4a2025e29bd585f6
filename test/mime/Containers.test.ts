import iconv from "iconv-lite";
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { Limits } from "../../src/domain/Limits.ts";
import { readFileAtPath } from "../../src/mime/containers/FileAtPath.ts";
import { fileTexts } from "../../src/mime/containers/FileTexts.ts";
import { hasSharedData, sharedData } from "../support/SharedData.ts";
import { refusal, textWith } from "./documents/Reading.ts";
import { base64Part, bytesOf, multipart, part } from "./Mail.ts";
import {
  attribute,
  compressedRtf,
  msg,
  properties,
  signed,
  tnef,
  tnefFile,
  utf16,
  zip,
  zipNamed,
} from "./Wrappings.ts";

const fileOf = (name: string, bytes: Uint8Array) => ({ name, mimeType: "application/octet-stream", bytes });
const open = (name: string, bytes: Uint8Array, path = "", charset?: string) =>
  readFileAtPath({ file: fileOf(name, bytes), path, charset, withBytes: false });
const textsOf = async (name: string, bytes: Uint8Array) => {
  const texts: Record<string, string> = {};
  for await (const { path, content } of fileTexts(fileOf(name, bytes))) {
    texts[path] = content._tag === "Text" ? content.text : `! ${content.reason}`;
  }
  return texts;
};
/** Changes a field of the last entry in the archive's directory. */
const stating = (archive: Buffer, offset: number, value: number, length = 4) => {
  archive.writeUIntLE(value, archive.lastIndexOf("PK\x01\x02") + offset, length);
  return archive;
};

describe("a zip archive", () => {
  const archive = zip({
    "docs/": "",
    "docs/Quote.txt": "Total 480",
    "__MACOSX/docs/._Quote.txt": "x",
    "logo.png": Buffer.from("89504e470d0a", "hex"),
    "inner.zip": zip({ "发票.csv": "发票,1" }),
  });

  it("reads as the list of its files, and a path reads one", async () => {
    expect(await open("a.zip", archive)).toEqual(
      textWith(
        expect.stringMatching(/^a.zip\/docs\/Quote.txt \(9 bytes\)\na.zip\/logo.png \(6 bytes\)\na.zip\/inner.zip .*$/),
      ),
    );
    for (const path of ["docs/Quote.txt", "DOCS\\quote.txt"]) {
      const inner = { name: "docs/Quote.txt", mimeType: "text/plain", sizeBytes: 9 };
      expect(await open("a.zip", archive, path)).toEqual({ ...textWith("Total 480"), inner });
    }
    expect(await open("a.zip", archive, "inner.zip/发票.csv")).toMatchObject(textWith("发票,1"));
    expect(await open("a.zip", archive, "logo.png")).toMatchObject({
      _tag: "Picture",
      inner: { bytes: { length: 6 } },
    });
    expect(await open("a.zip", archive, "no.txt")).toEqual({
      _tag: "Missing",
      reason: expect.stringContaining('"logo.png"'),
    });
  });

  it("gives the text of every file with its path", async () => {
    expect(await textsOf("a.zip", archive)).toEqual({
      "a.zip": expect.any(String),
      "a.zip/docs/Quote.txt": "Total 480",
      "a.zip/inner.zip": "a.zip/inner.zip/发票.csv (8 bytes)",
      "a.zip/inner.zip/发票.csv": "发票,1",
    });
  });

  it("reads names as Windows and macOS write them", async () => {
    // The second byte of 誠 is that of a backslash.
    const gbk = zipNamed(iconv.encode("誠发票.txt", "gbk"), "x");
    expect(await open("a.zip", gbk)).toEqual(textWith("a.zip/誠发票.txt (1 bytes)", "pass charset"));
    expect(await open("a.zip", gbk, "誠发票.txt")).toMatchObject(textWith("x"));
    const big5 = zipNamed(iconv.encode("發票.txt", "big5"), "x");
    expect(await open("a.zip", big5, "", "big5")).toEqual(textWith("a.zip/發票.txt (1 bytes)"));
    expect(await open("a.zip", zipNamed(bytesOf("Ku\u0308r.txt"), "x"))).toEqual(textWith("a.zip/Kür.txt (1 bytes)"));
  });

  it("keeps files of one name apart, and each name to one line", async () => {
    expect(await textsOf("a.zip", zip({ "a.txt": "1", "a\u202e.txt": "2", "b\nc.txt": "3" }))).toMatchObject({
      "a.zip/a.txt": "1",
      "a.zip/a (2).txt": "2",
      "a.zip/b c.txt": "3",
    });
  });

  it.each([
    ["a password", 8, 1, 2, "needs a password"],
    ["another method", 10, 14, 2, "other than Deflate"],
    ["a wrong checksum", 16, 7, 4, "checksum"],
    ["a size that is understated", 24, 3, 4, "damaged"],
    ["a size past the limit", 24, Limits.unpackedBytes + 1, 4, "limit of 100 MB"],
  ])("refuses a file with %s", async (_, offset, value, length, cause) => {
    const changed = stating(zip({ "a.txt": "Total 480 ".repeat(9) }), offset, value, length);
    expect(await open("a.zip", changed, "a.txt")).toMatchObject(refusal(cause));
  });

  it("holds the limit on bytes across all that is inside", async () => {
    const nearly = () => stating(zip({ "b.txt": "b".repeat(99) }), 24, Limits.unpackedBytes - 50);
    expect(await open("a.zip", nearly(), "b.txt")).toMatchObject(refusal("damaged"));
    expect(await open("a.zip", zip({ "in.zip": nearly() }), "in.zip/b.txt")).toMatchObject(refusal("limit of 100 MB"));
  });

  it("stops at the stated depth and number of files", async () => {
    const deep = zip({ "b.zip": zip({ "c.zip": zip({ "c.txt": "3", "d.zip": zip({ "d.txt": "4" }) }) }) });
    expect(await textsOf("a.zip", deep)).toMatchObject({
      "a.zip/b.zip/c.zip/c.txt": "3",
      "a.zip/b.zip/c.zip/d.zip": expect.stringContaining("only 3 deep"),
    });
    const many = zip(Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`${n}.txt`, ""])));
    expect(await open("a.zip", zip({ "b.zip": many }), "b.zip")).toMatchObject(
      textWith(expect.stringMatching(/998.txt \(0 bytes\)$/), "more than 1000 files"),
    );
  });

  it("says when it is cut short, and reads a file of no known kind once told its character set", async () => {
    expect(await open("a.zip", archive.subarray(0, 90))).toEqual(refusal("damaged"));
    expect(await open("a.zip", zip({ README: "Hi" }), "README")).toMatchObject(refusal("pass charset"));
    expect(await open("a.zip", zip({ README: "Hi" }), "README", "utf-8")).toMatchObject(textWith("Hi"));
  });
});

describe("winmail.dat", () => {
  const withBody = (values: Record<number, Buffer>) => tnef(1252, attribute(1, 0x69003, properties(values)));

  it("gives its files, named in its code page", async () => {
    const file = tnef(936, tnefFile("quote.txt", "Total 480"), tnefFile(iconv.encode("发票.txt", "gbk"), "1"));
    expect(await textsOf("winmail.dat", file)).toEqual({
      "winmail.dat": "winmail.dat/quote.txt (9 bytes)\nwinmail.dat/发票.txt (1 bytes)",
      "winmail.dat/quote.txt": "Total 480",
      "winmail.dat/发票.txt": "1",
    });
    expect(await open("winmail.dat", file.subarray(0, -2))).toEqual(
      textWith(expect.stringContaining("quote.txt"), "only its start"),
    );
  });

  it("gives its richest body, without hidden text", async () => {
    const plain = { 0x0037001f: utf16("报价"), 0x1000001f: utf16("Plain") };
    const rtf = { ...plain, 0x10090102: compressedRtf("{\\rtf1\\ansi Rich 480}") };
    expect(await open("x.dat", withBody(plain))).toEqual(textWith("Subject: 报价\n\nPlain"));
    expect(await open("x.dat", withBody(rtf))).toEqual(textWith("Subject: 报价\n\nRich 480"));
    expect(await open("x.dat", withBody({ ...rtf, 0x10130102: bytesOf("<p>Shown<p hidden>Not") }))).toEqual(
      textWith("Subject: 报价\n\nShown", "Hidden text"),
    );
    expect(await open("x.dat", withBody({ ...plain, 0x10090102: Buffer.alloc(20, 0x7f) }))).toEqual(
      textWith("Subject: 报价\n\nPlain", "formatted body could not be read"),
    );
  });

  it("opens a message inside it, and names an item that is no plain message", async () => {
    const embedded = bytesOf(Buffer.alloc(16), withBody({ 0x001a001f: utf16("IPM.Task"), 0x1000001f: utf16("Inner") }));
    const file = tnef(
      1252,
      tnefFile("Old", ""),
      attribute(2, 0x69005, properties({ 0x3701000d: embedded, 0x3001001f: utf16("Offer") })),
    );
    expect(await open("x.dat", file, "Offer")).toMatchObject(textWith("Inner", "IPM.Task"));
  });
});

it("reads an Outlook .msg file", async () => {
  const text = (value: string) => Buffer.from(value, "utf16le");
  const file = msg({
    "0037001F": text("报价"),
    "0C1A001F": text("Ann"),
    "0C1F001F": text("ann@example.com"),
    "1000001F": text("See the file."),
    "__recip_version1.0_#00000000/3001001F": text("Bo"),
    "__attach_version1.0_#00000000/3707001F": text("quote.txt"),
    "__attach_version1.0_#00000000/37010102": "Total 480",
  });
  expect(await textsOf("a.msg", file)).toEqual({
    "a.msg": "From: Ann <ann@example.com>\nTo: Bo\nSubject: 报价\nAttachments: quote.txt\n\nSee the file.",
    "a.msg/quote.txt": "Total 480",
  });
});

it("reaches the files of an attached message and of a signed file", async () => {
  const message = bytesOf(
    "Subject: Offer\r\n",
    multipart("mixed", [
      part("text/plain", "Inner"),
      base64Part("application/pkcs7-mime; name=bill.txt.p7m", signed("Total 480")),
    ]),
  );
  expect(await textsOf("a.eml", message)).toMatchObject({ "a.eml/bill.txt.p7m/bill.txt": "Total 480" });
  expect(await open("a.eml", message, "bill.txt.p7m")).toMatchObject({
    warnings: [expect.stringContaining("not checked")],
  });
});

it("reads a page that Word saved as MIME under the name of a document", async () => {
  expect(await open("a.doc", bytesOf("MIME-Version: 1.0\r\n", part("text/html", "<p>Total 480")))).toEqual(
    textWith("Total 480"),
  );
});

describe.skipIf(!hasSharedData)("real files", () => {
  it.each([
    ["formats/body.tnef", "THE BILL OF RIGHTS"],
    ["formats/rtf.tnef", "Senior Engineer"],
    ["formats/long-filename.tnef", "Attachments: allproductsmar2000.dat"],
    ["formats/one-file.tnef", "Attachments: AUTHORS"],
    ["formats/two-files.tnef", "Attachments: AUTHORS, README"],
    ["formats/unicode-mapi-attr-name.tnef", "Proszę o wrzucenie ☺"],
    ["formats/standardized_text.msg", "Subject: the quick brown fox\n\njumps over the lazy dog"],
    ["misread/zipped.eml", "quote.txt (9 bytes)\nTotal 480"],
    ["misread/winmail.eml", "quote.txt (9 bytes)\nTotal 480"],
    ["misread/folded-title.eml", "评审会"],
    ["misread/merged-cell.eml", "Sales | Ann | 3\n| Bo | 5"],
    ["misread/utf-7.eml", "Grüße"],
  ])("%s", async (path, text) => {
    expect(Object.values(await textsOf(path, readFileSync(sharedData(path)))).join("\n")).toContain(text);
  });
});
