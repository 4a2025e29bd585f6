/** An iCalendar file (RFC 5545) as a person would read it: what, when, where and who. */
import ICAL from "ical.js";
import { formatAddress } from "../../domain/Address.ts";
import { Budget } from "../Budget.ts";
import { keyOf } from "../quotes/Earlier.ts";
import { componentsIn, MOST_WARNINGS } from "./CalendarLines.ts";
import { offsetOf } from "./TimeZones.ts";

interface Context {
  readonly zones: ReadonlyMap<unknown, ICAL.Component>;
  readonly warnings: Set<string>;
  readonly budget: Budget;
}

const HEADINGS: ReadonlyMap<string, string> = new Map([
  ["REQUEST", "Invitation"],
  ["CANCEL", "Cancelled event"],
  ["REPLY", "Reply to invitation"],
  ["COUNTER", "New time proposed"],
  ["DECLINECOUNTER", "New time declined"],
  ["ADD", "Added occurrence"],
]);

/** The rows, in order, each with the properties that fill it. */
const ROWS = Object.entries({
  Starts: ["dtstart"],
  Ends: ["dtend"],
  Lasts: ["duration"],
  Due: ["due"],
  Completed: ["completed"],
  "Percent done": ["percent-complete"],
  Repeats: ["rrule"],
  "Also on": ["rdate"],
  Except: ["exdate", "exrule"],
  "Replaces the occurrence of": ["recurrence-id"],
  Where: ["location"],
  Organizer: ["organizer"],
  Attendees: ["attendee"],
  Contact: ["contact"],
  Resources: ["resources"],
  Categories: ["categories"],
  Link: ["url", "conference", "x-google-conference", "x-microsoft-skypeteamsmeetingurl"],
  Files: ["attach"],
  Comment: ["comment"],
  Notes: ["description"],
});
const SHOWN = new Set(["summary", "status", ...ROWS.flatMap(([, names]) => names)]);
/** Bookkeeping, reminders and a writer's own extensions. */
const IGNORED =
  /^(?:uid|dtstamp|created|last-modified|sequence|class|transp|priority|geo|color|related-to|request-status|valarm|vtimezone|x-.*)$/;

const parameter = (property: ICAL.Property, name: string): string | undefined => {
  const value: unknown = property.getFirstParameter(name);
  return typeof value === "string" && value !== "" ? value : undefined;
};

/** In the sender's own time zone. */
const timeOf = (time: ICAL.Time, property: ICAL.Property, { zones, warnings, budget }: Context): string => {
  // An all-day event ends on the day before its DTEND.
  const day = time.day - (time.isDate && property.name === "dtend" ? 1 : 0);
  const written = new Date(Date.UTC(time.year, time.month - 1, day, time.hour, time.minute)).toISOString();
  if (time.isDate) return `${written.slice(0, 10)} (all day)`;
  const clock = written.slice(0, 16).replace("T", " ");
  const zone = parameter(property, "tzid");
  if (time.zone === ICAL.Timezone.utcTimezone) return `${clock} (UTC)`;
  if (zone === undefined) return clock;
  const offset = offsetOf(time, zone, zones.get(zone), budget);
  if (offset === undefined) warnings.add("The invitation does not show how far its time zone is from UTC.");
  return `${clock} (${zone}${offset === undefined ? "" : `, UTC${offset}`})`;
};

const personOf = (value: string, property: ICAL.Property): string => {
  const address = value.replace(/^mailto:/i, "").trim();
  const name = parameter(property, "cn") ?? "";
  const isOptional = parameter(property, "role")?.toUpperCase() === "OPT-PARTICIPANT";
  const answer = parameter(property, "partstat")?.toLowerCase() ?? "needs-action";
  const notes = [isOptional ? "optional" : [], answer === "needs-action" ? [] : answer].flat().join(", ");
  return formatAddress({ name: name === address ? "" : name, address }) + (notes && ` (${notes})`);
};

