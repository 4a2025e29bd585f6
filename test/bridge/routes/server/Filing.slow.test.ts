/** Filing on a connected account, through the tools. Mail never hears from the server unless a test plays that. */
import { describe, expect, it } from "vitest";
import { messageIdOf } from "../../../../src/domain/MessageId.ts";
import { transact } from "../../../../src/journal/Journal.ts";
import { runs } from "../../../../src/simulator/Records.ts";
import { startInstance } from "../../../support/Instance.ts";
import { FOLDER } from "../FilerContract.ts";
import { connected, connectedGmail, onlyOnFake } from "../FilerRigs.ts";

const subjectsOf = async ({ call }: ReturnType<typeof startInstance>, query: string) =>
  (await call("mail_search_messages", { query })).results.map(({ subject }: any) => subject).toSorted();

describe.each([true, false])("a connected Gmail account (store: %s)", (store) => {
  it("is archived on the server and restored, and no server shows it where it was", async () => {
    const { instance, add, placesOf, library, imap } = await connectedGmail(store);
    const message_id = messageIdOf(await add({ subject: "Done" }));
    await add({ subject: "Stays" });
    const { operation_id, note } = await instance.call("mail_archive_thread", { message_id });
    expect([await placesOf("Done"), note]).toEqual([[], expect.stringContaining("Changed on the server")]);
    expect(imap.commands.join()).not.toMatch(/EXPUNGE|Deleted/);

    const other = startInstance(library.folder, {
      store,
      index: false,
      servers: connected("me@home.example", imap.url),
    });
    expect(await subjectsOf(other, "in:inbox")).toEqual(["Stays"]);
    expect((await other.call("mail_search_messages", { query: "subject:Done" })).results).toMatchObject([
      { mailbox: "[Gmail]/All Mail" },
    ]);
    expect((await other.fail("mail_get_message", { message_id })).error_code).toBe("MESSAGE_NOT_FOUND");

    library.removeLabel(1, "INBOX");
    expect(await other.call("mail_undo", { operation_id })).toMatchObject({ restored: 1, skipped: [] });
    expect(await placesOf("Done")).toEqual(["home"]);
    expect(await instance.call("mail_get_message", { message_id })).toMatchObject({ subject: "Done" });
    expect(runs(library.folder).flatMap(({ events }) => events.filter((one) => one.startsWith("move")))).toEqual([]);
  });

  it("gives a moved message an id that works before Mail has caught up", async () => {
    const { instance, add, stateOf, placesOf } = await connectedGmail(store);
    const move = { message_id: messageIdOf(await add({ subject: "Bill" })), target_mailbox: FOLDER };
    const { new_message_id: message_id } = await instance.call("mail_move_message", move);
    await instance.call("mail_mark_message", { message_id, is_read: true });
    expect((await stateOf("Bill")).isRead).toBe(true);
    await instance.call("mail_delete_message", { message_id });
    expect(await placesOf("Bill")).toEqual(["trash"]);
  });
});

it("leaves a label that was there before, when it undoes a move whose outcome was never recorded", async () => {
  const { instance, add, placesOf } = await connectedGmail();
  const message_id = messageIdOf(await add({ subject: "Bill" }));
  await instance.call("mail_archive_thread", { message_id });
  const { results } = await instance.call("mail_search_messages", { query: "subject:Bill" });
  await instance.call("mail_move_message", { message_id: results[0].message_id, target_mailbox: FOLDER });
  await instance.call("mail_move_message", { message_id: results[0].message_id, target_mailbox: "inbox" });
  const before = await placesOf("Bill");
  expect(before).toHaveLength(2);

  const { operation_id } = await instance.call("mail_move_message", { message_id, target_mailbox: FOLDER });
  const forget = "UPDATE items SET state = 'started', now = NULL WHERE operation = ?";
  await instance.runtime.runPromise(transact((database) => database.prepare(forget).run(operation_id)));
  await instance.call("mail_undo", { operation_id });
  expect(await placesOf("Bill")).toEqual(before);
});

