import { describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as TestClock from "effect/testing/TestClock";
import * as fc from "fast-check";
import { join } from "node:path";
import { MailBridge } from "../../src/bridge/MailBridge.ts";
import { type SettingsValues, withDefaults } from "../../src/domain/Settings.ts";
import { compileSearch } from "../../src/search/Query.ts";
import { servicesLayer } from "../../src/Services.ts";
import type { Library, NewMessage } from "../../src/simulator/Library.ts";
import { createSampleLibrary } from "../../src/simulator/sample/Sample.ts";
import { mailOverview } from "../../src/tools/catalog/MailOverview.ts";
import { ENVELOPE_INDEX, execute, GMAIL, newLibrary, WORK } from "../store/Fixtures.ts";
import * as InProcessMail from "../support/InProcessMail.ts";
import { temporaryFolder } from "../support/Temporary.ts";

const NOW = new Date("2026-06-15T12:00:00Z");
const ANN = "Ann Lee <ann@x.example>";

const hoursAgo = (hours: number) => new Date(NOW.getTime() - hours * 3_600_000);

const open = Effect.fnUntraced(function* (library: string, given: Partial<SettingsValues> = {}) {
  yield* TestClock.setTime(NOW.getTime());
  const settings = withDefaults(library, { library, stateDir: join(library, "state"), index: false, ...given });
  const services = yield* Layer.build(servicesLayer(settings, InProcessMail.layer));
  const overview = (args: Parameters<typeof mailOverview.run>[0]) => Effect.provide(mailOverview.run(args), services);
  /** How many messages mail_organize would select. */
  const selected = (query: string) =>
    Effect.gen(function* () {
      const bridge = yield* MailBridge;
      const search = yield* compileSearch({ query, strict: true }, yield* bridge.directory);
      return (yield* bridge.search({ ...search, limit: 1000, selecting: true })).messages.length;
    }).pipe(Effect.provide(services));
  return { overview, selected };
});

const openSample = (given?: Partial<SettingsValues>) => {
  const folder = temporaryFolder();
  createSampleLibrary(folder, { now: NOW });
  return open(folder, given);
};

type Result = Effect.Success<ReturnType<typeof mailOverview.run>>;
const mailIn = ({ items }: Result) => items.filter((item) => "subject" in item);
const sendersIn = ({ items }: Result) => items.filter((item) => "unread_share" in item);
const subjects = (result: Result) => mailIn(result).map(({ subject }) => subject);
const counted = ({ items }: Result) => items.flatMap((item) => ("address" in item ? [[item.address, item.count]] : []));

const received = (library: Library, hours: number, message: NewMessage) =>
  library.addMessage({ from: ANN, to: WORK.address, receivedAt: hoursAgo(hours), text: "Hello.", ...message });
const sent = (library: Library, hours: number, message: NewMessage) =>
  received(library, hours, { from: WORK.address, to: ANN, mailbox: "sent", read: true, ...message });

const NEEDS_REPLY = [
  "回复：东方商贸品牌升级合同",
  "Re: Harbor Books website launch",
  "Mum's birthday",
  "Packaging for a small bakery",
  "下周评审会的时间",
  "Budget for next quarter",
  "Updated bank details",
];

describe.each([
  ["the store", true],
  ["scripts", false],
])("the sample, read through %s", (_, store) => {
  it.effect("has what needs a reply and what the user waits on, with reasons", () =>
    Effect.gen(function* () {
      const { overview } = yield* openSample({ store });
      const needs = yield* overview({ view: "needs_reply" });
      expect(subjects(needs)).toEqual(NEEDS_REPLY);
      expect(mailIn(needs)[3]?.reason).toBe(
        "Written to hello@northwind.example 26 hours ago, with no reply from you since.",
      );
      expect(needs.coverage.complete).toBe(store);
      expect(mailIn(yield* overview({ view: "waiting_on" })).map(({ reason }) => reason)).toEqual([
        "You asked 10 days ago: “Could you quote for 500 folded menus on 300 g recycled card?” Only an automatic reply came.",
        "You asked 7 days ago: “张敏你好，请问上个月去深圳的差旅费什么时候能报销” Only an automatic reply came.",
        "You asked 4 days ago: “Can we renew for two years on the same terms?” No answer yet.",
      ]);
      expect(subjects(yield* overview({ view: "needs_reply", query: "from:harborbooks" }))).toEqual([NEEDS_REPLY[1]]);
    }),
  );

  it.effect("has a summary that is short", () =>
    Effect.gen(function* () {
      const summary = yield* (yield* openSample({ store })).overview({});
      expect(summary.counts).toMatchObject({ needs_reply: 7, waiting_on: 3 });
      expect(summary.unread).toEqual([
        { account: "Work", unread: 14 },
        { account: "Personal", unread: 3 },
        { account: "华信设计", unread: 3 },
      ]);
      expect(subjects(summary).slice(0, 3)).toEqual([...NEEDS_REPLY.slice(0, 2), "Budget for next quarter"]);
      expect(summary.count).toBe(9);
      // A token is about three bytes of this JSON, and one Chinese character.
      expect(Buffer.byteLength(JSON.stringify(summary))).toBeLessThan(6000);
    }),
  );

  it.effect("has its newsletter first among the senders, and both people called 王伟", () =>
    Effect.gen(function* () {
      const { overview } = yield* openSample({ store });
      expect(sendersIn(yield* overview({ view: "senders", days: 90, limit: 1 }))).toMatchObject([
        {
          address: "news@designweekly.example",
          name: "Design Weekly",
          count: 12,
          unread_share: 0.75,
          unsubscribe: "https://designweekly.example/unsubscribe",
        },
      ]);
      // Scripts do not reach the archive, where the only mail from 王伟明 is.
      expect(counted(yield* overview({ view: "people", query: "王伟" }))).toEqual([
        ["wangwei@dongfang.example", 3],
        ...(store ? [["weiming.wang@nanshan.example", 0]] : []),
      ]);
    }),
  );
});

it.effect("a hidden account is in no view", () =>
  Effect.gen(function* () {
    const { overview } = yield* openSample({ accounts: ["Work", "Personal"] });
    for (const view of ["summary", "new", "needs_reply", "waiting_on", "senders", "people"] as const) {
      expect(JSON.stringify(yield* overview({ view, limit: 100, days: 400 }))).not.toMatch(/\p{sc=Han}|huaxin/u);
    }
    expect((yield* overview({})).counts).toMatchObject({ needs_reply: 5, waiting_on: 2 });
    expect((yield* overview({ view: "people", query: "王伟" })).total).toBe(0);
  }),
);

describe("needs_reply", () => {
  it.effect("is settled only by the user's own answer", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      const cases: Record<string, NewMessage> = {
        "answered from an alias": { from: "sales@work.example" },
        "answered from Gmail": { account: "Gmail", from: GMAIL.address },
        "answered, and the answer deleted": { mailbox: "trash" },
        drafted: { mailbox: "drafts" },
        "drafted in Gmail": { account: "Gmail", from: GMAIL.address, mailbox: "drafts" },
        forwarded: { subject: "Fwd: it", to: "bob@x.example" },
        "away notice": { headers: { "Auto-Submitted": "auto-replied" } },
      };
      for (const [subject, answer] of Object.entries(cases)) {
        sent(library, 1, { inReplyTo: received(library, 2, { subject }).messageId, ...answer });
      }
      received(library, 3, { subject: "answered on the phone", answered: true });
      received(library, 4, { subject: "to a tagged address", to: "ME+shop@work.example", read: true });
      received(library, 5, { subject: "archived", mailbox: "archive" });
      received(library, 6, { subject: "to a group", to: "all@work.example" });
      for (const subject of ["Accepted: Review", "已拒绝: 评审会", "已读: 合同"]) received(library, 7, { subject });
      received(library, 15 * 24, { subject: "too old" });
      const { overview } = yield* open(library.folder);
      expect(subjects(yield* overview({ view: "needs_reply" }))).toEqual([
        "away notice",
        "forwarded",
        "drafted in Gmail",
        "drafted",
        "to a tagged address",
      ]);
      expect((yield* overview({ view: "needs_reply", account: "Gmail" })).total).toBe(0);
      expect(subjects(yield* overview({ view: "needs_reply", account: "Work", days: 20 })).at(-1)).toBe("too old");
    }),
  );

  it.effect("follows changes, and a page does not shift when earlier mail is answered", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      const mail = [1, 2, 3].map((hours) => received(library, hours, { subject: `Mail ${hours}` }));
      const { overview } = yield* open(library.folder);
      const first = yield* overview({ view: "needs_reply", limit: 1 });
      expect(first).toMatchObject({ count: 1, total: 3 });
      sent(library, 0, { inReplyTo: mail[0]?.messageId ?? "" });
      library.setFlags(mail[1]?.id ?? 0, { read: true });
      const rest = yield* overview({ view: "needs_reply", cursor: first.next_cursor ?? "" });
      expect(rest).toMatchObject({
        total: 2,
        next_cursor: null,
        items: [
          { subject: "Mail 2", is_read: true },
          { subject: "Mail 3", is_read: false },
        ],
      });
    }),
  );
});

