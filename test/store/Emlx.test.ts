import fc from "fast-check";
import { unzipSync } from "fflate";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { readHeaders, readMessage, readTextStart } from "../../src/mime/Message.ts";
import { emlxSource } from "../../src/store/Emlx.ts";
import { base64Part, bytesOf, multipart, part, partOf } from "../mime/Mail.ts";
import { temporaryFolder } from "../support/Temporary.ts";

const TRAILER = '<?xml version="1.0" encoding="UTF-8"?>\n<plist version="1.0">\n<dict/>\n</plist>\n';
const framed = (message: Buffer, count = message.length) => bytesOf(`${count}`.padEnd(10), "\n", message, TRAILER);

const folderWith = (files: Record<string, string | Buffer>): string => {
  const folder = temporaryFolder();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
};

const PARTIAL = "Messages/7.partial.emlx";
const partial = (message: Buffer, files: Record<string, string> = {}) =>
  emlxSource(join(folderWith({ [PARTIAL]: framed(message), ...files }), PARTIAL));
const detached = (type: string) => base64Part(type, "", "X-Apple-Content-Length: 770");
const withFile = multipart("mixed", [part("text/plain", "Hi"), detached('application/pdf; name="../../a.pdf"')]);

describe("framing", () => {
  it("gives exactly the message, whether the count is right, too high or too low", () => {
    const path = join(temporaryFolder(), "1.emlx");
    const piece = fc.oneof(
      fc.uint8Array(),
      fc.constantFrom("发票\n", "123\n", "x".repeat(70_000)),
      fc.constant(TRAILER),
    );
    fc.assert(
      fc.property(
        fc.array(piece, { maxLength: 5 }),
        fc.oneof(fc.constant(0), fc.integer({ min: -200, max: 200 })),
        fc.boolean(),
        (pieces, error, padded) => {
          const message = bytesOf("Subject: x\n\n", ...pieces);
          const count = Math.max(0, message.length + error);
          writeFileSync(path, padded ? framed(message, count) : bytesOf(`${count}\n`, message, TRAILER));
          const bytes = emlxSource(path).open();
          const found = Buffer.from(bytes.read(0, bytes.size));
          bytes.close();
          expect(found.equals(message)).toBe(true);
        },
      ),
      { seed: 8, numRuns: 300 },
    );
  });

  it("reads a file that is cut short, and says so", async () => {
    const folder = folderWith({ "1.emlx": "500\nSubject: x\n\nThe sta" });
    expect(await readMessage(emlxSource(join(folder, "1.emlx")))).toMatchObject({
      text: "The sta",
      warnings: ["The message's file is cut short."],
    });
  });

  it("rejects when there is no file", async () => {
    const source = emlxSource(join(temporaryFolder(), "1.emlx"));
    await expect(readMessage(source)).rejects.toMatchObject({ code: "ENOENT" });
    await expect(readHeaders(source)).rejects.toMatchObject({ code: "ENOENT" });
  });

  it("reads the parts of a file that is larger than its read buffer", async () => {
    const content = Buffer.alloc(300_000, "0123456");
    const source = partial(multipart("mixed", [base64Part("image/png", content), part("text/plain", "After")]));
    expect(await readMessage(source)).toMatchObject({ text: "After", attachments: [{ sizeBytes: content.length }] });
    expect((await partOf(source, "1"))?.equals(content)).toBe(true);
  });
});

describe("detached parts", () => {
  it("takes the one file in the part's folder, whatever its name", async () => {
    const source = partial(withFile, {
      "Attachments/7/2/.DS_Store": "x",
      "Attachments/7/2/Mail-Anhang.pdf": "content",
    });
    expect((await readMessage(source)).attachments).toMatchObject([{ part: "2", sizeBytes: 7 }]);
    expect(String(await partOf(source, "2"))).toBe("content");
  });

  it("decodes an .emlxpart", async () => {
    expect(String(await partOf(partial(withFile, { "Messages/7.2.emlxpart": "Y29udGVudA==\n" }), "2"))).toBe("content");
  });

  it("packs a bundle and follows no symbolic link", async () => {
    const folder = folderWith({
      [PARTIAL]: framed(withFile),
      "Attachments/7/2/a.pages/Data/x": "inner",
      secret: "key",
    });
    symlinkSync(join(folder, "secret"), join(folder, "Attachments/7/2/a.pages/link"));
    const found = await partOf(emlxSource(join(folder, PARTIAL)), "2");
    expect(unzipSync(found!)).toEqual({
      "a.pages/Data/x": new TextEncoder().encode("inner"),
    });
  });

  it("lists a file that is not on disk, with an estimate of its size", async () => {
    const source = partial(withFile);
    expect(await readMessage(source)).toMatchObject({
      text: "Hi",
      textNotOnDisk: false,
      attachments: [{ sizeBytes: 570 }],
      warnings: [],
    });
    expect(await partOf(source, "2")).toBeUndefined();
  });

  it("reads a single-part body that was detached without a marker", async () => {
    const source = partial(base64Part("text/html; charset=utf-8", ""), {
      "Attachments/7/1/Mail Attachment.html": "<p>你好</p>",
    });
    expect(await readMessage(source)).toMatchObject({ text: "你好", textNotOnDisk: false, attachments: [] });
  });

  it.each([
    ["a single part", part("text/plain", "")],
    ["a marked part", multipart("mixed", [detached("text/html")])],
    ["a body of which only the headers came", part("multipart/alternative; boundary=x", "")],
  ])("says when the text of %s is not on disk", async (_, message) => {
    const source = partial(message);
    expect(await readMessage(source)).toMatchObject({
      text: "",
      textNotOnDisk: true,
      warnings: [expect.stringContaining("on disk")],
    });
    expect(await readTextStart(source, 9)).toMatchObject({ text: "", textNotOnDisk: true });
  });

  it("shows the plain version when the HTML is not on disk", async () => {
    const source = partial(multipart("alternative", [part("text/plain", "Hi"), detached("text/html")]));
    expect(await readMessage(source)).toMatchObject({ text: "Hi", textNotOnDisk: false });
  });
});
