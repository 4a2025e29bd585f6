/** For a failure that an answer can do without. It is logged by kind alone, since its text may quote mail. */
import * as Effect from "effect/Effect";

const kindOf = (failure: unknown): string =>
  failure instanceof Error
    ? ["code" in failure ? String(failure.code) : failure.name, ...(failure.cause ? [kindOf(failure.cause)] : [])].join(
        " < ",
      )
    : typeof failure;

/** Gives undefined in place of the failure. */
export const orDropped = <A, E, R>(
  what: string,
  effect: Effect.Effect<A, E, R>,
): Effect.Effect<A | undefined, never, R> =>
  Effect.catch(effect, (failure) => Effect.as(Effect.logDebug(`${what} (${kindOf(failure)}).`), undefined));
