/** Works through an operation's items in batches: intent in the journal, then Mail, then the outcome in the journal. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Equal from "effect/Equal";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { callStartedAt } from "../../domain/Call.ts";
import type { Outcome } from "../../domain/Changes.ts";
import { type AccessError, type ChangeNotConfirmed, JournalUnavailable, MessageNotFound } from "../../domain/Errors.ts";
import { Limits } from "../../domain/Limits.ts";
import type { Directory } from "../../domain/Mail.ts";
import { reportProgress } from "../../domain/Progress.ts";
import { type Item, itemsIn, nextStep, putItems, type Step, tallyOf } from "../../journal/Items.ts";
import { transact } from "../../journal/Journal.ts";
import type { Operation } from "../../journal/Operations.ts";
import { ACCESS_ERRORS } from "../../domain/Consequence.ts";
import type { Gate } from "../Gate.ts";
import { exclusivelyWithin } from "../Lock.ts";
import { settleItems, withPresentStates } from "./ReconcileChanges.ts";
import { changeOf, locate, mailboxAt, refOf, stateOf } from "../../journal/Codec.ts";
import { targetFor } from "./Targets.ts";

/** More than Mail gets through in one call, so that the time budget decides and scripts are few. */
const BATCH_SIZE = 500;
/** Kept back from the call's time for reading the last batch back. */
const READ_BACK_MILLIS = 5_000;
/** A batch with less time than this would hardly get past finding its mailboxes. */
const LEAST_BUDGET_MILLIS = 3_000;
const LOOK_MILLIS = 5_000;

export type ItemError = Extract<Outcome, { _tag: "Failed" }>["error"];

export interface Run {
  /** The items that this call saw through, or saw fail. */
  readonly done: ReadonlyArray<Item>;
  readonly failed: ReadonlyArray<{ readonly item: Item; readonly error: ItemError | AccessError }>;
  /** What ended the call early, if anything but the time did. */
  readonly stoppedBy: ItemError | AccessError | undefined;
  readonly remaining: ReadonlyArray<Item>;
  /** Given up on, by this call and earlier ones. */
  readonly skipped: ReadonlyArray<Item>;
  /** Done by this call and earlier ones. */
  readonly doneInAll: number;
  readonly total: number;
  readonly directory: Directory;
}

const wasUntouched = ({ _tag }: ItemError) => _tag === "MessageNotFound" || _tag === "InvalidInput";

/** `item` is as it stood before this attempt. */
const afterOutcome = (item: Item, step: number, outcome: Outcome | undefined, isUndo: boolean): Item => {
  const wasTried = item.state === "started";
  if (outcome === undefined || outcome._tag === "NotAttempted") return item;
  if (outcome._tag === "Done") {
    // An earlier attempt may have landed late, and then what Mail held just now is not the earlier state.
    const earlier = wasTried ? item.earlier : stateOf(outcome.before);
    // A host's bridge may not say who sent it, and the new id depends on that.
    const now = outcome.now && { ...outcome.now, sender: outcome.message.sender ?? outcome.now.sender };
    return { ...item, state: "done", step, earlier, now: now ? locate(now) : null, reason: null };
  }
  const { error, message } = outcome;
  const failed = { ...item, step, reason: error.message };
  if (error._tag !== "ChangeNotConfirmed" || !error.labelAdded) {
    return { ...failed, state: wasUntouched(error) && !wasTried ? "untouched" : "unconfirmed" };
  }
  // Gmail mail never leaves All Mail, and was there before it was archived: its label alone puts it back.
  return isUndo && message.mailbox.role === "archive" && item.change.kind === "move"
    ? { ...item, step, state: "done", now: { ...item.message, ...item.change.target }, reason: null }
    : { ...failed, state: "halfway" };
};

const recordOutcomes = (items: ReadonlyArray<Item>) =>
  Effect.mapError(
    transact((database) => putItems(database, items)),
    ({ message }) =>
      new JournalUnavailable({ message: `Mail may have made the change, but it was not recorded. ${message}` }),
  );

/** The time left for Mail in this call. */
const budgetLeft = Effect.gen(function* () {
  const elapsed = (yield* Clock.currentTimeMillis) - (yield* callStartedAt);
  return Limits.answerWithinMillis - READ_BACK_MILLIS - elapsed;
});

/**
 * Runs until the items or the call's time run out, or a message is not confirmed; an undo goes on past those.
 * Every batch is chosen under the lock, so two servers can share one operation.
 */
