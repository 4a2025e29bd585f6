import { strToU8, zipSync } from "fflate";
import { describe, expect, it, vi } from "vitest";
import { docx, pdf, png } from "../../src/simulator/sample/Documents.ts";
import { holdLock, inIndex, setUp, toolsOver } from "./Harness.ts";

const file = (name: string, content: string | Uint8Array) => ({ name, content, type: "application/octet-stream" });

describe("the text of attachments", () => {
  it("is found in documents and containers, and a broken file is counted and harms nothing", async () => {
    const zipped = zipSync({ "inner.txt": strToU8("a pangolin, 12,800.00"), "broken.docx": strToU8("no zip") });
    const { search, subjects, call } = await toolsOver([
      {
        subject: "Contract",
        text: "See attached.",
        files: [file("logo.png", png()), file("terms.pdf", pdf(["Clause 8: liquidated damages"]))],
      },
      {
        subject: "合同",
        text: "请查收",
        storage: "partial",
        files: [file("合同.docx", docx(["違約金为合同总价的5%"]))],
      },
      { subject: "Bundle", files: [file("torn.pdf", "%PDF-1.4 torn"), file("outer.zip", zipped)] },
      { subject: "Talk", text: "What about damages?" },
    ]);
    expect(await search("liquidated damages")).toMatchObject({
      results: [{ subject: "Contract", matched_file: "terms.pdf", preview: "Clause 8: liquidated damages" }],
      coverage: { complete: true, note: null },
    });
    expect((await search("违约金")).results).toMatchObject([{ subject: "合同", matched_file: "合同.docx" }]);
    const [inner] = (await search("pangolin 12800 zeppelin", { sort: "relevance" })).results;
    expect(inner.matched_file).toBe("outer.zip/inner.txt");
    const read = await call("mail_get_attachment", { message_id: inner.message_id, attachment: inner.matched_file });
    expect(JSON.stringify(read)).toContain("pangolin");

    expect(await subjects("attachment:damages")).toEqual(["Contract"]);
    expect(await subjects("body:damages")).toEqual(["Talk"]);
    expect((await search("damages")).results[0].matched_file).toBeUndefined();
    expect((await search("zeppelin")).coverage.note).toMatch(/2 attachments could not be read/);
    expect((await search("zeppelin subject:contract")).coverage.note).toBeNull();
  });

  it("is read by a file's name, whatever type it was sent as", async () => {
    const { subjects } = await toolsOver([
      { subject: "Word", files: [{ name: "a.docx", content: docx(["pangolin"]), type: "image/png" }] },
      {
        subject: "Drawing",
        files: [{ name: "b.svg", content: "<svg><text>pangolin</text></svg>", type: "image/svg+xml" }],
      },
    ]);
    expect(await subjects("pangolin")).toEqual(["Drawing", "Word"]);
  });

  it("counts as unsearched in an attached message that Mail has not downloaded, until it has", async () => {
    const files = [{ name: "a.eml", content: "Subject: Inner\n\npangolin", type: "message/rfc822" }];
    const { library, ids, build, search } = await toolsOver([{ text: "See", files, storage: "partial-empty" }]);
    expect(await search("pangolin")).toMatchObject({ count: 0, coverage: { complete: false } });
    library.deliverBody(ids[0]!);
    await build();
    expect(await search("pangolin")).toMatchObject({ count: 1, coverage: { complete: true } });
  });

  it("keeps what cannot be read, encrypted mail too, from being changed for lacking a word", async () => {
    const { search, call } = await toolsOver([
      { subject: "Torn", files: [file("torn.pdf", "%PDF-1.4 torn")] },
      { subject: "Sealed", text: "-----BEGIN PGP MESSAGE-----\n\nhQEMA\n-----END PGP MESSAGE-----" },
      { subject: "Plain", text: "A picnic" },
    ]);
    expect((await search("invoice")).coverage.note).toMatch(/2 attachments could not be read.*encrypted/);
    expect(await call("mail_organize", { action: "delete", query: "-invoice" })).toMatchObject({
      sample: [{ subject: "Plain" }],
      coverage: { complete: false, note: expect.stringContaining("Left out 2 messages") },
    });
    expect(await call("mail_organize", { action: "delete", query: "picnic" })).toMatchObject({
      matched: 1,
      coverage: { complete: true },
    });
  });

  it("counts as unsearched while it waits, is read once, and is read when it arrives late", async () => {
    const { library, indexFolder, indexFile, server: open } = setUp();
    const files = [file("notes.txt", "pangolin")];
    const gone = library.addMessage({ subject: "early", text: "x", files: [...files, file("torn.docx", "torn")] });
    const late = library.addMessage({ subject: "late", text: "x", files, storage: "partial-empty" });

    const bodiesOnly = open({ indexAttachments: false });
    expect((await bodiesOnly.build()).state).toBe("ready");
    expect(await bodiesOnly.page("pangolin")).toMatchObject({ messages: [], coverage: { complete: true } });
    await expect(bodiesOnly.page("attachment:pangolin")).rejects.toMatchObject({
      message: expect.stringContaining("=bodies"),
    });
    await bodiesOnly.stop();

    const lock = holdLock(indexFolder);
    const server = open();
    expect(await server.status()).toMatchObject({
      state: "building",
      detail: expect.stringContaining("3 attachments"),
    });
    expect((await server.page("pangolin")).coverage).toEqual({
      complete: false,
      note: "The text of 3 attachments was not searched: the index is still being built.",
    });
    expect((await server.page("body:pangolin")).coverage.complete).toBe(true);
    lock.close();
    await vi.waitFor(async () => expect((await server.status()).state).toBe("ready"), { timeout: 30_000 });
    expect(await server.page("pangolin")).toMatchObject({
      messages: [{ subject: "early" }],
      coverage: {
        complete: false,
        note: expect.stringMatching(/1 attachment was not searched: Mail has not downloaded/),
      },
    });
    expect(await server.page("-pangolin", { selecting: true })).toMatchObject({
      messages: [],
      coverage: { complete: false },
    });
    expect(inIndex(indexFile, "SELECT number FROM waiting_files")).toEqual([late.id]);

    library.deliverBody(late.id, "partial");
    await vi.waitFor(async () => expect(await server.subjects("pangolin")).toHaveLength(2), { timeout: 30_000 });
    library.deleteMessage(gone.id);
    await server.build();
    expect(inIndex(indexFile, "SELECT count(*) FROM file_words WHERE file_words MATCH 'pangolin'")).toEqual([1]);
  });

  it("is found, with the body, in mail that was fetched for want of Mail's own copy, also after a rebuild", async () => {
    const { library, server: open } = setUp();
    const { id } = library.addMessage({
      subject: "remote",
      text: "overdue",
      files: [file("a.txt", "pangolin")],
      storage: "absent",
    });
    const server = open();
    await server.build();
    const { mailboxes } = await server.directory();
    const lacking = () => server.run((search) => search.lacking(mailboxes, 10));
    const [message] = await lacking();
    await server.run(({ keepFetched }) => keepFetched(message!, library.source(id)!));
    expect([await server.subjects("overdue"), await lacking()]).toEqual([["remote"], []]);
    await server.build(true);
    expect(await server.page("overdue pangolin")).toMatchObject({
      messages: [{ number: id }],
      coverage: { complete: true },
    });
  });
});
