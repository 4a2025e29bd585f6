/**
 * The elements that show something other than their own text. Every other element of the HTML standard, and any unknown
 * one, shows just its text. Each here is either written out or named in a warning.
 */
import { tickBox } from "../documents/text/Marks.ts";
import { names, type Omission, omit } from "../documents/text/Omissions.ts";
import type { Element } from "./Elements.ts";
import type { Style } from "./Stylesheet.ts";

const OMITTED: ReadonlyMap<string, Omission> = new Map([
  ["video", "sound and video"],
  ["audio", "sound and video"],
  ["svg", "drawings"],
  ["canvas", "drawings"],
  ["iframe", "embedded files and objects"],
  ["frame", "embedded files and objects"],
  ["embed", "embedded files and objects"],
  ["object", "embedded files and objects"],
  ["applet", "embedded files and objects"],
]);
const WARNED_OF = new Set([...OMITTED.keys(), "img", "bdo", "math"]);
const WIDGET = names("input option progress meter");
/** A picture this small is an icon or a spacer. */
const ICON_PIXELS = 64;

const choice = (isChosen: boolean): string => (isChosen ? "◉" : "○");

const inputText = ({ type = "", value, checked, alt, placeholder }: Element["attributes"]): string => {
  const kind = type.toLowerCase();
  if (kind === "checkbox") return tickBox(checked !== undefined);
  if (kind === "radio") return choice(checked !== undefined);
  if (kind === "hidden" || kind === "password") return "";
  const text = kind === "image" ? alt : value || (placeholder && `empty: ${placeholder}`);
  return text ? `[${text}]` : "";
};

/** What a form's control shows of its state; empty for any other element. */
export const widgetText = ({ name, attributes }: Element): string => {
  if (!WIDGET.has(name)) return "";
  if (name === "input") return inputText(attributes);
  if (name === "option") return choice(attributes["selected"] !== undefined);
  return attributes["value"] ? `[${attributes["value"]} of ${attributes["max"] ?? 1}]` : "";
};

/** A file that the message itself carries, as `cid:…`, is listed among its attachments and needs no warning. */
export const warnOfOmitted = ({ name, attributes }: Element, style: Style, warnings: Set<string>): void => {
  if (style.size === 0 && !WARNED_OF.has(name)) return;
  if (style.has("content")) warnings.add("Not read: text or numbers that a style sheet adds.");
  if (name === "bdo" || style.get("unicode-bidi")?.endsWith("override")) {
    warnings.add("Some text may be shown in the reverse of the order given.");
  }
  if (name === "math") warnings.add("An equation is given as its signs in order, without fractions, powers or roots.");
  const omission = name === "img" ? "pictures" : OMITTED.get(name);
  if (omission === undefined) return;
  const { src, data, width = "", height = "" } = attributes;
  const isIcon = Number.parseInt(width, 10) <= ICON_PIXELS && !width.includes("%");
  const isStrip = Number.parseInt(height, 10) <= 10;
  if (isIcon || isStrip) return;
  const source = (src ?? data ?? "").trim();
  if (name === "img" ? /^(?:https?|data):/i.test(source) : !/^cid:/i.test(source)) omit(warnings, omission);
};
