import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse, parseBinary } from "plist";
import { describe, expect, it } from "vitest";
import { openDatabase } from "../../src/platform/Sqlite.ts";
import { deliveries, describeMessage, fetchRequests } from "../../src/simulator/Records.ts";
import { setSwitches } from "../../src/simulator/Switches.ts";
import { accounts, simulate } from "./Harness.ts";

const query = (path: string, sql: string) => {
  const database = openDatabase(path);
  const rows = database.prepare(sql).all();
  database.close();
  return rows;
};

describe("server settings", () => {
  const cloud = {
    id: "CLOUD",
    name: "iCloud",
    address: "me@cloud.example",
    kind: "icloud",
    imap: { host: "imap.cloud.example", port: 143, tls: "none" },
    smtp: { host: "smtp.cloud.example", port: 465, tls: "direct", login: "me" },
  } as const;

  it("reach scripts, except on Exchange", () => {
    const { run } = simulate({}, { accounts: [cloud, accounts[2]] });
    expect(
      run(`const [cloud, exchange] = M.accounts(), read = (it) => [it.serverName(), it.port(), it.userName(), it.usesSsl()];
        return [read(cloud), read(cloud.deliveryAccount), numberOf(() => M.accounts.serverName()), exchange.deliveryAccount()];`),
    ).toEqual([
      ["imap.cloud.example", 143, "me@cloud.example", false],
      ["smtp.cloud.example", 465, "me", true],
      -1728,
      null,
    ]);
  });

  it("are on the parent account for iCloud, and on a row of their own for SMTP", () => {
    const { folder } = simulate({}, { accounts: [cloud] });
    const owners = query(
      join(folder, "Accounts/Accounts4.sqlite"),
      `SELECT t.ZIDENTIFIER AS type FROM ZACCOUNTPROPERTY p JOIN ZACCOUNT a ON a.Z_PK = p.ZOWNER
       JOIN ZACCOUNTTYPE t ON t.Z_PK = a.ZACCOUNTTYPE WHERE p.ZKEY = 'Hostname' ORDER BY p.Z_PK`,
    );
    expect(owners.map(({ type }) => type)).toEqual(["com.apple.account.AppleAccount", "com.apple.account.SMTP"]);
  });

  it("include each message's UID and its mailbox's UIDVALIDITY", () => {
    const { library, folder } = simulate();
    library.addMessage({ remoteId: 41, size: 900 });
    library.setRemoteId(library.addMessage({ size: 7 }).id, 42);
    library.setUidValidity({}, 77);
    expect(query(join(folder, "Mail/V10/MailData/Envelope Index"), "SELECT remote_id, size FROM messages")).toEqual([
      { remote_id: 41, size: 900 },
      { remote_id: 42, size: 7 },
    ]);
    expect(parse(readFileSync(join(folder, "Mail/V10/WORK/INBOX.mbox/Info.plist"), "utf8"))).toEqual({
      UIDVALIDITY: 77,
    });
  });
});

it("keeps signatures as files that a preference chooses among, and gives scripts their text", () => {
  const { library, folder, run } = simulate();
  const logo = { name: "logo.png", content: "PNG", contentId: "logo" };
  library.addSignature("Work", { name: "Long", html: "<b>王伟</b><br>Sales", pictures: [logo] });
  library.addSignature("Work", { name: "Short", html: "W", selected: false });

  const read = (path: string) => readFileSync(join(folder, path));
  const map: any = parse(read("Mail/V10/MailData/Signatures/AccountsMap.plist").toString());
  const [long] = map.WORK.Signatures;
  expect(map.WORK.Signatures).toHaveLength(2);
  expect(parseBinary(read("Containers/com.apple.mail/Data/Library/Preferences/com.apple.mail.plist"))).toEqual({
    SignaturesSelected: { WORK: long },
    SignatureSelectionMethods: { WORK: "SelectedOnly" },
  });
  expect(describeMessage(read(`Mail/V10/MailData/Signatures/${long}.mailsignature`))).toMatchObject({
    html: "<b>王伟</b><br>Sales",
    files: [{ name: "logo.png" }],
  });
  expect(run(`return [M.signatures.name(), M.signatures.byName("Long").content()]`)).toEqual([
    ["Long", "Short"],
    "王伟\nSales",
  ]);
  setSwitches(folder, { signaturesThrow: true });
  expect(run("return numberOf(() => M.signatures())")).toBe(-1728);
});

it("shows what the user has selected", () => {
  const { library, folder, run } = simulate();
  const script =
    "return [M.selection(), M.messageViewers[0].selectedMessages()].map((all) => all && all.map((it) => it.id()))";
  expect(run(script)).toEqual([[], null]);
  library.select([library.addMessage({}).id]);
  expect(run(script)).toEqual([[1], [1]]);
  setSwitches(folder, { noViewer: true });
  expect(run("return [M.selection(), numberOf(() => M.messageViewers[0].selectedMessages())]")).toEqual([[], -1719]);
});

it("brings queued mail some seconds after its account is fetched", () => {
  const { library, folder, run } = simulate();
  library.queueMessage({ subject: "工作" });
  library.queueMessage({ account: "Gmail", subject: "Home" });
  expect(
    run(`M.synchronize({ with: M.accounts.byId("WORK") });
      const early = M.inbox.messages.subject(); delay(3); return [early, M.inbox.messages.subject()];`),
  ).toEqual([[], ["工作"]]);
  run("M.checkForNewMail()");
  expect(run("return M.inbox.messages.subject()")).toEqual(["工作", "Home"]);
  expect(fetchRequests(folder)).toEqual([
    { command: "synchronize", accountId: "WORK" },
    { command: "checkForNewMail" },
  ]);
});

it("saves a draft that the user edits under a new id and Message-ID, with the rest kept", () => {
  const { library } = simulate();
  const files = [{ name: "a.txt", content: "a" }];
  const old = library.addMessage({
    account: "Gmail",
    mailbox: "drafts",
    to: "ann@x.example",
    subject: "计划",
    text: "Hi",
    inReplyTo: "one@x",
    files,
  });
  const id = library.editDraft(old.id, { addText: "a < b", addHtml: "<b>Urgent</b>", cc: "bo@x.example" });
  expect(library.messages({ account: "Gmail", mailbox: "drafts" })).toMatchObject([{ id: old.id + 1 }]);
  const edited = describeMessage(library.source(id)!);
  expect(edited).toMatchObject({
    to: ["ann@x.example"],
    cc: ["bo@x.example"],
    subject: "计划",
    inReplyTo: "one@x",
    files: [{ name: "a.txt" }],
  });
  expect(edited.html).toContain("<div>a &lt; b</div><div><b>Urgent</b></div>Hi");
  expect(edited.messageId).not.toBe(old.messageId);
  expect(describeMessage(library.source(library.editDraft(id, { text: "New" }))!).text).toBe("New");
});

it("lets a script replace an outgoing message's recipients", () => {
  const { folder, run } = simulate();
  run(`const out = compose(); M.delete(out.toRecipients);
    out.toRecipients.push(M.ToRecipient({ address: "bo@x.example" })); out.send();`);
  expect(deliveries(folder)).toMatchObject([{ to: ["bo@x.example"] }]);
});
