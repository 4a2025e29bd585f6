import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { type AccountSpec, createLibrary } from "../../src/simulator/Library.ts";
import { runs } from "../../src/simulator/Records.ts";
import type { Switches } from "../../src/simulator/Switches.ts";
import { fakeImap, fakeKeychain, fakeSmtp } from "../servers/support/Fixtures.ts";
import { PASSWORD } from "../servers/support/ServerAccount.ts";
import { runCommand } from "../support/Command.ts";
import { startInstance } from "../support/Instance.ts";
import { environmentFor } from "../support/Server.ts";
import { temporaryFolder } from "../support/Temporary.ts";

const ME = "me@work.example";

/** A Mac with one account, whose servers in Mail's settings are this test's own. */
const aMac = async (spec: Partial<AccountSpec> = {}, switches: Switches = { running: false }) => {
  const [imap, smtp, keychain, library] = [await fakeImap(), await fakeSmtp(), fakeKeychain(), temporaryFolder()];
  const servers = {
    imap: { host: "127.0.0.1", port: imap.port },
    smtp: { host: "127.0.0.1", port: Number(new URL(smtp.url).port), tls: "direct", login: "me" },
  } as const;
  const account = { name: "Work", address: ME, fullName: "王伟", aliases: ["sales@work.example"], ...servers, ...spec };
  createLibrary(library, { accounts: [account], switches }).close();
  const env = environmentFor(library, { KEYCHAIN: keychain.program });
  const file = join(library, "state", "servers.json");
  return {
    imap,
    smtp,
    keychain,
    library,
    file,
    run: (args: ReadonlyArray<string>, input = `${PASSWORD}\n`, more = {}) =>
      runCommand(args, { ...env, ...more }, input),
    entries: () => JSON.parse(readFileSync(file, "utf8")).accounts,
  };
};

describe("connect and disconnect", () => {
  it("set an account up and take it away again, under a running server", async () => {
    const { imap, smtp, keychain, library, file, run, entries } = await aMac();
    const { call } = startInstance(library, { servers: file, keychain: keychain.program });
    const draft = { from_account: "Work", subject: "Hello", body: "Hi" };
    expect((await call("mail_health")).connections).toEqual([]);

    const connected = await run(["connect", "work"]);
    expect(connected).toMatchObject({ code: 0, stdout: expect.stringContaining("Work is connected") });
    expect(entries()).toEqual([
      {
        account: ME,
        imap: `imaps://me%40work.example@127.0.0.1:${imap.port}`,
        smtp: smtp.url.replace("//", "//me@"),
        full_name: "王伟",
        aliases: [ME, "sales@work.example"],
      },
    ]);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(Object.values(keychain.read().items)).toEqual([PASSWORD]);
    expect(JSON.stringify([connected, keychain.read().commandLines])).not.toContain(PASSWORD);
    expect(smtp.accepted).toEqual([]);

    expect((await call("mail_health")).connections).toMatchObject([{ account: ME, state: "not_tried" }]);
    expect(await call("mail_compose_draft", draft)).toMatchObject({ route: "server" });
    expect((await call("mail_health")).connections).toMatchObject([{ state: "ready" }]);
    expect(runs(library).flatMap(({ events }) => events)).toEqual([]);

    imap.setPassword("revoked");
    const doctor = await run(["doctor"]);
    expect(doctor).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/failed Connected account 1: the password/),
    });
    expect(doctor.stdout).not.toMatch(/work\.example|127\.0\.0\.1/);

    expect(await run(["disconnect", "Work"])).toMatchObject({ code: 0 });
    expect([entries(), keychain.read().items]).toEqual([[], {}]);
    expect(await call("mail_compose_draft", draft)).toMatchObject({ route: "mail" });
  });

  it("store nothing unless both logins work, over a connection that is trusted", async () => {
    const { imap, smtp, keychain, file, run } = await aMac();
    const untrusted = await run(["connect", ME], PASSWORD, {
      NODE_EXTRA_CA_CERTS: "",
      NODE_TLS_REJECT_UNAUTHORIZED: "0",
    });
    expect(untrusted).toMatchObject({ code: 1, stderr: expect.stringContaining("NODE_EXTRA_CA_CERTS adds") });
    expect(imap.commands).toEqual([]);
    imap.setPassword("only for IMAP");
    const refused = await run(["connect", ME], "only for IMAP\r\n");
    expect(refused).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`SMTP server ${new URL(smtp.url).host} refused`),
    });
    expect([existsSync(file), existsSync(keychain.file)]).toEqual([false, false]);
  });

  it("ask Mail when its files are out of reach, and keep the user's own entries", async () => {
    const { imap, smtp, library, file, run } = await aMac({ kind: "icloud" }, {});
    const path = join(library, "mine.json");
    const other = { account: "Gone", imap: imap.url, smtp: smtp.url, note: "kept" };
    writeFileSync(path, JSON.stringify({ version: 1, accounts: [other] }), { mode: 0o600 });
    const more = { APPLE_MAIL_MCP_SERVERS: path, APPLE_MAIL_MCP_STORE: "off" };
    expect(await run(["connect", ME, "--smtp", smtp.url], PASSWORD, more)).toMatchObject({ code: 0 });
    expect(JSON.parse(readFileSync(path, "utf8")).accounts).toMatchObject([
      other,
      { account: ME, imap: expect.stringContaining(`:${imap.port}`), aliases: [ME, "sales@work.example"] },
    ]);
    expect(existsSync(file)).toBe(false);

    writeFileSync(path, readFileSync(path, "utf8").replace("sales@", "by-hand@"));
    await run(["connect", ME], PASSWORD, more);
    expect(JSON.parse(readFileSync(path, "utf8")).accounts[1].aliases).toEqual([
      ME,
      "sales@work.example",
      "by-hand@work.example",
    ]);
  });

  it("list no account whose password a locked Keychain did not take", async () => {
    const { keychain, file, run } = await aMac();
    writeFileSync(keychain.file, JSON.stringify({ locked: true, items: {}, commandLines: [] }));
    expect(await run(["connect", ME])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("could not be stored"),
    });
    expect(existsSync(file)).toBe(false);
  });

  it("keep the servers that were given when the password is renewed", async () => {
    const { keychain, run, entries } = await aMac();
    const other = await fakeImap({ provider: "old", starttls: true });
    const first = await run(["connect", ME, "--imap", other.url, "--login", "wang"]);
    expect(first).toMatchObject({ code: 0, stderr: expect.stringContaining("lacks UIDPLUS") });
    expect(await run(["connect", ME])).toMatchObject({ code: 0 });
    expect(entries()).toMatchObject([{ imap: other.url.replace("//", "//wang@") }]);
    expect(Object.keys(keychain.read().items)).toEqual(["apple-mail-mcp wang@127.0.0.1"]);
  });

  it("tell an Exchange account at once that it stays with Mail", async () => {
    const { library, run } = await aMac({ kind: "exchange" });
    expect(await run(["connect", ME])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^Microsoft.*OAuth.*Mail route/),
    });
    expect(runs(library)).toEqual([]);
  });
});
