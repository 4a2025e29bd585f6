/** Queries as people type them, through the tools and under both readers. */
import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import { describe, expect, it } from "vitest";
import { MailBridge } from "../../src/bridge/MailBridge.ts";
import type { Filter } from "../../src/domain/Search.ts";
import { answer } from "../../src/mcp/Answer.ts";
import type { NewMessage } from "../../src/simulator/Library.ts";
import { mailSearchMessages } from "../../src/tools/catalog/MailSearchMessages.ts";
import { toolsOver } from "./Harness.ts";

const MAIL: ReadonlyArray<NewMessage> = [
  { subject: "Signed NDA", from: "Ann <ann@x.example>", text: "USD 12,800.00 for the 3.5mm jacks" },
  { subject: "Monday", from: "Acme <shipment@acme.example>", text: "SF1234567890123, call 138 0013 8000" },
  { subject: "Mine", from: "me@work.example", to: ["ann@x.example"], mailbox: "sent" },
  { subject: "證據", from: "張志明 <zhang@x.example>", flagged: true, colour: 0 },
  { subject: "Blue", flagged: true, colour: 4, account: "Home" },
  { subject: "Digest", headers: { "List-Id": "<news.x.example>" } },
  { subject: "Receipt", headers: { "Auto-Submitted": "auto-generated" } },
  { subject: "Alert", from: "no-reply@x.example" },
];

describe("queries", () => {
  it.each([
    ["the store", true],
    ["scripts", false],
  ])("mean the same through %s", async (_, store) => {
    const { library, ids, call, search, subjects } = await toolsOver(MAIL, { store, index: store });
    library.addMailbox("Home", "Travel");
    library.addLabel(ids[4]!, "Travel");
    const expected = {
      '"NDA"': ["Signed NDA"],
      "from:me": ["Mine"],
      "label:Travel": ["Blue"],
      "flag:red": ["證據"],
      证据: ["證據"],
      张志明: ["證據"],
    };
    for (const [query, found] of Object.entries(expected)) expect(await subjects(query), query).toEqual(found);
    expect(await subjects("signed nda contract", { sort: "relevance" })).toEqual(["Signed NDA"]);
    expect(await search("date:2026-12-25")).toMatchObject({ count: 0, hint: expect.stringMatching(/"date:".*after:/) });
    expect(await call("mail_organize", { action: "delete", query: '"NDA"' })).toMatchObject({ matched: 1 });
    expect((await call("mail_overview", { view: "people", query: "张志明" })).count).toBe(1);
  });

  it("find numbers however they are grouped, and bulk mail by any of its signs", async () => {
    const { search, subjects } = await toolsOver(MAIL);
    for (const query of ["3.5", "12800"]) expect(await subjects(query), query).toEqual(["Signed NDA"]);
    for (const query of ["13800138000", "1234567890123"]) expect(await subjects(query), query).toEqual(["Monday"]);
    expect(await subjects("is:bulk -from:acme")).toEqual(["Alert", "Receipt", "Digest"]);
    expect(await subjects("-is:bulk in:inbox account:work -from:acme")).toEqual(["證據", "Signed NDA"]);
    expect((await search("NDA")).hint).toBeNull();
  });

  it.each([
    ["电话13900139000", ["139 0013 9000 from:bo", "电话 139 0013 9000", "+86 139 0013 9000", "+8613900139000"]],
    ["Call 4155550199", ["(415) 555-0199", "call 415 555-0199"]],
    ["Call 212\u2011555\u20110147 or 646–555–0148", ["2125550147", "6465550148"]],
    ["金额12,800.00元，电话：138 0013 8000", ["12800元", "金额12800元", "电话13800138000"]],
    ["INV-2026-0042 to DE89 3704 0044 0532 0130 00", ["INV20260042", "DE89370400440532013000"]],
    ["Ring 020 7946 0000", ["+44 20 7946 0000", "+442079460000"]],
    ["Total 45600", ["45,600"]],
    ["請回覆，我已瞭解這個帳號", ["回复", "了解", "账号"]],
    ["الفَاتُورَة", ["الفاتورة"]],
  ])("find %s however it is typed, in either order", async (text, queries) => {
    const { subjects } = await toolsOver([
      { subject: "it", text },
      { subject: "other", text: "Order 2079460000" },
    ]);
    for (const query of queries) {
      expect(await subjects(query), query).toEqual(["it"]);
      expect((await subjects(query, { sort: "relevance" }))[0], query).toBe("it");
    }
  });

  it("show no passage for the end of a longer word", async () => {
    const mail = [397, 398, 399, 400].map((at) => ({
      text: `${"- ".repeat(200).slice(-at)}please${" x".repeat(200)} lease ends`,
    }));
    const { search } = await toolsOver(mail);
    expect((await search("lease")).results).toMatchObject(
      mail.map(() => ({ preview: expect.stringContaining("lease ends") })),
    );
  });

  it("archive on Gmail what is in the inbox, and take off only a label that they name", async () => {
    const { library, call } = await toolsOver([]);
    library.addMailbox("Home", "Clients");
    library.addMessage({ account: "Home", subject: "Plan, filed", mailbox: "Clients", receivedAt: "2026-01-01" });
    library.addMessage({ account: "Home", subject: "Plan, new", labels: ["Clients"], receivedAt: "2026-01-02" });
    const sources = async (query: string) =>
      (await call("mail_organize", { action: "archive", query })).sample.map(({ mailbox }: any) => mailbox);
    expect(await sources("subject:plan")).toEqual(["INBOX"]);
    for (const query of ["label:Clients", "in:Clients OR in:inbox", "(in:Clients plan) OR zeppelin"])
      expect(await sources(query), query).toEqual(["INBOX", "Clients"]);
    const away = { action: "archive", query: "subject:plan", target_account: "Work" };
    expect((await call("mail_organize", away)).matched).toBe(2);
  });

  it("are refused where scripts cannot answer them", async () => {
    const { fail } = await toolsOver(MAIL, { store: false, index: false });
    for (const query of ["attachment:terms", "-is:bulk"]) {
      expect((await fail("mail_search_messages", { query })).message).toContain("scripting");
    }
  });

  it("are refused, or said to be unranked, by a host's bridge that knows only the first release's filters", async () => {
    const { runtime } = await toolsOver(MAIL);
    const live = await runtime.runPromise(MailBridge.use(Effect.succeed));
    const search: typeof live.search = ({ filter, scope, limit, after }) =>
      Effect.map(live.search({ filter, scope, limit, after }), ({ messages, hasMore, total, coverage }) => ({
        messages,
        hasMore,
        total,
        coverage,
      }));
    const call = (tool: string, given: object): Promise<any> =>
      runtime.runPromise(
        Effect.map(Effect.provideService(answer(tool, given), MailBridge, { ...live, search }), Result.merge),
      );
    for (const [tool, given] of [
      ["mail_search_messages", { query: "flag:red" }],
      ["mail_overview", { view: "senders", query: "attachment:x" }],
      ["mail_organize", { action: "delete", query: "is:bulk" }],
    ] as const) {
      expect(await call(tool, given)).toMatchObject({
        error_code: "INVALID_INPUT",
        message: expect.stringContaining("host's bridge"),
      });
    }
    const given = { query: "example", sort: "relevance", limit: 2 };
    const first = await call("mail_search_messages", given);
    expect(first).toMatchObject({ results: [{ subject: "Alert" }, {}], hint: expect.stringContaining("by date") });
    expect((await call("mail_search_messages", { ...given, cursor: first.next_cursor })).results[0].subject).toBe(
      "Digest",
    );
  });
});

