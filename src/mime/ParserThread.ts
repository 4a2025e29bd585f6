/** Starts a thread that parses a sender's bytes, and words why one stopped. */
import { Worker } from "node:worker_threads";
import { Limits } from "../domain/Limits.ts";
import { assetPath } from "../platform/Assets.ts";

export const TOO_SLOW = `Reading it takes longer than the limit of ${Limits.parseSeconds} seconds.`;

export const startParser = (name: string, workerData?: unknown): Worker => {
  const worker = new Worker(assetPath(`workers/${name}.js`), {
    workerData,
    resourceLimits: { maxOldGenerationSizeMb: Limits.parseHeapMegabytes, maxYoungGenerationSizeMb: 12 },
    // The host's options are not for this thread, and what a parser prints must not reach the protocol on stdout.
    execArgv: [],
    stdout: true,
    stderr: true,
  });
  worker.stdout.resume();
  worker.stderr.resume();
  return worker;
};

/** By its code, since an error's message may hold a path. */
export const whyItStopped = (error: unknown): string => {
  const code = error instanceof Error && "code" in error ? String(error.code) : "no error code";
  return code === "ERR_WORKER_OUT_OF_MEMORY"
    ? `Reading it takes more than the limit of ${Limits.parseHeapMegabytes} MB of memory.`
    : `The reader stopped (${code}).`;
};
