import * as Effect from "effect/Effect";
import { inspect } from "node:util";
import { describe, expect, it } from "vitest";
import { ROLES } from "../../src/domain/Mail.ts";
import { errorResult } from "../../src/mcp/ErrorResult.ts";
import { findOnServer, uidSet, type Wanted } from "../../src/servers/FindOnServer.ts";
import { connectedTo, mailbox } from "./Connected.ts";
import type { FakeImap } from "./support/FakeImap.ts";
import { fakeImap, rawMail } from "./support/Fixtures.ts";
import { PASSWORD } from "./support/ServerAccount.ts";

const logins = ({ commands }: FakeImap) => commands.filter((command) => command === "LOGIN").length;

describe("a connection", () => {
  it("opens at first use, is reused, and closes when idle and with the scope", async () => {
    const server = await fakeImap();
    const { run, account, openInbox, wait, stop } = connectedTo(server.url);
    await run(account);
    expect(server.openConnections()).toBe(0);
    await run(openInbox);
    await run(openInbox);
    expect(logins(server)).toBe(1);
    await wait(46);
    await expect.poll(server.openConnections).toBe(0);
    await run(openInbox);
    await stop();
    await expect.poll(server.openConnections).toBe(0);
    expect(logins(server)).toBe(2);
  });

  it("can be borrowed while another is held, and never more than three at once", async () => {
    const server = await fakeImap();
    const { run, session, openInbox } = connectedTo(server.url);
    await run(session(() => openInbox as Effect.Effect<unknown, unknown>));
    await run(
      Effect.all(
        Array.from({ length: 10 }, () => openInbox),
        { concurrency: "unbounded" },
      ),
    );
    expect(logins(server)).toBe(3);
  });

  it("is replaced when it has died without a sign", async () => {
    const server = await fakeImap();
    const { run, openInbox, wait } = connectedTo(server.url);
    await run(openInbox);
    await wait(10);
    server.cut((command) => (command === "NOOP" ? "hang" : undefined));
    const opened = run(openInbox);
    await expect.poll(() => server.commands.at(-1)).toBe("NOOP");
    await wait(3);
    expect(await opened).toMatchObject({ path: "INBOX" });
    expect(logins(server)).toBe(2);
  });

  it.each([
    ["LOGIN", 20],
    ["SELECT", 120],
  ])("gives up on a server that never answers %s", async (verb, seconds) => {
    const server = await fakeImap();
    const { failure, openInbox, wait } = connectedTo(server.url);
    server.cut((command) => (command.startsWith(verb) ? "hang" : undefined));
    const failed = failure(openInbox);
    await expect.poll(() => server.commands.at(-1)).toMatch(verb);
    await wait(seconds);
    expect(await failed).toMatchObject({
      reason: "server_unreachable",
      message: expect.stringContaining(`${seconds} s`),
    });
    await expect.poll(server.openConnections).toBe(0);
  });

  it("upgrades with STARTTLS, and never logs in without it", async () => {
    const [offering, plain] = [await fakeImap({ starttls: true }), await fakeImap({ starttls: "never" })];
    const [first, second] = [connectedTo(offering.url), connectedTo(plain.url)];
    await first.run(first.openInbox);
    expect(await second.failure(second.openInbox)).toMatchObject({
      _tag: "MailUnavailable",
      message: expect.stringContaining("STARTTLS"),
    });
    expect([logins(offering), logins(plain)]).toEqual([1, 0]);
  });

  it("sends ID after the login, without which 163 opens no mailbox", async () => {
    const { run, openInbox } = connectedTo((await fakeImap({ provider: "163" })).url);
    expect(await run(openInbox)).toMatchObject({ path: "INBOX" });
  });
});

