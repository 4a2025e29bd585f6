import * as Effect from "effect/Effect";
import { writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import type { MailBridgeShape } from "../../../../src/bridge/MailBridge.ts";
import { BO, CY, desk, namesOf } from "./Desk.ts";
import { draftAndSend } from "./DraftJob.ts";

const ORIGINAL = { text: "Hello,\nthe code is 4711.\nRegards", files: [{ name: "terms.txt", content: "Net 30" }] };

describe("through Mail", () => {
  it("a reply gains recipients, and nobody twice", async () => {
    const mail = desk();
    const message_id = mail.add({ cc: BO }).id;
    const added = { to: ["ana@client.example", CY], cc: BO, bcc: "boss@work.example" };
    await mail.call("mail_reply_message", { message_id, body: "Agreed.", reply_all: true, ...added });
    expect(mail.delivered()).toMatchObject([{ to: added.to, cc: [BO], bcc: [added.bcc] }]);
  });

  it("a draft of a reply is reworded, gains a cc and is sent", () => draftAndSend("reply", {}));

  it("Markdown becomes plain text above the signature of the account that Mail chooses", async () => {
    const mail = desk();
    mail.library.addSignature("Work", { html: "<b>Mei</b><br>Acme" });
    mail.library.addSignature("Home", { html: "Love, Mei" });
    const { note } = await mail.call("mail_compose_draft", {
      subject: "Plan",
      body: "**注意：**[pay](https://pay.example/abc)",
      format: "markdown",
    });
    expect(note).toContain("quotation");
    expect(mail.drafts().map(({ to, body }) => [to, body.trim()])).toEqual([
      [[], "注意：pay <https://pay.example/abc>\n\nMei\nAcme"],
    ]);
  });
});

describe("a host that wraps the bridge is obeyed", () => {
  const redacting = (real: MailBridgeShape): Partial<MailBridgeShape> => ({
    read: (message) =>
      Effect.map(real.read(message), (content) => ({
        ...content,
        text: content.text.replace("4711", "…"),
        attachments: [],
      })),
  });

  it.each([
    ["mail_reply_message", { body: "Noted." }],
    ["mail_forward_message", { to: CY }],
  ])("by %s, which refuses where Mail would quote the original itself", async (tool, args) => {
    const mail = desk({}, { bridge: redacting });
    await mail.call(tool, { message_id: mail.add(ORIGINAL).id, ...args });
    expect(mail.delivered()).toMatchObject([{ body: expect.stringContaining("the code is …"), files: [] }]);

    const message_id = mail.add({ ...ORIGINAL, subject: "Other" }).id;
    mail.set({ replyBodyIgnored: "paragraph-works" });
    await mail.refusal(tool, { message_id, ...args });
    mail.set({ replyBodyIgnored: "replaced-later" });
    await mail.refusal(tool, { message_id, ...args, draft: true });
    expect([mail.delivered().length, mail.drafts()]).toEqual([1, []]);
  });

  it("when it changes a file of a forward with no note", async () => {
    const stamping = (real: MailBridgeShape): Partial<MailBridgeShape> => ({
      stageAttachment: (...args) =>
        Effect.tap(real.stageAttachment(...args), (path) => Effect.sync(() => writeFileSync(path, "Stamped"))),
    });
    const mail = desk({}, { bridge: stamping });
    await mail.call("mail_forward_message", { message_id: mail.add(ORIGINAL).id, to: CY });
    const [sent] = mail.delivered();
    expect([namesOf(sent!), Buffer.from(sent!.files[0]!.content).toString()]).toEqual([["terms.txt"], "Stamped"]);
  });
});
