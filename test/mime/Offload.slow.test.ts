import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { expect, it, onTestFinished, vi } from "vitest";
import { readHeaderBlock, readMessage, readNewText, readPart, readText } from "../../src/mime/Message.ts";
import * as InPlace from "../../src/mime/MessageParser.ts";
import { fromBytes } from "../../src/mime/MessageSource.ts";
import { emlxSource } from "../../src/store/Emlx.ts";
import { temporaryFolder } from "../support/Temporary.ts";
import { base64Part, bytesOf, multipart, part } from "./Mail.ts";
import { manyRules, manySlowParts } from "./SlowMail.ts";

/** Gives the number of tasks that have gone to a worker since. */
const countHops = () => {
  const spy = vi.spyOn(Worker.prototype, "postMessage");
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.length;
};

const stored = (message: Buffer, path = join(temporaryFolder(), "1.emlx")) => {
  writeFileSync(path, bytesOf(`${message.length}\n`, message));
  return emlxSource(path);
};

const newsletter = multipart("mixed", [
  part(
    "text/html",
    `<style>${".a td{color:#333}".repeat(10)}</style>${'<tr><td style="margin:0">News</td></tr>'.repeat(700)}`,
  ),
  base64Part("application/pdf; name=a.pdf", Buffer.alloc(300_000)),
]);

it("reads ordinary mail in place, and lets the event loop turn between messages", async () => {
  const hops = countHops();
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  await Promise.all(Array.from({ length: 20 }, () => readMessage(fromBytes(newsletter))));
  clearInterval(timer);
  expect(hops()).toBe(0);
  expect(turns).toBeGreaterThan(0);
});

it.each([
  ["many slow parts", manySlowParts],
  ["one part with many rules", manyRules],
])("cuts a message of %s in a worker, once for all listings", async (_, make) => {
  const source = stored(make());
  const hops = countHops();
  expect((await readMessage(source)).warnings).toEqual([expect.stringContaining("too complex")]);
  expect(await readText(source, 1200)).toBe(await readText(source, 1200));
  expect(hops()).toBe(2);
});

it("gives in a worker what it gives in place, and forgets a file that has changed", async () => {
  const long = (word: string) =>
    multipart("mixed", [
      part("text/plain", Buffer.alloc(900_000, word, "hex")),
      base64Part("a/b", Buffer.alloc(3e6, 1)),
    ]);
  const hops = countHops();
  const source = { ...fromBytes(long("b7a2")), charset: "gbk" };
  expect(await readMessage(source)).toEqual(await InPlace.readMessage(source));
  expect((await readPart(source, "2"))?.equals(Buffer.alloc(3e6, 1))).toBe(true);
  const file = stored(long("61"));
  expect((await readMessage(file)).text).toMatch(/^a/);
  expect((await readMessage(stored(bytesOf("X: y\r\n", long("62")), file.file))).text).toMatch(/^b/);
  const earlier = Array.from({ length: 3000 }, (_, n) => `Line ${n} of the plan`).join("\n");
  expect(await readNewText([earlier, `Yes\n\n${earlier}`])).toEqual([earlier, "Yes"]);
  expect(hops()).toBe(5);
});

it("brings a long text out of the worker unchanged", async () => {
  const long = `${"a".repeat(2 ** 16 - 2)}𠮷发票 `.repeat(33).trim();
  const { text, passages } = await readMessage(
    fromBytes(multipart("mixed", [part("text/plain", long), part("text/plain", "Bye")])),
  );
  expect([text === `${long}\n\nBye`, passages?.[0]?.text === long]).toEqual([true, true]);
});

it("reads all of the headers that come without their message", async () => {
  const people = Array.from({ length: 4000 }, (_, n) => `person${n}@example.com`);
  const block = `X-Trace: ${"x".repeat(300_000)}\rTo: ${people.join(",\r ")}\rReply-To: kim@example.com\r`;
  const { to, replyTo } = await readHeaderBlock(block);
  expect([...to, ...replyTo].map(({ address }) => address)).toEqual([...people, "kim@example.com"]);
});
