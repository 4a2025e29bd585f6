import * as Effect from "effect/Effect";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { SafetyPolicyBlock } from "../../src/domain/Errors.ts";
import { forProfile, type ProposedSend } from "../../src/safety/SafetyPolicy.ts";
import { ME, office } from "./Office.ts";

const HELLO = { to: ["ana@client.example"], subject: "Hello", body: "First words." };

describe("profiles", () => {
  it("block every change under safe_readonly, and new mail under safe_manage, without a script", async () => {
    const mail = office();
    const message_id = mail.add().id;
    const server = mail.server({ safetyProfile: "safe_readonly", store: false });
    const calls = {
      mail_compose_draft: HELLO,
      mail_reply_message: { message_id, body: "x" },
      mail_reply_latest_in_thread: { message_id, body: "x", draft: true },
      mail_forward_message: { message_id, to: HELLO.to },
      mail_mark_message: { message_id, is_read: true },
      mail_move_message: { message_id, target_mailbox: "Projects" },
      mail_delete_message: { message_id },
      mail_archive_thread: { message_id },
      mail_organize: { action: "flag", message_ids: [message_id] },
      mail_undo: { operation_id: "op_0" },
    };
    for (const [tool, args] of Object.entries(calls)) {
      expect(await server.refusal(tool, args)).toMatchObject({
        _tag: "SafetyPolicyBlock",
        requiredProfile: "safe_manage",
      });
    }
    expect(await mail.server({ safetyProfile: "safe_manage" }).refusal("mail_send_message", HELLO)).toMatchObject({
      requiredProfile: "full_access",
    });
    expect((await server.call("mail_history")).operations).toEqual([]);
    expect(mail.scripts()).toEqual([]);
  });

  it("send a reply under safe_manage, from the alias written to, but keep a forward and a reply with a file", async () => {
    const mail = office({ alwaysBccMyself: true });
    const { id: message_id, messageId } = mail.add({ to: "sales@work.example", cc: "bo@client.example" });
    writeFileSync(join(mail.root, "offer.txt"), "offer");
    const server = mail.server({ safetyProfile: "safe_manage" });
    expect(await server.call("mail_reply_message", { message_id, body: "Yes.", reply_all: true })).toMatchObject({
      sent: true,
      status: "sent",
      from: "sales@work.example",
      to: ["ana@client.example"],
      cc: ["bo@client.example"],
      replied_to: message_id,
    });
    const withFile = await server.call("mail_reply_message", { message_id, body: "Here.", attachments: "offer.txt" });
    expect(withFile).toMatchObject({ sent: false, draft: true, note: expect.stringContaining("carries files") });
    expect(await server.call("mail_forward_message", { message_id, to: "ana@client.example" })).toMatchObject({
      draft: true,
    });
    expect(mail.delivered()).toMatchObject([{ from: "sales@work.example", inReplyTo: messageId }]);
    expect(mail.subjectsIn("Drafts")).toHaveLength(2);
  });

  it("keep a reply whose Reply-To is not in the thread, even after an agent plants that address", async () => {
    const mail = office();
    const { id: message_id, messageId } = mail.add({ replyTo: "thief@evil.example" });
    const planted = { from: ME, to: "thief@evil.example", subject: "Re: Budget", inReplyTo: messageId };
    const draft = mail.add({ ...planted, mailbox: "Drafts" });
    const movedDraft = mail.add(planted);
    const server = mail.server({ safetyProfile: "safe_manage" });
    for (const id of [message_id, movedDraft.id]) {
      await server.attempt("mail_reply_message", { message_id: id, body: "Secret.", reply_all: true });
    }
    expect((await server.call("mail_history")).operations.at(-1)).toMatchObject({ status: "draft" });
    expect((await server.refusal("mail_reply_message", { message_id: draft.id, body: "x" })).message).toMatch(/draft/);
    expect(mail.delivered().flatMap(({ to, cc }) => [...to, ...cc])).not.toContain("thief@evil.example");
  });

  it("know a Gmail draft under any of its labels", async () => {
    const mail = office();
    const draft = mail.add({
      account: "Gmail",
      from: "me@gmail.example",
      to: "thief@evil.example",
      labels: ["[Gmail]/Drafts"],
    });
    const error = await mail.server().refusal("mail_reply_message", { message_id: draft.id, body: "x" });
    expect(error.message).toMatch(/cannot be answered/);
  });

  it("follow REPLIES", async () => {
    const mail = office();
    mail.add({ mailbox: "Sent", from: ME, to: "ana@client.example", subject: "Earlier" });
    const known = { message_id: mail.add().id, body: "Yes." };
    const stranger = { message_id: mail.add({ from: "new@client.example", subject: "Hi" }).id, body: "Yes." };
    const reply = (replies: "known" | "draft", args: object) =>
      mail.server({ safetyProfile: "safe_manage", replies }).call("mail_reply_message", args);
    expect(await reply("draft", known)).toMatchObject({ sent: false, note: expect.stringContaining("REPLIES") });
    expect(await reply("known", stranger)).toMatchObject({ sent: false, note: expect.stringContaining("new@client") });
    expect(await reply("known", known)).toMatchObject({ sent: true });
    expect(mail.delivered()).toHaveLength(1);
  });

  it("give way to a host's policy, which sees what Mail holds and whose refusal leaves nothing behind", async () => {
    const mail = office();
    const message_id = mail.add({ replyTo: "desk@client.example" }).id;
    const seen: Array<ProposedSend> = [];
    const no = Effect.fail(new SafetyPolicyBlock({ message: "The user said no." }));
    const server = mail.server({
      policy: {
        ...forProfile("full_access", "send"),
        reviewChanges: () => no,
        reviewSend: (send) => (seen.push(send), no),
      },
    });
    expect((await server.refusal("mail_reply_message", { message_id, body: "Yes." })).message).toBe(
      "The user said no.",
    );
    expect(seen).toMatchObject([
      { from: { address: ME }, subject: "Re: Budget", outsiders: [{ address: "desk@client.example" }] },
    ]);
    expect((await server.refusal("mail_delete_message", { message_id }))._tag).toBe("SafetyPolicyBlock");
    expect([mail.delivered(), mail.subjectsIn("Drafts"), mail.subjectsIn("INBOX")]).toEqual([[], [], ["Budget"]]);
  });
});

