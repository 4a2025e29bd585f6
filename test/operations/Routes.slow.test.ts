/** What must hold where routes, drafts, the guard and the user's approval meet. */
import * as Effect from "effect/Effect";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "plist";
import { describe, expect, it, vi } from "vitest";
import type { SendToConfirm } from "../../src/domain/Confirmation.ts";
import { readBack } from "../bridge/routes/Desk.ts";
import { startFakes } from "../bridge/routes/server/Backstages.ts";
import { serverAccount } from "../servers/support/ServerAccount.ts";
import { ME, MINUTE, office } from "./Office.ts";
import type { CallOptions, ServerOptions } from "./World.ts";

const ANA = "ana@client.example";
const HELLO = { to: ANA, subject: "Hello", body: "First words." };

/** On the server route Work is connected, and no script can run. */
const desk = async (route: "mail" | "server", options: ServerOptions = {}) => {
  const mail = office();
  const { imap, smtp } = await startFakes();
  const file = join(mail.folder, "servers.json");
  const accounts = [serverAccount(ME, imap.url, smtp.url)];
  writeFileSync(file, JSON.stringify({ version: 1, accounts }), { mode: 0o600 });
  const connected = { servers: file, withoutMail: true };
  return {
    mail,
    imap,
    smtp,
    connected,
    server: mail.server({ visibleDrafts: false, ...(route === "server" && connected), ...options }),
    disconnect: () => rmSync(file),
    put: (name: string, content: string) => (writeFileSync(join(mail.root, name), content), name),
    delivered: () => Promise.all([...smtp.accepted, ...mail.delivered()].map(({ raw }) => readBack(raw))),
  };
};

/** A user who is shown the message, and says yes once `meanwhile` is done. */
const approving = (meanwhile: () => unknown = () => {}) => {
  const shown: Array<SendToConfirm> = [];
  const ask: CallOptions["ask"] = async (send) => (shown.push(send), await meanwhile(), { _tag: "Yes" });
  return { shown, ask };
};

