import * as Effect from "effect/Effect";
import * as TestClock from "effect/testing/TestClock";
import { describe, expect, it } from "vitest";
import { forProfile } from "../../src/safety/SafetyPolicy.ts";
import { settleMail } from "../../src/simulator/Osascript.ts";
import { ENVELOPE_INDEX, execute } from "../store/Fixtures.ts";
import { ME, MINUTE, type Office, office } from "./Office.ts";
import { once } from "./World.ts";

const newsletters = (mail: Office, count: number) =>
  mail.library.transaction(() =>
    Array.from({ length: count }, (_, index) =>
      mail.add({ from: "news@list.example", subject: `Issue ${index}`, storage: "absent" }),
    ),
  );

const ARCHIVE_NEWS = { action: "archive", query: "from:news@list.example" };

const states = (mail: Office, mailbox = "INBOX") =>
  mail.library
    .messages({ mailbox })
    .toReversed()
    .map(({ read, flagged, colour }) => [read, flagged && colour]);

describe("one message", () => {
  it("is marked, moved and deleted, and each is undone at its newest id", async () => {
    const mail = office();
    const server = mail.server();
    const message_id = mail.add().id;
    const undo = ({ operation_id }: any) => server.call("mail_undo", { operation_id });
    const marked = await server.call("mail_mark_message", { message_id, is_read: true });
    const moved = await server.call("mail_move_message", {
      message_id,
      target_mailbox: "inbox",
      target_account: "Home",
    });
    const deleted = await server.call("mail_delete_message", { message_id: moved.new_message_id });
    expect(mail.subjectsIn("Trash", "Home")).toEqual(["Budget"]);

    expect(await undo(marked)).toMatchObject({ restored: 1, skipped: [] });
    expect(await undo(moved)).toMatchObject({
      restored: 0,
      skipped: [{ message_id, reason: expect.stringContaining("Trash") }],
    });
    expect(await undo(deleted)).toMatchObject({ restored: 1 });
    const undone = await undo(moved);
    expect(undone).toMatchObject({ restored: 1, remaining: 0, skipped: [] });
    expect(await undo(undone)).toMatchObject({ restored: 0, operation_id: undone.operation_id });
    expect(await undo(moved)).toMatchObject({ restored: 0, restored_total: 1, skipped: [] });
    expect(states(mail)).toEqual([[false, false]]);

    const first = await server.call("mail_history", { limit: 4 });
    const second = await server.call("mail_history", { cursor: first.next_cursor });
    expect([...first.operations, ...second.operations].map(({ status }) => status).join()).toBe(
      "done,done,done,undone,undone,undone",
    );
    expect(second.next_cursor).toBeNull();
  });

  it("never goes into Sent except by undo", async () => {
    const mail = office();
    const server = mail.server();
    const message_id = mail.add().id;
    for (const [tool, args] of [
      ["mail_move_message", { message_id, target_mailbox: "sent" }],
      ["mail_archive_thread", { message_id, archive_mailbox: "Sent Items" }],
      ["mail_organize", { action: "move", message_ids: [message_id], target_mailbox: "已发送", create_target: true }],
    ] as const) {
      expect((await server.refusal(tool, args)).message).toMatch(/only undo/);
    }
    const { operation_id } = await server.call("mail_delete_message", {
      message_id: mail.add({ mailbox: "Sent", from: ME }).id,
    });
    await server.call("mail_undo", { operation_id });
    expect(mail.subjectsIn("Sent")).toEqual(["Budget"]);
  });

  it("that only got a Gmail label is not confirmed, and undo says that the label stays", async () => {
    const mail = office();
    const server = mail.server();
    const error = await server.refusal("mail_move_message", {
      message_id: mail.add({ account: "Gmail" }).id,
      target_mailbox: "Receipts",
    });
    expect(error).toMatchObject({ _tag: "ChangeNotConfirmed", labelAdded: true });
    expect(await server.call("mail_undo", { operation_id: error.operationId })).toMatchObject({
      restored: 0,
      skipped: [{ reason: expect.stringContaining('label "Receipts"') }],
    });
    expect((await server.call("mail_history")).operations).toMatchObject([
      { tool: "mail_undo", status: "failed", note: "1 left with a Gmail label" },
      { status: "partial" },
    ]);
  });

  it("archived on Gmail comes back to the inbox", async () => {
    const mail = office({ gmailMove: "move" });
    const server = mail.server();
    const { operation_id } = await server.call("mail_archive_thread", {
      message_id: mail.add({ account: "Gmail" }).id,
    });
    expect(mail.subjectsIn("INBOX", "Gmail")).toEqual([]);
    expect(await server.call("mail_undo", { operation_id })).toMatchObject({ restored: 1, skipped: [] });
    expect(mail.subjectsIn("INBOX", "Gmail")).toEqual(["Budget"]);
  });

  it.each([
    [true, "hang-after", { _tag: "ScriptTimeout", mayHaveChanged: true }],
    [false, "hang-after", { _tag: "ScriptTimeout", mayHaveChanged: true }],
    [true, "die-after", { _tag: "NativeError" }],
  ] as const)("whose move broke off is found and brought back (store: %s, %s)", async (store, kind, expected) => {
    const mail = office();
    const server = mail.server({ store });
    mail.set({ faults: [{ on: "move", kind }] });
    const error = await server.refusal("mail_move_message", { message_id: mail.add().id, target_mailbox: "Projects" });
    expect(error).toMatchObject(expected);
    mail.set({});
    const [{ operation_id, status }] = (await server.call("mail_history")).operations;
    expect([status, error.message]).toEqual(["unknown", expect.stringContaining(operation_id)]);
    expect(await server.call("mail_undo", { operation_id })).toMatchObject({ restored: 1 });
    expect(mail.subjectsIn("INBOX")).toEqual(["Budget"]);
  });

  it("is not mistaken by undo for another that has its number after Mail rebuilt its database", async () => {
    const mail = office();
    const server = mail.server();
    const first = mail.add();
    const { operation_id } = await server.call("mail_mark_message", { message_id: first.id, is_read: true });
    mail.library.deleteMessage(first.number);
    execute(mail.folder, ENVELOPE_INDEX, "UPDATE sqlite_sequence SET seq = 0 WHERE name = 'messages'");
    const other = mail.add({ subject: "Invoice", read: true });
    expect(other.number).toBe(first.number);
    await server.call("mail_move_message", { message_id: other.id, target_mailbox: "Projects" });
    expect(await server.call("mail_undo", { operation_id })).toMatchObject({ restored: 0, skipped: { length: 1 } });
    expect(states(mail, "Projects")).toEqual([[true, false]]);
  });

  it("that was sent or drafted cannot be undone", async () => {
    const server = office().server();
    for (const tool of ["mail_send_message", "mail_compose_draft"]) {
      const { operation_id } = await server.call(tool, { to: "ana@client.example", subject: "Hello" });
      expect((await server.refusal("mail_undo", { operation_id })).message).toMatch(/cannot be undone/);
    }
  });
});

