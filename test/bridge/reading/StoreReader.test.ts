import { describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import * as StoreReader from "../../../src/bridge/reading/store/StoreReader.ts";
import type { Mailbox } from "../../../src/domain/Mail.ts";
import { readMessage } from "../../../src/mime/Message.ts";
import * as StoreSearch from "../../../src/search/StoreSearch.ts";
import { STORE_ID } from "../../../src/simulator/disk/Disk.ts";
import type { LibrarySpec } from "../../../src/simulator/Library.ts";
import { createSampleLibrary } from "../../../src/simulator/sample/Sample.ts";
import { ENVELOPE_INDEX, execute, mailboxAt, newLibrary, storeLayer } from "../../store/Fixtures.ts";
import { hasSharedData, sharedData } from "../../support/SharedData.ts";
import { temporaryFolder } from "../../support/Temporary.ts";

const openReader = Effect.fnUntraced(function* (folder: string) {
  const services = yield* Layer.build(Layer.provideMerge(StoreSearch.layer, storeLayer(folder, { index: false })));
  const reader = yield* Effect.provide(StoreReader.make, services);
  const directory = yield* reader.directory;
  const list = (...scope: ReadonlyArray<Mailbox>) =>
    Effect.map(reader.search({ filter: { _tag: "And", filters: [] }, scope, limit: 500 }), (page) => page.messages);
  const found = (mailbox: Mailbox, number: number) =>
    Effect.flatMap(reader.find(mailbox, number), Effect.fromNullishOr);
  return { reader, directory, list, found, at: (account: string, path: string) => mailboxAt(directory, account, path) };
});

const dump = (name: string) => ({ schemaSql: readFileSync(sharedData(name), "utf8") });

const WITHOUT_NEWER_COLUMNS = `
  DROP INDEX IF EXISTS messages_flag_color_index;
  DROP INDEX IF EXISTS messages_mailbox_is_urgent_display_date_index;
  DROP INDEX IF EXISTS messages_is_urgent_deleted_conversation_id_is_urgent_1_deleted_0_index;
  ALTER TABLE messages DROP COLUMN flag_color;
  ALTER TABLE messages DROP COLUMN is_urgent;`;

const shapes: ReadonlyArray<{ name: string; spec: Partial<LibrarySpec>; afterwards?: string }> = [
  { name: "macOS 13", spec: { shape: "15" }, afterwards: WITHOUT_NEWER_COLUMNS },
  { name: "macOS 15", spec: { shape: "15" } },
  { name: "macOS 26", spec: { shape: "26" } },
  { name: "macOS 27", spec: { shape: "27" } },
  ...(hasSharedData ? ["envelope-index-26.6.sql", "envelope-index-27-derived.sql"] : []).map((name) => ({
    name,
    spec: dump(name),
  })),
];

describe.each(shapes)("the store of $name", ({ spec, afterwards = "" }) => {
  it.effect("gives every field of a message, its headers and its text", () =>
    Effect.gen(function* () {
      const library = newLibrary(spec);
      library.addMessage({
        id: 100186,
        messageId: "one@x.example",
        from: "王伟 <wei@x.example>",
        to: "Lin <me@work.example>, b@x.example",
        cc: "c@x.example",
        subject: "Re: 发票",
        text: "请查收",
        files: [{ name: "a.txt", content: "a" }],
        storage: "partial",
        receivedAt: "2026-03-01T00:00:00Z",
        flagged: true,
        colour: 5,
      });
      execute(library.folder, ENVELOPE_INDEX, afterwards);
      const { reader, at, found, list } = yield* openReader(library.folder);
      const message = yield* found(at("WORK", "INBOX"), 100186);
      expect(message).toMatchObject({
        subject: "Re: 发票",
        receivedAt: 1772323200,
        headerId: spec.shape === "15" ? undefined : "one@x.example",
        sender: { name: "王伟", address: "wei@x.example" },
        to: [
          { name: "Lin", address: "me@work.example" },
          { name: "", address: "b@x.example" },
        ],
        cc: [{ address: "c@x.example" }],
        isRead: false,
        isFlagged: true,
        flagColor: "purple",
        hasAttachments: true,
      });
      expect(yield* list(at("WORK", "INBOX"))).toEqual([message]);
      expect((yield* reader.headers([message]))[0]?.messageId).toBe("one@x.example");
      const source = yield* Effect.flatMap(reader.source(message), Effect.fromNullishOr);
      expect((yield* Effect.promise(() => readMessage(source))).text).toBe("请查收");
    }),
  );
});

describe("finding", () => {
  it.effect("sees mail that is only in the write-ahead log, and loses mail that has left", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      const { reader, at } = yield* openReader(library.folder);
      const mainFile = () => statSync(join(library.folder, ENVELOPE_INDEX)).mtimeMs;
      const before = mainFile();
      const { id } = library.addMessage({ subject: "Just in" });
      expect(mainFile()).toBe(before);
      expect((yield* reader.find(at("WORK", "INBOX"), id))?.subject).toBe("Just in");
      expect(yield* reader.find(at("WORK", "Archive"), id)).toBeUndefined();
      const moved = library.moveMessage(id, { mailbox: "archive" });
      expect(yield* reader.find(at("WORK", "INBOX"), id)).toBeUndefined();
      expect((yield* reader.find(at("WORK", "Archive"), moved))?.subject).toBe("Just in");
      library.setFlags(moved, { deleted: true });
      expect(yield* reader.find(at("WORK", "Archive"), moved)).toBeUndefined();
    }),
  );

  it.effect("lists all 104 messages of a Gmail inbox, and finds one only under its own labels", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      library.addMailbox("Gmail", "Travel");
      const ids = library.transaction(() =>
        Array.from({ length: 104 }, () => library.addMessage({ account: "Gmail" }).id),
      );
      library.addMessage({ account: "Gmail", mailbox: "Travel" });
      const { reader, at, list, found } = yield* openReader(library.folder);
      expect(at("GMAIL", "INBOX").total).toBe(104);
      expect((yield* list(at("GMAIL", "INBOX"))).map(({ number }) => number).toSorted((a, b) => a - b)).toEqual(ids);
      expect(yield* reader.find(at("GMAIL", "Travel"), 1)).toBeUndefined();
      expect(yield* reader.source(yield* found(at("GMAIL", "INBOX"), 1))).toBeDefined();
    }),
  );

  it.effect("keeps the full path of nested folders, whose names are decomposed on disk", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      const paths = ["Archive/INBOX", "Café/50% & more/收据", "Junk"];
      for (const path of paths) {
        library.addMailbox("Work", path);
        library.addMessage({ mailbox: path, subject: path });
      }
      const { reader, directory, list } = yield* openReader(library.folder);
      const messages = yield* list(...directory.mailboxes);
      expect(messages.map(({ mailbox }) => mailbox.path).toSorted()).toEqual(paths);
      expect((yield* reader.headers(messages)).map((headers) => headers?.subject)).toEqual(
        messages.map(({ mailbox }) => mailbox.path),
      );
    }),
  );

  it.effect("copes with a row that has no sender, date, Message-ID or file", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      const { id } = library.addMessage({ messageId: "", storage: "absent", colour: 3 });
      const other = library.addMessage({ messageId: "", storage: "absent" });
      execute(
        library.folder,
        ENVELOPE_INDEX,
        "UPDATE messages SET date_received = NULL, global_message_id = 1, conversation_id = -1",
      );
      const { reader, directory, at, found } = yield* openReader(library.folder);
      const message = yield* found(at("WORK", "INBOX"), id);
      expect(message).toMatchObject({
        sender: { name: "", address: "" },
        receivedAt: 0,
        headerId: undefined,
        flagColor: undefined,
      });
      expect(message.mailKey).not.toBe((yield* found(at("WORK", "INBOX"), other.id)).mailKey);
      expect((yield* reader.thread(message, directory.mailboxes, { forActing: true })).messages).toEqual([message]);
      expect(yield* reader.headers([message])).toEqual([undefined]);
      expect(yield* reader.source(message)).toBeUndefined();
      library.deliverBody(id);
      expect(yield* reader.source(message)).toBeDefined();
    }),
  );
});

