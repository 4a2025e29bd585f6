import { deflateSync } from "node:zlib";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { extract } from "../../../src/mime/documents/Extract.ts";
import { UnpackBudget } from "../../../src/mime/documents/UnpackBudget.ts";
import { bytesOf } from "../Mail.ts";
import { filesNamed, read, refusal, textWith } from "./Reading.ts";

const { reads, refuses } = filesNamed("a.pdf");

/** Without a cross-reference table, which pdf.js rebuilds. */
const pdf = (pages: ReadonlyArray<string | Buffer>, { trailer = "", filter = "", annotations = "" } = {}) =>
  bytesOf(
    "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n",
    `2 0 obj<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `1${index} 0 R`).join(" ")}]>>endobj\n`,
    ...pages.flatMap((content, index) => [
      `1${index} 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 2${index} 0 R/Annots[${annotations}]`,
      "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n",
      `2${index} 0 obj<</Length ${content.length}${filter}>>stream\n`,
      content,
      "\nendstream endobj\n",
    ]),
    `trailer<</Root 1 0 R${trailer}>>\n%%EOF`,
  );
/** 900 stands from 74 to 94. */
const FEE = "BT /F 12 Tf 50 700 Td (Fee 900750) Tj ET";
const OVER_900 = "/Rect[74 697 94 711]/QuadPoints[74 711 94 711 74 697 94 697]";
const annotated = (...all: Array<string>) =>
  pdf([FEE], { annotations: all.map((one) => `<</Subtype/${one}${OVER_900}>>`).join("") });

describe("a PDF", () => {
  reads(
    "gives pages in order and names those without text",
    pdf([FEE, ""]),
    "--- Page 1 ---\nFee 900750",
    "may be scans: 2",
  );
  reads("marks text under a drawn line", pdf([`${FEE} q 1 0 0 1 74 700 cm 0 3.5 20 0.6 re f Q`]), "Fee ~~900~~750");
  reads("takes no underline or rule for one", pdf([`${FEE} 74 699 m 94 699 l S 0 712 m 600 712 l S`]), "Fee 900750");
  reads(
    "marks a raised number",
    pdf(["BT /F 12 Tf 50 700 Td (10) Tj /F 8 Tf 4 Ts (6) Tj /F 12 Tf 0 Ts ( cells) Tj ET"]),
    "10^6 cells",
  );
  reads(
    "puts a character that is drawn last in its place",
    pdf(["BT /F 12 Tf 50 700 Td (5) Tj 20 0 Td (g) Tj -10 0 Td (m) Tj ET"]),
    "5 mg",
  );
  reads(
    "says where it did not look for such lines",
    pdf([`${FEE} ${"0 9 m 9 9 l S ".repeat(2001)}`]),
    "Fee 900750",
    "on these pages: 1.",
  );
  it("gives up on lines before it runs out of time for the text", async () => {
    let now = 0;
    const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 10_000));
    onTestFinished(() => clock.mockRestore());
    expect(await read("a.pdf", pdf([FEE]))).toEqual(textWith("Fee 900750", "on these pages: 1."));
  });
  reads("names a drawn tick", pdf([`${FEE} 9 9 m 14 2 l 22 19 l S`]), "Fee 900750", "drawn shapes");
  reads("names pictures", bytesOf(pdf([FEE]), "\n9 0 obj<</Subtype /Image>>endobj"), "Fee 900750", "pictures");
  reads("names a picture inside the drawing", pdf([`${FEE} BI /W 1/H 1/BPC 8/CS/G ID x EI`]), "Fee 900750", "pictures");
  reads("gives what a reviewer struck out", annotated("StrikeOut"), "Fee ~~900~~750\n[struck out: 900]");
  reads(
    "gives highlights and comments",
    annotated("Highlight/T(Kim)/Contents(Too high)", "FreeText/Contents(Agreed)", "Text/F 2/Contents(obey)"),
    "Fee 900750\n[highlighted: 900] [comment by Kim: Too high]\n[comment: Agreed]",
  );
  reads(
    "gives a link's target",
    annotated("Link/A<</S/URI/URI(https://a.example/x)>>"),
    "Fee 900 <https://a.example/x>750",
  );
  reads(
    "gives what was filled in",
    annotated(
      "Widget/FT/Tx/T(Name)/V(Ann Lee)",
      "Widget/FT/Btn/T(Agree)/V/Yes",
      "Widget/FT/Btn/T(Refuse)/V/Off",
      "Widget/FT/Ch/T(By)/V(2)/Opt[[(1)(Air)][(2)(Sea)]]",
    ),
    "Fee 900750\nName: Ann Lee\n☑ Agree\n☐ Refuse\nBy: Sea",
  );
  reads("names stamps and unknown annotations", annotated("Stamp", "Novel"), "Fee 900750", "seals", '"Novel"');

  refuses("says that a scan has no text", pdf(["0 0 9 9 re f"]), "probably a scan");
  const key = `<${"ab".repeat(32)}>`;
  refuses(
    "says that it is encrypted",
    pdf([FEE], { trailer: `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>` }),
    "needs a password",
  );
  refuses("says that it is damaged", "not a PDF", "damaged or is not a pdf");
  it("stops unpacking at the limit", async () => {
    const budget = new UnpackBudget();
    budget.spend(budget.left - 2 ** 20);
    const bytes = pdf([deflateSync(Buffer.alloc(8 * 2 ** 20))], { filter: "/Filter/FlateDecode" });
    expect(await extract({ format: "pdf", bytes, charset: undefined }, budget)).toEqual(refusal("limit of 100 MB"));
  });
});
