/** Reads one file and answers once. */
import { parentPort, workerData } from "node:worker_threads";
import { type FileRequest, readFileAtPath } from "./containers/FileAtPath.ts";

// oxlint-disable-next-line typescript/no-unsafe-assignment -- Document.ts is the only sender.
const request: FileRequest = workerData;
parentPort?.postMessage(await readFileAtPath(request));
