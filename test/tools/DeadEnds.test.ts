/** What one call offers, the next accepts; and what a caller would fetch next is there already. */
import { describe, expect, it } from "vitest";
import { startOnSample } from "../support/Instance.ts";
import { deliver, subjectsIn, withLibrary } from "../support/Mailboxes.ts";

describe("a name that an error offers", () => {
  it("is never that of Sent for a target", async () => {
    const { fail, idOf } = startOnSample();
    const { details } = await fail("mail_move_message", { message_id: await idOf("bakery"), target_mailbox: "Snt" });
    expect(details.candidates).toContain("Work: Archive");
    expect(details.candidates.join()).not.toMatch(/Sent/);
  });

  it("is accepted wherever a mailbox or an account is named", async () => {
    const { library, call, fail, idOf } = startOnSample();
    withLibrary(library, ({ addMailbox }) => addMailbox("Work", "Taxes/2025"));
    const offered = "Work: Taxes/2025";
    expect((await fail("mail_search_messages", { query: "*", mailbox: "Taxs" })).details.candidates).toContain(offered);
    await call("mail_move_message", { message_id: await idOf("bakery"), target_mailbox: offered });
    await call("mail_organize", { action: "move", message_ids: [await idOf("subject:年假")], target_mailbox: offered });
    expect(subjectsIn(library, { account: "Work", mailbox: "Taxes/2025" })).toHaveLength(2);
    for (const args of [
      { query: "*", mailbox: offered },
      { query: `in:"${offered}"` },
      { query: "*", mailbox: "work：taxes/2025" },
    ])
      expect((await call("mail_search_messages", args)).count).toBe(2);
    const conflict = { message_id: await idOf("subject:budget"), target_mailbox: offered, target_account: "Personal" };
    expect((await fail("mail_move_message", conflict)).error_code).toBe("TARGET_ACCOUNT_AMBIGUOUS");

    const [account] = (await fail("mail_list_mailboxes", { account: "Wrok" })).details.candidates;
    expect((await call("mail_list_mailboxes", { account })).accounts).toHaveLength(1);
  });
});

describe("a suggestion", () => {
  it("for a missing target makes the mailbox", async () => {
    const { library, call, fail, idOf } = startOnSample();
    const [message_id, target_mailbox] = [await idOf("bakery"), "Work: Leads"];
    expect((await fail("mail_move_message", { message_id, target_mailbox })).suggestion).toMatch(
      /mail_organize.*create_target/,
    );
    await call("mail_organize", { action: "move", message_ids: [message_id], target_mailbox, create_target: true });
    expect(subjectsIn(library, { account: "Work", mailbox: "Leads" })).toHaveLength(1);
  });

  it("for saving with no folder names the setting", async () => {
    const { fail, idOf } = startOnSample();
    expect(await fail("mail_get_attachment", { message_id: await idOf("e-ticket"), save: true })).toMatchObject({
      message: expect.stringContaining("No file can be saved"),
      suggestion: expect.stringMatching(/setting APPLE_MAIL_MCP_ALLOWED_ATTACHMENT_ROOT.*restarting/),
    });
  });

  it("for a draft that is gone leads to the history", async () => {
    const { call, fail, idOf } = startOnSample();
    const { draft_id } = await call("mail_reply_message", {
      message_id: await idOf("bakery"),
      body: "Yes.",
      draft: true,
    });
    await call("mail_delete_message", { message_id: draft_id });
    expect(await fail("mail_update_draft", { draft_id, body: "No." })).toMatchObject({
      details: { reason: "draft_gone" },
      suggestion: expect.stringContaining("mail_history"),
    });
  });
});

it("gives a message's link and flag, its cc and files in a thread, and the one file beside a logo", async () => {
  const { library, call, idOf } = startOnSample();
  deliver(library, {
    subject: "Tender",
    messageId: "a+b/c=1@example.com",
    cc: "maya@northwind.example",
    html: '<p>Attached.</p><img src="cid:logo">',
    files: [
      { name: "logo.png", content: "x", inline: true, contentId: "logo" },
      { name: "tender.txt", content: "Total 480" },
    ],
  });
  const message_id = await idOf("subject:tender");
  expect(await call("mail_get_message", { message_id })).toMatchObject({
    link: "message://%3Ca%2Bb%2Fc%3D1@example.com%3E",
    flag_color: null,
  });
  await call("mail_organize", { action: "flag", message_ids: [message_id], flag_color: "green" });
  expect((await call("mail_get_message", { message_id })).flag_color).toBe("green");
  expect((await call("mail_get_thread", { message_id, include_bodies: true })).messages).toMatchObject([
    { cc: ["maya@northwind.example"], attachments: [{ name: "logo.png" }, { name: "tender.txt" }] },
  ]);
  expect((await call("mail_get_attachment", { message_id })).text).toBe("Total 480");
});

it("shows in mail_health what may be sent and what is blocked", async () => {
  expect(await startOnSample({ replies: "known", confirmSends: true }).call("mail_health")).toMatchObject({
    replies: "known",
    confirm_sends: true,
    blocked_actions: ["send"],
  });
  const { blocked_actions } = await startOnSample({ safetyProfile: "safe_readonly" }).call("mail_health");
  expect(blocked_actions).toEqual(expect.arrayContaining(["draft", "delete", "save_file"]));
});
