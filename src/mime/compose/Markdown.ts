/** The user's Markdown as HTML and as readable plain text. Raw HTML stays text, and no picture is fetched. */
import MarkdownIt from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";
import { cleanHtml } from "./CleanHtml.ts";
import { escapeHtml, linkTarget, openingTag } from "./Markup.ts";
import { CJK_LETTER, IN_NAME } from "./WebAddress.ts";

// In mail a line break is meant: "Best," and the name below it.
const markdown = MarkdownIt({ html: false, breaks: true, linkify: true }).use(cjkFriendly);

// The library takes the Chinese after an address for more of its host or path, so it is shown the address alone.
const ADDRESS_END = new RegExp(String.raw`\s|(?!${IN_NAME})${CJK_LETTER}`, "u");
const { linkify } = MarkdownIt();
for (const scheme of ["http:", "https:"]) {
  markdown.linkify.add(scheme, {
    validate: (text, start) => linkify.testSchemaAt(text.slice(start).split(ADDRESS_END, 1).join(""), scheme, 0),
  });
}
// As in plain text, only web addresses become links unasked.
for (const scheme of ["ftp:", "mailto:", "//"]) markdown.linkify.add(scheme, null);

const normalize = markdown.normalizeLink.bind(markdown);
markdown.normalizeLink = (url) => normalize(/^www\./i.test(url) ? `https://${url}` : url);
// A link that leads nowhere for a recipient stays as it was typed.
markdown.validateLink = (url) => linkTarget(url) !== undefined;

const CELL = "border:1px solid #ccc;padding:4px 10px";
/** Mail clients drop style sheets, and draw no table or quotation unasked. */
const STYLES: Readonly<Record<string, string>> = {
  table_open: "border-collapse:collapse;margin:1em 0",
  th_open: CELL,
  td_open: CELL,
  blockquote_open: "margin:1em 0;padding-left:1em;border-left:3px solid #ccc",
};

markdown.core.ruler.push("inline_styles", ({ tokens }) => {
  for (const token of tokens) {
    const style = STYLES[token.type];
    if (style !== undefined) token.attrSet("style", [style, token.attrGet("style") ?? []].flat().join(";"));
  }
});

markdown.core.ruler.push("pictures_as_links", ({ tokens }) => {
  let inLink = false;
  for (const token of tokens.flatMap(({ children }) => children ?? [])) {
    if (token.tag === "a") inLink = token.nesting === 1;
    if (token.type !== "image") continue;
    const href = String(token.attrGet("src"));
    const label = escapeHtml(token.content.trim() || href);
    token.type = "html_inline";
    token.content = inLink ? label : `${openingTag("a", { href })}${label}</a>`;
  }
});

export const markdownToHtml = (source: string): string =>
  source.trim() === "" ? "" : `<div dir="auto">${markdown.render(source)}</div>`;

export const markdownToText = (source: string): string => {
  const html = markdown
    .render(source)
    // Plain text has only a blank line to set one list or table apart from the next.
    .replace(/<\/(?:[ou]l|table|blockquote)>\n(?=<(?:[ou]l|table|blockquote))/g, "$&<p></p>");
  return cleanHtml(html).text;
};
