/** HTML as the compact text that a reader sees. Nothing is fetched. */
import type { Link } from "../../domain/Content.ts";
import { Budget } from "../Budget.ts";
import { names } from "../documents/text/Omissions.ts";
import { HIDDEN_WARNING, INVISIBLE_WARNING, withoutInvisible } from "../Invisible.ts";
import { TOO_MUCH_TEXT } from "../PlainText.ts";
import { type Element, visit } from "./Elements.ts";
import { makeLayout } from "./Layout.ts";
import { type Lettering, letteringOf, makeLetterer, PLAIN } from "./Lettering.ts";
import { collapsed, Lines } from "./Lines.ts";
import { stylesheetOf } from "./Stylesheet.ts";
import { type Appearance, appearanceOf, hidesText, PAGE } from "./HiddenElements.ts";
import { MOST_SPANS, type Span } from "./TextMap.ts";
import { warnOfOmitted, widgetText } from "./Widgets.ts";

export interface HtmlText {
  readonly text: string;
  /** The descriptions of pictures, which are not normally shown. */
  readonly pictures: ReadonlyArray<string>;
  readonly links: ReadonlyArray<Link>;
  /** Whether words were left out because a reader would not see them. */
  readonly hidText: boolean;
  readonly spans: ReadonlyArray<Span>;
}

interface Frame {
  readonly element: Element;
  readonly appearance: Appearance;
  /** The content is code or metadata, not text. */
  readonly silent: boolean;
  readonly lettering: Lettering;
  readonly close: (() => void) | undefined;
  lastChild: Element | undefined;
}

export const SILENT = names("style script title xml iframe rp annotation annotation-xml");
export const NEVER_SHOWN = names("template noembed noframes datalist video audio desc metadata defs");
const BLANK = /^[ \t\n]+$/;
const WORD = /[\p{L}\p{N}]/u;
const EMOJI = /^[\p{ExtPict}\p{EMod}\p{RI}\p{DI}]{1,16}$/u;
const COMMENTS_WARNING = "Comments in the HTML were removed.";
const MAX_LABEL = 200;
const NO_CLASSES: ReadonlyArray<string> = [];

