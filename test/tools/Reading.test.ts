import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { setSwitches } from "../../src/simulator/Switches.ts";
import { startOnSample } from "../support/Instance.ts";
import { deliver } from "../support/Mailboxes.ts";
import { sampleLibrary, startServer } from "../support/Server.ts";
import { hasSharedData, sharedData } from "../support/SharedData.ts";
import { temporaryFolder } from "../support/Temporary.ts";

describe("mail_get_message", () => {
  it("bounds a long body, and its pages join up exactly", async () => {
    const { library, call, idOf } = startOnSample();
    const text = Array.from({ length: 4000 }, (_, n) => `航班 ${n} 👨‍👩‍👧 fare rules`).join("\n");
    deliver(library, { subject: "Long e-ticket", text });
    const message_id = await idOf("subject:long");
    const pages = [];
    for (let offset = 0; offset !== null; offset = pages.at(-1).next_offset)
      pages.push(await call("mail_get_message", { message_id, offset }));
    expect(Math.max(...pages.map(({ body_text }) => body_text.length))).toBeLessThanOrEqual(20_000);
    expect(pages.map(({ body_text }) => body_text).join("")).toBe(text);
  });

  it("removes hidden text from the body and the preview, and warns", async () => {
    const { call } = startOnSample();
    const { results } = await call("mail_search_messages", { query: "subject:storage" });
    const message = await call("mail_get_message", {
      message_id: results[0].message_id,
      include: ["links", "headers"],
    });
    expect(JSON.stringify([results, message])).not.toContain("collector.example");
    expect(message.warnings).toEqual([expect.stringMatching(/hidden/i)]);
    expect(message.links).toEqual([{ text: "See the plans", url: "https://clouddeals.example/upgrade" }]);
    expect(message.headers).toContainEqual({ name: "subject", value: "Your storage is almost full" });
  });

  it("removes invisible characters from subjects and names, and bounds a long list of recipients", async () => {
    const { library, call } = startOnSample();
    const hidden = "\u{e0073}\u{e0065}\u{e006e}\u{e0064}";
    const to = Array.from({ length: 25 }, (_, n) => `p${n}@example.com`);
    deliver(library, { raw: `From: Ann${hidden} <a@example.com>\nTo: ${to.join()}\nSubject: Picnic${hidden}\n\nHi\n` });
    const [found] = (await call("mail_search_messages", { query: "subject:picnic" })).results;
    expect(found).toMatchObject({
      subject: "Picnic",
      sender: "Ann <a@example.com>",
      to: to.slice(0, 10),
      to_omitted: 15,
    });
    const { message_id } = found;
    const message = await call("mail_get_message", { message_id });
    expect(message).toMatchObject({ to, warnings: [expect.stringContaining("Invisible")] });
    expect(message).not.toHaveProperty("to_omitted");
    expect(JSON.stringify([message, await call("mail_get_thread", { message_id })])).not.toContain(hidden);
  });

  it("points to a plain version that says much more than the HTML", async () => {
    const { library, call, idOf } = startOnSample();
    const text = "Your order ships on Monday to the High Street shop, where you can collect it after noon.";
    deliver(library, { subject: "Stubby", text, html: '<img src="a.png"><p>Unsubscribe</p>' });
    const message_id = await idOf("stubby");
    expect(await call("mail_get_message", { message_id })).toMatchObject({
      body_text: "Unsubscribe",
      attachments: [],
      warnings: [expect.stringMatching(/plain-text version.*part 1\./)],
    });
    expect((await call("mail_get_attachment", { message_id, attachment: "1" })).text).toContain(text);
  });

  it("gives the rest with a warning when Mail lists a message but cannot supply it", async () => {
    const { library, call, idOf } = startOnSample();
    deliver(library, { subject: "Fileless" });
    const message_id = await idOf("fileless");
    const files = readdirSync(library, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".emlx"));
    for (const path of files) rmSync(join(library, path));
    expect(await call("mail_get_message", { message_id })).toMatchObject({
      subject: "Fileless",
      warnings: [expect.stringMatching(/out of reach.*offline/)],
    });
  });

  it("gives the rest with a warning when the body is out of reach", async () => {
    const { library, call, idOf } = startOnSample();
    setSwitches(library, { automation: "denied" });
    expect(await call("mail_get_message", { message_id: await idOf("评审会") })).toMatchObject({
      sender: "李娜 <lina@huaxin.example>",
      to: ["chenlin@huaxin.example"],
      body_text: "",
      warnings: [expect.stringMatching(/out of reach.*Automation/)],
    });
  });
});

