import * as Effect from "effect/Effect";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { openDatabase } from "../../src/platform/Sqlite.ts";
import { makeBulkStemmer } from "../../src/search/index/BulkStemmer.ts";
import { type Fields, fieldsNeeded, matcherOf } from "../../src/search/Match.ts";
import { previewOf } from "../../src/search/Preview.ts";
import { compileSearch } from "../../src/search/Query.ts";
import { rootOf, stem } from "../../src/search/Stem.ts";
import { foldLetters, stemsOf, withJoinedNumbers } from "../../src/search/Words.ts";

const filterOf = (query: string) => Effect.runSync(compileSearch({ query }, { accounts: [], mailboxes: [] })).filter;
const verdict = (query: string, fields: Fields) => matcherOf(filterOf(query))(fields);

const WORDS = (
  "caresses ponies cats feed agreed plastered motoring sing conflated troubled sized hopping falling hissing filing happy " +
  "sky relational conditional hesitancy digitizer possibly radically differently vilely analogously organizations " +
  "operator feudalism decisiveness hopefulness formality sensitivities possibility triplicate formative electricity " +
  "goodness revival allowance airliner adjustable irritant replacement dependent adoption decision opinion communism " +
  "activated effective probate rate cease controlling roll meetings invoices using technologies saying enjoyed the"
).split(" ");

