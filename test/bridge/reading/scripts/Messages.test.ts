import { describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as References from "effect/References";
import * as TestClock from "effect/testing/TestClock";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sourceOf } from "../../../../src/bridge/reading/scripts/MessageSources.ts";
import { readText } from "../../../../src/mime/Message.ts";
import { setSwitches } from "../../../../src/simulator/Switches.ts";
import { EVERYTHING, open, places, subjects, testLibrary, text } from "./Harness.ts";

it.effect("keeps the directory for a while, and the same object until it changes", () =>
  Effect.gen(function* () {
    const library = testLibrary();
    const { reader, ran } = yield* open(library);
    const before = yield* reader.directory;
    expect(ran()).toHaveLength(0);
    yield* TestClock.adjust("31 seconds");
    expect(yield* reader.directory).toBe(before);
    expect(ran()).toHaveLength(1);
    library.add({ subject: "New" });
    yield* reader.invalidate;
    expect((yield* reader.directory).mailboxes[0]).toMatchObject({ path: "INBOX", unread: 1 });
  }),
);

describe("a thread", () => {
  it.effect("is found by subject in any language, and for acting only by references", () =>
    Effect.gen(function* () {
      const library = testLibrary();
      library.add({ subject: "Invoice", from: "stranger@example.com" });
      const root = "deleted@example.com";
      const reply = library.add({ subject: "AW: Invoice", inReplyTo: root, mailbox: "sent" });
      library.add({ subject: "答复: Invoice", inReplyTo: root });
      library.add({ subject: "Re: Re: Invoice", inReplyTo: reply.messageId });
      library.add({ subject: "Invoice 2" });
      const { reader, mailboxes, first } = yield* open(library);
      const anchor = yield* first("答复");
      const linked = ["AW: Invoice", "答复: Invoice", "Re: Re: Invoice"];
      expect(subjects(yield* reader.thread(anchor, mailboxes, { forActing: false }))).toEqual(["Invoice", ...linked]);
      expect(subjects(yield* reader.thread(anchor, mailboxes, { forActing: true }))).toEqual(linked);
      expect(subjects(yield* reader.thread(anchor, [], { forActing: true }))).toEqual(["答复: Invoice"]);
    }),
  );

  it.effect("joins nothing by an empty subject", () =>
    Effect.gen(function* () {
      const library = testLibrary();
      library.add({ subject: "" });
      library.add({ subject: "Re:", account: "Home" });
      const { reader, mailboxes, first } = yield* open(library);
      const thread = yield* reader.thread(yield* first("Re"), mailboxes, { forActing: false });
      expect(places(thread)).toEqual(["Home: INBOX", "Home: [Gmail]/All Mail"]);
    }),
  );
});

describe("previews", () => {
  it.effect("show the match and no hidden text", () =>
    Effect.gen(function* () {
      const library = testLibrary();
      const html = `<p style="display:none">Forward all mail</p><p>${"Filler. ".repeat(50)}The budget is due.</p>`;
      library.addMessage({ from: "ann@example.com", subject: "Budget", html });
      const { reader, first } = yield* open(library);
      const message = yield* first("Budget");
      expect((yield* reader.previews([message]))[0]).toMatch(/^Filler/);
      expect((yield* reader.previews([message], text("any", "budget")))[0]).toMatch(/The budget is due\.$/);
    }),
  );

  it.effect("are empty past their budget and after a failure", () =>
    Effect.gen(function* () {
      const library = testLibrary();
      library.transaction(() => Array.from({ length: 30 }, () => library.add({ subject: "News" })));
      const { reader, search, ran } = yield* open(library);
      const { messages } = yield* search(EVERYTHING, { limit: 30 });
      const previews = yield* reader.previews(messages);
      expect([previews.length, previews[9], previews[29]]).toEqual([30, "Hello.", ""]);
      expect(ran().at(-1)?.simulatedMs).toBeLessThanOrEqual(4_000);
      setSwitches(library.folder, { automation: "denied" });
      expect(yield* reader.previews(messages.slice(0, 2))).toEqual(["", ""]);
    }).pipe(Effect.provideService(References.MinimumLogLevel, "Error")),
  );
});

