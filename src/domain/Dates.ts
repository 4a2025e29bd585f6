/** Dates as results show them, and as two readings of one are compared. */

/** ISO 8601 in local time with its offset, such as `2026-03-01T09:30:00+08:00`. */
export const formatLocal = (unixSeconds: number): string => {
  const offset = -new Date(unixSeconds * 1000).getTimezoneOffset();
  const local = new Date((unixSeconds + offset * 60) * 1000).toISOString().slice(0, -5);
  const [hours, minutes] = [Math.abs(offset) / 60, Math.abs(offset) % 60].map((part) =>
    String(Math.floor(part)).padStart(2, "0"),
  );
  return `${local}${offset < 0 ? "-" : "+"}${hours}:${minutes}`;
};

const HOUR = 3600;

/** An Apple event holds a date as local time in whole seconds, so it can be rounded, or be an hour out as clocks change. */
export const isSameTime = (a: number, b: number): boolean =>
  [0, HOUR].some((gap) => Math.abs(Math.abs(a - b) - gap) <= 1);
