/** A cell as its number format shows it. Where that is another value than the cell holds, both are given. */
import { format, tokenize } from "numfmt";
import { HIDDEN_WARNING } from "../../Invisible.ts";

const DAY = 86_400_000;
const LAST_DAY = 2_958_465;
const EXACT = "Where a cell's format rounds it or hides its sign or scale, its exact value follows in [brackets].";
const UNKNOWN_FORMAT = "Some number formats are not understood, and those cells give their plain values.";
const LOCAL_CURRENCY = "Some cells are in the currency of whoever opens the file, which is shown as ¤.";

/** The formats that a file names by number alone. Those for dates differ by country, and all come out as ISO 8601. */
const BUILT_IN = new Map(
  Object.entries({
    "1 59": "0",
    "2 60": "0.00",
    "3 61": "#,##0",
    "4 62": "#,##0.00",
    "5 6 42": '"¤"#,##0;("¤"#,##0)',
    "7 8 44": '"¤"#,##0.00;("¤"#,##0.00)',
    "9 67": "0%",
    "10 68": "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    "14 15 16 17 27 28 29 30 31 36 50 51 52 53 54 57 58": "yyyy-mm-dd",
    "18 19 20 21 32 33 34 35 55 56": "h:mm",
    45: "mm:ss",
    22: "yyyy-mm-dd h:mm",
    "37 38 41": "#,##0;(#,##0)",
    "39 40 43": "#,##0.00;(#,##0.00)",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
  }).flatMap(([ids, code]) => ids.split(" ").map((id) => [Number(id), code])),
);

export const builtInFormat = (id: number): string => BUILT_IN.get(id) ?? "General";

/** A sheet keeps 15 digits; the rest is noise from binary fractions. */
const plain = (value: number): string => (`${value}`.length <= 15 ? `${value}` : `${Number(value.toPrecision(15))}`);