it.effect("a thread spans mailboxes and accounts, oldest first, within the scope and whatever the subjects", () =>
  Effect.gen(function* () {
    const library = newLibrary();
    const day = (number: number) => `2026-03-0${number}T00:00:00Z`;
    library.addMessage({ mailbox: "archive", messageId: "a@x", subject: "Plan", receivedAt: day(1) });
    const anchor = library.addMessage({ inReplyTo: "a@x", subject: "New name", receivedAt: day(3) });
    library.addMessage({
      account: "Gmail",
      mailbox: "sent",
      inReplyTo: "a@x",
      subject: "Re: Plan",
      receivedAt: day(2),
    });
    library.addMessage({ subject: "Re: Plan", receivedAt: day(4) });
    library.addMessage({ inReplyTo: "a@x", deleted: true, receivedAt: day(5) });
    const { reader, directory, at, found } = yield* openReader(library.folder);
    const message = yield* found(at("WORK", "INBOX"), anchor.id);
    const pathsIn = (scope: ReadonlyArray<Mailbox>) =>
      Effect.map(reader.thread(message, scope, { forActing: false }), ({ messages }) =>
        messages.map(({ mailbox }) => mailbox.path),
      );
    expect(yield* pathsIn(directory.mailboxes)).toEqual(["Archive", "[Gmail]/Sent Mail", "[Gmail]/All Mail", "INBOX"]);
    expect(yield* pathsIn(directory.mailboxes.filter(({ account }) => account.id === "WORK"))).toEqual([
      "Archive",
      "INBOX",
    ]);
  }),
);