describe("a target that only Mail knows", () => {
  /** As when Mail's database has no row for Projects and Archive. */
  const serverOf = (mail: Office) =>
    mail.server({
      bridge: (real) => ({
        directory: Effect.map(real.directory, ({ accounts, mailboxes }) => ({
          accounts,
          mailboxes: mailboxes.filter(({ path }) => path !== "Projects" && path !== "Archive"),
        })),
      }),
    });

  it("takes mail from every tool, and is not made again", async () => {
    const mail = office();
    const server = serverOf(mail);
    const idOf = (subject: string) => mail.add({ subject }).id;
    const move = { action: "move", target_mailbox: "Projects" };
    await server.call("mail_move_message", { message_id: idOf("A"), target_mailbox: "projects" });
    await server.call("mail_organize", { ...move, message_ids: [idOf("B")] });
    await server.call("mail_archive_thread", { message_id: idOf("C") });

    idOf("D");
    const scripts = mail.scripts().length;
    const request = { ...move, query: "in:inbox" };
    expect((await server.refusal("mail_organize", request)).message).toContain("create_target");
    const { plan_id } = await server.call("mail_organize", { ...request, create_target: true });
    expect(mail.scripts()).toHaveLength(scripts);
    await server.call("mail_organize", { plan_id });
    expect([mail.subjectsIn("Projects"), mail.subjectsIn("Archive")]).toEqual([["A", "B", "D"], ["C"]]);
    expect(mail.scripts().map(({ script }) => script)).not.toContain("createMailbox.js");
  });

  it("is refused as unknown when Mail cannot be asked", async () => {
    const mail = office({ automation: "denied" });
    const args = { message_id: mail.add().id, target_mailbox: "Projects" };
    expect((await serverOf(mail).refusal("mail_move_message", args))._tag).toBe("TargetNotFound");
  });
});