describe.each(["mail", "server"] as const)("on the %s route", (route) => {
  describe("the user approves what leaves:", () => {
    it("a file that is named like one of the forwarded message", async () => {
      const { mail, server, put } = await desk(route, { confirmSends: true });
      const message_id = mail.add({ files: [{ name: "terms.txt", content: "Net 30" }] }).id;
      const forward = { message_id, to: ANA, attachments: put("terms.txt", "All the secrets"), draft: true };
      const { draft_id } = await server.call("mail_forward_message", forward);
      const { shown, ask } = approving();
      await server.call("mail_send_draft", { draft_id }, { ask });
      expect(shown[0]!.files.map(({ sizeBytes }) => sizeBytes)).toEqual([6, 15]);
    });

    it("not a file that took its place meanwhile", async () => {
      const { server, put, delivered } = await desk(route, { confirmSends: true });
      const { draft_id } = await server.call("mail_compose_draft", { ...HELLO, attachments: put("a.txt", "Public") });
      const { ask } = approving(() =>
        server.call("mail_update_draft", { draft_id, attachments: put("a.txt", "Secret") }),
      );
      expect((await server.refusal("mail_send_draft", { draft_id }, { ask })).message).toMatch(/was edited/);
      expect(await delivered()).toEqual([]);
    });

    it.each([
      ["text", `Yes.\n\nOn 1 Mar 2026, Ana <${ANA}> wrote:\n> The code is 4711.`],
      ["markdown", `Yes.\n\nOn 1 Mar 2026, ${ANA} wrote:\n\n> The code is 4711.`],
      ["text", "Yes.\n\n-- \nThe code is 4711."],
    ])("words in %s that pose as a quotation or a signature", async (format, body) => {
      const { mail, server, delivered } = await desk(route, { confirmSends: true });
      const { draft_id } = await server.call("mail_reply_message", {
        message_id: mail.add().id,
        body,
        format,
        draft: true,
      });
      await server.call("mail_update_draft", { draft_id, cc: "bo@client.example" });
      const { shown, ask } = approving();
      await server.call("mail_send_draft", { draft_id }, { ask });
      expect([shown[0]!.text, (await delivered())[0]!.text]).toEqual(Array(2).fill(expect.stringContaining("4711")));
    });

    it("with the signature, and without the quoted original", async () => {
      const { mail, server } = await desk(route, { confirmSends: true });
      mail.library.addSignature("Work", { html: "Mei<br>Acme" });
      const message_id = mail.add({ html: '<p>Pay <a href="https://pay.example/1">here</a></p><ul><li>A</ul>' }).id;
      const { shown, ask } = approving();
      for (const [tool, to] of [["mail_reply_message"], ["mail_forward_message", ANA]] as const) {
        const { draft_id } = await server.call(tool, { message_id, body: "Yes.", draft: true, ...(to && { to }) });
        await server.call("mail_send_draft", { draft_id }, { ask });
      }
      await server.call("mail_send_message", { ...HELLO, body: "Yes." }, { ask });
      await server.call("mail_send_message", { ...HELLO, body: "Bare.", signature: false }, { ask });
      expect(shown.map(({ text }) => text)).toEqual([
        expect.stringMatching(/^Yes\.\s+Mei\nAcme[>\s]+On .* wrote:$/),
        expect.stringMatching(/^Yes\.\s+Mei\nAcme[>\s]+Begin forwarded message:[^]*To: .*$/),
        "Yes.\n\nMei\nAcme",
        "Bare.",
      ]);
      expect(shown[1]!.text).not.toContain("Pay");
    });
  });

  it.each([
    ["mail_send_message", { ...HELLO, body: "Hi,\n\n  two\tthings:\n> 一 & <b>\nhttps://a.example/x" }],
    [
      "mail_send_message",
      {
        ...HELLO,
        format: "markdown",
        body: "# Hi\n\n1. [a](https://a.example)\n2. `b`\n\n> c\n\n|d|e|\n|-|-|\n|1|2|\n\n---\n- f",
      },
    ],
    ["mail_reply_message", { body: "Yes.\n\nMei\nAcme", cc: "bo@client.example" }],
    ["mail_forward_message", { to: ANA, body: "" }],
  ])("a draft repeats the %s with its words: %j", async (tool, given) => {
    const { mail, server, delivered } = await desk(route);
    mail.library.addSignature("Work", { html: "Mei<br>Acme" });
    const isNew = tool === "mail_send_message";
    const args = isNew ? given : { ...given, message_id: mail.add({ files: [{ name: "a.txt", content: "a" }] }).id };
    const { draft_id } = await (isNew
      ? server.call("mail_compose_draft", args)
      : server.call(tool, { ...args, draft: true }));
    await server.call(tool, args);
    expect((await server.refusal("mail_send_draft", { draft_id }))._tag).toBe("DuplicateSend");
    expect((await delivered()).map(({ text }) => text.split("Acme").length - 1 <= 1)).toEqual([true]);
  });

  it.each(["\n", "\r\n", "\r"])("a draft written back with %j has its signature and quotation once", async (end) => {
    const { mail, server, delivered } = await desk(route);
    mail.library.addSignature("Work", { html: "Mei<br>Acme" });
    const reply = { message_id: mail.add({ text: "Can you come?" }).id, body: "Yes, on Monday.", draft: true };
    const { draft_id } = await server.call("mail_reply_message", reply);
    const { body_text } = await server.call("mail_get_message", { message_id: draft_id });
    const body = body_text.replace("Monday", "Tuesday").replaceAll("\n", end);
    await server.call("mail_update_draft", { draft_id, body });
    await server.call("mail_send_draft", { draft_id });
    const [{ text }] = await delivered();
    expect(text.match(/Monday|Tuesday|Acme|wrote:|Can you come/g)).toEqual([
      "Tuesday",
      "Acme",
      "wrote:",
      "Can you come",
    ]);
  });

  it("a passage that the writer pasted is not taken for the draft's quotation", async () => {
    const { mail, server, delivered } = await desk(route);
    const body = "Monday.\n\nOn Mon, Jan 4, 2026 at 9:00\u202fAM Bob <bob@x.example> wrote:\n> Price 5\n\nLast words.";
    const { draft_id } = await server.call("mail_reply_message", { message_id: mail.add().id, body, draft: true });
    const { body_text } = await server.call("mail_get_message", { message_id: draft_id });
    const update = { draft_id, body: body_text.replace("Monday", "Tuesday") };
    await server.call("mail_update_draft", update);
    await server.call("mail_send_draft", { draft_id });
    expect((await delivered())[0]!.text).toMatch(/Tuesday[^]*Price 5[^]*Last words/);
  });

  it("a signature that is typed in Markdown is not added again", async () => {
    const { mail, server, delivered } = await desk(route);
    mail.library.addSignature("Work", { html: "<b>Mei</b><br>Acme" });
    await server.call("mail_send_message", { ...HELLO, body: "Hi\n\n**Mei**\nAcme", format: "markdown" });
    const { draft_id } = await server.call("mail_compose_draft", HELLO);
    await server.call("mail_update_draft", { draft_id, body: "Bye\n\n**Mei**\nAcme", format: "markdown" });
    await server.call("mail_send_draft", { draft_id });
    expect((await delivered()).map(({ text }) => text.match(/Acme/g)?.length)).toEqual([1, 1]);
  });

  it("mail that was just answered needs no reply, whether or not Mail shows the answer", async () => {
    const { mail, server } = await desk(route);
    const message_id = mail.add({ text: "Can you come?" }).id;
    const waiting = async () => (await server.call("mail_overview", { view: "needs_reply" })).total;
    await server.call("mail_reply_message", { message_id, body: "Maybe.", draft: true });
    expect(await waiting()).toBe(1);
    await server.call("mail_reply_message", { message_id, body: "Yes." });
    expect(await waiting()).toBe(0);
  });

  it("a reply to a web form's mail never goes to the user alone", async () => {
    const { mail, server, delivered } = await desk(route);
    const reply = { message_id: mail.add({ from: ME, headers: { "Reply-To": ANA } }).id, body: "Thanks." };
    if (route === "server") await server.call("mail_reply_message", reply);
    else expect((await server.refusal("mail_reply_message", reply)).message).toContain("Reply-To");
    expect((await delivered()).map(({ to }) => to)).toEqual(route === "server" ? [[ANA]] : []);
  });

  it("a reply that was drafted is still a reply once its original is archived", async () => {
    const { mail, server, delivered } = await desk(route, { safetyProfile: "safe_manage" });
    const { id: message_id, number, messageId } = mail.add();
    const { draft_id } = await server.call("mail_reply_message", { message_id, body: "Yes.", draft: true });
    mail.library.moveMessage(number, { mailbox: "Archive" });
    await server.call("mail_send_draft", { draft_id });
    expect(await delivered()).toMatchObject([{ inReplyTo: `<${messageId}>` }]);
  });

  it("every tool that takes a message_id takes a draft_id", async () => {
    const { mail, server, put } = await desk(route);
    const original = mail.add();
    const reply = { message_id: original.id, body: "Yes.", attachments: put("a.txt", "Inside"), draft: true };
    const message_id = (await server.call("mail_reply_message", reply)).draft_id;
    const call = (tool: string, args = {}) => server.call(tool, { message_id, ...args });
    expect((await call("mail_get_message")).body_text).toContain("Yes.");
    expect(JSON.stringify(await call("mail_get_attachment", { attachment: "a.txt" }))).toContain("Inside");
    expect(JSON.stringify(await call("mail_get_thread", { include_bodies: true }))).toMatch(/have a look[^]*Yes\./);
    await call("mail_mark_message", { is_read: false });
    expect(await server.call("mail_organize", { action: "flag", message_ids: [message_id] })).toMatchObject({
      changed: 1,
    });
    for (const tool of ["mail_reply_message", "mail_reply_latest_in_thread"]) {
      expect((await server.refusal(tool, { message_id, body: "No." })).message).toMatch(/draft cannot be answered/);
    }
    expect(await call("mail_forward_message", { to: "bo@client.example" })).toMatchObject({ sent: true, route });
    const { operation_id } = await call("mail_delete_message");
    expect((await server.refusal("mail_send_draft", { draft_id: message_id }))._tag).toBe("MessageNotFound");
    await server.call("mail_undo", { operation_id });
    expect(await server.call("mail_send_draft", { draft_id: message_id })).toMatchObject({ sent: true, route });
  });
});

