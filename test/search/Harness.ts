/** A library on disk, and search services over it as separate servers would have them. */
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Logger from "effect/Logger";
import * as ManagedRuntime from "effect/ManagedRuntime";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { SearchRequest } from "../../src/domain/Search.ts";
import { type GivenSettings, Settings, type SettingsValues, withDefaults } from "../../src/domain/Settings.ts";
import { tryLock } from "../../src/platform/FileLock.ts";
import { libraryStateFolder } from "../../src/platform/PrivateFiles.ts";
import { openDatabase } from "../../src/platform/Sqlite.ts";
import { indexPath } from "../../src/search/index/IndexFile.ts";
import { compileSearch, type QueryInput } from "../../src/search/Query.ts";
import * as Search from "../../src/search/StoreSearch.ts";
import { type AccountSpec, createLibrary, type Library, type NewMessage } from "../../src/simulator/Library.ts";
import * as Store from "../../src/store/MailStore.ts";
import { startInstance } from "../support/Instance.ts";
import { temporaryFolder } from "../support/Temporary.ts";

export const ACCOUNTS: ReadonlyArray<AccountSpec> = [
  { name: "Work", address: "me@work.example" },
  { name: "Home", address: "me@home.example", kind: "gmail" },
];

type Options = Partial<Omit<SearchRequest, "filter" | "scope">> & Omit<QueryInput, "query">;

const serverOn = (settings: SettingsValues) => {
  const runtime = ManagedRuntime.make(
    Search.layer.pipe(
      Layer.provideMerge(Store.layer),
      Layer.provide(Layer.succeed(Settings, settings)),
      Layer.provideMerge(Logger.layer([])),
    ),
  );
  onTestFinished(() => runtime.dispose());
  const run = <A, E>(use: (search: Search.StoreSearchShape) => Effect.Effect<A, E>) =>
    runtime.runPromise(Search.StoreSearch.use(use));
  const directory = () => runtime.runPromise(Store.MailStore.use((store) => store.read((view) => view.directory)));
  const compile = async (query: string, options: Options = {}) =>
    Effect.runPromise(compileSearch({ query, ...options }, await directory()));
  const page = async (query: string, options: Options = {}) => {
    const compiled = await compile(query, options);
    return run(({ search }) => search({ limit: 100, ...options, ...compiled }));
  };
  return {
    run,
    directory,
    compile,
    page,
    subjects: async (query: string, options?: Options) => (await page(query, options)).messages.map((m) => m.subject),
    status: async () => {
      const { mailboxes } = await directory();
      return run(({ status }) => status(mailboxes));
    },
    build: (rebuild = false) => run(({ build }) => build({ rebuild, onProgress: () => Effect.void })),
    stop: () => runtime.dispose(),
  };
};

export type Server = ReturnType<typeof serverOn>;

export const setUp = () => {
  const home = temporaryFolder();
  const library = createLibrary(join(home, "Library"), { accounts: ACCOUNTS });
  onTestFinished(library.close);
  const settings = withDefaults(home, { stateDir: join(home, "state") });
  const indexFolder = join(libraryStateFolder(settings), "index");
  return {
    library,
    settings,
    indexFolder,
    indexFile: indexPath(indexFolder),
    server: (changes: GivenSettings = {}) => serverOn(withDefaults(home, { stateDir: settings.stateDir, ...changes })),
  };
};

export const addMany = (library: Library, count: number, storage: "full" | "lost" = "full") =>
  library.transaction(() => {
    for (let n = 0; n < count; n++) {
      library.addMessage({
        subject: `s${n}`,
        text: `figures w${n}`,
        storage,
        receivedAt: new Date(1e12 + ((n * 7) % count) * 1e6),
      });
    }
  });

export const inIndex = (file: string, sql: string) => {
  const database = openDatabase(file);
  database.exec("PRAGMA busy_timeout = 10000");
  try {
    return database
      .prepare(sql)
      .all()
      .map((row) => Object.values(row)[0]);
  } finally {
    database.close();
  }
};

/** The tools over a library that holds this mail, which arrived in this order and is indexed. */
export const toolsOver = async (mail: ReadonlyArray<NewMessage>, given: GivenSettings = {}) => {
  const { library, settings, server } = setUp();
  const ids = library.transaction(() =>
    mail.map(
      (fields, at) =>
        library.addMessage({ from: "bo@x.example", receivedAt: new Date(1.7e12 + at * 1e6), ...fields }).id,
    ),
  );
  const build = () => server(given).build();
  await build();
  const instance = startInstance(settings.library, { stateDir: settings.stateDir, ...given });
  const search = (query: string, more: object = {}) => instance.call("mail_search_messages", { query, ...more });
  const subjects = async (query: string, more: object = {}): Promise<Array<string>> =>
    (await search(query, more)).results.map(({ subject }: { subject: string }) => subject);
  return { ...instance, library, settings, ids, build, search, subjects };
};

/** Plays another server that is writing. */
export const holdLock = (folder: string) => {
  const lock = tryLock(folder, "writer.lock")!;
  onTestFinished(() => (lock.isOpen ? lock.close() : undefined));
  return lock;
};
