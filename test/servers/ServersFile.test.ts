import * as Effect from "effect/Effect";
import * as Redacted from "effect/Redacted";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { describe, expect, it } from "vitest";
import { withDefaults } from "../../src/domain/Settings.ts";
import { loadConnectedAccounts } from "../../src/servers/ConnectedAccounts.ts";
import { keychainItem } from "../../src/servers/Keychain.ts";
import { serversSource } from "../../src/servers/MailServers.ts";
import { temporaryFolder } from "../support/Temporary.ts";
import { ADDRESS, serversWith } from "./Connected.ts";
import { fakeImap, fakeKeychain } from "./support/Fixtures.ts";
import { PASSWORD, serverAccount } from "./support/ServerAccount.ts";

const VERSION_1 = readFileSync(join(import.meta.dirname, "servers-1.json"), "utf8");
const settings = withDefaults("/home", {});

const fileWith = (text: string | Uint8Array, mode = 0o600) => {
  const path = join(temporaryFolder(), "servers.json");
  writeFileSync(path, text);
  chmodSync(path, mode);
  return path;
};

const listing = (...accounts: ReadonlyArray<object>) => JSON.stringify({ version: 1, accounts });

/** Only reads the file: nothing is dialled. */
const connectionsIn = async (path: string) =>
  (await Effect.runPromise(Effect.scoped(loadConnectedAccounts(settings, path)))).map(({ connection }) => connection);

describe("servers.json", () => {
  it("of version 1 opens whole", async () => {
    expect(await connectionsIn(fileWith(VERSION_1))).toEqual([
      {
        account: "me@work.example",
        imap: { protocol: "imap", host: "imap.work.example", port: 993, login: "me@work.example", directTls: true },
        smtp: { protocol: "smtp", host: "smtp.work.example", port: 587, login: "me@work.example", directTls: false },
        passwordCommand: ["pass", "mail/work"],
        fullName: "",
        aliases: [],
      },
      {
        account: "5F2A6C1E-0B7D-4E39-9A41-3C8D7E6F5A20",
        imap: { protocol: "imap", host: "imap.huaxin.example", port: 143, login: "wang", directTls: false },
        smtp: { protocol: "smtp", host: "smtp.huaxin.example", port: 465, login: "wang", directTls: true },
        passwordCommand: undefined,
        fullName: "王伟",
        aliases: ["wang@huaxin.example", "sales@huaxin.example"],
      },
    ]);
  });

  it("reads the same as people type and save it", async () => {
    const typed = VERSION_1.replace("imaps://me%40work.example@imap.work.example:993", " IMAPS://IMAP.Work.example/ ")
      .replace("smtp://me%40", "smtp://me@")
      .replace('"王伟"', '" 王伟\\n"')
      .replace('"sales@huaxin.example"', '"sales@huaxin.example ", ""')
      .replaceAll("\n", "\r\n");
    expect(await connectionsIn(fileWith(`\ufeff${typed}`))).toEqual(await connectionsIn(fileWith(VERSION_1)));
  });

  const entry = serverAccount(ADDRESS, "imaps://me@imap.work.example", "smtps://me@smtp.work.example");

  it.each([
    ["others can write to", listing(entry), 0o666, "others can write to it"],
    ["its group can write to", listing(entry), 0o620, "others can write to it"],
    ["is empty", "", 0o600, "not valid JSON"],
    ["is not JSON", '{"password": hunter2}', 0o600, "not valid JSON"],
    ["is of a later version", '{"version": 2, "accounts": []}', 0o600, "not in format version 1"],
    ["has a command as one string", listing({ ...entry, password_command: "echo hunter2" }), 0o600, "password_command"],
    ["lacks a server", listing({ ...entry, smtp: undefined }), 0o600, "smtp"],
    ["has the servers swapped", listing({ ...entry, imap: entry.smtp }), 0o600, '"imap" of me@work.example is not'],
    ["has a password in a URL", listing({ ...entry, imap: "imaps://me:hunter2@h.example" }), 0o600, "holds a password"],
    ["lists an account twice", listing(entry, { ...entry, account: "work" }), 0o600, "given twice"],
  ])("that %s is refused, with the cause and no secret", async (_, text, mode, cause) => {
    const { account, failure } = serversWith({ servers: fileWith(text, mode) });
    const error = await failure(account);
    expect(error).toMatchObject({ reason: "servers_file", message: expect.stringContaining(cause) });
    expect(inspect(error, { depth: 9 })).not.toContain("hunter2");
  });

  it("is followed as it changes", async () => {
    const [server, path] = [await fakeImap(), join(temporaryFolder(), "servers.json")];
    const { account, run, openInbox } = serversWith({ servers: path });
    expect(await run(account)).toBeUndefined();
    const connected = serverAccount(
      "Work",
      `imaps://me@127.0.0.1:${server.port}`,
      `smtps://me@127.0.0.1:${server.port}`,
    );
    writeFileSync(path, listing({ ...connected, full_name: "王伟", aliases: ["ME@work.example", "x@work.example"] }), {
      mode: 0o600,
    });
    expect((await run(account))?.account).toMatchObject({ fullName: "王伟", addresses: [ADDRESS, "x@work.example"] });
    await run(openInbox);
    rmSync(path);
    expect(await run(account)).toBeUndefined();
    await expect.poll(server.openConnections).toBe(0);
  });

  it("is in the state folder, and is not read for the sample or a copy of a library", () => {
    expect(serversSource(settings)).toBe(join(settings.stateDir, "servers.json"));
    expect(serversSource(withDefaults("/home", { library: "/backup" }))).toEqual([]);
    expect(serversSource({ ...settings, servers: "/servers.json", demo: true })).toEqual([]);
  });
});

