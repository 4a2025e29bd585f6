/** Runs a pass of the indexer in a worker thread, under the lock that lets one server write at a time. */
import * as Data from "effect/Data";
import * as Effect from "effect/Effect";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { describeCause } from "../../domain/Errors.ts";
import { assetPath } from "../../platform/Assets.ts";
import { tryLock } from "../../platform/FileLock.ts";
import { isSqliteError } from "../../platform/Sqlite.ts";
import { haltIndexer, makeHalt } from "./StopSignal.ts";
import type { Job } from "./Pass.ts";

class IndexingFailed extends Data.TaggedError("IndexingFailed")<{ readonly message: string }> {}

const LOCK_FILE = "writer.lock";

const failed = (cause: unknown) =>
  new IndexingFailed({ message: `The search index cannot be written: ${describeCause(cause).replace(/\.?$/, ".")}` });

const lock = (folder: string) => {
  try {
    return tryLock(folder, LOCK_FILE);
  } catch (cause) {
    // Nobody can hold a lock on a file that SQLite refuses, so it is safe to replace.
    if (!isSqliteError(cause, "notDatabase")) throw cause;
    rmSync(join(folder, LOCK_FILE));
    return tryLock(folder, LOCK_FILE);
  }
};

const startIndexer = (job: Job) => {
  const halt = makeHalt();
  const worker = new Worker(assetPath("workers/Indexer.js"), {
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 12 },
  });
  const haltNow = () => haltIndexer(halt);
  process.once("exit", haltNow);
  worker.postMessage({ job, halt });
  const stop = () => {
    process.off("exit", haltNow);
    haltNow();
    return worker.terminate();
  };
  return { worker, stop };
};

const answerOf = (worker: Worker, foreground: boolean) =>
  Effect.callback<number, IndexingFailed>((resume) => {
    worker.once("message", (changed: number) => resume(Effect.succeed(changed)));
    worker.on("error", (cause) => resume(Effect.fail(failed(cause))));
    worker.once("exit", () => resume(Effect.fail(failed("its thread stopped"))));
    // After the listeners, since adding one for messages holds the process open again.
    if (!foreground) worker.unref();
  });

/** Gives the number of rows changed, or undefined when another server is writing. */
export const passInThread = (job: Job): Effect.Effect<number | undefined, IndexingFailed> =>
  Effect.acquireUseRelease(
    Effect.try({ try: () => lock(job.folder), catch: failed }),
    (held) =>
      held === undefined
        ? Effect.undefined
        : Effect.acquireUseRelease(
            Effect.try({ try: () => startIndexer(job), catch: failed }),
            ({ worker }) => answerOf(worker, job.foreground),
            ({ stop }) => Effect.promise(stop),
          ),
    (held) => Effect.sync(() => held?.close()),
  );
