/** Reads bodies on the server's own thread, so that mail is found before the indexer has come to it. */
import { setTimeout as sleep } from "node:timers/promises";
import { readHeaders, readTextStart } from "../../mime/Message.ts";
import { fromBytes } from "../../mime/MessageSource.ts";
import type { Bodies } from "./Bodies.ts";
import { type BodyPlace, makeBodyMaker, textIn } from "./BodyStems.ts";

/** How long a search waits for mail that is so large or slow that it went to another thread. */
const PATIENCE_MILLIS = 150;
/** Splitting more than this into words would hold up other calls, so it is left to the indexer. */
const MOST_CHARACTERS = 300_000;

/** Messages are tried in this thread in the order asked, so this ends once all that were asked for have been tried. */
const afterThoseInLine = () => readHeaders(fromBytes(new Uint8Array()));

export const makeEarlyReading = () => {
  const toBody = makeBodyMaker();
  /** The rows that are being read, or that have proved too long. */
  const taken = new WeakMap<Bodies, Set<number>>();
  let waiting: Promise<unknown> = Promise.resolve();

  const readOne = async (bodies: Bodies, numbers: Set<number>, place: BodyPlace & { number: number }) => {
    numbers.add(place.number);
    const read = await textIn(place, readTextStart, 2 * MOST_CHARACTERS);
    if ((read?.text.length ?? 0) > MOST_CHARACTERS) return;
    bodies.keep(place.number, toBody(place, read));
    numbers.delete(place.number);
  };

  /** What is not read in time counts as unsearched, and is there for a later search. */
  return async (bodies: Bodies, places: ReadonlyArray<BodyPlace & { number: number }>): Promise<void> => {
    const numbers = taken.get(bodies) ?? new Set();
    taken.set(bodies, numbers);
    const reads = places.filter(({ number }) => !numbers.has(number)).map((place) => readOne(bodies, numbers, place));
    if (reads.length > 0) {
      const patience = afterThoseInLine().then(() => sleep(PATIENCE_MILLIS, undefined, { ref: false }));
      waiting = Promise.race([Promise.all(reads), patience]);
    }
    await waiting;
  };
};