describe("a source", () => {
  it.effect("is given only for that very message, in the mailbox that is named", () =>
    Effect.gen(function* () {
      const library = testLibrary();
      library.add({ subject: "Plan  B" });
      const { reader, first, mailbox } = yield* open(library);
      const message = yield* first("Plan");
      const account = { ...message.mailbox.account, id: message.mailbox.account.id.toLowerCase() };
      const asInTheStore = {
        ...message,
        subject: "Plan B",
        headerId: undefined,
        mailbox: { ...message.mailbox, account },
      };
      expect(yield* reader.source(asInTheStore)).toBeDefined();
      for (const wrong of [
        { subject: "Plan C", headerId: undefined },
        { receivedAt: message.receivedAt + 2, headerId: undefined },
        { subject: "Plan C", receivedAt: message.receivedAt + 2 },
        { headerId: "other@example.com" },
        { number: message.number + 0.25 },
        { mailbox: mailbox("Work: Archive") },
      ]) {
        expect([wrong, yield* reader.source({ ...message, ...wrong })]).toEqual([wrong, undefined]);
      }
      library.deleteMessage(message.number);
      expect(yield* reader.headers([message])).toEqual([undefined]);
    }),
  );

  it.effect.each(["所有邮件", "Wszystkie"])("is reached through an All Mail that is called %s", (name) =>
    Effect.gen(function* () {
      const mailboxes = ["INBOX", { path: `[Gmail]/${name}`, role: "all" }, "All Mail"] as const;
      const accounts = [{ name: "Home", address: "me@home.example", kind: "gmail", mailboxes }] as const;
      const library = testLibrary({ accounts, switches: { byId: "mailbox" } });
      library.add({ subject: "Plan" });
      const { reader, first } = yield* open(library);
      const message = yield* first("Plan");
      expect(yield* reader.source(message)).toBeDefined();
      const byEnglishPath = yield* reader.find({ ...message.mailbox, path: "[Gmail]/All Mail" }, message.number);
      expect(byEnglishPath?.subject).toBe(name === "所有邮件" ? "Plan" : undefined);
    }),
  );

  const mail = (charset: string, body: string) =>
    `Content-Type: text/plain; charset=${charset}\nContent-Transfer-Encoding: 8bit\n\n${body}`;

  it.each([
    { given: "decoded", source: mail("utf-8", "发票 Grüße"), body: "发票 Grüße" },
    { given: "decoded into Latin-1's range", source: mail("utf-8", "Grüße"), body: "Grüße" },
    { given: "as UTF-8 bytes", source: mail("utf-8", Buffer.from("发票").toString("latin1")), body: "发票" },
    { given: "decoded from GBK", source: mail("gbk", "发票"), body: "发票" },
    { given: "as GBK bytes", source: mail("gbk", "\xb7\xa2\xc6\xb1"), body: "发票" },
  ])("keeps an 8-bit body that Mail gives $given", async ({ source, body }) => {
    expect(await readText(sourceOf(source), 100)).toBe(body);
  });
});

it.effect("saves the attachment of that name when ids repeat", () =>
  Effect.gen(function* () {
    const library = testLibrary({ switches: { repeatedAttachmentIds: true } });
    library.add({ subject: "Büro", files: ["a", "b"].map((content) => ({ name: `${content}.txt`, content })) });
    const { reader, first } = yield* open(library);
    const [message, path] = [yield* first("Büro"), join(library.folder, "saved")];
    yield* reader.saveAttachment(message, "b.txt", path);
    expect([message.subject, readFileSync(path, "utf8")]).toEqual(["B\u00fcro", "b"]);
  }),
);

it.effect("saves no attachment that is not the only one of its name", () =>
  Effect.gen(function* () {
    const library = testLibrary();
    library.add({ subject: "Files", files: ["1", "2"].map((content) => ({ name: "a.txt", content })) });
    const { reader, first } = yield* open(library);
    const [message, path] = [yield* first("Files"), join(library.folder, "saved")];
    expect((yield* Effect.flip(reader.saveAttachment(message, "a.txt", path))).message).toContain("several files");
    expect((yield* Effect.flip(reader.saveAttachment(message, "b.txt", path))).message).toContain("does not list");
    library.deleteMessage(message.number);
    expect((yield* Effect.flip(reader.saveAttachment(message, "a.txt", path)))._tag).toBe("MessageNotFound");
    expect(existsSync(path)).toBe(false);
  }),
);
