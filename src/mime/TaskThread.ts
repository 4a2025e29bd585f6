/** The one worker thread for large or slow messages. It starts at first need, and ends soon after its last task. */
import type { Worker } from "node:worker_threads";
import { Limits } from "../domain/Limits.ts";
import type { MessageSource } from "./MessageSource.ts";
import { startParser, TOO_SLOW, whyItStopped } from "./ParserThread.ts";
import { makeQueue } from "./Queue.ts";
import type { Input, Output, TaskName } from "./Tasks.ts";

/** A source as data: its file, or else its bytes. */
export type SentSource = Pick<MessageSource, "charset" | "transcoded"> & { readonly content: string | Uint8Array };

export type Reply<A> = { readonly output: A; readonly heapBytes: number } | { readonly error: Error };

const IDLE_MILLIS = 1000;
/** A worker whose heap has grown past this is ended before its answer is used, which frees the heap at once. */
const LARGE_HEAP = 32 * 2 ** 20;

const sent = ({ file, open, charset, transcoded = false }: MessageSource): SentSource => {
  if (file !== undefined) return { content: file, charset, transcoded };
  const bytes = open();
  try {
    return { content: bytes.read(0, bytes.size), charset, transcoded };
  } finally {
    bytes.close();
  }
};

const queue = makeQueue();
let running: Worker | undefined;
let timer: NodeJS.Timeout | undefined;

const stop = async (): Promise<void> => {
  const worker = running;
  running = undefined;
  await worker?.terminate();
};

const ask = <A>(worker: Worker, request: object): Promise<Reply<A>> =>
  new Promise((resolve, reject) => {
    const fail = (reason: string, cause?: unknown): void => {
      if (running === worker) void stop();
      reject(new Error(reason, { cause }));
    };
    timer = setTimeout(() => fail(TOO_SLOW), Limits.parseSeconds * 1000);
    worker.removeAllListeners("error").on("error", (error) => fail(whyItStopped(error), error));
    worker.once("message", resolve);
    worker.postMessage(request);
  });

export const inWorker = <Name extends TaskName>(name: Name, input: Input<Name>): Promise<Output<Name>> =>
  queue(async () => {
    clearTimeout(timer);
    try {
      const request = {
        name,
        input: { ...input, source: undefined },
        source: "source" in input ? sent(input.source) : undefined,
      };
      const reply = await ask<Output<Name>>((running ??= startParser("Tasks")), request);
      if ("error" in reply) throw reply.error;
      if (reply.heapBytes > LARGE_HEAP) await stop();
      return reply.output;
    } finally {
      clearTimeout(timer);
      timer = setTimeout(() => void stop(), IDLE_MILLIS);
    }
  });
