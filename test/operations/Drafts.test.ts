import * as Effect from "effect/Effect";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { forProfile } from "../../src/safety/SafetyPolicy.ts";
import { settleMail } from "../../src/simulator/Osascript.ts";
import type { Switches } from "../../src/simulator/Switches.ts";
import { ME, MINUTE, office } from "./Office.ts";
import type { ServerOptions } from "./World.ts";

const HELLO = { to: ["ana@client.example"], subject: "Hello", body: "First words." };

const desk = (options: ServerOptions = {}, switches: Switches = {}) => {
  const mail = office(switches);
  const server = mail.server({ visibleDrafts: false, ...options });
  const drafts = () => mail.library.messages({ account: "Work", mailbox: "Drafts" });
  const compose = async (args: object = HELLO): Promise<string> =>
    (await server.call("mail_compose_draft", args)).draft_id;
  const textOf = async (message_id: string) => (await server.call("mail_get_message", { message_id })).body_text;
  return { mail, server, drafts, compose, textOf };
};

describe("a draft_id", () => {
  it("lasts through an update, a restart and Mail's renumbering, and ends with the send", async () => {
    const { mail, server, drafts, compose } = desk({}, { draftRenumbering: true });
    const draft_id = await compose({ subject: "Hello", body: "First words." });
    settleMail(mail.folder);
    expect((await server.refusal("mail_send_draft", { draft_id })).message).toMatch(/no recipient/);
    expect(await server.call("mail_update_draft", { draft_id, to: HELLO.to })).toMatchObject({
      draft_id,
      to: HELLO.to,
      route: "mail",
    });
    settleMail(mail.folder);
    expect(drafts()).toHaveLength(1);

    const restarted = mail.server();
    expect((await restarted.call("mail_get_message", { message_id: draft_id })).body_text).toContain("First words.");
    expect(await restarted.call("mail_send_draft", { draft_id })).toMatchObject({ sent: true, draft_id: null });
    mail.time.now += 48 * 60 * MINUTE;
    expect((await restarted.refusal("mail_send_draft", { draft_id }))._tag).toBe("DuplicateSend");
    expect((await restarted.refusal("mail_get_message", { message_id: draft_id }))._tag).toBe("MessageNotFound");
    expect([mail.delivered().length, drafts()]).toEqual([1, []]);
  });

  it("of new mail stays that of new mail under a forward's subject, so a new body replaces all of the old", async () => {
    const { server, compose, textOf } = desk();
    const draft_id = await compose({ ...HELLO, subject: "Fwd: Notes", body: "See below.\n\n> The code is 4711." });
    await server.call("mail_update_draft", { draft_id, body: "Ask me for the code." });
    expect(await textOf(draft_id)).toBe("Ask me for the code.");
  });

  it("keeps two drafts with one subject and recipient apart", async () => {
    const { mail, drafts, compose, textOf } = desk();
    const [first, second] = [await compose(), await compose({ ...HELLO, body: "Other words." })];
    for (const { id } of drafts()) mail.library.editDraft(id, {});
    expect([await textOf(first), await textOf(second)]).toEqual([
      expect.stringContaining("First"),
      expect.stringContaining("Other"),
    ]);
  });

  it("does not pass to a like draft once its own is deleted", async () => {
    const { mail, server, drafts, compose } = desk();
    const draft_id = await compose();
    await server.call("mail_delete_message", { message_id: draft_id });
    const typed = mail.add({ ...HELLO, from: ME, mailbox: "Drafts", text: "The user's own.", receivedAt: new Date() });
    expect((await server.refusal("mail_send_draft", { draft_id }))._tag).toBe("MessageNotFound");
    mail.library.moveMessage(typed.number, { mailbox: "Projects" });
    await compose();
    mail.library.editDraft(drafts()[0]!.id, {});
    expect((await server.refusal("mail_send_draft", { draft_id }))._tag).toBe("MessageNotFound");
    expect(mail.delivered()).toEqual([]);
  });

  it("of a hidden account finds nothing", async () => {
    const { mail, compose } = desk();
    const draft_id = await compose();
    expect((await mail.server({ accounts: ["Home"] }).refusal("mail_send_draft", { draft_id }))._tag).toBe(
      "MessageNotFound",
    );
  });
});