/** Whether `shown` has every digit of `value`, and its sign. */
const showsAll = (shown: string, value: number): boolean => {
  const digits = plain(Math.abs(value)).replace(/^[0.]+|\.|0*(?:e.*)?$/g, "");
  const hasSign = value >= 0 || /^\D*[-−(▲△]|[-−]\D*$/.test(shown);
  return value === 0 || (hasSign && !/\d\/\d/.test(shown) && shown.replace(/E[-+]?\d+|\D/g, "").includes(digits));
};

/** `digits` is `shown` without any digits that its format spells out, as in m2. */
export const withExactValue = (shown: string, value: number, warnings: Set<string>, digits = shown): string => {
  if (shown === "" && value !== 0) warnings.add(HIDDEN_WARNING);
  if (shown === "" || showsAll(digits, value)) return shown;
  warnings.add(EXACT);
  return `${shown} [${shown.includes("%") ? `${plain(value * 100)}%` : plain(value)}]`;
};

/** 03/05/26 can be read in two ways, so digits give way to ISO 8601. Words, such as a weekday, stay before it. */
export const withIsoDate = (shown: string, iso: string): string =>
  /^(?:[\d\s/.:,\-年月日时時分秒]|[AP]M|[上下]午)*$/i.test(shown) ? iso : `${shown} [${iso}]`;

interface Pattern {
  readonly code: string;
  /** The code with no digits in its literal text. */
  readonly bare: string;
  /** Whether it writes a date with a word, such as a month's name. */
  readonly hasWords: boolean;
  readonly kind: "plain" | "number" | "scaled" | "date" | "time" | "dateTime" | "duration";
}

const patterns = new Map<string, Pattern>();

const readPattern = (source: string): Pattern => {
  // Only the currency of a locale is kept: with its separators, 1.234 could be either of two numbers.
  const code = source
    .slice(0, 255)
    // As Chinese editions spell the plain format and an escape.
    .replace("G/通用格式", "General")
    .replace(/(?<=[0#])!\./g, "\\.")
    .replace(/\[\$([^\]-]*)[^\]]*\]/g, (_, currency: string) => currency && `"${currency}"`);
  const tokens = tokenize(code);
  const has = (type: string, raw = /./) => tokens.some((token) => token.type === type && raw.test(token.raw));
  const bare = tokens
    .map(({ type, raw }) => (/^(?:STRING|ESCAPED)$/.test(type) ? raw.replace(/\d/g, " ") : raw))
    .join("");
  const hasWords = has("DATETIME", /mmm|ddd|aaa/i) || /[^\s!-~年月日时時分秒]|"[^"]*[a-z]|\\[a-z]/i.test(code);
  const hasTime = has("DATETIME", /[hs]/i);
  if (/^(?:general|@|)$/i.test(code)) return { code, bare, hasWords, kind: "plain" };
  if (has("DURATION")) return { code, bare, hasWords, kind: "duration" };
  if (hasTime) return { code, bare, hasWords, kind: has("DATETIME", /[yd]/i) ? "dateTime" : "time" };
  return { code, bare, hasWords, kind: has("DATETIME", /[ymd]|aaa/i) ? "date" : has("SCALE") ? "scaled" : "number" };
};

const patternOf = (code: string): Pattern => {
  const pattern = patterns.get(code) ?? readPattern(code);
  if (patterns.size < 1000) patterns.set(code, pattern);
  return pattern;
};

const dateCell = (days: number, { code, kind, hasWords }: Pattern, from1904: boolean): string => {
  const step = /s\.0/i.test(code) ? 1 : 1000;
  const millis = Math.round((days * DAY) / step) * step;
  // Excel counts a 29 February 1900, which never was.
  const epoch = from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, days < 60 ? 31 : 30);
  const iso = new Date(epoch + millis).toISOString();
  // Where the format has no hours, 00:01 would read as one second.
  const time = iso.slice(11, 23).replace(/h/i.test(code) || kind === "date" ? /(?::00)?\.000$/ : /\.000$/, "");
  if (kind === "duration") return Math.floor(millis / 3_600_000) + time.slice(2);
  const shown = hasWords ? format(code, from1904 ? days + 1462 : days).trim() : "";
  if (kind === "time" && days < 1) return withIsoDate(shown, time);
  if (kind === "time" && days < 366) return `${time} [${Math.floor(millis / 3_600_000)}${time.slice(2)}]`;
  return withIsoDate(shown, kind === "date" && time === "00:00" ? iso.slice(0, 10) : `${iso.slice(0, 10)} ${time}`);
};

const formatted = (value: number, pattern: Pattern, from1904: boolean, warnings: Set<string>): string => {
  const { code, bare, kind } = pattern;
  if (kind === "plain") return plain(value);
  if (kind !== "number" && kind !== "scaled") {
    if (value < 0 && (kind === "duration" || kind === "time"))
      return `-${formatted(-value, pattern, from1904, warnings)}`;
    return value >= 0 && value <= LAST_DAY ? dateCell(value, pattern, from1904) : plain(value);
  }
  if (code.includes("¤")) warnings.add(LOCAL_CURRENCY);
  if (/\[DBNum/i.test(code)) warnings.add("Numbers that the sheet writes in Chinese numerals are given as digits.");
  const shown = format(code, value).trim();
  return withExactValue(shown, value, warnings, kind === "scaled" ? "" : bare === code ? shown : format(bare, value));
};

/** numfmt throws on a code that it cannot read. */
const orPlain = (write: () => string, otherwise: string, warnings: Set<string>): string => {
  try {
    return write();
  } catch {
    warnings.add(UNKNOWN_FORMAT);
    return otherwise;
  }
};

export const numberCell = (value: number, code: string, from1904: boolean, warnings: Set<string>): string =>
  orPlain(() => formatted(value, patternOf(code), from1904, warnings), plain(value), warnings);

/** A format can add words to text, or hide it. */
export const textCell = (text: string, code: string, warnings: Set<string>): string => {
  if (text === "" || !/@.|.@|;.*;.*;/.test(code)) return text;
  const shown = orPlain(() => format(patternOf(code).code, text), text, warnings);
  if (shown === "") warnings.add(HIDDEN_WARNING);
  return shown;
};
