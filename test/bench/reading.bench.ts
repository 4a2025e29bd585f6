/** What threads, huge messages, slow messages and long documents cost to read. Exits 1 on a miss. */
import { execFileSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { readMessage } from "../../src/mime/Message.ts";
import { newTextOf } from "../../src/mime/Quotes.ts";
import { createLibrary } from "../../src/simulator/Library.ts";
import { emlxSource } from "../../src/store/Emlx.ts";
import { base64Part, bytesOf, multipart, part } from "../mime/Mail.ts";
import { manyRules, manySlowParts } from "../mime/SlowMail.ts";
import { topPosted } from "../mime/Threads.ts";
import { residentMegabytes, timed } from "./support/Measure.ts";
import { newStateDir, serve } from "./support/Served.ts";

const MB = 1024 * 1024;
const MESSAGE_MB = 200;

const report = (name: string, figure: string, met: boolean): void => {
  console.log(`${met ? "ok  " : "MISS"} ${name}: ${figure}`);
  if (!met) process.exitCode = 1;
};

const thread = (): void => {
  const sentences = Array.from({ length: 30 }, (_, n) =>
    n % 3 === 2
      ? [`第${n}批货的报价是${n * 37}元，比上一批略高。`, `请在${n}日之前确认仓库能否按时收货，我再安排物流。`]
      : [
          `Shipment ${n} now comes to ${n * 37} euros with freight.`,
          `Please check that bay ${n} is free before we confirm.`,
        ],
  );
  const bodies = topPosted(
    sentences.map((own, n) => `Hi all,\n\n${own.join(" ")}\n\nThanks,\n${n % 2 ? "Ann" : "Bo"}`),
    (n) => n,
  );
  const added = newTextOf(bodies);
  const share = added.join("").length / bodies.join("").length;
  const kept = sentences.flatMap((own, n) => own.filter((sentence) => added[n]?.includes(sentence))).length;
  report("30-message top-posted thread", `${(share * 100).toFixed(1)}% of its raw text (at most 15%)`, share <= 0.15);
  report("new sentences kept", `${kept} of ${sentences.flat().length}`, kept === sentences.flat().length);
};

const base64 = (text: string): string => Buffer.from(text.repeat(57)).toString("base64").replace(/.{76}/g, "$&\n");
const LINE = "The quick brown fox jumps over the lazy dog, again and again and again.";
const mixed = 'Content-Type: multipart/mixed; boundary="b"\n\n--b\n\nSee the film.\n--b\nContent-Type: video/mp4\n';
/** A head, the piece that fills the message, and a tail. */
const HUGE: Record<string, readonly [string, string, string]> = {
  "one attachment": [`${mixed}Content-Transfer-Encoding: base64\n\n`, base64(LINE), "--b--\n"],
  "plain text": ["Content-Type: text/plain\n\n", `${LINE}\n`, ""],
  "Chinese text in base64": [
    "Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: base64\n\n",
    base64("请确认仓库能否按时收货。\r\n"),
    "",
  ],
  HTML: ["Content-Type: text/html\n\n", `<p style="margin:0">${LINE}</p>\n`, ""],
};

/** Each message is read in a process of its own, since a peak cannot be reset. */
const memory = (): void => {
  const folder = mkdtempSync(join(tmpdir(), "reading-bench-"));
  const path = join(folder, "1.emlx");
  try {
    for (const [name, [head, piece, tail]] of Object.entries(HUGE)) {
      const block = Buffer.from(piece.repeat(Math.ceil(MB / piece.length)));
      const file = openSync(path, "w");
      writeSync(file, `${head.length + block.length * MESSAGE_MB + tail.length}\n${head}`);
      for (let count = 0; count < MESSAGE_MB; count++) writeSync(file, block);
      writeSync(file, tail);
      closeSync(file);
      const output = execFileSync(process.execPath, [process.argv[1]!, path], { encoding: "utf8" });
      const { extra, characters } = JSON.parse(output);
      const figure = `${Math.round(extra)} MB of extra memory (under 100) for ${characters} characters`;
      report(`${MESSAGE_MB} MB message, ${name}`, figure, extra < 100 && characters > 0);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
};

/** The built command, on an inbox of 200 small messages with these newest. */
const serveInbox = (newest: ReadonlyArray<Buffer>) => {
  const library = newStateDir();
  const mail = createLibrary(library, { accounts: [{ name: "Work", address: "me@work.example" }] });
  const small = Array.from({ length: 200 }, (_, n) => part("text/plain", `The lease of flat ${n} ends soon.`));
  mail.transaction(() =>
    [...small, ...newest].forEach((content, n) => {
      const raw = bytesOf(`From: kim@vendor.example\r\nTo: me@work.example\r\nSubject: Note ${n}\r\n`, content);
      mail.addMessage({
        account: "Work",
        mailbox: "inbox",
        raw,
        receivedAt: new Date(Date.now() - (300 - n) * 60_000),
      });
    }),
  );
  mail.close();
  return serve({ library }, newStateDir());
};

/** From the server's start, so before the index has them, and while every tool that reads them is at work. */
const slowMessages = async (): Promise<void> => {
  const { call, ping, pid, close } = await serveInbox([manySlowParts(), manyRules()]);
  const unrelated = () => call("mail_search_messages", { query: "lease" });
  // The first call loads the server's code, which no message has a part in.
  await call("mail_search_messages", { query: 'subject:"Note 7"' });
  const worst = { ping: 0, search: 0, megabytes: 0 };
  let isReading = true;
  const watch = async (what: keyof typeof worst, measure: () => Promise<number>, millis: number) => {
    for (; isReading; await setTimeout(millis)) worst[what] = Math.max(worst[what], await measure());
  };
  const watching = Promise.all([
    watch("ping", () => timed(ping), 5),
    watch("search", () => timed(unrelated), 50),
    watch("megabytes", async () => residentMegabytes(pid), 200),
  ]);
  let cut = 0;
  for (let round = 0; round < 3; round++) {
    await call("mail_overview");
    for (const { message_id } of (await call("mail_search_messages", { query: "in:inbox", limit: 2 })).results) {
      await call("mail_get_thread", { message_id, include_bodies: true });
      if (/too complex/.test((await call("mail_get_message", { message_id })).warnings)) cut++;
    }
    await setTimeout(300);
  }
  isReading = false;
  await watching;
  await close();
  report("two slow messages, readings cut with a warning", `${cut} of 6`, cut === 6);
  report("the longest ping beside them", `${Math.round(worst.ping)} ms (at most 100)`, worst.ping <= 100);
  report("the longest unrelated search", `${Math.round(worst.search)} ms (at most 500)`, worst.search <= 500);
  report("the server's memory", `${Math.round(worst.megabytes)} MB (under 300)`, worst.megabytes < 300);
};

/** Without a cross-reference table, which pdf.js rebuilds. */
const longPdf = (pages: number): Buffer => {
  const objects = Array.from({ length: pages }, (_, n) => {
    const content = `BT /F 10 Tf 50 750 Td 14 TL ${`(Clause ${n}. ${LINE}) ' `.repeat(40)}ET`;
    return (
      `${10 + 2 * n} 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents ${11 + 2 * n} 0 R/Resources<</Font<</F 3 0 R>>>>>>endobj\n` +
      `${11 + 2 * n} 0 obj<</Length ${content.length}>>stream\n${content}\nendstream endobj\n`
    );
  });
  return bytesOf(
    "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n3 0 obj<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>endobj\n",
    `2 0 obj<</Type/Pages/Count ${pages}/Kids[${objects.map((_, n) => `${10 + 2 * n} 0 R`).join(" ")}]>>endobj\n`,
    objects.join(""),
    "trailer<</Root 1 0 R>>\n%%EOF",
  );
};

const longDocument = async (): Promise<void> => {
  const { call, close } = await serveInbox([
    multipart("mixed", [base64Part("application/pdf; name=a.pdf", longPdf(1000))]),
  ]);
  const [{ message_id }] = (await call("mail_search_messages", { query: "in:inbox", limit: 1 })).results;
  let offset = 0;
  const next = () =>
    timed(async () => (offset = (await call("mail_get_attachment", { message_id, offset })).next_offset));
  const [first, , third] = [await next(), await next(), await next()];
  await close();
  const figure = `${((100 * third) / first).toFixed(1)}% of the first's ${Math.round(first)} ms (under 10%)`;
  report("the third page of a 1,000-page PDF", figure, third < first / 10 && offset > 0);
};

const [path] = process.argv.slice(2);
if (path === undefined) {
  thread();
  await slowMessages();
  await longDocument();
  memory();
} else {
  const before = process.memoryUsage.rss();
  const { text } = await readMessage(emlxSource(path));
  console.log(
    JSON.stringify({ extra: (process.resourceUsage().maxRSS * 1024 - before) / MB, characters: text.length }),
  );
}