describe("mail_update_draft", () => {
  it("moves an address between fields, clears a list, and refuses what is not a draft or not a change", async () => {
    const { mail, server, compose } = desk();
    const draft_id = await compose({ ...HELLO, to: "ana@client.example, bo@client.example", bcc: "cy@client.example" });
    expect(await server.call("mail_update_draft", { draft_id, cc: "Bo@client.example", bcc: [] })).toMatchObject({
      to: ["ana@client.example"],
      cc: ["Bo@client.example"],
      bcc: [],
    });
    expect((await server.refusal("mail_update_draft", { draft_id })).message).toMatch(/Nothing to change/);
    expect((await server.refusal("mail_update_draft", { draft_id: mail.add().id, body: "x" })).message).toMatch(
      /not in Drafts/,
    );
  });
});

describe("mail_send_draft", () => {
  it("sends the user's own edits, as a reply, under safe_manage", async () => {
    const { mail, server, drafts } = desk({ safetyProfile: "safe_manage" });
    const { id: message_id, messageId } = mail.add();
    const { draft_id } = await server.call("mail_reply_message", { message_id, body: "Yes.", draft: true });
    mail.library.editDraft(drafts()[0]!.id, { addText: "Dear Ana," });
    expect(await server.call("mail_send_draft", { draft_id })).toMatchObject({ sent: true });
    expect(mail.delivered()).toMatchObject([
      { inReplyTo: messageId, text: expect.stringMatching(/Dear Ana,[^]*Yes\./) },
    ]);
  });

  it("is no way round safe_manage, and leaves the draft as it is", async () => {
    const { mail, server, drafts, compose } = desk({ safetyProfile: "safe_manage" });
    const message_id = mail.add().id;
    writeFileSync(join(mail.root, "offer.txt"), "offer");
    const drafted = async (tool: string, args: object) =>
      (await server.call(tool, { message_id, body: "Here.", draft: true, ...args })).draft_id;
    const forward = await drafted("mail_forward_message", { to: "ana@client.example" });
    await server.call("mail_update_draft", { draft_id: forward, subject: "Re: Budget" });
    const kept = [
      [await drafted("mail_reply_message", { bcc: "thief@evil.example" }), /thief@evil.example is not in the thread/],
      [await drafted("mail_reply_message", { attachments: "offer.txt" }), /carries files/],
      [forward, /only replies/],
    ] as const;
    const newMail = await compose({ ...HELLO, subject: "Re: Budget" });
    const before = drafts();

    expect(await server.refusal("mail_send_draft", { draft_id: newMail })).toMatchObject({
      requiredProfile: "full_access",
    });
    for (const [draft_id, why] of kept) {
      expect(await server.call("mail_send_draft", { draft_id })).toMatchObject({
        sent: false,
        draft_id,
        note: expect.stringMatching(why),
      });
    }
    expect([mail.delivered(), drafts()]).toEqual([[], before]);
  });

  it("is no way round the duplicate guard", async () => {
    const { mail, server, drafts, compose } = desk();
    writeFileSync(join(mail.root, "offer.txt"), "offer");
    const message = { ...HELLO, body: "**First** words.", format: "markdown", attachments: "offer.txt" };
    await server.call("mail_send_message", message);
    const draft_id = await compose(message);
    expect([(await server.refusal("mail_send_draft", { draft_id }))._tag, drafts().length]).toEqual([
      "DuplicateSend",
      1,
    ]);
    await server.call("mail_send_draft", { draft_id, allow_duplicate: true });
    expect(mail.delivered()).toHaveLength(2);
  });

  it("takes the message_id of a draft that the user wrote, and keeps it when the outcome is unknown", async () => {
    const { mail, server, drafts } = desk({}, { faults: [{ on: "send", kind: "die-after" }] });
    const draft_id = mail.add({ ...HELLO, from: ME, mailbox: "Drafts", text: "Typed in Mail." }).id;
    expect((await server.refusal("mail_send_draft", { draft_id }))._tag).toBe("SendStatusUnknown");
    mail.time.now += 48 * 60 * MINUTE;
    expect((await server.refusal("mail_send_draft", { draft_id }))._tag).toBe("DuplicateSend");
    expect([mail.delivered(), drafts().length]).toMatchObject([
      [{ text: expect.stringContaining("Typed in Mail.") }],
      1,
    ]);
  });

  it("sends nothing if the draft is edited while a person decides", async () => {
    const edit = () => void mail.library.editDraft(drafts()[0]!.id, { addText: "Second thoughts." });
    const reviewSend = () => Effect.as(Effect.sync(edit), { _tag: "Send" } as const);
    const { mail, server, drafts, compose } = desk({ policy: { ...forProfile("full_access", "send"), reviewSend } });
    expect((await server.refusal("mail_send_draft", { draft_id: await compose() })).message).toMatch(/was edited/);
    expect([mail.delivered(), drafts().length]).toEqual([[], 1]);
  });
});