describe("waiting_on", () => {
  it.effect("holds the user's own open questions, longest wait first", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      const ask = (hours: number, subject: string, message: NewMessage = {}) =>
        sent(library, hours, { subject, text: "Ready?", ...message }).messageId;
      sent(library, 1, { inReplyTo: ask(9, "nudged"), text: "A reminder." });
      received(library, 1, { inReplyTo: ask(8, "bounced"), from: "MAILER-DAEMON@x.example" });
      ask(7, "scripted", { text: "> Ready?\n>\n> Lin" });
      ask(6, "Lunch on Friday?", { text: "" });
      ask(5, "Re: Lunch on Monday?", { text: "Yes.\n\n> Ready?" });
      ask(5, "a note to self", { to: GMAIL.address });
      ask(5, "only drafted", { mailbox: "drafts" });
      for (const mailbox of ["archive", "trash", "junk"])
        received(library, 1, { inReplyTo: ask(5, `answer in ${mailbox}`), mailbox });
      const { overview } = yield* open(library.folder);
      const first = yield* overview({ view: "waiting_on", limit: 2 });
      expect(subjects(first)).toEqual(["nudged", "bounced"]);
      expect(mailIn(first)[1]?.reason).toContain("may not have arrived");
      expect(subjects(yield* overview({ view: "waiting_on", cursor: first.next_cursor ?? "" }))).toEqual([
        "scripted",
        "Lunch on Friday?",
      ]);
    }),
  );

  it.effect("says when a sent message could not be read, until it can be", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      const { id } = sent(library, 1, { text: "Ready?", storage: "absent" });
      const { overview } = yield* open(library.folder);
      expect(yield* overview({ view: "waiting_on" })).toMatchObject({ total: 0, coverage: { complete: false } });
      library.deliverBody(id);
      expect(yield* overview({ view: "waiting_on" })).toMatchObject({ total: 1, coverage: { complete: true } });
    }),
  );
});

