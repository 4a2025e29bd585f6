import { afterAll, beforeAll, describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Filter, Position } from "../../../../src/domain/Search.ts";
import { setSwitches } from "../../../../src/simulator/Switches.ts";
import { EVERYTHING, newLibrary, not, open, places, subjects, testLibrary, text } from "./Harness.ts";

it.effect("evaluates every term that columns allow", () =>
  Effect.gen(function* () {
    const library = testLibrary();
    library.add({ subject: "a", to: "Bob Ray <bob@example.com>", read: true });
    library.add({ subject: "b", cc: "Cy Young <cy@example.com>", flagged: true, read: true });
    library.add({ subject: "三月发票", from: "shop@example.com", text: "x".repeat(9_000) });
    const { search, mailbox } = yield* open(library);
    const second = Date.UTC(2026, 2, 1, 0, 1) / 1000;
    const cases: ReadonlyArray<[Filter, ReadonlyArray<string>]> = [
      [text("to", "ray"), ["a"]],
      [text("cc", "young"), ["b"]],
      [text("subject", "发票"), ["三月发票"]],
      [{ _tag: "Address", field: "from", address: "SHOP@example.com" }, ["三月发票"]],
      [{ _tag: "Is", state: "unread" }, ["三月发票"]],
      [{ _tag: "Is", state: "flagged" }, ["b"]],
      [{ _tag: "Larger", bytes: 8_000 }, ["三月发票"]],
      [{ _tag: "Before", seconds: second }, ["a"]],
      [{ _tag: "After", seconds: second }, ["三月发票", "b"]],
      [not({ _tag: "In", mailboxes: [mailbox("Work: INBOX")] }), []],
    ];
    for (const [filter, expected] of cases) {
      const page = yield* search(filter);
      expect([filter, subjects(page), page.coverage.complete]).toEqual([filter, expected, true]);
    }
  }),
);

it.effect("says that a bare term saw no bodies, and selects nothing by its absence", () =>
  Effect.gen(function* () {
    const library = testLibrary();
    library.add({ subject: "Budget" });
    library.add({ subject: "Other", text: "The budget." });
    const { search } = yield* open(library);
    const page = yield* search(text("any", "budget"));
    expect(subjects(page)).toEqual(["Budget"]);
    expect(page.coverage).toEqual({ complete: false, note: expect.stringContaining("subjects and senders only") });
    expect(subjects(yield* search(not(text("any", "budget"))))).toEqual(["Other"]);
    expect(subjects(yield* search(text("any", "budget"), { selecting: true }))).toEqual(["Budget"]);
    expect(subjects(yield* search(not(text("any", "budget")), { selecting: true }))).toEqual([]);
  }),
);

it.effect("refuses a term that it cannot evaluate, before any script", () =>
  Effect.gen(function* () {
    const { search, ran } = yield* open(testLibrary());
    const terms = {
      "body:": text("body", "x"),
      "filename:": not(text("filename", "x")),
      "has:attachment": { _tag: "HasAttachment" },
    } as const;
    for (const [term, filter] of Object.entries(terms)) {
      const error = yield* Effect.flip(search(filter));
      expect(error).toMatchObject({
        _tag: "InvalidInput",
        message: expect.stringMatching(`^${term}.*only in its files`),
      });
    }
    expect(ran()).toEqual([]);
  }),
);

it.effect("pages through equal dates and copies with each mail once", () =>
  Effect.gen(function* () {
    const library = testLibrary({ switches: { shuffledOrder: true } });
    for (const subject of ["1", "2", "3"]) library.add({ subject, receivedAt: "2026-01-01", messageId: "" });
    library.add({ subject: "4", messageId: "copied@example.com" });
    library.add({ subject: "5", account: "Home" });
    library.add({ subject: "4", messageId: "copied@example.com", mailbox: "archive" });
    const { search } = yield* open(library);
    const pages: Array<unknown> = [];
    let after: Position | undefined;
    for (let count = 0; count < 3; count++) {
      const page = yield* search(EVERYTHING, { limit: 2, after, countAll: true });
      pages.push([subjects(page), page.hasMore, page.total]);
      after = page.messages.at(-1);
    }
    expect(pages).toEqual([
      [["5", "4"], true, 5],
      [["3", "2"], true, 5],
      [["1"], false, 5],
    ]);
    expect(subjects(yield* search(EVERYTHING, { selecting: true }))).toEqual(["4", "5", "4", "3", "2", "1"]);
  }),
);

it.effect("asks `in:` of all of a message's labels, in scope or not, and reads a label by its ids alone", () =>
  Effect.gen(function* () {
    const library = testLibrary();
    library.addMailbox("Home", "Bills");
    library.add({ account: "Home", subject: "Labelled", labels: ["Bills"] });
    library.add({ account: "Home", subject: "Plain" });
    const { search, mailbox, ran } = yield* open(library);
    const bills: Filter = { _tag: "In", mailboxes: [mailbox("Home: Bills")] };
    expect(places(yield* search(bills))).toEqual(["Home: Bills"]);
    expect(ran()[0]?.events.filter((event) => event.endsWith("dateReceived"))).toHaveLength(1);
    expect(subjects(yield* search(not(bills)))).toEqual(["Plain"]);
    expect(subjects(yield* search(not(bills), { scope: [mailbox("Home: INBOX")], selecting: true }))).toEqual([
      "Plain",
    ]);
  }),
);

