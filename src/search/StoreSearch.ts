/** Search over Mail's store: headers from its database, words from the index, and previews from its files. */
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { join } from "node:path";
import { InvalidInput } from "../domain/Errors.ts";
import type { Mailbox, Message } from "../domain/Mail.ts";
import type { Filter, Search, SearchPage, SearchRequest } from "../domain/Search.ts";
import { Settings } from "../domain/Settings.ts";
import type { IndexStatus } from "../domain/Status.ts";
import { libraryStateFolder } from "../platform/PrivateFiles.ts";
import { whyNoFullText } from "../platform/Sqlite.ts";
import { emlxSource } from "../store/Emlx.ts";
import { describeDefect, MailStore, type StoreUnavailable } from "../store/MailStore.ts";
import { fileOf } from "../store/MessageRows.ts";
import { messages as countOf } from "./engine/Coverage.ts";
import {
  countIndexed,
  type Loaded,
  makeLoader,
  type Matching,
  matchingRows,
  type Reach,
  searchPage,
} from "./engine/Engine.ts";
import { summaryOf } from "./index/Summaries.ts";
import { idleFor, makeUpkeep, type WithLoaded } from "./index/IndexScheduler.ts";
import { asksForBody, fieldsNeeded } from "./Match.ts";
import { previewOf } from "./Preview.ts";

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
  /** Counts only these mailboxes. */
  readonly status: (mailboxes: ReadonlyArray<Mailbox>) => Effect.Effect<IndexStatus>;
  /** Brings the index up to date and waits for that. A failure to write shows in the status that it gives. */
  readonly build: (options: BuildOptions) => Effect.Effect<IndexStatus, StoreUnavailable>;
  /** Starts loading and indexing in the background, as the first search also does. Neither keeps a process alive. */
  readonly start: Effect.Effect<void>;
}

export class StoreSearch extends Context.Service<StoreSearch, StoreSearchShape>()(
  "effect-apple-mail-mcp/StoreSearch",
) {}

const TURNED_OFF = "The search index is turned off by APPLE_MAIL_MCP_INDEX.";
/** Long enough for a client's opening requests to be answered first. */
const START_AFTER_MILLIS = 150;
const PROGRESS_MILLIS = 250;

// Both bring in the MIME libraries, which start-up can do without.
const loadBodyReader = Effect.promise(async () => (await import("./index/BodyStems.ts")).makeBodyReader());
const loadFilePreview = Effect.promise(async () => (await import("./SourcePreview.ts")).previewOfSource);

