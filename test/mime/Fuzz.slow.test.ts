import { expect, it } from "vitest";
import { fuzz } from "../support/Fuzz.ts";
import { base64Part, bytesOf, multipart, part } from "./Mail.ts";
import { attribute, compressedRtf, properties, signed, tnef, tnefFile, utf16, zip } from "./Wrappings.ts";

const html = `<style>@media (min-width:480px){.a>b+i:not([x="1"]){display:none;font:12px Symbol}} p::before{content:"1"}</style>
<table border="1"><tr><td rowspan="2" colspan="2">a<td>b<tr><td>c</table><ol start="3" type="i"><li value="4">10<sup>2</sup></ol>
<blockquote><p class="a" style="color:rgb(1,2,3);font-size:9pt">Fra: a@example.com<br>Sendt: 5.3.2026 09:14<br>Til: Bo</p></blockquote>
<a href="https://example.com"><img src="cid:a" alt="A" width="100"></a><input type="checkbox" checked>&#x202e;&amp;`;

const calendar = `BEGIN:VCALENDAR\r\nBEGIN:VTIMEZONE\r\nTZID:Z\r\nBEGIN:STANDARD\r\nDTSTART:16010101T020000\r\nTZOFFSETTO:+0100\r
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10\r\nEND:STANDARD\r\nEND:VTIMEZONE\r\nBEGIN:VEVENT\r\nSUMMARY:评审\r\n 会\r
DTSTART;TZID=Z:20260305T090000\r\nRRULE:FREQ=WEEKLY;COUNT=3\r\nRDATE;VALUE=PERIOD:20260401T090000Z/PT1H\r
ATTENDEE;CN=Bo;PARTSTAT=ACCEPTED:mailto:bo@example.com\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n`;

const message = bytesOf(
  'From: "Lee, Ann" (x) <a@example.com>\r\nSubject: =?gb18030?B?t6LGsQ==?= =?utf-7?Q?+APw-?=\r\n',
  multipart("mixed", [
    multipart("alternative", [
      part(
        "text/plain; format=flowed; charset=iso-2022-jp",
        "a=3D \r\nb",
        "Content-Transfer-Encoding: quoted-printable",
      ),
      multipart("related; start=a", [part("image/png", "x"), part("text/html", html, "Content-ID: <a>")]),
    ]),
    part("message/rfc822", base64Part("text/csv; name*=utf-8''%E5%8F%91.csv", "a,1")),
    part("application/pkcs7-mime", signed(part("text/plain", "Signed"), true)),
    part("text/calendar", calendar),
  ]),
);

const winmail = tnef(
  936,
  attribute(
    1,
    0x69003,
    properties({ 0x0037001f: utf16("报价"), 0x10090102: compressedRtf("{\\rtf1\\ansi Rich 480}") }),
  ),
  tnefFile("a.txt", "Total 480"),
  attribute(2, 0x69005, properties({ 0x3707001f: utf16("quote.txt") })),
);

it.each(
  Object.entries({
    "a.eml": message,
    "a.html": bytesOf(html),
    "a.ics": bytesOf(calendar),
    "winmail.dat": winmail,
    "a.txt.p7m": signed("Total 480", true),
    "a.zip": zip({ "a.txt": "1", "b.zip": zip({ "winmail.dat": winmail }) }),
  }),
)("a damaged %s ends in text or a clear refusal", async (name, sample) => {
  expect(await fuzz({ target: "test/mime/FuzzTarget.ts", samples: { [name]: sample }, runs: 300 })).toContain("Text");
});
