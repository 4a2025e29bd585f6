import { Splitter, type MimeNode } from "@zone-eu/mailsplit";
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { readMessage, readText } from "../../src/mime/Message.ts";
import { fromBytes } from "../../src/mime/MessageSource.ts";
import { emlxSource } from "../../src/store/Emlx.ts";
import { hasSharedData, sharedData } from "../support/SharedData.ts";
import { partOf } from "./Mail.ts";

/** The end of the subject, some of the text, then each file: its part, the end of its name and its size. */
const EXPECTED: Record<string, ReadonlyArray<string>> = {
  "1.emlx": ["文本➕单照片", "好看的呀小狗🐶——8.7", "2.2 ca161fdb67290cf.jpeg 10283"],
  "attachment_content_disposition.eml": ["testing", "This is the first part.", "2 api.rb 28"],
  "attachment_content_location.eml": ["testing", "This is the first part.", "2 part-2.jpeg 227"],
  "attachment_message_rfc822.eml": [
    "testing",
    "Just attaching another PDF",
    "2 ForwardedMessage.eml 3781",
    "2.2 broken.pdf 1026",
  ],
  "attachment_message_rfc822_inline_image.eml": [
    "test",
    "Subject: Another PDF",
    "1.2 img.png 370",
    "2 Testmail.eml 1851",
  ],
  "attachment_nonascii_filename.eml": ["testing", "This is the first part.", "2 ciële.txt 11"],
  "attachment_only_email.eml": ["T contains an attachment", "", "1 blah.gz 288"],
  "attachment_pdf.eml": ["🎉 Unicode chars in it 🍿", "Just attaching another PDF,", "2 broken.pdf 1026"],
  "attachment_pdf_lf.eml": ["🎉 Unicode chars in it 🍿", "Just attaching another PDF,", "2 broken.pdf 1026"],
  "attachment_pdf_non_ascii.eml": ["🎉 Unicode chars in it 🍿", "Just attaching another PDF,", "2 broken.pdf 1026"],
  "attachment_pdf_non_ascii_lf.eml": ["🎉 Unicode chars in it 🍿", "Just attaching another PDF,", "2 broken.pdf 1026"],
  "attachment_with_base64_encoded_name.eml": [
    "causes file attachments",
    "We should not include these",
    "2 This is a test.pdf 399",
  ],
  "attachment_with_encoded_name.eml": [
    "causes file attachments",
    "We should not include these",
    "2 e Dijat. Pitbull.mp3 399",
  ],
  "attachment_with_quoted_filename.eml": ["Eelanalüüsi päring", "", "1 lanalüüsi päring.jpg 1952"],
  "attachment_with_unquoted_name.eml": ["testing", "This is the first part.", "2 This is a test.txt 11"],
  "email_with_similar_boundaries.eml": ["Xxxxxx", "Test", "2 LOGO.png 3"],
  "raw_email11.eml": ["worse when you use them.", "XXXXX Xxxxx"],
  "raw_email12.eml": ["testing", "This is the first part.", "2 part-2.jpeg 227"],
  "raw_email2.eml": ["causes file attachments", "We should not include these", "2 smime.p7s 2361"],
  "raw_email4.eml": ["Filth", "Some text"],
  "raw_email7.eml": ["testing", "This is the first part.", "1.2 test.rb 25", "1.3 test.pdf 14", "2 smime.p7s 227"],
  "raw_email_encoded_stack_level_too_deep.eml": ["your invitation to Gmail", "has accepted your invitation"],
  "raw_email_with_binary_encoded.eml": ["Testing outlook", "", "1 08-13_19-08-28-1.jpg 24"],
  "raw_email_with_illegal_boundary.eml": ["Testing outlook", "Hello"],
  "raw_email_with_mimepart_without_content_type.eml": [
    "d message for past 1 day",
    "THIS IS A WARNING MESSAGE ONLY",
    "3 Est-ce toi ?.eml 1548",
  ],
  "raw_email_with_multipart_mixed_quoted_boundary.eml": [
    "Testing outlook",
    "Just attaching another PDF,",
    "2 broken.pdf 1026",
  ],
  "raw_email_with_nested_attachment.eml": ["Testing attachments", "Here is a test of an", "1.2 truncated.png 1902"],
  "raw_email_with_quoted_illegal_boundary.eml": ["Testing outlook", "Hello"],
  "sig_only_email.eml": ["Testing multipart/signed", "This is random text, not"],
  "two_from_in_message.eml": ["include last little bit", "When sending email:"],
  "japanese.eml": ["まみむめも", "かきくえこ"],
  "japanese_attachment.eml": ["testing", "testing", "2 てすと.txt 33"],
  "japanese_attachment_long_name.eml": [
    "みむめもまみむめもまみむめもまみむめもまみむめも",
    "",
    "1 こかきくけこかきくけこかきくけこ.txt 18",
  ],
  "japanese_iso_2022.eml": ["まみむめも", "すみません。"],
  "japanese_shift_jis.eml": ["test", "あいうえお"],
  "ks_c_5601-1987.eml": ["test", "스티해"],
  "multi_address_bounce1.eml": ["Mail Returned to Sender", "Action: failed", "3 of bounce email.eml 1381"],
  "multi_address_bounce2.eml": ["Mail Returned to Sender", "Action: failed", "3 of bounce email.eml 1381"],
  "multipart_report_multiple_status.eml": [
    "em Error - Returned Mail",
    "has restricted SMS e-mail",
    "3 to join HomeRun.eml 2680",
  ],
  "report_422.eml": ["message for past 8 hours", "Status: 4.2.2"],
  "report_530.eml": ["e transcript for details", "Unknown E-Mail Address"],
  "example01.eml": ["Saying Hello", "This is a message just to"],
  "example02.eml": ["Saying Hello", "This is a message just to"],
  "example03.eml": ["", "Hi everyone."],
  "example04.eml": ["", "Testing."],
  "example05.eml": ["Saying Hello", "This is a message just to"],
  "example06.eml": ["Re: Saying Hello", "This is a reply to your"],
  "example07.eml": ["Re: Saying Hello", "This is a reply to your"],
  "example08.eml": ["Saying Hello", "This is a message just to"],
  "example09.eml": ["Saying Hello", "This is a message just to"],
  "example10.eml": ["", "Testing."],
  "example11.eml": ["", "Hi everyone."],
  "example12.eml": ["Saying Hello", "This is a message just to"],
  "example13.eml": ["Saying Hello", "This is a message just to"],
  "example14.eml": ["Re: TEST  テストテスト", "Hello"],
  "plaintext.emlx": ["Re: Emlx library", "You're welcome. :)"],
  "richtext.emlx": ["Re: Emlx library", "You're welcome. :)"],
  "114862.eml": ["Lorem ipsum", "Lorem ipsum dolor sit amet,"],
  "114892.eml": [
    "Fwd: Lorem ipsum",
    "> > > Lorem ipsum dolor sit amet",
    "2.2 short.txt 13",
    "2.4 original.doc 26624",
    "2.6 text.txt 2007",
    "2.8 image001.png 75066",
  ],
  "114862.emlx": ["Lorem ipsum", "Lorem ipsum dolor sit amet,"],
  "114892.partial.emlx": [
    "Fwd: Lorem ipsum",
    "> > > Lorem ipsum dolor sit amet",
    "2.2 short.txt 12",
    "2.4 original.doc 26624",
    "2.6 text.txt 2004",
    "2.8 image001.png 75066",
  ],
  "114893.partial.emlx": [
    "Fwd: Lorem ipsum",
    "> > > Lorem ipsum dolor sit amet",
    "2.2 short.txt 12",
    "2.4 original.doc 26625",
    "2.6 text.txt 2146",
    "2.8 image001.png 75065",
  ],
  "114894.partial.emlx": [
    "Fwd: Lorem ipsum",
    "> > > Lorem ipsum dolor sit amet",
    "2.2 short.txt 12",
    "2.4 original.doc 26624",
    "2.6 text.txt 2004",
    "2.8 Mail-Anhang.png 75066",
  ],
  "114895.partial.emlx": [
    "Fwd: Lorem ipsum",
    "> > > Lorem ipsum dolor sit amet",
    "2.2 short.txt 12",
    "2.4 original.doc 26625",
    "2.6 text.txt 2146",
    "2.8 image001.png 75065",
  ],
  "11507.emlx": ["REDACTED", "REDACTED"],
  "136153.partial.emlx": ["Excel Tabelle", "Lieben Gruß", "2 llylong_filename.xls 5632"],
  "207046.partial.emlx": ["Bericht", "Freundliche Grüße", "2 Tübingen.pdf 7040"],
  "229417.partial.emlx": ["sche Warnmeldung; Anhang", "Beim Lesen deiner E-mail", "2 dung_unbekannter_Art 7790"],
  "465622.partial.emlx": [
    "51委員会】7/10(月)研究会での講演のご依頼",
    "7月10日研究会ご講演者各位",
    "2 7.10_第2回研究会.pdf 153094",
  ],
};
const UNCLOSED = ["raw_email4.eml", "114895.partial.emlx"];

