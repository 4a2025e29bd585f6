/** What Mail does after a script has acted, as docs/mail-scripting.md lists it. */
import { describe, expect, it } from "vitest";
import { BO, CY, desk, namesOf, timesIn } from "./Desk.ts";

const NEWS = { to: CY, subject: "News", body: "See you at ten." };
const FILES = [{ name: "terms.txt", content: "Net 30" }];

describe("a sent message", () => {
  it.each([
    [{ autosaveAfterSend: true }, 0],
    [{ draftStaysAfterSend: true, draftRenumbering: "sync" }, 0],
    [{ autosaveAfterSend: "despite-close" }, 1],
  ] as const)("leaves no copy in Drafts, or says that one may appear, with %j", async (switches, copies) => {
    const mail = desk(switches);
    const { note } = await mail.call("mail_reply_message", { message_id: mail.add().id, body: "Agreed." });
    expect([mail.drafts().length, note]).toEqual([copies, expect.stringContaining("may still appear in Drafts")]);
    expect(mail.subjectsIn("Sent")).toEqual(["Re: Budget"]);
  });

  it("is not mixed up with a message that is open, and has its files below the text", async () => {
    const mail = desk({ pushBindsOther: true });
    await mail.call("mail_compose_draft", { ...NEWS, to: BO, body: "Private" });
    const [open] = mail.windows();
    await mail.call("mail_send_message", { ...NEWS, attachments: ["报价.txt"] });
    expect(mail.delivered()).toMatchObject([{ to: [CY], filesAboveText: [], files: [{ name: "报价.txt" }] }]);
    expect(mail.windows()).toEqual([open]);
  });
});

describe("text that Mail drops goes in as a paragraph", () => {
  it.each([
    ["paragraph-works", false, true],
    ["replaced-later", true, true],
    ["replaced-later", true, false],
  ] as const)("in a reply, with %s, draft %s, visible %s", async (replyBodyIgnored, draft, visibleDrafts) => {
    const mail = desk({ replyBodyIgnored }, { visibleDrafts });
    const { id, messageId } = mail.add();
    await mail.call("mail_reply_message", { message_id: id, body: "look", draft });
    const [reply, ...more] = [...mail.delivered(), ...mail.drafts()];
    expect([reply!.body.slice(0, 4), reply!.inReplyTo, more]).toEqual(["look", messageId, []]);
    expect(timesIn(reply!.body, "Please have a look.")).toBe(1);
  });

  it.each(["paragraph-works", "replaced-later"] as const)(
    "in a forward with files, with %s",
    async (replyBodyIgnored) => {
      const mail = desk({ replyBodyIgnored, discardedDraftReturns: true });
      const message_id = mail.add({ files: FILES }).id;
      await mail.call("mail_forward_message", {
        message_id,
        to: CY,
        body: "FYI",
        attachments: ["报价.txt"],
        draft: true,
      });
      expect(mail.drafts().map((draft) => [draft.body.slice(0, 3), namesOf(draft)])).toEqual([
        ["FYI", ["terms.txt", "报价.txt"]],
      ]);
    },
  );
});

describe("no attempt leaves a stray draft", () => {
  it.each([{}, { discardedDraftReturns: true, draftRenumbering: "both", lateChanges: true }] as const)(
    "when Mail's own forward comes out empty beside a namesake, with %j",
    async (switches) => {
      const mail = desk({ untouchedForward: "empty", ...switches });
      const forward = {
        message_id: mail.add({ html: 'Pay <a href="https://pay.example/abc">here</a>', text: "" }).id,
        to: CY,
      };
      await mail.call("mail_forward_message", { ...forward, body: "Kept", draft: true });
      await mail.call("mail_forward_message", forward);
      expect(mail.delivered()).toMatchObject([{ body: expect.stringContaining("https://pay.example/abc") }]);
      expect(mail.drafts()).toMatchObject([{ body: expect.stringContaining("Kept") }]);
    },
  );

  it("and one that cannot be removed is told of", async () => {
    const mail = desk({ replyBodyIgnored: true, movesIgnored: true });
    const { message } = await mail.refusal("mail_reply_message", { message_id: mail.add().id, body: "Agreed." });
    expect([message, mail.drafts().length]).toEqual([expect.stringContaining("may be left in Drafts"), 1]);
  });
});

it("a save that Mail forbids is not called a missing download", async () => {
  const mail = desk({ faults: [{ on: "save", of: "mailAttachment", kind: { error: -10004 } }] });
  const raw =
    "Subject: Budget\nFrom: ana@client.example\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nHello\n--b\nContent-Disposition: attachment; filename=terms.txt\nX-Apple-Content-Length: 6\n\n\n--b--\n";
  const message_id = mail.add({ raw }).id;
  const { message } = await mail.refusal("mail_get_attachment", { message_id, attachment: "terms.txt" });
  expect(message).toContain("-10004");
  expect(message).not.toContain("download");
});