const valueOf = (value: unknown, property: ICAL.Property, context: Context): string => {
  if (value instanceof ICAL.Period) {
    return `${timeOf(value.start, property, context)} to ${timeOf(value.getEnd(), property, context)}`;
  }
  if (value instanceof ICAL.Time) {
    return timeOf(value, property, context) + (parameter(property, "range") ? " and all later ones" : "");
  }
  if (value instanceof ICAL.Binary || parameter(property, "encoding")?.toUpperCase() === "BASE64") {
    context.warnings.add("The invitation has a file inside it, which was not read.");
    return parameter(property, "filename") ?? parameter(property, "x-filename") ?? "";
  }
  const text = String(value).trim();
  return property.name === "organizer" || property.name === "attendee" ? personOf(text, property) : text;
};

const leaveOut = (name: string, { warnings }: Context): string => {
  if (warnings.size < MOST_WARNINGS)
    warnings.add(`The invitation's ${name.slice(0, 40).toUpperCase()} could not be read.`);
  return "";
};

const valuesOf = (entry: ICAL.Component, names: ReadonlyArray<string>, context: Context): string => {
  const values = names
    .flatMap((name) => entry.getAllProperties(name))
    .flatMap((property) => {
      try {
        return property.getValues().map((value) => valueOf(value, property, context));
      } catch {
        return leaveOut(property.name, context);
      }
    });
  return [...new Set(values)].filter(Boolean).join(", ");
};

const describe = (entry: ICAL.Component, kind: string, shown: string, context: Context): string => {
  for (const { name } of [...entry.getAllProperties(), ...entry.getAllSubcomponents()]) {
    const isOnlyNotes = name === "x-alt-desc" && shown === "" && !entry.hasProperty("description");
    if (isOnlyNotes || (!SHOWN.has(name) && !IGNORED.test(name))) leaveOut(name, context);
  }
  const status = valuesOf(entry, ["status"], context).toLowerCase();
  const isCancelled = status === "cancelled" && entry.name === "vevent";
  const heading = `${isCancelled ? "Cancelled event" : kind}: ${valuesOf(entry, ["summary"], context)}`.trim();
  const rows = ROWS.flatMap(([label, names]) => {
    const value = valuesOf(entry, names, context);
    const isRepeated = label === "Notes" && context.budget.spend(shown.length) && shown.includes(keyOf(value));
    return value === "" || isRepeated ? [] : `${label}: ${value}`;
  });
  return [heading, ...(isCancelled || /^(?:|confirmed)$/.test(status) ? [] : [`Status: ${status}`]), ...rows].join(
    "\n",
  );
};

/** Empty when nothing can be read. Notes that `shown`, the text of the mail around it, already holds are left out. */
export const calendarText = (source: string, warnings: Set<string>, shown = "", budget = new Budget()): string => {
  budget.count(source.length * 1000 + shown.length * 30);
  const said = keyOf(shown);
  return componentsIn(source, warnings)
    .flatMap((root) => {
      const zones = new Map(
        root.getAllSubcomponents("vtimezone").map((zone) => [zone.getFirstPropertyValue("tzid"), zone]),
      );
      // With them gone, ical.js never expands a zone's rules.
      root.removeAllSubcomponents("vtimezone");
      const context = { zones, warnings, budget };
      const event = HEADINGS.get(valuesOf(root, ["method"], context).toUpperCase()) ?? "Event";
      const kinds = new Map([
        ["vevent", event],
        ["vtodo", "Task"],
        ["vjournal", "Note"],
      ]);
      return (root.name === "vcalendar" ? root.getAllSubcomponents() : [root]).map((entry) => {
        const kind = kinds.get(entry.name);
        if (kind !== undefined) return describe(entry, kind, said, context);
        return IGNORED.test(entry.name) ? "" : leaveOut(entry.name, context);
      });
    })
    .filter(Boolean)
    .join("\n\n");
};
