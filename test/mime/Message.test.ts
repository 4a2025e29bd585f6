import fc from "fast-check";
import { encode as encodeQuotedPrintable, wrap } from "libqp";
import { describe, expect, it } from "vitest";
import { Limits } from "../../src/domain/Limits.ts";
import { readHeaders, readMessage, readText } from "../../src/mime/Message.ts";
import { fromBytes } from "../../src/mime/MessageSource.ts";
import { base64Part, bytesOf, multipart, part, read, partOf } from "./Mail.ts";
import { signed } from "./Wrappings.ts";

const hex = (digits: string) => Buffer.from(digits, "hex");
const plain = (text: string) => part("text/plain; charset=utf-8", text);
const pdf = base64Part('application/pdf; name="a.pdf"', "12345");

describe("character sets", () => {
  it.each([
    ["GBK", "b7a2c6b1e946", "发票镕"],
    ["gb2312", "b7a2c6b1e9469534b235", "发票镕𠮷"],
    ["gb18030", "b7a2c6b19439fc36", "发票😀"],
    ["big5", "b56fb2bc", "發票"],
    ["iso-8859-1", "93809420fc", "“€” ü"],
    ["utf-16", "fffed1536879", "发票"],
    ["us-ascii", "e58f91", "发"],
    ["utf-7", "47722b4150774133772d65", "Grüße"],
    ["iso-2022-jp", "1b2442245e245f1b2842", "まみ"],
    ["ks_c_5601-1987", "c7d1", "한"],
  ])("decodes %s", async (charset, bytes, text) => {
    expect(await read(base64Part(`text/plain; charset="${charset}"`, hex(bytes)))).toMatchObject({
      text,
      warnings: [],
    });
  });

  it("takes the character set that HTML names when the part names none", async () => {
    expect((await read(part("text/html", bytesOf("<meta charset=gbk>", hex("b7a2c6b1"))))).text).toBe("发票");
  });

  it("names the cause of bytes that do not decode", async () => {
    expect((await read(part("text/plain", hex("b7a2c6b1")))).warnings).toEqual([
      expect.stringContaining("declares no character set"),
    ]);
    expect((await read(part("text/plain; charset=klingon", hex("ff")))).warnings).toEqual([
      expect.stringContaining('"klingon"'),
    ]);
  });

  it("names a character set that it cannot read, even when no byte is out of place", async () => {
    for (const name of ["iso-2022-kr", "base64"]) {
      expect(await read(part(`text/plain; charset=${name}`, "abc"))).toMatchObject({
        text: "abc",
        warnings: [expect.stringMatching(/is unknown.*Pass charset/)],
      });
    }
  });

  it("decodes a subject in UTF-7", async () => {
    expect((await read("Subject: =?unicode-1-1-utf-7?Q?Gr+APwA3w-e_x?=\r\n\r\n")).headers.subject).toBe("Grüße x");
  });

  it("says when Mail's own decoding leaves a chosen character set nothing to do", async () => {
    expect(await readMessage({ ...fromBytes(plain("发")), transcoded: true, charset: "big5" })).toMatchObject({
      text: "发",
      warnings: [expect.stringContaining("already decoded")],
    });
  });

  it("reads mail as QQ Mail writes it", async () => {
    const message = await read(
      'From: "=?gb18030?B?zfXOsA==?=" <wei@example.com>\r\nSubject: =?gb18030?B?t6LGsQ==?=\r\n',
      multipart("mixed", [
        multipart("alternative", [
          base64Part('text/plain;\r\n\tcharset="gb18030"', bytesOf(hex("c4e3bac3"), "&nbsp;")),
          base64Part('text/html;\r\n\tcharset="gb18030"', bytesOf("<div>", hex("c4e3bac3"), "&nbsp;</div>")),
        ]),
        base64Part('application/octet-stream;\r\n\tcharset="gb18030";\r\n\tname="=?gb18030?B?t6LGsS5wZGY=?="', "%PDF"),
      ]),
    );
    expect(message).toMatchObject({
      headers: { subject: "发票", from: [{ name: "王伟", address: "wei@example.com" }] },
      text: "你好",
      attachments: [{ part: "2", name: "发票.pdf", sizeBytes: 4 }],
    });
  });

  it("reads mail as NetEase and old Foxmail write it, with unencoded GBK in a header", async () => {
    const message = bytesOf(
      "Subject: ",
      hex("b7a2c6b1"),
      "\r\nFrom: =?GBK?B?zfXOsA==?= <wei@example.com>\r\n",
      multipart("alternative", [base64Part("text/plain; charset=GBK", hex("c4e3bac3"))]),
    );
    const headers = { subject: "发票", from: [{ name: "王伟" }] };
    expect(await read(message)).toMatchObject({ headers, text: "你好" });
    expect(await readHeaders(fromBytes(message))).toMatchObject(headers);
  });

  it.each([
    ["filename*0*=utf-8''%E5%8F; filename*1*=%91%E7%A5%A8; filename*2=.pdf", "发票.pdf"],
    ["filename*=utf-8''%3D%3Futf-8%3FB%3F5Y%2BR56Wo%3F%3D.pdf", "发票.pdf"],
    ["filename=report (1).pdf", "report (1).pdf"],
    ['filename="a\u202efdp.exe"', "afdp.exe"],
  ])("decodes the file name in %s", async (parameters, name) => {
    const message = await read(part("application/pdf", "x", `Content-Disposition: attachment; ${parameters}`));
    expect(message.attachments).toEqual([{ part: "1", name, mimeType: "application/pdf", sizeBytes: 1 }]);
  });
});

