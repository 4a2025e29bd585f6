/** What every mark, flag, move and delete shares: the record of what is to be done, and the verdict on what was. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { leavingTime } from "../../domain/Call.ts";
import type { Change } from "../../domain/Changes.ts";
import { ChangeNotConfirmed, MailUnavailable, PartialFailure } from "../../domain/Errors.ts";
import { type Intent, type Item, NOT_BEGUN } from "../../domain/Item.ts";
import { isOnlyOnServer, type Message } from "../../domain/Mail.ts";
import { messageIdOf } from "../../domain/MessageId.ts";
import { putItems } from "../../journal/Items.ts";
import { transact } from "../../journal/Journal.ts";
import { addOperation, addPlan, type NewOperation } from "../../journal/Operations.ts";
import { withConsequence } from "../../domain/Consequence.ts";
import type { Gate } from "../Gate.ts";
import type { Run } from "./Batches.ts";

export interface Wanted extends Intent {
  readonly message: Message;
}

/** For a change that has no target to make. */
export const simply = (change: Change): Intent => ({ change, createsTarget: false });

/** Lists of ids are cut here, so that a failure among thousands still fits in an answer. */
export const MOST_LISTED = 200;

export const countOf = (count: number): string => `${count} message${count === 1 ? "" : "s"}`;

export const idOf = ({ message }: Item): string => messageIdOf(message);

/** Null where that is not known, as for a message that Mail has yet to fetch from the server and give a number. */
export const newIdOf = ({ now }: Item): string | null =>
  now === undefined || isOnlyOnServer(now) ? null : messageIdOf(now);

const phraseOf = (change: Change, what: string): string => {
  switch (change._tag) {
    case "Mark":
      return `Mark ${what} as ${change.isRead ? "read" : "unread"}`;
    case "Flag":
      return change.isFlagged ? `Flag ${what} ${change.color ?? ""}`.trim() : `Unflag ${what}`;
    case "Move":
      return `Move ${what} to ${change.target.path}`;
    case "Delete":
      return `Delete ${what}`;
  }
};

const summaryOf = ([first, ...rest]: ReadonlyArray<Wanted>): string =>
  first === undefined
    ? "Nothing to change"
    : phraseOf(first.change, `"${first.message.subject}"${rest.length > 0 ? ` and ${rest.length} more` : ""}`);

export const accountsOf = (items: ReadonlyArray<Pick<Item, "message" | "change">>): ReadonlyArray<string> =>
  items.flatMap(({ message, change }) => [
    message.mailbox.account.id,
    ...(change._tag === "Move" ? [change.target.account.id] : []),
  ]);

/** Writes the operation and its items. A plan is only frozen, and waits to be applied. */
export const recordWanted = Effect.fnUntraced(function* (
  as: "operation" | "plan",
  { tool, action, accounts }: Omit<NewOperation, "summary">,
  wanted: ReadonlyArray<Wanted>,
) {
  const now = yield* Clock.currentTimeMillis;
  const entry = { tool, action, summary: summaryOf(wanted), accounts: [...accounts, ...accountsOf(wanted)] };
  return yield* transact((database) => {
    const operation = (as === "plan" ? addPlan : addOperation)(database, entry, now);
    putItems(
      database,
      wanted.map((one, position) => ({
        ...one,
        ...NOT_BEGUN,
        operation: operation.id,
        position,
        earlier: one.message,
      })),
    );
    return operation;
  });
});

/** Does the work if the policy allows the changes. It may take minutes to ask a person, and that time is not the work's. */
export const onceReviewed = Effect.fnUntraced(function* <A, E, R>(
  gate: Gate,
  proposed: ReadonlyArray<Pick<Item, "message" | "change">>,
  work: Effect.Effect<A, E, R>,
) {
  const askedAt = yield* Clock.currentTimeMillis;
  const changes = proposed.map(({ message, change }) => ({ message, change }));
  if (changes.length > 0) yield* gate.reviewChanges({ action: gate.action, changes });
  return yield* leavingTime(work, askedAt - (yield* Clock.currentTimeMillis));
});

/** A caller needs the operation's id most when the outcome is open. */
export const naming = (operationId: string, error: NonNullable<Run["stoppedBy"]>) => {
  if (error._tag === "ChangeNotConfirmed") {
    const { message, nowIn, labelAdded } = error;
    return new ChangeNotConfirmed({ message, nowIn, labelAdded, operationId });
  }
  if (error._tag === "MessageNotFound" || error._tag === "InvalidInput") return error;
  return withConsequence(error, `The operation is ${operationId}.`);
};

/**
 * Fails unless the run went well. With `tolerant`, messages that were left untouched are for the caller to list.
 * When nothing was done and there is one cause, that cause is the error.
 */
export const conclude = Effect.fnUntraced(function* (operationId: string, run: Run, tolerant: boolean) {
  const { done, failed, remaining } = run;
  const cause = run.stoppedBy ?? (tolerant ? undefined : failed[0]?.error);
  if (cause === undefined || (failed.length === 0 && remaining.length === 0)) return;
  if (done.length === 0 && failed.every(({ error }) => error._tag === cause._tag)) {
    return yield* Effect.fail(naming(operationId, cause));
  }
  const tried = new Set(failed.map(({ item }) => item.position));
  const notAttempted = remaining.filter(({ position }) => !tried.has(position));
  const ids = (items: ReadonlyArray<Item>) => items.slice(0, MOST_LISTED).map(idOf);
  const isCut = [done, failed, notAttempted].some(({ length }) => length > MOST_LISTED);
  return yield* new PartialFailure({
    message:
      `${countOf(done.length)} changed, ${failed.length} failed or not confirmed, ${notAttempted.length} not attempted. ` +
      `${cause.message}${isCut ? ` Each list shows its first ${MOST_LISTED}.` : ""}`,
    operationId,
    done: ids(done),
    failed: failed.slice(0, MOST_LISTED).map(({ item, error }) => ({ messageId: idOf(item), reason: error.message })),
    notAttempted: ids(notAttempted),
  });
});

export const busy = () =>
  new MailUnavailable({ message: "Mail was too busy to start on this, and nothing was changed." });
