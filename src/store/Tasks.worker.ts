/** Runs the tasks of `mime/Tasks.ts` that are too much for the server's thread. It is here as it opens Mail's files. */
import { getHeapStatistics } from "node:v8";
import { parentPort } from "node:worker_threads";
import { Budget } from "../mime/Budget.ts";
import { fromBytes, type MessageSource } from "../mime/MessageSource.ts";
import { type Input, type TaskName, tasks } from "../mime/Tasks.ts";
import type { Reply, SentSource } from "../mime/TaskThread.ts";
import { emlxSource } from "./Emlx.ts";

interface Request<Name extends TaskName> {
  readonly name: Name;
  readonly input: Input<Name>;
  readonly source: SentSource | undefined;
}

const opened = ({ content, ...options }: SentSource): MessageSource => ({
  ...(typeof content === "string" ? emlxSource(content) : fromBytes(content)),
  ...options,
});

const run = async <Name extends TaskName>({ name, input, source }: Request<Name>): Promise<Reply<unknown>> => {
  try {
    const output = await tasks[name]({ ...input, source: source && opened(source) }, new Budget());
    return { output, heapBytes: getHeapStatistics().total_heap_size };
  } catch (error) {
    return { error: error instanceof Error ? error : new Error(String(error)) };
  }
};

parentPort?.on("message", async (request: Request<TaskName>) => parentPort?.postMessage(await run(request)));
