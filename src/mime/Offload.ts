/**
 * Keeps a sender's bytes from stalling the server. A task starts in this thread, where ordinary mail ends in about a
 * millisecond. One that proves large or slow starts again in a worker thread, with the same result.
 */
import { LRUCache } from "lru-cache";
import { setImmediate } from "node:timers/promises";
import { Budget } from "./Budget.ts";
import { makeQueue } from "./Queue.ts";
import { type Input, type Output, type TaskName, tasks } from "./Tasks.ts";
import { inWorker } from "./TaskThread.ts";

const STEPS_IN_PLACE = 20_000_000;
const MILLIS_IN_A_TURN = 10;
const REMEMBERED_CHARACTERS = 8_000_000;

const queue = makeQueue();
let turn: { readonly startedAt: number; readonly ended: Promise<void> } | undefined;

/** Many small tasks in a row would stall the server as one large one does, so they let the event loop turn. */
const inPlace = <A>(work: () => Promise<A>): Promise<A> =>
  queue(async () => {
    if (turn !== undefined && performance.now() - turn.startedAt > MILLIS_IN_A_TURN) await turn.ended;
    turn ??= { startedAt: performance.now(), ended: setImmediate().then(() => (turn = undefined)) };
    return work();
  });

/** How to remember what the worker gave, so that every listing does not pay for a slow message again. */
interface Memory<Name extends TaskName> {
  /** Undefined when the result may change while the input does not. */
  readonly keyOf: (input: Input<Name>) => string | undefined;
  readonly charactersOf: (output: Output<Name>) => number;
}

export const offloaded = <Name extends TaskName>(name: Name, memory?: Memory<Name>) => {
  const remembered = new LRUCache<string, { readonly output: Output<Name> }>({
    maxSize: REMEMBERED_CHARACTERS,
    sizeCalculation: ({ output }) => 1000 + (memory?.charactersOf(output) ?? 0),
  });
  return async (input: Input<Name>): Promise<Output<Name>> => {
    const known = remembered.size > 0 ? remembered.get(memory?.keyOf(input) ?? "") : undefined;
    if (known !== undefined) return known.output;
    const budget = new Budget(STEPS_IN_PLACE);
    try {
      const output = await inPlace(() => tasks[name](input, budget));
      if (!budget.overran) return output;
    } catch (error) {
      if (!budget.overran) throw error;
    }
    const key = memory?.keyOf(input);
    const output = await inWorker(name, input);
    if (key !== undefined) remembered.set(key, { output });
    return output;
  };
};
