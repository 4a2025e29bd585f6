/** Search over Mail's store: headers from its database, words from the index, and previews from its files. */
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Latch from "effect/Latch";
import * as Layer from "effect/Layer";
import { join } from "node:path";
import { InvalidInput } from "../domain/Errors.ts";
import type { Mailbox, Message } from "../domain/Mail.ts";
import type { Filter, Position, Search, SearchPage, SearchRequest } from "../domain/Search.ts";
import { Settings } from "../domain/Settings.ts";
import type { IndexStatus } from "../domain/Status.ts";
import { libraryStateFolder } from "../platform/PrivateFiles.ts";
import { whyNoFullText } from "../platform/Sqlite.ts";
import { describeDefect, MailStore, type StoreUnavailable } from "../store/MailStore.ts";
import {
  lackingMessages,
  matchedFilesOf,
  type Matching,
  matchingRows,
  needsIndex,
  type Reach,
  searchPage,
  sourcesOf,
} from "./engine/Engine.ts";
import { type Loaded, makeLoader } from "./engine/Loader.ts";
import { progressOf } from "./engine/IndexProgress.ts";
import type { BodyPlace } from "./index/BodyStems.ts";
import { keepFetched } from "./index/FetchedMail.ts";
import { idleFor, makeScheduler, type WithLoaded } from "./index/IndexScheduler.ts";
import { rowTextOf } from "./index/RowText.ts";
import { usedOf } from "./Match.ts";
import { soughtBy } from "./relevance/RankingTerms.ts";
import { previewsOf, readStart } from "./StorePreviews.ts";

type SearchError = StoreUnavailable | InvalidInput;

export interface BuildOptions {
  readonly rebuild: boolean;
  /** The mailboxes that progress and the result count; all by default. */
  readonly mailboxes?: ReadonlyArray<Mailbox> | undefined;
  readonly onProgress: (status: IndexStatus) => Effect.Effect<void>;
}

export interface StoreSearchShape {
  readonly search: (request: SearchRequest) => Effect.Effect<SearchPage, SearchError>;
  /** The row numbers that match, of all in scope or only of the candidates. It reads no message, so it is cheap. */
  readonly matching: (search: Search, candidates?: ReadonlyArray<number>) => Effect.Effect<Matching, SearchError>;
  readonly previews: (
    messages: ReadonlyArray<Message>,
    filter?: Filter,
  ) => Effect.Effect<ReadonlyArray<string>, StoreUnavailable>;
  /** The newest mail, after a place, whose text neither Mail has stored nor `keepFetched` was given. */
  readonly lacking: (
    mailboxes: ReadonlyArray<Mailbox>,
    limit: number,
    after?: Position,
  ) => Effect.Effect<ReadonlyArray<Message>, StoreUnavailable>;
  /** Makes a whole message from its account's server searchable, for as long as Mail lists it. A failure is logged. */
  readonly keepFetched: (message: Message, bytes: Uint8Array) => Effect.Effect<void>;
  /** Counts only these mailboxes. */
  readonly status: (mailboxes: ReadonlyArray<Mailbox>) => Effect.Effect<IndexStatus>;
  /** Brings the index up to date and waits for that. A failure to write shows in the status that it gives. */
  readonly build: (options: BuildOptions) => Effect.Effect<IndexStatus, StoreUnavailable>;
  /** Starts loading and indexing in the background, as the first search also does. Neither keeps a process alive. */
  readonly start: Effect.Effect<void>;
  /** Waits until that has happened. */
  readonly started: Effect.Effect<void>;
}

export class StoreSearch extends Context.Service<StoreSearch, StoreSearchShape>()(
  "effect-apple-mail-mcp/StoreSearch",
) {}

const TURNED_OFF = "The search index is turned off by APPLE_MAIL_MCP_INDEX.";
const BODIES_ONLY = "APPLE_MAIL_MCP_INDEX=bodies leaves attachments out of it.";
const HEADERS_ALONE: Reach = { usesBodies: false, usesFiles: false, cause: undefined };
/** Long enough for a client's opening requests to be answered first. */
const START_AFTER_MILLIS = 150;
const PROGRESS_MILLIS = 250;