it.effect("names a mailbox that Mail cannot read or no longer has, and answers for the rest", () =>
  Effect.gen(function* () {
    const accounts = [
      { name: "Work", address: "me@work.example", kind: "exchange", mailboxes: ["Inbox", "Notes"] },
    ] as const;
    const library = testLibrary({ accounts });
    library.add({ subject: "Kept" });
    const { search, mailboxes } = yield* open(library);
    const page = yield* search(EVERYTHING, { scope: [...mailboxes, { ...mailboxes[0]!, path: "Gone" }] });
    expect(subjects(page)).toEqual(["Kept"]);
    expect(page.coverage).toEqual({ complete: false, note: expect.stringMatching(/Work: Gone.*Work: Notes/) });
  }),
);

it.effect("keeps quotes, script text and emoji as text", () =>
  Effect.gen(function* () {
    const hostile = `"); Application('Mail').quit(); \\ \${x} 😀`;
    const library = testLibrary();
    library.addMailbox("Work", hostile);
    library.add({ subject: hostile, mailbox: hostile });
    const { reader, first } = yield* open(library);
    const message = yield* first(hostile);
    expect(message).toMatchObject({ subject: hostile, mailbox: { path: hostile } });
    expect(yield* reader.source(message)).toBeDefined();
  }),
);

// A script timeout of 7 s cuts the budget to a tenth, so that a tenth of the mail makes an inbox too slow to list.
describe("a large inbox", () => {
  const SIZE = 5_000;
  const HURRIED = { scriptTimeoutSeconds: 7 };
  let library: ReturnType<typeof newLibrary>;
  beforeAll(() => {
    library = newLibrary({}, mkdtempSync(join(tmpdir(), "mail-test-")));
    library.transaction(() => {
      for (let n = 0; n < SIZE; n++)
        library.add({
          storage: n < SIZE - 100 ? "lost" : "full",
          subject: `Report ${n}`,
          flagged: n === SIZE - 1,
          colour: 4,
        });
      for (let n = 0; n < 100; n++) library.add({ subject: `Filed ${n}`, mailbox: "archive" });
      library.add({ subject: "Report from home", account: "Home" });
    });
  });
  afterAll(() => {
    library.close();
    rmSync(library.folder, { recursive: true, force: true });
  });

  it.effect("is searched by columns, and its one hit is read by id", () =>
    Effect.gen(function* () {
      setSwitches(library.folder, { byId: "mailbox" });
      const { search, reader, mailbox, ran } = yield* open(library, HURRIED);
      const page = yield* search(text("subject", `Report ${SIZE - 1}`));
      expect(page.coverage.complete).toBe(true);
      const [hit] = page.messages;
      expect(hit).toMatchObject({ sender: { name: "Ann Lee" }, to: [{ name: "Me" }], flagColor: "blue" });
      expect(ran().flatMap(({ events }) => events.filter((event) => /whose|messages\.index/.test(event)))).toEqual([]);
      expect(ran()[1]?.events.filter((event) => /messages\.(?!byId)/.test(event))).toEqual([]);
      expect(yield* reader.find(mailbox("Work: INBOX"), hit!.number)).toEqual(hit);
      expect(yield* reader.find(mailbox("Work: INBOX"), hit!.number + 1)).toBeUndefined();
    }),
  );

  it.effect("is asked for the columns of a summary only when enough subjects match", () =>
    Effect.gen(function* () {
      setSwitches(library.folder, {});
      const { search, mailbox, ran } = yield* open(library);
      const found = (sought: string) =>
        Effect.map(search(text("subject", sought), { scope: [mailbox("Work: INBOX")] }), subjects);
      const readsSummaryColumns = () =>
        ran().map(({ events }) => events.some((one) => /messages\.readStatus/.test(one)));
      expect(yield* found("4711")).toEqual(["Report 4711"]);
      // The script's guess misses a match that takes folding, which only costs a second script.
      expect(yield* found("répört")).toEqual(yield* found("report"));
      expect(readsSummaryColumns()).toEqual([false, false, false, true, true]);
    }),
  );

  it.effect("is left out on a slow Mac, by name, without one column of it being asked for", () =>
    Effect.gen(function* () {
      setSwitches(library.folder, { slowColumns: true });
      const { search, ran } = yield* open(library, HURRIED);
      const page = yield* search(text("subject", "Report"));
      expect(subjects(page)).toEqual(["Report from home"]);
      expect(page.coverage).toEqual({ complete: false, note: expect.stringMatching(/in time: Work: INBOX\.$/) });
      expect(ran()[0]?.simulatedMs).toBeLessThan(SIZE);
    }),
  );

  it.effect("gives a shorter page within 45 s of Mail's time when the details are slow", () =>
    Effect.gen(function* () {
      setSwitches(library.folder, { slowColumns: true });
      const { search, reader, ran } = yield* open(library);
      const page = yield* search(text("subject", "Report"), { limit: 100 });
      yield* reader.previews(page.messages);
      expect(page).toMatchObject({ hasMore: true, coverage: { note: expect.stringContaining("Work: INBOX") } });
      expect(subjects(page).slice(0, 2)).toEqual(["Report from home", `Report ${SIZE - 1}`]);
      expect(ran().reduce((sum, { simulatedMs }) => sum + simulatedMs, 0)).toBeLessThan(45_000);
    }),
  );
});