describe("a failure", () => {
  it("to reach the server names it and the fix", async () => {
    const server = await fakeImap();
    const { failure, openInbox } = connectedTo(server.url);
    server.cut(() => "before");
    const result = errorResult(await failure(openInbox));
    expect(result).toMatchObject({ error_code: "MAIL_UNAVAILABLE", details: { reason: "server_unreachable" } });
    expect(result.message).toContain(`IMAP server 127.0.0.1:${server.port}`);
  });

  it("to log in is PERMISSION_DENIED, without the password that the server quoted", async () => {
    const server = await fakeImap({ password: "another" });
    const { failure, openInbox } = connectedTo(server.url);
    const error = await failure(openInbox);
    expect(errorResult(error)).toMatchObject({ error_code: "PERMISSION_DENIED", details: { reason: "server_login" } });
    expect(error.message).toMatch(
      /refused the login me@work.example: Invalid credentials …\. Check .*password_command/,
    );
    expect(inspect(error, { depth: 9, showHidden: true })).not.toContain(PASSWORD);
  });

  it("to log in to a busy server does not blame the password", async () => {
    const server = await fakeImap();
    const { failure, openInbox } = connectedTo(server.url);
    server.cut((command) => (command === "LOGIN" ? "refuse" : undefined));
    expect(await failure(openInbox)).toMatchObject({ _tag: "MailUnavailable", reason: "server_refused" });
  });

  it.each([
    ["refuse", "server_refused", 0],
    ["before", "server_unreachable", 0],
    ["after", "server_unreachable", 1],
  ] as const)("of a move that is cut with %s is %s", async (cut, reason, moved) => {
    const server = await fakeImap();
    const uid = server.add("INBOX", rawMail("a@x"));
    const { failure, run, session, openInbox } = connectedTo(server.url);
    server.cut((command) => (command.startsWith("UID MOVE") ? cut : undefined));
    const move = session(({ open, run: command }) =>
      Effect.andThen(
        open("INBOX"),
        command("move", (client) => client.messageMove([uid], "Archive", { uid: true })),
      ),
    );
    expect(await failure(move)).toMatchObject({ reason });
    expect(server.messages("Archive")).toHaveLength(moved);
    expect(await run(openInbox)).toMatchObject({ exists: 1 - moved });
  });

  it("is certain where a server lacks UIDPLUS", async () => {
    const { failure, session } = connectedTo((await fakeImap({ provider: "old" })).url);
    expect(await failure(session(({ requireUidPlus }) => requireUidPlus))).toMatchObject({
      reason: "server_unsupported",
    });
  });
});

describe("mailboxes", () => {
  it.each([
    ["plain", ["INBOX", "Sent", "Drafts", "Trash", "Junk", "Archive"]],
    ["icloud", ["INBOX", "Sent Messages", "Drafts", "Deleted Messages", "Junk", "Archive"]],
    ["163", ["INBOX", "已发送", "草稿箱", "已删除", "垃圾邮件", undefined]],
    ["prefixed", ["INBOX", "INBOX.Sent", "INBOX.Drafts", "INBOX.Trash", undefined, undefined]],
    ["gmail", ["INBOX", ...["Sent Mail", "Drafts", "Trash", "Spam", "All Mail"].map((name) => `[Gmail]/${name}`)]],
  ] as const)("have their roles on %s", async (provider, paths) => {
    const { run, session } = connectedTo((await fakeImap({ provider })).url);
    expect(await run(session(({ rolePath }) => Effect.forEach(ROLES, (role) => rolePath(role))))).toEqual(paths);
  });

  it("take Mail's choice for a role that the server does not announce", async () => {
    const server = await fakeImap({ provider: "icloud" });
    server.createMailbox("Out");
    const { run, session } = connectedTo(server.url);
    expect(await run(session(({ rolePath }) => rolePath("sent", [mailbox("Out", "sent")])))).toBe("Out");
  });

  it("are found under the server's prefix, separator and spelling, even when new", async () => {
    const server = await fakeImap({ provider: "prefixed" });
    const { run, session } = connectedTo(server.url);
    const pathOf = (path: string) => run(session((imap) => imap.pathOf(mailbox(path))));
    expect(await pathOf("客户/Café")).toBeUndefined();
    server.createMailbox("INBOX.客户.Cafe\u0301");
    expect([await pathOf("客户/Café"), await pathOf("INBOX/客户/Café")]).toEqual(
      Array(2).fill("INBOX.客户.Cafe\u0301"),
    );
  });

  it("keep their mail in All Mail on Gmail, but for Trash and Spam", async () => {
    const { run, session } = connectedTo((await fakeImap({ provider: "gmail" })).url);
    const boxes = [mailbox("INBOX", "inbox"), mailbox("[Gmail]/垃圾桶", "trash")];
    expect(await run(session(({ homeOf }) => Effect.forEach(boxes, homeOf)))).toEqual([
      "[Gmail]/All Mail",
      "[Gmail]/Trash",
    ]);
  });
});

