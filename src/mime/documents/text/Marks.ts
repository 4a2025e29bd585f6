/** How formatting that changes the meaning of text is written. Every format uses the same marks. */
import { HIDDEN_WARNING } from "../../Invisible.ts";
import { symbolText } from "../SymbolFonts.ts";

export interface Look {
  readonly font?: string | undefined;
  readonly hidden?: boolean | undefined;
  readonly capitals?: boolean | undefined;
  readonly struck?: boolean | undefined;
  readonly highlighted?: boolean | undefined;
  readonly position?: "raised" | "lowered" | undefined;
  /** How far the text was moved up by hand, in points. */
  readonly lift?: number | undefined;
  readonly inserted?: boolean | undefined;
  readonly deleted?: boolean | undefined;
  readonly link?: string | undefined;
}

export interface Span {
  readonly text: string;
  readonly look: Look;
}

const TRACKED = "The document has tracked changes that nobody has accepted, shown as [deleted: …] and [inserted: …].";
/** Raised by habit, with no change of meaning: 1st, 3º, Acme®. */
const ORNAMENT = /^(?:st|nd|rd|th|er|re|[eè]me|TM|[ºª°®™©*†‡]+)$/;

/** Puts the marks inside any spaces at the ends. */
const around = (text: string, before: string, after: string): string => {
  const core = text.trim();
  return core === "" ? text : text.replace(core, () => before + core + after);
};

const positioned = (text: string, { position }: Look, before: string, after: string): string => {
  const core = text.trim();
  if (position === undefined || (position === "raised" && ORNAMENT.test(core))) return text;
  // H2O reads the same without a mark.
  if (position === "lowered" && /^\d+$/.test(core) && /[\p{L})]$/u.test(before) && !/^\d/.test(after)) return text;
  const mark = position === "raised" ? "^" : "_";
  const isPlain = /^(?:[-−]?\d+|\p{L})$/u.test(core) && (text.endsWith(" ") || !/^[\dA-Za-z]/.test(after));
  return isPlain ? around(text, mark, "") : around(text, `${mark}(`, ")");
};

/** Joins neighbours that agree in `keys`, so that a mark spans them all. */
const joined = (spans: ReadonlyArray<Span>, keys: ReadonlyArray<keyof Look>): Array<Span> => {
  const result: Array<Span> = [];
  for (const span of spans) {
    const last = result.at(-1);
    if (last && keys.every((key) => (last.look[key] || false) === (span.look[key] || false))) {
      result[result.length - 1] = { text: last.text + span.text, look: last.look };
    } else result.push(span);
  }
  return result;
};

export const linked = (text: string, target: string | undefined): string => {
  if (!target || target.startsWith("#")) return text;
  const bare = (address: string) => address.trim().replace(/^(?:https?:\/\/|mailto:)|\/$/g, "");
  return bare(text) === bare(target) ? text : around(text, "", ` <${target}>`);
};

type Mark = (text: string, look: Look, before: string, after: string) => string;

/** From the innermost mark outwards. */
const MARKS: ReadonlyArray<readonly [keyof Look, Mark]> = [
  ["position", positioned],
  ["struck", (text, { struck }) => (struck ? around(text, "~~", "~~") : text)],
  ["link", (text, { link }) => linked(text, link)],
  ["highlighted", (text, { highlighted }) => (highlighted ? around(text, "[highlighted: ", "]") : text)],
  ["deleted", (text, { deleted }) => (deleted ? around(text, "[deleted: ", "]") : text)],
  ["inserted", (text, { inserted }) => (inserted ? around(text, "[inserted: ", "]") : text)],
];

const textOf = (spans: ReadonlyArray<Span>): string => spans.reduce((all, { text }) => all + text, "");

/** Whole lines are moved to align them, but a short number that is lifted above the word before it is a power. */
const isPower = ({ text, look: { lift = 0 } }: Span, before: Span | undefined): boolean =>
  lift >= 2 &&
  lift - (before?.look.lift ?? 0) >= 2 &&
  /^[-−]?\d{1,3} ?$/.test(text) &&
  /[\p{L}\d)]$/u.test(before?.text ?? "");

/** The capital of the micro sign looks like M, which would make micrograms milligrams. */
const inCapitals = (text: string): string => text.replace(/[^\xb5]+/g, (letters) => letters.toUpperCase());

export const markedText = (spans: ReadonlyArray<Span>, warnings: Set<string>): string => {
  let shown: Array<Span> = [];
  for (const span of spans) {
    const { text } = span;
    const look: Look = isPower(span, shown.at(-1)) ? { ...span.look, position: "raised" } : span.look;
    if (look.hidden && text.trim() !== "") warnings.add(HIDDEN_WARNING);
    if (look.hidden || text === "") continue;
    if (look.inserted || look.deleted) warnings.add(TRACKED);
    const drawn = symbolText(look.font ?? "", text);
    shown.push({ text: look.capitals && drawn === text ? inCapitals(text) : drawn, look });
  }
  // Most text has no mark, and a sheet may have a million cells.
  if (!shown.some(({ look }) => MARKS.some(([key]) => look[key]))) return textOf(shown);
  for (const [index, [key, mark]] of MARKS.entries()) {
    if (!shown.some(({ look }) => look[key])) continue;
    const keys = MARKS.slice(index).map(([outer]) => outer);
    shown = joined(shown, keys).map(({ text, look }, at, all) => ({
      text: mark(text, look, all[at - 1]?.text.slice(-1) ?? "", all[at + 1]?.text ?? ""),
      look,
    }));
  }
  return textOf(shown);
};

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

export const tickBox = (isTicked: boolean): string => (isTicked ? "☑" : "☐");

export const commentMark = (author: string | undefined, text: string): string =>
  `[comment${author ? ` by ${oneLine(author)}` : ""}: ${oneLine(text)}]`;

export const pictureMark = (description: string | undefined): string =>
  description?.trim() ? `[Picture: ${oneLine(description)}]` : "";

/** One line. An empty cell keeps its place, so that columns stay aligned. */
export const tableRow = (cells: ReadonlyArray<string | undefined>): string =>
  Array.from(cells.slice(0, cells.findLastIndex(Boolean) + 1), (cell = "") =>
    oneLine(cell).replaceAll("|", "\\|"),
  ).join(" | ");

/** The parts that are not empty, one to a line. */
export const lines = (parts: ReadonlyArray<string | undefined>): string => parts.filter(Boolean).join("\n");
