import { expect, it } from "vitest";
import { bytesOf, multipart, part, read } from "./Mail.ts";

const calendar = (...lines: ReadonlyArray<string>) => ["BEGIN:VCALENDAR", ...lines, "END:VCALENDAR"].join("\r\n");
const event = (...lines: ReadonlyArray<string>) => ["BEGIN:VEVENT", "SUMMARY:Review", ...lines, "END:VEVENT"];
const invitation = (...lines: ReadonlyArray<string>) => read(part("text/calendar; charset=utf-8", calendar(...lines)));
const observance = (kind: string, offset: string, rule: string) => [
  `BEGIN:${kind}`,
  "DTSTART:16010101T020000",
  `TZOFFSETTO:${offset}`,
  `RRULE:${rule}`,
  `END:${kind}`,
];
const zone = (summerRule: string) => [
  "BEGIN:VTIMEZONE",
  "TZID:Customized",
  ...observance("STANDARD", "+0100", "FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10"),
  ...observance("DAYLIGHT", "+0200", summerRule),
  "END:VTIMEZONE",
];

it("gives each time its offset, from the invitation's own zone or the tz database", async () => {
  const times = ["DTSTART;TZID=Customized:20260328T090000", "DTEND;TZID=Customized:20260329T090000"];
  expect(
    await invitation(
      ...zone("FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3"),
      ...event(...times, "RDATE;TZID=America/New_York:20260308T040000"),
    ),
  ).toMatchObject({
    text:
      "Event: Review\nStarts: 2026-03-28 09:00 (Customized, UTC+01:00)\nEnds: 2026-03-29 09:00 (Customized, UTC+02:00)\n" +
      "Also on: 2026-03-08 04:00 (America/New_York, UTC-04:00)",
    warnings: [],
  });
});

it("never expands a zone's rule, and says that the offset is missing", async () => {
  expect(await invitation(...zone("FREQ=SECONDLY"), ...event("DTSTART;TZID=Customized:20260328T090000"))).toMatchObject(
    {
      text: "Event: Review\nStarts: 2026-03-28 09:00 (Customized)",
      warnings: [expect.stringContaining("from UTC")],
    },
  );
});

it("gives a series with every exception and changed occurrence", async () => {
  const { text, warnings } = await invitation(
    ...event(
      "DTSTART:20260302T090000Z",
      "RRULE:FREQ=WEEKLY;COUNT=9",
      "EXDATE:20260309T090000Z,20260316T090000Z",
      "EXDATE:20260323",
    ),
    ...event("RECURRENCE-ID;RANGE=THISANDFUTURE:20260406T090000Z", "DTSTART:20260407T090000", "STATUS:TENTATIVE"),
    ...event("RECURRENCE-ID:20260330T090000Z", "STATUS:CANCELLED"),
  );
  expect(text.split("\n\n")).toEqual([
    "Event: Review\nStarts: 2026-03-02 09:00 (UTC)\nRepeats: FREQ=WEEKLY;COUNT=9\n" +
      "Except: 2026-03-09 09:00 (UTC), 2026-03-16 09:00 (UTC), 2026-03-23 (all day)",
    "Event: Review\nStatus: tentative\nStarts: 2026-04-07 09:00\nReplaces the occurrence of: 2026-04-06 09:00 (UTC) and all later ones",
    "Cancelled event: Review\nReplaces the occurrence of: 2026-03-30 09:00 (UTC)",
  ]);
  expect(warnings).toEqual([]);
});

it("joins a line that is folded inside a character", async () => {
  const title = bytesOf("评审会");
  const source = bytesOf(
    "BEGIN:VEVENT\r\nSUMMARY:",
    title.subarray(0, 4),
    "\r\n ",
    title.subarray(4),
    "\r\nEND:VEVENT",
  );
  expect(await read(part("text/calendar", source))).toMatchObject({ text: "Event: 评审会", warnings: [] });
});

const CLEAN = calendar(
  ...event("DTSTART:20260302T090000Z", "RRULE:FREQ=DAILY", "DESCRIPTION:Hi\\nNote: ID\\nhttps://a.example"),
);

it.each<[string, (source: string) => string]>([
  ["unescaped line breaks", (source) => source.replaceAll("\\n", "\r\n")],
  ["blank lines", (source) => source.replaceAll("\r\n", "\r\r\n\r\n")],
  ["bare CRs", (source) => source.replaceAll("\r\n", "\r")],
  ["spaces at the ends of lines", (source) => source.replaceAll("\r\n", " \r\n")],
  ["names in small letters", (source) => source.replace(/^[A-Z]+:/gm, (name) => name.toLowerCase())],
  ["a byte order mark and a footer", (source) => `\ufeff${source}\r\n-- \r\nScanned: clean`],
  ["no last line", (source) => source.replace("END:VCALENDAR", "")],
  ["a time without seconds", (source) => source.replace("T090000", "T0900")],
  ["a date with dashes", (source) => source.replace("20260302T090000", "2026-03-02T09:00:00")],
  ["a rule that ends in a semicolon", (source) => source.replace("DAILY", "DAILY;")],
])("reads an invitation with %s as a clean one", async (_, save) => {
  expect(await read(part("text/calendar", save(CLEAN)))).toMatchObject({
    text: "Event: Review\nStarts: 2026-03-02 09:00 (UTC)\nRepeats: FREQ=DAILY\nNotes: Hi\nNote: ID\nhttps://a.example",
    warnings: [],
  });
});

it("reads a zone whose name has a colon and no quotes", async () => {
  const own = zone("FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3").with(1, "TZID:(UTC+01:00) Bern\\, Rome");
  const { text } = await invitation(...own, ...event("DTSTART;TZID=(UTC+01:00) Bern, Rome:20260701T090000"));
  expect(text).toContain("2026-07-01 09:00 ((UTC+01:00) Bern, Rome, UTC+02:00)");
});

it("gives what there is of an invitation that is cut short", async () => {
  expect(await read(part("text/calendar", "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nSUMMARY:Rev"))).toMatchObject({
    text: "Event: Rev",
    warnings: [expect.stringContaining("cut short")],
  });
});

it("gives notes that the mail does not", async () => {
  const source = calendar(...event("DESCRIPTION:Door code 4711"));
  const { text } = await read(
    multipart("alternative", [part("text/plain", "Please come"), part("text/calendar", source)]),
  );
  expect(text).toBe("Please come\n\nEvent: Review\nNotes: Door code 4711");
});

it.each([
  [event("DTSTART:soon"), "DTSTART"],
  [event("IMAGE:https://example.com/a.png"), "IMAGE"],
  [event("X-ALT-DESC:<p>Only here</p>"), "X-ALT-DESC"],
  [event("ATTACH;ENCODING=BASE64;VALUE=BINARY:eA=="), "file inside"],
  [["BEGIN:VFREEBUSY", "END:VFREEBUSY"], "VFREEBUSY"],
  [event("UID:1", "no colon"), '"no colon"'],
  [event("RRULE:FREQ=OFTEN"), "RRULE:FREQ=OFTEN"],
])("names what it leaves out of %j", async (lines, cause) => {
  expect((await invitation(...lines)).warnings).toEqual([expect.stringContaining(cause)]);
});