it("counts and lists a move as done until Mail catches up, and then shows what the user does next", async () => {
  const { instance, add, library } = await connectedGmail();
  const message = await add({ subject: "Bill" });
  await instance.call("mail_move_message", { message_id: messageIdOf(message), target_mailbox: FOLDER });
  const totals = async () => {
    const { mailboxes } = await instance.call("mail_list_mailboxes");
    return ["INBOX", FOLDER].map((path) => mailboxes.find(({ name }: any) => name === path).total);
  };
  expect([await totals(), await subjectsOf(instance, `in:${FOLDER}`), await subjectsOf(instance, "-in:inbox")]).toEqual(
    [[0, 1], ["Bill"], ["Bill"]],
  );
  library.moveMessage(message.number, { mailbox: FOLDER });
  expect(await totals()).toEqual([0, 1]);
  library.addLabel(message.number, "INBOX");
  expect(await subjectsOf(instance, "in:inbox")).toEqual(["Bill"]);
});

it("an undo leaves a label that the message had before the move", async () => {
  const { instance, add, imap, letters, library, placesOf } = await connectedGmail();
  const message = await add({ subject: "Bill" });
  const { raw, date } = letters.get("Bill")!;
  imap.reset();
  library.setRemoteId(message.number, imap.add("INBOX", raw, { date, labels: [FOLDER] }));
  const move = { message_id: messageIdOf(message), target_mailbox: FOLDER };
  const { operation_id } = await instance.call("mail_move_message", move);
  await instance.call("mail_undo", { operation_id });
  expect(await placesOf("Bill")).toEqual(["home", "folder"]);
});

it("a move that only added its label says so, and an undo takes that off", async () => {
  const { instance, add, imap, placesOf } = await connectedGmail();
  imap.cut((command) => (command.includes("-X-GM-LABELS") ? "ignore" : undefined));
  const move = { message_id: messageIdOf(await add({ subject: "Bill" })), target_mailbox: FOLDER };
  const { error_code, details } = await instance.fail("mail_move_message", move);
  expect([error_code, details.label_added, await placesOf("Bill")]).toEqual([
    "CHANGE_NOT_CONFIRMED",
    true,
    ["home", "folder"],
  ]);
  imap.cut();
  expect(await instance.call("mail_undo", { operation_id: details.operation_id })).toMatchObject({ restored: 1 });
  expect(await placesOf("Bill")).toEqual(["home"]);
});

it.each(["before", "after"] as const)(
  "a move whose connection is cut %s a change is settled by looking",
  async (cut) => {
    const { instance, add, imap, placesOf } = await connectedGmail();
    let isSpent = false;
    imap.cut((command) => (command.includes("STORE") && !isSpent ? ((isSpent = true), cut) : undefined));
    await instance.call("mail_move_message", {
      message_id: messageIdOf(await add({ subject: "Bill" })),
      target_mailbox: FOLDER,
    });
    expect(await placesOf("Bill")).toEqual(["folder"]);
    expect(imap.commands.filter((command) => command.includes("+X-GM-LABELS"))).toHaveLength(cut === "after" ? 1 : 2);
  },
);

describe("a draft that only the server has", () => {
  const draft = { to: "ann@example.com", subject: "Offer", body: "Hello" };

  it("is marked, deleted and restored by its lasting id, and nothing else is expunged", async () => {
    const { instance, imap } = await onlyOnFake("icloud");
    imap.add("Drafts", "Subject: Marked by another client\r\n\r\n", { flags: ["\\Deleted"] });
    const { draft_id: message_id } = await instance.call("mail_compose_draft", draft);
    await instance.call("mail_organize", { action: "flag", message_ids: [message_id] });
    const { operation_id } = await instance.call("mail_delete_message", { message_id });
    expect([imap.messages("Drafts").length, imap.messages("Deleted Messages")[0]!.flags]).toEqual([
      1,
      expect.arrayContaining(["\\Flagged"]),
    ]);
    expect(await instance.call("mail_undo", { operation_id })).toMatchObject({ restored: 1 });
    expect([imap.messages("Drafts").length, imap.messages("Deleted Messages")]).toEqual([2, []]);
  });

  it("is not moved on a server without UIDPLUS", async () => {
    const { instance, imap } = await onlyOnFake("old");
    const { draft_id: message_id } = await instance.call("mail_compose_draft", draft);
    expect((await instance.fail("mail_delete_message", { message_id })).message).toContain("UIDPLUS");
    expect([imap.messages("Drafts").length, imap.commands.join()]).toEqual([
      1,
      expect.not.stringMatching(/COPY|EXPUNGE/),
    ]);
  });
});
