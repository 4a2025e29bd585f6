/** Reads damaged mail and containers. A fault of the parser's own is no clear refusal. */
import { fileTexts } from "../../src/mime/containers/FileTexts.ts";
import { newTextOf } from "../../src/mime/Quotes.ts";

const OWN_FAULT =
  /TypeError|Cannot read prop|is not a function|is not iterable|Maximum call stack|Invalid (?:array|string) length/;

export default async (bytes: Uint8Array, name: string): Promise<string> => {
  let outcome = "Picture";
  for await (const { path, content } of fileTexts({ name, mimeType: "application/octet-stream", bytes })) {
    const said = content._tag === "Text" ? content.warnings.join() : content.reason;
    if (OWN_FAULT.test(said)) throw new Error(said);
    if (content._tag === "Text") newTextOf([content.text, content.text]);
    if (path === name) outcome = content._tag;
  }
  return outcome;
};
