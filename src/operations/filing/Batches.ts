/** Works through an operation's items in batches: intent in the journal, then the route, then the outcome in the journal. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { callStartedAt } from "../../domain/Call.ts";
import { changeKey } from "../../domain/Changes.ts";
import { JournalUnavailable } from "../../domain/Errors.ts";
import { ITEM_STATES, type Item } from "../../domain/Item.ts";
import { Limits } from "../../domain/Limits.ts";
import type { Directory } from "../../domain/Mail.ts";
import { reportProgress } from "../../domain/Progress.ts";
import { nextStep, putItems, readItems, tallyOf } from "../../journal/Items.ts";
import { transact } from "../../journal/Journal.ts";
import type { Operation } from "../../journal/Operations.ts";
import { ACCESS_ERRORS } from "../../domain/Consequence.ts";
import { orWarned } from "../../platform/Dropped.ts";
import type { Gate } from "../Gate.ts";
import { exclusivelyWithin } from "../Lock.ts";
import { type Advance, afterAnswer, afterBreakdown, followedBy, NO_ADVANCE, withoutMailbox } from "./Advance.ts";
import { settleEarlierMoves, settleItems, withPresentStates } from "./ReconcileChanges.ts";
import { hasNoMailbox, withTarget } from "./Targets.ts";

/** More than Mail gets through in one call, so that the time budget decides. */
const BATCH_SIZE = 500;
/** Kept back from the call's time for reading the last batch back. */
const READ_BACK_MILLIS = 5_000;
/** What the first batch gets, however late it is. */
const LEAST_BUDGET_MILLIS = 3_000;
/** No later batch starts with less, since confirming even one move can take that long. */
const USEFUL_BUDGET_MILLIS = 12_000;
const LOOK_MILLIS = 5_000;

export interface Run extends Advance {
  readonly remaining: ReadonlyArray<Item>;
  /** Given up on, by this call and earlier ones. */
  readonly skipped: ReadonlyArray<Item>;
  /** Done by this call and earlier ones. */
  readonly doneInAll: number;
  readonly total: number;
}

const budgetLeft = Effect.gen(function* () {
  const elapsed = (yield* Clock.currentTimeMillis) - (yield* callStartedAt);
  return Limits.answerWithinMillis - READ_BACK_MILLIS - elapsed;
});

const recordOutcomes = (items: ReadonlyArray<Item>) =>
  Effect.mapError(
    transact((database) => putItems(database, items)),
    ({ message }) =>
      new JournalUnavailable({ message: `The change may have been made, but it was not recorded. ${message}` }),
  );

/** Under the lock, a started item belongs to a call or a batch that is over. Credits those that are seen to be done. */
const settleStarted = Effect.fnUntraced(function* (gate: Gate, { id }: Operation, isPatient: boolean) {
  if ((yield* transact((database) => tallyOf(database, id)("started"))) === 0) return NO_ADVANCE;
  const directory = yield* MailBridge.use((bridge) => bridge.directory);
  const started = yield* transact((database) => readItems(database, directory).in(id, ["started"]));
  const settled = yield* settleItems(gate, directory, started, isPatient);
  return { ...NO_ADVANCE, done: settled.filter(({ state }) => state === "done") };
});

/** A batch that broke off may have got part of the way. What cannot be seen in time stays in doubt. */
const salvage = (gate: Gate, operation: Operation) =>
  settleStarted(gate, operation, false).pipe(
    Effect.timeout(LOOK_MILLIS),
    orWarned("A batch that broke off was not looked at", NO_ADVANCE),
  );

/** Takes the next items that have one change in common through their route. */
const runBatch = Effect.fnUntraced(function* (gate: Gate, operation: Operation, directory: Directory) {
  const waiting = yield* transact((database) =>
    readItems(database, directory).in(operation.id, ["started", "pending"], BATCH_SIZE),
  );
  const [first] = waiting;
  if (first === undefined) return NO_ADVANCE;
  const homeless = waiting.filter(({ message }) => hasNoMailbox(directory, message));
  if (homeless.length > 0) {
    const { items, advance } = withoutMailbox(homeless);
    yield* transact((database) => putItems(database, items));
    return advance;
  }

  const alike = waiting.filter(({ change }) => changeKey(change) === changeKey(first.change));
  // A plan can be days old.
  const batch = operation.plan_id === null ? alike : yield* withPresentStates(directory, alike);
  const change = yield* withTarget(gate, directory, first);
  yield* settleEarlierMoves(gate, directory, batch);
  const step = yield* transact((database) => {
    const next = nextStep(database);
    putItems(
      database,
      batch.map((item) => ({ ...item, state: "started", step: next })),
    );
    return next;
  });

  const messages = batch.map(({ message }) => message);
  const answer = yield* Effect.result(gate.change(change, messages, Math.max(yield* budgetLeft, LEAST_BUDGET_MILLIS)));
  if (answer._tag === "Failure") {
    const salvaged = batch.length > 1 ? yield* salvage(gate, operation) : NO_ADVANCE;
    return followedBy(afterBreakdown(batch, answer.failure), salvaged);
  }
  const { items, advance } = afterAnswer(batch, step, answer.success, operation.action === "undo");
  yield* recordOutcomes(items);
  return advance;
});

const stopped = (error: NonNullable<Advance["stoppedBy"]>) => Effect.succeed(afterBreakdown([], error));

/**
 * Runs until the items or the call's time run out, or a message is not confirmed; an undo goes on past those.
 * Every batch is chosen under the lock, so two servers can share one operation.
 */
export const runBatches = Effect.fn("Batches.run")(function* (gate: Gate, operation: Operation, directory: Directory) {
  const { id } = operation;
  const turn = Effect.gen(function* () {
    const settled = yield* Effect.catchTag(settleStarted(gate, operation, true), ACCESS_ERRORS, stopped);
    if (settled.stoppedBy !== undefined) return settled;
    const batch = runBatch(gate, operation, directory);
    return followedBy(settled, yield* Effect.catchTag(batch, [...ACCESS_ERRORS, "ChangeNotConfirmed"], stopped));
  });

  let soFar = NO_ADVANCE;
  for (let isFirst = true; ; isFirst = false) {
    const tally = yield* transact((database) => tallyOf(database, id));
    const [open, total] = [tally("pending", "started"), tally(...ITEM_STATES)];
    if (total > 1 && (isFirst || soFar.stoppedBy === undefined)) yield* reportProgress(total - open, total);
    const spare = (yield* budgetLeft) - USEFUL_BUDGET_MILLIS;
    if (open === 0 || soFar.stoppedBy !== undefined || (!isFirst && spare <= 0)) break;
    const advance = yield* exclusivelyWithin(Math.max(spare, LEAST_BUDGET_MILLIS), turn).pipe(
      // Once some are done, a lock that stays taken is no failure: the caller goes on later.
      Effect.catchTag("MailUnavailable", (error) => (soFar.done.length > 0 ? Effect.undefined : stopped(error))),
    );
    if (advance === undefined) break;
    soFar = followedBy(soFar, advance);
    if (advance.done.length + advance.failed.length === 0) break;
  }

  return yield* transact((database): Run => {
    const [items, tally] = [readItems(database, directory), tallyOf(database, id)];
    return {
      ...soFar,
      remaining: items.in(id, ["pending", "started"]),
      skipped: items.in(id, ["unconfirmed", "halfway", "untouched"]),
      doneInAll: tally("done"),
      total: tally(...ITEM_STATES),
    };
  });
});
