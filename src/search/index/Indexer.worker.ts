/** Runs one pass of the indexer off the main thread, answers with the number of rows changed, and ends. */
import { parentPort } from "node:worker_threads";
import { type Halt, obey } from "./StopSignal.ts";
import { type Job, runPass } from "./Pass.ts";

const { job, halt } = await new Promise<{ job: Job; halt: Halt }>((resolve) => parentPort?.once("message", resolve));
parentPort?.postMessage(await runPass(job, obey(halt)));