describe("a host that narrows every filter", () => {
  it("is obeyed by a search by relevance too", async () => {
    const { runtime } = await toolsOver(MAIL);
    const live = await runtime.runPromise(MailBridge.use(Effect.succeed));
    const only: Filter = { _tag: "Text", field: "any", text: "acme", prefix: false };
    const search: typeof live.search = (request) =>
      live.search({ ...request, filter: { _tag: "And", filters: [request.filter, only] } });
    const searching = mailSearchMessages.run({ query: "signed jacks call", sort: "relevance" });
    const { results } = await runtime.runPromise(Effect.provideService(searching, MailBridge, { ...live, search }));
    expect(results.map(({ subject }) => subject)).toEqual(["Monday"]);
  });
});

describe("include_bodies", () => {
  it("gives short bodies whole and shares what is left of 40 KB among the long ones", async () => {
    const long = (text: string) => ({ subject: "long", text: text.repeat(30_000) });
    const { search } = await toolsOver([
      { subject: "short", text: "Just this." },
      long("合同"),
      long('"\\\n'),
      long("👍"),
    ]);
    const result = await search("*", { include_bodies: true });
    expect(Buffer.byteLength(JSON.stringify(result))).toSatisfy((bytes) => bytes > 36_000 && bytes <= 40_000);
    const cut = { body_text: expect.stringMatching(/^[^]{3000}/u), warnings: [expect.stringContaining("cut")] };
    expect(result.results).toMatchObject([cut, cut, cut, { body_text: "Just this." }]);
    expect(result.results[3].warnings).toBeUndefined();
    expect((await search("short")).results[0].body_text).toBeUndefined();
  });
});