describe("new", () => {
  it.effect("has late mail and not moved mail, one item for each thread", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      const seen = received(library, 3, { subject: "seen" });
      const filed = received(library, 2, { subject: "filed", mailbox: "archive" });
      const labelled = received(library, 2, { subject: "labelled", account: "Gmail", mailbox: "archive" });
      const { overview } = yield* open(library.folder);
      const first = yield* overview({ view: "new" });
      expect(subjects(first)).toEqual(["seen"]);

      library.moveMessage(library.moveMessage(seen.id, { mailbox: "archive" }), { mailbox: "inbox" });
      library.moveMessage(filed.id, { mailbox: "inbox" });
      library.addLabel(labelled.id, "INBOX");
      received(library, 24 * 400, { subject: "late", account: "Gmail" });
      received(library, 0, {
        subject: "Re: fresh",
        inReplyTo: received(library, 1, { subject: "fresh", read: true }).messageId,
      });
      received(library, 0, { subject: "spam", mailbox: "junk" });
      const second = yield* overview({ view: "new", since: first.next_since ?? "" });
      expect(mailIn(second).map(({ subject, reason }) => [subject, reason])).toEqual([
        ["Re: fresh", "2 new messages, 1 unread."],
        ["late", "New, unread."],
      ]);
      expect((yield* overview({ since: first.next_since ?? "" })).counts?.new).toBe(2);
      expect(yield* overview({ view: "new", since: second.next_since ?? "" })).toMatchObject({
        total: 0,
        next_since: expect.any(String),
      });
    }),
  );

  it.effect("shows every message exactly once, however arrivals and cut lists interleave", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      const { overview } = yield* open(library.folder);
      const step = fc.record({ ages: fc.array(fc.nat(300), { maxLength: 5 }), limit: fc.integer({ min: 1, max: 3 }) });
      const [arrived, shown] = [new Array<string>(), new Array<string>()];
      let since = "";
      for (const { ages, limit } of [...fc.sample(step, { seed: 6, numRuns: 25 }), { ages: [], limit: 100 }]) {
        for (const age of ages) {
          arrived.push(`Mail ${arrived.length}`);
          received(library, age, { subject: arrived.at(-1) ?? "" });
        }
        const page = yield* overview({ view: "new", since, limit });
        shown.push(...subjects(page));
        since = page.next_cursor ?? page.next_since ?? "";
        expect(since).toBe(page.next_since);
      }
      expect(arrived.length).toBeGreaterThan(40);
      expect(shown.toSorted()).toEqual(arrived.toSorted());
    }),
  );

  it.effect("lets a narrower call go on from a token, but no wider one, which would miss mail", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      const { overview } = yield* open(library.folder);
      const view = "new";
      const all = (yield* overview({ view })).next_since ?? "";
      received(library, 1, { account: "Gmail" });
      for (const narrow of [{ account: "Work" }, { query: "from:bob" }]) {
        const since = (yield* overview({ view, since: all, ...narrow })).next_since ?? "";
        expect((yield* overview({ view, since, ...narrow })).total).toBe(0);
        expect((yield* Effect.flip(overview({ view, since }))).message).toContain("another account or query");
      }
    }),
  );

  it.effect("refuses a token that is edited, or from another or a restored database", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      const { id } = received(library, 1, {});
      const [own, other] = [yield* open(library.folder), yield* open(newLibrary().folder)];
      const since = (yield* own.overview({ view: "new" })).next_since ?? "";
      const refusal = (overview: typeof own.overview, token: string) =>
        Effect.map(Effect.flip(overview({ view: "new", since: token })), ({ _tag, message }) => `${_tag}: ${message}`);
      for (const token of ["yesterday", "s", since.replace(".", ".1")])
        expect(yield* refusal(own.overview, token)).toMatch(/^InvalidInput.*not a token/);
      expect(yield* refusal(other.overview, since)).toMatch(/^InvalidInput.*another Mail database/);
      library.deleteMessage(id);
      expect((yield* own.overview({ view: "new", since })).total).toBe(0);
      execute(library.folder, ENVELOPE_INDEX, "UPDATE sqlite_sequence SET seq = 0 WHERE name = 'messages'");
      expect(yield* refusal(own.overview, since)).toMatch(/rebuilt/);
    }),
  );

  it.effect("goes by date through scripts, and the store then shows what synced late", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      const [store, scripts] = [yield* open(library.folder), yield* open(library.folder, { store: false })];
      const since = (yield* store.overview({ view: "new" })).next_since ?? "";
      received(library, 48, { subject: "late" });
      received(library, -1, { subject: "fresh" });
      yield* TestClock.adjust("2 hours");
      const byDate = yield* scripts.overview({ view: "new", since });
      expect(subjects(byDate)).toEqual(["fresh"]);
      expect(byDate.coverage).toEqual({ complete: false, note: expect.stringContaining("by date alone") });
      expect(subjects(yield* store.overview({ view: "new", since: byDate.next_since ?? "" }))).toContain("late");
    }),
  );
});