describe("a password", () => {
  const endpoint = { protocol: "imap", host: "127.0.0.1", port: 993, login: ADDRESS, directTls: true } as const;

  it("comes from the Keychain once, and again after the server has refused it", async () => {
    const [server, keychain, odd] = [await fakeImap(), fakeKeychain(), 'pä"ss\\ 密码'];
    const item = keychainItem({ ...settings, keychain: keychain.program }, endpoint);
    const { run, failure, openInbox } = serversWith({
      keychain: keychain.program,
      servers: [{ account: ADDRESS, imap: server.url, smtp: `smtps://127.0.0.1:${server.port}` }],
    });
    expect((await failure(openInbox)).message).toMatch(/the Keychain has none. Run "apple-mail-mcp connect me@work/);
    await run(item.write(Redacted.make(odd)));
    expect(await failure(openInbox)).toMatchObject({ _tag: "PermissionDenied", reason: "server_login" });
    server.setPassword(odd);
    await run(openInbox);
    const { commandLines } = keychain.read();
    server.disconnect();
    await expect.poll(() => run(openInbox).then(() => server.openConnections())).toBe(1);
    expect(keychain.read().commandLines).toEqual(commandLines);
    expect(new Set(commandLines)).toEqual(
      new Set(["-i", "find-generic-password -s apple-mail-mcp -a me%40work.example@127.0.0.1 -w"]),
    );
  });

  it.each([
    [["sh", "-c", `echo ${PASSWORD}; echo ${PASSWORD} >&2; exit 3`], "sh ended with status 3"],
    [["/no/such/program", PASSWORD], "could not be run (ENOENT)"],
    [["", PASSWORD], "could not be started"],
    [["true"], "printed nothing"],
  ])("from the command %j is missing, and nothing is dialled", async (password_command, cause) => {
    const server = await fakeImap();
    const entry = serverAccount(ADDRESS, server.url, `smtps://127.0.0.1:${server.port}`);
    const { failure, openInbox } = serversWith({ servers: [{ ...entry, password_command }] });
    const error = await failure(openInbox);
    expect(error).toMatchObject({ _tag: "PermissionDenied", message: expect.stringContaining(cause) });
    expect(inspect(error, { depth: 9 })).not.toContain(PASSWORD);
    expect(server.commands).toEqual([]);
  });
});
