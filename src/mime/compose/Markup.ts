/** Writes HTML: text stays text, and a tag keeps only what can neither run, hide nor reach outside its element. */
import { unescape } from "node:querystring";
import type { Element } from "../html/Elements.ts";
import type { Style } from "../html/Stylesheet.ts";
import { withoutInvisible } from "../Invisible.ts";

export type Attributes = Readonly<Record<string, string | undefined>>;

const ESCAPES: Attributes = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

export const escapeHtml = (text: string): string => text.replace(/[&<>"]/g, (mark) => ESCAPES[mark] ?? mark);

export const openingTag = (name: string, attributes: Attributes): string =>
  `<${name}${Object.entries(attributes)
    .map(([key, value]) => (value ? ` ${key}="${escapeHtml(value)}"` : ""))
    .join("")}>`;

const LAYOUT_ATTRIBUTE =
  /^(?:v?align|bgcolor|border|cell(?:padding|spacing)|color|(?:col|row)?span|dir|face|height|lang|role|size|start|type|value|width)$/;
/** Clients fold earlier mail by these classes, and the reader of HTML tells Word's and Mail's layouts by them. */
const KNOWN_CLASS = /^(?:gmail_(?:quote|attr)|yahoo_quoted|moz-cite-prefix|msonormal|apple-mail-urlsharewrapperclass)$/;
const PROPERTY =
  /^(?:color|background|font-(?:family|size|style|weight)|line-height|letter-spacing|text-(?:align|decoration|transform)|vertical-align|direction|white-space|word-break|overflow-wrap|list-style(?:-type)?|display|table-layout|box-sizing|(?:m(?:in|ax)-)?width|(?:min-)?height|(?:margin|padding|border)(?:-[a-z]+){0,3})$/;
/** No function but a colour, so nothing is fetched or computed, and no negative length. */
const VALUE = /^(?:(?:rgb|hsl)a?\([\d\s.,%/]*\)|"[^"\\\n]*"|'[^'\\\n]*'|[\p{L}\p{N}\s#%.,/]|-(?![\d.]))+$/u;

const inlineStyle = (style: Style): string =>
  [...style]
    .filter(([property, value]) => PROPERTY.test(property) && VALUE.test(value))
    .map(([property, value]) => `${property}:${value.replaceAll('"', "'")}`)
    .join(";");

/** The element's looks, with its style sheets written into it. */
export const presentationOf = ({ attributes, classes }: Element, style: Style): Attributes => ({
  ...Object.fromEntries(
    Object.entries(attributes).filter(([key, value = ""]) => LAYOUT_ATTRIBUTE.test(key) && value.length <= 100),
  ),
  class: classes.filter((name) => KNOWN_CLASS.test(name)).join(" "),
  style: inlineStyle(style),
});

const LOCAL_SCHEME = /^(?:javascript|vbscript|data|blob|file|cid|about):/;

/** Where a link leads, if that means anything to a recipient and runs nothing. */
export const linkTarget = (href: string, base?: string): string | undefined => {
  const written = withoutInvisible(href)
    .replace(/[\t\r\n]/g, "")
    .trim();
  const url = URL.parse(written, base);
  if (url === null || written.startsWith("#") || LOCAL_SCHEME.test(url.protocol)) return undefined;
  return URL.canParse(written) ? written : url.href;
};

const bare = (address: string) => unescape(address.trim()).replace(/^(?:https?:\/\/|mailto:|tel:)|\/$/gi, "");

/** Whether a link's text is its target, spelled out. */
export const showsTarget = (label: string, href: string): boolean => bare(label) === bare(href);
