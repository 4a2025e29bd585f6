/** Reads many bodies in order. Reading costs more than writing the index, so a long list is shared among threads. */
import { Worker } from "node:worker_threads";
import { assetPath } from "../../platform/Assets.ts";
import { type Body, type BodyPlace, makeBodyReader } from "./BodyStems.ts";

const FILES_AT_ONCE = 50;
/** Fewer requests than this are read sooner than a thread starts. */
const WORTH_THREADS = 10;
/** Enough for the threads to go on reading while a batch is written. */
const REQUESTS_AHEAD = 40;
/** Even on fewer cores, since a thread also waits for the disk. */
const THREADS = 3;

const startThread = () => {
  const worker = new Worker(assetPath("workers/BodyReader.js"), { resourceLimits: { maxYoungGenerationSizeMb: 12 } });
  const waiting: Array<(bodies: ReadonlyArray<Body>) => void> = [];
  // With no listener for errors, a thread that fails takes the indexer's own thread down, and so fails the pass.
  worker.on("message", (bodies: ReadonlyArray<Body>) => waiting.shift()?.(bodies));
  return {
    stop: () => worker.terminate(),
    read: (places: ReadonlyArray<BodyPlace>) =>
      new Promise<ReadonlyArray<Body>>((resolve) => {
        waiting.push(resolve);
        worker.postMessage(places.map(({ file, row, keepsText }) => ({ file, row, keepsText })));
      }),
  };
};

function* inRequests<A>(items: Iterable<A>): Generator<ReadonlyArray<A>> {
  let request: Array<A> = [];
  for (const item of items) {
    if (request.push(item) < FILES_AT_ONCE) continue;
    yield request;
    request = [];
  }
  yield request;
}

export async function* readBodies<A extends BodyPlace>(places: Iterable<A>): AsyncGenerator<readonly [A, Body]> {
  const threads: Array<ReturnType<typeof startThread>> = [];
  const ahead: Array<Promise<ReadonlyArray<readonly [A, Body]>>> = [];
  const paired = (request: ReadonlyArray<A>, bodies: ReadonlyArray<Body>) =>
    request.flatMap((place, at) => bodies.slice(at, at + 1).map((body) => [place, body] as const));
  const held: Array<ReadonlyArray<A>> = [];
  let sent = 0;
  try {
    for (const next of inRequests(places)) {
      if (held.push(next) < WORTH_THREADS && sent === 0) continue;
      for (const request of held.splice(0)) {
        const thread = (threads[sent++ % THREADS] ??= startThread());
        ahead.push(thread.read(request).then((bodies) => paired(request, bodies)));
      }
      if (ahead.length > REQUESTS_AHEAD) yield* (await ahead.shift()) ?? [];
    }
    for (const answer of ahead) yield* await answer;
    const readHere = makeBodyReader();
    for (const request of held) yield* paired(request, await readHere(request));
  } finally {
    await Promise.all(threads.map(({ stop }) => stop()));
  }
}
