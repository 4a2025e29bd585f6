/** Seeded documents, sheets and slides in flat OpenDocument, for LibreOffice to save in other formats. */
import type { Random } from "../../support/Fuzz.ts";
import { sample } from "./Reading.ts";

export interface Varied {
  readonly xml: string;
  /** Words in notes, comments, headers and boxes, which a text export leaves out. */
  readonly aside: ReadonlyArray<string>;
}

/** Starts each word that a person would not see. */
export const UNSEEN = "unseen";

const WORDS = [
  "invoice",
  "Größe",
  "合同条款",
  "договор",
  "café",
  "請求書",
  "견적",
  "Ωμέγα",
  "R&amp;D",
  "“net”",
  "{a}",
  "c:\\x",
  "😀",
  "€5",
  "№",
];
const TEXT_STYLES = {
  Struck: 'style:text-line-through-style="solid" style:text-line-through-type="double"',
  Raised: 'style:text-position="super 58%"',
  Lowered: 'style:text-position="sub 58%"',
  Bold: 'fo:font-weight="bold" fo:color="#cc0000"',
  Underlined: 'style:text-underline-style="solid"',
};
/** So that no word breaks in a narrow cell, where a page could end between its halves. */
const SMALL_PRINT =
  '<style:default-style style:family="paragraph"><style:text-properties fo:font-size="6pt" style:font-size-asian="6pt"/></style:default-style>';
const NUMERALS = ["1", "a", "A", "i", "I", "一, 二, 三, ...", "壹, 贰, 叁, ...", "甲, 乙, 丙, ...", "①, ②, ③, ..."];
const digits = (places: number, more = "") =>
  `<number:number number:decimal-places="${places}" number:min-decimal-places="${places}" number:min-integer-digits="1" ${more}/>`;
const literal = (text: string) => `<number:text>${text}</number:text>`;
const LONG = 'number:style="long"';
const NUMBER_STYLES = [
  ["number", digits(0)],
  ["number", digits(3, 'number:grouping="true"')],
  ["number", digits(1) + literal(" kg")],
  ["number", digits(1, 'number:display-factor="1000"') + literal("k")],
  [
    "number",
    '<number:scientific-number number:decimal-places="2" number:min-integer-digits="1" number:min-exponent-digits="2"/>',
  ],
  ["percentage", digits(1) + literal("%")],
  [
    "currency",
    `<number:currency-symbol number:language="zh" number:country="CN">￥</number:currency-symbol>${digits(2)}`,
  ],
  [
    "currency",
    `${digits(2, 'number:grouping="true"')}${literal(" ")}<number:currency-symbol>€</number:currency-symbol>`,
  ],
  ["date", `<number:year ${LONG}/>${literal("-")}<number:month ${LONG}/>${literal("-")}<number:day ${LONG}/>`],
  [
    "date",
    `<number:day-of-week ${LONG}/>${literal(" ")}<number:month number:textual="true"/>${literal(" ")}<number:day/>`,
  ],
] as const;

