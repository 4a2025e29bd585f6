/** The time that Mail would take, by the simulator's cost model, over a script-only search of one large mailbox. */
import * as Effect from "effect/Effect";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as ScriptReader from "../../src/bridge/reading/scripts/ScriptReader.ts";
import type { Filter } from "../../src/domain/Search.ts";
import { createLibrary } from "../../src/simulator/Library.ts";
import { runs } from "../../src/simulator/Records.ts";
import { runnerLayer } from "../support/InProcessMail.ts";

const MESSAGES = 4_900;
const TARGET_MILLIS = 3_000;

const CASES = [
  { field: "subject", text: "invoice", hits: 10 },
  { field: "any", text: "invoice", hits: 10 },
  { field: "subject", text: "4711", hits: 1 },
  { field: "subject", text: "absent", hits: 0 },
] as const;

const folder = mkdtempSync(join(tmpdir(), "mail-bench-"));
const library = createLibrary(folder, {
  accounts: [
    { name: "Work", address: "me@work.example" },
    { name: "Home", address: "me@home.example", kind: "gmail" },
  ],
});
library.transaction(() => {
  for (let n = 0; n < MESSAGES; n++) {
    library.addMessage({
      from: `Sender ${n % 97} <sender${n % 97}@example.com>`,
      to: "Me <me@work.example>",
      subject: `${n % 20 === 0 ? "Invoice" : "Report"} ${n}`,
      text: `The text of message ${n}.`,
      receivedAt: new Date(Date.UTC(2026, 0, 1) + n * 600_000),
      flagged: n % 100 === 0,
    });
  }
});
library.close();

/** From a cold start: the directory, the search and its previews. */
const measure = Effect.fnUntraced(function* (filter: Filter) {
  const earlier = runs(folder).length;
  const reader = yield* ScriptReader.make;
  const { mailboxes } = yield* reader.directory;
  const scope = mailboxes.filter(({ account, role }) => account.name === "Work" && role === "inbox");
  const { messages } = yield* reader.search({ filter, scope, limit: 10 });
  const previews = yield* reader.previews(messages, filter);
  const steps = runs(folder).slice(earlier);
  return {
    found: messages.length,
    previewed: previews.filter(Boolean).length,
    millis: steps.reduce((sum, { simulatedMs }) => sum + simulatedMs, 0),
    steps: steps.map(({ script, simulatedMs }) => `${script} ${simulatedMs}`).join(", "),
  };
});

try {
  console.log(`Simulated Mail time for one mailbox of ${MESSAGES} messages; the target is ${TARGET_MILLIS} ms.`);
  for (const { field, text, hits } of CASES) {
    const { found, previewed, millis, steps } = await Effect.runPromise(
      Effect.provide(measure({ _tag: "Text", field, text, prefix: false }), runnerLayer(folder)),
    );
    const holds = millis < TARGET_MILLIS && found === hits;
    const query = field === "any" ? text : `${field}:${text}`;
    console.log(`${holds ? "ok  " : "MISS"} ${query}: ${millis} ms, ${found} hits, ${previewed} previews (${steps})`);
    if (!holds) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