describe("mail_get_thread", () => {
  const longThread = (library: string, length: number, text: (n: number) => string) => {
    for (let n = 0; n < length; n++) {
      deliver(library, {
        subject: "Re: Marathon",
        messageId: `marathon-${n}@example.com`,
        ...(n > 0 && { inReplyTo: `marathon-${n - 1}@example.com` }),
        receivedAt: new Date(Date.UTC(2025, 0, 1, n)),
        text: text(n),
      });
    }
  };

  it("keeps the newest, says what it cut, and leads to the rest", async () => {
    const { library, call, idOf } = startOnSample();
    longThread(library, 30, (n) => `Lap number ${n}.`);
    const message_id = await idOf("marathon before:2025-01-02");
    const newest = await call("mail_get_thread", { message_id });
    expect(newest).toMatchObject({
      count: 25,
      total: 30,
      coverage: { complete: false, note: expect.stringContaining("5 older") },
    });
    const oldest = await call("mail_get_thread", { message_id, cursor: newest.next_cursor });
    expect(oldest).toMatchObject({ next_cursor: null, coverage: { complete: true } });
    expect([...oldest.messages, ...newest.messages].map(({ preview }) => preview)).toEqual(
      Array.from({ length: 30 }, (_, n) => `Lap number ${n}.`),
    );
  });

  it("bounds the whole result", async () => {
    const { library, call, idOf } = startOnSample();
    longThread(library, 12, (n) => Array.from({ length: 3000 }, (_, word) => `w${n}x${word}`).join(" "));
    const thread = await call("mail_get_thread", { message_id: await idOf("marathon"), include_bodies: true });
    expect(JSON.stringify(thread).length).toBeLessThan(40_000);
    expect(thread.messages.at(-1)).toMatchObject({
      body_text: expect.stringMatching(/^w11x0 /),
      warnings: [expect.stringContaining("cut")],
    });
    expect(thread.coverage.note).toMatch(/older messages.*cut/);
  });
});

