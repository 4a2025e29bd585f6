import { describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Logger from "effect/Logger";
import { chmodSync, cpSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createLibrary, type NewMessage, ON_MY_MAC } from "../../src/simulator/Library.ts";
import { faultOf } from "../../src/store/StoreFault.ts";
import type { StoreView } from "../../src/store/StoreView.ts";
import { temporaryFolder } from "../support/Temporary.ts";
import { ACCOUNTS, ENVELOPE_INDEX, execute, mailboxAt, newLibrary, openStore, WORK } from "./Fixtures.ts";

const directoryOf = (view: StoreView) => view.directory;

const closedLibrary = (name: string) => {
  const folder = temporaryFolder();
  createLibrary(folder, { accounts: [{ ...WORK, id: name, name }] }).close();
  return folder;
};

/** Root ignores file modes, so it steps down for as long as the effect runs. */
const asOrdinaryUser = <A, E>(effect: Effect.Effect<A, E>) =>
  process.geteuid?.() === 0
    ? Effect.acquireUseRelease(
        Effect.sync(() => process.seteuid?.(65534)),
        () => effect,
        () => Effect.sync(() => process.seteuid?.(0)),
      )
    : effect;

describe("a store that cannot be read", () => {
  it.effect("is missing until Mail makes one, with no restart", () =>
    Effect.gen(function* () {
      const folder = temporaryFolder();
      const store = yield* openStore(folder);
      expect(yield* Effect.flip(store.read(directoryOf))).toMatchObject({ _tag: "StoreUnavailable", state: "missing" });
      createLibrary(folder, { accounts: [WORK] }).close();
      expect(yield* store.status).toEqual({ state: "ready", detail: null });
    }),
  );

  it.effect("is denied, not missing, and names the program that needs the grant", () =>
    Effect.gen(function* () {
      const folder = closedLibrary("Work");
      const store = yield* openStore(folder);
      expect((yield* store.status).state).toBe("ready");
      chmodSync(join(folder, "Mail"), 0o000);
      yield* store.reset;
      const denied = yield* asOrdinaryUser(store.status);
      chmodSync(join(folder, "Mail"), 0o700);
      expect(denied.state).toBe("denied");
      expect(denied.detail).toContain("Full Disk Access");
      expect(denied.detail).toContain(realpathSync(process.execPath));
      expect((yield* store.status).state).toBe("ready");
    }),
  );

  it("takes macOS's EPERM for a denial", () => {
    expect(faultOf(Object.assign(new Error("operation not permitted"), { code: "EPERM" })).state).toBe("denied");
  });

  it.effect("is off when the setting says so", () =>
    Effect.gen(function* () {
      const store = yield* openStore(closedLibrary("Work"), { store: false });
      expect(yield* store.status).toEqual({ state: "off", detail: expect.stringContaining("APPLE_MAIL_MCP_STORE") });
    }),
  );

  it.effect("is unsupported with the columns of an old macOS", () =>
    Effect.gen(function* () {
      const folder = closedLibrary("Work");
      execute(folder, ENVELOPE_INDEX, "ALTER TABLE recipients RENAME COLUMN message TO message_id");
      const store = yield* openStore(folder);
      expect(yield* store.status).toEqual({
        state: "unsupported",
        detail: expect.stringContaining("recipients.message"),
      });
    }),
  );

  it.effect("is unreadable when the file is no database", () =>
    Effect.gen(function* () {
      const folder = temporaryFolder();
      mkdirSync(dirname(join(folder, ENVELOPE_INDEX)), { recursive: true });
      writeFileSync(join(folder, ENVELOPE_INDEX), "not a database ".repeat(100));
      expect((yield* (yield* openStore(folder)).status).state).toBe("unreadable");
    }),
  );
});

describe("a query that throws", () => {
  it.effect.each([
    ["a TypeError", () => JSON.parse("null").rows],
    ["a parameter too many", ({ index }: StoreView) => index.statement("SELECT ?").get(1, 2)],
  ] as const)("%s is a defect, and no reason to turn to scripts", ([, query]) =>
    Effect.gen(function* () {
      const store = yield* openStore(closedLibrary("Work"));
      // The first call connects, and the second finds the connection.
      for (const _ of [1, 2]) expect(Exit.hasDies(yield* Effect.exit(store.read(query)))).toBe(true);
    }),
  );

  it.effect("a failure of SQLite keeps its cause, and is logged once", () => {
    const logged: Array<unknown> = [];
    return Effect.gen(function* () {
      const store = yield* openStore(closedLibrary("Work"));
      const failing = Effect.flip(store.read(({ index }) => index.statement("SELECT absent FROM messages")));
      yield* failing;
      expect(yield* failing).toMatchObject({ state: "unreadable", cause: { code: "ERR_SQLITE_ERROR" } });
      expect(logged).toEqual([[expect.stringContaining("no such column")]]);
    }).pipe(Effect.provide(Logger.layer([Logger.make(({ message }) => void logged.push(message))])));
  });

  it.effect("a denial in the state folder does not ask for Full Disk Access", () =>
    Effect.gen(function* () {
      const [library, stateDir] = [closedLibrary("Work"), temporaryFolder()];
      const store = yield* openStore(library, { stateDir });
      chmodSync(library, 0o755);
      yield* store.status;
      chmodSync(stateDir, 0o000);
      const failure = yield* asOrdinaryUser(Effect.flip(store.read(() => statSync(join(stateDir, "index")))));
      chmodSync(stateDir, 0o700);
      expect(failure).toMatchObject({ state: "unreadable", message: expect.stringContaining("state folder") });
    }),
  );
});

describe("the connection", () => {
  it.effect("refuses to write", () =>
    Effect.gen(function* () {
      const store = yield* openStore(closedLibrary("Work"));
      const failure = yield* Effect.flip(store.read(({ index }) => index.database.exec("DELETE FROM mailboxes")));
      expect(failure.message).toContain("readonly");
    }),
  );

  it.effect("follows a database that Mail has rebuilt", () =>
    Effect.gen(function* () {
      const [folder, rebuilt] = [closedLibrary("Old"), closedLibrary("New")];
      const store = yield* openStore(folder);
      const identity = store.read(({ index, directory }) => [index.uuid, directory.accounts[0]?.id]);
      const [before] = yield* identity;
      rmSync(join(folder, "Mail"), { recursive: true });
      renameSync(join(rebuilt, "Mail"), join(folder, "Mail"));
      const [after, account] = yield* identity;
      expect(after).not.toBe(before);
      expect(account).toBe("New");
    }),
  );

  it.effect("takes the version folder that Mail last used, else the highest", () =>
    Effect.gen(function* () {
      const folder = closedLibrary("Work");
      for (const name of ["V9", "V11"])
        cpSync(join(folder, "Mail/V10"), join(folder, "Mail", name), { recursive: true });
      mkdirSync(join(folder, "Mail/V12"));
      const store = yield* openStore(folder);
      const root = store.read(({ index }) => index.root);
      expect(yield* root).toBe(join(folder, "Mail/V10"));
      rmSync(join(folder, "Mail/PersistenceInfo.plist"));
      yield* store.reset;
      expect(yield* root).toBe(join(folder, "Mail/V11"));
    }),
  );

  it.effect("serves calls that arrive together from one connection", () =>
    Effect.gen(function* () {
      const store = yield* openStore(closedLibrary("Work"));
      const indexes = yield* Effect.forEach([1, 2, 3], () => store.read(({ index }) => index), { concurrency: 3 });
      expect(new Set(indexes).size).toBe(1);
    }),
  );
});

describe("the directory", () => {
  it.effect("stays the same object until something in it changes", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      const { id } = library.addMessage({});
      const directory = (yield* openStore(library.folder)).read(directoryOf);
      const first = yield* directory;
      library.setFlags(id, { flagged: true });
      expect(yield* directory).toBe(first);
      library.setFlags(id, { read: true });
      expect(mailboxAt(yield* directory, "WORK", "INBOX")).toMatchObject({ total: 1, unread: 0 });
      execute(
        library.folder,
        ACCOUNTS,
        "UPDATE ZACCOUNT SET ZACCOUNTDESCRIPTION = ' Studio ' WHERE ZIDENTIFIER = 'WORK'",
      );
      expect((yield* directory).accounts[0]?.name).toBe("Studio");
    }),
  );

  it.effect("has accounts with their parents' names, aliases and On My Mac", () =>
    Effect.gen(function* () {
      const iCloud = {
        id: "ICLOUD",
        name: "iCloud",
        kind: "icloud",
        address: "me@cloud.example",
        login: WORK.address,
      } as const;
      const library = newLibrary({ accounts: [WORK, iCloud] });
      library.addMailbox(ON_MY_MAC, "Old/2019");
      const directory = yield* (yield* openStore(library.folder)).read(directoryOf);
      expect(directory.accounts.map(({ id, name, addresses, fullName }) => [id, name, addresses, fullName])).toEqual([
        ["WORK", "Work", ["me@work.example", "sales@work.example"], "Lin Chen"],
        ["ICLOUD", "iCloud", ["me@cloud.example"], ""],
        ["local", "On My Mac", [], ""],
      ]);
      expect(mailboxAt(directory, "local", "Old/2019").total).toBe(0);
    }),
  );

  it.effect("takes roles from the server before names, and paths in NFC", () =>
    Effect.gen(function* () {
      const mailboxes = [
        "INBOX",
        { path: "Boîte/Envoyés", role: "sent" },
        "Sent",
        { path: "Trash", announced: false },
      ] as const;
      const exchange = {
        name: "公司",
        address: "me@corp.example",
        kind: "exchange",
        mailboxes: ["收件箱", "已发送邮件", "发件箱"],
      } as const;
      const library = newLibrary({ accounts: [{ ...WORK, mailboxes }, exchange] });
      const directory = yield* (yield* openStore(library.folder)).read(directoryOf);
      expect(Object.fromEntries(directory.mailboxes.map(({ path, role }) => [path, role]))).toEqual({
        INBOX: "inbox",
        Boîte: undefined,
        "Boîte/Envoyés": "sent",
        Sent: undefined,
        Trash: "trash",
        收件箱: "inbox",
        已发送邮件: "sent",
        发件箱: undefined,
      });
    }),
  );

  it.effect("falls back to names, and says so, when the role cache is broken", () =>
    Effect.gen(function* () {
      const { folder } = newLibrary();
      writeFileSync(join(folder, "Mail/V10/WORK/.mboxCache.plist"), "bplist00");
      const store = yield* openStore(folder);
      expect(mailboxAt(yield* store.read(directoryOf), "WORK", "Sent").role).toBe("sent");
      expect(yield* store.status).toEqual({ state: "ready", detail: expect.stringContaining("roles") });
    }),
  );

  it.effect("counts labels, and leaves out rows that are marked for removal", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      library.addMailbox("Gmail", "Travel");
      library.addMessage({ account: "Gmail", labels: ["Travel"] });
      library.addMessage({ account: "Gmail", read: true });
      library.addMessage({ account: "Gmail", mailbox: "archive" });
      library.addMessage({ account: "Gmail", deleted: true });
      const directory = yield* (yield* openStore(library.folder)).read(directoryOf);
      const counts = ["INBOX", "Travel", "[Gmail]/All Mail"].map((path) => mailboxAt(directory, "GMAIL", path));
      expect(counts.map(({ total, unread }) => [total, unread])).toEqual([
        [2, 1],
        [1, 1],
        [3, 2],
      ]);
      expect(directory.accounts.map(({ usesLabels }) => usesLabels)).toEqual([false, true]);
    }),
  );
});

