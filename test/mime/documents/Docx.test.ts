import { describe, expect, it } from "vitest";
import { extract } from "../../../src/mime/documents/Extract.ts";
import { UnpackBudget } from "../../../src/mime/documents/UnpackBudget.ts";
import { CHART, CHART_TEXT, parts, type Related, zip } from "./Packages.ts";
import { filesNamed, refusal } from "./Reading.ts";

const { reads, refuses } = filesNamed("合同.DOCX");

const docx = (body: string, related?: Related) =>
  zip(parts("word", "document", `<w:document><w:body>${body}</w:body></w:document>`, related));
const run = (text: string, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const p = (runs: string, properties = "") => `<w:p><w:pPr>${properties}</w:pPr>${runs}</w:p>`;
const line = (text: string, properties = "") => p(run(text), properties);
const deleted = (text: string) => `<w:del><w:r><w:delText>${text}</w:delText></w:r></w:del>`;
const RAISED = '<w:vertAlign w:val="superscript"/>';
const LOWERED = '<w:vertAlign w:val="subscript"/>';
const style = (id: string, inner: string) => `<w:style w:styleId="${id}">${inner}</w:style>`;
const styles = (...all: Array<string>): Related => ({ s: ["styles", `<w:styles>${all.join("")}</w:styles>`] });
const fieldMark = (type: string, inner = "") => `<w:r><w:fldChar w:fldCharType="${type}">${inner}</w:fldChar></w:r>`;
const field = (instruction: string, result = "", form = "") =>
  `${fieldMark("begin", `<w:ffData>${form}</w:ffData>`)}<w:r><w:instrText>${instruction}</w:instrText></w:r>${fieldMark("separate")}${result}${fieldMark("end")}`;

describe("a docx file's text", () => {
  reads(
    "a redline",
    docx(p(`${run("违约金为")}${deleted("20%")}<w:ins>${run("5")}${run("%")}</w:ins>`)),
    "违约金为[deleted: 20%][inserted: 5%]",
    "tracked changes",
  );
  reads(
    "moved text",
    docx(p(`<w:moveFrom>${run("a")}</w:moveFrom>${run(" b ")}<w:moveTo>${run("a")}</w:moveTo>`)),
    "[deleted: a] b [inserted: a]",
    "tracked",
  );
  reads(
    "formatting that a change replaced",
    docx(p(run("a", "<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>"))),
    "a",
    "changes to formatting",
  );
  reads(
    "highlighted text, but not the white or grey behind pasted text",
    docx(
      p(run("a ", '<w:highlight w:val="yellow"/>') + run("b", '<w:highlight w:val="white"/><w:shd w:fill="F8F9FA"/>')),
    ),
    "[highlighted: a] b",
  );
  reads(
    "a struck price",
    docx(p(run("Fee ") + run("9", "<w:strike/>") + run("00", "<w:dstrike/>") + run("750", '<w:strike w:val="0"/>'))),
    "Fee ~~900~~750",
  );
  reads(
    "raised and lowered text",
    docx(
      p(
        ["10", "6", " 1", "st", " x", "n+1"].map((text, at) => run(text, at % 2 ? RAISED : "")).join("") +
          [" H", "2", "O 101", "2"].map((text, at) => run(text, at % 2 ? LOWERED : "")).join(""),
      ),
    ),
    "10^6 1st x^(n+1) H2O 101_2",
  );
  reads(
    "micrograms",
    docx(
      p(
        `${run("5 ")}<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>${run("g ")}${run("þ", '<w:rFonts w:ascii="Wingdings"/>')}`,
      ),
    ),
    "5 μg ☑",
  );
  reads(
    "a symbol of an unknown font",
    docx(p('<w:r><w:sym w:font="Own" w:char="F041"/></w:r>')),
    "\uf041",
    "font's own symbols",
  );
  reads(
    "markup with a second copy, in its place",
    docx(
      `<mc:AlternateContent><mc:Choice Requires="novel">${line("x")}</mc:Choice><mc:Fallback>${line("a")}</mc:Fallback></mc:AlternateContent>${line("b")}`,
    ),
    "a\nb",
  );
  reads("hidden text", docx(p(run("a &amp; b") + run("obey me", "<w:vanish/>"))), "a & b", "Hidden text");
  reads(
    "what styles inherit",
    docx(
      p(run("gone ") + run("back", '<w:rStyle w:val="Void"/>'), '<w:pStyle w:val="Lapsed"/>') +
        p(run("obey", '<w:rStyle w:val="Secret"/>')),
      styles(
        style("Void", "<w:rPr><w:strike/></w:rPr>"),
        style("Lapsed", '<w:basedOn w:val="Void"/>'),
        style("Secret", '<w:basedOn w:val="Secret"/><w:rPr><w:vanish/></w:rPr>'),
      ),
    ),
    "~~gone~~ back",
    "Hidden text",
  );
  reads(
    "tick boxes and lists of choices",
    docx(
      p(
        field("FORMCHECKBOX", "", '<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>') +
          run("同意 ") +
          field("FORMCHECKBOX", "", '<w:checkBox><w:default w:val="0"/></w:checkBox>') +
          run("不同意 ") +
          field(
            "FORMDROPDOWN",
            "",
            '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Air"/><w:listEntry w:val="Sea"/></w:ddList>',
          ) +
          `<w:sdt><w:sdtPr><w14:checkbox/></w:sdtPr><w:sdtContent>${run("☒")}</w:sdtContent></w:sdt>${field("eq \\o\\ac(□,√)")}`,
      ),
    ),
    "☑同意 ☐不同意 Sea☒☑",
  );
  reads(
    "link targets",
    docx(
      p(`<w:hyperlink r:id="a">${run("Pay")}${run(" here")}</w:hyperlink>`) +
        p(field('HYPERLINK "https://b.example"', run("bank.example"))) +
        p(`<w:hyperlink r:id="a">${run("a.example")}</w:hyperlink>`) +
        p(field('HYPERLINK \\l "_Toc1"', run("Scope"))),
      { a: ["hyperlink", "https://a.example/"] },
    ),
    "Pay here <https://a.example/>\nbank.example <https://b.example>\na.example\nScope",
  );
  const m = (name: string, ...inner: Array<string>) => `<m:${name}>${inner.join("")}</m:${name}>`;
  const t = (text: string) => m("r", m("t", text));
  reads(
    "equations",
    docx(
      p(
        m(
          "oMath",
          t("x="),
          m(
            "f",
            m("num", t("-b±"), m("rad", m("deg"), m("e", m("sSup", m("e", t("b")), m("sup", t("2"))), t("-4ac")))),
            m("den", t("2a")),
          ),
          t("+1"),
          m("f", m("num", t("1")), m("den", t("2"))),
        ),
      ),
    ),
    "x=(-b±√(b^2-4ac))/(2a)+1 1/2",
  );
  const cell = (inner: string, properties = "") => `<w:tc><w:tcPr>${properties}</w:tcPr>${inner}</w:tc>`;
  const table = (...rows: Array<string>) => `<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl>`;
  reads(
    "merged cells, late rows, deleted rows and tables in tables",
    docx(
      table(
        cell(line("Red"), '<w:vMerge w:val="restart"/>') +
          cell(line("Ann")) +
          cell(table(cell(line("1")) + cell(line("2")))),
        cell(p(""), "<w:vMerge/>") + cell(line("Bo")),
        cell(line("Sum"), '<w:gridSpan w:val="2"/>') + cell(line("9")),
        `<w:trPr><w:gridBefore w:val="2"/><w:del/></w:trPr>${cell(line("8"))}`,
      ),
    ),
    "Red | Ann | 1 \\| 2\n | Bo\nSum |  | 9\n |  | [deleted: 8]",
    "tracked",
  );
  reads(
    "notes, comments and the headers that are shown",
    docx(
      p(
        `${run("Net")}<w:r><w:rPr>${RAISED}</w:rPr><w:footnoteReference w:id="7"/></w:r><w:r><w:commentReference w:id="0"/></w:r>`,
      ) +
        '<w:sectPr><w:headerReference w:type="default" r:id="h"/><w:headerReference w:type="first" r:id="unused"/></w:sectPr>',
      {
        f: ["footnotes", `<w:footnotes><w:footnote w:id="7">${line("Of tax")}</w:footnote></w:footnotes>`],
        c: ["comments", `<w:comments><w:comment w:id="0" w:author="Kim">${line("Why?")}</w:comment></w:comments>`],
        h: ["header", `<w:hdr>${line("Draft")}</w:hdr>`],
        unused: ["header", `<w:hdr>${line("Old")}</w:hdr>`],
      },
    ),
    "Net[^1][comment by Kim: Why?]\n\n--- Header ---\nDraft\n\n--- Footnotes ---\n[^1] Of tax",
  );
  const box = `<w:drawing><wps:txbx><w:txbxContent>${line("Box")}</w:txbxContent></wps:txbx></w:drawing>`;
  reads(
    "text boxes once, charts, and pictures by their descriptions",
    docx(
      p(`${run("See")}<w:r><mc:AlternateContent><mc:Choice Requires="wps">${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></mc:AlternateContent>
        <w:drawing><c:chart r:id="c"/></w:drawing><w:drawing><wp:inline><wp:docPr descr="A seal"/><a:blip r:embed="x"/></wp:inline></w:drawing></w:r>`),
      { c: ["chart", CHART] },
    ),
    `See\nBox\n${CHART_TEXT}\n[Picture: A seal]`,
    "pictures",
  );
  reads(
    "what is not understood",
    docx(p(`<w:novel>${run("a")}</w:novel><w:r><w:object><o:OLEObject/></w:object></w:r>`)),
    "a",
    '"novel"',
    "embedded files",
  );
});

describe("a docx file's lists", () => {
  const level = (depth: number, format: string, text: string, more = "") =>
    `<w:lvl w:ilvl="${depth}">${more}<w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
  const numbering = (levels: string, override = ""): Related => ({
    n: [
      "numbering",
      `<w:numbering><w:abstractNum w:abstractNumId="0">${levels}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/>${override}</w:num></w:numbering>`,
    ],
  });
  const inList = (depth: number, list = 1) => `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${list}"/></w:numPr>`;
  const items = (...places: Array<[depth: number, list?: number]>) =>
    places.map(([depth, list]) => line("x", inList(depth, list))).join("");
  const DIGITS = level(0, "decimal", "%1.");

  reads(
    "go on across instances, and a deleted clause takes no number",
    docx(
      line("Scope", inList(0)) +
        p(deleted("Dropped"), `${inList(0)}<w:rPr><w:del/></w:rPr>`) +
        line("Payment", inList(0, 2)),
      numbering(DIGITS),
    ),
    "1. Scope\n[deleted: Dropped]\n2. Payment",
    "tracked",
  );
  reads(
    "start again where told",
    docx(
      items([0], [0], [0, 2], [0, 2]),
      numbering(DIGITS, '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'),
    ),
    "1. x\n2. x\n7. x\n8. x",
  );
  reads(
    "start a level again after a higher one",
    docx(items([1], [0], [1], [1]), numbering(DIGITS + level(1, "lowerLetter", "%1(%2)"))),
    "  1(a) x\n2. x\n  2(a) x\n  2(b) x",
  );
  reads(
    "in legal style, never starting again",
    docx(
      items([0], [1], [0], [1]),
      numbering(level(0, "upperRoman", "%1") + level(1, "decimalZero", "%1.%2", '<w:isLgl/><w:lvlRestart w:val="0"/>')),
    ),
    "I x\n  1.01 x\nII x\n  2.02 x",
  );
  reads(
    "by style",
    docx(line("a", '<w:pStyle w:val="Sub"/>') + line("b", `<w:pStyle w:val="Sub"/>${inList(0, 0)}`), {
      ...numbering(DIGITS + level(1, "decimal", "%1.%2", '<w:pStyle w:val="Sub"/>')),
      ...styles(
        style("Top", '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'),
        style("Sub", '<w:basedOn w:val="Top"/>'),
      ),
    }),
    "  1.1 a\nb",
  );
  const numbered = (format: string, start: number) =>
    docx(items([0]), numbering(level(0, format, "第%1条", `<w:start w:val="${start}"/>`)));
  for (const [format, start, written] of [
    ["chineseCountingThousand", 1, "一"],
    ["chineseCountingThousand", 12, "十二"],
    ["chineseCountingThousand", 105, "一百零五"],
    ["chineseCountingThousand", 110, "一百一十"],
    ["japaneseCounting", 105, "百五"],
    ["chineseLegalSimplified", 20, "贰拾"],
    ["ideographTraditional", 2, "乙"],
    ["lowerLetter", 28, "bb"],
    ["upperRoman", 49, "XLIX"],
    ["ordinal", 112, "112th"],
    ["ordinalText", 21, "Twenty-first"],
    ["decimalEnclosedCircle", 3, "③"],
  ] as const)
    reads(`${start} in ${format}`, numbered(format, start), `第${written}条 x`);
  reads("in a format that is not known", numbered("thaiCounting", 3), "第3条 x", "given as digits");
});

describe("a bad docx file", () => {
  const bomb = Buffer.from(docx(line("a")));
  bomb.writeUInt32LE(101 * 2 ** 20, bomb.indexOf("PK\x01\x02") + 24);
  refuses("that unpacks past the limit", bomb, "limit of 100 MB");
  refuses("that is cut", docx(line("a")).subarray(0, 200), "damaged or is not a docx");
  refuses("that nests without end", docx("<a>".repeat(300)), "nests more than");
  refuses("without text", docx(p("")), "no text");
  reads(
    "whose XML is cut",
    zip({ "word/document.xml": `<w:document><w:body>${line("a")}` }),
    "a",
    "damaged or missing",
  );
  it("shares the limit with the files before it", async () => {
    const budget = new UnpackBudget();
    budget.spend(budget.left - 10);
    expect(await extract({ format: "docx", bytes: docx(line("a")), charset: undefined }, budget)).toEqual(
      refusal("100 MB"),
    );
  });
});

describe("what Word draws otherwise than it stores", () => {
  const lifted = (text: string) => run(text, '<w:position w:val="8"/>');
  reads(
    "a power that was lifted by hand",
    docx(p(run("10") + lifted("6")) + p(lifted("No") + lifted("12"))),
    "10^6\nNo12",
  );
  reads(
    "a ring around an answer",
    docx(p(`${run("Yes No")}<w:r><w:pict><v:oval/></w:pict></w:r>`)),
    "Yes No",
    "drawings",
  );
  reads("micrograms in capitals", docx(p(run("5 \xb5g", "<w:caps/>"))), "5 \xb5G");
  reads("Chinese in a symbol's run", docx(p(run("R“同意”", '<w:rFonts w:ascii="Wingdings 2"/>'))), "☑“同意”");
  const listed = (level: string) =>
    docx(line("a", '<w:numPr><w:numId w:val="1"/></w:numPr>'), {
      n: [
        "numbering",
        `<w:numbering><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="7"/><w:lvlText w:val="%1."/>${level}</w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`,
      ],
    });
  reads("a padded clause number", listed('<w:numFmt w:val="custom" w:format="001, 002, 003, ..."/>'), "007. a");
  reads("a hidden clause number", listed("<w:rPr><w:vanish/></w:rPr>"), "a");
});