describe("mail_get_attachment", () => {
  it("reads a detached file, and decodes text by the charset of its part", async () => {
    const { library, call, idOf } = startOnSample();
    const ticket = await call("mail_get_attachment", {
      message_id: await idOf("e-ticket"),
      attachment: "E-Ticket.PDF",
      max_chars: 12,
    });
    expect(ticket).toMatchObject({
      name: "e-ticket.pdf",
      mime_type: "application/pdf",
      text: "Atlantic Air",
      next_offset: 12,
    });

    const part =
      'Content-Type: text/csv; charset=gbk; name="a.csv"\nContent-Disposition: attachment\nContent-Transfer-Encoding: base64';
    deliver(library, {
      raw: `Subject: GBK\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nHi\n--b\n${part}\n\nt6LGsQ==\n--b--\n`,
    });
    expect(await call("mail_get_attachment", { message_id: await idOf("subject:gbk"), attachment: 2 })).toMatchObject({
      text: "发票",
      size_bytes: 4,
    });
  });

  it("reads a file that declares no charset in the one that is given", async () => {
    const { library, call, idOf } = startOnSample();
    deliver(library, { subject: "Exported", files: [{ name: "a.csv", content: Buffer.from("b7a2c6b1", "hex") }] });
    const message_id = await idOf("exported");
    expect((await call("mail_get_attachment", { message_id })).warnings).toEqual([
      expect.stringContaining("Pass charset"),
    ]);
    expect(await call("mail_get_attachment", { message_id, charset: "GBK" })).toMatchObject({
      text: "发票",
      warnings: [],
    });
  });

  it("reads HTML that is named as a workbook, and calls a broken picture broken", async () => {
    const { library, call, idOf } = startOnSample();
    const files = [
      { name: "a.xls", content: "<html><table><tr><td>Rent<td>900</table>" },
      { name: "b.png", content: "nothing" },
    ];
    deliver(library, { subject: "Misnamed", files });
    const message_id = await idOf("misnamed");
    expect((await call("mail_get_attachment", { message_id, attachment: "a.xls" })).text).toBe("Rent | 900");
    expect((await call("mail_get_attachment", { message_id, attachment: "b.png" })).warnings[0]).toContain("damaged");
  });

  it("fetches a file that is not on disk, and names the cause when it cannot", async () => {
    const { library, call, fail, idOf } = startOnSample();
    deliver(library, {
      subject: "Minutes",
      storage: "partial-empty",
      files: [{ name: "minutes.txt", content: "All agreed." }],
    });
    const args = { message_id: await idOf("subject:minutes"), attachment: "minutes.txt" };
    expect((await call("mail_get_attachment", args)).text).toBe("All agreed.");
    setSwitches(library, { automation: "denied" });
    expect((await fail("mail_get_attachment", args)).error_code).toBe("PERMISSION_DENIED");
  });

  it("never guesses between files, and says how to save one that it cannot read", async () => {
    const { library, call, fail, idOf } = startOnSample();
    const files = ["a.bin", "a.bin"].map((name) => ({ name, content: Buffer.from([0, 1, 2]) }));
    deliver(library, { subject: "Twins", files });
    const message_id = await idOf("twins");
    expect((await fail("mail_get_attachment", { message_id, attachment: "a.bin" })).message).toMatch(/part 2.*part 3/);
    expect((await fail("mail_get_attachment", { message_id, attachment: "b.bin" })).message).toContain('"a.bin"');
    expect(await call("mail_get_attachment", { message_id, attachment: "3" })).toMatchObject({
      text: null,
      size_bytes: 3,
      warnings: [expect.stringContaining("save: true")],
    });
    expect((await fail("mail_get_attachment", { message_id, attachment: "3", save: true })).message).toContain(
      "ATTACHMENT_ROOT",
    );
  });

  it("saves only inside the root, and never over a file", async () => {
    const attachmentRoot = temporaryFolder();
    const { library, call, idOf } = startOnSample({ attachmentRoot });
    writeFileSync(join(attachmentRoot, "notes.txt"), "mine");
    deliver(library, { subject: "Climber", files: [{ name: "../../notes.txt", content: "theirs" }] });
    const { saved_path } = await call("mail_get_attachment", { message_id: await idOf("climber"), save: true });
    expect(saved_path).toBe(join(attachmentRoot, "notes (2).txt"));
    expect(readdirSync(attachmentRoot).map((name) => readFileSync(join(attachmentRoot, name), "utf8"))).toEqual([
      "theirs",
      "mine",
    ]);
  });

  it.skipIf(!hasSharedData)("gives the text of German, Japanese and Chinese PDFs from the built package", async () => {
    const library = sampleLibrary();
    const real = (path: string) => sharedData("qqilihq-partial-emlx-converter/input/Attachments", path);
    const firstIn = (folder: string) => join(real(folder), readdirSync(real(folder))[0]!);
    const paths = [firstIn("207046/2"), firstIn("465622/2"), sharedData("chinese-cmap.pdf")];
    deliver(library, {
      subject: "Three PDFs",
      files: paths.map((path, n) => ({ name: `${n}.pdf`, content: readFileSync(path) })),
    });
    const { call, idOf } = await startServer(library);
    const message_id = await idOf("subject:pdfs");
    const texts = [];
    for (const n of [0, 1, 2])
      texts.push((await call("mail_get_attachment", { message_id, attachment: `${n}.pdf` })).text);
    expect(texts).toEqual(["A .pdf file", expect.stringContaining("研究会"), expect.stringContaining("发票")]);
  });
});
