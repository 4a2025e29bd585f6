import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { MailBridge } from "../../src/bridge/MailBridge.ts";
import { fetchRequests, runs } from "../../src/simulator/Records.ts";
import { startInstance } from "../support/Instance.ts";
import { temporaryFolder } from "../support/Temporary.ts";
import { fakeImap, rawMail } from "./support/Fixtures.ts";
import { type Unstored, unstoredLibrary } from "./Unstored.ts";

const withMail = async (messages: ReadonlyArray<Unstored>, spec: Parameters<typeof unstoredLibrary>[3] = {}) => {
  const [server, library] = [
    await fakeImap({ provider: spec.kind === "gmail" ? "gmail" : "plain" }),
    temporaryFolder(),
  ];
  const instance = startInstance(library, {
    servers: unstoredLibrary(library, server, messages, spec),
    dailyFetchMegabytes: 0,
    attachmentRoot: temporaryFolder(),
  });
  const reading = async (subject: string) => ({ message_id: await instance.idOf(`subject:${subject}`) });
  const sent = (verb: string) => server.commands.filter((command) => command.startsWith(verb));
  return { ...instance, server, library, reading, sent };
};

describe("a body that Mail has not stored", () => {
  it.each([{}, { kind: "gmail" }, { shape: "15" }] as const)("is read by its UID and left unread: %j", async (spec) => {
    const files = [{ name: "报价.txt", content: "Total 480" }];
    const { call, server, library, reading, sent } = await withMail(
      [{ subject: "Lease", text: "违约金 is 5%", files }],
      spec,
    );
    expect((await call("mail_get_message", await reading("Lease"))).body_text).toContain("违约金 is 5%");
    expect((await call("mail_get_attachment", await reading("Lease"))).text).toContain("Total 480");
    expect(server.messages("INBOX")[0]?.flags).toEqual([]);
    expect([sent("LOGIN").length, sent("UID FETCH").length, sent("UID SEARCH"), sent("SELECT")]).toEqual([
      1,
      2,
      [],
      [],
    ]);
    expect(runs(library)).toEqual([]);
  });

  it("is saved as the server has it", async () => {
    const { call, library, reading } = await withMail([
      { subject: "Lease", files: [{ name: "a.txt", content: "480" }] },
    ]);
    const { saved_path } = await call("mail_get_message", { ...(await reading("Lease")), save: true });
    expect(readFileSync(saved_path, "utf8")).toMatch(/^Subject: Lease\r?$[^]*a\.txt[^]*^NDgw\r?$/m);
    expect(runs(library)).toEqual([]);
  });

  it("has its headers read from the server too", async () => {
    const { runtime, library, idOf } = await withMail([{ subject: "Lease", replyTo: "desk@example.com" }]);
    const bridge = await runtime.runPromise(MailBridge);
    const message = await runtime.runPromise(bridge.find(await idOf("subject:Lease")));
    expect(await runtime.runPromise(bridge.headers([message]))).toMatchObject([
      { replyTo: [{ address: "desk@example.com" }] },
    ]);
    expect(runs(library)).toEqual([]);
  });

  it("is searched for when its UID means another message", async () => {
    const { call, reading } = await withMail([
      { subject: "Other", text: "Not this" },
      { subject: "Lease", text: "This one", remoteId: 1 },
    ]);
    expect((await call("mail_get_message", await reading("Lease"))).body_text).toBe("This one");
  });

  it("survives one broken connection, and then fails without turning to Mail", async () => {
    const { call, fail, server, library, reading, sent } = await withMail([
      { subject: "Lease", text: "Here" },
      { subject: "Gone", onServer: false },
    ]);
    server.cut((command) => (command.startsWith("UID FETCH") && sent("LOGIN").length === 1 ? "after" : undefined));
    expect((await call("mail_get_message", await reading("Lease"))).body_text).toBe("Here");
    expect((await call("mail_get_message", await reading("Gone"))).warnings.join()).toContain(
      "server does not have the message",
    );
    server.cut(() => "before");
    expect(await fail("mail_get_attachment", await reading("Lease"))).toMatchObject({
      details: { reason: "server_unreachable" },
    });
    expect(runs(library)).toEqual([]);
  });

  it("comes from Mail for another account, and a stored one from disk, with no connection", async () => {
    const { call, server, reading } = await withMail([
      { subject: "Stored", text: "On disk", storage: "full" },
      { subject: "Private", text: "At home", account: "Home" },
    ]);
    expect((await call("mail_get_message", await reading("Stored"))).body_text).toBe("On disk");
    expect(await call("mail_get_message", await reading("Private"))).toMatchObject({
      body_text: "At home",
      warnings: [expect.stringContaining("through Mail")],
    });
    expect(server.commands).toEqual([]);
  });

  it("may be a draft that only the server has, even where a search would miss it", async () => {
    const { server, runtime } = await withMail([{ storage: "full" }]);
    const uid = server.add("Drafts", rawMail("draft@x", "Plan", "So far"));
    server.cut((command) => (command.startsWith("UID SEARCH") ? "ignore" : undefined));
    const bridge = await runtime.runPromise(MailBridge);
    const mailbox = (await runtime.runPromise(bridge.directory)).mailboxes.find(({ role }) => role === "drafts");
    const read = () => runtime.runPromise(bridge.read({ mailbox, number: 0, headerId: "draft@x" } as never));
    expect((await read()).text).toBe("So far");
    server.remove("Drafts", uid);
    await expect(read()).rejects.toMatchObject({ _tag: "MessageNotFound" });
  });
});

