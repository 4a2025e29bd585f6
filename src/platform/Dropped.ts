/** For a failure that an answer can do without. It is logged by kind alone, since its text may quote mail or a login. */
import * as Effect from "effect/Effect";

/** Such as `MailUnavailable server_unreachable < ETIMEDOUT`. */
export const kindOf = (failure: unknown): string => {
  if (!(failure instanceof Error)) return typeof failure;
  const name = ("code" in failure && String(failure.code)) || failure.name;
  const reason = "_tag" in failure && "reason" in failure && typeof failure.reason === "string" ? failure.reason : "";
  return [`${name} ${reason}`.trim(), ...(failure.cause ? [kindOf(failure.cause)] : [])].join(" < ");
};

/** Gives undefined in place of the failure. */
export const orDropped = <A, E, R>(
  what: string,
  effect: Effect.Effect<A, E, R>,
): Effect.Effect<A | undefined, never, R> =>
  Effect.catch(effect, (failure) => Effect.as(Effect.logDebug(`${what} (${kindOf(failure)}).`), undefined));

/** For a failure that the user may have to mend. Gives `fallback` in its place. */
export const orWarned =
  <B>(what: string, fallback: B) =>
  <A, E, R>(effect: Effect.Effect<A, E, R>): Effect.Effect<A | B, never, R> =>
    Effect.catch(effect, (failure) => Effect.as(Effect.logWarning(`${what} (${kindOf(failure)}).`), fallback));
