import { describe } from "vitest";
import { CHART, CHART_TEXT, parts, type Related, zip } from "./Packages.ts";
import { filesNamed } from "./Reading.ts";

const { reads } = filesNamed("a.pptx");
const HEAD = "--- Slide 1 ---\n";

const tree = (shapes: string) => `<p:sld><p:cSld><p:spTree>${shapes}</p:spTree></p:cSld></p:sld>`;
const presentation = (order: Array<string>, related: Related) =>
  zip(
    parts(
      "ppt",
      "presentation",
      `<p:presentation><p:sldIdLst>${order.map((id) => `<p:sldId id="256" r:id="${id}"/>`).join("")}</p:sldIdLst></p:presentation>`,
      related,
    ),
  );
const slide = (shapes: string, related: Related = {}) => presentation(["a"], { a: ["slide", tree(shapes), related] });
const p = (text: string, properties = "") => `<a:p>${properties}<a:r><a:t>${text}</a:t></a:r></a:p>`;
const shape = (body: string, identity = "") =>
  `<p:sp><p:nvSpPr>${identity}</p:nvSpPr><p:txBody>${body}</p:txBody></p:sp>`;
const BODY = '<p:nvPr><p:ph idx="1"/></p:nvPr>';

describe("a pptx file", () => {
  reads(
    "gives slides in the order shown, with notes",
    presentation(["b", "a"], {
      a: ["slide", tree(shape(p("Last")))],
      b: [
        "slide",
        tree(shape(`${p("First")}<a:p><a:fld type="slidenum"><a:t>9</a:t></a:fld></a:p>`)),
        { n: ["notesSlide", tree(shape(p("Smile"), BODY))] },
      ],
    }),
    `${HEAD}First\nNotes: Smile\n\n--- Slide 2 ---\nLast`,
  );
  reads("may have no slides", presentation([], {}), "", "no slides");
  reads(
    "gives a chart's data",
    slide(`${shape(p("Plan"))}<p:graphicFrame><c:chart r:id="c"/></p:graphicFrame>`, { c: ["chart", CHART] }),
    `${HEAD}Plan\n${CHART_TEXT}`,
  );
  reads(
    "names a chart without data",
    slide('<c:chart r:id="c"/>', { c: ["chart", "<cx:chartSpace/>"] }),
    `${HEAD}[Chart]`,
    "charts",
  );
  const point = (id: number, text: string) => `<dgm:pt modelId="${id}"><dgm:t>${p(text)}</dgm:t></dgm:pt>`;
  reads(
    "gives a diagram as an outline",
    slide('<dgm:relIds r:dm="d"/>', {
      d: [
        "diagramData",
        `<dgm:dataModel><dgm:ptLst>${point(2, "Bo")}${point(1, "Ann")}</dgm:ptLst><dgm:cxnLst><dgm:cxn srcId="1" destId="2"/></dgm:cxnLst></dgm:dataModel>`,
      ],
    }),
    `${HEAD}[Diagram]\n- Ann\n  - Bo`,
  );
  reads(
    "takes numbering and fixed text from the layout",
    slide(shape(p("a") + p("b") + p("c", "<a:pPr><a:buNone/></a:pPr>") + p("d"), BODY), {
      l: [
        "slideLayout",
        tree(
          shape(
            `<a:lstStyle><a:lvl1pPr><a:buAutoNum type="alphaLcParenR"/></a:lvl1pPr></a:lstStyle>${p("Click")}`,
            BODY,
          ) + shape(p("Secret")),
        ),
      ],
    }),
    `${HEAD}a) a\nb) b\nc\na) d\n\n--- Slide master ---\nSecret`,
  );
  reads(
    "keeps merged cells in their columns",
    slide(
      `<a:tbl><a:tr><a:tc gridSpan="2"><a:txBody>${p("Sum")}</a:txBody></a:tc><a:tc hMerge="1"/><a:tc><a:txBody>${p("9")}</a:txBody></a:tc></a:tr></a:tbl>`,
    ),
    `${HEAD}Sum |  | 9`,
  );
  reads(
    "gives links, symbols and raised text",
    slide(
      shape(
        '<a:p><a:r><a:rPr><a:sym typeface="Symbol"/><a:hlinkClick r:id="h"/></a:rPr><a:t>\uf06dm</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>2</a:t></a:r></a:p>',
      ),
      { h: ["hyperlink", "https://a.example"] },
    ),
    `${HEAD}μm <https://a.example>^2`,
  );
  reads(
    "names what it leaves out",
    slide(`${shape(p("obey"), '<p:cNvPr hidden="1"/>')}<p:cxnSp/><a:videoFile/><p:novel>a</p:novel>`),
    HEAD.trim(),
    "Hidden text",
    "drawings",
    "video",
    '"novel"',
  );
});

reads(
  "a slide marks highlights, and names a picture that is its background",
  presentation(["a"], {
    a: [
      "slide",
      tree(
        shape(
          '<a:p><a:r><a:rPr><a:highlight><a:srgbClr val="FFFF00"/></a:highlight></a:rPr><a:t>May</a:t></a:r></a:p>',
        ),
      ).replace("<p:spTree>", "<p:bg><p:bgPr><a:blipFill><a:blip/></a:blipFill></p:bgPr></p:bg>$&"),
    ],
  }),
  `${HEAD}[highlighted: May]`,
  "pictures",
);
