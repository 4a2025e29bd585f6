/** The main jobs on the sample mailbox. They run through the built command, and under every reader and switch. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { settleMail } from "../../src/simulator/Osascript.ts";
import { deliveries } from "../../src/simulator/Records.ts";
import { readSwitches } from "../../src/simulator/Switches.ts";
import { messagesIn, subjectsIn } from "../support/Mailboxes.ts";
import type { Caller } from "../support/Server.ts";

/** The server has full access, and `root` is its attachment folder. */
export type Job = (mail: Caller, library: string, root: string) => Promise<void>;

const HOSTILE = `"q" 'a' \\ \${x} ); Application("Finder").quit(); // » 发票 🙂`;
const WORK_INBOX = { account: "Work", mailbox: "inbox" };

const discover: Job = async ({ call }) => {
  const { accounts, mailboxes } = await call("mail_list_mailboxes");
  expect(accounts.map(({ name }: any) => name).toSorted()).toEqual(["On My Mac", "Personal", "Work", "华信设计"]);
  expect(mailboxes).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ account: "Work", name: "Clients/Café Lumière/Invoices", role: null }),
      expect.objectContaining({ account: "Personal", name: "[Gmail]/All Mail", role: "archive" }),
      expect.objectContaining({ account: "华信设计", name: "已发送邮件", role: "sent" }),
      expect.objectContaining({ account: "On My Mac", name: "Keepsakes" }),
    ]),
  );

  const { results } = await call("mail_search_messages", { query: "*", mailbox: "inbox", limit: 4 });
  expect(results.map(({ subject, account }: any) => [account, subject])).toEqual([
    ["华信设计", "回复：东方商贸品牌升级合同"],
    ["Work", "Re: Harbor Books website launch"],
    ["Work", "Deployment of harbor-books succeeded"],
    ["Personal", "Mum's birthday"],
  ]);
  expect(results[3]).toMatchObject({ mailbox: "INBOX", sender: "Mei Chen <mei@family.example>", is_read: false });
  expect(results[0].preview).toContain("盖章后的合同");
};

const read: Job = async ({ call, idOf }, library) => {
  // This Exchange message has no file, so its text comes from Mail.
  const absent = await call("mail_get_message", { message_id: await idOf("评审会") });
  expect(absent).toMatchObject({ to: ["chenlin@huaxin.example"], body_text: expect.stringContaining("周二下午三点") });
  expect(messagesIn(library, { account: "华信设计" }).find(({ subject }) => subject === absent.subject)?.read).toBe(
    false,
  );

  const picture = await call("mail_get_attachment", {
    message_id: await idOf("subject:birthday"),
    attachment: "terrace.png",
    save: true,
  });
  expect(readFileSync(picture.saved_path, "latin1")).toMatch(/^.PNG/);

  const thread = await call("mail_get_thread", {
    message_id: await idOf("from:王伟 subject:合同"),
    include_bodies: true,
  });
  expect(thread.normalized_subject).toBe("东方商贸品牌升级合同");
  expect(thread.messages.map(({ mailbox }: any) => mailbox)).toEqual([
    "收件箱",
    "已发送邮件",
    "收件箱",
    "已发送邮件",
    "收件箱",
  ]);
  expect(thread.messages.at(-1).body_text).toBe("好的。请把盖章后的合同发给我，本周五之前可以吗？");
};

const write: Job = async ({ call }, library, root) => {
  const draft = await call("mail_compose_draft", {
    to: '"Wang, Wei" <w@x.example>, b@y.example',
    subject: HOSTILE,
    from_account: "Work",
  });
  expect(draft).toMatchObject({ subject: HOSTILE, to: ["w@x.example", "b@y.example"] });
  expect((await call("mail_get_message", { message_id: draft.draft_id })).mailbox).toBe("Drafts");
  expect(deliveries(library)).toEqual([]);

  const names = ["合同, 终稿.txt", "b.txt", "c.txt"];
  for (const name of names) writeFileSync(join(root, name), `text of ${name}`);
  const sent = await call("mail_send_message", {
    to: '["ana@example.com"]',
    bcc: "bo@example.com",
    subject: HOSTILE,
    body: `${HOSTILE}\n第二行`,
    attachments: names,
    from_account: "hello@northwind.example",
  });
  expect(sent).toMatchObject({ sent: true, status: "sent", from: "hello@northwind.example" });
  const [delivered, ...others] = deliveries(library);
  expect(others).toEqual([]);
  expect(delivered).toMatchObject({
    from: "hello@northwind.example",
    fromName: "Lin Chen",
    to: ["ana@example.com"],
    bcc: ["bo@example.com"],
    subject: HOSTILE,
  });
  expect(delivered!.body).toContain(`${HOSTILE}\n第二行`);
  expect(delivered!.files.map(({ name }) => name)).toEqual(names);
};

