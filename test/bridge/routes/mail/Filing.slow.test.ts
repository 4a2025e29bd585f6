/** What is particular to filing through Mail. The rest is in the contract that every Filer runs. */
import { describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import type { Outcome } from "../../../../src/domain/Changes.ts";
import { ON_MY_MAC } from "../../../../src/domain/Mail.ts";
import { messageIdOf } from "../../../../src/domain/MessageId.ts";
import { settleMail } from "../../../../src/simulator/Osascript.ts";
import { BUDGET, DELETE, nowOf, READ, tags } from "../FilerContract.ts";
import { HOSTILE, MACS, type World, world } from "./World.ts";

const moveTo = (mail: World, account: string, mailbox: string) =>
  Effect.map(mail.box(account, mailbox), (target) => ({ _tag: "Move", target }) as const);

/** Each message's new id is the one that a search of the store would give. */
const expectFindable = Effect.fnUntraced(function* (mail: World, outcomes: ReadonlyArray<Outcome>, path: string) {
  expect(tags(outcomes)).toEqual(outcomes.map(() => "Done"));
  for (const outcome of outcomes) {
    const now = nowOf(outcome);
    const found = yield* mail.find(now.mailbox.account.name, path, now.number);
    expect([messageIdOf(now), found.subject]).toEqual([messageIdOf(found), outcome.message.subject]);
  }
});

describe.each(MACS)("on the %s kind of Mac", (_, switches) => {
  it.effect("moves from several mailboxes and accounts into a nested folder", () =>
    Effect.gen(function* () {
      const mail = yield* world(switches);
      for (const path of ["Clients/发票", "Old/发票"]) mail.library.addMailbox("Home", path);
      const messages = yield* mail.addAll([
        { subject: HOSTILE },
        { account: "Work", messageId: "" },
        { account: "Work", messageId: "" },
        { messageId: "twice@example.com" },
        { messageId: "twice@example.com" },
        { mailbox: "Old/发票", subject: "Re: 回复" },
      ]);
      yield* mail.add({ subject: "Stays" });
      const outcomes = yield* mail.change(yield* moveTo(mail, "Home", "Clients/发票"), messages, 100_000);
      yield* expectFindable(mail, outcomes, "Clients/发票");
      settleMail(mail.folder);
      expect(mail.subjectsIn("Home", "inbox")).toEqual(["Stays"]);
      expect(mail.count("move")).toBe(6);
    }),
  );

  it.effect("deletes in the named Gmail mailbox, and nothing else", () =>
    Effect.gen(function* () {
      const mail = yield* world(switches);
      mail.library.addMailbox("Gmail", "Label 7");
      const named = yield* mail.addAll([1, 2].map((n) => ({ account: "Gmail", messageId: `${n}@example.com` })));
      yield* mail.add({ account: "Gmail", mailbox: "Label 7", messageId: "1@example.com", subject: "Copy" });
      yield* expectFindable(mail, yield* mail.change(DELETE, named, BUDGET), "trash");
      settleMail(mail.folder);
      expect([mail.subjectsIn("Gmail", "inbox"), mail.subjectsIn("Gmail", "archive")]).toEqual([[], ["Copy"]]);
    }),
  );

  it.effect("touches nothing that is not the named message in the named mailbox", () =>
    Effect.gen(function* () {
      const mail = yield* world(switches);
      const [real, filed] = yield* mail.addAll([{ account: "Gmail" }, { account: "Gmail" }]);
      mail.library.removeLabel(filed!.number, "INBOX");
      const wrong = [
        filed!,
        { ...real!, subject: "Another", headerId: undefined },
        { ...real!, receivedAt: real!.receivedAt + 2, headerId: undefined },
        { ...real!, subject: "Another", receivedAt: real!.receivedAt + 2 },
        { ...real!, number: 999 },
        { ...real!, number: real!.number + 0.2 },
        { ...real!, mailbox: { ...real!.mailbox, path: "Gone" } },
      ];
      expect(tags(yield* mail.change(DELETE, wrong, BUDGET))).toEqual(wrong.map(() => "MessageNotFound"));
      for (const message of [filed!, { ...real!, headerId: "other@example.com" }]) {
        expect(tags(yield* mail.change(READ, [message], BUDGET))).toEqual(["MessageNotFound"]);
      }
      expect(mail.count("delete") + mail.count("set")).toBe(0);
    }),
  );

  it.effect("makes nested and local mailboxes, once", () =>
    Effect.gen(function* () {
      const mail = yield* world({ ...switches, createThrows: switches.pathByName ?? false });
      const { account } = yield* mail.box("Home", "inbox");
      const path = 'Cafe\u0301/"发票" \\ 👍';
      const target = yield* mail.createMailbox(account, path);
      expect(yield* mail.createMailbox(account, path)).toEqual(target);
      yield* mail.createMailbox(ON_MY_MAC, "Kept");
      expect([mail.count("make"), (yield* mail.box("On My Mac", "Kept")).total]).toEqual([2, 0]);
      const outcomes = yield* mail.change({ _tag: "Move", target }, [yield* mail.add()], BUDGET);
      yield* expectFindable(mail, outcomes, path.normalize("NFC"));
    }),
  );
});

describe.each(["global", "mailbox"] as const)("on Gmail, with %s lookup by id", (byId) => {
  const setUp = Effect.fnUntraced(function* (gmailMove: "label" | "move") {
    const mail = yield* world({ byId, gmailMove });
    mail.library.addMailbox("Gmail", "Receipts");
    return { mail, messages: yield* mail.addAll([{ account: "Gmail" }, { account: "Gmail" }]) };
  });

  it.effect("stops at the first message when Mail only adds a label, and never copies and deletes", () =>
    Effect.gen(function* () {
      const { mail, messages } = yield* setUp("label");
      expect(yield* mail.change(yield* moveTo(mail, "Gmail", "Receipts"), messages, BUDGET)).toMatchObject([
        { error: { _tag: "ChangeNotConfirmed", labelAdded: true, nowIn: ["INBOX", "Receipts"] } },
        { _tag: "NotAttempted" },
      ]);
      expect(yield* mail.change(yield* moveTo(mail, "Gmail", "archive"), messages, BUDGET)).toMatchObject([
        { error: { _tag: "ChangeNotConfirmed", labelAdded: false, nowIn: ["INBOX", "[Gmail]/All Mail"] } },
        { _tag: "NotAttempted" },
      ]);
      expect([mail.count("move"), mail.count("delete"), mail.subjectsIn("Gmail", "trash")]).toEqual([2, 0, []]);
    }),
  );

  it.effect("confirms a move that leaves the inbox", () =>
    Effect.gen(function* () {
      const { mail, messages } = yield* setUp("move");
      for (const [index, target] of ["Receipts", "archive"].entries()) {
        const outcomes = yield* mail.change(yield* moveTo(mail, "Gmail", target), [messages[index]!], BUDGET);
        yield* expectFindable(mail, outcomes, target);
      }
      expect(mail.subjectsIn("Gmail", "inbox")).toEqual([]);
    }),
  );
});

describe("a delete", () => {
  it.effect("works on a German Gmail with 190 labels", () =>
    Effect.gen(function* () {
      const mail = yield* world({ localisedErrors: true, byId: "mailbox" }, { labels: 190 });
      yield* expectFindable(mail, yield* mail.change(DELETE, [yield* mail.add({ account: "Gmail" })], BUDGET), "trash");
    }),
  );

  it.effect("refuses whatever would be erased", () =>
    Effect.gen(function* () {
      const mail = yield* world();
      mail.library.addMailbox("Home", "Trash/Old");
      mail.library.addMailbox("On My Mac", "Kept");
      const [trashed, ...others] = yield* mail.addAll([
        { mailbox: "Trash" },
        { mailbox: "Trash/Old" },
        { account: "On My Mac", mailbox: "Kept" },
      ]);
      const roleMissed = { ...trashed!, mailbox: { ...trashed!.mailbox, role: undefined } };
      expect(tags(yield* mail.change(DELETE, [trashed!], BUDGET))).toEqual(["InvalidInput"]);
      expect(tags(yield* mail.change(DELETE, [roleMissed, ...others], BUDGET))).toEqual(Array(3).fill("InvalidInput"));
      mail.switchTo({ noTrash: true });
      expect(yield* mail.change(DELETE, [yield* mail.add()], BUDGET)).toMatchObject([
        { error: { _tag: "InvalidInput", message: expect.stringContaining("no Trash") } },
      ]);
      expect(mail.count("delete") + mail.count("move")).toBe(0);
    }),
  );

  it.effect("moves to Trash where the account would erase", () =>
    Effect.gen(function* () {
      const mail = yield* world({ deleteErases: true });
      yield* expectFindable(mail, yield* mail.change(DELETE, [yield* mail.add()], BUDGET), "trash");
      expect(mail.count("delete")).toBe(0);
    }),
  );

  it.effect("moves mail On My Mac to its Trash", () =>
    Effect.gen(function* () {
      const mail = yield* world();
      for (const path of ["Kept", "Deleted Messages"]) mail.library.addMailbox("On My Mac", path);
      const message = yield* mail.add({ account: "On My Mac", mailbox: "Kept" });
      yield* expectFindable(mail, yield* mail.change(DELETE, [message], BUDGET), "Deleted Messages");
      expect(mail.count("delete")).toBe(0);
    }),
  );
});

describe("a batch", () => {
  const three = (mail: World) => mail.addAll([{}, {}, {}]);

  it.effect.each([{ slowMoves: true }, { lateChanges: true }, { slowColumns: true }, { unreadableColumns: true }])(
    "is confirmed with %o",
    (switches) =>
      Effect.gen(function* () {
        const mail = yield* world(switches);
        const outcomes = yield* mail.change(yield* moveTo(mail, "Work", "archive"), yield* three(mail), BUDGET);
        yield* expectFindable(mail, outcomes, "archive");
      }),
  );

  it.effect("gives no command for a message that is there already, and one for a message named twice", () =>
    Effect.gen(function* () {
      const mail = yield* world();
      const [there, twice] = yield* mail.addAll([{ mailbox: "Archive" }, {}]);
      const outcomes = yield* mail.change(yield* moveTo(mail, "Home", "archive"), [there!, twice!, twice!], BUDGET);
      yield* expectFindable(mail, outcomes, "archive");
      expect(mail.count("move")).toBe(1);
    }),
  );

  it.effect("stops when Mail ignores a command", () =>
    Effect.gen(function* () {
      const mail = yield* world({ movesIgnored: true, faults: [{ on: "set", kind: "ignore" }] });
      const messages = yield* three(mail);
      for (const change of [yield* moveTo(mail, "Home", "archive"), DELETE, READ]) {
        expect(yield* mail.change(change, messages, BUDGET)).toMatchObject([
          { error: { _tag: "ChangeNotConfirmed", nowIn: ["INBOX"], labelAdded: false } },
          { _tag: "NotAttempted" },
          { _tag: "NotAttempted" },
        ]);
      }
    }),
  );

  it.effect("watches an empty Exchange folder for a bounce, and no other", () =>
    Effect.gen(function* () {
      const mail = yield* world();
      const waited = () => mail.runs().filter(({ simulatedMs }) => simulatedMs > 9000).length;
      for (const account of ["Work", "Work", "Home"]) {
        yield* mail.change(yield* moveTo(mail, account, "archive"), [yield* mail.add({ account })], BUDGET);
        expect(waited()).toBe(1);
      }
    }),
  );

  it.effect("does not believe a move that arrives and then bounces", () =>
    Effect.gen(function* () {
      const mail = yield* world({ movesBounce: true });
      const messages = yield* mail.addAll([{ account: "Work" }, { account: "Work" }]);
      expect(yield* mail.change(yield* moveTo(mail, "Work", "archive"), messages, BUDGET)).toMatchObject([
        { error: { _tag: "ChangeNotConfirmed", nowIn: ["Inbox"] } },
        { _tag: "NotAttempted" },
      ]);
      expect([mail.count("move"), mail.subjectsIn("Work", "inbox").length]).toEqual([1, 2]);
    }),
  );

  it.effect("works, and gives the store's ids, where scripting has another subject and time", () =>
    Effect.gen(function* () {
      const mail = yield* world({ driftedValues: true });
      const [plain, bare, renamed] = yield* mail.addAll([{ subject: "Re: Büro" }, { messageId: "" }, {}]);
      const move = yield* moveTo(mail, "Home", "archive");
      yield* expectFindable(mail, yield* mail.change(move, [plain!, bare!], BUDGET), "archive");
      expect(tags(yield* mail.change(READ, [{ ...renamed!, subject: "Decoded otherwise" }], BUDGET))).toEqual(["Done"]);
    }),
  );

  it.effect.each([{ subject: "Twin" }, { receivedAt: new Date(0x70000000 * 1000) }])(
    "does not take one message's arrival for another's with its Message-ID and %j",
    (shared) =>
      Effect.gen(function* () {
        const mail = yield* world({ faults: [{ on: "move", skip: 1, times: 1, kind: "ignore" }] });
        const twin = { ...shared, messageId: "twice@example.com" };
        const messages = yield* mail.addAll([{}, twin, twin]);
        const outcomes = yield* mail.change(yield* moveTo(mail, "Home", "archive"), messages, BUDGET);
        expect(outcomes[1]).toMatchObject({ error: { _tag: "ChangeNotConfirmed", nowIn: ["INBOX"] } });
        yield* expectFindable(mail, outcomes.slice(2), "archive");
      }),
  );

  it.effect("does not believe a phantom Exchange folder, or a target that is gone", () =>
    Effect.gen(function* () {
      const mail = yield* world({ phantomFolders: true });
      const message = yield* mail.add({ account: "Work" });
      const target = yield* mail.createMailbox(message.mailbox.account, "Phantom");
      expect(yield* mail.change({ _tag: "Move", target }, [message], BUDGET)).toMatchObject([
        { error: { _tag: "ChangeNotConfirmed", nowIn: ["Inbox"] } },
      ]);
      const gone = { _tag: "Move", target: { ...target, path: "Gone" } } as const;
      expect(tags(yield* mail.change(gone, [message], BUDGET))).toEqual(["InvalidInput"]);
    }),
  );

  it.effect.each([
    ["ignore", ["Done", "ChangeNotConfirmed", "Done"], 2],
    [{ error: -10000 }, ["Done", "NativeError", "NotAttempted"], 1],
    [{ error: -1712, after: true }, ["Done", "Done", "NotAttempted"], 2],
  ] as const)("says which messages moved when the second meets %j", ([kind, expected, moved]) =>
    Effect.gen(function* () {
      const mail = yield* world({ faults: [{ on: "move", skip: 1, times: 1, kind }] });
      expect(tags(yield* mail.change(yield* moveTo(mail, "Home", "archive"), yield* three(mail), BUDGET))).toEqual(
        expected,
      );
      expect(mail.subjectsIn("Home", "archive")).toHaveLength(moved);
    }),
  );

  it.effect("fails as a whole, and says whether anything may have changed", () =>
    Effect.gen(function* () {
      const mail = yield* world({ faults: [{ on: "get", kind: { error: -1712 } }] });
      const failure = Effect.flip(mail.change(DELETE, yield* three(mail), BUDGET));
      expect(yield* failure).toMatchObject({ _tag: "ScriptTimeout", mayHaveChanged: false });
      mail.switchTo({ faults: [], automation: "denied" });
      expect(yield* failure).toMatchObject({ _tag: "PermissionDenied" });
    }),
  );

  it.effect("keeps its budget, and gets further however small that is", () =>
    Effect.gen(function* () {
      const mail = yield* world();
      const messages = yield* mail.addAll(Array.from({ length: 80 }, () => ({})));
      expect(tags(yield* mail.change(READ, messages.slice(0, 1), 0))).toEqual(["NotAttempted"]);
      expect(tags(yield* mail.change(READ, messages.slice(0, 2), 1))).toEqual(["Done", "NotAttempted"]);
      const done = tags(yield* mail.change(DELETE, messages, 12_000)).filter((tag) => tag === "Done").length;
      expect(done).toSatisfy((count: number) => count > 10 && count < 80);
      expect(mail.subjectsIn("Home", "trash")).toHaveLength(done);
      expect(mail.runs().at(-1)!.simulatedMs).toBeLessThan(12_000);
    }),
  );
});

it.effect("reports a mailbox that Mail does not make", () =>
  Effect.gen(function* () {
    const mail = yield* world({ faults: [{ on: "make", kind: "ignore" }] });
    expect(yield* Effect.flip(mail.createMailbox(ON_MY_MAC, "Kept"))).toMatchObject({ _tag: "ChangeNotConfirmed" });
  }),
);

it.live("moves through a real process", () =>
  Effect.gen(function* () {
    const mail = yield* world({}, { throughProcess: true });
    const message = yield* mail.add({ subject: HOSTILE });
    yield* expectFindable(
      mail,
      yield* mail.change(yield* moveTo(mail, "Home", "archive"), [message], BUDGET),
      "archive",
    );
  }),
);
