/** Reads the files that the indexer hands it, and answers each request in the order received. */
import { parentPort } from "node:worker_threads";
import { readTextStart } from "../../mime/MessageParser.ts";
import { type BodyPlace, makeBodyReader, readEach } from "./BodyStems.ts";

const read = makeBodyReader(readTextStart);
let previous = Promise.resolve();

parentPort?.on("message", (places: ReadonlyArray<BodyPlace>) => {
  previous = previous.then(async () => parentPort?.postMessage(await readEach(read, places)));
});
