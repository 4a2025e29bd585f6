import { describe } from "vitest";
import { CHART, CHART_TEXT, parts, type Related, zip } from "./Packages.ts";
import { filesNamed } from "./Reading.ts";

const { reads, refuses } = filesNamed("a.xlsx");
const HEAD = "--- Sheet: 三月 ---\n";

const xlsx = (rows: string, { rest = "", related = {} as Related, shared = {} as Related, properties = "" } = {}) =>
  zip(
    parts(
      "xl",
      "workbook",
      `<workbook><workbookPr ${properties}/><sheets><sheet name="三月" r:id="a"/></sheets></workbook>`,
      {
        a: ["worksheet", `<worksheet><sheetData>${rows}</sheetData>${rest}</worksheet>`, related],
        ...shared,
      },
    ),
  );
const text = (content: string, place = "") =>
  `<c ${place && `r="${place}"`} t="inlineStr"><is><t>${content}</t></is></c>`;

/** A number in a format that has this code, or that is built in under this id. */
const formatted = (value: number, format: string | number, properties = "") => {
  const custom = typeof format === "string" ? `<numFmts><numFmt numFmtId="164" formatCode='${format}'/></numFmts>` : "";
  const styles = `<styleSheet>${custom}<cellXfs><xf numFmtId="${custom ? 164 : format}"/></cellXfs></styleSheet>`;
  return xlsx(`<row><c><v>${value}</v></c></row>`, { shared: { s: ["styles", styles] }, properties });
};

describe("a cell's format", () => {
  const EXACT = "exact value";
  const cases: ReadonlyArray<
    readonly [value: number, format: string | number, shown: string, ...warnings: Array<string>]
  > = [
    [199, '"$"#,##0.00', "$199.00"],
    [199, "[$¥-804]#,##0.00", "¥199.00"],
    [1234.5, "#,##0.00 [$€-407]", "1,234.50 €"],
    [3, '[Red]0.00" days"', "3.00 days"],
    [0.30000000000000004, 0, "0.3"],
    [0.123456789012, 0, "0.123456789012"],
    [123, "00000", "00123"],
    [0.15, 9, "15%"],
    [1 / 1440, 45, "00:01:00"],
    [1234.5, "G/通用格式", "1234.5"],
    [123456, '0!.0,"万"', "12.3万 [123456]", EXACT],
    [-5, 39, "(5.00)"],
    [0.154, 9, "15% [15.4%]", EXACT],
    [2.675, "0.0", "2.7 [2.675]", EXACT],
    [0.004, "0.00", "0.00 [0.004]", EXACT],
    [1.2, '0" m2"', "1 m2 [1.2]", EXACT],
    [5000, "0,", "5 [5000]", EXACT],
    [123_456, '0\\.0,"万"', "12.3万 [123456]", EXACT],
    [-5, "0;[Red]0", "5 [-5]", EXACT],
    [1.1, 12, "1 1/9 [1.1]", EXACT],
    [11e9, "0E+00", "1E+10 [11000000000]", EXACT],
    [5, 5, "¤5", "currency"],
    [5, "0;0;0;0;0;0", "5", "not understood"],
    [46_086, 14, "2026-03-05"],
    [46_086.5, 14, "2026-03-05 12:00"],
    [46_086.5, 'yyyy"年"m/d\\ h:mm', "2026-03-05 12:00"],
    [46_086, "dddd", "Thursday [2026-03-05]"],
    [46_086, "mmm\\-yy", "Mar-26 [2026-03-05]"],
    [1e21, "0.0E+00", "1.0E+21"],
    [1200, "#,##0", "1,200"],
    [0.75, 20, "18:00"],
    [1.5, 20, "12:00 [36:00]"],
    [1.5, 46, "36:00"],
  ];
  for (const [value, format, shown, ...warnings] of cases)
    reads(`${value} as ${format}`, formatted(value, format), HEAD + shown, ...warnings);
  reads("that counts from 1904", formatted(1, 14, 'date1904="1"'), `${HEAD}1904-01-02`);
  reads("that hides it", formatted(1, ";;;"), HEAD.trim(), "Hidden text");
});

describe("an xlsx file", () => {
  refuses(
    "in binary form",
    zip({ "_rels/.rels": '<R><Relationship Id="a" Type="x/officeDocument" Target="xl/workbook.bin"/></R>' }),
    ".xlsb",
  );
  reads(
    "keeps cells in their columns",
    xlsx(
      `<row><c r="A1" t="s"><v>0</v></c>${text("a|b", "C1")}</row><row/><row><c r="B4" t="b"><f>1=1</f><v>1</v></c><c><v>62220212345678901234</v></c></row>`,
      {
        shared: {
          t: [
            "sharedStrings",
            "<sst><si><r><t>日</t></r><r><rPr><strike/></rPr><t>期</t></r><rPh><t>ヒ</t></rPh></si></sst>",
          ],
        },
      },
    ),
    `${HEAD}日~~期~~ |  | a\\|b\n | TRUE | 62220212345678901234`,
  );
  reads("names a formula without a result", xlsx("<row><c><f>A2*2</f></c></row>"), `${HEAD}=A2*2`, "no saved result");
  reads(
    "leaves out what is hidden or merged away",
    xlsx(`<row>${text("a")}${text("b")}${text("c")}${text("d")}</row><row hidden="1">${text("e")}</row>`, {
      rest: '<cols><col min="3" max="3" hidden="1"/></cols><mergeCells><mergeCell ref="A1:B1"/></mergeCells>',
    }),
    `${HEAD}a |  | d`,
    "Hidden text",
    'rows of "三月" were left out: 2.',
    'columns of "三月" were left out: C.',
  );
  reads(
    "gives a thread of comments once",
    xlsx(`<row>${text("a")}</row>`, {
      shared: { p: ["person", '<personList><person id="k" displayName="Kim"/></personList>'] },
      related: {
        t: ["threadedComment", '<T><threadedComment ref="A1" personId="k"><text>Why?</text></threadedComment></T>'],
        c: [
          "comments",
          '<comments><commentList><comment ref="A1"><text><t>Copy</t></text></comment></commentList></comments>',
        ],
      },
    }),
    `${HEAD}a [comment by Kim: Why?]`,
  );
  reads(
    "gives charts and tick boxes, and names the rest",
    xlsx("", {
      rest: '<conditionalFormatting><cfRule type="iconSet"/></conditionalFormatting><drawing r:id="d"/><legacyDrawing r:id="v"/><novel/>',
      related: {
        d: [
          "drawing",
          '<xdr:wsDr><xdr:from><xdr:col>1</xdr:col></xdr:from><c:chart r:id="c"/></xdr:wsDr>',
          { c: ["chart", CHART] },
        ],
        v: [
          "vmlDrawing",
          '<xml><v:shape><v:textbox><div>Paid</div></v:textbox><x:ClientData ObjectType="Checkbox"><x:Checked>1</x:Checked></x:ClientData></v:shape></xml>',
        ],
      },
    }),
    `${HEAD}${CHART_TEXT}\n☑ Paid`,
    "depend on a cell's value",
    '"novel"',
  );
});

reads(
  "a sheet gives the headers and footers that it prints, without their codes",
  xlsx("", {
    rest: `<headerFooter><oddHeader>&amp;L&amp;"Arial,Bold"&amp;14&amp;KFF0000Draft&amp;R&amp;D</oddHeader>
      <oddFooter>&amp;C第 &amp;P 页，共 &amp;N 页</oddFooter><firstFooter>Unused</firstFooter></headerFooter>`,
  }),
  `${HEAD}[Header: Draft]`,
);
