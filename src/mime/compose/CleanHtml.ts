/** Someone else's HTML as a fragment that can stand inside ours: what a reader sees of it, and nothing that acts. */
import { randomUUID } from "node:crypto";
import { unescape } from "node:querystring";
import type { AttachmentInfo } from "../../domain/Content.ts";
import { Budget } from "../Budget.ts";
import { type Element, visit } from "../html/Elements.ts";
import { type Appearance, appearanceOf, hidesText, PAGE } from "../html/HiddenElements.ts";
import { htmlToText, isPixel, NEVER_SHOWN, SILENT } from "../html/HtmlText.ts";
import { stylesheetOf } from "../html/Stylesheet.ts";
import { withoutInvisible } from "../Invisible.ts";
import { type Attributes, escapeHtml, linkTarget, openingTag, presentationOf, showsTarget } from "./Markup.ts";

export interface CleanHtml {
  readonly html: string;
  /** With the target after each link. */
  readonly text: string;
  /** The files that `html` shows, under new ids, since two sources in one message may use the same. */
  readonly pictures: ReadonlyArray<AttachmentInfo>;
  /** True when it was too large or complex to copy in full. */
  readonly isCut: boolean;
}

/** Browsers move or drop what is misplaced in a table, which could end the quotation early. */
type Place = "flow" | "table";

interface Frame {
  readonly element: Element;
  readonly appearance: Appearance;
  readonly place: Place;
  readonly close: () => void;
  lastChild?: Element;
}

const MOST_CHARACTERS = 10_000_000;
const KEPT =
  /^(?:a|abbr|b|bdi|big|blockquote|br|center|cite|code|d[dlt]|del|div|em|font|h[1-6r]|i|ins|kbd|li|mark|[ou]l|o:p|p|pre|q|rt|ruby|s|small|span|strike|strong|su[bp]|table|tt|u)$/;
const BLOCK =
  /^(?:html|body|section|article|header|footer|main|nav|aside|address|figure|figcaption|form|fieldset|legend|details|summary|option)$/;
const CELL = /^(?:t[dh]|caption)$/;
const ROWS = /^(?:thead|tbody|tfoot|tr|colgroup|col)$/;
const VOID = /^(?:br|hr|col)$/;
const PICTURE_SOURCE = /^(?:https?:\/\/|data:image\/(?:png|jpeg|gif|webp);)/i;
/** The target must be read whatever the colours and sizes around the link. */
const TARGET = '<span style="color:#000;background:#fff;font-size:16px">';

const tagFor = (name: string, place: Place, isStyled: boolean): string | undefined => {
  const isTablePart = CELL.test(name) || ROWS.test(name);
  if (place === "table") return isTablePart ? name : undefined;
  if (KEPT.test(name)) return name;
  if (isTablePart || BLOCK.test(name)) return isStyled || !/^(?:html|body)$/.test(name) ? "div" : undefined;
  return isStyled ? "span" : undefined;
};

