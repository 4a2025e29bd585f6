import { describe, expect, it } from "vitest";
import { openDatabase } from "../../src/platform/Sqlite.ts";
import { envelopeIndex } from "../../src/simulator/disk/Disk.ts";
import { holdLock, type Server, setUp } from "./Harness.ts";

const places = async (server: Server, query: string, selecting = false) =>
  (await server.page(query, { selecting })).messages.map(({ mailbox }) => `${mailbox.account.name}:${mailbox.path}`);

describe("search over the store", () => {
  it("never shows mail where it was before a move or a deletion", async () => {
    const { library, server: open } = setUp();
    const [moved, trashed, erased, marked] = ["moved", "trashed", "erased", "marked"].map(
      (subject) => library.addMessage({ subject, text: "quarterly figures" }).id,
    );
    const server = open();
    await server.build();
    expect(await server.subjects("figures in:inbox")).toHaveLength(4);

    library.moveMessage(moved!, { mailbox: "Archive" });
    library.moveMessage(trashed!, { mailbox: "Trash" });
    library.deleteMessage(erased!);
    library.setFlags(marked!, { deleted: true });
    expect(await server.page("figures", { countAll: true })).toMatchObject({
      messages: [{ subject: "moved", mailbox: { path: "Archive" } }],
      total: 1,
      coverage: { complete: true, note: null },
    });
    expect(await server.subjects("figures in:trash")).toEqual(["trashed"]);
  });

  it("shows a mail once, in the searched mailbox or else the inbox, but selects every copy", async () => {
    const { library, server: open } = setUp();
    library.addMailbox("Home", "Bills");
    const mail = { subject: "gas", messageId: "gas@x.example" };
    const { id } = library.addMessage({ ...mail, account: "Home", labels: ["Bills"], receivedAt: "2026-01-01" });
    library.addMessage({ ...mail, mailbox: "Archive", receivedAt: "2026-01-02" });
    const server = open();
    expect(await places(server, "gas")).toEqual(["Home:INBOX"]);
    expect(await places(server, "gas in:bills in:inbox")).toEqual(["Home:Bills"]);
    expect(await places(server, "gas -in:inbox")).toEqual(["Work:Archive"]);
    expect(await places(server, "gas", true)).toEqual(["Work:Archive", "Home:INBOX"]);
    library.removeLabel(id, "INBOX");
    expect(await places(server, "gas")).toEqual(["Home:Bills"]);
  });

  it("follows Mail when it dates a row anew or lists its files late", async () => {
    const { library, settings, server: open } = setUp();
    const { id } = library.addMessage({ subject: "first", text: "figures", receivedAt: "2026-01-01" });
    library.addMessage({ subject: "second", text: "figures", receivedAt: "2026-01-02" });
    const server = open();
    await server.build();
    expect(await server.subjects("figures OR filename:plan")).toEqual(["second", "first"]);

    const mail = openDatabase(envelopeIndex(`${settings.library}/Mail/V10`));
    mail.exec(`INSERT INTO attachments (message, attachment_id, name) VALUES (${id}, '2', 'plan.pdf')`);
    expect(await server.subjects("filename:plan")).toEqual(["first"]);
    mail.exec(`UPDATE messages SET date_received = date_received + 999999 WHERE ROWID = ${id}`);
    mail.close();
    expect(await server.subjects("figures")).toEqual(["first", "second"]);
  });

  it("searches headers alone when the index is off, and says so", async () => {
    const { library, server: open } = setUp();
    library.addMessage({ subject: "Rebudgeting", text: "a", receivedAt: "2026-01-02" });
    library.addMessage({ subject: "Lunch", text: "budget", receivedAt: "2026-01-01" });
    const server = open({ index: false });
    expect(await server.page("budget")).toMatchObject({
      messages: [{ subject: "Rebudgeting" }],
      coverage: { complete: false, note: expect.stringContaining("APPLE_MAIL_MCP_INDEX") },
    });
    expect((await server.page("subject:lunch")).coverage.complete).toBe(true);
    await expect(server.page("-body:budget")).rejects.toMatchObject({ _tag: "InvalidInput" });
    expect(await server.page("-budget", { selecting: true })).toMatchObject({
      messages: [],
      coverage: { complete: false, note: expect.stringContaining("Left out 1 message ") },
    });
    expect((await server.build()).state).toBe("off");
  });

  it("counts nothing outside the scope, in results, notes or status", async () => {
    const { library, server: open } = setUp();
    library.addMessage({ subject: "mine", text: "figures" });
    library.addMessage({ account: "Home", text: "figures" });
    library.addMessage({ account: "Home", text: "figures", storage: "absent" });
    const server = open();
    await server.build();
    const { scope } = await server.compile("account:work");
    expect(await server.page("figures account:work", { countAll: true })).toMatchObject({
      total: 1,
      coverage: { complete: true, note: null },
    });
    expect(await server.run(({ status }) => status(scope))).toEqual({
      state: "ready",
      indexed: 1,
      total: 1,
      detail: null,
    });
    expect((await server.page("figures")).coverage.note).toMatch(/headers of 1 message .*not stored/);
  });

  it("tells an address from one that only looks like it", async () => {
    const { library, server: open } = setUp();
    library.addMessage({ subject: "real", to: ["Anna <Anna@bank.example>"] });
    library.addMessage({ subject: "alike", to: ["Anna <anna@bänk.example>"] });
    const server = open();
    expect(await server.subjects("to:anna@bank.example")).toEqual(["real"]);
    expect(await server.subjects("to:anna@bänk.example")).toEqual(["alike"]);
    expect(await server.subjects("to:ánna@bank.example")).toEqual([]);
    expect(await server.subjects("to:bank")).toHaveLength(2);
  });

  it("leaves a very long new message to the indexer, and says that it was not searched", async () => {
    const { library, indexFolder, server: open } = setUp();
    library.addMessage({ subject: "long", text: "figures ".repeat(50_000) });
    library.addMessage({ subject: "short", text: "figures" });
    const lock = holdLock(indexFolder);
    const server = open();
    expect(await server.page("figures")).toMatchObject({
      messages: [{ subject: "short" }],
      coverage: { complete: false, note: expect.stringMatching(/1 message .*still being built/) },
    });
    lock.close();
    await server.build();
    expect(await server.subjects("figures")).toHaveLength(2);
  });

  it("narrows given rows by a filter", async () => {
    const { library, server: open } = setUp();
    const ids = ["figures", "lunch", "figures"].map((text) => library.addMessage({ text }).id);
    const server = open();
    const search = await server.compile("figures");
    expect((await server.run(({ matching }) => matching(search))).numbers).toEqual([ids[2], ids[0]]);
    expect((await server.run(({ matching }) => matching(search, ids.slice(0, 2)))).numbers).toEqual([ids[0]]);
  });

  it("previews visible text around a match however deep, and Mail's summary only without a file", async () => {
    const { library, server: open } = setUp();
    library.addMessage({
      html: '<p>Figures</p><p style="display:none">secret</p>',
      summary: "Figures secret",
      receivedAt: "2026-01-03",
    });
    library.addMessage({ text: `${"padding ".repeat(30_000)}late figures`, receivedAt: "2026-01-02" });
    library.addMessage({ text: "x", summary: "Figures in short", storage: "absent", receivedAt: "2026-01-01" });
    const server = open();
    await server.build();
    const [{ messages }, { filter }] = [await server.page("figures"), await server.compile("figures")];
    expect(await server.run(({ previews }) => previews(messages, filter))).toEqual([
      "Figures",
      expect.stringMatching(/^….*padding late figures$/),
      "Figures in short",
    ]);
    expect(await server.subjects("secret")).toEqual([]);
  });
});