const writer = (random: Random) => {
  const aside: Array<string> = [];
  let count = 0;
  const pick = <Item>(items: ReadonlyArray<Item>) => items[random(items.length)]!;
  const some = (most: number, make: (index: number) => string) =>
    Array.from({ length: 1 + random(most) }, (_, index) => make(index)).join("");
  const word = () => pick([() => `w${++count}`, () => pick(WORDS), () => `${random(99_999)}.${random(99)}`])();
  const asideWord = () => `<text:p>${aside[aside.push(`aside${++count}`) - 1]}</text:p>`;
  const unseen = () => `${UNSEEN}${++count}`;
  const styled = () => `<text:span text:style-name="${pick(Object.keys(TEXT_STYLES))}">${word()}</text:span>`;
  const link = () => `<text:a xlink:href="https://a.example/${++count}">${word()}</text:a>`;
  const phrase = (...more: Array<() => string>) =>
    some(8, () => `${pick([word, word, word, styled, link, ...more])()} `);
  const comment = () => `<office:annotation><dc:creator>Kim</dc:creator>${asideWord()}</office:annotation>`;
  const frame = (inner: string, more = "") =>
    `<draw:frame ${more} svg:x="1cm" svg:y="${random(12)}cm" svg:width="12cm" svg:height="3cm">${inner}</draw:frame>`;
  const box = (inner: string, more = "") => frame(`<draw:text-box>${inner}</draw:text-box>`, more);
  const items = (depth: number): string =>
    some(
      4,
      () =>
        `<text:list-item><text:p>w${++count} ${phrase()}</text:p>${depth < 2 && random(3) === 0 ? `<text:list>${items(depth + 1)}</text:list>` : ""}</text:list-item>`,
    );
  const list = () =>
    `<text:list text:style-name="L${random(3)}" text:continue-numbering="${random(2) === 0}">${items(0)}</text:list>`;
  const table = (content: () => string) => {
    const cell = (more = "") => `<table:table-cell ${more}>${content()}</table:table-cell>`;
    const row = () =>
      (random(3) ? cell() + cell() : `${cell('table:number-columns-spanned="2"')}<table:covered-table-cell/>`) + cell();
    return `<table:table><table:table-column table:number-columns-repeated="3"/>${some(3, () => `<table:table-row>${row()}</table:table-row>`)}</table:table>`;
  };
  const level = (name: string, depth: number) =>
    `<text:${name} text:level="${depth}" style:num-format="${pick(NUMERALS)}" style:num-suffix="${pick([".", ")", "、"])}" text:display-levels="${1 + random(depth)}" text:start-value="${1 + random(2)}"/>`;
  const levels = (name: string) => [1, 2, 3].map((depth) => level(name, depth)).join("");
  const styles = [
    ...Object.entries({ ...TEXT_STYLES, Hidden: 'text:display="none"' }).map(
      ([name, properties]) =>
        `<style:style style:name="${name}" style:family="text"><style:text-properties ${properties}/></style:style>`,
    ),
    ...[0, 1, 2].map(
      (index) => `<text:list-style style:name="L${index}">${levels("list-level-style-number")}</text:list-style>`,
    ),
  ].join("");
  /** With the opening tag of the sample of its kind, which declares the namespaces. */
  const document = (like: string, inner: string): Varied => ({
    xml: `${/^[^]*?<office:document [^>]*>/.exec(sample(like).toString())![0]}${inner}</office:document>`,
    aside,
  });
  return { pick, some, word, asideWord, unseen, phrase, comment, frame, box, list, table, levels, styles, document };
};

export const variedText = (random: Random): Varied => {
  const { pick, some, word, asideWord, unseen, phrase, comment, box, list, table, levels, styles, document } =
    writer(random);
  const changes: Array<string> = [];
  const change = (kind: string, content: string) =>
    changes.push(
      `<text:changed-region text:id="c${changes.length + 1}"><text:${kind}><office:change-info><dc:creator>Kim</dc:creator><dc:date>2026-03-05T10:00:00</dc:date></office:change-info>${content}</text:${kind}></text:changed-region>`,
    );
  const extras = [
    comment,
    () => `<text:span text:style-name="Hidden">${unseen()}</text:span>`,
    () =>
      `‹<text:note text:note-class="${pick(["footnote", "endnote"])}"><text:note-citation/><text:note-body>${asideWord()}</text:note-body></text:note>›`,
    () => `<text:change text:change-id="c${change("deletion", `<text:p>${word()};</text:p>`)}"/>`,
    () =>
      `<text:change-start text:change-id="c${change("insertion", "")}"/>${word()}<text:change-end text:change-id="c${changes.length}"/>`,
    () => box(asideWord(), 'text:anchor-type="paragraph"'),
    () => pick(["<text:tab/>", "<text:line-break/>", `<text:bookmark text:name="b${random(1e6)}"/>`]),
    () => `<text:author-name text:fixed="true">${word()}</text:author-name>`,
  ];
  const plain = () => `<text:p>${phrase()}</text:p>`;
  const blocks = [
    () => `<text:p>${phrase(...extras)}</text:p>`,
    () => `<text:p>${phrase(...extras)}</text:p>`,
    () => `<text:h text:outline-level="${1 + random(3)}">${word()}</text:h>`,
    () => `<text:section text:name="s${random(1e6)}">${plain()}</text:section>`,
    () => table(() => (random(9) ? plain() : table(plain) + plain())) + plain(),
    list,
  ];
  const body = Array.from({ length: 25 }, () => pick(blocks)()).join("") + some(2, plain);
  return document(
    "contract.fodt",
    `<office:styles>${SMALL_PRINT}<text:outline-style style:name="Outline">${levels("outline-level-style")}</text:outline-style></office:styles>
    <office:automatic-styles>${styles}<style:page-layout style:name="Page"><style:header-style/><style:footer-style/></style:page-layout></office:automatic-styles>
    <office:master-styles><style:master-page style:name="Standard" style:page-layout-name="Page"><style:header>${asideWord()}</style:header><style:footer>${asideWord()}</style:footer></style:master-page></office:master-styles>
    <office:body><office:text><text:tracked-changes>${changes.join("")}</text:tracked-changes>${body}</office:text></office:body>`,
  );
};