// It brings in the MIME libraries, which start-up can do without.
const loadEarlyReading = Effect.promise(async () => (await import("./index/EarlyReading.ts")).makeEarlyReading());

const refusalOf = (filter: Filter, { usesBodies, usesFiles, cause }: Reach): InvalidInput | undefined => {
  if (usesFiles) return undefined;
  const operator = usedOf(filter, usesBodies ? ["attachment:"] : ["body:", "attachment:", "is:bulk"]);
  const message = `${operator} needs the search index. ${usesBodies ? BODIES_ONLY : cause}`;
  return operator === undefined ? undefined : new InvalidInput({ message });
};

const withoutIndex = (state: "off" | "unavailable", detail: string): IndexStatus => ({
  state,
  indexed: 0,
  total: 0,
  detail,
});

const make = Effect.gen(function* () {
  const settings = yield* Settings;
  const store = yield* MailStore;
  const scope = yield* Effect.scope;
  const indexFolder = () => join(libraryStateFolder(settings), "index");
  const loader = makeLoader(indexFolder, settings.index);
  yield* Effect.addFinalizer(() => Effect.sync(loader.close));
  const withLoaded: WithLoaded = (use) => store.read((view) => loader.using(view, use));
  const withFiles = settings.indexAttachments !== false;
  const scheduler = makeScheduler(withLoaded, withFiles);
  const earlyReading = yield* Effect.cached(loadEarlyReading);

  const reachOf = ({ bodies }: Loaded): Reach => {
    const hindrance = settings.index ? whyNoFullText() : TURNED_OFF;
    if (hindrance !== undefined) return { usesBodies: false, usesFiles: false, cause: hindrance };
    bodies.catchUp();
    const cause = scheduler.failure() ?? bodies.fault;
    const usesBodies = bodies.hasIndex || cause === undefined;
    return { usesBodies, usesFiles: usesBodies && withFiles, cause };
  };

  /** A little at a time, so that requests are answered in between. */
  const loadHeaders = Effect.gen(function* () {
    while (!(yield* withLoaded(({ catalog }) => catalog.loadSome()))) yield* idleFor(0);
  });

  const hasStarted = yield* Latch.make();
  const start = Effect.suspend(() => {
    if (!settings.store || !hasStarted.openUnsafe()) return Effect.void;
    // Whatever keeps the headers from loading is reported by the first search, which loads them itself.
    const work = [Effect.ignore(loadHeaders), ...(settings.index ? [scheduler.inBackground] : [])];
    return idleFor(START_AFTER_MILLIS).pipe(
      Effect.andThen(Effect.all(work, { concurrency: "unbounded" })),
      Effect.catchDefect(describeDefect),
      Effect.forkIn(scope),
      Effect.asVoid,
    );
  });

  const readBodies = ({ bodies }: Loaded, places: ReadonlyArray<BodyPlace & { number: number }>) =>
    Effect.flatMap(earlyReading, (read) => Effect.promise(() => read(bodies, places)));

  /** Mail that the index does not have yet is read first, and once. */
  const answerOnce = <A>(
    filter: Filter,
    use: (loaded: Loaded, reach: Reach) => A,
    readsFirst = true,
  ): Effect.Effect<A, SearchError> =>
    Effect.flatten(
      withLoaded((loaded): Effect.Effect<A, SearchError> => {
        const reach = needsIndex(filter) ? reachOf(loaded) : HEADERS_ALONE;
        const unread = readsFirst && reach.usesBodies ? loaded.bodies.toRead(loaded.view) : [];
        if (unread.length > 0) return Effect.flatMap(readBodies(loaded, unread), () => answerOnce(filter, use, false));
        const refusal = refusalOf(filter, reach);
        return refusal === undefined ? Effect.succeed(use(loaded, reach)) : Effect.fail(refusal);
      }),
    );

  const answer = Effect.fnUntraced(function* <A>(filter: Filter, use: (loaded: Loaded, reach: Reach) => A) {
    yield* start;
    const before = loader.setbacks();
    const first = yield* answerOnce(filter, use);
    // Rows that the index turned out not to cover may be few enough to read now.
    return loader.setbacks() === before ? first : yield* answerOnce(filter, use);
  });

  /** The texts that ranking has read, for the previews that follow. */
  const textsRead = new WeakMap<Message, string | undefined>();

  const search = Effect.fnUntraced(function* (request: SearchRequest) {
    const { page, choose } = yield* answer(soughtBy(request), (loaded, reach) => searchPage(loaded, reach, request));
    if (choose === undefined) return page;
    const messages = (yield* Effect.promise(() => choose(readStart))).flatMap(({ number, text }) => {
      const message = page.messages.find((one) => one.number === number);
      if (message !== undefined) textsRead.set(message, text);
      return message ?? [];
    });
    const matchedFiles = yield* withLoaded((loaded) =>
      matchedFilesOf(sourcesOf(loaded, reachOf(loaded)), soughtBy(request), messages),
    );
    return { ...page, messages, matchedFiles };
  });

  const previews = Effect.fnUntraced(function* (messages: ReadonlyArray<Message>, filter?: Filter) {
    if (messages.length === 0) return [];
    const pending = yield* withLoaded((loaded) => {
      const known = messages.map((message) => ({ number: message.number, text: textsRead.get(message) }));
      return previewsOf(sourcesOf(loaded, reachOf(loaded)), known, filter);
    });
    return yield* Effect.forEach(pending, (line) =>
      typeof line === "string" ? Effect.succeed(line) : Effect.promise(line),
    );
  });

  const keep = Effect.fnUntraced(
    function* ({ number }: Message, bytes: Uint8Array) {
      if (!settings.index) return;
      // Not through the loader, which would take a full disk for a reason to load everything again.
      yield* store.read(({ index }) => keepFetched(indexFolder(), index, number, bytes));
      yield* Effect.flatten(
        withLoaded((loaded) => {
          const { view, bodies } = loaded;
          const place = { number, file: bodies.fileOf(view, number), row: rowTextOf(view.index, number) };
          return reachOf(loaded).usesBodies ? readBodies(loaded, [{ ...place, keepsText: false }]) : Effect.void;
        }),
      );
      yield* scheduler.sweepSoon;
    },
    Effect.catch(({ message }) => Effect.logWarning(`A fetched message could not be kept for search. ${message}`)),
  );

  const statusOf = (mailboxes: ReadonlyArray<Mailbox> | undefined): Effect.Effect<IndexStatus, StoreUnavailable> =>
    settings.index
      ? withLoaded((loaded) =>
          progressOf(loaded, mailboxes ?? loaded.view.directory.mailboxes, reachOf(loaded).cause, withFiles),
        )
      : Effect.succeed(withoutIndex("off", TURNED_OFF));

  const build = Effect.fn("StoreSearch.build")(function* ({ rebuild, mailboxes, onProgress }: BuildOptions) {
    const report = Effect.tap(statusOf(mailboxes), onProgress);
    if (settings.index) {
      const reporting = Effect.forever(Effect.andThen(Effect.sleep(PROGRESS_MILLIS), report));
      yield* Effect.raceFirst(scheduler.toCompletion(rebuild), reporting);
    }
    return yield* report;
  });

  return StoreSearch.of({
    search,
    matching: (sought, candidates) =>
      answer(sought.filter, (loaded, reach) => matchingRows(loaded, reach, sought, candidates)),
    previews,
    lacking: (mailboxes, limit, after) =>
      withLoaded((loaded) => (reachOf(loaded).usesBodies ? lackingMessages(loaded, mailboxes, limit, after) : [])),
    keepFetched: keep,
    status: (mailboxes) =>
      statusOf(mailboxes).pipe(
        Effect.catch(({ state, message }) =>
          Effect.succeed(withoutIndex(state === "off" ? "off" : "unavailable", message)),
        ),
        Effect.catchDefect((defect) =>
          Effect.map(describeDefect(defect), (detail) => withoutIndex("unavailable", detail)),
        ),
      ),
    build,
    start,
    started: hasStarted.await,
  });
});

export const layer: Layer.Layer<StoreSearch, never, MailStore | Settings> = Layer.effect(StoreSearch, make);