export const runBatches = Effect.fn("Batches.run")(function* (
  gate: Gate,
  { id, action, plan_id }: Operation,
  start: Directory,
) {
  const bridge = yield* MailBridge;
  const isUndo = action === "undo";
  const done: Array<Item> = [];
  const failed: Array<Run["failed"][number]> = [];
  let stoppedBy: Run["stoppedBy"];
  let directory = start;

  /** Under the lock, a started item belongs to a call that is over. Gives those that are not seen to be done. */
  const settleStarted = Effect.gen(function* () {
    const started = yield* transact((database) => itemsIn(database, id, ["started"]));
    if (started.length === 0) return started;
    directory = yield* bridge.directory;
    const settled = yield* settleItems(directory, started);
    done.push(...settled.filter(({ state }) => state === "done"));
    return settled.filter(({ state }) => state !== "done");
  });

  const attempt = Effect.fnUntraced(function* (step: Step, batch: ReadonlyArray<Item>) {
    const refs = batch.map(({ message }) => refOf(directory, message));
    const change =
      step.kind === "move"
        ? ({ _tag: "Move", target: yield* targetFor(gate, directory, step) } as const)
        : changeOf(directory, step);
    if (change._tag === "Move" && !directory.mailboxes.includes(change.target)) {
      directory = { ...directory, mailboxes: [...directory.mailboxes, change.target] };
    }
    const order = yield* transact((database) => {
      const next = nextStep(database);
      putItems(
        database,
        batch.map((item) => ({ ...item, state: "started", step: next })),
      );
      return next;
    });
    const outcomes = yield* gate
      .change(change, refs, Math.max(yield* budgetLeft, LEAST_BUDGET_MILLIS))
      .pipe(Effect.tapError((error) => Effect.sync(() => failed.push(...batch.map((item) => ({ item, error }))))));
    const after = batch.map((item, index) => afterOutcome(item, order, outcomes[index], isUndo));
    yield* recordOutcomes(after);
    for (const [index, item] of after.entries()) {
      const outcome = outcomes[index];
      if (item.state === "done") done.push(item);
      else if (outcome?._tag === "Failed") {
        failed.push({ item, error: outcome.error });
        if (!isUndo && !wasUntouched(outcome.error)) stoppedBy ??= outcome.error;
      }
    }
    return outcomes.some(({ _tag }) => _tag !== "NotAttempted");
  });

  /** Whether it got anywhere. */
  const nextBatch = Effect.gen(function* () {
    yield* settleStarted;
    const waiting = yield* transact((database) => itemsIn(database, id, ["started", "pending"], BATCH_SIZE));
    const [first] = waiting;
    if (first === undefined) return false;
    const homeless = waiting.filter(({ message }) => mailboxAt(directory, message) === undefined);
    if (homeless.length === 0) {
      const batch = waiting.filter(({ change }) => Equal.equals(change, first.change));
      // A plan can be days old.
      return yield* attempt(first.change, plan_id === null ? batch : yield* withPresentStates(directory, batch));
    }
    const error = new MessageNotFound({ message: "Its mailbox no longer exists." });
    const dropped = homeless.map((item): Item => ({ ...item, state: "untouched", reason: error.message }));
    yield* transact((database) => putItems(database, dropped));
    failed.push(...dropped.map((item) => ({ item, error })));
    return true;
  });

  const stop = Effect.fnUntraced(function* (error: AccessError | ChangeNotConfirmed) {
    stoppedBy = error;
    if (failed.filter((failure) => failure.error === error).length < 2) return false;
    // A batch that broke off may have got part of the way. What cannot be seen in time stays in doubt.
    yield* Effect.ignore(Effect.timeout(settleStarted, LOOK_MILLIS));
    return false;
  });
  const guardedBatch = Effect.catchTag(nextBatch, [...ACCESS_ERRORS, "ChangeNotConfirmed"], stop);

  let reported = -1;
  for (let isFirst = true; ; isFirst = false) {
    const tally = yield* transact((database) => tallyOf(database, id));
    const open = tally("pending", "started");
    const total = open + tally("done", "unconfirmed", "halfway", "untouched");
    if (total > 1 && total - open > reported) yield* reportProgress(total - open, total);
    reported = total - open;
    const wait = (yield* budgetLeft) - LEAST_BUDGET_MILLIS;
    const goesOn =
      open > 0 &&
      stoppedBy === undefined &&
      (isFirst || wait > 0) &&
      (yield* exclusivelyWithin(Math.max(wait, LEAST_BUDGET_MILLIS), guardedBatch).pipe(
        // Once some are done, a lock that stays taken is no failure: the caller goes on later.
        Effect.catchTag("MailUnavailable", (error) => (done.length > 0 ? Effect.succeed(false) : stop(error))),
      ));
    if (goesOn === true) continue;
    const standing = yield* transact((database) => ({
      remaining: itemsIn(database, id, ["pending", "started"]),
      skipped: itemsIn(database, id, ["unconfirmed", "halfway", "untouched"]),
      doneInAll: tallyOf(database, id)("done"),
    }));
    const seenDone = new Set(done.map(({ position }) => position));
    const stillFailed = failed.filter(({ item }) => !seenDone.has(item.position));
    return { done, failed: stillFailed, stoppedBy, ...standing, total, directory } satisfies Run;
  }
});
