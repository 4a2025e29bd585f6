/** Mail's own files, read-only. Nothing is opened until first use, and a failure is never remembered. */
import * as Context from "effect/Context";
import * as Data from "effect/Data";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Semaphore from "effect/Semaphore";
import { describeCause } from "../domain/Errors.ts";
import { Settings } from "../domain/Settings.ts";
import type { StoreStatus } from "../domain/Status.ts";
import { accountsStamp } from "./AccountsDatabase.ts";
import { correcting } from "./Correcting.ts";
import { type EnvelopeIndex, findStoreRoot, openEnvelopeIndex } from "./EnvelopeIndex.ts";
import { type FileFinder, makeFileFinder } from "./MessageFiles.ts";
import { makeDirectoryLoader } from "./StoreDirectory.ts";
import { faultOf, type FaultState, isExpected, StoreFault } from "./StoreFault.ts";
import type { StoreView } from "./StoreView.ts";

export class StoreUnavailable extends Data.TaggedError("StoreUnavailable")<{
  readonly state: FaultState;
  readonly message: string;
  readonly cause?: unknown;
}> {}

export interface MailStoreShape {
  /**
   * Runs synchronous queries against one current state of the store. A failure of SQLite or of a file, or a
   * StoreFault, becomes StoreUnavailable, which is logged here; anything else that they throw is a defect.
   * Keep no statement for later: the connection can be another by the next call.
   */
  readonly read: <A>(query: (view: StoreView) => A) => Effect.Effect<A, StoreUnavailable>;
  readonly status: Effect.Effect<StoreStatus>;
  /** Closes the store and forgets all that was read, so that the next call finds permissions as they are now. */
  readonly reset: Effect.Effect<void>;
}

export class MailStore extends Context.Service<MailStore, MailStoreShape>()("effect-apple-mail-mcp/MailStore") {}

interface Connection {
  readonly index: EnvelopeIndex;
  readonly findFile: FileFinder;
  readonly loadDirectory: ReturnType<typeof makeDirectoryLoader>;
}

/** Queries also open the index. Full Disk Access has no say over that folder, so its failures must not ask for it. */
const faultIn = (stateDir: string, cause: unknown) =>
  cause instanceof Error && "path" in cause && String(cause.path).startsWith(stateDir)
    ? new StoreFault("unreadable", `The state folder could not be read: ${cause.message}`)
    : faultOf(cause);

/** For a status, which must never fail. */
export const describeDefect = (defect: unknown): Effect.Effect<string> =>
  Effect.as(
    Effect.logError("Reading Mail's files met a defect.", defect),
    `This server has a defect, which no permission will cure: ${describeCause(defect)}`,
  );

const make = Effect.gen(function* () {
  const { library, stateDir, store: enabled } = yield* Settings;
  const refreshing = yield* Semaphore.make(1);
  let connection: Connection | undefined;
  let latest: { readonly view: StoreView; readonly accounts: string } | undefined;

  let lastLogged: string | undefined;

  /** A lasting failure is logged once, as every call meets it. */
  const unavailable = (cause: unknown): Effect.Effect<never, StoreUnavailable> => {
    if (!isExpected(cause)) return Effect.die(cause);
    const { state, message } = faultIn(stateDir, cause);
    const isNews = state !== "off" && message !== lastLogged;
    lastLogged = message;
    const failure = Effect.fail(new StoreUnavailable({ state, message, cause }));
    return isNews ? Effect.andThen(Effect.logWarning(message), failure) : failure;
  };

  const close = () => {
    connection?.index.database.close();
    connection = undefined;
    latest = undefined;
  };

  const connect = async (): Promise<Connection> => {
    if (!enabled) throw new StoreFault("off", "Reading Mail's files is turned off by APPLE_MAIL_MCP_STORE.");
    const index = openEnvelopeIndex(await findStoreRoot(library));
    return { index, findFile: makeFileFinder(), loadDirectory: makeDirectoryLoader(index, library) };
  };

  const currentView = (): StoreView | undefined =>
    latest !== undefined &&
    !latest.view.index.isReplaced() &&
    latest.view.dataVersion === latest.view.index.dataVersion() &&
    latest.accounts === accountsStamp(library)
      ? latest.view
      : undefined;

  const refresh = async (): Promise<StoreView> => {
    if (connection?.index.isReplaced()) close();
    connection ??= await connect();
    const { index, findFile, loadDirectory } = connection;
    // Both are taken first, so that a change during the load is seen by the next call.
    const [dataVersion, accounts] = [index.dataVersion(), accountsStamp(library)];
    latest = { view: { ...(await loadDirectory(accounts)), index, dataVersion, findFile }, accounts };
    return latest.view;
  };

  const readAsListed = <A>(query: (view: StoreView) => A): Effect.Effect<A, StoreUnavailable> => {
    const run = (view: StoreView) => view.index.snapshot(() => query(view));
    // Uninterruptible, or an abandoned refresh could open a connection after the last close.
    const afterRefresh = () =>
      Effect.promise(async () => run(currentView() ?? (await refresh()))).pipe(
        Effect.uninterruptible,
        refreshing.withPermits(1),
      );
    return Effect.suspend(() => {
      const view = currentView();
      return view === undefined ? afterRefresh() : Effect.succeed(run(view));
    }).pipe(Effect.catchDefect(unavailable));
  };

  const read = yield* correcting(readAsListed);
  const reset = refreshing.withPermits(1)(Effect.sync(close));
  yield* Effect.addFinalizer(() => reset);

  const status = Effect.match(
    read((view) => view.warnings),
    {
      onSuccess: (warnings): StoreStatus => ({ state: "ready", detail: warnings.join(" ") || null }),
      onFailure: ({ state, message }): StoreStatus => ({ state, detail: message }),
    },
  ).pipe(
    Effect.catchDefect((defect) =>
      Effect.map(describeDefect(defect), (detail): StoreStatus => ({ state: "unreadable", detail })),
    ),
  );
  return MailStore.of({ read, status, reset });
});

export const layer: Layer.Layer<MailStore, never, Settings> = Layer.effect(MailStore, make);
