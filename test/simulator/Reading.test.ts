import { cpSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { openDatabase } from "../../src/platform/Sqlite.ts";
import { ON_MY_MAC } from "../../src/simulator/Library.ts";
import { describeMessage } from "../../src/simulator/Records.ts";
import { hasSharedData, sharedData } from "../support/SharedData.ts";
import { simulate } from "./Harness.ts";

describe("accounts and mailboxes", () => {
  it("answers bulk columns, except one that Exchange lacks", () => {
    const { run } = simulate();
    expect(
      run("return [M.accounts.id(), M.accounts.emailAddresses()[0], numberOf(() => M.accounts.serverName())]"),
    ).toEqual([["WORK", "GMAIL", "EWS"], ["me@work.example", "sales@work.example"], -1728]);
  });

  it.each([
    ["account", "Work", "Work"],
    ["null", null, null],
    ["throws", null, -1728],
  ] as const)("lists nested mailboxes flat, with %s at the top", (topContainer, inBulk, alone) => {
    const { library, run } = simulate({ topContainer });
    library.addMailbox("Work", "Archive/Café");
    const [names, parents, grandparents, top] = run(`
      const all = M.accounts.byId("WORK").mailboxes;
      return [all.name(), all.container.name(), all.container.container.name(),
        numberOf(() => all[0].container()) || (all[0].container() && all[0].container().name())];`);
    expect(names.slice(0, 3)).toEqual(["INBOX", "Archive", "Cafe\u0301"]);
    expect(parents.slice(0, 3)).toEqual([inBulk, inBulk, "Archive"]);
    expect(grandparents.slice(0, 3)).toEqual([null, null, inBulk]);
    expect(top).toBe(alone);
  });

  it.each([false, true])("never finds All Mail by its leaf, and by its path only if pathByName is %s", (pathByName) => {
    const { run } = simulate({ pathByName, mailboxNames: "path" });
    expect(
      run(`const all = M.accounts.byId("GMAIL").mailboxes;
        return [all.name()[1], all.byName("All Mail").exists(), all.byName("[Gmail]/All Mail").exists()];`),
    ).toEqual(["[Gmail]/All Mail", false, pathByName]);
  });

  it("gives roles through the unified mailboxes, and local mailboxes no account", () => {
    const { library, run } = simulate();
    library.addMailbox(ON_MY_MAC, "Old");
    expect(
      run(`return [M.inbox.mailboxes.name(), M.trashMailbox.mailboxes().map((it) => it.account().id()),
        M.mailboxes.name(), M.mailboxes[0].account(), numberOf(() => box("EWS", "Notes").messages.id())];`),
    ).toEqual([["INBOX", "INBOX", "收件箱"], ["WORK", "GMAIL"], ["Old"], null, -1728]);
  });
});

describe("messages", () => {
  it.each(["15", "26"] as const)("returns columns as the script's own arrays and dates on macOS %s", (shape) => {
    const { library, run } = simulate({}, { shape });
    const to = '"Li, Na" <li@x.example>, bo@x.example';
    library.addMessage({
      subject: "Re: 预算",
      from: "王伟 <w@x.example>",
      to,
      messageId: "a@x",
      receivedAt: "2026-03-01",
    });
    expect(
      run(`const all = box("WORK", "INBOX").messages, dates = all.dateReceived();
        return [dates instanceof Array && dates[0] instanceof Date, dates, all.subject(), all.sender(), all.messageId(),
          all.toRecipients.name(), all.mailAttachments.name()];`),
    ).toEqual([
      true,
      ["2026-03-01T00:00:00.000Z"],
      ["Re: 预算"],
      ["王伟 <w@x.example>"],
      ["a@x"],
      [["Li, Na", null]],
      [[]],
    ]);
  });

  it.each([
    ["global", [true, true, true]],
    ["mailbox", [false, true, false]],
  ] as const)("resolves byId through a label, All Mail and a stranger when it is %s", (byId, hits) => {
    const { library, run } = simulate({ byId });
    library.addMessage({ account: "Gmail" });
    expect(
      run(`return ["INBOX", "All Mail", "Spam"].map((name) => box("GMAIL", name).messages.byId(1).exists())`),
    ).toEqual(hits);
    expect(run(`return ["INBOX", "Spam"].map((name) => box("GMAIL", name).messages.whose({ id: 1 }).length)`)).toEqual([
      1, 0,
    ]);
    expect(run(`return box("GMAIL", "INBOX").messages[0].mailbox().name()`)).toBe("All Mail");
  });

  it("fetches a body that is not on disk, but saves only files that are", () => {
    const { library, folder, run } = simulate();
    const files = [{ name: "a.txt", content: "bytes" }];
    for (const storage of ["partial", "absent", "lost"] as const)
      library.addMessage({ html: "<p>你好 &amp; hi</p>", files, storage });
    const target = JSON.stringify(join(folder, "saved"));
    expect(
      run(`const all = box("WORK", "INBOX").messages, file = (id) => all.byId(id).mailAttachments[0];
        return [all.byId(2).content(), ...[() => all.byId(3).source(), () => file(1).mimeType(),
          () => M.save(file(2), { in: Path(${target}) }), () => M.save(file(1), { in: ${target} }),
          () => M.save(file(1), { in: Path(${target}) })].map(numberOf)];`),
    ).toEqual(["你好 & hi\n", -10000, -10000, -10000, -10000, 0]);
    expect(readFileSync(join(folder, "saved"), "utf8")).toBe("bytes");
  });

  it("shuffles order, lets counts go stale and ends header lines with CR when told to", () => {
    const { library, run } = simulate({ shuffledOrder: true, staleCounts: true, bareCrHeaders: true });
    for (let day = 1; day <= 5; day++) library.addMessage({ receivedAt: `2026-03-0${day}` });
    const [ids, length, headers] = run(
      "const all = M.inbox.messages; return [all.id(), all.length, all[0].allHeaders()]",
    );
    expect(ids).not.toEqual([5, 4, 3, 2, 1]);
    expect(ids.toSorted((a: number, b: number) => b - a)).toEqual([5, 4, 3, 2, 1]);
    expect(length).not.toBe(5);
    expect(headers).toMatch(/^([^\r\n]+\r)+$/);
  });

  it("fails some columns when told to", () => {
    const { library, run } = simulate({ unreadableColumns: true });
    library.addMessage({});
    const reads = "() => M.inbox.messages.flagIndex(), () => M.accounts.fullName(), () => M.accounts[0].fullName()";
    expect(run(`return [${reads}].map(numberOf)`)).toEqual([-10000, -10000, 0]);
  });

  it("charges what Mail would, on a clock that scripts can read", () => {
    const { library, run } = simulate();
    library.transaction(() => {
      for (let count = 0; count < 1000; count++) library.addMessage({ storage: "lost" });
    });
    const costs = run(`const all = box("WORK", "INBOX").messages;
      return [() => all.subject(), () => all[7].subject(), () => all.byId(7).subject(), () => all.whose({ id: 7 })(),
        () => all.whose({ messageId: "x" })(), () => all.whose({ messageId: "x" }), () => delay(2)].map((work) => {
          const start = new Date(); work(); return Math.round((Date.now() - start) / 5) * 5; });`);
    expect(costs).toEqual([85, 180, 160, 65, 1215, 0, 2000]);
  });
});

describe.skipIf(!hasSharedData)("a store that somebody else wrote", () => {
  it("takes accounts from bare rows, and puts a real partial message together again", () => {
    const schemaSql = readFileSync(sharedData("envelope-index-26.6.sql"), "utf8");
    const { folder, run } = simulate({}, { schemaSql, accounts: [] });
    const write = (path: string, sql: string) => {
      const database = openDatabase(join(folder, path));
      database.exec(sql);
      database.close();
    };
    rmSync(join(folder, "Accounts/Accounts4.sqlite"));
    write(
      "Accounts/Accounts4.sqlite",
      `CREATE TABLE ZACCOUNT (Z_PK, ZIDENTIFIER, ZUSERNAME, ZPARENTACCOUNT, ZACCOUNTDESCRIPTION);
       INSERT INTO ZACCOUNT VALUES (1, 'P', 'me@x.example', NULL, ' Home '), (2, 'A', '', 1, NULL);`,
    );
    write(
      "Mail/V10/MailData/Envelope Index",
      `INSERT INTO mailboxes (url) VALUES ('imap://A/INBOX'), ('imap://A/Bin');
       INSERT INTO messages (ROWID, message_id, global_message_id, subject, mailbox) VALUES (114892, -9007199254740999, 1, 1, 1);`,
    );
    const shard = join(folder, "Mail/V10/A/INBOX.mbox/OTHER/Data/4/1/1");
    mkdirSync(shard, { recursive: true });
    cpSync(sharedData("qqilihq-partial-emlx-converter/input"), shard, { recursive: true });

    expect(run("return [M.accounts.name(), M.accounts.emailAddresses()]")).toEqual([["Home"], [["me@x.example"]]]);
    run("M.delete(M.inbox.messages.byId(114892))");
    const source = describeMessage(Buffer.from(run("return M.trashMailbox.messages.byId(114893).source()")));
    expect(source.files.map(({ name }) => name)).toEqual(["short.txt", "original.doc", "text.txt", "image001.png"]);
    expect(source.files[1]?.content).toEqual(
      readFileSync(sharedData("qqilihq-partial-emlx-converter/input/Attachments/114892/2.4/original.doc")),
    );
  });
});
