import * as Effect from "effect/Effect";
import * as TestClock from "effect/testing/TestClock";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { makeBackfill } from "../../src/bridge/routes/server/backfill/Backfill.ts";
import { mailboxesOf } from "../../src/domain/Names.ts";
import { StoreSearch } from "../../src/search/StoreSearch.ts";
import { makeMailServers } from "../../src/servers/MailServers.ts";
import { MailStore } from "../../src/store/MailStore.ts";
import { startInstance } from "../support/Instance.ts";
import { startServer } from "../support/Server.ts";
import { temporaryFolder } from "../support/Temporary.ts";
import { fakeImap } from "./support/Fixtures.ts";
import { type Unstored, unstoredLibrary } from "./Unstored.ts";

const HOUR = 3_600_000;

/** About 100 KB each, so that three fit in a limit of a third of a megabyte. */
const letters = (count: number): Array<Unstored> =>
  Array.from({ length: count }, (_, n) => ({
    subject: `No. ${n}`,
    text: `zeppelin\n${"filler text\n".repeat(7_700)}`,
  }));

const withMail = async (messages: ReadonlyArray<Unstored>) => {
  const [server, library] = [await fakeImap(), temporaryFolder()];
  const servers = unstoredLibrary(library, server, messages);
  /** Starts an instance at that time, lets it download, and gives the subjects that a search of bodies then finds. */
  const runAt = async (hours: number, rounds = 1) => {
    const { runtime, call } = startInstance(library, { servers, dailyFetchMegabytes: 1 / 3 });
    await Effect.gen(function* () {
      yield* (yield* StoreSearch).build({ rebuild: false, onProgress: () => Effect.void });
      const directory = yield* (yield* MailStore).read((view) => view.directory);
      const work = directory.accounts.find(({ name }) => name === "Work")!;
      const backfill = yield* makeBackfill((yield* (yield* makeMailServers).forAccount(work))!);
      const downloads = Effect.replicateEffect(Effect.ignore(backfill(mailboxesOf(directory, work))), rounds);
      yield* Effect.provide(Effect.andThen(TestClock.setTime(hours * HOUR), downloads), TestClock.layer());
    }).pipe(Effect.scoped, runtime.runPromise);
    const { results } = await call("mail_search_messages", { query: "zeppelin" });
    await runtime.dispose();
    return results.map(({ subject }: any) => subject);
  };
  return { server, runAt };
};

describe("downloading for the index", () => {
  it("goes newest first, within a daily limit that a restart does not renew", async () => {
    const { server, runAt } = await withMail(letters(5));
    expect(await runAt(0)).toEqual(["No. 4", "No. 3", "No. 2"]);
    server.commands.length = 0;
    expect(await runAt(23)).toHaveLength(3);
    expect(server.commands).toEqual([]);
    expect(await runAt(24)).toHaveLength(5);
    expect(server.messages("INBOX").flatMap(({ flags }) => flags)).toEqual([]);
  });

  it("passes over what is too large or not on the server, and asks for that once", async () => {
    const [oldest, gone, large] = letters(3);
    const { server, runAt } = await withMail([oldest!, { ...gone, onServer: false }, { ...large, size: 30 << 20 }]);
    expect(await runAt(0, 2)).toEqual(["No. 0"]);
    expect(server.commands.filter((command) => command.startsWith("UID SEARCH"))).toHaveLength(1);
  });

  it("gets past a message that the server will not give", async () => {
    const { server, runAt } = await withMail(letters(3));
    server.cut((command) => (/^UID FETCH (2|1:[23]|2:3) /.test(command) ? "refuse" : undefined));
    expect(await runAt(0, 5)).toEqual(["No. 2", "No. 0"]);
  });

  it("charges nothing for a download that did not come", async () => {
    const { server, runAt } = await withMail(letters(3));
    let cuts = 1;
    server.cut((command) => (command.startsWith("UID FETCH") && cuts-- > 0 ? "before" : undefined));
    expect(await runAt(0, 2)).toHaveLength(3);
  });
});

it("the built server makes mail that Mail never stored searchable by itself", async () => {
  const [server, library] = [await fakeImap({ provider: "gmail" }), temporaryFolder()];
  const accounts = unstoredLibrary(library, server, [{ subject: "Lease", text: "违约金 zeppelin" }], { kind: "gmail" });
  mkdirSync(join(library, "state"));
  writeFileSync(join(library, "state", "servers.json"), JSON.stringify({ version: 1, accounts }), { mode: 0o600 });
  const { call } = await startServer(library);
  await vi.waitFor(
    async () =>
      expect(await call("mail_search_messages", { query: "违约金" })).toMatchObject({
        results: [{ subject: "Lease", is_read: false }],
        coverage: { complete: true },
      }),
    { timeout: 50_000, interval: 500 },
  );
});