it.effect("reading the whole sample writes nothing under Mail", () =>
  Effect.gen(function* () {
    const folder = temporaryFolder();
    createSampleLibrary(folder);
    // SQLite itself keeps these two up for any reader.
    const state = () =>
      readdirSync(join(folder, "Mail"), { recursive: true, encoding: "utf8" })
        .map((name) => ({ name, stats: statSync(join(folder, "Mail", name)) }))
        .filter(({ name, stats }) => stats.isFile() && !/-(shm|wal)$/.test(name))
        .map(({ name, stats }) => `${name} ${stats.size} ${stats.ctimeMs}`);
    const before = state();
    const { reader, directory, list } = yield* openReader(folder);
    const messages = yield* list(...directory.mailboxes);
    const headers = yield* reader.headers(messages);
    yield* reader.previews(messages);
    expect(
      messages.filter((message, at) => headers[at]?.subject !== message.subject).map(({ subject }) => subject),
    ).toEqual(["下周评审会的时间"]);
    expect(messages.length).toBeGreaterThan(60);
    expect(state()).toEqual(before);
  }),
);

describe.skipIf(!hasSharedData)("files that Mail wrote", () => {
  it.effect("are listed and read from a store with the real schema", () =>
    Effect.gen(function* () {
      const input = sharedData("qqilihq-partial-emlx-converter/input");
      const files = [
        ...readdirSync(join(input, "Messages")).map(
          (name) => [Number.parseInt(name), join(input, "Messages", name)] as const,
        ),
        [1, sharedData("crb912-emlx_parse/1.emlx")],
        [2, sharedData("mikez-emlx/plaintext.emlx")],
        [3, sharedData("mikez-emlx/richtext.emlx")],
      ] as const;
      const shards: Record<number, string> = {
        0: "",
        11: "1/1",
        114: "4/1/1",
        136: "6/3/1",
        207: "7/0/2",
        229: "9/2/2",
        465: "5/6/4",
      };
      const library = newLibrary(dump("envelope-index-26.6.sql"));
      const attachments = readdirSync(join(input, "Attachments"));
      for (const [id, file] of files) {
        const bytes = readFileSync(file);
        library.addMessage({ id, raw: bytes.subarray(bytes.indexOf("\n") + 1), storage: "lost" });
        const data = join(
          library.folder,
          "Mail/V10/WORK/INBOX.mbox",
          STORE_ID,
          "Data",
          shards[Math.floor(id / 1000)] ?? "",
        );
        cpSync(file, join(data, "Messages", basename(file).replace(/^\w+/, String(id))));
        if (attachments.includes(String(id)))
          cpSync(join(input, "Attachments", String(id)), join(data, "Attachments", String(id)), { recursive: true });
      }

      const { reader, at, list } = yield* openReader(library.folder);
      const request = {
        filter: { _tag: "And", filters: [] },
        scope: [at("WORK", "INBOX")],
        limit: 50,
        selecting: true,
      } as const;
      const contents = new Map<number, Awaited<ReturnType<typeof readMessage>>>();
      for (const message of (yield* reader.search(request)).messages) {
        const source = yield* Effect.flatMap(reader.source(message), Effect.fromNullishOr);
        const content = yield* Effect.promise(() => readMessage(source));
        expect(content.headers.subject).toBe(message.subject);
        contents.set(message.number, content);
      }
      expect(contents.size).toBe(13);
      expect((yield* list(at("WORK", "INBOX"))).map(({ subject }) => subject)).toContain("文本➕单照片");
      expect(contents.get(114862)?.text).toContain("Lorem ipsum");
      expect(contents.get(114892)?.attachments.map(({ name, sizeBytes }) => [name, sizeBytes])).toContainEqual([
        "original.doc",
        statSync(join(input, "Attachments/114892/2.4/original.doc")).size,
      ]);
    }),
  );
});