const paths = hasSharedData
  ? readdirSync(sharedData(), { recursive: true, encoding: "utf8" }).filter((path) =>
      /^(?!misread).*\.emlx?$/.test(path),
    )
  : [];
const sourceOf = (path: string) =>
  path.endsWith("x") ? emlxSource(sharedData(path)) : fromBytes(readFileSync(sharedData(path)));

describe.skipIf(!hasSharedData)("real messages", () => {
  it("are all listed", () => {
    expect(paths.map((path) => basename(path)).sort()).toEqual(Object.keys(EXPECTED).sort());
  });

  it.each(paths)("%s", async (path) => {
    const [subject, words = "", ...files] = EXPECTED[basename(path)]!;
    const { headers, text, attachments, warnings } = await readMessage(sourceOf(path));
    expect(Array.from(headers.subject).slice(-24).join("").trim()).toBe(subject);
    expect(headers.from).toHaveLength(1);
    expect(text).toEqual(words === "" ? "" : expect.stringContaining(words));
    expect(attachments.map(({ part, name, sizeBytes }) => `${part} ${name.slice(-20).trim()} ${sizeBytes}`)).toEqual(
      files,
    );
    expect(warnings).toEqual(UNCLOSED.includes(basename(path)) ? [expect.stringContaining("closing boundary")] : []);
    expect(await readText(sourceOf(path), 100)).toBe(text.slice(0, 100));
  });

  it("have the parts, numbers and bytes that an independent splitter finds", async () => {
    for (const path of paths.filter((name) => name.endsWith(".eml"))) {
      const leaves = new Map<InstanceType<typeof MimeNode>, Array<Buffer>>();
      for await (const piece of new Splitter({ ignoreEmbedded: true }).end(readFileSync(sharedData(path)))) {
        if (piece.type === "node" && !piece.multipart) leaves.set(piece, []);
        if (piece.type === "body") leaves.get(piece.node)?.push(piece.value);
      }
      for (const [node, chunks] of leaves) {
        const number = (node.partNr || []).filter((step) => step !== "TEXT").join(".") || "1";
        const expected = await buffer(node.getDecoder().end(Buffer.concat(chunks)));
        expect((await partOf(sourceOf(path), number))?.equals(expected), `${path} ${number}`).toBe(true);
      }
    }
  });
});
