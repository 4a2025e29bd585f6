/** At most once: refuses a send that repeats an earlier one, across restarts and servers. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import type { Staged } from "../../bridge/routes/Routes.ts";
import { addressKey } from "../../domain/Address.ts";
import { formatLocal } from "../../domain/Dates.ts";
import { DuplicateSend } from "../../domain/Errors.ts";
import { Journal, transact } from "../../journal/Journal.ts";
import { findOperation, isVisible } from "../../journal/Operations.ts";
import { beginSending, type Send, sendsWithKeys } from "../../journal/Sends.ts";
import type { Database } from "../../platform/Sqlite.ts";
import { visibleAccounts } from "../VisibleOperations.ts";
import type { Outgoing } from "./Outgoing.ts";
import { audienceOf, type SendKeys, sendKeysOf } from "./SendKeys.ts";
import { settleSends } from "./ReconcileSends.ts";

const SAME_MILLIS = 10 * 60_000;
const UNANSWERED_MILLIS = 24 * 3_600_000;

/** Whether the guard's longest wait has passed between two monotonic times, so that the earlier need not be kept. */
export const isBeyondGuard = (thenNanos: bigint, nowNanos: bigint): boolean =>
  Number(nowNanos - thenNanos) / 1e6 > UNANSWERED_MILLIS;

/** How long ago a send began. For this server's own, setting the date forward does not make them older. */
const ages = Effect.gen(function* () {
  const { sendsBegun } = yield* Journal;
  const [now, steady] = [yield* Clock.currentTimeMillis, yield* Clock.monotonicTimeNanos];
  return ({ operation, sending_at }: Send): number => {
    const begun = sendsBegun.get(operation);
    return Math.min(now - (sending_at ?? now), begun === undefined ? Infinity : Number(steady - begun) / 1e6);
  };
});

const noteBegun = Effect.fnUntraced(function* (operation: string) {
  const { sendsBegun } = yield* Journal;
  const steady = yield* Clock.monotonicTimeNanos;
  for (const [earlier, begun] of sendsBegun) if (isBeyondGuard(begun, steady)) sendsBegun.delete(earlier);
  sendsBegun.set(operation, steady);
});

/** The newest earlier send that forbids this one. */
const obstacle = (database: Database, keys: SendKeys, age: (send: Send) => number): Send | undefined => {
  const mayHaveGone = (list: ReadonlyArray<string>) =>
    sendsWithKeys(database, list).filter(({ state }) => state !== "not_sent");
  return (
    mayHaveGone(keys.ofDraft).at(-1) ??
    mayHaveGone(keys.same).findLast((send) => send.state === "queued" || age(send) <= SAME_MILLIS) ??
    mayHaveGone(keys.alike).findLast((send) => !send.answered && age(send) <= UNANSWERED_MILLIS)
  );
};

/** Brings up to date the sends that could forbid this one: a queued one may have left, an unknown one be queued. */
const settleRelated = Effect.fnUntraced(function* ({ same, alike, ofDraft }: SendKeys) {
  const now = yield* Clock.currentTimeMillis;
  const related = yield* transact((database) => [
    ...sendsWithKeys(database, [...same, ...ofDraft]),
    ...sendsWithKeys(database, alike).filter((send) => now - send.created_at <= UNANSWERED_MILLIS),
  ]);
  return yield* settleSends(related);
});

const refuse = Effect.fnUntraced(function* (earlier: Send, whenUnknown: ReadonlyMap<string, string> | undefined) {
  const operation = yield* transact((database) => findOperation(database, "id", earlier.operation));
  if (operation === undefined || !isVisible(operation, yield* visibleAccounts)) {
    return yield* new DuplicateSend({ message: "This message may repeat an earlier one.", status: "unknown" });
  }
  const when = formatLocal(Math.floor((earlier.sending_at ?? earlier.created_at) / 1000));
  const what = earlier.answered
    ? `The same message was handed over at ${when}.`
    : `A message with these recipients and this subject was handed over at ${when}, and its caller may not have learned the outcome.`;
  const shown =
    earlier.state === "sent"
      ? "It was sent."
      : earlier.state === "queued"
        ? "It waits in the Outbox."
        : (whenUnknown?.get(earlier.operation) ?? "");
  return yield* new DuplicateSend({
    message: `${what} ${shown}`.trim(),
    operationId: earlier.operation,
    status: earlier.state,
  });
});

export const refuseRepeatOf = Effect.fn("DuplicateGuard.refuseRepeat")(function* (keys: SendKeys) {
  const whenUnknown = yield* settleRelated(keys);
  const age = yield* ages;
  const earlier = yield* transact((database) => obstacle(database, keys, age));
  if (earlier !== undefined) return yield* refuse(earlier, whenUnknown);
});

/** Refuses what the call alone shows to be a repeat, before anything is staged. */
export const refuseRepeat = (outgoing: Outgoing) =>
  outgoing.allowDuplicate ? Effect.void : refuseRepeatOf(sendKeysOf(outgoing));

/** The check that counts. It and the record of intent are one transaction, so two servers cannot both pass. */
export const claimSend = Effect.fn("DuplicateGuard.claimSend")(function* (
  operation: string,
  outgoing: Outgoing,
  { envelope, headerId }: Staged,
) {
  const keys = sendKeysOf(outgoing, envelope);
  const whenUnknown = outgoing.allowDuplicate ? undefined : yield* settleRelated(keys);
  const answers = outgoing.composition._tag === "Reply" ? outgoing.composition.original.headerId : undefined;
  const record = {
    from: addressKey(envelope.from.address),
    recipients: audienceOf({ ...envelope, bcc: [] }, outgoing.own),
    subject: envelope.subject,
    ...(outgoing.sender.route === "server" && { server: outgoing.identity?.account.id ?? "" }),
    ...(headerId !== undefined && { headerId }),
    ...(answers !== undefined && { answers }),
  };
  const [now, age] = [yield* Clock.currentTimeMillis, yield* ages];
  const earlier = yield* transact((database) => {
    const found = outgoing.allowDuplicate ? undefined : obstacle(database, keys, age);
    if (found === undefined)
      beginSending(database, operation, record, [...keys.same, ...keys.alike, ...keys.ofDraft], now);
    return found;
  });
  if (earlier !== undefined) return yield* refuse(earlier, whenUnknown);
  yield* noteBegun(operation);
});