export const variedSheets = (random: Random): Varied => {
  const { pick, some, word, asideWord, unseen, phrase, comment, box, styles, document } = writer(random);
  const text = (content: string, more = "") =>
    `<table:table-cell>${more}<text:p>${content}</text:p></table:table-cell>`;
  const number = () => {
    const style = random(NUMBER_STYLES.length);
    const value =
      NUMBER_STYLES[style]![0] === "date" ? 40_000 + random(9000) : (random(2e6) - 5e5) / pick([1, 100, 7000]);
    return `<table:table-cell table:style-name="C${style}" office:value-type="float" office:value="${value}"/>`;
  };
  const cells = [
    number,
    number,
    number,
    () => "<table:table-cell/>",
    () => text(phrase()),
    () => text(word(), comment()),
    // Long enough that a table of strings runs over several records.
    () => text(some(300, () => `${word()} `)),
    () => `<table:table-cell table:formula="of:=${pick(["1/0", "1/8", "6*7", "&quot;a&quot;&amp;&quot;发&quot;"])}"/>`,
  ];
  const row = () =>
    random(8)
      ? `<table:table-row>${text(unseen())}${some(6, () => pick(cells)())}</table:table-row>`
      : `<table:table-row table:visibility="collapse">${text(unseen())}${text(unseen())}</table:table-row>`;
  const sheet = (index: number) =>
    `<table:table table:name="S${index}"><table:shapes>${box(asideWord())}</table:shapes><table:table-column table:visibility="collapse"/><table:table-column table:number-columns-repeated="6"/>${some(40, row)}</table:table>`;
  const formats = NUMBER_STYLES.map(
    ([kind, inner], index) =>
      `<number:${kind}-style style:name="N${index}">${inner}</number:${kind}-style><style:style style:name="C${index}" style:family="table-cell" style:data-style-name="N${index}"/>`,
  );
  return document(
    "budget.fods",
    `<office:automatic-styles>${styles}${formats.join("")}</office:automatic-styles><office:body><office:spreadsheet>${some(3, sheet)}</office:spreadsheet></office:body>`,
  );
};

export const variedSlides = (random: Random): Varied => {
  const { pick, some, asideWord, phrase, comment, frame, box, list, table, styles, document } = writer(random);
  const plain = () => `<text:p>${phrase()}</text:p>`;
  const shapes = [
    () => box(some(3, plain)),
    () => box(list()),
    () => frame(table(plain)),
    () => `<draw:g>${box(plain())}<draw:ellipse svg:width="5cm" svg:height="2cm">${plain()}</draw:ellipse></draw:g>`,
  ];
  const page = () =>
    `<draw:page>${some(4, () => pick(shapes)())}${comment()}<presentation:notes>${box(asideWord(), 'presentation:class="notes"')}</presentation:notes></draw:page>`;
  return document(
    "talk.fodp",
    `<office:automatic-styles>${styles}</office:automatic-styles><office:body><office:presentation>${some(5, page)}</office:presentation></office:body>`,
  );
};
