import { expect, it } from "vitest";
import { fuzz } from "../../support/Fuzz.ts";
import { INVOICE } from "./Invoice.ts";
import { sample } from "./Reading.ts";

const SAVED =
  "contract.docx contract.doc contract.rtf contract.odt budget.xlsx budget.xls budget.ods talk.pptx talk.odp";

it.each([...SAVED.split(" ").map((name) => [name, sample(name)] as const), ["invoice.ofd", INVOICE] as const])(
  "a damaged %s gives text or a clear refusal",
  { timeout: 600_000 },
  async (name, bytes) => {
    const answers = await fuzz<string>({
      target: "test/mime/documents/FuzzTarget.ts",
      samples: { [name]: bytes },
      runs: 150,
    });
    expect(answers).toContain("Text");
    expect(answers.filter((answer) => answer !== "Text" && !/^(?:The|Of|A) .+\.$/s.test(answer))).toEqual([]);
  },
);