/** Whether a comment holds words, as opposed to the markup and settings that Outlook keeps in comments. */
const saysSomething = (comment: string): boolean =>
  /^\[if |^<!\[endif|^\[endif/i.test(comment)
    ? /\p{L}/u.test(comment.replace(/^\[[^\]]*\]>?|<(style|xml)\b[^]*|<[^<>]*>?|&\w+;/gi, ""))
    : WORD.test(comment) && !/^\s*(?:Start|End)Fragment\s*$/.test(comment);

const label = (text: string): string =>
  text &&
  withoutInvisible(text)
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim()
    .slice(0, MAX_LABEL);

export const isPixel = ({ attributes: { width, height } }: Element): boolean =>
  Number.parseInt(width ?? "", 10) <= 2 || Number.parseInt(height ?? "", 10) <= 2;

/** With `maxChars` it stops soon after so many, and lists no links. */
export const htmlToText = (
  html: string,
  warnings: Set<string>,
  maxChars = Infinity,
  budget = new Budget(),
): HtmlText => {
  const stylesheet = stylesheetOf(html, budget);
  const lines = new Lines();
  const layout = makeLayout(lines, warnings);
  const lettered = makeLetterer(warnings);
  const links: Array<Link> = [];
  const pictures = new Set<string>();
  const frames: Array<Frame> = [];
  let link: { text: string; picture: string | undefined; readonly url: string } | undefined;
  let hidText = false;
  // The parser delivers text in pieces, and invisible characters are judged by their neighbours.
  let pending = "";
  let [pendingStart, pendingEnd] = [0, 0];
  const spans: Array<Span> = [];

  const warnOfInvisible = () => warnings.add(INVISIBLE_WARNING);

  const writeWords = (text: string): void => {
    const words = text.trim();
    if (text[0] !== words[0]) lines.addSpace();
    if (words === "") return;
    lines.write(collapsed(words));
    if (text.at(-1) !== words.at(-1)) lines.addSpace();
  };

  const writeLines = (text: string): void =>
    text.split(/\r\n?|\n/).forEach((line, index) => {
      if (index > 0) lines.lineBreak();
      if (line.trim() !== "") lines.write(line.replaceAll("\xa0", " "));
      else if (line !== "") lines.addSpace();
    });

  const addSpan = (continuesLast: boolean): void => {
    const last = spans.at(-1);
    if (continuesLast && last !== undefined) last.end = pendingEnd;
    else if (spans.length < MOST_SPANS) spans.push({ start: pendingStart, end: pendingEnd });
  };

  const flush = (frame: Frame): void => {
    if (pending === "") return;
    const raw = pending;
    pending = "";
    // Past the budget styles are no longer known, so nothing more is shown.
    if (budget.isSpent) return;
    // Most of what stands between tags is their indentation.
    if (link === undefined && !frame.lettering.keepsSpaces && !frame.appearance.gone && BLANK.test(raw)) {
      return lines.addSpace();
    }
    if (hidesText(frame.appearance)) {
      hidText ||= WORD.test(raw);
      if (!frame.appearance.gone && raw.trim() === "") lines.addSpace();
      return;
    }
    const text = withoutInvisible(raw, warnOfInvisible);
    if (link && link.text.length < MAX_LABEL) link.text += text;
    // A line that holds only a no-break space is how Outlook writes a blank line.
    if (text === "\xa0" && /^(?:o:p|p|div)$/.test(frame.element.name)) lines.blankIfEmpty();
    const { lettering } = frame;
    if (lettering.symbolFont !== undefined) budget.count(text.length * 500);
    const { length, continues } = lines;
    (lettering.keepsSpaces ? writeLines : writeWords)(lettered(text, lettering, lines.adjoins));
    if (lines.length > length) addSpan(continues);
  };

  const openLink = (href: string): (() => void) | undefined => {
    const url = withoutInvisible(href).trim();
    if (!/^(?:https?|mailto|tel|ftp|webcal):/i.test(url)) return undefined;
    const own: NonNullable<typeof link> = { text: "", picture: undefined, url };
    link = own;
    return () => {
      link = undefined;
      const text = label(own.text) || own.picture;
      if (text !== undefined) links.push({ text, url });
    };
  };

  const addPicture = (element: Element): void => {
    if (isPixel(element)) return;
    const alt = label(element.attributes["alt"] ?? "");
    if (EMOJI.test(alt)) return lines.write(alt);
    if (link) link.picture ||= alt;
    if (alt !== "") pictures.add(`[Picture: ${alt}]`);
  };

  const enter = (parent: Frame | undefined, name: string, attributes: Element["attributes"]): Frame => {
    const classes = attributes["class"]?.toLowerCase().split(/\s+/) ?? NO_CLASSES;
    const element = { name, attributes, classes, parent: parent?.element, previous: parent?.lastChild };
    if (parent && stylesheet.needsSiblings) parent.lastChild = element;
    const style = stylesheet.styleOf(element);
    const shown = appearanceOf(element, style, parent?.appearance ?? PAGE);
    const appearance = NEVER_SHOWN.has(name) ? { ...shown, gone: true } : shown;
    const silent = parent?.silent === true || SILENT.has(name);
    const lettering = letteringOf(element, style, parent?.lettering ?? PLAIN);
    const isSeen = !shown.gone && !shown.invisible && parent?.silent !== true;
    if (isSeen) warnOfOmitted(element, style, warnings);
    let close: Frame["close"];
    if (!appearance.gone) {
      close = layout(element, style);
      if (name === "img" && !appearance.invisible) addPicture(element);
      const widget = widgetText(element);
      if (widget !== "" && !hidesText(appearance) && !budget.isSpent) writeWords(` ${withoutInvisible(widget)} `);
      const isListed = name === "a" && !appearance.invisible && maxChars === Infinity;
      const closeLink = isListed ? openLink(attributes["href"] ?? "") : undefined;
      const closeBlock = close;
      if (closeLink) close = () => (closeLink(), closeBlock?.());
    }
    return { element, appearance, silent, lettering, close, lastChild: undefined };
  };

  // Rules for `html` and `body` apply even where those tags are left out.
  let frame = enter(undefined, "html", {});
  if (!/<body[\s>]/i.test(html)) frame = enter(frame, "body", {});
  visit(
    html,
    {
      onopentag: (name, attributes) => {
        flush(frame);
        frames.push(frame);
        frame = enter(frame, name, attributes);
      },
      onclosetag: () => {
        flush(frame);
        frame.close?.();
        frame = frames.pop() ?? frame;
      },
      ontext: (text, start, end) => {
        if (frame.silent) return;
        if (pending === "") pendingStart = start;
        pending += text;
        pendingEnd = end;
      },
      oncomment: (comment) => {
        if (!frame.silent && !warnings.has(COMMENTS_WARNING) && saysSomething(comment)) warnings.add(COMMENTS_WARNING);
      },
    },
    budget,
    () => lines.isFull || lines.length > maxChars + 16,
  );
  flush(frame);

  if (hidText) warnings.add(HIDDEN_WARNING);
  if (lines.isFull) warnings.add(TOO_MUCH_TEXT);
  if (budget.isSpent) warnings.add("The HTML is too complex to read in full and was cut.");
  return { text: lines.text(), pictures: [...pictures], links, hidText, spans };
};
