import { mkdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { libraryStateFolder } from "../../src/platform/PrivateFiles.ts";
import { openDatabase } from "../../src/platform/Sqlite.ts";
import { MINUTE, office } from "../operations/Office.ts";
import { settingsFor } from "../operations/World.ts";

const HELLO = { to: ["ana@client.example"], subject: "Hello", body: "A confidential body." };

const journalOf = ({ folder }: { readonly folder: string }) => {
  const state = libraryStateFolder(settingsFor(folder));
  mkdirSync(state, { recursive: true });
  return join(state, "journal.sqlite");
};

const runSql = (path: string, sql: string) => {
  const database = openDatabase(path);
  database.exec(sql);
  database.close();
};

it("is private and holds no body", async () => {
  const mail = office();
  await mail.server().call("mail_send_message", HELLO);
  const path = journalOf(mail);
  expect([statSync(dirname(path)).mode & 0o777, statSync(path).mode & 0o777]).toEqual([0o700, 0o600]);
  expect(readFileSync(path, "latin1")).toContain("Hello");
  expect(readFileSync(path, "latin1")).not.toContain("confidential");
});

it.each([
  ["newer", (path: string) => runSql(path, "PRAGMA journal_mode = WAL; PRAGMA user_version = 2"), /newer release/],
  ["damaged", (path: string) => writeFileSync(path, "not a database ".repeat(100)), /not a database/],
])("is left as it is when %s, and nothing is changed or sent", async (_, spoil, message) => {
  const mail = office();
  const path = journalOf(mail);
  spoil(path);
  const before = readFileSync(path);
  const server = mail.server();
  for (const [tool, args] of [
    ["mail_send_message", HELLO],
    ["mail_delete_message", { message_id: mail.add().id }],
    ["mail_history", {}],
  ] as const) {
    expect(await server.refusal(tool, args)).toMatchObject({
      _tag: "JournalUnavailable",
      message: expect.stringMatching(message),
    });
  }
  expect((await server.call("mail_health", {})).warnings).toEqual([expect.stringMatching(message)]);
  expect(readFileSync(path).equals(before)).toBe(true);
  expect(mail.scripts().flatMap(({ events }) => events.filter((event) => !event.startsWith("get")))).toEqual([]);
});

it("does not turn a send into a failure when it breaks afterwards", async () => {
  const mail = office();
  const server = mail.server({
    tamper: () => {
      if (mail.delivered().length > 0) throw new Error("disk full");
    },
  });
  expect(await server.call("mail_send_message", HELLO)).toMatchObject({
    sent: true,
    note: expect.stringContaining("not recorded"),
  });
  expect((await mail.server().refusal("mail_send_message", HELLO))._tag).toBe("DuplicateSend");
});

it("is free for other servers after a page of history", async () => {
  const mail = office();
  const mark = (is_read: boolean) => mail.server().call("mail_mark_message", { message_id, is_read });
  const message_id = mail.add().id;
  for (const isRead of [true, false, true]) await mark(isRead);
  expect((await mail.server().call("mail_history", { limit: 1 })).operations).toHaveLength(1);
  expect(await mark(false)).toMatchObject({ is_read: false });
});

// The dump is never regenerated: it stands for the journals that users already have.
it("of format 1 is still listed, guarded, continued and undone", async () => {
  const mail = office();
  const original = (subject: string, more = {}) =>
    mail.add({ subject, receivedAt: "2026-01-01T00:00:00Z", messageId: `${subject}@client.example`, ...more });
  const budget = original("Budget", { read: true, flagged: true, colour: 3 });
  original("News");
  mail.library.moveMessage(original("Invoice").number, { mailbox: "Projects" });
  runSql(journalOf(mail), readFileSync(join(import.meta.dirname, "format-1.sql"), "utf8"));
  mail.time.now = Date.parse("2026-01-02T00:00:00Z") + 5 * MINUTE;

  const server = mail.server();
  const { operations } = await server.call("mail_history");
  expect(operations.map(({ tool, status }: any) => `${tool} ${status}`)).toEqual([
    "mail_send_message unknown",
    "mail_forward_message sent",
    "mail_reply_latest_in_thread sent",
    "mail_move_message done",
    "mail_organize done",
    "mail_mark_message done",
  ]);
  for (const [tool, args] of [
    ["mail_send_message", { ...HELLO, body: "Reworded." }],
    ["mail_forward_message", { message_id: budget.id, to: "bo@client.example" }],
    ["mail_reply_latest_in_thread", { message_id: budget.id, body: "Yes." }],
  ] as const) {
    expect((await server.refusal(tool, args))._tag).toBe("DuplicateSend");
  }
  expect(await server.call("mail_organize", { plan_id: "plan_ed41e0a6590ab688" })).toMatchObject({ changed: 1 });
  for (const { operation_id } of operations.slice(3)) {
    expect(await server.call("mail_undo", { operation_id })).toMatchObject({ restored: 1 });
  }
  expect(mail.library.messages()).toMatchObject([
    { subject: "Invoice" },
    { subject: "Budget", read: false, flagged: false },
  ]);
});

it.each([
  ["emptied", (path: string) => truncateSync(path), /emptied/],
  ["removed", (path: string) => rmSync(path), /cannot be used/],
])("is not made anew when %s under a running server", async (_, spoil, message) => {
  const mail = office();
  const server = mail.server();
  await server.call("mail_send_message", HELLO);
  spoil(journalOf(mail));
  for (const _retry of [1, 2]) {
    const error = await server.refusal("mail_send_message", { ...HELLO, allow_duplicate: true });
    expect(error).toMatchObject({ _tag: "JournalUnavailable", message: expect.stringMatching(message) });
  }
  expect(mail.delivered()).toHaveLength(1);
});

it("stays refused after a restart when emptied, until the user deletes it", async () => {
  const mail = office();
  await mail.server().call("mail_history");
  truncateSync(journalOf(mail));
  expect((await mail.server().refusal("mail_history")).message).toMatch(/emptied/);
  rmSync(journalOf(mail));
  expect((await mail.server().call("mail_history")).operations).toEqual([]);
});

it("holds up only the call that needs it while another process writes", async () => {
  const mail = office();
  const server = mail.server({ realTime: true });
  await server.call("mail_history");
  const other = openDatabase(journalOf(mail));
  other.exec("BEGIN IMMEDIATE");
  // Were the thread blocked, this process could never let go, and the call would fail.
  setTimeout(() => (other.exec("COMMIT"), other.close()), 50);
  expect((await server.call("mail_history")).operations).toEqual([]);
});

it("does not take the blame for a bug", async () => {
  const tamper = () => {
    throw new TypeError("undefined is not a function");
  };
  await expect(office().server({ tamper }).attempt("mail_history")).rejects.toThrow(TypeError);
});
