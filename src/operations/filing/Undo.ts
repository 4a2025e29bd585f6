/** Takes back marks, flags, moves and deletes. An undo is an operation too, and each operation has at most one. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import { groupBy } from "../../domain/Groups.ts";
import type { Directory } from "../../domain/Mail.ts";
import { attemptsOn, type Item, itemsOf, type Located, putItems } from "../../journal/Items.ts";
import { transact } from "../../journal/Journal.ts";
import { addOperation, describeOperation, findOperation, type Operation } from "../../journal/Operations.ts";
import { findSend } from "../../journal/Sends.ts";
import { openGate } from "../Gate.ts";
import { visibleOperation } from "../VisibleOperations.ts";
import { runBatches } from "./Batches.ts";
import { accountsOf, conclude, idOf, review } from "./Filing.ts";
import { lookFor, settleItems } from "./ReconcileChanges.ts";
import { inverseOf, mailboxAt, relocates, sameMessage, samePlace, satisfies, stateOf } from "../../journal/Codec.ts";

const CHANGED_SINCE = "It has been changed since.";

/** Where the message of each item is now, as far as later moves in the journal tell. */
const follow = Effect.fnUntraced(function* (directory: Directory, items: ReadonlyArray<Item>) {
  const trails = items.map((item) => ({ item, at: relocates(item) ? item.now : item.message, step: item.step ?? 0 }));
  for (let moving = trails; moving.length > 0;) {
    const numbers = moving.flatMap(({ at }) => at?.number ?? []);
    const moves = (yield* transact((database) => attemptsOn(database, numbers))).filter(relocates);
    const done = (yield* settleItems(directory, moves)).filter(({ state }) => state === "done");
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
const obstacle = (directory: Directory, item: Item, at: Located): string | undefined => {
  if (mailboxAt(directory, at) === undefined) return "It is no longer where the operation left it.";
  if (item.now === null || !relocates(item)) return undefined;
  if (!samePlace(at, item.now)) return `It has been moved to "${at.path}" since. Undo that move first.`;
  return mailboxAt(directory, item.message) ? undefined : `The mailbox "${item.message.path}" no longer exists.`;
};

/** The undo's item for each of the done items: pending, or untouched with the reason. */
const inversesOf = Effect.fnUntraced(function* (directory: Directory, items: ReadonlyArray<Item>) {
  const trails = yield* follow(directory, items);
  // Setting a read mark that somebody already set back is harmless, but a flag may have a new colour by now.
  const flags = trails.flatMap(({ item, at }) => (at && item.change.kind === "flag" ? [[at, at] as const] : []));
  const view = yield* lookFor(directory, flags);
  return trails.map(({ item, at }): Item => {
    const change = inverseOf(item);
    const seen = at && view.itself(at);
    const isRecolored =
      seen && item.state === "done" && ![item.change, change].some((step) => satisfies(stateOf(seen), step));
    const reason =
      at === null
        ? "It could not be found where it was moved to."
        : (obstacle(directory, item, at) ?? (isRecolored ? CHANGED_SINCE : null));
    const { change: made } = item;
    const left = {
      ...item.earlier,
      ...(made.kind === "mark" && { isRead: made.isRead }),
      ...(made.kind === "flag" && { isFlagged: made.isFlagged, flagColor: made.color }),
    };
    const [state, message] =
      at !== null && reason === null ? (["pending", at] as const) : (["untouched", item.message] as const);
    return { ...item, message, change, earlier: left, state, step: null, now: null, reason };
  });
});

/** Whether the item found its message already as it would have left it. */
const changedNothing = ({ earlier, change }: Item) => satisfies(earlier, change);

/** Once an operation is being undone, a server that is still applying it finds nothing left to do. */
const calledOff = (item: Item): Item => {
  if (item.state === "started") return { ...item, state: "unconfirmed" };
  return item.state === "pending" ? { ...item, state: "untouched", reason: "The operation was undone first." } : item;
};

/** Runs under the lock, so that no batch of either operation is in flight. */
const plan = Effect.fnUntraced(function* (directory: Directory, original: Operation) {
  const [recorded, earlier] = yield* transact((database) => {
    const undo = findOperation(database, "undoes", original.id);
    return [itemsOf(database, original.id), undo ? itemsOf(database, undo.id) : []] as const;
  });
  const items = yield* settleItems(directory, recorded.map(calledOff));
  const settled = yield* settleItems(directory, earlier);
  const undone = new Map(settled.map((item) => [item.position, item]));
  // What was skipped gets another try only once the rest is through, or a long undo might never get on.
  const isUnderWay = settled.some(({ state }) => state === "pending" || state === "started");
  const isDue = (item: Item) => {
    const state = undone.get(item.position)?.state ?? "pending";
    const mayWorkNow = state === "untouched" || state === "unconfirmed" || (state === "halfway" && !relocates(item));
    const isOpen = state === "pending" || (!isUnderWay && mayWorkNow);
    const didChange = item.state === "done" ? !changedNothing(item) : item.state === "halfway" && !relocates(item);
    return didChange && isOpen;
  };
  return {
    items,
    inverses: yield* inversesOf(directory, items.filter(isDue)),
    inFlight: settled.filter(({ state }) => state === "started"),
    seenDone: settled.filter(({ state }, index) => state === "done" && earlier[index]?.state !== "done"),
  };
});

const reasonToSkip = (item: Item, inverse: Item | undefined): string | undefined => {
  const labelStays = (path: string) =>
    `Mail cannot take the Gmail label "${path}" off again; remove it in Mail or Gmail.`;
  if (item.state === "halfway" && item.change.kind === "move") return labelStays(item.change.target.path);
  if (item.state === "unconfirmed") return "The change never showed, so it was left as it is.";
  if (inverse?.state === "halfway" && relocates(inverse))
    return `It is back in "${item.message.path}". ${labelStays(inverse.message.path)}`;
  if (inverse?.state === "done") return changedNothing(inverse) ? CHANGED_SINCE : undefined;
  if (inverse?.state === "unconfirmed") return `${inverse.reason} Once none remain, another call tries it again.`;
  return inverse?.reason ?? undefined;
};

export const undo = Effect.fn("Undo.undo")(function* (tool: string, operationId: string) {
  const gate = yield* openGate("undo");
  const named = yield* visibleOperation("id", operationId);
  // A caller who continues with the id that the last call returned must not undo the undo.
  const original = named.undoes === null ? named : yield* visibleOperation("id", named.undoes);
  const send = yield* transact((database) => findSend(database, original.id));
  if (send !== undefined) {
    const message =
      send.state === "draft" || original.action === "draft"
        ? "A draft cannot be undone. Find it in Drafts and delete it."
        : "A send cannot be undone: mail that has left cannot be called back. mail_history says whether it left.";
    return yield* new InvalidInput({ message });
  }
  const bridge = yield* MailBridge;
  const directory = yield* bridge.directory;
  const now = yield* Clock.currentTimeMillis;

  const { operation, items, seenDone } = yield* bridge.exclusively(
    Effect.gen(function* () {
      const { items, inverses, inFlight, seenDone } = yield* plan(directory, original);
      yield* review(gate, directory, [...inFlight, ...inverses.filter(({ state }) => state === "pending")]);
      const operation = yield* transact((database) => {
        const entry = {
          tool,
          action: "undo",
          summary: `Undo: ${original.summary}`,
          accounts: original.accounts,
        } as const;
        const found =
          findOperation(database, "undoes", original.id) ??
          addOperation(database, { ...entry, undoes: original.id }, now);
        describeOperation(database, found.id, { ...found, accounts: [...found.accounts, ...accountsOf(inverses)] });
        putItems(
          database,
          inverses.map((item) => ({ ...item, operation: found.id })),
        );
        putItems(
          database,
          items.filter(({ state }) => state !== "done"),
        );
        return found;
      });
      return { operation, items, seenDone };
    }),
  );

  const run = yield* runBatches(gate, operation, directory);
  yield* conclude(operation.id, run, true);
  const after = yield* transact((database) => itemsOf(database, operation.id));
  const byPosition = new Map(after.map((item) => [item.position, item]));
  const isRestored = (item: Item) => item.state === "done" && !changedNothing(item);
  return {
    operationId: operation.id,
    restored: [...seenDone, ...run.done].filter(isRestored).length,
    restoredInAll: after.filter(isRestored).length,
    remaining: run.remaining.length,
    skipped: items.flatMap((item) => {
      const reason = reasonToSkip(item, byPosition.get(item.position));
      return reason === undefined ? [] : [{ messageId: idOf(directory, item), reason }];
    }),
  };
});
