/** Random queries over random mail, against a plain scan that shares no code with the search. */
import * as Effect from "effect/Effect";
import fc from "fast-check";
import { expect, it } from "vitest";
import type { Position } from "../../src/domain/Search.ts";
import { matcherOf } from "../../src/search/Match.ts";
import { compileSearch } from "../../src/search/Query.ts";
import type { Library } from "../../src/simulator/Library.ts";
import { type Server, setUp } from "./Harness.ts";

/** Each word as mail spells it, without case or accents, and as its stem. */
const WORDS: ReadonlyArray<readonly [string, string, string]> = [
  ["invoice", "invoice", "invoic"],
  ["Invoices", "invoices", "invoic"],
  ["meeting", "meeting", "meet"],
  ["MEET", "meet", "meet"],
  ["copy", "copy", "copi"],
  ["copies", "copies", "copi"],
  ["Café", "cafe", "cafe"],
  ["ｃａｆｅ", "cafe", "cafe"],
  ["voice", "voice", "voic"],
  ["the", "the", "the"],
  ["of", "of", "of"],
  ["q3", "q3", "q3"],
  ["发票", "发票", "发 票"],
  ["开发", "开发", "开 发"],
  ["票", "票", "票"],
  ["开发票据", "开发票据", "开 发 票 据"],
];
const PEOPLE = [
  "Ann Lee <ann@a.example>",
  "Joann <joann@a.example>",
  "王开发 <wang@b.example>",
  "Voice Team <team@b.example>",
];
const PLACES = [
  ["Work", "INBOX"],
  ["Work", "Archive"],
  ["Work", "Trash"],
  ["Home", "INBOX"],
  ["Home", "[Gmail]/All Mail"],
  ["Home", "[Gmail]/Spam"],
] as const;

const word = fc.constantFrom(...WORDS);
const words = (maxLength: number) => fc.array(word, { maxLength });
type Words = ReadonlyArray<(typeof WORDS)[number]>;
const spelled = (list: Words, form: 0 | 1 | 2) => list.map((forms) => forms[form]).join(" ");

const mail = fc.record({
  subject: words(3),
  body: words(8),
  file: fc.option(word, { freq: 2 }),
  from: fc.constantFrom(...PEOPLE),
  to: fc.subarray(PEOPLE, { maxLength: 2 }),
  cc: fc.subarray(PEOPLE, { maxLength: 1 }),
  place: fc.constantFrom(...PLACES),
  day: fc.integer({ min: 1, max: 28 }),
  read: fc.boolean(),
  flagged: fc.boolean(),
  onDisk: fc.constantFrom(true, true, true, true, false),
  /** Equal values are copies of one mail, and 0 has no Message-ID. */
  identity: fc.integer({ min: 0, max: 600 }).map((value) => (value < 40 ? 0 : value)),
});
type Mail = (typeof mail extends fc.Arbitrary<infer A> ? A : never) & { id: number };

const deliver = (library: Library, seed: number, count: number): Array<Mail> =>
  library.transaction(() =>
    fc.sample(mail, { seed, numRuns: count, unbiased: true }).map((m) => ({
      ...m,
      id: library.addMessage({
        ...m,
        account: m.place[0],
        mailbox: m.place[1],
        subject: spelled(m.subject, 0),
        text: spelled(m.body, 0),
        files: m.file ? [{ name: m.file[0], content: "x", type: "image/png" }] : [],
        receivedAt: new Date(2026, 2, m.day),
        messageId: m.identity === 0 ? "" : `${m.identity}@a.example`,
        storage: m.onDisk ? "full" : "absent",
      }).id,
    })),
  );

/** 1 is true, 0 false, and a half unknown; `unread` is the value of a body that cannot be read. */
interface Query {
  readonly text: string;
  readonly on: (mail: Mail, unread: number) => number;
}

const fact = (text: string, test: (mail: Mail) => boolean): Query => ({ text, on: (m) => Number(test(m)) });
const personWords = (person: string) =>
  person
    .toLowerCase()
    .replace(/[\u4e00-\u9fff]/g, " $& ")
    .replace(/[<>@. ]+/g, " ")
    .trim();