it.effect("each sender's query selects exactly the mail that was counted", () =>
  Effect.gen(function* () {
    const library = newLibrary();
    const toList = { to: "Talk <talk@lists.example>", headers: { "List-Id": "<talk.lists.example>" } };
    for (const from of [ANN, "bob@x.example", "cy@x.example", "cy@x.example"])
      received(library, 1, { from, ...toList });
    for (const hours of [1, 2, 24 * 30]) received(library, hours, { subject: `Note ${hours}` });
    received(library, 1, { account: "Gmail", from: "ANN@x.example", read: true });
    received(library, 1, { mailbox: "archive" });
    for (const from of ["joann@x.example", "o'brien@x.example", '<"a OR *"@x.example>']) received(library, 1, { from });
    const { overview, selected } = yield* open(library.folder);

    const all = yield* overview({ view: "senders" });
    expect(counted(all).slice(0, 2)).toEqual([
      ["talk@lists.example", 4],
      ["ann@x.example", 3],
    ]);
    expect(sendersIn(all).filter(({ query }) => query === null)).toMatchObject([{ address: '"a or *"@x.example' }]);
    expect(yield* selected(sendersIn(all)[1]?.query_all_dates ?? "")).toBe(4);
    for (const args of [
      {},
      { account: "Gmail" },
      { query: "subject:note OR is:read" },
      { query: "in:archive" },
      { query: "*" },
    ]) {
      const items = sendersIn(yield* overview({ view: "senders", ...args }));
      expect(items.length).toBeGreaterThan(0);
      for (const { query, count } of items) if (query !== null) expect(yield* selected(query), query).toBe(count);
    }
    expect((yield* Effect.flip(overview({ view: "senders", query: "a) OR (b" })))._tag).toBe("InvalidInput");
  }),
);