export const cleanHtml = (
  source: string,
  files: ReadonlyArray<AttachmentInfo> = [],
  budget = new Budget(),
): CleanHtml => {
  const stylesheet = stylesheetOf(source, budget, true);
  const pictures = new Map<AttachmentInfo, string>();
  const frames: Array<Frame> = [];
  let html = "";
  let withTargets = "";
  let pending = "";
  let base: string | undefined;
  /** What the open link shows; undefined while that is nothing. */
  let label: string | undefined;

  const write = (piece: string, forText = piece): void => {
    html += piece;
    withTargets += forText;
  };

  const flush = ({ appearance }: Frame): void => {
    const text = withoutInvisible(pending);
    pending = "";
    const isBlank = text.trim() === "";
    // Past the budget styles are not known, so nothing more is shown.
    if (appearance.gone || budget.isSpent || (hidesText(appearance) && !isBlank)) return;
    if (!isBlank) label = (label ?? "").slice(0, 2_000) + text;
    write(escapeHtml(text));
  };

  const pictureSource = (address: string, isKnownPicture: boolean): string | undefined => {
    if (!/^cid:/i.test(address)) return isKnownPicture && PICTURE_SOURCE.test(address) ? address : undefined;
    const file = files.find(({ contentId }) => contentId === unescape(address.slice("cid:".length)));
    if (file === undefined || !(isKnownPicture || file.mimeType.startsWith("image/"))) return undefined;
    const contentId = pictures.get(file) ?? `${randomUUID()}@picture`;
    pictures.set(file, contentId);
    return `cid:${contentId}`;
  };

  // Mail writes a picture as an <object>, which only Mail shows.
  const addPicture = ({ name, attributes }: Element, looks: Attributes, isLink: boolean): void => {
    const src = pictureSource((attributes[name === "img" ? "src" : "data"] ?? "").trim(), name === "img");
    if (src === undefined) return;
    const alt = withoutInvisible(attributes["alt"] ?? "").slice(0, 200);
    label = (label ?? "") + alt;
    const tag = openingTag("img", { ...looks, type: undefined, src, alt });
    write(tag, isLink ? `${TARGET}${escapeHtml(alt)}</span>` : openingTag("img", { alt }));
  };

  let openLinks = 0;
  const openLink = (href: string): (() => void) => {
    label = undefined;
    openLinks++;
    return () => {
      openLinks--;
      if (label !== undefined && !showsTarget(label, href)) write("", `${TARGET} &lt;${escapeHtml(href)}&gt;</span>`);
    };
  };

  const enter = (parent: Frame | undefined, name: string, attributes: Attributes): Frame => {
    const classes = attributes["class"]?.toLowerCase().split(/\s+/) ?? [];
    const element = { name, attributes, classes, parent: parent?.element, previous: parent?.lastChild };
    if (parent && stylesheet.needsSiblings) parent.lastChild = element;
    const { appearance: inherited = PAGE, place = "flow" } = parent ?? {};
    const style = stylesheet.styleOf(element);
    const appearance =
      SILENT.has(name) || NEVER_SHOWN.has(name)
        ? { ...inherited, gone: true }
        : appearanceOf(element, style, inherited);
    const unwritten = { element, appearance, place, close: () => {} };
    if (name === "base") base ??= linkTarget(attributes["href"] ?? "");
    if (appearance.gone || /^(?:head|meta|link|base)$/.test(name)) return unwritten;

    // The page's colours are attributes that only <body> may have.
    const { bgcolor = "", text = "" } = name === "body" ? attributes : {};
    const looks = presentationOf(element, new Map([["background", bgcolor], ["color", text], ...style]));
    if (name === "img" || name === "object") {
      if (!appearance.invisible && !isPixel(element)) addPicture(element, looks, openLinks > 0);
      return unwritten;
    }
    const tag = tagFor(name, place, looks["style"] !== "");
    if (tag === undefined) return unwritten;
    const href = tag === "a" ? linkTarget(attributes["href"] ?? "", base) : undefined;
    const opening = openingTag(tag, { ...looks, href });
    write(opening, tag === "hr" ? "<p>---</p>" : opening);
    const closeLink = href === undefined ? undefined : openLink(href);
    const close = () => {
      if (!VOID.test(tag)) write(`</${tag}>`);
      closeLink?.();
    };
    return { element, appearance, place: tag === "table" || ROWS.test(tag) ? "table" : "flow", close };
  };

  // Rules for `html` and `body` apply even where those tags are left out.
  let frame = enter(undefined, "html", {});
  const open = (name: string, attributes: Attributes): void => {
    flush(frame);
    frames.push(frame);
    frame = enter(frame, name, attributes);
  };
  const close = (): void => {
    flush(frame);
    frame.close();
    frame = frames.pop() ?? frame;
  };
  const isFull = () => html.length > MOST_CHARACTERS;
  if (!/<body[\s>]/i.test(source)) open("body", {});
  visit(source, { onopentag: open, onclosetag: close, ontext: (text) => void (pending += text) }, budget, isFull);
  for (let left = frames.length; left >= 0; left--) close();

  // Counted here, but read with a budget of its own: what was written before a cut must still be read.
  budget.count(withTargets.length * 100);
  return {
    html: html.trim(),
    text: htmlToText(withTargets, new Set()).text,
    pictures: [...pictures].map(([file, contentId]) => ({ ...file, contentId })),
    isCut: isFull() || budget.isSpent,
  };
};
