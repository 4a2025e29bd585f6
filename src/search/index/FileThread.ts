/** The thread that parses attachments, under the limits for documents. One that a file stops is replaced. */
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Worker } from "node:worker_threads";
import { Limits } from "../../domain/Limits.ts";
import { startParser } from "../../mime/ParserThread.ts";
import type { FilePlace, FileStems } from "./FileStems.ts";

export const UNREADABLE: FileStems = { texts: [], unreadable: 1 };

/** The server waits for the indexer when it stops, so no wait goes longer than this without a check. */
export const HALT_MILLIS = 50;

export const makeFileThread = (checkHalt: () => void) => {
  let worker: Worker | undefined;

  const stop = async () => {
    await worker?.terminate();
    worker = undefined;
  };

  /** A thread that cannot start is no fault of any file, so that fails the pass. */
  const start = async () => {
    const started = (worker = startParser("FileReader"));
    // A parser can throw after it has answered, when nobody else listens.
    started.on("error", () => worker === started && (worker = undefined));
    await once(started, "message");
    return started;
  };

  const read = async (place: FilePlace): Promise<FileStems | undefined> => {
    const thread = worker ?? (await start());
    const answer = new Promise<FileStems | undefined | "stopped">((resolve) => {
      thread
        .removeAllListeners("exit")
        .once("exit", () => resolve("stopped"))
        .once("message", resolve);
      thread.postMessage(place);
    });
    for (let waited = 0; waited < Limits.parseSeconds * 1000; waited += HALT_MILLIS) {
      checkHalt();
      const outcome = await Promise.race([answer, sleep(HALT_MILLIS, "busy" as const)]);
      if (outcome === "stopped") break;
      if (outcome !== "busy") return outcome;
    }
    await stop();
    return UNREADABLE;
  };

  return { read, stop };
};