describe("a thread", () => {
  const thread = (mail: Office) => {
    const anchor = mail.add({ mailbox: "Projects" });
    const reply = { subject: "Re: Budget", inReplyTo: anchor.messageId };
    const inInbox = [mail.add(reply), mail.add(reply)];
    for (const mailbox of ["Sent", "Drafts", "Junk", "Trash"]) mail.add({ ...reply, mailbox });
    mail.add({ ...reply, account: "Home" });
    mail.add({ subject: "Budget", from: "other@else.example" });
    return { message_id: anchor.id, inInbox: inInbox.map(({ id }) => id) };
  };

  it("leaves the anchor's mailbox and the inbox, the anchor last", async () => {
    const mail = office();
    const server = mail.server();
    const { message_id, inInbox } = thread(mail);
    expect(await server.call("mail_archive_thread", { message_id, limit: 2 })).toMatchObject({
      affected_message_ids: inInbox,
      remaining: 1,
    });
    expect(await server.call("mail_archive_thread", { message_id })).toMatchObject({ count: 1, remaining: 0 });
    expect([mail.subjectsIn("Archive").length, mail.subjectsIn("INBOX")]).toEqual([3, ["Budget"]]);
  });

  it.each(["die-before", { error: -609 }] as const)(
    "that fails midway with %j says which moved, and those are undone",
    async (kind) => {
      const mail = office();
      const server = mail.server();
      const { message_id, inInbox } = thread(mail);
      mail.set({ faults: [{ on: "move", skip: 1, kind }] });
      const error = await server.refusal("mail_archive_thread", { message_id });
      expect(error).toMatchObject({ _tag: "PartialFailure", done: [inInbox[0]] });
      mail.set({});
      expect(await server.call("mail_undo", { operation_id: error.operationId })).toMatchObject({
        restored: 1,
        remaining: 0,
      });
      expect(mail.subjectsIn("Archive")).toEqual([]);
    },
  );
});

describe("a policy that takes minutes", () => {
  it("holds up no other change, and leaves the call all its time", async () => {
    const mail = office();
    const message_ids = newsletters(mail, 3).map(({ id }) => id);
    const [other, bystander] = [mail.server(), mail.add().id];
    const reviewChanges = () =>
      Effect.promise(() => other.call("mail_mark_message", { message_id: bystander, is_read: true })).pipe(
        Effect.andThen(Effect.suspend(() => TestClock.setTime((mail.time.now += 5 * MINUTE)))),
      );
    const server = mail.server({ policy: { ...forProfile("full_access", "send"), reviewChanges } });
    const { operation_id, changed } = await server.call("mail_organize", { action: "archive", message_ids });
    expect([changed, await server.call("mail_undo", { operation_id })]).toMatchObject([3, { restored: 3 }]);
  });
});

