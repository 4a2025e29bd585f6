/** The bridge to the real Mail: it reads from the store, reads through scripts where it cannot, and changes through scripts. */
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { probeAutomation } from "../automation/Permission.ts";
import { ScriptRunner } from "../automation/ScriptRunner.ts";
import { addressKey } from "../domain/Address.ts";
import type { Account, Directory } from "../domain/Mail.ts";
import { ownAddresses } from "../domain/Names.ts";
import { Settings } from "../domain/Settings.ts";
import { StoreSearch } from "../search/StoreSearch.ts";
import { MailStore } from "../store/MailStore.ts";
import { orEmptyPreviews } from "./OptionalPreviews.ts";
import { makeContents } from "./reading/Contents.ts";
import { explaining, noting, withoutStore } from "./reading/Fallback.ts";
import { makeFindById } from "./reading/FindById.ts";
import { MailBridge, type MailReading } from "./MailBridge.ts";
import { storeViews } from "./reading/overview/StoreViews.ts";
import { permitted } from "./Permit.ts";
import { withConnectedAccounts } from "./routes/RouteChoice.ts";
import { makeServerRoute } from "./routes/server/ServerRoute.ts";
import type { Scripted } from "./Scripted.ts";
import * as StoreReader from "./reading/store/StoreReader.ts";
import { completedByMail, visibleDirectory } from "./reading/VisibleDirectory.ts";

