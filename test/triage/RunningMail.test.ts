/** The view `selected`, `refresh` and `wait_seconds`. */
import { describe, expect, it } from "@effect/vitest";
import * as Clock from "effect/Clock";
import * as Context from "effect/Context";
import * as Duration from "effect/Duration";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Fiber from "effect/Fiber";
import * as Layer from "effect/Layer";
import * as TestClock from "effect/testing/TestClock";
import { setTimeout } from "node:timers/promises";
import { MailBridge, type MailBridgeShape } from "../../src/bridge/MailBridge.ts";
import type { GivenSettings } from "../../src/domain/Settings.ts";
import type { Library } from "../../src/simulator/Library.ts";
import { fetchRequests, runs } from "../../src/simulator/Records.ts";
import { setSwitches } from "../../src/simulator/Switches.ts";
import { mailOverview } from "../../src/tools/catalog/MailOverview.ts";
import { newLibrary } from "../store/Fixtures.ts";
import { instanceLayer, startInstance } from "../support/Instance.ts";

const subjects = ({ items }: { items: ReadonlyArray<any> }) => items.map(({ subject }) => subject);
const SELECTED = { view: "selected" } as const;

describe.each([
  ["the store", true],
  ["scripts", false],
])("selected, through %s", (_, store) => {
  const selecting = () => {
    const library = newLibrary();
    for (const path of ["A/Plans", "B/Plans"]) library.addMailbox("Work", path);
    library.addMessage({ subject: "not selected" });
    library.select([
      library.addMessage({ subject: "计划", mailbox: "B/Plans", receivedAt: "2026-01-01" }).id,
      library.addMessage({ subject: "Home", account: "Gmail", receivedAt: "2026-01-02" }).id,
    ]);
    return library;
  };

  it("gives ids that other tools take, and Gmail's inbox rather than All Mail", async () => {
    const { call } = startInstance(selecting().folder, { store, index: false });
    const { items, coverage } = await call("mail_overview", SELECTED);
    expect(items).toMatchObject([
      { subject: "Home", mailbox: "INBOX" },
      { subject: "计划", mailbox: "B/Plans" },
    ]);
    expect(coverage.complete).toBe(true);
    expect(JSON.stringify(await call("mail_get_message", { message_id: items[1].message_id }))).toContain("计划");
  });

  it("leaves out a hidden account, even from the count", async () => {
    const { call } = startInstance(selecting().folder, { store, index: false, accounts: ["Work"] });
    expect(await call("mail_overview", SELECTED)).toMatchObject({ total: 1, items: [{ subject: "计划" }] });
  });

  it("is empty without a window, and does not launch Mail", async () => {
    const { folder } = selecting();
    const { call } = startInstance(folder, { store, index: false });
    setSwitches(folder, { running: false });
    expect((await call("mail_overview", { ...SELECTED, account: "Work" })).coverage.note).toContain("not running");
    expect(runs(folder).flatMap(({ events }) => events)).toEqual([]);
    setSwitches(folder, { noViewer: true });
    expect((await call("mail_overview", SELECTED)).coverage.note).toContain("No message is selected");
  });
});

it("pages a selection, and says when it is too large to read", async () => {
  const library = newLibrary();
  library.addFiller({}, 101);
  library.select(library.messages().map(({ id }) => id));
  const { call } = startInstance(library.folder, { index: false });
  const first = await call("mail_overview", { ...SELECTED, limit: 60 });
  expect(first).toMatchObject({ count: 60, total: 100, coverage: { complete: false } });
  expect(await call("mail_overview", { ...SELECTED, limit: 60, cursor: first.next_cursor })).toMatchObject({
    count: 40,
    next_cursor: null,
  });
});

const open = Effect.fnUntraced(function* (library: Library, given: GivenSettings = {}, own?: Partial<MailBridgeShape>) {
  yield* TestClock.setTime(Date.now());
  const services = yield* Layer.build(instanceLayer(library.folder, { index: false, ...given }));
  const bridge = Context.get(services, MailBridge);
  return (args: Parameters<typeof mailOverview.run>[0]) =>
    Effect.provide(mailOverview.run(args), own ? Context.add(services, MailBridge, { ...bridge, ...own }) : services);
});

/** Starts a call, and lets the Clock run once the call sleeps. */
const started = Effect.fnUntraced(function* <A, E>(call: Effect.Effect<A, E>) {
  const clock = yield* TestClock.testClockWith(Effect.succeed);
  let isAsleep = false;
  const watched: typeof clock = Object.assign(Object.create(clock), {
    // A deadline is far longer than any of the tool's own sleeps.
    sleep: (duration: Duration.Duration) =>
      Effect.suspend(() => ((isAsleep ||= Duration.toMillis(duration) <= 5000), clock.sleep(duration))),
  });
  const fiber = yield* Effect.forkChild(Effect.provideService(call, Clock.Clock, watched));
  const settled = Effect.promise(async () => {
    while (!isAsleep && fiber.pollUnsafe() === undefined) await setTimeout(1);
  });
  yield* settled;
  const after = (millis: number) =>
    Effect.suspend(() => ((isAsleep = false), Effect.andThen(TestClock.adjust(millis), settled)));
  return { fiber, after, answerAfter: (millis: number) => Effect.andThen(after(millis), Fiber.join(fiber)) };
});