describe.each(["Work", "Gmail"])("addresses that %s does not record", (account) => {
  const login = `me@${account.toLowerCase()}.example`;
  const withSentMail = () => {
    const library = newLibrary();
    const file = (times: number, message: NewMessage) => {
      for (let time = 0; time < times; time++)
        library.addMessage({ account, mailbox: "sent", to: "ann@x.example", ...message });
    };
    file(5, { from: `Lin Chen <${login}>` });
    file(1, { from: "Lin Chen <lin@alias.example>" });
    file(3, { from: "Support <support@alias.example>" });
    // Other people's mail that was filed in Sent: to the user, to a list, and from a correspondent.
    file(3, { from: "Lin Chen <namesake@x.example>", to: login });
    file(1, { from: "Eve <eve@x.example>", to: "list@x.example" });
    file(3, { from: "Ann <ann@x.example>", to: "list@x.example" });
    return library;
  };
  const accountIn = (view: StoreView) => view.directory.accounts.find(({ id }) => id === account.toUpperCase());
  const addresses = [login, "lin@alias.example", "support@alias.example"];

  it.effect("come from Sent, without the strangers there", () =>
    Effect.gen(function* () {
      const { folder } = withSentMail();
      execute(folder, ACCOUNTS, "DROP TABLE ZACCOUNTPROPERTY");
      expect(yield* (yield* openStore(folder)).read(accountIn)).toMatchObject({
        name: account,
        addresses,
        fullName: "Lin Chen",
      });
    }),
  );

  it.effect("name the account when the accounts file is unreadable", () =>
    Effect.gen(function* () {
      const { folder } = withSentMail();
      writeFileSync(join(folder, ACCOUNTS), "not a database ".repeat(100));
      const store = yield* openStore(folder);
      expect(yield* store.read(accountIn)).toMatchObject({ name: login, addresses });
      expect(yield* store.status).toEqual({ state: "ready", detail: expect.stringContaining("Accounts are named") });
    }),
  );

  it.effect("are not looked for when Mail has its own list", () =>
    Effect.gen(function* () {
      const found = yield* (yield* openStore(withSentMail().folder)).read(accountIn);
      expect(found?.addresses).not.toContain("lin@alias.example");
    }),
  );
});
