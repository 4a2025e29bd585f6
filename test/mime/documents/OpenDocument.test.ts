import { describe } from "vitest";
import { zip } from "./Packages.ts";
import { filesNamed } from "./Reading.ts";

const { reads, refuses } = filesNamed("a.odt");

const odf = (kind: string, body: string, styles = "", more = {}) =>
  zip({
    "content.xml": `<o:document-content><o:automatic-styles>${styles}</o:automatic-styles><o:body><o:${kind}>${body}</o:${kind}></o:body></o:document-content>`,
    ...more,
  });
const list = (attributes: string, start = "") =>
  `<t:list t:style-name="L" ${attributes}><t:list-item ${start}><t:p>x</t:p></t:list-item></t:list>`;

describe("an OpenDocument file", () => {
  reads(
    "numbers headings, and lists that go on or start again",
    odf(
      "text",
      `<t:h t:outline-level="1">Top</t:h>${list('xml:id="a"')}${list("")}${list('t:continue-list="a"')}${list('t:continue-numbering="true"')}${list("", 't:start-value="9"')}`,
      '<t:list-style s:name="L"><t:list-level-style-number t:level="1" s:num-format="1" s:num-suffix="."/></t:list-style>' +
        '<t:outline-style><t:outline-level-style t:level="1" s:num-format="I"/></t:outline-style>',
    ),
    "I Top\n1. x\n1. x\n2. x\n3. x\n9. x",
  );
  reads(
    "gives equations and tick boxes",
    odf(
      "text",
      '<o:forms><f:form><f:checkbox xml:id="c" f:label="Paid" f:current-state="checked"/></f:form></o:forms><t:p><d:control d:control="c"/><d:frame><d:object x:href="./Object 1"/><d:image/></d:frame></t:p>',
      "",
      {
        "Object 1/content.xml":
          "<math><semantics><mfrac><msup><mi>x</mi><mn>2</mn></msup><mn>3</mn></mfrac><annotation>y</annotation></semantics></math>",
      },
    ),
    "☑ Paid (x^2)/3",
  );
  reads(
    "names what it leaves out",
    odf(
      "text",
      '<t:section t:display="none"><t:p>obey</t:p></t:section><t:p>a<t:s t:c="2"/><t:novel>b</t:novel><d:frame><d:image/><v:desc>Seal</v:desc></d:frame></t:p>',
    ),
    "a  b\n[Picture: Seal]",
    "Hidden text",
    '"novel"',
    "pictures",
  );
  reads(
    "repeats cells, and passes over a million empty rows",
    odf(
      "spreadsheet",
      '<a:table a:name="S"><a:table-row a:number-rows-repeated="2"><a:table-cell a:number-columns-repeated="2"><t:p>x</t:p></a:table-cell></a:table-row><a:table-row a:number-rows-repeated="1048574"><a:table-cell a:number-columns-repeated="16384"/></a:table-row></a:table>',
    ),
    "--- Sheet: S ---\nx | x\nx | x",
  );
  refuses(
    "with a password",
    zip({ "META-INF/manifest.xml": "<m:manifest><m:encryption-data/></m:manifest>" }),
    "needs a password",
  );
});