describe("organize", () => {
  it("previews under any profile and applies exactly what it showed", async () => {
    const mail = office();
    const [gone] = newsletters(mail, 3);
    const request = { ...ARCHIVE_NEWS, action: "move", target_mailbox: "News/2026", create_target: true };
    const reader = mail.server({ safetyProfile: "safe_readonly" });
    const { plan_id, ...preview } = await reader.call("mail_organize", request);
    expect(preview).toMatchObject({ applied: false, matched: 3, remaining: 3, sample: { length: 3 } });
    expect((await reader.refusal("mail_organize", { plan_id }))._tag).toBe("SafetyPolicyBlock");
    expect((await reader.call("mail_history")).operations).toEqual([]);

    mail.add({ from: "news@list.example", subject: "Came later" });
    mail.library.moveMessage(gone!.number, { mailbox: "Projects" });
    const server = mail.server();
    const applied = await server.call("mail_organize", { plan_id });
    expect(applied).toMatchObject({ applied: true, changed: 2, remaining: 0, skipped: [{ message_id: gone!.id }] });
    expect([mail.subjectsIn("News/2026"), mail.subjectsIn("INBOX")]).toEqual([["Issue 1", "Issue 2"], ["Came later"]]);
    expect(await server.call("mail_organize", { plan_id })).toMatchObject({
      changed: 0,
      changed_total: 2,
      operation_id: applied.operation_id,
    });
  });

  it("says in which mailboxes it selected, and does not promise to delete from Trash", async () => {
    const mail = office();
    for (const mailbox of ["INBOX", "INBOX", "Sent", "Trash"]) mail.add({ mailbox });
    const { matched, note } = await mail.server().call("mail_organize", { action: "delete", query: "in:anywhere" });
    expect([matched, note]).toEqual([3, expect.stringMatching(/Work: INBOX \(2\), Work: Sent \(1\)\..*Left out: 1 /)]);
  });

  it("says what it could not search, and refuses what it would have to guess", async () => {
    const mail = office();
    const message_ids = [mail.add({ storage: "absent" }).id];
    const server = mail.server({ index: true, realTime: true });
    expect(await server.call("mail_organize", { action: "delete", query: "-body:look" })).toMatchObject({
      matched: 0,
      plan_id: null,
      coverage: { complete: false },
    });
    for (const args of [
      { action: "delete", query: "form:ana" },
      { action: "delete" },
      { action: "delete", query: "*", message_ids },
      { action: "move", message_ids },
      { action: "delete", message_ids, target_mailbox: "Projects" },
      { action: "delete", plan_id: "plan_0" },
      { action: "delete", message_ids, account: "Home" },
    ]) {
      expect((await server.refusal("mail_organize", args))._tag).toBe("InvalidInput");
    }
    expect(mail.scripts()).toEqual([]);
  });

  it("is undone to each message's own state, except where that changed since", async () => {
    const mail = office();
    const messages = [mail.add({ read: true }), mail.add({ flagged: true, colour: 4 }), mail.add()];
    const message_ids = messages.map(({ id }) => id);
    const server = mail.server();
    const before = states(mail);
    const read = await server.call("mail_organize", { action: "mark_read", message_ids });
    const flagged = await server.call("mail_organize", { action: "flag", flag_color: "green", message_ids });
    expect(states(mail)).toEqual([
      [true, 3],
      [true, 3],
      [true, 3],
    ]);
    mail.library.setFlags(messages[2]!.number, { flagged: true, colour: 5, read: false });
    for (const [{ operation_id }, restored] of [
      [flagged, 2],
      [read, 1],
    ]) {
      expect(await server.call("mail_undo", { operation_id })).toMatchObject({
        restored,
        skipped: [{ message_id: message_ids[2] }],
      });
    }
    expect(states(mail)).toEqual([before[0], before[1], [false, 5]]);
  });

  it("takes a plan's earlier states from when it is applied, also if that breaks off", async () => {
    const mail = office();
    const [readSince] = newsletters(mail, 2);
    const { plan_id } = await mail.server().call("mail_organize", { ...ARCHIVE_NEWS, action: "mark_read" });
    mail.library.setFlags(readSince!.number, { read: true });
    await mail.server().attempt("mail_organize", { plan_id }, once("after change", "kill"));
    const server = mail.server();
    const [{ operation_id }] = (await server.call("mail_history")).operations;
    expect(await server.call("mail_undo", { operation_id })).toMatchObject({ restored: 1 });
    expect(states(mail).map(([read]) => read)).toEqual([true, false]);
  });

  it("takes back a flag that never got its colour", async () => {
    const mail = office();
    const server = mail.server();
    mail.set({ faults: [{ on: "set", kind: "die-after" }] });
    await server.refusal("mail_organize", { action: "flag", flag_color: "green", message_ids: [mail.add().id] });
    expect(states(mail)).toEqual([[false, 0]]);
    mail.set({});
    const [{ operation_id }] = (await server.call("mail_history")).operations;
    expect(await server.call("mail_undo", { operation_id })).toMatchObject({ restored: 1, skipped: [] });
    expect(states(mail)).toEqual([[false, false]]);
  });

  it("goes on after a crash in mid-batch, under one operation, and all of it can be undone", async () => {
    const mail = office();
    newsletters(mail, 6);
    const { plan_id } = await mail.server().call("mail_organize", ARCHIVE_NEWS);
    mail.set({ faults: [{ on: "move", skip: 2, kind: "die-after" }] });
    const hasDied = () => mail.scripts().at(-1)?.outcome === "died";
    await mail.server().attempt("mail_organize", { plan_id }, { strike: () => (hasDied() ? "kill" : undefined) });
    expect(mail.subjectsIn("Archive")).toHaveLength(3);
    mail.set({});
    const server = mail.server();
    const { operation_id, ...applied } = await server.call("mail_organize", { plan_id });
    expect(applied).toMatchObject({ changed_total: 6, remaining: 0, skipped: [] });
    expect((await server.call("mail_history")).operations).toMatchObject([{ operation_id, status: "done" }]);
    expect(await server.call("mail_undo", { operation_id })).toMatchObject({ restored: 6 });
    expect((await server.refusal("mail_organize", { plan_id })).message).toMatch(/undone/);
  });

  it("credits a move that lands after it was given up on", async () => {
    const mail = office({ lateChanges: true, slowMoves: true });
    const message_ids = newsletters(mail, 1).map(({ id }) => id);
    const server = mail.server();
    mail.set({ faults: [{ on: "move", kind: "die-after" }] });
    await server.refusal("mail_organize", { action: "archive", message_ids });
    expect(mail.subjectsIn("Archive")).toEqual([]);
    mail.set({});
    settleMail(mail.folder);
    const [{ operation_id }] = (await server.call("mail_history")).operations;
    expect(await server.call("mail_undo", { operation_id })).toMatchObject({ restored: 1 });
  });

  it("is shared by two servers without moving anything twice", async () => {
    const mail = office();
    newsletters(mail, 5);
    const servers = [mail.server({ realTime: true }), mail.server({ realTime: true })];
    const { plan_id } = await servers[0]!.call("mail_organize", ARCHIVE_NEWS);
    const [a, b] = await Promise.all(servers.map((server) => server.call("mail_organize", { plan_id })));
    expect([a.changed + b.changed, a.operation_id, a.skipped, b.skipped]).toEqual([5, b.operation_id, [], []]);
    expect(mail.scripts().flatMap(({ events }) => events.filter((event) => event.startsWith("move")))).toHaveLength(5);
  });
});