const respond: Job = async ({ call, idOf }, library, root) => {
  writeFileSync(join(root, "prices.csv"), "bag,2");
  await call("mail_reply_message", {
    message_id: await idOf("bakery", WORK_INBOX),
    body: "Yes, we are.",
    attachments: ["prices.csv"],
  });
  await call("mail_reply_latest_in_thread", {
    message_id: await idOf("subject:Lisbon from:daniel", { mailbox: "inbox" }),
    body: "See you there.",
  });
  await call("mail_forward_message", { message_id: await idOf("subject:e-ticket"), to: "mei@family.example" });

  const [reply, latest, forward] = deliveries(library).slice(-3);
  expect(reply).toMatchObject({
    from: "hello@northwind.example",
    to: ["noah@fernbakery.example"],
    subject: "Re: Packaging for a small bakery",
    files: [{ name: "prices.csv" }],
  });
  // Where Mail keeps its own quotation, that is not inside the wrapper, and so has one level of quoting fewer.
  const quoted = readSwitches(library).replyBodyIgnored === "paragraph-works" ? reply!.text : reply!.body;
  expect(reply!.body).toMatch(/^Yes, we are\./);
  expect(quoted).toMatch(/^> .*Are you taking new clients\?/m);
  expect(latest).toMatchObject({
    from: "lin.chen@gmail.example",
    to: ["daniel@costa.example"],
    inReplyTo: "lisbon-3@sample.example",
  });
  expect(forward).toMatchObject({ to: ["mei@family.example"], files: [{ name: "e-ticket.pdf" }] });
  expect(forward!.text).toContain("Thank you for booking");
  const { operations } = await call("mail_history", { limit: 3 });
  expect(operations.map(({ status }: any) => status)).toEqual(["sent", "sent", "sent"]);
};

const file: Job = async ({ call, fail, idOf }, library) => {
  const subject = "Packaging for a small bakery";
  const message_id = await idOf("bakery", WORK_INBOX);
  await call("mail_mark_message", { message_id, is_read: "true" });
  await call("mail_organize", { action: "flag", flag_color: "blue", message_ids: message_id });
  const { new_message_id } = await call("mail_move_message", { message_id, target_mailbox: "café lumière" });
  expect(messagesIn(library, { account: "Work", mailbox: "Clients/Café Lumière" })).toContainEqual(
    expect.objectContaining({ subject, read: true, flagged: true, colour: 4 }),
  );
  expect((await fail("mail_delete_message", { message_id })).error_code).toBe("MESSAGE_NOT_FOUND");
  const { operation_id } = await call("mail_delete_message", { message_id: new_message_id });
  expect(subjectsIn(library, { account: "Work", mailbox: "trash" })).toContain(subject);
  expect(await call("mail_undo", { operation_id })).toMatchObject({ restored: 1, remaining: 0, skipped: [] });
  expect(subjectsIn(library, { account: "Work", mailbox: "Clients/Café Lumière" })).toContain(subject);

  expect((await call("mail_archive_thread", { message_id: await idOf("subject:lunch", WORK_INBOX) })).count).toBe(3);
  // Mail may list the old copies for some minutes.
  settleMail(library);
  expect(subjectsIn(library, WORK_INBOX).filter((each) => each.includes("lunch"))).toEqual([]);
  expect(subjectsIn(library, { account: "Work", mailbox: "sent" })).toContain("Re: Team lunch");

  await call("mail_delete_message", { message_id: await idOf("subject:birthday") });
  expect(subjectsIn(library, { account: "Personal", mailbox: "trash" })).toContain("Mum's birthday");
};

export const JOBS = { discover, read, write, respond, file };