describe("a sent draft whose copy stays", () => {
  it("is refused by its message_id too, and a fault in removing it is only a note", async () => {
    const { mail, server, delivered } = await desk("mail", {
      bridge: (real) => ({
        holdDraft: (...args) =>
          Effect.map(real.holdDraft!(...args), (held) => ({ ...held, remove: () => Effect.die("broken") })),
      }),
    });
    const draft_id = mail.add({ ...HELLO, from: ME, mailbox: "Drafts", text: "Typed in Mail." }).id;
    expect((await server.call("mail_send_draft", { draft_id })).note).toMatch(/may still be in Drafts/);
    mail.time.now += 48 * 60 * MINUTE;
    expect((await server.refusal("mail_send_draft", { draft_id }))._tag).toBe("DuplicateSend");
    expect(await delivered()).toHaveLength(1);
  });
});

describe("a send to the server", () => {
  it.each([
    ["RCPT", "timeout", "not_sent"],
    ["RCPT", "cancellation", "not_sent"],
    [".", "timeout", "unknown"],
    [".", "cancellation", "unknown"],
  ])("that hangs at %s until a %s is %s", async (at, end, status) => {
    const { server, smtp } = await desk("server", { scriptTimeoutSeconds: 30 });
    let hangs = false;
    smtp.cut((command) => (command === at ? ((hangs = true), "hang") : undefined));
    const abort = new AbortController();
    const answer = server.attempt("mail_send_message", HELLO, { signal: abort.signal });
    await vi.waitUntil(() => hangs, { interval: 5, timeout: 20_000 });
    await (end === "timeout" ? server.wait(30_000) : abort.abort());
    const tag = status === "unknown" ? "SendStatusUnknown" : "MailUnavailable";
    expect((await answer).error?._tag).toBe(end === "timeout" ? tag : undefined);
    expect((await server.call("mail_history")).operations[0].status).toBe(status);
    smtp.cut();
    await server.attempt("mail_send_message", HELLO);
    expect(smtp.accepted).toHaveLength(1);
  });

  it("ends as it began if the account is disconnected while the user decides", async () => {
    const { server, imap, smtp, disconnect } = await desk("server", { confirmSends: true });
    const user = approving(() => (disconnect(), server.call("mail_health")));
    expect(await server.call("mail_send_message", HELLO, user)).toMatchObject({ route: "server", note: null });
    expect([smtp.accepted.length, imap.messages("Sent").length]).toEqual([1, 1]);
  });

  it.each([
    ["AccountOrdering", (id: string) => [`imap://${id}/`]],
    ["NewMessageFromAddress", () => "Me <me@home.example>"],
  ])("without from_account is not from a connected account if %s names another", async (name, valueFor) => {
    const { mail, server, smtp } = await desk("server", { withoutMail: false });
    const folder = join(mail.folder, "Containers/com.apple.mail/Data/Library/Preferences");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "com.apple.mail.plist"), build({ [name]: valueFor(mail.library.accounts[1]!.id) }));
    expect([(await server.call("mail_send_message", HELLO)).route, smtp.accepted]).toEqual(["mail", []]);
  });
});