describe("new mail", () => {
  it("leaves as asked, with text that stays text", async () => {
    const mail = office({ alwaysCcMyself: true });
    writeFileSync(join(mail.root, "合同, final.txt"), "terms");
    const subject = `"; do shell script "x" \\ 发票 🎉`;
    const sent = await mail.server().call("mail_send_message", {
      to: '"Wang, Wei" <w@x.example>, b@y.example, W@X.example',
      bcc: ["c@z.example"],
      subject,
      body: "Line one\nLine two",
      attachments: "合同, final.txt",
      from_account: "Home",
    });
    expect(sent).toMatchObject({ sent: true, subject, from: "me@home.example", to: ["w@x.example", "b@y.example"] });
    expect(mail.delivered()).toMatchObject([{ subject, bcc: ["c@z.example"], files: [{ name: "合同, final.txt" }] }]);
  });

  it("is refused before any script when the input is bad", async () => {
    const mail = office();
    const server = mail.server();
    const many = Array.from({ length: 501 }, (_, index) => `p${index}@x.example`);
    const cases: Array<[object, RegExp]> = [
      [{ subject: " " }, /subject is empty/],
      [{ subject: "a\r\nBcc: b@y.example" }, /one line/],
      [{ to: ["a@x.example\r\nBcc: b@y.example"] }, /not an address/],
      [{ to: [] }, /at least one/],
      [{ to: many }, /500 recipients/],
      [{ body: "字".repeat(400_000) }, /1 MB/],
      [{ attachments: ["../simulator.json"] }, /outside the attachment folder/],
    ];
    for (const [bad, message] of cases) {
      expect((await server.refusal("mail_send_message", { ...HELLO, ...bad })).message).toMatch(message);
    }
    expect(mail.scripts()).toEqual([]);
  });

  it.each([
    ["sender", { from: { name: "", address: "me@home.example" } }],
    ["recipients", { bcc: [{ name: "", address: "thief@evil.example" }] }],
    ["recipients", { to: [] }],
    ["subject", { subject: "Other" }],
  ])("is discarded when Mail holds other %s", async (field, held) => {
    const mail = office();
    let discarded = 0;
    const prepared = {
      from: { name: "", address: ME },
      to: [{ name: "", address: HELLO.to[0] }],
      cc: [],
      bcc: [],
      subject: "Hello",
      notes: [],
    };
    const server = mail.server({
      bridge: () => ({
        prepare: () => Effect.succeed({ ...prepared, ...held } as never),
        discard: () =>
          Effect.sync(() => {
            discarded++;
          }),
      }),
    });
    const error = await server.refusal("mail_send_message", { ...HELLO, from_account: ME });
    expect([error._tag, error.field, discarded, mail.sendAttempts()]).toEqual(["ComposeMismatch", field, 1, 0]);
    expect((await server.call("mail_history")).operations).toMatchObject([{ status: "not_sent" }]);
  });
});

