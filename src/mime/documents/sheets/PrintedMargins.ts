/** What a sheet prints above and below each page, such as "Draft" or a firm's name. */
import { oneLine } from "../text/Marks.ts";

/** In Excel's codes: a font, a colour, a size, or a letter for a style or a field. `&&` is an ampersand. */
const CODE = /&(?:"[^"]*"|K[\w+-]{6}|\d+|[A-Z](?:[+-]\d+)?|&)/gi;

/** The left, centre and right of an Excel header or footer, without its fields. */
export const sectionsOf = (code: string): Array<string> =>
  code.replace(CODE, (found) => (found === "&&" ? "&" : /^&[LCR]$/i.test(found) ? "\0" : "")).split("\0");

/** What is left of a page number once its fields are gone. */
const NUMBERING = /^(?:page|of|seite|von|[第共页頁]|[^\p{L}\p{N}])*$/iu;

export const printedLine = (title: "Header" | "Footer", sections: ReadonlyArray<string>): string => {
  const text = sections.map(oneLine).filter((section) => !NUMBERING.test(section));
  return text.length > 0 ? `[${title}: ${text.join(" | ")}]` : "";
};
