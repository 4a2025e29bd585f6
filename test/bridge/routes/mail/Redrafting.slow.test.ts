/** Drafts that the user has touched, or that have a twin, through Mail. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { restartMail } from "../../../../src/simulator/Osascript.ts";
import { BO, CY, desk, namesOf, timesIn } from "./Desk.ts";

const PLAN = { to: CY, subject: "Plan", body: "See you at ten.", from_account: "Work" };
const HAND_MADE = { mailbox: "Drafts", from: "me@work.example", to: CY, subject: "Plan", text: "" };

describe("the user's edits are sent", () => {
  it.each([true, false])("when made elsewhere, with the window open %s", async (visibleDrafts) => {
    const mail = desk({ discardedDraftReturns: true }, { visibleDrafts });
    const { draft_id } = await mail.call("mail_reply_message", {
      message_id: mail.add().id,
      body: "Agreed.",
      draft: true,
    });
    mail.library.editDraft(mail.drafts()[0]!.id, {
      addText: "Dear  Ana,",
      addFiles: [{ name: "a.txt", content: "x" }],
    });
    await mail.call("mail_send_draft", { draft_id });
    expect(mail.delivered()).toMatchObject([
      { body: expect.stringMatching(/^Dear {2}Ana,\s+Agreed\.\n\nOn /), files: [{ name: "a.txt" }] },
    ]);
    expect([mail.drafts(), mail.windows()]).toEqual([[], []]);
  });

  it("of a reply that was written by hand, with its quotation's links", async () => {
    const mail = desk();
    const { messageId } = mail.add();
    const quoted =
      '<div>2026年3月1日，Ana &lt;ana@client.example&gt; 写道：</div><br><div><b>Pay</b> <a href="https://pay.example/abc">here</a></div>';
    const html = `<body style="line-break: after-white-space">好的<div><br></div><div>&nbsp; <a href="https://x.example/">x.example</a></div><div><br><blockquote type="cite">${quoted}</blockquote></div></body>`;
    const draft_id = mail.add({ ...HAND_MADE, subject: "Re: Budget", inReplyTo: messageId, html }).id;
    const { note } = await mail.call("mail_send_draft", { draft_id });
    expect(mail.delivered()).toMatchObject([{ to: [CY], inReplyTo: messageId }]);
    expect(mail.delivered()[0]!.body).toMatch(
      /^好的\n\n {2}x\.example\n\n> 2026.*写道：[\s>]*Pay here <https:\/\/pay\.example\/abc>\s*$/,
    );
    expect(note).toContain("without its formatting");
  });
});

describe("a draft stays as it is rather than lose", () => {
  const picture = { name: "map.png", type: "image/png", content: "x", inline: true, contentId: "map" };

  it.each([
    ["formatting", { html: "<div>Very <b>urgent</b></div>" }],
    ["formatting", { html: '<div>Very <span style="color: rgb(255, 0, 0)">urgent</span></div>' }],
    ["formatting", { html: '<div>Very <font size="6">urgent</font></div>' }],
    ["formatting", { html: '<div>Pay <a href="https://pay.example">here</a></div>' }],
    ["pictures", { html: '<div>Look</div><img src="cid:map">', files: [picture] }],
    ["reply-to", { text: "Hello", replyTo: BO }],
    ["thread", { text: "Hello", subject: "Re: Gone", inReplyTo: "gone@client.example" }],
    [
      "forwarded",
      { subject: "Fwd: Gone", html: '<blockquote type="cite">Begin forwarded message:<br><b>Hi</b></blockquote>' },
    ],
  ])("its %s, in %j", async (what, fields) => {
    const mail = desk();
    const draft_id = mail.add({ ...HAND_MADE, ...fields }).id;
    const before = mail.drafts();
    for (const [tool, args] of [
      ["mail_update_draft", { cc: BO }],
      ["mail_send_draft", {}],
    ] as const) {
      expect(await mail.refusal(tool, { draft_id, ...args })).toMatchObject({
        _tag: "InvalidInput",
        message: expect.stringContaining(what),
      });
    }
    expect([mail.drafts(), mail.delivered()]).toEqual([before, []]);
  });

  it("but a new text may replace formatted text", async () => {
    const mail = desk();
    await mail.call("mail_update_draft", { draft_id: mail.add({ ...HAND_MADE, html: "<b>Old</b>" }).id, body: "New" });
    expect(mail.drafts()).toMatchObject([{ body: "New" }]);
  });
});

describe("an update", () => {
  it.each([false, true])("leaves a twin and its window alone, after a restart of the server %s", async (restarts) => {
    const mail = desk({ draftRenumbering: "sync" });
    const { draft_id } = await mail.call("mail_compose_draft", PLAN);
    await mail.call("mail_compose_draft", { ...PLAN, body: "Twin" });
    await (restarts ? mail.server() : mail).call("mail_update_draft", { draft_id, body: "New" });
    expect(
      mail
        .drafts()
        .map(({ body }) => body)
        .toSorted(),
    ).toEqual(["New", "Twin"]);
    expect(mail.windows().map(({ content }) => content)).toEqual(["Twin", "New"]);
  });

  it("works after Mail has restarted, and replaces a file of the same name", async () => {
    const mail = desk({ draftRenumbering: "both", lateChanges: true });
    const { draft_id } = await mail.call("mail_compose_draft", { ...PLAN, attachments: ["报价.txt", "plan.png"] });
    restartMail(mail.folder);
    await mail.call("mail_update_draft", { draft_id, subject: "New plan", attachments: ["报价.txt"] });
    writeFileSync(join(mail.root, "报价.txt"), "500");
    await mail.call("mail_update_draft", { draft_id, attachments: ["报价.txt"] });
    await mail.call("mail_send_draft", { draft_id });
    const sent = mail
      .delivered()
      .map(({ subject, files }) => [subject, files.map(({ content }) => Buffer.from(content).toString())]);
    expect([sent, mail.drafts()]).toEqual([[["New plan", ["500"]]], []]);
  });

  it("replaces a reply's recipients and subject, and keeps its thread", async () => {
    const mail = desk({ alwaysBccMyself: true });
    const { id: message_id, messageId } = mail.add({ cc: BO });
    const { draft_id } = await mail.call("mail_reply_message", {
      message_id,
      body: "Yes",
      reply_all: true,
      draft: true,
    });
    await mail.call("mail_update_draft", { draft_id, to: CY, cc: [], subject: "Other" });
    expect(mail.drafts()).toMatchObject([{ to: [CY], cc: [], subject: "Other", inReplyTo: messageId }]);
  });

  it("takes the signature off and puts it back once", async () => {
    const mail = desk();
    mail.library.addSignature("Work", { html: "Mei<br>Acme" });
    const { draft_id } = await mail.call("mail_compose_draft", PLAN);
    for (const [change, times] of [
      [{ signature: false }, 0],
      [{ signature: true }, 1],
      [{ body: "Hi\n\nMei\nAcme" }, 1],
    ] as const) {
      await mail.call("mail_update_draft", { draft_id, ...change });
      expect(mail.drafts().map(({ body }) => timesIn(body, "Acme"))).toEqual([times]);
    }
  });

  it("keeps Mail's own forward with its formatting, by forwarding again", async () => {
    const mail = desk({}, { visibleDrafts: false });
    const message_id = mail.add({ files: [{ name: "terms.txt", content: "Net 30" }] }).id;
    const { draft_id } = await mail.call("mail_forward_message", { message_id, to: CY, draft: true });
    mail.library.editDraft(mail.drafts()[0]!.id, {
      text: "",
      addHtml:
        '<blockquote type="cite">Begin forwarded message:<br><b>From:</b> Ana &lt;ana@client.example&gt;<br>Subject: Budget<br>Please have a look.</blockquote>',
    });
    await mail.call("mail_update_draft", { draft_id, cc: BO });
    const [draft, ...more] = mail.drafts();
    const forwards = mail.scripts().filter(({ script }) => script === "respond.applescript");
    expect([draft!.cc, namesOf(draft!), forwards.length, more]).toEqual([[BO], ["terms.txt"], 2, []]);
  });

  it("works through a bridge that knows nothing of drafts, unless the quotation was cut", async () => {
    const mail = desk({}, { visibleDrafts: false, bridge: () => ({ holdDraft: undefined }) });
    const { draft_id } = await mail.call("mail_reply_message", { message_id: mail.add().id, body: "Yes", draft: true });
    await mail.call("mail_update_draft", { draft_id, body: "No" });
    expect(mail.drafts()).toMatchObject([{ body: expect.stringMatching(/^No\s+On .*\s+.*Please have a look\.$/) }]);
    mail.library.editDraft(mail.drafts()[0]!.id, { text: "No\n\nAna <ana@client.example> wrote:\n> Please" });
    expect((await mail.refusal("mail_send_draft", { draft_id })).message).toContain("quoted original would be lost");
  });
});
