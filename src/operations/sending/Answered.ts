/** Whether the caller of a send is taken to know its outcome. If not, the duplicate guard expects a reworded retry. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { callStartedAt } from "../../domain/Call.ts";
import { recordAfterwards } from "../../journal/Journal.ts";
import { setAnswered } from "../../journal/Sends.ts";

/** Clients give up after about 60 s, so a later answer may reach nobody. */
const ANSWERED_WITHIN_MILLIS = 50_000;

export const recordAnswered = (operationId: string, answered: boolean) =>
  Effect.asVoid(recordAfterwards((database) => setAnswered(database, operationId, answered)));

/**
 * Runs the work under the lock and, if it ends a send in time, records that before letting go: the next sender would
 * otherwise take it for one whose caller was lost. A caller who had a person asked was there for `reviewMillis`.
 */
export const exclusivelyAnswering = Effect.fnUntraced(function* <A extends object, E, R>(
  work: Effect.Effect<A, E, R>,
  reviewMillis: number,
) {
  const bridge = yield* MailBridge;
  const deadline = (yield* callStartedAt) + reviewMillis + ANSWERED_WITHIN_MILLIS;
  let answered: string | undefined;
  const answer = Effect.fnUntraced(function* (result: A) {
    if (!("operationId" in result) || (yield* Clock.currentTimeMillis) > deadline) return;
    answered = String(result.operationId);
    yield* recordAnswered(answered, true);
  });
  return yield* bridge
    .exclusively(Effect.tap(work, answer))
    .pipe(Effect.onError(() => (answered === undefined ? Effect.void : recordAnswered(answered, false))));
});

/** Node reads its input between two turns of immediates, and the first may come before it has. */
const readPendingInput = Effect.callback<void>(
  (resume) => void setImmediate(() => setImmediate(() => resume(Effect.void))),
);

/**
 * Closes the scope of a call that dispatches. A cancellation that comes while its files are removed, or that waits
 * unread behind the journal's blocking writes, still means that the caller will not learn the outcome.
 */
export const untilAnswered = <A extends { readonly operationId: string }, E, R>(call: Effect.Effect<A, E, R>) =>
  Effect.suspend(() => {
    let operationId: string | undefined;
    return call.pipe(
      Effect.tap((dispatched) => Effect.sync(() => (operationId = dispatched.operationId))),
      Effect.scoped,
      Effect.tap(readPendingInput),
      Effect.onInterrupt(() => (operationId === undefined ? Effect.void : recordAnswered(operationId, false))),
    );
  });