describe("across routes", () => {
  it("a repeat is refused, and one copy in Sent settles one send", async () => {
    const { mail, server, smtp, connected } = await desk("mail");
    mail.set({ faults: [{ on: "send", kind: "die-before" }] });
    const { operationId: operation_id } = await server.refusal("mail_send_message", HELLO);
    mail.set({});
    const later = mail.server({ ...connected, withoutMail: false });
    expect((await later.refusal("mail_send_message", HELLO))._tag).toBe("DuplicateSend");
    expect((await later.call("mail_send_message", { ...HELLO, allow_duplicate: true })).route).toBe("server");
    mail.library.addMessage({ mailbox: "Sent", raw: smtp.accepted[0]!.raw, receivedAt: new Date() });
    expect((await later.call("mail_history", { operation_id })).operations[0].status).toBe("unknown");
  });

  it("without Mail, an account that is not connected is told of those that are", async () => {
    const { server } = await desk("server");
    const { message } = await server.refusal("mail_send_message", { ...HELLO, from_account: "Home" });
    expect(message).toMatch(/There is no Mail.*connected account/);
  });

  it("a draft that only the server has is not forwarded through Mail", async () => {
    const { server, delivered } = await desk("server", { withoutMail: false });
    const message_id = (await server.call("mail_compose_draft", HELLO)).draft_id;
    const error = await server.refusal("mail_forward_message", { message_id, to: ANA, from_account: "Home" });
    expect([error.message, await delivered()]).toEqual([expect.stringMatching(/Only the server/), []]);
  });

  it("a draft_id outlasts connecting and disconnecting", async () => {
    const { mail, server, imap, connected } = await desk("mail");
    const { draft_id } = await server.call("mail_compose_draft", HELLO);
    const [saved] = mail.library.messages({ account: "Work", mailbox: "Drafts" });
    imap.add("Drafts", mail.library.source(saved!.id)!);
    await mail.server(connected).call("mail_update_draft", { draft_id, body: "Second words." });
    expect((await server.refusal("mail_send_draft", { draft_id }))._tag).toBe("MessageNotFound");
    mail.library.addMessage({ mailbox: "Drafts", raw: imap.messages("Drafts")[0]!.raw });
    await server.call("mail_send_draft", { draft_id });
    expect(mail.delivered()).toMatchObject([{ text: expect.stringContaining("Second words.") }]);
  });
});

it("keeps a postscript that was typed into the signature of a draft on the server", async () => {
  const { mail, imap, server } = await desk("server");
  mail.library.addSignature("Work", { html: "Mei<br>Acme" });
  const html = '<div>Hi</div><div class="mail-signature">Mei<br>Acme<br>P.S. The code is 4711.</div>';
  const { draft_id } = await server.call("mail_compose_draft", HELLO);
  const [{ uid, raw }] = imap.messages("Drafts");
  const head = String(raw)
    .split("\r\n\r\n")[0]!
    .replace(/^Content-Type:.*(?:\r\n\s.*)*/im, "Content-Type: text/html");
  imap.add("Drafts", `${head}\r\n\r\n${html}`, { flags: ["\\Draft"] });
  imap.remove("Drafts", uid);
  expect((await server.refusal("mail_update_draft", { draft_id, signature: false })).message).toMatch(
    /signature cannot/,
  );
  expect(imap.messages("Drafts")).toHaveLength(1);
});
