/** Applies the corrections to every read of the store, and forgets each once Mail has caught up with it. */
import * as Effect from "effect/Effect";
import { setTimeout } from "node:timers/promises";
import { correctedView } from "./CorrectedView.ts";
import { type Correction, makeCorrections } from "./Corrections.ts";
import type { StoreView } from "./StoreView.ts";

type Read<E> = <A>(query: (view: StoreView) => A) => Effect.Effect<A, E>;

const CHECK_MILLIS = 3_000;

/** The Clock's own timers would keep a host's process alive. */
const idle = Effect.promise((signal) => setTimeout(CHECK_MILLIS, undefined, { ref: false, signal }));

export const correcting = Effect.fnUntraced(function* <E>(readAsListed: Read<E>) {
  const corrections = yield* makeCorrections;
  const lifetime = yield* Effect.scope;
  let last: (ReturnType<typeof correctedView> & { listed: StoreView; applied: ReadonlyArray<Correction> }) | undefined;
  let isWatching = false;

  const read: Read<E> = (query) =>
    Effect.flatMap(corrections.current, (applied) => {
      if (applied.length === 0) return readAsListed(query);
      const answer = readAsListed((listed) => {
        if (last?.listed !== listed || last.applied !== applied) {
          last = { ...correctedView(listed, applied), listed, applied };
        }
        return [query(last.view), last.caughtUp] as const;
      });
      return Effect.flatMap(answer, ([value, caughtUp]) =>
        corrections.forget(caughtUp).pipe(Effect.andThen(watch), Effect.as(value)),
      );
    });

  /** Mail may catch up, and the user move the message back, between two calls. That move must not be hidden. */
  const watch: Effect.Effect<void> = Effect.suspend(() => {
    if (isWatching) return Effect.void;
    isWatching = true;
    const check = Effect.andThen(
      Effect.sync(() => (isWatching = false)),
      // A store that cannot be read says so to the next call.
      Effect.ignore(read(() => undefined)),
    );
    return Effect.asVoid(Effect.forkIn(Effect.andThen(idle, check), lifetime));
  });

  return read;
});