describe("after a change on the server, Mail", () => {
  const draft = { from_account: "Work", subject: "Hello", body: "Hi" };

  it.each([
    [{}, 1],
    [{ running: false }, 0],
    [{ automation: "not-asked" }, 0],
    [{ faults: [{ on: "any", kind: { error: -10000 } }] }, 0],
  ] as const)("with %j gets %i requests to synchronise, and the call succeeds", async (switches, requests) => {
    const { call, library, runtime } = await withMail([], { switches });
    expect(await call("mail_compose_draft", draft)).toMatchObject({ route: "server" });
    await runtime.dispose();
    expect(fetchRequests(library)).toMatchObject(Array(requests).fill({ command: "synchronize" }));
    expect(runs(library).filter(({ outcome }) => outcome === "refused")).toEqual([]);
    expect(runs(library).some(({ script }) => script === "synchronise.js")).toBe(
      !("running" in switches || "automation" in switches),
    );
  });
});

describe("the connections", () => {
  it("show in health without hidden accounts, and are tried by a recheck", async () => {
    const [server, library] = [await fakeImap({ password: "another" }), temporaryFolder()];
    const [work] = unstoredLibrary(library, server, []);
    const servers = [work!, { ...work!, account: "typo@work.example" }];
    const { call } = startInstance(library, { servers });
    expect((await call("mail_health")).connections).toMatchObject([{ state: "not_tried" }, { state: "no_account" }]);
    expect(server.commands).toEqual([]);
    expect((await call("mail_recheck_permissions")).connections[0]).toMatchObject({
      imap: `127.0.0.1:${server.port}`,
      state: "login_refused",
    });
    expect((await startInstance(library, { servers, accounts: ["Home"] }).call("mail_health")).connections).toEqual([]);
  });

  it.each(["file", [{ account: 7 }], { account: "Work" }])(
    "that are broken (%j) let nothing go through Mail",
    async (given) => {
      const library = temporaryFolder();
      unstoredLibrary(library, await fakeImap(), []);
      const file = join(library, "servers.json");
      writeFileSync(file, "{", { mode: 0o600 });
      const { call, fail } = startInstance(library, {
        servers: given === "file" ? file : (given as never),
        safetyProfile: "full_access",
      });
      const error = await fail("mail_send_message", {
        from_account: "Work",
        to: "ann@example.com",
        subject: "Hello",
        body: "Hi",
      });
      expect(error).toMatchObject({ error_code: "MAIL_UNAVAILABLE", details: { reason: "servers_file" } });
      expect(runs(library)).toEqual([]);
      expect((await call("mail_health")).connections).toMatchObject([{ state: "invalid" }]);
    },
  );
});
