/** Works out what it takes to put each message of an operation back, from where and how it is now. */
import * as Effect from "effect/Effect";
import { isRelocation } from "../../domain/Changes.ts";
import { groupBy } from "../../domain/Groups.ts";
import { inverseOf, type Item, NOT_BEGUN, satisfies } from "../../domain/Item.ts";
import { inAllMail } from "../../domain/Labels.ts";
import { type Directory, listedIn, type MessageRef, sameMailbox, sameMessage } from "../../domain/Mail.ts";
import { readItems } from "../../journal/Items.ts";
import { transact } from "../../journal/Journal.ts";
import { findOperation, type Operation } from "../../journal/Operations.ts";
import type { Gate } from "../Gate.ts";
import { lookInPlace, settleItems } from "./ReconcileChanges.ts";
import { hasNoMailbox } from "./Targets.ts";

export const CHANGED_SINCE = "It has been changed since.";

/** Whether the item found its message already as it would have left it. */
export const changedNothing = ({ earlier, change }: Item): boolean => satisfies(earlier, change);

/** Where the message of each item is now, as far as later moves in the journal tell. */
const follow = Effect.fnUntraced(function* (gate: Gate, directory: Directory, items: ReadonlyArray<Item>) {
  const trails = items.map((item) => ({
    item,
    at: isRelocation(item.change) ? item.now : item.message,
    step: item.step ?? 0,
  }));
  const own = new Set(items.map(({ operation }) => operation));
  for (let moving = trails; moving.length > 0;) {
    const places = moving.flatMap(({ at }) => at ?? []);
    const attempts = yield* transact((database) => readItems(database, directory).attemptsOn(places));
    const moves = attempts.filter(({ operation, change }) => isRelocation(change) && !own.has(operation));
    const done = (yield* settleItems(gate, directory, moves)).filter(({ state }) => state === "done");
    const byNumber = groupBy(done, ({ message }) => message.number);
    moving = moving.filter((trail) => {
      const { at, step } = trail;
      const hop =
        at && byNumber.get(at.number)?.find((move) => (move.step ?? 0) > step && sameMessage(move.message, at));
      if (hop) Object.assign(trail, { at: hop.now, step: hop.step });
      return Boolean(hop);
    });
  }
  return trails;
});

/** Why the item cannot be taken back from where its message is now, if it cannot. */
const obstacle = (directory: Directory, { change, message, now }: Item, at: MessageRef): string | undefined => {
  if (hasNoMailbox(directory, at)) return "It is no longer where the operation left it.";
  if (now === undefined || !isRelocation(change)) return undefined;
  if (!sameMailbox(at.mailbox, now.mailbox)) {
    return `It has been moved to "${at.mailbox.path}" since. Undo that move first.`;
  }
  return listedIn(directory, message.mailbox) ? undefined : `The mailbox "${message.mailbox.path}" no longer exists.`;
};

/** The undo's item for each of the done items: pending, or untouched with the reason. */
const inversesOf = Effect.fnUntraced(function* (gate: Gate, directory: Directory, items: ReadonlyArray<Item>) {
  const trails = yield* follow(gate, directory, items);
  // Setting a read mark that somebody already set back is harmless, but a flag may have a new colour by now.
  const present = yield* lookInPlace(
    directory,
    trails.flatMap(({ item, at }) => (at && item.change._tag === "Flag" ? at : [])),
  );
  return trails.map(({ item, at }): Item => {
    const [made, change] = [item.change, inverseOf(item)];
    const seen = at && present(at);
    const isRecolored = seen && item.state === "done" && ![made, change].some((one) => satisfies(seen, one));
    const reason =
      at === undefined
        ? "It could not be found where it was moved to."
        : (obstacle(directory, item, at) ?? (isRecolored ? CHANGED_SINCE : undefined));
    const earlier = {
      ...item.earlier,
      ...(made._tag === "Mark" && { isRead: made.isRead }),
      ...(made._tag === "Flag" && { isFlagged: made.isFlagged, flagColor: made.color }),
    };
    const inverse = { ...item, ...NOT_BEGUN, change, createsTarget: false, earlier };
    if (at === undefined || reason !== undefined) return { ...inverse, state: "untouched", reason: reason ?? null };
    return { ...inverse, message: item.wasInTarget ? inAllMail(directory, at) : at };
  });
});

/** Once an operation is being undone, a server that is still applying it finds nothing left to do. */
const calledOff = (item: Item): Item => {
  if (item.state === "started") return { ...item, state: "unconfirmed" };
  return item.state === "pending" ? { ...item, state: "untouched", reason: "The operation was undone first." } : item;
};

/** A move that is half done and has no `now` cannot be taken further in either direction. */
const isStuck = ({ state, change, now }: Item) => state === "halfway" && isRelocation(change) && now === undefined;

export const planUndo = Effect.fnUntraced(function* (gate: Gate, directory: Directory, original: Operation) {
  const [recorded, earlier] = yield* transact((database) => {
    const [read, undo] = [readItems(database, directory), findOperation(database, "undoes", original.id)];
    return [read.of(original.id), undo ? read.of(undo.id) : []] as const;
  });
  // A started item is looked at twice if need be: first as one that may still land, then as one that is given up.
  const landed = recorded.some(({ state }) => state === "started")
    ? yield* settleItems(gate, directory, recorded)
    : recorded;
  const items = yield* settleItems(gate, directory, landed.map(calledOff));
  const settled = yield* settleItems(gate, directory, earlier);
  const undone = new Map(settled.map((item) => [item.position, item]));
  // What was skipped gets another try only once the rest is through, or a long undo might never get on.
  const isUnderWay = settled.some(({ state }) => state === "pending" || state === "started");
  const isDue = (item: Item) => {
    const inverse = undone.get(item.position);
    const didChange = item.state === "done" ? !changedNothing(item) : item.state === "halfway" && !isStuck(item);
    if (!didChange || inverse === undefined || inverse.state === "pending") return didChange;
    return !isUnderWay && inverse.state !== "done" && !isStuck(inverse);
  };
  return {
    /** The operation's own items, none of which is still to be done. */
    items,
    inverses: yield* inversesOf(gate, directory, items.filter(isDue)),
    /** Items of the undo that an earlier call began and this one finishes. */
    inFlight: settled.filter(({ state }) => state === "started"),
    /** Items of the undo that an earlier call began and that turn out to be done. */
    seenDone: settled.filter(({ state }, index) => state === "done" && earlier[index]?.state !== "done"),
  };
});

export type UndoPlan = Effect.Success<ReturnType<typeof planUndo>>;
