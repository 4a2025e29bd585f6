/** Plain text as HTML that looks the same. */
import { escapeHtml } from "./Markup.ts";

/** It ends at Chinese text that follows without a space, unless that is a name in its path. */
const ADDRESS = /(\bhttps?:\/\/(?:[!#-;=?-~]|(?<=[/=#\p{sc=Han}])\p{sc=Han}){1,2000}(?<![!.,:;?)\]*']))/u;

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
