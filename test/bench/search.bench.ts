/** Index build, start-up, search and memory through a real stdio client, at two sizes and against notmuch. */
import { getDefaultEnvironment } from "@modelcontextprotocol/sdk/client/stdio.js";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { VIEWS } from "../../src/domain/triage/Overview.ts";
import { openLibrary } from "../../src/simulator/Library.ts";
import { build } from "./support/Builds.ts";
import { RARE_WORD } from "./support/Corpus.ts";
import { ENGLISH } from "./support/HalfRemembered.ts";
import { figure, held, medians, printTable, residentMegabytes, timed } from "./support/Measure.ts";
import { notmuchOn } from "./support/Notmuch.ts";
import { runCommand, serve, type Served } from "./support/Served.ts";
import { SMALL_LABEL, storeOf } from "./support/Stores.ts";

const [FEW = 30_000, MANY = 10 * FEW] = process.argv.slice(2).map(Number);
const SIZES = [FEW, MANY].map((count) => count.toLocaleString("en"));
const ROUNDS = 50;
const [PACED_CALLS, PACE_MILLIS] = [80, 1_500];
// The view of what is selected asks Mail, and not the store.
const STORE_VIEWS = VIEWS.filter((name: string) => name !== "selected");
const yearsAgo = (years: number) => new Date().getFullYear() - years;

/** Compared with notmuch, which is given the same text. Only newsletters have the last. */
const TOP_TEN = [RARE_WORD, "the", '"of the"', "linux kernel", "from:justin", "subject:spam", "发票", "cnet"];

/** Compared with the plain search for `the`. */
const NARROWED = [
  { query: `the in:${SMALL_LABEL}`, hits: 10 },
  { query: "the is:unread", hits: 10 },
  { query: `the before:${yearsAgo(7)}-01-01`, hits: 10 },
  { query: "xylographer", hits: 0 },
  { query: "* in:inbox account:Gmail", hits: 10 },
];

/** Only reported. */
const OTHER_QUERIES = ["kern*", "linux -kernel has:attachment"];

const search = (server: Served, query: string, hits = 10, more: object = {}) =>
  timed(async () => {
    const { results, coverage } = await server.call("mail_search_messages", { query, ...more });
    assert.equal(results.length, hits, query);
    assert.ok(coverage.complete, `${query}: ${coverage.note}`);
    assert.ok(hits === 0 || results.some(({ preview }: { preview: string }) => preview !== ""), query);
  });

const overview = (server: Served, view: string) =>
  timed(async () => {
    const { count, coverage } = await server.call("mail_overview", { view });
    // A small store has too little recent mail to fill every view.
    assert.ok((count > 0 || MANY < 100_000) && coverage.complete, `${view}: ${count} items. ${coverage.note}`);
  });

const open = async (count: number, withPlainFiles: boolean) => {
  const built = await build(storeOf(count, { withPlainFiles }));
  const server = await serve(built.store, built.stateDir, built.settings);
  await server.listTools();
  return { ...built, server };
};

type Opened = Awaited<ReturnType<typeof open>>;

/** Whatever the server remembers of mailboxes and flags is void once Mail has committed anything. */
const afterCommit = ({ store }: Opened, measure: () => Promise<number>) => {
  const mail = openLibrary(store.library);
  for (const flagged of [true, false]) mail.setFlags(1, { flagged });
  mail.close();
  return measure();
};

const notmuch = await notmuchOn(storeOf(FEW, { withPlainFiles: true }));
const [small, large] = [await open(FEW, true), await open(MANY, false)];
const both = [small, large];
const atBothSizes = (measure: (opened: Opened) => Promise<number>) => both.map((opened) => () => measure(opened));
console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0]?.model}. Medians, in milliseconds.\n`);

const timeTopTen = async () => {
  const times: Array<{ query: string; few: number; many: number; theirs: number }> = [];
  for (const query of TOP_TEN) {
    const [few = 0, many = 0, theirs = 0] = await medians(ROUNDS, [
      ...atBothSizes(({ server }) => search(server, query)),
      () => notmuch.search(query),
    ]);
    times.push({ query, few, many, theirs });
  }
  return times;
};

const topTen = await timeTopTen();
printTable(
  ["Top 10 with previews", `notmuch, ${SIZES[0]}`, ...SIZES, "Times as fast (at least 2)", "Growth (at most 2)"],
  topTen.map(({ query, few, many, theirs }) => [
    `\`${query}\``,
    ...[theirs, few, many].map(figure),
    held(theirs / few, theirs >= 2 * few),
    held(many / few, many <= 2 * few),
  ]),
);

