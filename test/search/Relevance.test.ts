import * as Effect from "effect/Effect";
import { describe, expect, it } from "vitest";
import { withOptionalWords } from "../../src/search/relevance/RankingTerms.ts";
import type { NewMessage } from "../../src/simulator/Library.ts";
import { setUp, toolsOver } from "./Harness.ts";

const RANKED = { sort: "relevance" };
const FILLER = "Nothing of note is in this line.\n".repeat(8);

const many = (count: number, make: (n: number) => NewMessage) => Array.from({ length: count }, (_, n) => make(n));

describe("search by relevance", () => {
  it("finds old mail from a few words, some of them wrong, where the plain search gives a hint", async () => {
    const { search, subjects, fail } = await toolsOver([
      {
        subject: "Lease renewal",
        from: "Pat <pat@x.example>",
        text: `${FILLER}Your landlord offers a renewal of the lease.`,
      },
      { subject: "续租", text: "房东说下个月租金要涨三百元。" },
      ...many(122, (n) => ({
        subject: `Please see ${n}`,
        text: n % 2 ? "The agreement is attached." : "下个月的会议",
      })),
    ]);
    const query = "lease renewal landlord agreement";
    expect(await search(query)).toMatchObject({ count: 0, hint: expect.stringContaining('sort="relevance"') });
    const first = await search(query, { ...RANKED, include_total: true });
    expect(first).toMatchObject({ total: 62, hint: null, coverage: { complete: true } });
    expect(first.results[0]).toMatchObject({
      subject: "Lease renewal",
      preview: expect.stringContaining("landlord offers"),
    });
    expect(await subjects("lease", RANKED)).toEqual(["Lease renewal"]);
    expect((await subjects("房東下個月要漲房租的那封郵件", RANKED))[0]).toBe("续租");

    const paged: Array<string> = [];
    for (let cursor; cursor !== null;) {
      const page: any = await search(query, { ...RANKED, limit: 17, cursor });
      paged.push(...page.results.map(({ subject }: any) => subject));
      cursor = page.next_cursor;
    }
    expect(paged).toEqual(await subjects(query, { ...RANKED, limit: 100 }));
    expect(new Set(paged).size).toBe(62);
    expect((await fail("mail_search_messages", { query, cursor: first.next_cursor })).error_code).toBe("INVALID_INPUT");

    expect(await subjects("agreement -landlord lease before:2023-11-16", { ...RANKED, limit: 100 })).not.toContain(
      "Lease renewal",
    );
    expect(await subjects('"landlord offers" agreement', RANKED)).toEqual(["Lease renewal"]);
    expect(await subjects("from:pat zeppelin", RANKED)).toEqual(["Lease renewal"]);
    expect(await search("zeppelin after:2020", RANKED)).toMatchObject({
      count: 0,
      hint: expect.stringContaining("other words"),
    });
    expect(await subjects("*", { ...RANKED, limit: 1 })).toEqual(["Please see 121"]);
  });

  it.each(["Fwd:", "WG:", "轉發："])("takes what is quoted under %s for the message itself", async (prefix) => {
    const text = `${FILLER}> narwhal`;
    const { subjects } = await toolsOver([
      { subject: `${prefix} One`, text },
      { subject: "Re: Two", text },
    ]);
    expect(await subjects("narwhal", RANKED)).toEqual([`${prefix} One`, "Re: Two"]);
  });

  it("prefers the subject, the sender, words together, own text and people, and spreads threads", async () => {
    // In each pair the better one is the older.
    const { subjects } = await toolsOver([
      { subject: "Kayak", text: FILLER },
      { subject: "In the body", text: `${FILLER}kayak` },
      { subject: "From her", from: "Odile <o@x.example>", text: FILLER },
      { subject: "About her", text: `${FILLER}Odile` },
      { subject: "Together", text: `${FILLER}copper kettle` },
      { subject: "Apart", text: `copper ${FILLER}kettle` },
      { subject: "Re: Own", text: `walrus\n> ${FILLER}` },
      { subject: "Re: Marked", text: `${FILLER}> walrus` },
      { subject: "RE: Unmarked", text: `${FILLER}\nFrom: a@x.example\nSent: today\nSubject: x\n\nwalrus` },
      { subject: "Person", text: "quince" },
      { subject: "List", text: "quince", headers: { "List-Unsubscribe": "<https://x.example>" } },
      { subject: "Alone", text: `${FILLER}budget` },
      ...many(50, () => ({ subject: "Re: Budget", text: "budget", conversationId: 900 })),
    ]);
    const best = {
      kayak: "Kayak",
      odile: "From her",
      "copper kettle": "Together",
      walrus: "Re: Own",
      quince: "Person",
    };
    for (const [query, subject] of Object.entries(best))
      expect((await subjects(query, RANKED))[0], query).toBe(subject);
    expect(await subjects("budget", { ...RANKED, limit: 5 })).toContain("Alone");
  });

  it("finds a word that was typed in two, and Chinese that shares characters but no word", async () => {
    const { subjects } = await toolsOver([
      { subject: "Joined", text: "The workshop is upstairs." },
      { subject: "Reworded", text: "房子的租约到期，可以续租。" },
      { subject: "Unrelated", text: "请发送投票结果。" },
    ]);
    expect(await subjects("the work shop, maybe", RANKED)).toEqual(["Joined"]);
    expect(await subjects("续约加房租", RANKED)).toEqual(["Reworded"]);
    expect(await subjects("发票", RANKED)).toEqual([]);
  });

  it("finds a word in its other spelling", async () => {
    const pairs = [
      ["colours", "color"],
      ["neighbor", "neighbours"],
      ["centre", "centers"],
      ["license", "licence"],
      ["organised", "organization"],
      ["analyze", "analysed"],
      ["catalog", "catalogue"],
      ["programme", "programs"],
      ["co-worker", "coworker"],
    ] as const;
    const { subjects } = await toolsOver([
      ...pairs.map(([, written], n) => ({ subject: `Pair ${n}`, text: written })),
      { subject: "Near", text: "for prize email" },
    ]);
    for (const [n, [typed]] of pairs.entries()) expect(await subjects(typed, RANKED), typed).toEqual([`Pair ${n}`]);
    expect(await subjects("four prise e-mail", RANKED)).toEqual([]);
  });

  it("does not count a word's rarer spelling for more", async () => {
    const { subjects } = await toolsOver([
      { subject: "British", text: "cheque" },
      ...many(3, (n) => ({ subject: `American ${n}`, text: "check" })),
    ]);
    expect(await subjects("check", RANKED)).toEqual(["American 2", "American 1", "American 0", "British"]);
  });

  it("counts a synonym or an irregular form for less than the word, and two of them as a hit", async () => {
    const { subjects } = await toolsOver([
      { subject: "As typed", text: "Lisbon holiday" },
      { subject: "Synonym", text: "Lisbon vacation" },
      { subject: "Neither", text: "Lisbon tram" },
      { subject: "Reworded", text: "The children grew." },
      // Too many for one shortlist, so the first round has to know the synonym too.
      ...many(30, (n) => ({ subject: `Newer ${n}`, text: "Lisbon tram" })),
    ]);
    expect((await subjects("lisbon holidays", RANKED)).slice(0, 2)).toEqual(["As typed", "Synonym"]);
    expect(await subjects("kids growing", RANKED)).toEqual(["Reworded"]);
    expect(await subjects("holiday", RANKED)).toEqual(["As typed"]);
  });

  it("keeps a thread's second good message above a poor one from elsewhere", async () => {
    const { subjects } = await toolsOver([
      { subject: "Re: First", text: "heron heron heron", conversationId: 900 },
      { subject: "Re: Second", text: "heron heron", conversationId: 900 },
      { subject: "Elsewhere", text: "heron" },
    ]);
    expect(await subjects("heron", RANKED)).toEqual(["Re: First", "Re: Second", "Elsewhere"]);
  });

  it("does not let short mail with some of the words crowd out a long message with all", async () => {
    const { subjects } = await toolsOver([
      { subject: "Long", text: `${"The glacier permit is ready.\n".repeat(4)}${FILLER.repeat(100)}` },
      ...many(60, (n) => ({ subject: `Short ${n}`, text: n % 2 ? "glacier" : "permit" })),
    ]);
    expect((await subjects("glacier permit", RANKED))[0]).toBe("Long");
  });

  it("counts a word at the end of a long text, also while other searches run", async () => {
    const { library, server: open } = setUp();
    const words = ["glacier", "orchard", "lantern"];
    const ids = words.map((word) => library.addMessage({ text: `permit\n${FILLER.repeat(40)}${word}` }).id);
    const server = open();
    await server.build();
    const compiled = await Promise.all(words.map((word) => server.compile(`permit ${word}`)));
    const requests = compiled.map(({ filter, scope }) => ({
      filter: withOptionalWords(filter),
      scope,
      limit: 1,
      ranking: { skip: 0 },
    }));
    const pages = await server.run(({ search }) => Effect.forEach(requests, search, { concurrency: "unbounded" }));
    expect(pages.map(({ messages }) => messages[0]?.number)).toEqual(ids);
  });

  it("finds what a message says among the many answers that quote it", async () => {
    const said = "The gate code is 4471 and the spare key is under the flowerpot.";
    const thread = { inReplyTo: "first@x.example", references: ["first@x.example"] };
    const { subjects } = await toolsOver([
      { subject: "Weekend", messageId: "first@x.example", text: said },
      ...many(7, () => ({ ...thread, subject: "Re: Weekend", text: `Thanks\n\n> ${said}` })),
      ...many(25, (n) => ({ subject: `Offer ${n}`, text: "Use this code." })),
    ]);
    expect((await subjects("gate code spare key flowerpot", RANKED))[0]).toBe("Weekend");
  });

  it("finds words that stand together behind much newer mail that has them apart", async () => {
    const { subjects } = await toolsOver([
      { subject: "Flat", text: "Your security deposit will be returned." },
      ...many(45, (n) => ({ subject: `Bank ${n}`, text: `Security notice.\n${FILLER}Deposit made.` })),
    ]);
    expect((await subjects("security deposit", RANKED))[0]).toBe("Flat");
  });

  it("takes a term that is no word of any mail for a fragment of a sender or subject", async () => {
    const { subjects } = await toolsOver([
      { subject: "Sender", from: "billing@acmecorp.example", text: "A bill" },
      { subject: "MyQuarterlyReport" },
      { subject: "Other", text: "A bill" },
    ]);
    expect(await subjects("acme bill", RANKED)).toEqual(["Sender", "Other"]);
    expect(await subjects("quarterly", RANKED)).toEqual(["MyQuarterlyReport"]);
  });

  it("goes by the end of a long description too, and says when one is too long", async () => {
    const { search } = await toolsOver([{ subject: "仓库", text: "仓库漏水" }]);
    const rambling = (length: number) => String.fromCodePoint(...Array.from({ length }, (_, n) => 0x6200 + n));
    expect(await search(`${rambling(60)}仓库漏水`, RANKED)).toMatchObject({ count: 1, hint: null });
    expect((await search(`${rambling(120)}仓库漏水`, RANKED)).hint).toContain("Only the first 96");
  });

  it("ranks by headers with the index off, and says so", async () => {
    const mail = [{ subject: "Lease renewal" }, { subject: "Lease" }, { subject: "Please" }];
    const { search } = await toolsOver(mail, { index: false });
    expect(await search("renewal of the lease", RANKED)).toMatchObject({
      results: [{ subject: "Lease renewal" }, { subject: "Lease" }],
      coverage: { complete: false },
    });
  });
});
