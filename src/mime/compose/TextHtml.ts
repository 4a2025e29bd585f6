/** Plain text as HTML that looks the same. */
import { escapeHtml } from "./Markup.ts";
import { CJK_LETTER, IN_NAME } from "./WebAddress.ts";

const CHARACTER = String.raw`[!#-'*-;=?-~]|(?![A-Za-z]|${CJK_LETTER})[\p{L}\p{M}]|${IN_NAME}${CJK_LETTER}`;

/** A closing bracket counts only with its opening one, and a sentence's punctuation does not end an address. */
const ADDRESS = new RegExp(
  String.raw`(\bhttps?://(?:${CHARACTER}|\((?:(?:${CHARACTER}|\(\w*\)){0,200}\))?){1,2000}(?<![!.,:;?(\]*']))`,
  "u",
);

// Outlook ignores `white-space`, so lines end in <br>, and spaces that would collapse are no-break spaces.
const withSpaces = (line: string) => line.replaceAll("\t", "    ").replace(/^ | (?= )/g, "\xa0");

const lineToHtml = (line: string): string =>
  withSpaces(line)
    .split(ADDRESS)
    .map(escapeHtml)
    .map((piece, index) => (index % 2 === 0 ? piece : `<a href="${piece}">${piece}</a>`))
    .join("");

export const textToHtml = (text: string): string => {
  const lines = text.split(/\r\n?|\n/).map(lineToHtml);
  return text === "" ? "" : `<div dir="auto" style="white-space:pre-wrap">${lines.join("<br>")}</div>`;
};