const narrowed: Array<Array<string>> = [];
for (const { query, hits } of NARROWED) {
  const cells = [`\`${query}\``];
  for (const { server } of both) {
    const [own, plain] = await medians(ROUNDS, [() => search(server, query, hits), () => search(server, "the")]);
    cells.push(figure(own!), held(own! / plain!, own! <= 4 * plain!));
  }
  narrowed.push(cells);
}
printTable(["Narrowed search", SIZES[0]!, "Times `the` (at most 4)", SIZES[1]!, "Times `the`"], narrowed);

const views: Array<Array<string>> = [];
for (const view of STORE_VIEWS) {
  const measures = [() => overview(large.server, view), () => search(large.server, "the")];
  const first = await overview(large.server, view);
  const [own, plain] = await medians(ROUNDS, measures);
  const [ownAfter, plainAfter] = await medians(
    10,
    measures.map((measure) => () => afterCommit(large, measure)),
  );
  const ratio = held(own! / plain!, own! <= 10 * plain!);
  views.push([`\`${view}\``, figure(first), figure(own!), ratio, figure(ownAfter!), figure(ownAfter! / plainAfter!)]);
}
printTable(
  [
    `Overview at ${SIZES[1]}`,
    "First call",
    "Later calls",
    "Times `the` (at most 10)",
    "Just after Mail commits",
    "Times `the` then",
  ],
  views,
);

const others: Array<Array<string>> = [];
const addOther = async (name: string, rounds: number, measure: (opened: Opened) => Promise<number>) => {
  const millis = await medians(rounds, atBothSizes(measure));
  others.push([name, ...millis.map(figure)]);
  return millis;
};
const withTotal = ({ server }: Opened) => search(server, "the", 10, { include_total: true });
for (const query of ["the", "the is:unread"]) {
  await addOther(`\`${query}\` just after Mail commits`, 10, (opened) =>
    afterCommit(opened, () => search(opened.server, query)),
  );
}
await addOther("`the` with `include_total` just after Mail commits", 10, (opened) =>
  afterCommit(opened, () => withTotal(opened)),
);
for (const query of OTHER_QUERIES) await addOther(`\`${query}\``, 10, ({ server }) => search(server, query));

const [fewTotal = 0, manyTotal = 0, theirTotal = 0] = await medians(ROUNDS, [
  ...atBothSizes(withTotal),
  () => notmuch.count("the"),
]);
// Only reported: by now V8 has compiled much of what a search runs, in the server and in the client.
printTable(
  ["Top 10 again", `notmuch, ${SIZES[0]}`, ...SIZES, "Times as fast"],
  (await timeTopTen()).map(({ query, few, many, theirs }) => [
    `\`${query}\``,
    ...[theirs, few, many, theirs / few].map(figure),
  ]),
);
notmuch.close();
others.push([
  `\`the\` with \`include_total\`; \`notmuch count\`: ${figure(theirTotal)}`,
  figure(fewTotal),
  figure(manyTotal),
]);

// Each round has another sentence. The Chinese ones are in the words of this store's generated mail.
const sentences = [
  ...ENGLISH.map(([, query]) => query),
  "下周项目会议的预算审批",
  "客户确认合同付款时间",
  "供应商发票报销进度",
];
const ranked: Array<{ own: number; plain: number }> = [];
for (const { server } of both) {
  let next = 0;
  const [own = 0, plain = 0] = await medians(sentences.length, [
    () => search(server, sentences[next++ % sentences.length]!, 10, { sort: "relevance" }),
    () => search(server, "linux kernel"),
  ]);
  ranked.push({ own, plain });
}
others.push(["A sentence by relevance", ...ranked.map(({ own }) => figure(own))]);

const serving = both.map(({ server }) => residentMegabytes(server.pid));
const [fewFirst = 0, manyFirst = 0] = await addOther(
  "`call`, from its start to its answer",
  10,
  ({ store, stateDir, settings }) =>
    timed(() => {
      const given = ["call", "mail_search_messages", JSON.stringify({ query: RARE_WORD })];
      const answer = runCommand(store, stateDir, given, settings);
      assert.equal(JSON.parse(answer).count, 10);
    }),
);
await Promise.all(both.map(({ server }) => server.close()));
printTable(["Other calls", ...SIZES], others);

