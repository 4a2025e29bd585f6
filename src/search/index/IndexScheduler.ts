/** Decides when the indexer runs: in the background as mail arrives, or to completion for the `index` command. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { whyNoFullText } from "../../platform/Sqlite.ts";
import type { StoreUnavailable } from "../../store/MailStore.ts";
import type { Loaded } from "../engine/Loader.ts";
import { inodeOf } from "./IndexFile.ts";
import type { Job } from "./Pass.ts";
import { passInThread } from "./IndexerThread.ts";

export type WithLoaded = <A>(use: (loaded: Loaded) => A) => Effect.Effect<A, StoreUnavailable>;

const CHECK_MILLIS = 1_000;
const [AFTER_NOTHING_MILLIS, AFTER_FAILURE_MILLIS] = [5_000, 30_000];
/** How often all rows are compared, to drop deleted mail and to find bodies that Mail has fetched since. */
const SWEEP_MILLIS = 5 * 60_000;
/** The wait for a sweep after mail was fetched, which tends to come in runs. */
const SOON_MILLIS = 3_000;

/** The Clock's own timers would keep a host's process alive. */
export const idleFor = (millis: number): Effect.Effect<void> =>
  Effect.callback((resume) => {
    const timer = setTimeout(() => resume(Effect.void), millis).unref();
    return Effect.sync(() => clearTimeout(timer));
  });

export const makeScheduler = (withLoaded: WithLoaded, withFiles: boolean) => {
  let failure: string | undefined;
  let [sweepAt, pausedUntil] = [0, 0];

  const jobFor = ({ view, bodies }: Loaded, from: number): Job => ({
    root: view.index.root,
    folder: bodies.folder,
    from,
    discard: bodies.damaged,
    withFiles,
    foreground: false,
  });

  /** The lowest row that a pass has to look at, which is past the last when only attachments wait. */
  const nextWork = ({ view, catalog, bodies }: Loaded): number | undefined =>
    bodies.firstWaiting(view) ??
    (withFiles && bodies.hasFilesToRead(view) ? catalog.timeline.lastNumber + 1 : undefined);

  /** False when another server is writing. */
  const pass = Effect.fnUntraced(function* (job: Job) {
    const outcome = yield* Effect.result(passInThread(job));
    const now = yield* Clock.currentTimeMillis;
    failure = outcome._tag === "Failure" ? outcome.failure.message : undefined;
    if (outcome._tag === "Success" && outcome.success === undefined) return false;
    if (outcome._tag === "Failure") {
      pausedUntil = now + AFTER_FAILURE_MILLIS;
      yield* Effect.logWarning(outcome.failure.message);
      return true;
    }
    // A pass that was needed and achieved nothing would do no better a second later.
    if (outcome.success === 0 && now < sweepAt) pausedUntil = now + AFTER_NOTHING_MILLIS;
    if (job.from === 0) sweepAt = now + SWEEP_MILLIS;
    return true;
  });

  const check = Effect.gen(function* () {
    const now = yield* Clock.currentTimeMillis;
    if (now < pausedUntil) return;
    const job = yield* withLoaded((loaded) => {
      if (whyNoFullText() !== undefined) return undefined;
      loaded.bodies.catchUp();
      const from = now >= sweepAt || !loaded.bodies.hasIndex ? 0 : nextWork(loaded);
      return from === undefined ? undefined : jobFor(loaded, from);
    });
    if (job !== undefined) yield* pass(job);
  });

  return {
    /** Why the last pass failed, if it did. */
    failure: () => failure,

    sweepSoon: Effect.map(Clock.currentTimeMillis, (now) => void (sweepAt = Math.min(sweepAt, now + SOON_MILLIS))),

    /** A store that cannot be read is reported by whatever reads it next; here it is simply tried again. */
    inBackground: Effect.forever(Effect.andThen(Effect.ignore(check), idleFor(CHECK_MILLIS))),

    /** Waits for another server that is writing, and takes over from one that stops. */
    toCompletion: Effect.fnUntraced(function* (rebuild: boolean) {
      const job = withLoaded((loaded) => {
        loaded.bodies.catchUp();
        return { ...jobFor(loaded, 0), foreground: true, ...(rebuild && { discard: inodeOf(loaded.bodies.folder) }) };
      });
      while (!(yield* pass(yield* job))) yield* Effect.sleep(CHECK_MILLIS / 4);
    }),
  };
};