describe("people", () => {
  it.effect("finds a name among thousands of addresses", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      received(library, 1, { cc: Array.from({ length: 2_100 }, (_, n) => `guest${n}@x.example`) });
      const { overview } = yield* open(library.folder);
      expect((yield* overview({ view: "people", query: "guest" })).total).toBe(2_100);
    }),
  );

  it.effect("ranks by how often and how lately the user wrote, and follows Sent", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      for (let time = 0; time < 5; time++) sent(library, 24 * 365 * 4, { to: "Ann Lee <ann@old.example>" });
      const recent = sent(library, 24, { to: "ann@new.example" });
      received(library, 30, { from: "Ann Lee <ann@new.example>" });
      received(library, 1, { from: "Ann Leeson <leeson@x.example>" });
      received(library, 1, { from: "Ann Lee <ann@phish.example>", mailbox: "junk" });
      sent(library, 1, { to: "Ann Lee <ann@planted.example>", account: "Gmail", mailbox: "drafts", draft: true });
      const { overview } = yield* open(library.folder);
      const lookUp = Effect.map(overview({ view: "people", query: "Lee, ann" }), counted);
      expect(yield* lookUp).toEqual([
        ["ann@new.example", 1],
        ["ann@old.example", 5],
        ["leeson@x.example", 0],
      ]);

      for (const hours of [2, 3]) sent(library, hours, { to: "LEESON@x.example", account: "Gmail" });
      sent(library, 1, { to: "ann@old.example" });
      library.deleteMessage(recent.id);
      expect(yield* lookUp).toEqual([
        ["leeson@x.example", 2],
        ["ann@old.example", 6],
        ["ann@new.example", 0],
      ]);
      sent(library, 1, { to: "leeson@x.example", account: "Gmail" });
      expect(counted(yield* overview({ view: "people" }))).toEqual([
        ["leeson@x.example", 3],
        ["ann@old.example", 6],
      ]);
    }),
  );

  it.effect("finds a name however it is typed", () =>
    Effect.gen(function* () {
      const library = newLibrary();
      received(library, 1, { from: "伟 王 <w@x.example>" });
      received(library, 1, { from: "Élodie <e@y.example>" });
      const { overview } = yield* open(library.folder);
      for (const [address, queries] of [
        ["w@x.example", ["王伟", "伟", "from:“王伟”", "Ｗ＠Ｘ"]],
        ["e@y.example", ["elodie", "ÉLO*", "Élodie <e@y.example>"]],
      ] as const) {
        for (const query of queries)
          expect(counted(yield* overview({ view: "people", query })), query).toEqual([[address, 0]]);
      }
    }),
  );
});

it("describes itself in under 2,000 characters", () => {
  expect(mailOverview.description.length + JSON.stringify(mailOverview.inputSchema()).length).toBeLessThan(2000);
});