describe("bodies", () => {
  it("joins flowed lines", async () => {
    expect((await read(part("text/plain; format=flowed", "one \r\ntwo\r\n> a \r\n> b"))).text).toBe("one two\n> a b");
    expect((await read(part("text/plain; format=Flowed; DelSp=Yes", "发 \r\n票"))).text).toBe("发票");
  });

  it("shows the HTML version, and the plain one only when that is empty", async () => {
    const versions = (html: string) => read(multipart("alternative", [plain("View online"), part("text/html", html)]));
    expect((await versions("<p>Gate 12</p>")).text).toBe("Gate 12");
    expect((await versions("<img src=a.png>")).text).toBe("View online");
    expect((await versions('<img src=a.png alt="Logo">')).text).toBe("View online");
  });

  it("reads an unknown text type as plain text, and says when a file may hold the text", async () => {
    expect(await read(part("text/x-memo", "Total 480"))).toMatchObject({ text: "Total 480", attachments: [] });
    expect((await read(part("application/ms-tnef; name=winmail.dat", "x"))).warnings).toEqual([
      expect.stringContaining("may be in part 1"),
    ]);
  });

  it("shows the root that multipart/related names", async () => {
    const parts = [part("text/html", "Frame"), part("text/html", "Root", "Content-ID: <r@x>")];
    expect(await read(multipart('related; start="<r@x>"', parts))).toMatchObject({
      text: "Root",
      attachments: [{ part: "1" }],
    });
    expect((await read(multipart('related; start="<gone@x>"', parts))).text).toBe("Frame");
  });

  it.each([false, true])("reads mail inside a signature, and its files (streamed: %s)", async (isStreamed) => {
    const sealed = signed(multipart("mixed", [plain("Total 480"), pdf]), isStreamed);
    const message = base64Part("application/x-pkcs7-mime; name=smime.p7m", sealed);
    expect(await read(message)).toMatchObject({
      text: "Total 480",
      textOutOfReach: false,
      attachments: [{ part: "1.2", name: "a.pdf" }],
      warnings: [expect.stringContaining("signature was not checked")],
    });
    expect(String(await partOf(fromBytes(message), "1.2"))).toBe("12345");
    expect(await read(base64Part("application/pkcs7-mime", sealed.subarray(0, 90)))).toMatchObject({
      textOutOfReach: true,
      attachments: [{ part: "1" }],
      warnings: expect.arrayContaining([expect.stringContaining("cut short")]),
    });
  });

  it("joins a body that Mail split around a file", async () => {
    const rich = multipart("mixed", [part("text/html", "Before"), pdf, part("text/html", "After")]);
    expect(await read(multipart("alternative", [plain("Before After"), rich]))).toMatchObject({
      text: "Before\n\nAfter",
      attachments: [{ part: "2.2", name: "a.pdf", mimeType: "application/pdf", sizeBytes: 5 }],
    });
  });

  it.each([part, base64Part])("shows an attached message and reaches its files", async (wrapped) => {
    const inner = bytesOf("From: a@example.com\r\nSubject: Offer\r\n", multipart("mixed", [plain("Inner"), pdf]));
    const message = multipart("mixed", [plain("Outer"), wrapped("message/rfc822", inner)]);
    expect(await read(message)).toMatchObject({
      text: "Outer\n\n--- Attached message ---\nFrom: a@example.com\nSubject: Offer\n\nInner",
      attachments: [
        { part: "2", name: "Offer.eml", sizeBytes: inner.length },
        { part: "2.2", name: "a.pdf" },
      ],
    });
    expect(String(await partOf(fromBytes(message), "2.2"))).toBe("12345");
    expect(await partOf(fromBytes(message), "2")).toEqual(inner);
  });

  it("shows who, when and where of an invitation, once", async () => {
    const event = [
      "BEGIN:VCALENDAR",
      "METHOD:REQUEST",
      "BEGIN:VTIMEZONE",
      "DTSTART:16010101T000000",
      "END:VTIMEZONE",
      "BEGIN:VEVENT",
      "SUMMARY:季度\r\n 评审",
      "DTSTART;TZID=China Standard Time:20260305T090000",
      "DTEND:20260305T020000Z",
      "LOCATION:Room 4\\, East",
      'ORGANIZER;CN="Lee: Ann":mailto:ann@example.com',
      "ATTENDEE;PARTSTAT=ACCEPTED:MAILTO:bo@example.com",
      "DESCRIPTION:Please come",
      "BEGIN:VALARM",
      "SUMMARY:Alarm",
      "END:VALARM",
      "END:VEVENT",
      "END:VCALENDAR",
    ].join("\r\n");
    const body = multipart("alternative", [plain("Please come"), part("text/calendar; method=REQUEST", event)]);
    expect((await read(multipart("mixed", [body, base64Part('application/ics; name="invite.ics"', event)]))).text).toBe(
      "Please come\n\nInvitation: 季度评审\nStarts: 2026-03-05 09:00 (China Standard Time)\nEnds: 2026-03-05 02:00 (UTC)\n" +
        'Where: Room 4, East\nOrganizer: "Lee: Ann" <ann@example.com>\nAttendees: bo@example.com (accepted)',
    );
  });

  it("shows who a bounce is about and why", async () => {
    const status =
      "Reporting-MTA: dns; mx.example\r\n\r\nFinal-Recipient: rfc822; bo@example.com\r\nAction: failed\r\nDiagnostic-Code: smtp; 550 No\r\n such user";
    expect(
      (
        await read(
          multipart("report", [part("message/delivery-status", status), part("text/rfc822-headers", "Subject: Hi")]),
        )
      ).text,
    ).toBe(
      "Recipient: bo@example.com\nAction: failed\nDiagnostic code: 550 No such user\n\n--- Original message ---\nSubject: Hi",
    );
  });

  it.each([
    base64Part("application/pkcs7-mime; smime-type=enveloped-data; name=smime.p7m", "x"),
    multipart("encrypted", [part("application/pgp-encrypted", "Version: 1"), part("application/octet-stream", "x")]),
    plain("-----BEGIN PGP MESSAGE-----\n\nhQEM"),
  ])("says that a message is encrypted", async (message) => {
    expect((await read(message)).warnings).toEqual([expect.stringContaining("is encrypted")]);
  });

  it("gives the start of the same text to a preview", async () => {
    const piece = fc.constantFrom(
      "word ",
      "发票",
      "😀",
      "\r\n",
      "\r\n\r\n\r\n",
      "\u200b".repeat(40),
      "<p>",
      "<i hidden>x</i>",
      " ".repeat(90),
    );
    const body = fc.tuple(
      fc.constantFrom("text/plain", "text/plain; format=flowed", "text/html"),
      fc.array(piece, { maxLength: 400, size: "max" }),
    );
    await fc.assert(
      fc.asyncProperty(
        fc.array(body, { minLength: 1, maxLength: 2 }),
        fc.integer({ min: 2, max: 200 }),
        async (bodies, max) => {
          const message = multipart(
            "mixed",
            bodies.map(([type, pieces]) => base64Part(type, pieces.join(""))),
          );
          const { text } = await read(message);
          expect(await readText(fromBytes(message), max)).toBe(text.slice(0, max).replace(/\ud83d$/, ""));
        },
      ),
      { seed: 5 },
    );
  });
});

