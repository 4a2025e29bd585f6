/** Downloading 2,000 bodies from a real Dovecot for the index, against imapflow alone. Exits 1 on a miss. */
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { makeBackfill } from "../../src/bridge/routes/server/backfill/Backfill.ts";
import * as Search from "../../src/search/StoreSearch.ts";
import { makeMailServers } from "../../src/servers/MailServers.ts";
import { createLibrary } from "../../src/simulator/Library.ts";
import * as Store from "../../src/store/MailStore.ts";
import { startDovecot } from "../servers/support/Dovecot.ts";
import { serverAccount } from "../servers/support/ServerAccount.ts";
import { settingsLayer } from "../support/InProcessMail.ts";
import { mailMaker, ME } from "./support/Corpus.ts";
import { figure, held, medians, printTable, timed } from "./support/Measure.ts";
import { CACHE } from "./support/Stores.ts";

const COUNT = 2_000;
const ROUNDS = 5;

const folder = mkdtempSync(join(tmpdir(), "bodies-bench-"));
const dovecot = await startDovecot();

const fill = async () => {
  const library = createLibrary(folder, { accounts: [{ name: "Work", address: ME }] });
  const make = mailMaker(CACHE, COUNT);
  await dovecot.withClient(ME, async (client) => {
    for (let n = 0; n < COUNT; n++) {
      const receivedAt = new Date(Date.UTC(2025, 0, 1, n));
      const raw = make(n, receivedAt);
      const wire = Buffer.from(raw.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");
      const { uid } = (await client.append("INBOX", wire, [], receivedAt)) as { uid: number };
      library.addMessage({ raw, receivedAt, storage: "lost", remoteId: uid, size: wire.length });
    }
  });
  library.close();
};

const expectAll = (count: number) => {
  if (count !== COUNT) throw new Error(`${count} of ${COUNT} bodies arrived.`);
};

const bare = () =>
  timed(() =>
    dovecot.withClient(ME, async (client) => {
      await client.mailboxOpen("INBOX", { readOnly: true });
      expectAll((await client.fetchAll("1:*", { source: true })).length);
    }),
  );

/** From the login to the last body handed over, with the choice of messages, their checks and the daily limit. */
const ours = () =>
  Effect.gen(function* () {
    const [store, search] = [yield* Store.MailStore, yield* Search.StoreSearch];
    const { accounts, mailboxes } = yield* store.read((view) => view.directory);
    const servers = (yield* (yield* makeMailServers).forAccount(accounts[0]!))!;
    let handedOver = 0;
    const counting = { ...search, keepFetched: () => Effect.sync(() => handedOver++) };
    const backfill = yield* Effect.provideService(makeBackfill(servers), Search.StoreSearch, counting);
    // A running server has its index built and loaded.
    yield* search.build({ rebuild: false, onProgress: () => Effect.void });
    const start = performance.now();
    yield* backfill(mailboxes);
    expectAll(handedOver);
    return performance.now() - start;
  }).pipe(
    Effect.scoped,
    Effect.provide(
      Search.layer.pipe(
        Layer.provideMerge(Store.layer),
        Layer.provideMerge(
          settingsLayer(folder, {
            dailyFetchMegabytes: 10_000,
            servers: [serverAccount(ME, dovecot.imapUrl, dovecot.smtpUrl)],
          }),
        ),
      ),
    ),
    Effect.runPromise,
  );

try {
  await fill();
  const [alone, product] = await medians(ROUNDS, [bare, ours]);
  const ratio = product! / alone!;
  printTable(
    ["2,000 bodies", "imapflow alone (ms)", "This server (ms)", "Ratio (at most 2)"],
    [["Dovecot on loopback, TLS", figure(alone!), figure(product!), held(ratio, ratio <= 2)]],
  );
} finally {
  await dovecot.close();
  rmSync(folder, { recursive: true, force: true });
}
