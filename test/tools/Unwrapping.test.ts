import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { base64Part, bytesOf, multipart, part } from "../mime/Mail.ts";
import { zip } from "../mime/Wrappings.ts";
import { startInstance } from "../support/Instance.ts";
import { deliver } from "../support/Mailboxes.ts";
import { sampleLibrary } from "../support/Server.ts";
import { temporaryFolder } from "../support/Temporary.ts";

const begin = async (content: Buffer, more = {}) => {
  const [library, root] = [sampleLibrary(), temporaryFolder()];
  deliver(library, { raw: bytesOf("From: kim@vendor.example\r\nSubject: Parcel\r\n", content), ...more });
  const instance = startInstance(library, { index: false, attachmentRoot: root });
  return { ...instance, root, message_id: await instance.idOf("subject:parcel") };
};

it("reads and saves a file inside an archive, and parses it once for all its pages", async () => {
  const archive = zip({ "../docs/quote.txt": "Total 480 in all" });
  const { call, fail, root, message_id } = await begin(
    multipart("mixed", [part("text/plain", "Hello"), base64Part("application/zip; name=发票.zip", archive)]),
  );
  const attachment = "发票.zip/../docs/quote.txt";
  expect((await call("mail_get_attachment", { message_id })).text).toBe(`${attachment} (16 bytes)`);

  let parses = 0;
  const count = () => parses++;
  process.on("worker", count);
  onTestFinished(() => void process.off("worker", count));
  const first = await call("mail_get_attachment", { message_id, attachment, max_chars: 9 });
  expect(first).toMatchObject({
    name: "../docs/quote.txt",
    mime_type: "text/plain",
    size_bytes: 16,
    text: "Total 480",
  });
  expect((await call("mail_get_attachment", { message_id, attachment, offset: first.next_offset })).text).toBe(
    " in all",
  );
  expect(parses).toBe(1);

  expect((await fail("mail_get_attachment", { message_id, attachment: "2/other.txt", save: true })).message).toContain(
    "quote.txt",
  );
  const { saved_path } = await call("mail_get_attachment", { message_id, attachment, save: true });
  expect(readdirSync(root)).toEqual([basename(saved_path)]);
  expect(readFileSync(saved_path, "utf8")).toBe("Total 480 in all");
});

it.each([
  ["on disk", {}],
  ["through Mail", { storage: "absent" }],
])("reads a body that declares no character set in the one given, %s", async (how, more) => {
  const { call, fail, message_id } = await begin(base64Part("text/plain", Buffer.from("b7a2c6b1", "hex")), more);
  expect((await call("mail_get_message", { message_id })).warnings).toContainEqual(
    expect.stringContaining("Pass charset"),
  );
  expect(await call("mail_get_message", { message_id, charset: "GBK" })).toMatchObject({
    body_text: "发票",
    warnings: how === "on disk" ? [] : [expect.stringContaining(how)],
  });
  expect((await fail("mail_get_message", { message_id, charset: "chinese-ish" })).error_code).toBe("INVALID_INPUT");
});
