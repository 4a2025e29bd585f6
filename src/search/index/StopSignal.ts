/**
 * Lets the main thread stop the indexer between two calls to SQLite. A thread that is terminated inside the addon
 * that Node 20 uses aborts the whole process, and Node terminates every thread when it exits.
 */

const [NOT_RUNNING, RUNNING, ASKED] = [0, 1, 2];

/** Far longer than any one call, in case the thread has died without a word. */
const LONGEST_WAIT_MILLIS = 5_000;

export type Halt = Int32Array<SharedArrayBuffer>;

export const makeHalt = (): Halt => new Int32Array(new SharedArrayBuffer(4));

/** On the main thread. It blocks, so that it also works while the process exits. */
export const haltIndexer = (halt: Halt): void => {
  if (Atomics.exchange(halt, 0, ASKED) === RUNNING) Atomics.wait(halt, 0, ASKED, LONGEST_WAIT_MILLIS);
};

/** On the indexer's thread, before it uses SQLite. Gives a check to call often, which throws when it is to stop. */
export const obey = (halt: Halt): (() => void) => {
  const checkHalt = () => {
    if (Atomics.load(halt, 0) === ASKED) throw new Error("The indexer was stopped.");
  };
  Atomics.compareExchange(halt, 0, NOT_RUNNING, RUNNING);
  checkHalt();
  process.once("exit", () => {
    Atomics.store(halt, 0, NOT_RUNNING);
    Atomics.notify(halt, 0);
  });
  return checkHalt;
};