/** A new server is asked each kind of call in turn, with the pauses that a model makes. Gives its size after each. */
const atAgentsPace = async (built: Opened) => {
  const server = await serve(built.store, built.stateDir, built.settings);
  const sizes: Array<number> = [];
  for (let call = 0; call < PACED_CALLS; call++) {
    const round = Math.floor(call / 4);
    await [
      () => search(server, TOP_TEN[round % TOP_TEN.length]!),
      () => overview(server, STORE_VIEWS[round % STORE_VIEWS.length]!),
      () => search(server, sentences[round]!, 10, { sort: "relevance" }),
      () => withTotal({ ...built, server }),
    ][call % 4]!();
    sizes.push(residentMegabytes(server.pid));
    await sleep(PACE_MILLIS);
  }
  await server.close();
  return sizes;
};
const paced = await Promise.all(both.map(atAgentsPace));

const [bare = 0, ...starts] = await medians(10, [
  // In the environment that a server gets: a variable such as NODE_EXTRA_CA_CERTS can triple Node's own start-up.
  () => timed(() => execFileSync(process.execPath, ["-e", "0"], { env: getDefaultEnvironment() })),
  ...atBothSizes(async ({ store, stateDir, settings }) => {
    const start = performance.now();
    const server = await serve(store, stateDir, settings);
    await server.listToolsUnchecked();
    const millis = performance.now() - start;
    await server.close();
    return millis;
  }),
]);

const row = (
  name: string,
  target: string,
  values: ReadonlyArray<number>,
  holds: (value: number) => boolean = () => true,
) => [name, target, ...values.map((value) => held(value, holds(value)))];
printTable(
  ["Index and start-up", "Target", ...SIZES],
  [
    row(
      "Messages indexed a second",
      `notmuch: ${figure(notmuch.perSecond)}`,
      both.map(({ perSecond }) => perSecond),
    ),
    ["Attachments indexed a second", "", ...both.map(({ files }) => (files ? figure(files.perSecond) : ""))],
    row(
      "Index bytes for each message",
      "under 2,500",
      both.map(({ bodyBytes, store }) => bodyBytes / store.count),
      (bytes) => bytes < 2_500,
    ),
    ["Further bytes for each attachment", "", ...both.map(({ files }) => (files ? figure(files.bytesEach) : ""))],
    row("Start to `tools/list`", `\`node -e 0\`: ${figure(bare)}`, starts),
    row(
      "Times `node -e 0`",
      "at most 4",
      starts.map((millis) => millis / bare),
      (times) => times <= 4,
    ),
    row(
      "Resident MB, building",
      "at most 500",
      both.map(({ peak }) => peak),
      (size) => size <= 500,
    ),
    row(
      "Resident MB, just after building",
      "",
      both.map(({ afterwards }) => afterwards),
    ),
    row(
      "Resident MB at an agent's pace, at the most",
      "",
      paced.map((sizes) => Math.max(...sizes)),
    ),
  ],
);

const slowest = Math.min(...topTen.map(({ few, theirs }) => theirs / few));
const growth = manyFirst / fewFirst;
printTable(
  ["Measure", "Target", ...SIZES],
  [
    ["Start to the first answer, in % of the smaller store's", "at most 125", "", held(100 * growth, growth <= 1.25)],
    row(
      "Indexing, times notmuch's rate",
      "at least 8",
      both.map(({ perSecond }) => perSecond / notmuch.perSecond),
      (times) => times >= 8,
    ),
    [...row("Top ten, times as fast as notmuch in the worst case", "at least 2", [slowest], (times) => times >= 2), ""],
    [
      ...row(
        "`include_total`, times as fast as `notmuch count`",
        "above 1",
        [theirTotal / fewTotal],
        (times) => times > 1,
      ),
      "",
    ],
    row(
      "A sentence by relevance, times a plain search",
      "at most 10",
      ranked.map(({ own, plain }) => own / plain),
      (times) => times <= 10,
    ),
    row(
      "Resident MB, serving at an agent's pace",
      "at most 150",
      paced.map((sizes) => sizes.at(-1)!),
      (size) => size <= 150,
    ),
    row("Resident MB, serving calls without a pause", "at most 150", serving, (size) => size <= 150),
  ],
);