const make = Effect.gen(function* () {
  const settings = yield* Settings;
  const runner = yield* ScriptRunner;
  const store = yield* MailStore;
  const storeSearch = yield* StoreSearch;
  const storeReader = yield* StoreReader.make;
  const storeOverview = storeViews(store, storeSearch, storeReader);
  const servers = yield* makeServerRoute(() => reading);

  // Loaded at first use: it brings in the MIME libraries, which would be half of what start-up has to parse.
  const scripted = yield* Effect.promise(() => import("./Scripted.ts")).pipe(
    Effect.flatMap((module) => module.make(reading)),
    Effect.provideService(ScriptRunner, runner),
    Effect.provideService(Settings, settings),
    Effect.provideService(MailStore, store),
    Effect.cached,
  );
  const viaScripts = <A, E, R>(use: (scripts: Scripted) => Effect.Effect<A, E, R>) =>
    Effect.flatMap(Effect.uninterruptible(scripted), use);
  const mailsDirectory = viaScripts(({ reader }) => reader.directory);

  /** Mail's accounts, from when it was last asked for another reason. A store read never asks. */
  let accountsFromMail: ReadonlyArray<Account> = [];
  let visibleOf = new WeakMap<Directory, Directory>();
  const visible = (all: Directory): Directory => {
    const shown = visibleOf.get(all) ?? visibleDirectory(all, accountsFromMail, settings.accounts);
    visibleOf.set(all, shown);
    return shown;
  };

  const directory = Effect.map(
    withoutStore(storeReader.directory, () => mailsDirectory),
    visible,
  );

  const directoryFromMail = Effect.gen(function* () {
    const fromMail = yield* mailsDirectory;
    accountsFromMail = fromMail.accounts;
    visibleOf = new WeakMap();
    const stored = yield* Effect.orElseSucceed(storeReader.directory, () => fromMail);
    return visible(completedByMail(stored, fromMail));
  });

  const reading: MailReading = {
    directory,
    find: makeFindById(
      directory,
      storeReader,
      viaScripts(({ reader }) => Effect.succeed(reader)),
    ),
    search: (request) =>
      withoutStore(storeReader.search(request), (cause) =>
        noting(
          cause,
          viaScripts(({ reader }) => explaining(cause, reader.search(request))),
        ),
      ),
    overview: (request) =>
      withoutStore(
        Effect.flatMap(storeReader.directory, (all) => storeOverview(request, visible(all))),
        (cause) =>
          noting(
            cause,
            Effect.flatMap(mailsDirectory, (all) => viaScripts(({ overview }) => overview(request, visible(all)))),
          ),
      ),
    selection: viaScripts(({ running }) => running.selection),
    fetchMail: (accounts) => viaScripts(({ running }) => running.fetchMail(accounts)),
    changeStamp: Effect.orElseSucceed(
      store.read(({ index, dataVersion }) => `${index.uuid} ${dataVersion}`),
      () => undefined,
    ),
    previews: (messages, filter) =>
      withoutStore(storeReader.previews(messages, filter), () =>
        viaScripts(({ reader }) => reader.previews(messages, filter)),
      ).pipe(orEmptyPreviews(messages)),
    thread: (anchor, options) =>
      Effect.flatMap(directory, ({ mailboxes }) =>
        withoutStore(storeReader.thread(anchor, mailboxes, options), (cause) =>
          noting(
            cause,
            viaScripts(({ reader }) => reader.thread(anchor, mailboxes, options)),
          ),
        ),
      ),
    headers: Effect.fnUntraced(function* (messages) {
      const stored = yield* Effect.orElseSucceed(storeReader.headers(messages), () => []);
      const onServer = yield* servers.headers(messages.filter((_, at) => stored[at] === undefined));
      const lacking = messages.filter((message, at) => stored[at] === undefined && !onServer.has(message));
      const fetched = lacking.length === 0 ? [] : yield* viaScripts(({ reader }) => reader.headers(lacking));
      return messages.map((message, at) => stored[at] ?? onServer.get(message) ?? fetched[lacking.indexOf(message)]);
    }),
    signature: (account) =>
      Effect.flatMap(
        Effect.promise(() => import("../store/Signatures.ts")),
        ({ selectedSignature }) => selectedSignature(store, settings.library, account),
      ),
    ...makeContents({
      fromDisk: (message) => Effect.orElseSucceed(storeReader.source(message), () => undefined),
      serverOf: servers.supplierFor,
      fromMail: (message) => viaScripts(({ reader }) => reader.source(message)),
      saveThroughMail: (message, name, path) => viaScripts(({ reader }) => reader.saveAttachment(message, name, path)),
    }),
  };

  const outbox = Effect.gen(function* () {
    const queued = yield* viaScripts(({ changing }) => changing.outbox);
    if (queued === undefined || settings.accounts === undefined) return queued;
    const own = ownAddresses(yield* directoryFromMail);
    return queued.filter(({ from }) => own.has(addressKey(from.address)));
  });

  const status = Effect.fnUntraced(function* (logIn: boolean) {
    // The status of the store names the failure, or the defect.
    const shown = yield* Effect.matchCause(storeReader.directory, { onSuccess: visible, onFailure: () => undefined });
    return yield* Effect.all(
      {
        automation: Effect.provideService(probeAutomation, ScriptRunner, runner),
        store: store.status,
        index: storeSearch.status(shown?.mailboxes ?? []),
        connections: servers.report(shown?.accounts, logIn),
      },
      { concurrency: "unbounded" },
    );
  });

  const bridge = MailBridge.of({
    ...reading,
    directoryFromMail,
    status: status(false),
    recheck: store.reset.pipe(
      Effect.andThen(viaScripts(({ reader }) => reader.invalidate)),
      Effect.andThen(status(true)),
    ),
    outbox,
    exclusively: runner.exclusively,
    change: permitted((change, messages, budgetMillis) =>
      viaScripts(({ changing, reader }) =>
        Effect.ensuring(changing.change(change, messages, budgetMillis), reader.invalidate),
      ),
    ),
    awaitRebounds: viaScripts(({ changing }) => changing.awaitRebounds),
    createMailbox: permitted((account, path) =>
      viaScripts(({ changing, reader }) => Effect.ensuring(changing.createMailbox(account, path), reader.invalidate)),
    ),
    prepare: permitted((composition) => viaScripts(({ changing }) => changing.prepare(composition))),
    send: permitted((prepared) => viaScripts(({ changing }) => changing.send(prepared))),
    keepDraft: permitted((prepared, options) => viaScripts(({ changing }) => changing.keepDraft(prepared, options))),
    holdDraft: permitted((draft) => viaScripts(({ changing }) => changing.holdDraft(draft))),
    discard: permitted((prepared) => viaScripts(({ changing }) => changing.discard(prepared))),
  });
  return withConnectedAccounts(bridge, servers.connected);
});

export const layer: Layer.Layer<MailBridge, never, Settings | ScriptRunner | MailStore | StoreSearch> = Layer.effect(
  MailBridge,
  make,
);
