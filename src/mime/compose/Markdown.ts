/** The user's Markdown as HTML and as readable plain text. Raw HTML stays text, and no picture is fetched. */
import MarkdownIt from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";
import { cleanHtml } from "./CleanHtml.ts";
import { linkTarget } from "./Markup.ts";

// In mail a line break is meant: "Best," and the name below it.
const markdown = MarkdownIt({ html: false, breaks: true, linkify: true }).use(cjkFriendly).disable("image");
markdown.linkify.set({ fuzzyLink: false });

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

export const markdownToHtml = (source: string): string =>
  source.trim() === "" ? "" : `<div dir="auto">${markdown.render(source)}</div>`;

export const markdownToText = (source: string): string => {
  const html = markdown
    .render(source)
    // Plain text has only a blank line to set one list or table apart from the next.
    .replace(/<\/(?:[ou]l|table|blockquote)>\n(?=<(?:[ou]l|table|blockquote))/g, "$&<p></p>");
  return cleanHtml(html).text;
};
