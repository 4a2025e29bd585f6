/** How often a half-remembered description finds its message, beside plain BM25 in SQLite over the same text. */
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readMessage } from "../../src/mime/MessageParser.ts";
import { fromBytes } from "../../src/mime/MessageSource.ts";
import { openDatabase } from "../../src/platform/Sqlite.ts";
import { chance, chineseText, readCorpus } from "./support/Corpus.ts";
import { CHINESE, ENGLISH } from "./support/HalfRemembered.ts";
import { figure, held, printTable } from "./support/Measure.ts";
import { newStateDir, runCommand, serve } from "./support/Served.ts";
import { CACHE, newLibrary } from "./support/Stores.ts";

const FILLERS = 400;
const DEPTH = 40;

const corpus = readCorpus(CACHE);
const folder = mkdtempSync(join(CACHE, "ranking-"));
process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
const library = newLibrary(folder);

/** Each message has a second of its own, by which a hit is known. The order says nothing of which are sought. */
const secondOf = (n: number) => 1.6e9 + Math.floor(chance(n, 30) * 1e4) * 1e4 + n;
const mail = [
  ...[...corpus.values()].map((raw) => ({ raw: Buffer.from(raw, "latin1") })),
  ...CHINESE.map(({ from, subject, text }, n) => ({ from: `${from} <p${n}@cn.example>`, subject, text })),
  ...Array.from({ length: FILLERS }, (_, n) => ({
    from: "x@cn.example",
    subject: chineseText(n, 4),
    text: chineseText(n + FILLERS, 60),
  })),
];
const ids = library.transaction(() =>
  mail.map((fields, n) => library.addMessage({ ...fields, receivedAt: new Date(secondOf(n) * 1000) }).id),
);

// Chinese goes in as overlapping pairs of characters, which is the usual way to give it to BM25.
const paired = (text: string) =>
  text.replace(
    /\p{sc=Han}+/gu,
    (run) => ` ${Array.from({ length: Math.max(1, run.length - 1) }, (_, at) => run.slice(at, at + 2)).join(" ")} `,
  );
const plain = openDatabase(":memory:");
plain.exec("CREATE VIRTUAL TABLE mail USING fts5(text, tokenize = 'porter unicode61')");
for (const [n, id] of ids.entries()) {
  const { headers, text } = await readMessage(fromBytes(library.source(id)!));
  const people = [...headers.from, ...headers.to].map(({ name, address }) => `${name} ${address}`).join(" ");
  plain
    .prepare("INSERT INTO mail (rowid, text) VALUES (?, ?)")
    .run(BigInt(secondOf(n)), paired(`${headers.subject} ${people} ${text}`));
}
library.close();

const [store, stateDir] = [{ library: folder }, newStateDir()];
runCommand(store, stateDir, ["index"]);
const server = await serve(store, stateDir);

const files = [...corpus.keys()];
const cases = [
  ...ENGLISH.map(([file, query]) => ({ query, language: "English", sought: secondOf(files.indexOf(file)) })),
  ...CHINESE.flatMap(({ query }, n) =>
    query ? { query, language: "Chinese", sought: secondOf(files.length + n) } : [],
  ),
];

/** Places count from 1, and 0 is not found. */
const places = [];
for (const [at, { query, language, sought }] of cases.entries()) {
  const { results } = await server.call("mail_search_messages", { query, sort: "relevance", limit: DEPTH });
  const words = paired(query).match(/[\p{L}\p{N}]+/gu)!;
  const theirs = plain
    .prepare(`SELECT rowid FROM mail WHERE mail MATCH ? ORDER BY rank LIMIT ${DEPTH}`)
    .all(words.map((word) => `"${word}"`).join(" OR "));
  places.push({
    query,
    language,
    isHeldOut: at % 2 === 1,
    ours:
      1 +
      results.findIndex(({ date_received }: { date_received: string }) => Date.parse(date_received) === sought * 1000),
    theirs: 1 + theirs.findIndex(({ rowid }) => rowid === sought),
  });
}
await server.close();

const mean = (values: ReadonlyArray<number>) => values.reduce((sum, value) => sum + value, 0) / values.length;
const groups = {
  All: places,
  English: places.filter(({ language }) => language === "English"),
  Chinese: places.filter(({ language }) => language === "Chinese"),
  "Tuned on": places.filter(({ isHeldOut }) => !isHeldOut),
  "Held out": places.filter(({ isHeldOut }) => isHeldOut),
};
printTable(
  [
    "Model-labelled queries",
    "Count",
    "% in the top five (at least 93)",
    "BM25",
    "Mean reciprocal rank × 100 (above BM25)",
    "BM25",
  ],
  Object.entries(groups).map(([name, some]) => {
    const [topFive, theirTopFive, reciprocal, theirReciprocal] = [
      (place: number) => Number(place >= 1 && place <= 5),
      (place: number) => (place === 0 ? 0 : 1 / place),
    ].flatMap((measure) =>
      (["ours", "theirs"] as const).map((side) => 100 * mean(some.map((one) => measure(one[side])))),
    );
    // The targets are for all the queries together.
    const isPart = some !== places;
    return [
      name,
      String(some.length),
      held(topFive!, isPart || topFive! >= 93),
      figure(theirTopFive!),
      held(reciprocal!, isPart || reciprocal! > theirReciprocal!),
      figure(theirReciprocal!),
    ];
  }),
);
printTable(
  ["Tuned on, and not first", "Place", "BM25"],
  groups["Tuned on"]
    .filter(({ ours }) => ours !== 1)
    .map(({ query, ours, theirs }) => [query, String(ours || "none"), String(theirs || "none")]),
);
