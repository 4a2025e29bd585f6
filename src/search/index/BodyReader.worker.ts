/** Reads the files that the indexer hands it, and answers each request in the order received. */
import { parentPort } from "node:worker_threads";
import { type BodyPlace, makeBodyReader } from "./BodyStems.ts";

const read = makeBodyReader();
let previous = Promise.resolve();

parentPort?.on("message", (places: ReadonlyArray<BodyPlace>) => {
  previous = previous.then(async () => parentPort?.postMessage(await read(places)));
});
