/** Formatting that changes what text means: a symbol font, a struck-out price, 10² or a footnote after a number. */
import { isSymbolFont, symbolText } from "../documents/SymbolFonts.ts";
import { names } from "../documents/text/Omissions.ts";
import type { Element } from "./Elements.ts";
import type { Style } from "./Stylesheet.ts";

export interface Lettering {
  /** Set only for a font that draws other signs than its letters. */
  readonly symbolFont: string | undefined;
  readonly struck: boolean;
  /** The mark for raised or lowered text. */
  readonly shift: "^" | "_" | undefined;
  readonly keepsSpaces: boolean;
}

export const PLAIN: Lettering = { symbolFont: undefined, struck: false, shift: undefined, keepsSpaces: false };

const LETTERED = names("s strike del sub sup font pre textarea xmp listing plaintext");
const STRUCK = names("s strike del");
const PREFORMATTED = names("pre textarea xmp listing plaintext");
/** Symbol fonts for which there is no table. */
const OTHER_SYMBOLS = /^(?:marlett|(?:itc )?zapf ?dingbats|mt extra|monotype sorts|bookshelf symbol \d)$/;
/** Raised by habit, with no change of meaning. */
const ORNAMENT = /^(?:st|nd|rd|th|er|re|[eè]me|TM|SM|[ºª])$/;
/** Longer text is small print, and no exponent or footnote mark. */
const LONGEST_SHIFTED = 20;

const fontOf = ({ name, attributes }: Element, style: Style, parent: Lettering): string | undefined => {
  const families = style.get("font-family") ?? (name === "font" ? attributes["face"]?.toLowerCase() : undefined);
  if (families === undefined || families === "inherit") return parent.symbolFont;
  const first = /[^"',\s][^"',]*/.exec(families)?.[0].trim() ?? "";
  return isSymbolFont(first) || OTHER_SYMBOLS.test(first) ? first : undefined;
};

export const letteringOf = (element: Element, style: Style, parent: Lettering): Lettering => {
  const { name } = element;
  if (style.size === 0 && !LETTERED.has(name)) return parent;
  const whiteSpace = style.get("white-space");
  const align = style.get("vertical-align");
  return {
    symbolFont: fontOf(element, style, parent),
    struck: parent.struck || (style.get("text-decoration")?.includes("line-through") ?? STRUCK.has(name)),
    shift: name === "sup" || align === "super" ? "^" : name === "sub" || align === "sub" ? "_" : parent.shift,
    keepsSpaces: whiteSpace ? /^(?:pre|break)/.test(whiteSpace) : parent.keepsSpaces || PREFORMATTED.has(name),
  };
};

/** Writes the pieces of one document's text in turn, since a piece's marks depend on the piece before it. */
export const makeLetterer = (warnings: Set<string>) => {
  let lastCharacter = "";
  /** The mark of a raised or lowered number or letter that the last piece ended in. */
  let openMark: Lettering["shift"];

  const shifted = (text: string, mark: Lettering["shift"]): string => {
    const before = openMark;
    openMark = undefined;
    // What follows 10^6 must not read as part of the power.
    if (mark === undefined) return before !== undefined && /^[\dA-Za-z]/.test(text) ? ` ${text}` : text;
    const core = text.trim();
    if (core.length > LONGEST_SHIFTED || !/^[-−+]?[\p{L}\p{N}]|^[-−]$/u.test(core) || ORNAMENT.test(core)) return text;
    // H2O reads the same without a mark.
    if (mark === "_" && before === undefined && /^\d+$/.test(core) && /[\p{L})]/u.test(lastCharacter)) return text;
    if (!/^(?:[-−]?\d*|\p{L})$/u.test(core)) return text.replace(core, () => `${mark}(${core})`);
    if (text.endsWith(core)) openMark = mark;
    // Editors split one power over several elements.
    return before === mark && /^\d/.test(text) ? text : text.replace(core, () => mark + core);
  };

  /** `adjoins` is false after a line break or the edge of a cell. */
  return (text: string, { symbolFont, struck, shift }: Lettering, adjoins: boolean): string => {
    if (!adjoins) [lastCharacter, openMark] = ["", undefined];
    if (symbolFont !== undefined && !isSymbolFont(symbolFont) && text.trim() !== "") {
      warnings.add(`Text in the font ${symbolFont} shows as other signs than are given.`);
    }
    const shown = shifted(symbolFont === undefined ? text : symbolText(symbolFont, text), shift);
    lastCharacter = text.slice(-1);
    return struck ? shown.replace(/\S(?:.*\S)?/s, "~~$&~~") : shown;
  };
};
