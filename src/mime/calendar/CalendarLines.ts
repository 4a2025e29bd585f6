/** An iCalendar file's lines as components. ical.js refuses a whole file for one bad line, so it is given one at a time. */
import ICAL from "ical.js";

/** Long lines are folded by bytes, even inside a character, so they are joined before they are decoded. */
export const unfolded = (bytes: Uint8Array): Buffer =>
  Buffer.from(
    Buffer.from(bytes)
      .toString("latin1")
      .replace(/\r?\n[ \t]/g, ""),
    "latin1",
  );

const BOUNDARY = /^(begin|end):\s*(v\w+|x-[\w-]+|standard|daylight)$/i;
const FREE_TEXT = /^(?:summary|description|location|comment|x-alt-desc)[:;]/i;
export const MOST_WARNINGS = 20;

/** Names are written in capitals by habit, so `Note: bring ID` and `https://…` are taken for text. */
const startsProperty = (line: string): boolean => {
  const name = /^[a-z][\w-]*(?=[:;])/i.exec(line)?.[0] ?? "";
  return /^(?:x-.*|[^a-z]+)$/.test(name) || name.toLowerCase() in ICAL.design.icalendar.property;
};

/** Some writers break a text's lines without escaping the breaks. */
const linesOf = (source: string): Array<string> => {
  const lines: Array<string> = [];
  let isInText = false;
  for (const line of source.split(/\r\n?|\n/).map((one) => one.trimEnd())) {
    if (line === "") continue;
    if (isInText && !BOUNDARY.test(line) && !startsProperty(line)) lines.push(`${lines.pop()}\\n${line}`);
    else {
      lines.push(line);
      isInText = FREE_TEXT.test(line);
    }
  }
  return lines;
};

/** Writers leave out seconds, write dates with dashes, and forget the quotes around a zone such as `(UTC+08:00) Beijing`. */
const tidied = (line: string): string =>
  /^(?:dt(?:start|end)|due|recurrence-id|exdate|rdate)[:;]/i.test(line)
    ? line
        .replace(/(\d{4})-(\d\d)-(\d\d)(?:(T\d\d):(\d\d)(?::(\d\d))?)?/g, "$1$2$3$4$5$6")
        .replace(/(?<=\dT\d{4})(?=Z?(?:,|$))/g, "00")
        .replace(/;TZID=([^";]{1,200})(?=:\d{8})/i, ';TZID="$1"')
    : line.replace(/^(rrule:.*);$/i, "$1");

const propertyOf = (line: string): ICAL.Property | undefined => {
  try {
    return ICAL.Property.fromString(tidied(line));
  } catch {
    return undefined;
  }
};

/** The outermost components. What stands around them, such as a mail server's footer, is no part of any calendar. */
export const componentsIn = (source: string, warnings: Set<string>): Array<ICAL.Component> => {
  // Some writers leave out VALUE=DATE.
  ICAL.design.strict = false;
  const roots: Array<ICAL.Component> = [];
  const open: Array<ICAL.Component> = [];
  for (const line of linesOf(source)) {
    const [, edge, name = ""] = BOUNDARY.exec(line.toLowerCase()) ?? [];
    const parent = open.at(-1);
    if (edge === "begin") {
      const component = new ICAL.Component(name);
      if (parent) parent.addSubcomponent(component);
      else roots.push(component);
      open.push(component);
    } else if (edge === "end") {
      const at = open.findLastIndex((component) => component.name === name);
      if (at >= 0) open.length = at;
    } else if (parent) {
      const property = propertyOf(line);
      if (property) parent.addProperty(property);
      else if (warnings.size < MOST_WARNINGS) {
        warnings.add(`A line of the invitation is not understood: ${JSON.stringify(line.slice(0, 80))}.`);
      }
    }
  }
  if (open.length > 1) warnings.add("The invitation is cut short.");
  if (roots.length === 0) warnings.add("The invitation holds no calendar. Read as a file, it is given as it is.");
  return roots;
};