describe("broken and oversized messages", () => {
  it.each([
    ["no closing boundary", multipart("mixed", [plain("Kept")]).subarray(0, -11), "closing boundary"],
    ["no boundary", part("multipart/mixed; boundary=x", "Kept"), "lacks its boundary"],
    [
      "an unknown encoding",
      part("text/plain", "Kept", "Content-Transfer-Encoding: rot13"),
      "unknown transfer encoding",
    ],
    [
      "deep nesting",
      multipart("mixed", [
        plain("Kept"),
        Array.from({ length: 300 }).reduce<Buffer>((inner) => multipart("mixed", [inner]), pdf),
      ]),
      "nested",
    ],
    [
      "messages in messages",
      multipart("mixed", [plain("Kept"), bytesOf("Content-Type: message/rfc822\r\n\r\n".repeat(5_000))]),
      "nested",
    ],
    ["endless headers", multipart("mixed", [plain("Kept"), bytesOf("X: y\r\n".repeat(180_000))]), "headers are longer"],
  ])("gives what is readable with %s", async (_, message, cause) => {
    expect(await read(message)).toMatchObject({
      text: expect.stringMatching(/^Kept/),
      warnings: [expect.stringContaining(cause)],
    });
  });

  it("reads text without headers, and nothing at all", async () => {
    expect((await read("just text")).text).toBe("just text");
    expect(await read("")).toMatchObject({ text: "", attachments: [], warnings: [] });
  });

  it("stops at the limit on parts", async () => {
    const { attachments, warnings } = await read(
      multipart(
        "mixed",
        Array.from({ length: 1_500 }, () => pdf),
      ),
    );
    expect(attachments).toHaveLength(Limits.mimeParts);
    expect(warnings).toEqual([expect.stringContaining("more than 1000 parts")]);
  });

  it("stops at the limit on text and still lists the files", async () => {
    const { text, attachments, warnings } = await read(
      multipart("mixed", [part("text/plain", Buffer.alloc(Limits.textBytes + 9, "a")), pdf]),
    );
    expect(text.length).toBeGreaterThan(Limits.textBytes - 9);
    expect(text.length).toBeLessThanOrEqual(Limits.textBytes);
    expect(attachments).toMatchObject([{ name: "a.pdf" }]);
    expect(warnings).toEqual([expect.stringContaining("more than 25 MB")]);
  });

  it("never rejects a damaged message", async () => {
    const whole = multipart("mixed", [
      multipart("alternative", [plain("a"), part("text/html", "<p>b</p>")]),
      part("message/rfc822", pdf),
    ]);
    await fc.assert(
      fc.asyncProperty(fc.nat(whole.length), fc.nat(40), fc.uint8Array({ maxLength: 8 }), async (at, lost, junk) => {
        const { warnings } = await read(whole.subarray(0, at), junk, whole.subarray(at + lost));
        expect(warnings.join()).not.toContain("could not be read");
      }),
      { seed: 6, numRuns: 300 },
    );
  });
});

