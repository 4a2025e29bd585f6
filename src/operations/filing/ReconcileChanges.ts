/** Finds out by looking what became of changes that were never reported on. Nothing here is assumed. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { lookFor } from "../../bridge/reading/LookFor.ts";
import type { Finding } from "../../bridge/routes/Routes.ts";
import { changeKey, isRelocation } from "../../domain/Changes.ts";
import { groupBy } from "../../domain/Groups.ts";
import { inverseOf, type Item, satisfies } from "../../domain/Item.ts";
import { type Directory, type Message, type MessageRef, sameMessage } from "../../domain/Mail.ts";
import { putItems, readItems } from "../../journal/Items.ts";
import { transact } from "../../journal/Journal.ts";
import type { Gate } from "../Gate.ts";

/** Gives each of the messages as its mailbox holds it now, if it does. */
export const lookInPlace = Effect.fnUntraced(function* (directory: Directory, messages: ReadonlyArray<MessageRef>) {
  const wanted = messages.map((message) => [message.mailbox, message] as const);
  return (yield* lookFor(yield* MailBridge, directory, wanted)).itself;
});

/** The items with their messages' present states as the earlier ones, which is what an undo after a crash relies on. */
export const withPresentStates = Effect.fnUntraced(function* (directory: Directory, items: ReadonlyArray<Item>) {
  const isUntried = ({ state, change }: Item) => state === "pending" && !isRelocation(change);
  const present = yield* lookInPlace(
    directory,
    items.filter(isUntried).map(({ message }) => message),
  );
  return items.map((item): Item => ({ ...item, earlier: (isUntried(item) && present(item.message)) || item.earlier }));
});

const isInDoubt = ({ state, change, now }: Item): boolean =>
  state === "done"
    ? isRelocation(change) && now === undefined
    : state === "started" || state === "unconfirmed" || state === "halfway";

/** When a later operation found the work still to do, what shows now is that one's doing. */
const isOvertaken = (item: Item, attempts: ReadonlyArray<Item>): boolean =>
  item.state !== "done" &&
  attempts.some(
    (later) =>
      later.state === "done" &&
      (later.step ?? 0) > (item.step ?? 0) &&
      (isRelocation(item.change)
        ? isRelocation(later.change) && sameMessage(later.message, item.message)
        : later.change._tag === item.change._tag && satisfies(later.earlier, inverseOf(item))),
  );

const afterLook = (item: Item, found: Message | undefined): Item => {
  const { change, earlier, state } = item;
  if (found !== undefined && satisfies(found, change)) return { ...item, state: "done", reason: null };
  // A flag can hold without its colour. A started item is still to be finished.
  const gotFlag = change._tag === "Flag" && change.isFlagged && found?.isFlagged === true && !earlier.isFlagged;
  return gotFlag && state === "unconfirmed" ? { ...item, state: "halfway" } : item;
};

const afterFinding = (item: Item, finding: Finding | undefined): Item => {
  if (finding === undefined || finding._tag === "Unseen") return item;
  if (finding._tag === "Done") {
    return { ...item, state: "done", now: finding.now, wasInTarget: finding.wasInTarget, reason: null };
  }
  // A route that could take the half back can finish it too.
  const isToBeFinished = item.state === "started" && finding.now !== undefined;
  return isToBeFinished ? item : { ...item, state: "halfway", now: finding.now, reason: finding.reason };
};

/**
 * The items as they stand: those in doubt that are seen to have happened become done, here and in the journal.
 * Unless it `isPatient`, what would take a wait to be sure of stays in doubt.
 */
export const settleItems = Effect.fn("ReconcileChanges.settleItems")(function* (
  gate: Gate,
  directory: Directory,
  items: ReadonlyArray<Item>,
  isPatient: boolean = true,
) {
  const doubtful = items.filter(isInDoubt);
  if (doubtful.length === 0) return items;
  const messagesOf = (some: ReadonlyArray<Item>) => some.map(({ message }) => message);
  const attempts = yield* transact((database) => readItems(database, directory).attemptsOn(messagesOf(doubtful)));
  const attemptsOn = groupBy(attempts, ({ message }) => message.number);
  const open = doubtful.filter((item) => !isOvertaken(item, attemptsOn.get(item.message.number) ?? []));

  const settled = new Map<Item, Item>();
  const marks = open.filter(({ change }) => !isRelocation(change));
  const present = yield* lookInPlace(directory, messagesOf(marks));
  for (const item of marks) settled.set(item, afterLook(item, present(item.message)));
  const claimed = new Set(items.flatMap(({ now }) => now?.number ?? []));
  for (const moves of groupBy(open, ({ change }) => changeKey(change)).values()) {
    const [{ change }] = moves;
    const findings = isRelocation(change) ? yield* gate.recall(change, moves, { claimed, isPatient }) : [];
    for (const [at, item] of moves.slice(0, findings.length).entries()) {
      settled.set(item, afterFinding(item, findings[at]));
    }
  }

  const learned = [...settled].flatMap(([before, after]) => (before === after ? [] : [after]));
  if (learned.length > 0) yield* transact((database) => putItems(database, learned));
  return items.map((item) => settled.get(item) ?? item);
});

/** Another operation's move of one of these messages may have happened unreported, and must not be made a second time. */
export const settleEarlierMoves = Effect.fnUntraced(function* (
  gate: Gate,
  directory: Directory,
  batch: ReadonlyArray<Item>,
) {
  const moving = groupBy(
    batch.filter(({ change }) => isRelocation(change)),
    ({ message }) => message.number,
  );
  if (moving.size === 0) return;
  const attempts = yield* transact((database) =>
    readItems(database, directory).attemptsOn(batch.map(({ message }) => message)),
  );
  const isRival = ({ operation, state, change, message }: Item) =>
    (state === "started" || state === "unconfirmed") &&
    isRelocation(change) &&
    moving.get(message.number)?.some((own) => own.operation !== operation && sameMessage(own.message, message));
  yield* settleItems(gate, directory, attempts.filter(isRival));
});