const personStems = (person: string) => personWords(person).replace("voice", "voic");

/** One word is typed as it is or in quotes, and two always in quotes. */
const textQuery = (field: string, sought: Words, isQuoted: boolean): Query => {
  const hasWords = (stems: string) => ` ${stems} `.includes(` ${spelled(sought, 2)} `);
  const hasFragment = (plain: string) => !isQuoted && plain.toLowerCase().includes(spelled(sought, 1));
  const hasEither = (list: Words) => hasFragment(spelled(list, 1)) || hasWords(spelled(list, 2));
  const isNamed = (person: string) =>
    isQuoted ? ` ${personWords(person)} `.includes(` ${personWords(spelled(sought, 1))} `) : hasFragment(person);
  return {
    text: field + (isQuoted ? `"${spelled(sought, 0)}"` : spelled(sought, 0)),
    on: (m, unread) => {
      const body = m.onDisk ? Number(hasWords(spelled(m.body, 2))) : unread;
      if (field === "body:") return body;
      if (field === "subject:") return Number(hasEither(m.subject));
      if (field === "filename:") return Number(m.file !== null && hasEither([m.file]));
      if (field === "from:") return Number(isNamed(m.from));
      if (field === "to:") return Number(m.to.some(isNamed));
      const others = [...m.to, ...m.cc].map(personStems).concat(m.file?.[2] ?? []);
      return hasEither(m.subject) || isNamed(m.from) || others.some(hasWords) ? 1 : body;
    },
  };
};

const inInbox = (m: Mail) => m.place[1] === "INBOX";
const day = fc.integer({ min: 1, max: 28 });
const leaf: fc.Arbitrary<Query> = fc.oneof(
  {
    weight: 3,
    arbitrary: fc
      .tuple(
        fc.constantFrom("", "", "", "body:", "subject:", "filename:", "from:", "to:"),
        fc.array(word, { minLength: 1, maxLength: 2 }),
        fc.boolean(),
      )
      .map(([field, sought, isQuoted]) => textQuery(field, sought, isQuoted || sought.length > 1)),
  },
  day.map((d) => fact(`after:2026-03-${d}`, (m) => m.day >= d)),
  day.map((d) => fact(`before:2026/3/${d}`, (m) => m.day < d)),
  fc.constantFrom<Query>(
    fact("is:unread", (m) => !m.read),
    fact("is:read", (m) => m.read),
    fact("is:flagged", (m) => m.flagged),
    fact("has:attachment", (m) => m.file !== null),
    fact("in:inbox", inInbox),
    fact("account:home", (m) => m.place[0] === "Home"),
    fact("from:ann@a.example", (m) => m.from === PEOPLE[0]),
    fact("cc:ANN@a.example", (m) => m.cc[0] === PEOPLE[0]),
    fact("from:ann", (m) => /ann/.test(m.from)),
    fact("subject:voi", (m) => spelled(m.subject, 1).includes("voi")),
    { text: "body:meeti*", on: (m, unread) => (m.onDisk ? Number(spelled(m.body, 2).includes("meet")) : unread) },
    { text: "body:inv*", on: (m, unread) => (m.onDisk ? Number(spelled(m.body, 1).includes("inv")) : unread) },
  ),
);

const { query } = fc.letrec<{ query: Query }>((tie) => ({
  query: fc.oneof(
    { maxDepth: 3 },
    leaf,
    tie("query").map((q): Query => ({ text: `-(${q.text})`, on: (m, unread) => 1 - q.on(m, unread) })),
    fc.tuple(tie("query"), tie("query"), fc.boolean()).map(([a, b, either]): Query => ({
      text: `((${a.text})${either ? " OR " : " "}(${b.text}))`,
      on: (m, unread) => (either ? Math.max : Math.min)(a.on(m, unread), b.on(m, unread)),
    })),
  ),
}));

const allPages = async (server: Server, text: string, limit: number) => {
  const numbers: Array<number> = [];
  for (let after: Position | undefined; ;) {
    const { messages, hasMore, total, coverage } = await server.page(text, { limit, after, countAll: true });
    numbers.push(...messages.map((m) => m.number));
    after = messages.at(-1);
    if (!hasMore) return { numbers, total, coverage };
  }
};