describe("parts", () => {
  const source = fromBytes(multipart("mixed", [part("text/csv; charset=gbk", "a,b"), pdf]));

  it("gives the declared character set, and finds no part that is not there", async () => {
    expect((await readMessage(source)).attachments[0]).toMatchObject({ part: "1", charset: "gbk" });
    expect(String(await partOf(source, "1"))).toBe("a,b");
    for (const number of ["3", "2.1", "", "../1"]) expect(await partOf(source, number)).toBeUndefined();
  });

  it("decodes and streams content of any length, wherever the reads fall", async () => {
    const quotedPrintable = (bytes: Buffer, width: number) =>
      part("application/x", wrap(encodeQuotedPrintable(bytes), width), "Content-Transfer-Encoding: quoted-printable");
    await fc.assert(
      fc.asyncProperty(
        fc.uint8Array({ minLength: 5, maxLength: 30 }),
        fc.integer({ min: 48_900, max: 49_200 }),
        async (pattern, size) => {
          const content = Buffer.alloc(size, pattern);
          const versions = [
            part("application/x", content),
            base64Part("application/x", content),
            quotedPrintable(content, 76),
            quotedPrintable(content, 1e6),
          ];
          const message = multipart("mixed", versions);
          expect((await read(message)).attachments.map(({ sizeBytes }) => sizeBytes)).toEqual([size, size, size, size]);
          for (const number of ["1", "2", "3", "4"]) {
            expect((await partOf(fromBytes(message), number))?.equals(content)).toBe(true);
          }
        },
      ),
      { seed: 7, numRuns: 20 },
    );
  });
});

it("reads UTF-8 under the name that cron gives ASCII, and names Japanese that was not declared", async () => {
  expect(await read(part("text/plain; charset=ANSI_X3.4-1968", "café"))).toMatchObject({ text: "café", warnings: [] });
  expect((await read(part("text/plain", "\x1b$BF|K\\\x1b(B"))).warnings).toEqual([
    expect.stringContaining("iso-2022-jp"),
  ]);
});
