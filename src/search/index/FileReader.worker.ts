/** Reads the attachments that the indexer hands it, one at a time. */
import { parentPort } from "node:worker_threads";
import { type FilePlace, readFileStems } from "./FileStems.ts";

// A rejection ends the thread, which the indexer takes for a file that cannot be read.
parentPort?.on(
  "message",
  (place: FilePlace) => void readFileStems(place).then((read) => parentPort?.postMessage(read)),
);
parentPort?.postMessage("ready");
