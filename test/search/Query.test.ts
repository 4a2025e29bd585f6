import { describe, expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as TestClock from "effect/testing/TestClock";
import type { Account, Directory, Mailbox, Role } from "../../src/domain/Mail.ts";
import type { Filter } from "../../src/domain/Search.ts";
import { compileSearch, type QueryInput } from "../../src/search/Query.ts";

const account = (name: string): Account => ({
  id: name,
  name,
  addresses: [`me@${name}.example`],
  fullName: "",
  usesLabels: false,
});
const [work, home] = [account("work"), account("home")];
const box = (owner: Account, path: string, role?: Role): Mailbox => ({
  account: owner,
  path,
  role,
  total: 0,
  unread: 0,
});
const directory: Directory = {
  accounts: [work, home],
  mailboxes: [
    box(work, "INBOX", "inbox"),
    box(work, "Trash", "trash"),
    box(work, "A/Notes"),
    box(work, "B/Notes"),
    box(home, "收件箱", "inbox"),
    box(home, "Junk", "junk"),
    box(home, "My Notes/Notes"),
  ],
};

const names = (mailboxes: ReadonlyArray<Mailbox>) => mailboxes.map(({ path }) => path).join();

const show = (filter: Filter): string => {
  switch (filter._tag) {
    case "And":
    case "Or":
      return `${filter._tag}(${filter.filters.map(show).join(" ")})`;
    case "Not":
      return `-${show(filter.filter)}`;
    case "Text":
      return `${filter.field === "any" ? "" : filter.field}[${filter.text}]${filter.prefix ? "*" : ""}`;
    case "Address":
      return `${filter.field}=${filter.address}`;
    case "In":
      return `in[${names(filter.mailboxes)}]`;
    default:
      return Object.values(filter).join(" ");
  }
};

const compile = (query: string, more: Omit<QueryInput, "query"> = {}) => compileSearch({ query, ...more }, directory);
const local = (...parts: [number, number, number, number?]) =>
  new Date(parts[0], parts[1] - 1, parts[2], parts[3] ?? 0).getTime() / 1000;

describe("a query", () => {
  it.effect.each([
    ["*", "And()"],
    ['budget "next year" inv*', "And([budget] [next year] [inv]*)"],
    ["from:ann a OR b -c", "And(from[ann] Or([a] [b]) -[c])"],
    ["-(a b) AND c", "And(-And([a] [b]) [c])"],
    ["from:(ann OR bob)", "Or(from[ann] from[bob])"],
    ["FROM: Ann@X.example", "from=ann@x.example"],
    ['to:"Wang, Wei"', "to[Wang, Wei]"],
    ['to:"Wei <w@x.example>"', "to=w@x.example"],
    ["cc:a@x.example,b@x.example", "Or(cc=a@x.example cc=b@x.example)"],
    ["from:@x.example", "from[@x.example]"],
    ["to:ME", "Or(to=me@work.example to=me@home.example)"],
    ['from:"me"', "from[me]"],
    ["flag:Grey", "Is flagged gray"],
    ["filename:*.pdf", "filename[.pdf]"],
    ["subject：“年度 预算”　（发票 OR 「报销 单」）", "And(subject[年度 预算] Or([发票] [报销 单]))"],
    ["subject:'next year' don't", "And(subject[next year] [don't])"],
    ["Re: budget - C++ 100%", "And([Re:] [budget] [C++] [100%])"],
    ["https://x.example/a?b=c", "[https://x.example/a?b=c]"],
    ["DO NOT REPLY --verbose", "And([DO] [NOT] [REPLY] [--verbose])"],
    ['"budget (plan', "And([budget] [plan])"],
    ["(draft)-v2 e-mail", "And([draft] [-v2] [e-mail])"],
    ["Portland OR", "And([Portland] [OR])"],
    ["is:Unread has:attachment larger:1.5M", "And(Is unread HasAttachment Larger 1572864)"],
    ["after:2026-03-01", `After ${local(2026, 3, 1)}`],
    ["before:2026/3/1", `Before ${local(2026, 3, 1)}`],
    ["after：２０２６年3月1日", `After ${local(2026, 3, 1)}`],
    ["after:2026年3月", `After ${local(2026, 3, 1)}`],
    ["after:2026-03-01T09:00", `After ${local(2026, 3, 1, 9)}`],
    ["after:2026-03-01T09:00:00+08:00", `After ${Date.UTC(2026, 2, 1, 1) / 1000}`],
  ])("reads %s", ([query, expected]) =>
    Effect.map(compile(query!), ({ filter }) => expect(show(filter)).toBe(expected)),
  );

  it.effect("counts ages back from the clock, by the calendar", () =>
    Effect.gen(function* () {
      const now = local(2026, 3, 31, 12);
      yield* TestClock.setTime(now * 1000);
      const { filter } = yield* compile("newer_than:7d older_than:1m older_than:2y");
      expect(show(filter)).toBe(
        `And(After ${now - 7 * 86_400} Before ${local(2026, 2, 28, 12)} Before ${local(2024, 3, 31, 12)})`,
      );
    }),
  );

  it.effect.each([
    [" ", "empty"],
    ['"" ()', "empty"],
    ["after:03/04/2026", "ambiguous"],
    ["after:2026-02-30", "a date"],
    ["before:soon", "a date"],
    ["is:important", "unread, read, flagged or bulk"],
    ["flag:pink", "a colour"],
    ["has:pdf", "attachment"],
    ["larger:big", "a size"],
    ["newer_than:7", "h, d, w, m or y"],
    ["a from:", "no value"],
    ["from: is:unread", "no value"],
    ["a".repeat(2001), "limit is 2000"],
    ["a ".repeat(65), "limit is 64"],
  ])("refuses bad value %#", ([query, cause]) =>
    Effect.map(Effect.flip(compile(query!)), (error) =>
      expect(error).toMatchObject({ _tag: "InvalidInput", message: expect.stringContaining(cause!) }),
    ),
  );

  it.effect.each([
    "form:ann",
    "-form:ann",
    "发件人：张三",
    '"a b',
    "(a OR b",
    "a OR",
    "a - b",
    "NOT from:ann",
    "a ()",
    "–is:read",
  ])("takes %s for searching but not for changing mail", (query) =>
    Effect.gen(function* () {
      yield* compile(query);
      expect((yield* Effect.flip(compile(query, { strict: true })))._tag).toBe("InvalidInput");
      yield* compile(`"${query.replaceAll('"', "")}" https://x.example`, { strict: true });
    }),
  );
});

describe("the scope", () => {
  const EVERYDAY = "INBOX,A/Notes,B/Notes,收件箱,My Notes/Notes";

  it.effect.each([
    ["a", {}, EVERYDAY, "Trash,Junk", "[a]"],
    ["a", { account: "", mailbox: " ", unreadOnly: true }, EVERYDAY, "Trash,Junk", "And(Is unread [a])"],
    ["in:anywhere a", {}, names(directory.mailboxes), "", "[a]"],
    ["in:inbox", {}, "INBOX,收件箱", "", "And()"],
    ["Label:A/Notes", {}, "A/Notes", "", "And()"],
    ["in:trash OR in:junk", {}, "Trash,Junk", "", "And()"],
    ["*", { mailbox: "Trash" }, "Trash", "", "And()"],
    ["-in:trash", {}, EVERYDAY, "Trash,Junk", "-in[Trash]"],
    ["account:home", {}, "收件箱,My Notes/Notes", "Junk", "And()"],
    ["account:work OR account:home", {}, EVERYDAY, "Trash,Junk", "And()"],
    ["in:notes account:me@home.example", {}, "My Notes/Notes", "", "And()"],
    ['in:"My Notes/Notes"', { mailbox: "inbox" }, "INBOX,收件箱", "", "in[My Notes/Notes]"],
    ["account:home", { account: "work" }, "", "", "And()"],
  ] as const)("follows %#", ([query, more, scope, leftOut, filter]) =>
    Effect.map(compile(query, more), (search) =>
      expect([names(search.scope), names(search.leftOut), show(search.filter)]).toEqual([scope, leftOut, filter]),
    ),
  );

  it.effect.each([
    ["in:notes", "MailboxAmbiguous"],
    ["-in:nowhere", "MailboxNotFound"],
    ["account:hidden", "AccountNotFound"],
  ])("never guesses at %s", ([query, tag]) =>
    Effect.map(Effect.flip(compile(query!)), ({ _tag }) => expect(_tag).toBe(tag)),
  );
});
