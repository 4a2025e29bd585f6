/** Decides whether a reader would see an element's text, in a desktop window with a light appearance. */
import { names } from "../documents/text/Omissions.ts";
import type { Element } from "./Elements.ts";
import type { Style } from "./Stylesheet.ts";

/** Red, green, blue and opacity; the bare name of a colour that is not listed here; or unknown. */
type Colour = readonly [number, number, number, number] | string | undefined;

export interface Appearance {
  /** Nothing inside can be seen, whatever its own style. */
  readonly gone: boolean;
  // A descendant can undo each of the rest.
  readonly invisible: boolean;
  readonly fontPixels: number;
  readonly colour: Colour;
  readonly background: Colour;
  readonly variables: Variables | undefined;
}

interface Variables {
  readonly style: Style;
  readonly outer: Variables | undefined;
}

export const PAGE: Appearance = {
  gone: false,
  invisible: false,
  fontPixels: 16,
  colour: [0, 0, 0, 1],
  background: [255, 255, 255, 1],
  variables: undefined,
};

const SMALLEST_FONT = 3;
const FAINTEST = 0.1;
/** The largest difference in any channel at which text melts into its background. */
const SAME_COLOUR = 16;
const OFF_SCREEN = -500;

const NAMED: ReadonlyMap<string, string> = new Map(
  Object.entries({
    transparent: "#0000",
    none: "#0000",
    black: "#000",
    windowtext: "#000",
    white: "#fff",
    window: "#fff",
    snow: "#fffafa",
    ivory: "#fffff0",
    azure: "#f0ffff",
    ghostwhite: "#f8f8ff",
    whitesmoke: "#f5f5f5",
    floralwhite: "#fffaf0",
    mintcream: "#f5fffa",
    red: "#f00",
    blue: "#00f",
    yellow: "#ff0",
  }),
);
const PIXELS_PER: Readonly<Record<string, number>> = { px: 1, pt: 4 / 3, pc: 16, in: 96, cm: 37.8, mm: 3.78, rem: 16 };

const fraction = (text: string, whole: number): number => Number.parseFloat(text) / (text.endsWith("%") ? 100 : whole);

const parseColour = (text: string): Colour => {
  const value = NAMED.get(text) ?? text;
  const hex = /^(?:#|(?=.{6}$))([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})(?:\s|$)/.exec(value)?.[1];
  if (hex !== undefined) {
    const digits = (hex.length > 4 ? hex : hex.replace(/./g, "$&$&")).padEnd(8, "f");
    const bits = Number.parseInt(digits, 16);
    return [bits >>> 24, (bits >>> 16) & 255, (bits >>> 8) & 255, (bits & 255) / 255];
  }
  const [, model, list] = /^(rgb|hsl)a?\(([^)]*)\)/.exec(value) ?? [];
  if (list === undefined) return /^[a-z]+$/.test(value) ? value : undefined;
  const [first = "", second = "", third = "", alpha = "1"] = list.trim().split(/[\s,/]+/);
  const opacity = fraction(alpha, 1);
  if (model === "rgb")
    return [fraction(first, 255) * 255, fraction(second, 255) * 255, fraction(third, 255) * 255, opacity];
  // Only near-greys are worked out; any other hue is compared as written.
  const lightness = fraction(third, 100);
  const isGrey = (1 - Math.abs(2 * lightness - 1)) * fraction(second, 100) < 0.05;
  return isGrey || opacity < FAINTEST ? [lightness * 255, lightness * 255, lightness * 255, opacity] : value;
};

/** `own` painted on `beneath`. */
const over = (own: Colour, beneath: Colour): Colour => {
  if (typeof own !== "object" || own[3] >= 1) return own;
  if (own[3] === 0) return beneath;
  if (typeof beneath !== "object") return undefined;
  const mix = (channel: 0 | 1 | 2) => own[channel] * own[3] + beneath[channel] * (1 - own[3]);
  return [mix(0), mix(1), mix(2), 1];
};

const pixels = (value: string | undefined, em: number): number => {
  const [, size, unit = ""] = /^([-+]?[\d.]+)(r?em|p[xtc]|in|[cm]m|%|v[wh])?/.exec(value ?? "") ?? [];
  if (unit.startsWith("v")) return Number(size) * 8;
  return Number(size) * (unit === "em" ? em : unit === "%" ? em / 100 : (PIXELS_PER[unit] ?? 1));
};

type Lookup = (property: string) => string | undefined;

const UNSTYLED: Lookup = () => undefined;

const isClipped = (get: Lookup, em: number): boolean => {
  const isFlat = (side: string) =>
    (pixels(get(side), 800) <= 1 || pixels(get(`max-${side}`), 800) <= 1) && !(pixels(get(`min-${side}`), em) > 1);
  if (/hidden|clip|auto|scroll/.test(get("overflow") ?? "") && (isFlat("height") || isFlat("width"))) return true;
  return (
    /^rect\((?:[\s,]*[01](?:px)?){4}\s*\)/.test(get("clip") ?? "") ||
    /^(?:inset\(\s*(?:[5-9]\d|100)%\s*\)|circle\(\s*0(?:px|%)?[\s)])/.test(get("clip-path") ?? "")
  );
};