const agrees = (server: Server, mails: ReadonlyArray<Mail>, seed: number, numRuns: number) => {
  const inScope = mails.filter((m) => !/Trash|Spam/.test(m.place[1])).toSorted((a, b) => b.day - a.day || b.id - a.id);
  return fc.assert(
    fc.asyncProperty(query, fc.integer({ min: 20, max: 100 }), async ({ text, on }, limit) => {
      // The OR keeps in:inbox a term among others, where alone it would also choose the mailbox to show.
      const asked = `${text} OR subject:none`;
      const matches = inScope.filter((m) => on(m, 0) === 1);
      const shown = matches.filter((m) => {
        const copies = matches.filter((other) => (m.identity === 0 ? other === m : other.identity === m.identity));
        return m === (copies.find(inInbox) ?? copies[0]);
      });
      const found = await allPages(server, asked, limit);
      expect(found.numbers, text).toEqual(shown.map((m) => m.id));
      expect(found.total, text).toBe(shown.length);

      const undecided = inScope.filter((m) => on(m, 0.5) === 0.5).length;
      const selected = await server.page(asked, { selecting: true, limit: 10_000 });
      expect(
        selected.messages.map((m) => m.number),
        text,
      ).toEqual(inScope.filter((m) => on(m, 0.5) === 1).map((m) => m.id));
      expect(selected.coverage.note ?? "Left out 0 ", text).toContain(`Left out ${undecided} `);
      if (undecided > 0) expect(found.coverage.complete, text).toBe(false);

      const inMemory = matcherOf((await server.compile(asked)).filter);
      for (const message of selected.messages.slice(0, 5)) expect(inMemory(message), text).not.toBe(false);
    }),
    { seed, numRuns },
  );
};

it("finds what a plain scan finds: before the index, from it, and as mail comes and goes", async () => {
  const { library, server: open } = setUp();
  const server = open();
  let mails = deliver(library, 1, 400);
  await agrees(server, mails, 1, 40);

  await server.build();
  await agrees(open(), mails, 2, 120);

  library.transaction(() => {
    for (const m of mails.filter(({ id }) => id % 7 === 0)) library.deleteMessage(m.id);
    mails = mails.filter(({ id }) => id % 7 !== 0);
    for (const m of mails.filter(({ id }) => id % 5 === 0)) library.setFlags(m.id, { read: (m.read = !m.read) });
  });
  mails.push(...deliver(library, 2, 80));
  await agrees(server, mails, 3, 80);
});

it("gives results or names the fault for any string", async () => {
  const { library, server: open } = setUp();
  deliver(library, 3, 20);
  const server = open();
  await server.build();
  const directory = await server.directory();
  const piece = fc.oneof(
    fc.string({ unit: "binary", maxLength: 4 }),
    fc.constantFrom(..."\"'“”「()（*-:： %_\\^{}+\0\ud800".split("")),
    fc.constantFrom(
      ..." OR | AND | NEAR(|from:|body:|after:|larger:|newer_than:|in:|is:|9999|y|a@b.example|发票".split("|"),
    ),
  );
  const long = ["(".repeat(999) + "a" + ")".repeat(999), "-(".repeat(600) + "a" + ")".repeat(600), "票".repeat(2000)];
  await fc.assert(
    fc.asyncProperty(
      fc.array(piece).map((pieces) => pieces.join("")),
      async (text) => {
        const compiled = await Effect.runPromise(Effect.result(compileSearch({ query: text }, directory)));
        if (compiled._tag === "Failure") {
          expect(compiled.failure._tag).toMatch(/InvalidInput|MailboxNotFound/);
          return;
        }
        const { messages } = await server.page(text, { limit: 2 });
        expect(await server.run(({ previews }) => previews(messages, compiled.success.filter))).toHaveLength(
          messages.length,
        );
      },
    ),
    { seed: 4, numRuns: 600, examples: long.map((text) => [text]) },
  );
});
