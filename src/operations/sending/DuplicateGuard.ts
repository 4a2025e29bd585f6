/** At most once: refuses a send that repeats an earlier one, across restarts and servers. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { addressKey } from "../../domain/Address.ts";
import type { Prepared } from "../../domain/Changes.ts";
import { formatLocal } from "../../domain/Dates.ts";
import { DuplicateSend } from "../../domain/Errors.ts";
import { transact } from "../../journal/Journal.ts";
import { findOperation, isVisible } from "../../journal/Operations.ts";
import { beginSending, type Send, sendsWithKeys } from "../../journal/Sends.ts";
import type { Database } from "../../platform/Sqlite.ts";
import { visibleAccounts } from "../VisibleOperations.ts";
import type { Outgoing } from "./Outgoing.ts";
import { audienceOf, type SendKeys, sendKeysOf } from "./SendKeys.ts";
import { settleSends } from "./ReconcileSends.ts";

const SAME_MILLIS = 10 * 60_000;
const UNANSWERED_MILLIS = 24 * 3_600_000;

/** The newest earlier send that forbids this one. */
const obstacle = (database: Database, keys: SendKeys, now: number): Send | undefined => {
  const mayHaveGone = (list: ReadonlyArray<string>) =>
    sendsWithKeys(database, list).filter(({ state }) => state !== "not_sent");
  const age = ({ sending_at }: Send) => now - (sending_at ?? now);
  return (
    mayHaveGone(keys.same).findLast((send) => send.state === "queued" || age(send) <= SAME_MILLIS) ??
    mayHaveGone(keys.alike).findLast((send) => !send.answered && age(send) <= UNANSWERED_MILLIS)
  );
};

/** Brings up to date the sends that could forbid this one: a queued one may have left, an unknown one be queued. */
const settleRelated = Effect.fnUntraced(function* ({ same, alike }: SendKeys) {
  const now = yield* Clock.currentTimeMillis;
  const related = yield* transact((database) => [
    ...sendsWithKeys(database, same),
    ...sendsWithKeys(database, alike).filter((send) => now - send.created_at <= UNANSWERED_MILLIS),
  ]);
  return yield* settleSends(related);
});

const refuse = Effect.fnUntraced(function* (earlier: Send, whenUnknown: string) {
  const operation = yield* transact((database) => findOperation(database, "id", earlier.operation));
  if (operation === undefined || !isVisible(operation, yield* visibleAccounts)) {
    return yield* new DuplicateSend({ message: "This message may repeat an earlier one.", status: "unknown" });
  }
  const when = formatLocal(Math.floor((earlier.sending_at ?? earlier.created_at) / 1000));
  const what = earlier.answered
    ? `The same message was handed to Mail at ${when}.`
    : `A message with these recipients and this subject was handed to Mail at ${when}, and its caller may not have learned the outcome.`;
  const shown =
    earlier.state === "sent" ? "It was sent." : earlier.state === "queued" ? "It waits in the Outbox." : whenUnknown;
  return yield* new DuplicateSend({
    message: `${what} ${shown}`.trim(),
    operationId: earlier.operation,
    status: earlier.state,
  });
});

/** Refuses what the call alone shows to be a repeat, before anything is built in Mail. */
export const refuseRepeat = Effect.fn("DuplicateGuard.refuseRepeat")(function* (outgoing: Outgoing) {
  if (outgoing.allowDuplicate) return;
  const keys = sendKeysOf(outgoing);
  const whenUnknown = yield* settleRelated(keys);
  const now = yield* Clock.currentTimeMillis;
  const earlier = yield* transact((database) => obstacle(database, keys, now));
  if (earlier !== undefined) return yield* refuse(earlier, whenUnknown);
});

/** The check that counts. It and the record of intent are one transaction, so two servers cannot both pass. */
export const claimSend = Effect.fn("DuplicateGuard.claimSend")(function* (
  operation: string,
  outgoing: Outgoing,
  held: Prepared,
) {
  const keys = sendKeysOf(outgoing, held);
  const whenUnknown = outgoing.allowDuplicate ? "" : yield* settleRelated(keys);
  const envelope = {
    from: addressKey(held.from.address),
    recipients: audienceOf({ ...held, bcc: [] }, outgoing.own),
    subject: held.subject,
  };
  const now = yield* Clock.currentTimeMillis;
  const earlier = yield* transact((database) => {
    const found = outgoing.allowDuplicate ? undefined : obstacle(database, keys, now);
    if (found === undefined) beginSending(database, operation, envelope, [...keys.same, ...keys.alike], now);
    return found;
  });
  if (earlier !== undefined) return yield* refuse(earlier, whenUnknown);
});
