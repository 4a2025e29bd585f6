/** What a start takes from the index's folder in place of Mail's database must never make an answer wrong. */
import { randomBytes } from "node:crypto";
import { copyFileSync, existsSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { openDatabase } from "../../src/platform/Sqlite.ts";
import { envelopeIndex } from "../../src/simulator/disk/Disk.ts";
import { addMany, inIndex, setUp } from "./Harness.ts";

it("starts from the saved headers, unless they are damaged or Mail's rows have become other mail", async () => {
  const { library, settings, indexFolder, indexFile, server: open } = setUp();
  addMany(library, 1_100);
  const builder = open();
  await builder.build();
  await builder.stop();
  expect(inIndex(indexFile, "SELECT last FROM digest")).toEqual([1_100]);
  const saved = join(indexFolder, "headers.bin");
  copyFileSync(saved, `${saved}.copy`);
  const afresh = async (query: string) => {
    const server = open();
    return server.subjects(query).finally(server.stop);
  };
  const inMail = (sql: string) => {
    const mail = openDatabase(envelopeIndex(`${settings.library}/Mail/V10`));
    mail.exec(sql);
    mail.close();
  };

  library.addMessage({ subject: "older", text: "w77", receivedAt: "2000-01-01" });
  library.addMessage({ subject: "newer", text: "w77" });
  library.deleteMessage(79);
  expect(await afresh("w77 OR w78")).toEqual(["newer", "s77", "older"]);

  // Mail never does this. It shows whether the headers came from the file or from the database.
  inMail("UPDATE subjects SET subject = 'renamed' WHERE subject = 's5'");
  expect(await afresh("subject:renamed")).toEqual([]);

  const bytes = readFileSync(saved);
  writeFileSync(saved, bytes.fill(0x55, bytes.length >> 1, (bytes.length >> 1) + 8));
  expect(await afresh("subject:renamed")).toEqual(["renamed"]);

  copyFileSync(`${saved}.copy`, saved);
  inMail("UPDATE messages SET global_message_id = global_message_id + 5000 WHERE ROWID = 1100");
  expect(await afresh("subject:renamed")).toEqual(["renamed"]);
  expect(existsSync(`${saved}.new`)).toBe(false);
});

it("reads subjects from the saved file when there are many, and Mail's again if that file is cut short", async () => {
  const { library, indexFolder, server: open } = setUp();
  addMany(library, 1_000);
  const padded = (n: number) => `long${n} ${"ab ".repeat(n % 2 === 0 ? 15_000 : 30)}end${n}.`;
  library.transaction(() => {
    for (let n = 0; n < 200; n++) library.addMessage({ subject: padded(n), storage: "lost" });
  });
  await open().build();
  const saved = join(indexFolder, "headers.bin");
  expect(statSync(saved).size).toBeGreaterThan(4 * 2 ** 20);
  library.addMessage({ subject: "end7. and s99" });

  const server = open();
  expect(await server.subjects("subject:end7.")).toEqual(["end7. and s99", padded(7)]);
  expect((await server.page("subject:end", { countAll: true })).total).toBe(201);
  expect(await server.subjects("subject:long198 subject:end198")).toEqual([padded(198)]);
  expect((await server.page("subject:s99", { countAll: true })).total).toBe(12);

  truncateSync(saved, 100);
  expect(await server.subjects("subject:end4.")).toEqual([padded(4)]);
});

it("previews and ranks old mail, whose text the index has no room to keep", async () => {
  const { library, indexFile, server: open } = setUp();
  library.addMessage({ subject: "apart", text: `copper ${"and so on ".repeat(20)}kettle`, receivedAt: "2000-01-02" });
  library.addMessage({
    subject: "together",
    text: `${"and so on ".repeat(20)}copper kettle`,
    receivedAt: "2000-01-01",
  });
  const offer = "<p>A <b>pewter</b>&nbsp;pot, <s>$9</s> $7</p><p hidden>pewter pot for free</p>";
  library.addMessage({ html: `${"<td>and so on</td>".repeat(200)}${offer}`, receivedAt: "1999-01-01" });
  library.transaction(() => {
    for (let n = 0; n < 300; n++) library.addMessage({ text: randomBytes(6_000).toString("base64") });
  });
  const server = open();
  await server.build();
  expect(inIndex(indexFile, "SELECT count(*) FROM texts WHERE number <= 3")).toEqual([0]);
  expect(inIndex(indexFile, "SELECT number FROM text_maps")).toEqual([3]);
  const { filter } = await server.compile("copper kettle");
  for (const ranking of [undefined, { skip: 0 }]) {
    const { messages } = await server.page("copper kettle", { ranking });
    const previews = await server.run((search) => search.previews(messages, filter));
    expect(previews[ranking ? 0 : 1]).toMatch(/copper kettle$/);
    const [sought, { messages: offers }] = [await server.compile("pewter"), await server.page("pewter", { ranking })];
    expect(await server.run((search) => search.previews(offers, sought.filter))).toEqual([
      expect.stringMatching(/on A pewter pot, ~~\$9~~ \$7$/),
    ]);
  }
});