const isOffScreen = (get: Lookup, em: number): boolean => {
  const isFar = (property: string) => pixels(get(property), em) <= OFF_SCREEN;
  const positioned = /^(?:absolute|fixed|relative)/.test(get("position") ?? "");
  return (
    (positioned && (isFar("left") || isFar("top") || isFar("right") || pixels(get("left"), em) >= 5000)) ||
    ["text-indent", "margin", "margin-left", "margin-top"].some(isFar) ||
    /scale[xy]?\(\s*0(?:\.0\d*)?\s*[,)]|translate[xy]?\([^)]*-\d{4}/.test(get("transform") ?? "")
  );
};

/** Table cells grow to fit their text, so they cannot clip it. */
const canClip = ({ name }: Element, display: string | undefined): boolean =>
  display === undefined ? !/^(?:t[dhr]|table|tbody)$/.test(name) : !display.startsWith("table");

const isGone = (element: Element, get: Lookup, em: number): boolean =>
  get("display") === "none" ||
  get("content-visibility") === "hidden" ||
  fraction(get("opacity") ?? /opacity\(([^)=]*)\)/.exec(get("filter") ?? "")?.[1] ?? "1", 1) < FAINTEST ||
  (canClip(element, get("display")) && isClipped(get, em)) ||
  isOffScreen(get, em);

const resolve = (value: string | undefined, variables: Variables | undefined): string | undefined => {
  if (!value?.startsWith("var(")) return value;
  const [, name = "", fallback] = /^var\(\s*([\w-]+)\s*(?:,(.*))?\)/.exec(value) ?? [];
  let scope = variables;
  for (let level = 0; scope !== undefined && level < 32; level++, scope = scope.outer) {
    if (scope.style.has(name)) return scope.style.get(name);
  }
  return fallback?.trim();
};

const tidy = (attribute: string | undefined): string | undefined => attribute?.trim().toLowerCase() || undefined;

const colourOf = ({ name, attributes }: Element, get: Lookup, parent: Appearance): Colour => {
  const legacy = tidy(name === "font" ? attributes["color"] : name === "body" ? attributes["text"] : undefined);
  const value = get("-webkit-text-fill-color") ?? get("color") ?? legacy;
  if (value === undefined) return name === "a" && attributes["href"] ? [0, 0, 238, 1] : parent.colour;
  return value === "inherit" || value === "unset" || value === "currentcolor" ? parent.colour : parseColour(value);
};

const backgroundOf = ({ attributes }: Element, get: Lookup, parent: Appearance): Colour => {
  if ((get("background-image") ?? "none") !== "none" || tidy(attributes["background"])) return undefined;
  const value = get("background") ?? tidy(attributes["bgcolor"]);
  if (value === undefined || value === "inherit" || value === "initial" || value === "unset") return parent.background;
  return over(parseColour(value), parent.background);
};

const fontPixelsOf = ({ name, attributes }: Element, get: Lookup, parent: Appearance): number => {
  const value = get("font-size");
  if (value === undefined) return name === "font" && tidy(attributes["size"]) ? 16 : parent.fontPixels;
  if (/^(?:inherit|unset|smaller|larger)$/.test(value)) return parent.fontPixels;
  const size = pixels(value.replace(/^calc\(([^ ]*)\)$/, "$1"), parent.fontPixels);
  return size >= 0 ? size : 16;
};

const LEGACY_STYLED = names("a body font table td th tr tbody dialog");

export const appearanceOf = (element: Element, style: Style, parent: Appearance): Appearance => {
  if (parent.gone) return parent;
  const { name, attributes } = element;
  const closed = attributes["hidden"] !== undefined || (name === "dialog" && attributes["open"] === undefined);
  if (closed && (style.get("display") ?? "none") === "none") return { ...parent, gone: true };
  if (style.size === 0 && !LEGACY_STYLED.has(name)) return parent;
  let variables = parent.variables;
  if (style.size > 0)
    for (const property of style.keys()) if (property.startsWith("--")) variables = { style, outer: parent.variables };
  const get: Lookup = style.size === 0 ? UNSTYLED : (property) => resolve(style.get(property), variables);
  const visibility = get("visibility");
  return {
    gone: style.size > 0 && isGone(element, get, parent.fontPixels),
    invisible: visibility === "hidden" || visibility === "collapse" || (parent.invisible && visibility !== "visible"),
    fontPixels: fontPixelsOf(element, get, parent),
    colour: colourOf(element, get, parent),
    background: backgroundOf(element, get, parent),
    variables,
  };
};

export const hidesText = ({ gone, invisible, fontPixels, colour, background }: Appearance): boolean => {
  if (gone || invisible || fontPixels < SMALLEST_FONT) return true;
  if (typeof colour !== "object") return colour !== undefined && colour === background;
  if (colour[3] < FAINTEST) return true;
  if (typeof background !== "object") return false;
  const differs = (channel: 0 | 1 | 2) => !(Math.abs(colour[channel] - background[channel]) * colour[3] <= SAME_COLOUR);
  return !differs(0) && !differs(1) && !differs(2);
};
