/** The jobs of docs/recipes.md, each within its number of calls. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { deliveries } from "../../src/simulator/Records.ts";
import { deliver, messagesIn, subjectsIn, withLibrary } from "../support/Mailboxes.ts";
import { sampleLibrary, startServer } from "../support/Server.ts";
import { temporaryFolder } from "../support/Temporary.ts";

const WORK_INBOX = { account: "Work", mailbox: "inbox" };
const subjects = (items: ReadonlyArray<any>) => items.map(({ subject }) => subject);

const begin = async () => {
  const [library, root] = [sampleLibrary(), temporaryFolder()];
  return {
    library,
    root,
    ...(await startServer(library, { SAFETY_PROFILE: "full_access", ALLOWED_ATTACHMENT_ROOT: root })),
  };
};

it("triages the morning, and says what needs a reply and what is waited on, in one call each", async () => {
  const { call } = await begin();
  const summary = JSON.stringify(await call("mail_overview"));
  for (const subject of ["东方商贸品牌升级合同", "Harbor Books website launch", "Quote for 500 menus"])
    expect(summary).toContain(subject);

  const needsReply = subjects((await call("mail_overview", { view: "needs_reply" })).items);
  expect(needsReply).toEqual(expect.arrayContaining(["Packaging for a small bakery", "回复：东方商贸品牌升级合同"]));
  expect(needsReply.join()).not.toMatch(/Design Weekly|type meetup|会议室预订|Automatic reply|Team lunch/);

  const { items } = await call("mail_overview", { view: "waiting_on" });
  expect(subjects(items)).toEqual(["Quote for 500 menus", "差旅报销进度", "Studio lease renewal"]);
});

it("finds March's 发票 and reads the PDF in two calls", async () => {
  const { call } = await begin();
  const now = new Date();
  const year = now.getFullYear() - (now < new Date(now.getFullYear(), 2, 12, 10, 30) ? 1 : 0);
  const { results } = await call("mail_search_messages", {
    query: `发票 after:${year}年3月1日 before:${year}年4月1日`,
  });
  expect(results).toHaveLength(1);
  expect((await call("mail_get_attachment", { message_id: results[0].message_id })).text).toContain(
    "价税合计：12,800.00元",
  );
});

it("clears a newsletter in three calls", async () => {
  const { call, library } = await begin();
  const { items } = await call("mail_overview", { view: "senders" });
  const { plan_id, matched } = await call("mail_organize", {
    action: "delete",
    query: items.find(({ name }: any) => name === "Design Weekly").query_all_dates,
  });
  expect(matched).toBe(12);
  expect(await call("mail_organize", { plan_id })).toMatchObject({ changed: 12, remaining: 0 });
  expect(subjectsIn(library, WORK_INBOX).join()).not.toContain("Design Weekly");
});

it("replies from the alias written to in two calls", async () => {
  const { call, idOf, library } = await begin();
  await call("mail_reply_message", { message_id: await idOf("from:noah"), body: "Yes, gladly." });
  expect(deliveries(library)).toMatchObject([{ from: "hello@northwind.example", to: ["noah@fernbakery.example"] }]);
});

it("undoes a wrong move, and archives a conversation, in one call each", async () => {
  const { call, idOf, library } = await begin();
  const before = subjectsIn(library, WORK_INBOX);
  const { operation_id } = await call("mail_move_message", {
    message_id: await idOf("bakery"),
    target_mailbox: "junk",
  });
  await call("mail_undo", { operation_id });
  expect(subjectsIn(library, WORK_INBOX)).toEqual(before);

  await call("mail_archive_thread", { message_id: await idOf("subject:lunch", WORK_INBOX) });
  expect(subjectsIn(library, WORK_INBOX)).toEqual(before.filter((subject) => !subject.includes("lunch")));
});

it("catches up on a thread and answers it in two calls", async () => {
  const { call, idOf, library } = await begin();
  const message_id = await idOf("subject:launch board approved", { limit: 1, mailbox: "inbox" });
  const { messages } = await call("mail_get_thread", { message_id, include_bodies: true });
  expect(messages.filter(({ body_text }: any) => body_text.includes("Our board approved"))).toHaveLength(1);
  expect(messages.at(-1).body_text).toContain("gift cards");
  await call("mail_reply_latest_in_thread", { message_id, body: "Gift cards will be ready.", reply_all: true });
  expect(deliveries(library)).toMatchObject([
    { inReplyTo: "launch-6@sample.example", to: ["priya@harborbooks.example"], cc: ["maya@northwind.example"] },
  ]);
});

it("sends 王伟 a contract by name in two calls", async () => {
  const { call, library, root } = await begin();
  writeFileSync(join(root, "合同.pdf"), "%PDF-1.4");
  const { items } = await call("mail_overview", { view: "people", query: "王伟" });
  expect(items.map(({ name }: any) => name)).toEqual(["王伟", "王伟明"]);
  await call("mail_send_message", {
    to: items[0].address,
    subject: "合同",
    body: "请查收。",
    attachments: "合同.pdf",
    from_account: "华信设计",
  });
  expect(deliveries(library)).toMatchObject([{ to: ["wangwei@dongfang.example"], files: [{ name: "合同.pdf" }] }]);
});

it("drafts a reply, rewords it, adds a cc and sends it in three calls", async () => {
  const { call, idOf, library } = await begin();
  const drafts = subjectsIn(library, { account: "Work", mailbox: "drafts" });
  const message_id = await idOf("from:noah");
  const { draft_id } = await call("mail_reply_message", { message_id, body: "Maybe.", draft: true });
  await call("mail_update_draft", { draft_id, body: "Yes, gladly.", cc: ["maya@northwind.example"] });
  expect(await call("mail_send_draft", { draft_id })).toMatchObject({ sent: true });
  expect(deliveries(library)).toMatchObject([
    { to: ["noah@fernbakery.example"], cc: ["maya@northwind.example"], inReplyTo: expect.any(String) },
  ]);
  const { body_text } = await call("mail_get_message", { message_id: await idOf("in:sent to:noah") });
  expect([body_text.includes("Yes, gladly."), body_text.includes("Maybe.")]).toEqual([true, false]);
  expect(subjectsIn(library, { account: "Work", mailbox: "drafts" })).toEqual(drafts);
});

it("finds the contract that mentions a clause and reads it in two calls", async () => {
  const { call } = await begin();
  const search = () => call("mail_search_messages", { query: "验收后支付余款" });
  await expect.poll(async () => (await search()).coverage.note ?? "").not.toContain("being built");
  const [{ message_id, matched_file }] = (await search()).results;
  expect((await call("mail_get_attachment", { message_id, attachment: matched_file })).text).toContain("二十八万元");
});

it("finds a half-remembered mail, and reads fifteen hits, in one call each", async () => {
  const { call } = await begin();
  const found = await call("mail_search_messages", { query: "plane ticket booking portugal", sort: "relevance" });
  expect(found.results[0].subject).toContain("e-ticket to Lisbon");

  const { results } = await call("mail_search_messages", { query: "account:Work", limit: 15, include_bodies: true });
  expect(results).toHaveLength(15);
  for (const { message_id, body_text } of results)
    expect(body_text).toBe((await call("mail_get_message", { message_id })).body_text);
});

it("saves an invoice under a chosen name in two calls", async () => {
  const { call, idOf, root } = await begin();
  const message_id = await idOf("发票 has:attachment");
  const { saved_path } = await call("mail_get_attachment", { message_id, save_as: "发票/云帆-3月.pdf" });
  expect(saved_path).toBe(join(root, "发票/云帆-3月.pdf"));
  expect(readFileSync(saved_path, "latin1")).toMatch(/^%PDF-/);
});

it("replies to what is selected in Mail in two calls", async () => {
  const { call, library } = await begin();
  const bakery = messagesIn(library, WORK_INBOX).find(({ subject }) => subject === "Packaging for a small bakery")!;
  withLibrary(library, ({ select }) => select([bakery.id]));
  const { items } = await call("mail_overview", { view: "selected" });
  await call("mail_reply_message", { message_id: items[0].message_id, body: "Yes, gladly." });
  expect(deliveries(library)).toMatchObject([{ to: [bakery.from], inReplyTo: bakery.messageId }]);
});

it("says when the answer arrives in one call", async () => {
  const { call, library } = await begin();
  const waiting = call("mail_overview", { view: "new", query: "from:noah", wait_seconds: 45 });
  // Mail keeps coming, since nothing shows when the wait has begun.
  const post = setInterval(() => {
    for (const from of ["noah@bakery.example", "ann@x.example"])
      deliver(library, { ...WORK_INBOX, from, subject: `From ${from}` });
  }, 500);
  const { items } = await waiting.finally(() => clearInterval(post));
  expect([...new Set(subjects(items))]).toEqual(["From noah@bakery.example"]);
});