describe("matching", () => {
  it("stems as SQLite's own Porter stemmer does", () => {
    const database = openDatabase(":memory:");
    database.exec(`CREATE VIRTUAL TABLE t USING fts5(x, tokenize = porter);
      CREATE VIRTUAL TABLE v USING fts5vocab(t, instance); INSERT INTO t VALUES ('${WORDS.join(" ")}')`);
    const theirs = database.prepare("SELECT term FROM v ORDER BY offset").all();
    database.close();
    expect(WORDS.map(stem)).toEqual(theirs.map((row) => row["term"]));
    expect(WORDS.filter((word) => !word.startsWith(rootOf(stem(word))))).toEqual([]);
  });

  it("stems a whole body to just what a query's words become", () => {
    const stemsIn = makeBulkStemmer();
    const piece = fc.oneof(
      fc.constantFrom(...WORDS, " ", " ", ", ", "发票", "，", "É", "ies", "a", "12", "800", "ภาษา"),
      fc.string({ unit: "grapheme" }),
    );
    fc.assert(
      fc.property(fc.array(piece, { size: "medium" }), (pieces) => {
        const text = `${pieces.join("")} end`;
        expect(stemsIn(text)).toBe(stemsOf(withJoinedNumbers(foldLetters(text))));
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it("finds a word by every prefix, also one that reaches into its ending", () => {
    const cases = WORDS.flatMap((word) => Array.from(word, (_, at) => [word.slice(0, at + 1), word] as const));
    expect(cases.filter(([prefix, body]) => !verdict(`body:${prefix}*`, { body }))).toEqual([]);
    expect(verdict("body:news*", { body: "Newton" })).toBe(false);
  });

  it.each([
    ["body:发票", { body: "请查收增值税发票附件" }, true],
    ["body:发票", { body: "增值税发\n票" }, true],
    ["body:发票", { body: "明天出发，票已买好" }, false],
    ["body:出发，票", { body: "明天出发。票已买好" }, true],
    ["body:iphone", { body: "新款iPhone上市" }, true],
    ["body:회의", { body: "내일 회의가 있습니다" }, true],
    ["body:ガス", { body: "ｶﾞｽ料金" }, true],
    ["body:カス", { body: "ガス料金" }, false],
    ["body:strasse", { body: "STRAßE" }, true],
    ["body:résumé", { body: "ＲＥＳＵＭＥ" }, true],
    ["body:证据", { body: "請提供證據" }, true],
    ["body:證據", { body: "请提供证据" }, true],
    ["body:接着", { body: "接著說" }, true],
    ["body:什么", { body: "什麼" }, true],
    ["from:张志明", { sender: { name: "張志明", address: "z@x.example" } }, true],
    ["body:ใบแจ้งหนี้", { body: "กรุณาชำระใบแจ้งหนี้ภายในวันศุกร์" }, true],
    ["body:ใบเสร็จ", { body: "กรุณาชำระใบแจ้งหนี้ภายในวันศุกร์" }, false],
    ["body:វិក្កយបត្រ", { body: "សូមបង់វិក្កយបត្រនេះ" }, true],
    ["body:ငွေ", { body: "ကျေးဇူးပြု၍ငွေပေးပါ" }, true],
    ["body:3.5", { body: "a 3.5mm jack" }, true],
    ["body:35", { body: "a 3.5mm jack" }, false],
    ["body:12800", { body: "USD 12,800.00" }, true],
    ["body:12800.00", { body: "EUR 12.800,00" }, true],
    ["body:12,800.00", { body: "12800元" }, true],
    ["body:1280000", { body: "USD 12,800.00" }, false],
    ["body:200", { body: "100,200,300" }, true],
    ["body:13800138000", { body: "call 138 0013 8000" }, true],
    ["body:13800138000", { body: "call +86 (138) 0013-8000" }, true],
    ["body:13800138000", { body: "call +8613800138000" }, true],
    ["body:138-0013-8000", { body: "电话13800138000" }, true],
    ["138 0013 8000", { body: "电话13800138000" }, true],
    ["body:1380013", { body: "电话13800138000" }, false],
    ["body:1234567890123", { body: "单号SF1234567890123" }, true],
    ["subject:12800", { subject: "Quote: $12,800" }, true],
    ['subject:"NDA"', { subject: "Monday" }, false],
    ['subject:"NDA"', { subject: "Signed NDAs" }, true],
    ['from:"ann"', { sender: { name: "Joann", address: "jo@x.example" } }, false],
    ['from:"williams"', { sender: { name: "William", address: "w@x.example" } }, false],
    ['subject:"%"', { subject: "100%" }, true],
    ["smaller:1k", { size: 1023 }, true],
    ["smaller:1k", { size: 1024 }, false],
    ["body:voice", { body: "invoice" }, false],
    ["subject:voice", { subject: "Invoice" }, true],
    ["subject:invoices", { subject: "Invoice" }, true],
    ["subject:o'brien", { subject: "O’Brien" }, true],
    ["subject:%", { subject: "anything" }, false],
    ["from:williams", { sender: { name: "William", address: "w@x.example" } }, false],
    ["from:ann@x.example", { sender: { name: "ann@x.example", address: "joann@x.example" } }, false],
    ["from:ANNA@bank.example", { sender: { name: "", address: "Anna@Bank.example" } }, true],
    ["from:anna@bänk.example", { sender: { name: "", address: "anna@bank.example" } }, false],
    ["from:anna@bank.example", { sender: { name: "", address: "anna@bänk.example" } }, false],
    ["budget", { subject: "Budget" }, true],
    ["budget", { subject: "Lunch" }, undefined],
    ["-budget", { subject: "Lunch" }, undefined],
    ["budget is:read", { subject: "Lunch", isRead: false }, false],
    ["budget OR larger:1k", { size: 1025 }, true],
  ] satisfies Array<[string, Fields, boolean | undefined]>)("%s on %j is %s", (query, fields, expected) => {
    expect(verdict(query, fields)).toBe(expected);
  });

  it("says which fields a filter needs", () => {
    expect([...fieldsNeeded(filterOf("from:a -(is:unread OR body:b)"))]).toEqual(["sender", "isRead", "body"]);
  });
});

describe("a preview", () => {
  const filler = "Nothing of note is in this line.\n".repeat(200);

  it("is the start of the text, on one line", () => {
    expect(previewOf("\n Dear Ann,\n\n\tsee you.\n")).toBe("Dear Ann, see you.");
    expect(previewOf(filler, filterOf("absent -note from:line"))).toMatch(/^Nothing of note.{130,145}…$/);
  });

  it.each([
    ["voices", "an invoice and", "the voice of"],
    ['"annual budget"', "annual leave, budget", "the Annual budgets are"],
    ["cafe", "½ ﬁ ﬃ".repeat(100), "at the Café today"],
    ["12800", "128,000", "total 12,800.00 due"],
    ["证据", "证明", "請提供證據"],
    ["发票", "出发，票", "请查收发票附件"],
  ])("is around the first real match of %s", (query, decoy, match) => {
    const preview = previewOf(`${decoy}\n${filler}${decoy} ${match}\n${filler}`, filterOf(query));
    expect(preview).toContain(match);
    expect(preview).toMatch(/^….{100,158}…$/);
  });

  it("is the passage with the most terms, and the sender's own before a quoted one", () => {
    const text = `The lease is old.\n${filler}> Renewal of the lease?\n${filler}The lease renewal is signed.\n${filler}`;
    expect(previewOf(text, filterOf("lease renewal"))).toContain("renewal is signed");
  });

  it("never cuts a character in half", () => {
    expect(previewOf("😀".repeat(200)).isWellFormed()).toBe(true);
  });
});