describe("finding a message", () => {
  const finder = (server: FakeImap) => {
    const { run, session } = connectedTo(server.url);
    return async (...wanted: ReadonlyArray<Wanted>) => {
      const found = await run(session((imap) => Effect.andThen(imap.open("INBOX"), findOnServer(imap, wanted))));
      return found.map((copies) => copies.map(({ uid }) => uid));
    };
  };

  it("trusts a hint only when the Message-ID agrees, and compares a search's hits exactly", async () => {
    const server = await fakeImap();
    const [longer, exact] = [server.add("INBOX", rawMail("xa@x")), server.add("INBOX", rawMail("a@x"))];
    server.add("INBOX", rawMail("gone@x"), { flags: ["\\Deleted"] });
    const find = finder(server);
    expect(await find({ headerId: "a@x", uidHint: exact })).toEqual([[exact]]);
    expect(server.commands.join()).not.toContain("SEARCH");
    expect(await find({ headerId: "a@x", uidHint: longer }, { headerId: "A@x" }, { headerId: "gone@x" })).toEqual([
      [exact],
      [],
      [],
    ]);
  });

  it("tells apart mail that shares a Message-ID", async () => {
    const server = await fakeImap();
    const [first, second] = [1000, 2000].map((at) =>
      server.add("INBOX", rawMail("a@x", `At ${at}`), { date: new Date(at * 1000) }),
    );
    expect(
      await finder(server)(
        { headerId: "a@x" },
        { headerId: "a@x", receivedAt: 2000, subject: "At 2000", uidHint: first },
        { headerId: "a@x", receivedAt: 3000, subject: "Another" },
      ),
    ).toEqual([[first, second], [second], []]);
  });

  it("needs the hint, time and subject of one whose Message-ID is not known", async () => {
    const server = await fakeImap();
    const uidHint = server.add("INBOX", rawMail("a@x", "=?utf-8?B?5ZCI5ZCM?="), { date: new Date(5000) });
    const known = { headerId: undefined, uidHint, receivedAt: 5, subject: "合同" };
    expect(await finder(server)(known, { ...known, receivedAt: 6 }, { ...known, subject: "" })).toEqual([
      [uidHint],
      [],
      [],
    ]);
  });

  it("keeps an id as text, and asks for many at once", async () => {
    const server = await fakeImap();
    const ids = ['q"(OR\\{3}@x', "合同@x", ...Array.from({ length: 148 }, (_, at) => `${at}@x`)];
    const uids = ids.map((id) => [server.add("INBOX", rawMail(id))]);
    const found = await finder(server)(...[...ids, "a@x\r\n1 DELETE INBOX"].map((headerId) => ({ headerId })));
    expect(found).toEqual([...uids, []]);
    expect(server.commands.filter((command) => /^(UID|DELETE)/.test(command))).toHaveLength(3);
  });

  it("writes UIDs as ranges", () => expect(uidSet([9, 2, 1, 3, 3, 11, 12])).toBe("1:3,9,11:12"));
});
