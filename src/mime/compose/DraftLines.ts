/** A draft's HTML as the very lines that were typed, and what in them plain text cannot hold. */
import type { AttachmentInfo } from "../../domain/Content.ts";
import type { Budget } from "../Budget.ts";
import { shownIn } from "./DraftHtml.ts";
import { showsTarget } from "./Markup.ts";
import { type Element, visit } from "../html/Elements.ts";

export interface Line {
  /** With `> ` for each quotation around it, except Mail's wrapper. */
  readonly text: string;
  readonly isFormatted: boolean;
  /** The typefaces and sizes of its text. */
  readonly fonts: ReadonlySet<string>;
  /** `placed` was put there by hand. `attached` is a file that Mail shows, as it does any picture. */
  readonly picture: "placed" | "attached" | undefined;
}

interface Frame {
  readonly isBlock: boolean;
  readonly leavesGap: boolean;
  readonly isUnshown: boolean;
  readonly isWrapper: boolean;
  readonly isScripted: boolean;
  readonly quoteDepth: number;
  readonly isFormatted: boolean;
  readonly font: string;
}

const BLOCK = /^(?:div|p|blockquote|li|tr|h[1-6r]|pre|center|d[dt])$/;
const FORMATTING = /^(?:[bius]|strong|em|strike|del|ins|mark|su[bp]|h[1-6r]|[ou]l|table|pre|code|center|big|small)$/;
/** Mail spells out its defaults too, and those are no formatting. */
const PLAIN_VALUES: Readonly<Record<string, RegExp>> = {
  color: /^(?:inherit|initial|black|#0+|rgba?\(0,0,0(?:,[\d.]+)?\))$/,
  background: /^(?:inherit|initial|transparent|white|#f+|rgba?\(255,255,255(?:,[\d.]+)?\)|rgba\(.*,0\))$/,
  "font-weight": /^(?:inherit|normal|400)$/,
  "font-style": /^(?:inherit|normal)$/,
  "text-decoration": /^none/,
  "text-align": /^(?:inherit|start|left|-webkit-auto)$/,
  display: /^(?!none)/,
};

const styleOf = ({ style = "", color, bgcolor, align }: Element["attributes"]) => {
  const declared = style
    .toLowerCase()
    .replace(/\s|!important/g, "")
    .replace("background-color:", "background:");
  const pairs = declared
    .split(";")
    .map((one) => [one.slice(0, one.indexOf(":")), one.slice(one.indexOf(":") + 1)] as const);
  return new Map<string, string | undefined>([
    ["color", color],
    ["background", bgcolor],
    ["text-align", align],
    ...pairs,
  ]);
};

const PAGE: Frame = {
  isBlock: false,
  leavesGap: false,
  isUnshown: false,
  isWrapper: false,
  isScripted: false,
  quoteDepth: 0,
  isFormatted: false,
  font: "",
};

const frameFor = (parent: Frame, name: string, attributes: Element["attributes"]): Frame => {
  const style = styleOf(attributes);
  const isStyled = Object.entries(PLAIN_VALUES).some(([property, plain]) => {
    const value = style.get(property)?.toLowerCase();
    return value !== undefined && !plain.test(value);
  });
  const font = [
    attributes["face"],
    attributes["size"],
    ...["font", "font-family", "font-size"].map((key) => style.get(key)),
  ];
  const isWrapper = attributes["class"] === "Apple-Mail-URLShareWrapperClass";
  return {
    isBlock: BLOCK.test(name),
    leavesGap: name === "p" && !style.get("margin")?.startsWith("0"),
    isUnshown: parent.isUnshown || /^(?:head|style|script|title)$/.test(name),
    isWrapper,
    isScripted: parent.isScripted || isWrapper,
    quoteDepth: parent.quoteDepth + Number(name === "blockquote" && !parent.isWrapper),
    isFormatted: parent.isFormatted || FORMATTING.test(name) || (isStyled && name !== "body"),
    font: font.join("") || parent.font,
  };
};

export const linesOfHtml = (
  html: string,
  files: ReadonlyArray<AttachmentInfo>,
  budget: Budget,
): ReadonlyArray<Line> => {
  const lines: Array<Line> = [];
  const frames: Array<Frame> = [];
  let frame = PAGE;
  let [text, isFormatted, fonts] = ["", false, new Set<string>()];
  let picture: Line["picture"];
  let link: { readonly href: string; label: string } | undefined;

  const endLine = () => {
    const marks = "> ".repeat(frame.quoteDepth);
    lines.push({
      text: text === "" ? marks.trim() : marks + text.replaceAll("\xa0", " "),
      isFormatted,
      fonts,
      picture,
    });
    [text, isFormatted, fonts, picture] = ["", false, new Set(), undefined];
  };
  const endBlock = () => (text !== "" || picture !== undefined) && endLine();

  const onopentag = (name: string, attributes: Element["attributes"]) => {
    const next = frameFor(frame, name, attributes);
    if (next.isBlock) endBlock();
    if (name === "br") endLine();
    if (name === "a" && attributes["href"]) link = { href: attributes["href"], label: "" };
    if (name === "hr") isFormatted = true;
    if (name === "img" || name === "object") {
      const [file] = shownIn(attributes["src"] ?? attributes["data"] ?? "", files);
      if (name === "img" && !(file && frame.isScripted)) picture = "placed";
      else if (file?.mimeType.startsWith("image/")) picture ??= "attached";
    }
    frames.push(frame);
    frame = next;
  };
  const onclosetag = (name: string) => {
    if (name === "a" && link !== undefined) {
      // Mail makes a link of an address that is typed.
      isFormatted ||= !showsTarget(link.label, link.href);
      link = undefined;
    }
    if (frame.isBlock) endBlock();
    if (frame.leavesGap) endLine();
    frame = frames.pop() ?? PAGE;
  };
  const ontext = (raw: string) => {
    // A line break in the markup is not one in the text.
    const piece = (text === "" ? raw.replace(/^[ \t]*[\r\n][ \t\r\n]*/, "") : raw)
      .replace(/[\r\n][ \t\r\n]*/g, " ")
      .replace(/[\ufffc\ufeff]/g, "");
    if (frame.isUnshown) return;
    text += piece;
    if (link !== undefined) link.label += piece;
    if (piece.trim() === "") return;
    fonts.add(frame.font);
    isFormatted ||= frame.isFormatted;
  };

  visit(html, { onopentag, onclosetag, ontext }, budget, () => false);
  endBlock();
  return lines;
};
