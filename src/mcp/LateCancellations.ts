/** A client that cancels while the answer is on its way discards it, so the duplicate guard must expect a retry. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { recordAnswered } from "../operations/sending/Answered.ts";
import { isBeyondGuard } from "../operations/sending/DuplicateGuard.ts";

/** For one client, by the ids of its requests. */
export const makeLateCancellations = () => {
  const answeredSends = new Map<unknown, { readonly operationId: string; readonly answeredAt: bigint }>();
  return {
    /** `operationId` is undefined for any answer but a send's, since a client may use an id again. */
    onAnswered: (requestId: unknown, operationId: string | undefined) =>
      Effect.map(Clock.monotonicTimeNanos, (now) => {
        answeredSends.delete(requestId);
        if (operationId === undefined) return;
        for (const [id, { answeredAt }] of answeredSends) if (isBeyondGuard(answeredAt, now)) answeredSends.delete(id);
        answeredSends.set(requestId, { operationId, answeredAt: now });
      }),
    onCancelled: (requestId: unknown) => {
      const send = answeredSends.get(requestId);
      return send === undefined ? Effect.void : recordAnswered(send.operationId, false);
    },
  };
};
