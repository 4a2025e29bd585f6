/** The offset from UTC of a time in an invitation. Outlook's zone names mean nothing without the definition beside them. */
import ICAL from "ical.js";
import type { Budget } from "../Budget.ts";

const wallClock = ({ year, month, day, hour, minute }: ICAL.Time): number =>
  Date.UTC(year, month - 1, day, hour, minute);

/**
 * When an observance began, in the two years up to `year`. Undefined for a rule other than "the nth weekday of a month":
 * ical.js would expand any rule from its first year, and a sender can write one that never ends.
 */
const onsetsOf = (observance: ICAL.Component, year: number): Array<number> | undefined => {
  const start = observance.getFirstPropertyValue("dtstart");
  const rule = observance.getFirstPropertyValue("rrule");
  if (!(start instanceof ICAL.Time)) return undefined;
  const listed = observance.getAllProperties("rdate").flatMap((property): Array<unknown> => property.getValues());
  const onsets = [start, ...listed.filter((date) => date instanceof ICAL.Time)].map(wallClock);
  if (!(rule instanceof ICAL.Recur)) return onsets;
  const { BYMONTH: [month] = [], BYDAY: [weekday = ""] = [], ...others } = rule.parts;
  const [, nth, name] = /^([-+]?[1-5])(\w\w)$/.exec(weekday) ?? [];
  if (rule.freq !== "YEARLY" || rule.count || !month || !name || Object.keys(others).length > 0) return undefined;
  const last = Math.min(year, rule.until?.year ?? year);
  for (const each of [last - 1, last].filter((one) => one >= start.year)) {
    const first = ICAL.Time.fromData({ year: each, month, day: 1 });
    const day = first.nthWeekDay(ICAL.Recur.icalDayToNumericDay(name), Number(nth));
    const onset = Date.UTC(each, month - 1, day, start.hour, start.minute);
    // UNTIL is in UTC, and no zone is a day away from that.
    if (!rule.until || onset <= wallClock(rule.until) + 86_400_000) onsets.push(onset);
  }
  return onsets;
};

const definedOffset = (zone: ICAL.Component, time: ICAL.Time, budget: Budget): string | undefined => {
  let latest = { onset: -Infinity, offset: "" };
  for (const observance of zone.getAllSubcomponents()) {
    const onsets = budget.spend(20_000 + 500 * JSON.stringify(observance).length) && onsetsOf(observance, time.year);
    const offset = observance.getFirstPropertyValue("tzoffsetto");
    if (!onsets || !(offset instanceof ICAL.UtcOffset)) return undefined;
    const onset = Math.max(...onsets.filter((one) => one <= wallClock(time)));
    if (onset > latest.onset) latest = { onset, offset: offset.toString() };
  }
  return latest.offset || undefined;
};

/** For a name of the tz database, which some writers leave undefined. */
const namedOffset = (timeZone: string, time: ICAL.Time, budget: Budget): string | undefined => {
  if (!budget.spend(200_000)) return undefined;
  try {
    const format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
    const offsetAt = (moment: number) => /[-+]\d\d:\d\d/.exec(format.format(moment))?.[0] ?? "+00:00";
    const near = ICAL.UtcOffset.fromString(offsetAt(wallClock(time))).toSeconds();
    return offsetAt(wallClock(time) - near * 1000);
  } catch {
    return undefined;
  }
};

/** Such as `+08:00`, or undefined when it cannot be worked out. */
export const offsetOf = (time: ICAL.Time, name: string, zone: ICAL.Component | undefined, budget: Budget) =>
  (zone && definedOffset(zone, time, budget)) ?? namedOffset(name, time, budget);