const make = Effect.gen(function* () {
  const settings = yield* Settings;
  const store = yield* MailStore;
  const scope = yield* Effect.scope;
  const loader = makeLoader(() => join(libraryStateFolder(settings), "index"));
  yield* Effect.addFinalizer(() => Effect.sync(loader.close));
  const withLoaded: WithLoaded = (use) => store.read((view) => loader.using(view, use));
  const upkeep = makeUpkeep(withLoaded);
  const [bodyReader, filePreview] = [yield* Effect.cached(loadBodyReader), yield* Effect.cached(loadFilePreview)];

  const reachOf = ({ bodies }: Loaded): Reach => {
    if (!settings.index) return { usesBodies: false, cause: TURNED_OFF };
    if (whyNoFullText() !== undefined) return { usesBodies: false, cause: whyNoFullText() };
    bodies.catchUp();
    const cause = upkeep.failure() ?? bodies.fault;
    return { usesBodies: bodies.hasIndex || cause === undefined, cause };
  };

  /** A little at a time, so that requests are answered in between. */
  const loadHeaders = Effect.gen(function* () {
    for (const field of ["subject", "sender", "to", "cc", "filenames"] as const) {
      while (!(yield* withLoaded(({ catalog }) => catalog.loadSome(field)))) yield* idleFor(0);
      yield* withLoaded(({ catalog }) => catalog.column(field));
      yield* idleFor(0);
    }
    yield* filePreview;
  });

  let isStarted = false;
  const start = Effect.suspend(() => {
    if (isStarted || !settings.store) return Effect.void;
    isStarted = true;
    // Whatever keeps the headers from loading is reported by the first search, which loads them itself.
    const work = [Effect.ignore(loadHeaders), ...(settings.index ? [upkeep.inBackground] : [])];
    return idleFor(START_AFTER_MILLIS).pipe(
      Effect.andThen(Effect.all(work, { concurrency: "unbounded" })),
      Effect.catchDefect(describeDefect),
      Effect.forkIn(scope),
      Effect.asVoid,
    );
  });

  const readNewBodies = Effect.gen(function* () {
    const { bodies, rows } = yield* withLoaded((loaded) => ({
      bodies: loaded.bodies,
      rows: reachOf(loaded).usesBodies ? loaded.bodies.toRead(loaded.view) : [],
    }));
    for (const { number, ...place } of rows) {
      const read = yield* bodyReader;
      bodies.keep(number, yield* Effect.promise(() => read(place)));
    }
  });

  const answerOnce = Effect.fnUntraced(function* <A>(filter: Filter, use: (loaded: Loaded, reach: Reach) => A) {
    const needsBodies = fieldsNeeded(filter).has("body");
    if (needsBodies) yield* readNewBodies;
    return yield* Effect.flatten(
      withLoaded((loaded): Effect.Effect<A, InvalidInput> => {
        const reach = needsBodies ? reachOf(loaded) : { usesBodies: false, cause: undefined };
        return reach.usesBodies || !asksForBody(filter)
          ? Effect.succeed(use(loaded, reach))
          : Effect.fail(new InvalidInput({ message: `body: needs the search index. ${reach.cause}` }));
      }),
    );
  });

  const answer = Effect.fnUntraced(function* <A>(filter: Filter, use: (loaded: Loaded, reach: Reach) => A) {
    yield* start;
    const before = loader.setbacks();
    const first = yield* answerOnce(filter, use);
    // Rows that the index turned out not to cover may be few enough to read now.
    return loader.setbacks() === before ? first : yield* answerOnce(filter, use);
  });

  const previews = Effect.fnUntraced(function* (messages: ReadonlyArray<Message>, filter?: Filter) {
    if (messages.length === 0) return [];
    const previewOfSource = yield* filePreview;
    const places = yield* store.read((view) =>
      messages.map(({ number }) => {
        const file = fileOf(view, number);
        return { file, summary: file === undefined ? summaryOf(view.index, number) : "" };
      }),
    );
    return yield* Effect.promise(async () => {
      const lines: Array<string> = [];
      for (const { file, summary } of places) {
        // A file that Mail has just moved has no preview; opening the message says why.
        lines.push(file ? await previewOfSource(emlxSource(file), filter).catch(() => "") : previewOf(summary, filter));
      }
      return lines;
    });
  });

  const statusOf = (mailboxes: ReadonlyArray<Mailbox> | undefined): Effect.Effect<IndexStatus, StoreUnavailable> =>
    settings.index
      ? withLoaded((loaded): IndexStatus => {
          const { cause } = reachOf(loaded);
          const { whole, lacking, waiting } = countIndexed(loaded, mailboxes ?? loaded.view.directory.mailboxes);
          const notes = [
            cause,
            waiting > 0 && `Still to be indexed: ${countOf(waiting)}.`,
            lacking > 0 && `Mail has not stored the text of ${countOf(lacking)} on this Mac.`,
          ];
          return {
            state: cause !== undefined ? "unavailable" : waiting > 0 ? "building" : "ready",
            indexed: whole,
            total: whole + lacking + waiting,
            detail: notes.filter(Boolean).join(" ") || null,
          };
        })
      : Effect.succeed({ state: "off", indexed: 0, total: 0, detail: TURNED_OFF });

  const build = Effect.fn("StoreSearch.build")(function* ({ rebuild, mailboxes, onProgress }: BuildOptions) {
    const report = Effect.tap(statusOf(mailboxes), onProgress);
    if (settings.index) {
      const reporting = Effect.forever(Effect.andThen(Effect.sleep(PROGRESS_MILLIS), report));
      yield* Effect.raceFirst(upkeep.toCompletion(rebuild), reporting);
    }
    return yield* report;
  });

  return StoreSearch.of({
    search: (request) => answer(request.filter, (loaded, reach) => searchPage(loaded, reach, request)),
    matching: (search, candidates) =>
      answer(search.filter, (loaded, reach) => matchingRows(loaded, reach, search, candidates)),
    previews,
    status: (mailboxes) =>
      Effect.catch(statusOf(mailboxes), ({ state, message }) =>
        Effect.succeed<IndexStatus>({
          state: state === "off" ? "off" : "unavailable",
          indexed: 0,
          total: 0,
          detail: message,
        }),
      ).pipe(
        Effect.catchDefect((defect) =>
          Effect.map(describeDefect(defect), (detail): IndexStatus => ({
            state: "unavailable",
            indexed: 0,
            total: 0,
            detail,
          })),
        ),
      ),
    build,
    start,
  });
});

export const layer: Layer.Layer<StoreSearch, never, MailStore | Settings> = Layer.effect(StoreSearch, make);