describe("refresh", () => {
  it.effect("fetches the visible accounts, and says what it waited for", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      for (const account of ["Work", "Gmail"]) library.queueMessage({ account, subject: account });
      const overview = yield* open(library, { accounts: ["Work"] });
      const result = yield* (yield* started(overview({ view: "new", refresh: true }))).answerAfter(5000);
      expect(subjects(result)).toEqual(["Work"]);
      expect(result.coverage.note).toContain("given 5 seconds");
      expect(fetchRequests(library.folder)).toEqual([{ command: "checkForNewMail", accountId: "WORK" }]);
    }),
  );

  it.effect.each([{ running: false }, { automation: "denied" }] as const)("still lists the mail under %j", (switches) =>
    Effect.gen(function* () {
      const library = newLibrary({ switches });
      library.addMessage({});
      expect(yield* (yield* open(library))({ view: "new", refresh: true })).toMatchObject({
        total: 1,
        coverage: { complete: false, note: expect.stringContaining("Nothing was fetched") },
      });
      expect(fetchRequests(library.folder)).toEqual([]);
    }),
  );
});

describe("wait_seconds", () => {
  it.effect("answers as soon as matching mail arrives, and runs no script", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      library.addMessage({ from: "ann@x.example", subject: "before", receivedAt: new Date(Date.now() - 60_000) });
      const overview = yield* open(library);
      const call = yield* started(overview({ view: "new", query: "from:ann", wait_seconds: 45 }));
      library.addMessage({ from: "bob@x.example", subject: "other" });
      yield* call.after(250);
      expect(call.fiber.pollUnsafe()).toBeUndefined();
      library.addMessage({ from: "ann@x.example", subject: "answer" });
      const result = yield* call.answerAfter(250);
      expect(subjects(result)).toEqual(["answer"]);
      expect(result.coverage.note).toContain("before this call (1)");
      expect(runs(library.folder)).toEqual([]);
    }),
  );

  it.effect("does not pass mail whose text comes late", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      const overview = yield* open(library, { index: true });
      const asked = { view: "new", query: "okapi" } as const;
      library.addMessage({ subject: "never stored", storage: "absent" });
      const first = yield* overview(asked);
      const { id } = library.addMessage({
        subject: "late",
        text: "An okapi.",
        storage: "absent",
        receivedAt: "2020-01-01",
      });
      const second = yield* overview({ ...asked, since: first.next_since ?? "" });
      expect(second).toMatchObject({ total: 0, coverage: { complete: false } });
      library.deliverBody(id);
      expect(subjects(yield* overview({ ...asked, since: second.next_since ?? "" }))).toEqual(["late"]);
    }),
  );

  it.effect("ends after 45 seconds at most, with a token that misses nothing", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      const overview = yield* open(library, { scriptTimeoutSeconds: 5 });
      const empty = yield* (yield* started(overview({ view: "new", wait_seconds: 600 }))).answerAfter(45_000);
      expect(empty).toMatchObject({ total: 0, coverage: { note: expect.stringContaining("ran out") } });
      library.addMessage({ subject: "between calls" });
      const next = yield* overview({ view: "new", since: empty.next_since ?? "", wait_seconds: 45 });
      expect(subjects(next)).toEqual(["between calls"]);
    }),
  );

  it.effect("keeps what a fetch brings, even when the page has to shrink", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      const to = Array.from({ length: 5 }, (_, at) => `${"名".repeat(80)} <reader${at}@x.example>`);
      for (let at = 0; at < 20; at++)
        library.queueMessage({ subject: `${at}${"长".repeat(600)}`, to, text: "文".repeat(300) });
      const result = yield* (yield* open(library))({ view: "new", refresh: true, wait_seconds: 45 });
      expect(result.total).toBe(20);
      expect(result.count).toBeLessThan(20);
      expect(fetchRequests(library.folder)).toHaveLength(2);
    }),
  );

  it.effect("can be cancelled", () =>
    Effect.gen(function* () {
      const { fiber } = yield* started((yield* open(newLibrary()))({ view: "new", wait_seconds: 45 }));
      expect(fiber.pollUnsafe()).toBeUndefined();
      yield* Fiber.interrupt(fiber);
      expect(Exit.hasInterrupts(yield* Fiber.await(fiber))).toBe(true);
    }),
  );

  it.effect("does not wait without the store, and says so", () =>
    Effect.gen(function* () {
      const overview = yield* open(newLibrary(), { store: false });
      expect((yield* overview({ view: "new", wait_seconds: 45 })).coverage.note).toContain("Nothing was waited for");
    }),
  );
});

it.effect("refuses what a view or a host's bridge cannot do", () =>
  Effect.gen(function* () {
    const overview = yield* open(newLibrary(), {}, { selection: undefined, fetchMail: undefined });
    for (const [args, reason] of [
      [{ wait_seconds: 5 }, 'needs view "new"'],
      [{ ...SELECTED, query: "from:ann" }, "neither query nor refresh"],
      [SELECTED, "cannot tell what is selected"],
      [{ refresh: true }, "Leave refresh out"],
    ] as const) {
      expect((yield* Effect.flip(overview(args))).message).toContain(reason);
    }
  }),
);
