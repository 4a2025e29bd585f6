import { describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import { join } from "node:path";
import type { Composition } from "../../../../src/domain/Changes.ts";
import { messageIdOf } from "../../../../src/domain/MessageId.ts";
import { settleMail } from "../../../../src/simulator/Osascript.ts";
import { type Delivery, describeMessage } from "../../../../src/simulator/Records.ts";
import { onDisk } from "../Desk.ts";
import { BOB, forward, fresh, person, reply } from "./Compositions.ts";
import { HOSTILE, MACS, type World, world } from "./World.ts";

const FILES = [
  { name: '合同 "final".pdf', content: "%PDF ".repeat(200) },
  { name: "caf\u00e9.txt", content: "two" },
  { name: "c.png", content: "three" },
];

const filesOf = ({ files }: Delivery) =>
  FILES.flatMap(({ name }) => files.filter((file) => file.name === name)).map(({ name, content }) => ({
    name,
    content: Buffer.from(content).toString(),
  }));

const expectNoTrace = (mail: World) => {
  settleMail(mail.folder);
  const drafts = ["Home", "Gmail", "Work"].flatMap((account) => mail.subjectsIn(account, "drafts"));
  expect({ drafts, open: mail.open(), sent: mail.count("send") }).toEqual({ drafts: [], open: [], sent: 0 });
};

describe.each(MACS)("on the %s kind of Mac", (_, switches) => {
  it.effect("sends new mail from an alias, with every file, and all text as text", () =>
    Effect.gen(function* () {
      const mail = yield* world(switches);
      const { prepared, sent, delivery } = yield* mail.prepareAndSend(
        fresh({
          sender: yield* mail.sender("Work", "sales@work.example"),
          subject: HOSTILE,
          body: `${HOSTILE}\r\n\r\n> quoted\u200b\n  indented`,
          to: [person("wei@example.com", 'Wang, "Wei" 王')],
          cc: [BOB],
          bcc: [person("eve@example.com")],
          files: onDisk(FILES),
        }),
      );
      expect(delivery).toMatchObject({
        from: "sales@work.example",
        fromName: 'Lin, "Mei" 林',
        subject: HOSTILE,
        to: ["wei@example.com"],
        cc: ["bob@example.com"],
        bcc: ["eve@example.com"],
      });
      expect(delivery.body).toContain(`${HOSTILE}\n\n> quoted\u200b\n  indented`);
      expect(filesOf(delivery)).toEqual(FILES);
      expect(prepared).toMatchObject({ from: { address: "sales@work.example" }, to: [{ name: 'Wang, "Wei" 王' }] });
      expect([sent, delivery.filesAboveText, mail.subjectsIn("Work", "drafts")]).toEqual([
        { status: "sent", notes: [] },
        [],
        [],
      ]);
      if (!switches.draftStaysAfterSend) expect(mail.runs()).toHaveLength(2);
    }),
  );

  it.effect("answers Gmail in its thread, with the text above the quoted original and the files", () =>
    Effect.gen(function* () {
      const mail = yield* world(switches);
      const original = yield* mail.add({
        account: "Gmail",
        to: "mei@gmail.example, bob@example.com",
        subject: "发票",
        text: "请查收。\nSecond line",
        html: "<p>请查收。</p><p>Second <b>line</b></p>",
        messageId: "-odd'id@example.com",
      });
      const { prepared, delivery } = yield* mail.prepareAndSend(
        reply(original, { body: HOSTILE, replyAll: true, files: onDisk(FILES) }),
      );
      expect(delivery).toMatchObject({
        from: "mei@gmail.example",
        to: ["ann@example.com"],
        cc: ["bob@example.com"],
        subject: "Re: 发票",
        inReplyTo: "-odd'id@example.com",
      });
      expect(delivery.body.slice(0, HOSTILE.length)).toBe(HOSTILE);
      const quotation = delivery.body.slice(HOSTILE.length).trim();
      const isMails = switches.replyBodyIgnored === "paragraph-works" && switches.untouchedForward !== "empty";
      expect(quotation).toMatch(
        isMails
          ? /^Ann Lee <ann@example.com> wrote:\s+请查收。\s*Second line$/
          : /^On 2026-0\d-\d\d \d\d:\d\d [+-]\d\d:\d\d, Ann Lee <ann@example.com> wrote:\n\n> 请查收。\n>\n> Second line$/,
      );
      expect(filesOf(delivery)).toEqual(FILES);
      expect(prepared.notes).toEqual(isMails ? [] : [expect.stringContaining("formatting")]);
    }),
  );

  it.effect.each(["", "For you. 👍"])("forwards the original and its files with the note %j", (note) =>
    Effect.gen(function* () {
      const mail = yield* world(switches);
      const original = yield* mail.add({
        account: "Work",
        subject: "Contract",
        text: "Sign here.\n签字",
        files: FILES,
        storage: "partial",
      });
      const { delivery } = yield* mail.prepareAndSend(forward(original, note));
      expect(delivery).toMatchObject({ from: "lin@work.example", to: ["bob@example.com"], subject: "Fwd: Contract" });
      expect(delivery.body).toMatch(
        new RegExp(`^${note}\\s*Begin forwarded message:[^]*Ann Lee[^]*Sign here.\n(> )?签字`, "u"),
      );
      expect([filesOf(delivery), delivery.files.length]).toEqual([FILES, FILES.length]);
      settleMail(mail.folder);
      expect([mail.deliveries().length, mail.open()]).toEqual([1, []]);
      expect(mail.subjectsIn("Work", "drafts")).toEqual([]);
    }),
  );
});

describe("a prepared message", () => {
  it.effect.each([true, false])("is kept as a draft, with visible %s", (visible) =>
    Effect.gen(function* () {
      const mail = yield* world({ draftRenumbering: !visible });
      for (const composition of [fresh({ subject: "", body: "" }), reply(yield* mail.add({ account: "Gmail" }))]) {
        const kept = yield* mail.keepDraft(yield* mail.prepare(composition), { visible });
        const stored = yield* mail.find(kept.draft.mailbox.account.name, "drafts", kept.draft.number);
        expect([messageIdOf(kept.draft), kept.visible]).toEqual([messageIdOf(stored), visible]);
        expect(describeMessage(mail.library.source(stored.number)!).body).toContain(composition.body);
      }
      expect(mail.open().map((open) => open.visible)).toEqual(visible ? [true, true] : []);
      expect(mail.count("send")).toBe(0);
    }),
  );

  it.effect.each([{}, { draftRenumbering: true }, { draftRemovedBy: "mailbox" }] as const)(
    "is discarded without a trace, with %j",
    (switches) =>
      Effect.gen(function* () {
        const mail = yield* world(switches);
        yield* mail.discard(yield* mail.prepare(reply(yield* mail.add())));
        yield* mail.discard(yield* mail.prepare(fresh({ sender: yield* mail.sender("Gmail") })));
        expectNoTrace(mail);
      }),
  );

  it.effect("is told from an earlier draft with its subject, which Mail renumbers meanwhile", () =>
    Effect.gen(function* () {
      const mail = yield* world({ draftRenumbering: true, lateChanges: true });
      const sender = yield* mail.sender("Home");
      const bodies = () =>
        mail.library
          .messages({ mailbox: "drafts" })
          .map(({ id }) => describeMessage(mail.library.source(id)!).body.trim());
      const first = yield* mail.keepDraft(yield* mail.prepare(fresh({ sender, body: "First" })), { visible: false });
      for (let round = 0; round < 3; round++) {
        const prepared = yield* mail.prepare(fresh({ sender, body: "Second" }));
        expect(describeMessage(mail.library.source(prepared.draft.number)!).body).toContain("Second");
        yield* mail.discard(prepared);
        expect(bodies()).toContain("First");
      }
      expect(mail.library.messages({ mailbox: "drafts" }).map(({ id }) => id)).not.toContain(first.draft.number);
    }),
  );

  it.effect("is found under its subject when Mail turns a carriage return into a space", () =>
    Effect.gen(function* () {
      const mail = yield* world({ draftStaysAfterSend: true });
      const { delivery } = yield* mail.prepareAndSend(fresh({ subject: "Two\rlines" }));
      expect([delivery.subject, mail.subjectsIn("Home", "drafts")]).toEqual(["Two lines", []]);
    }),
  );

  it.effect("is found in a Drafts mailbox that Mail makes for it", () =>
    Effect.gen(function* () {
      const mail = yield* world({}, { labels: 1 });
      const { draft } = yield* mail.prepare(fresh());
      expect(messageIdOf(draft)).toBe(messageIdOf(yield* mail.find("Gmail", "drafts", draft.number)));
    }),
  );

  it.effect("reports the recipients that Mail chose or added", () =>
    Effect.gen(function* () {
      const mail = yield* world({ alwaysBccMyself: true, alwaysCcMyself: true });
      const original = yield* mail.add({ replyTo: "list@example.org", cc: "bob@example.com" });
      const { prepared, delivery } = yield* mail.prepareAndSend(reply(original));
      const me = [person("me@home.example")];
      expect(prepared).toMatchObject({ to: [person("list@example.org")], cc: me, bcc: me });
      expect([delivery.to, mail.runs().length]).toEqual([["list@example.org"], 4]);
    }),
  );

  it.effect("answers mail On My Mac that has no Message-ID, and says so", () =>
    Effect.gen(function* () {
      const mail = yield* world();
      mail.library.addMailbox("On My Mac", "Kept");
      const original = yield* mail.add({ account: "On My Mac", mailbox: "Kept", messageId: "" });
      const { prepared, delivery } = yield* mail.prepareAndSend(reply(original));
      expect([prepared.notes.join(), delivery.body]).toEqual([
        expect.stringContaining("no Message-ID"),
        expect.stringContaining("Agreed."),
      ]);
    }),
  );

  it.effect.each([false, true])("waits for slow files, with an unreadable count %s", (attachmentCountThrows) =>
    Effect.gen(function* () {
      const mail = yield* world({
        attachments: "slow",
        attachmentCountThrows,
        attachmentWipesReply: true,
        draftRenumbering: true,
      });
      const { delivery } = yield* mail.prepareAndSend(reply(yield* mail.add(), { files: onDisk(FILES) }));
      expect([filesOf(delivery), delivery.body.match(/Agreed\./g)]).toEqual([FILES, ["Agreed."]]);
    }),
  );

  it.effect("takes its sender from the From pop-up only when Mail ignores the property", () =>
    Effect.gen(function* () {
      const mail = yield* world();
      const original = yield* mail.add({ account: "Work" });
      const usedPopUp = () => mail.runs().some(({ events }) => events.some((event) => event.includes("popUpButtons")));
      for (const senderIgnored of [false, true]) {
        mail.switchTo({ senderIgnored });
        const { delivery } = yield* mail.prepareAndSend(
          reply(original, { sender: yield* mail.sender("Work", "sales@work.example") }),
        );
        expect([delivery.from, usedPopUp()]).toEqual(["sales@work.example", senderIgnored]);
      }
    }),
  );
});

describe("preparing fails, and leaves nothing behind,", () => {
  it.effect.each([
    [{ replyBodyIgnored: true }, { _tag: "ComposeMismatch", field: "body" }],
    [
      { replyBodyIgnored: true, draftRenumbering: true },
      { _tag: "ComposeMismatch", field: "body" },
    ],
    [{ attachments: "dropped" }, { _tag: "ComposeMismatch", field: "attachments" }],
    [
      { senderIgnored: true, fromPopUp: "ignored" },
      { _tag: "ComposeMismatch", field: "sender" },
    ],
    [
      { senderIgnored: true, fromPopUp: "no-accessibility" },
      { _tag: "PermissionDenied", permission: "accessibility" },
    ],
    [
      { senderIgnored: true, fromPopUp: "no-automation" },
      { permission: "automation", message: expect.stringContaining("System Events") },
    ],
    [{ faults: [{ on: "make", kind: { error: -10000 } }] }, { _tag: "NativeError", errorNumber: -10000 }],
    [{ faults: [{ on: "reply", kind: { error: 9001 } }] }, { _tag: "MessageNotFound" }],
  ] as const)("with %j", ([switches, error]) =>
    Effect.gen(function* () {
      const mail = yield* world(switches);
      const composition = reply(yield* mail.add({ account: "Work" }), { files: onDisk(FILES) });
      expect(yield* Effect.flip(mail.prepare(composition))).toMatchObject(error);
      expectNoTrace(mail);
    }),
  );

  it.effect("when the original is another message, unreadable, or lacks a file", () =>
    Effect.gen(function* () {
      const mail = yield* world();
      const [plain, lost, encrypted, partial] = yield* mail.addAll([
        {},
        { storage: "lost" },
        {
          raw: "From: ann@example.com\nSubject: Secret\nContent-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nAAAA\n",
        },
        { files: FILES, storage: "partial-empty" },
      ]);
      const failure = (composition: Composition) =>
        Effect.map(Effect.flip(mail.prepare(composition)), ({ _tag }) => _tag);
      expect(yield* failure(reply({ ...plain!, headerId: "other@example.com" }))).toBe("MessageNotFound");
      expect(yield* failure(reply(lost!))).toBe("MailUnavailable");
      expect(yield* failure(reply(encrypted!))).toBe("InvalidInput");
      expect(yield* failure(forward(partial!, "Note"))).toBe("MailUnavailable");
      expect(yield* failure(fresh({ files: [join(mail.folder, "absent.pdf")] }))).toBe("InvalidInput");
      expectNoTrace(mail);
    }),
  );
});

describe("preparing never takes another draft for its own", () => {
  it.effect("when Mail saves nothing, and then leaves the window open", () =>
    Effect.gen(function* () {
      const mail = yield* world({ faults: [{ on: "save", kind: "ignore" }] });
      yield* mail.add({
        mailbox: "drafts",
        subject: "Plan",
        from: "me@home.example",
        to: BOB,
        text: "See you at ten.",
      });
      expect((yield* Effect.flip(mail.prepare(fresh()))).message).toContain("did not save");
      expect([mail.open().length, mail.count("close"), mail.subjectsIn("Home", "drafts")]).toEqual([1, 0, ["Plan"]]);
    }),
  );

  const PLAN = { mailbox: "drafts", subject: "Plan", from: "me@home.example", to: BOB };

  it.effect("to delete it, when closing has removed its own", () =>
    Effect.gen(function* () {
      const mail = yield* world({ draftRemovedBy: "close" });
      const prepared = yield* mail.prepare(fresh());
      const theirs = yield* mail.add(PLAN);
      yield* mail.discard(prepared);
      expect(mail.library.messages({ mailbox: "drafts" }).map(({ id }) => id)).toEqual([theirs.number]);
    }),
  );

  /** Does something to a draft after the reply was started and before it is saved. */
  const meanwhile = Effect.fnUntraced(function* (act: (mail: World, id: number) => void) {
    let draft: number | undefined;
    const beforeScript = (name: string) => {
      if (name !== "compose.js" || draft === undefined) return;
      act(mail, draft);
      draft = undefined;
    };
    const mail: World = yield* world({}, { beforeScript });
    const composition = reply(yield* mail.add());
    draft = (yield* mail.keepDraft(yield* mail.prepare(composition), { visible: false })).draft.number;
    return { mail, composition };
  });

  it.effect("when an earlier attempt gets a new id and this one has lost its text", () =>
    Effect.gen(function* () {
      const { mail, composition } = yield* meanwhile(({ library }, id) => {
        library.addMessage({ mailbox: "drafts", raw: library.source(id)! });
        library.deleteMessage(id);
      });
      mail.switchTo({ replyBodyIgnored: true });
      expect(yield* Effect.flip(mail.prepare(composition))).toMatchObject({ field: "body" });
    }),
  );

  it.effect("and does not wait for an unrelated one that has gone", () =>
    Effect.gen(function* () {
      const { mail } = yield* meanwhile(({ library }, id) => library.deleteMessage(id));
      yield* mail.prepare(reply(yield* mail.add()));
      expect(mail.runs().at(-1)!.simulatedMs).toBeLessThan(10_000);
    }),
  );

  it.effect("when the user saves one with the same subject meanwhile", () =>
    Effect.gen(function* () {
      let theirs = 0;
      const beforeScript = (name: string) => {
        if (name !== "compose.js") return;
        theirs = mail.library.addMessage({
          mailbox: "drafts",
          subject: "Re: Plan",
          from: "me@home.example",
          to: "ann@example.com",
          text: "Mine",
        }).id;
      };
      const mail: World = yield* world({ replyBodyIgnored: true }, { beforeScript });
      const original = yield* mail.add({ subject: "Plan" });
      expect(yield* Effect.flip(mail.prepare(reply(original)))).toMatchObject({ field: "body" });
      expect(mail.library.messages({ mailbox: "drafts" }).map(({ id }) => id)).toContain(theirs);
      mail.switchTo({ replyBodyIgnored: false });
      expect((yield* mail.prepare(reply(original))).draft.number).toBeGreaterThan(theirs);
    }),
  );
});