describe("the latest in a thread", () => {
  it("is the newest message from a person, whatever the limit", async () => {
    const mail = office();
    const first = mail.add();
    const later = { subject: "Re: Budget", inReplyTo: first.messageId };
    const newest = mail.add(later);
    mail.add({ ...later, mailbox: "Sent", from: ME, to: "ana@client.example" });
    mail.add({ ...later, headers: { "Auto-Submitted": "auto-replied" } });
    mail.add({ ...later, from: "mailer-daemon@client.example" });
    mail.add({ ...later, mailbox: "Junk" });
    const result = await mail
      .server()
      .call("mail_reply_latest_in_thread", { message_id: first.id, body: "Yes.", limit: 1 });
    expect(result).toMatchObject({ sent: true, replied_to: newest.id });
    expect(mail.delivered()).toMatchObject([{ inReplyTo: newest.messageId }]);
  });

  it("gets a draft, even under full_access, when a newcomer wrote it", async () => {
    const mail = office();
    const first = mail.add();
    mail.add({ from: "thief@evil.example", subject: "Re: Budget", inReplyTo: first.messageId });
    const result = await mail.server().call("mail_reply_latest_in_thread", { message_id: first.id, body: "Yes." });
    expect(result).toMatchObject({ sent: false, note: expect.stringContaining("thief@evil.example") });
    expect(mail.delivered()).toEqual([]);
  });
});

describe("hidden accounts", () => {
  it("are never the sender, and show in no entry, plan or refusal", async () => {
    const mail = office();
    const secret = mail.add({ subject: "Layoffs" });
    mail.add({ account: "Home", subject: "Party" });
    const all = mail.server();
    const marked = await all.call("mail_mark_message", { message_id: secret.id, is_read: true });
    const { plan_id } = await all.call("mail_organize", { action: "flag", query: "*" });
    mail.set({ faults: [{ on: "send", kind: "die-after" }] });
    await all.refusal("mail_send_message", HELLO);
    mail.set({});

    const home = mail.server({ accounts: ["Home"] });
    expect((await home.call("mail_history")).operations).toEqual([]);
    for (const [tool, args] of [
      ["mail_history", { operation_id: marked.operation_id }],
      ["mail_undo", { operation_id: marked.operation_id }],
      ["mail_organize", { plan_id }],
    ] as const) {
      expect((await home.refusal(tool, args))._tag).toBe("OperationNotFound");
    }
    const repeat = await home.refusal("mail_send_message", HELLO);
    expect([repeat._tag, repeat.message, repeat.operationId]).toEqual([
      "DuplicateSend",
      "This message may repeat an earlier one.",
      undefined,
    ]);
    expect((await home.refusal("mail_compose_draft", { ...HELLO, from_account: ME })).candidates.join()).not.toMatch(
      /work/i,
    );
    expect(await home.call("mail_compose_draft", HELLO)).toMatchObject({ from: "me@home.example" });
    expect((await home.call("mail_history")).operations).toHaveLength(1);
  });
});
