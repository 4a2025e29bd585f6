/** Filing on the Macs where a move is not the end of it: the old copy lingers, Gmail hands mail back, drafts resist. */
import { describe, expect, it } from "vitest";
import { letTimePass, settleMail } from "../../src/simulator/Osascript.ts";
import { ME, MINUTE, type Office, office } from "./Office.ts";
import { once, type Server } from "./World.ts";

const found = async (server: Server, query: string) =>
  (await server.call("mail_search_messages", { query })).results.map(({ subject }: any) => subject).toSorted();

const moves = (mail: Office) => mail.scripts().flatMap(({ events }) => events.filter((one) => one.startsWith("move")));

describe.each([true, false])("a source copy that lingers (store: %s)", (store) => {
  it("is a success with a note, is hidden from every server, and is undone", async () => {
    const mail = office({ sourceLingers: true });
    const message_ids = ["A", "B", "C"].map((subject) => mail.add({ subject }).id);
    mail.add({ subject: "Stays" });
    const moved = await mail.server({ store }).call("mail_organize", { action: "archive", message_ids });
    expect(moved).toMatchObject({ changed: 3, note: expect.stringContaining("old copy") });
    expect(mail.subjectsIn("INBOX")).toHaveLength(4);

    const other = mail.server({ store });
    expect([await found(other, "in:inbox"), await found(other, "in:archive")]).toEqual([["Stays"], ["A", "B", "C"]]);
    expect((await other.refusal("mail_delete_message", { message_id: message_ids[0] }))._tag).toBe("MessageNotFound");
    expect(await other.call("mail_undo", { operation_id: moved.operation_id })).toMatchObject({ restored: 3 });
    expect([await found(other, "in:inbox"), await found(other, "in:archive")]).toEqual([["A", "B", "C", "Stays"], []]);
    settleMail(mail.folder);
    expect([mail.subjectsIn("INBOX").length, mail.subjectsIn("Archive"), moves(mail).length]).toEqual([4, [], 6]);
  });

  it("is not moved again by an older plan, or after its server died", async () => {
    const mail = office({ sourceLingers: true, lateChanges: true });
    const message_id = mail.add().id;
    const { plan_id } = await mail.server({ store }).call("mail_organize", { action: "archive", query: "in:inbox" });
    const move = { message_id, target_mailbox: "Projects" };
    await mail.server({ store }).attempt("mail_move_message", move, once("after change", "kill"));
    const server = mail.server({ store });
    expect((await server.refusal("mail_move_message", move))._tag).toBe("MessageNotFound");
    expect(await server.call("mail_organize", { plan_id })).toMatchObject({ changed: 0, skipped: { length: 1 } });
    expect([moves(mail).length, mail.subjectsIn("Projects")]).toEqual([1, ["Budget"]]);
  });
});

it("a lingering copy is in no count, thread or overview, and is listed again if it never goes", async () => {
  const mail = office({ sourceLingers: true });
  const server = mail.server();
  const anchor = mail.add();
  await server.call("mail_delete_message", {
    message_id: mail.add({ subject: "Re: Budget", inReplyTo: anchor.messageId }).id,
  });
  const { mailboxes } = await server.call("mail_list_mailboxes", { account: "Work" });
  expect(mailboxes.find(({ role }: any) => role === "inbox")).toMatchObject({ total: 1, unread: 1 });
  expect(await server.call("mail_archive_thread", { message_id: anchor.id })).toMatchObject({ count: 1 });
  expect(JSON.stringify(await server.call("mail_overview"))).not.toContain("Budget");
  mail.time.now += 11 * MINUTE;
  expect(await found(server, "in:inbox")).toEqual(["Budget", "Re: Budget"]);
});

it("an earlier copy in the target is not taken for a move that never happened", async () => {
  const mail = office();
  const twin = { messageId: "twin@client.example", receivedAt: new Date(1_700_000_000_000) };
  const move = { message_id: mail.add(twin).id, target_mailbox: "Projects" };
  mail.add({ ...twin, mailbox: "Projects" });
  await mail.server().attempt("mail_move_message", move, once("before change", "kill"));
  const server = mail.server();
  const [{ operation_id }] = (await server.call("mail_history")).operations;
  expect(await server.call("mail_undo", { operation_id })).toMatchObject({ restored: 0 });
  expect(await found(server, "in:inbox")).toEqual(["Budget"]);
});

describe.each([true, false])("a Gmail archive (store: %s)", (store) => {
  const archiveFive = (mail: Office) => ({
    action: "archive",
    message_ids: Array.from({ length: 5 }, () => mail.add({ account: "Gmail" }).id),
  });

  it.each([true, false])("that comes back is no success, and says how to connect (late: %s)", async (lateChanges) => {
    const mail = office({ gmailMove: "bounce", lateChanges });
    expect(await mail.server({ store }).refusal("mail_organize", archiveFive(mail))).toMatchObject({
      _tag: "ChangeNotConfirmed",
      message: expect.stringMatching(/came back.*apple-mail-mcp connect me@gmail.example/),
    });
  });

  it("that stays away is waited for once", async () => {
    const mail = office({ gmailMove: "move" });
    expect(await mail.server({ store }).call("mail_organize", archiveFive(mail))).toMatchObject({ changed: 5 });
    expect(mail.scripts().filter(({ simulatedMs }) => simulatedMs > 6_000)).toHaveLength(1);
  });

  it("is not credited after a crash until it has had time to come back", async () => {
    const mail = office({ gmailMove: "bounce", lateChanges: true });
    mail.add({ account: "Gmail" });
    const { plan_id } = await mail.server({ store }).call("mail_organize", { action: "archive", query: "in:inbox" });
    await mail.server({ store }).attempt("mail_organize", { plan_id }, once("after change", "kill"));
    letTimePass(mail.folder, 2_000);
    expect(mail.subjectsIn("INBOX", "Gmail")).toEqual([]);
    expect(await mail.server({ store }).call("mail_organize", { plan_id })).toMatchObject({ changed_total: 0 });
  });
});

it.each(["Work", "Gmail"])(
  "a draft on %s that only obeys its mailbox is moved, deleted and restored",
  async (account) => {
    const mail = office({ draftRemovedBy: "mailbox", gmailMove: "move" });
    const server = mail.server();
    const drafts = account === "Gmail" ? "[Gmail]/Drafts" : "Drafts";
    const [kept, dropped] = ["Kept", "Dropped"].map((subject) =>
      mail.add({ account, mailbox: drafts, subject, from: ME, draft: true }),
    );
    const target_mailbox = account === "Gmail" ? "Receipts" : "Projects";
    const { new_message_id } = await server.call("mail_move_message", { message_id: kept!.id, target_mailbox });
    const { operation_id } = await server.call("mail_delete_message", { message_id: dropped!.id });
    expect([mail.subjectsIn(drafts, account), mail.subjectsIn(target_mailbox, account)]).toEqual([[], ["Kept"]]);
    expect(await server.call("mail_undo", { operation_id })).toMatchObject({ restored: 1 });
    expect(mail.subjectsIn(drafts, account)).toEqual(["Dropped"]);
    await server.call("mail_delete_message", { message_id: new_message_id });
    expect(mail.subjectsIn(target_mailbox, account)).toEqual([]);
  },
);
