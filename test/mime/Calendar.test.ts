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
  [["BEGIN:VEVENT", "no colon"], "damaged"],
])("names what it leaves out of %j", async (lines, cause) => {
  expect((await invitation(...lines)).warnings).toEqual([expect.stringContaining(cause)]);
});
