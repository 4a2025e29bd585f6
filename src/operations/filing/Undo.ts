/** Takes back marks, flags, moves and deletes. An undo is an operation too, and each operation has at most one. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { changeKey, isRelocation } from "../../domain/Changes.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import type { Item } from "../../domain/Item.ts";
import type { Directory } from "../../domain/Mail.ts";
import { nextStep, putItems, readItems } from "../../journal/Items.ts";
import { transact } from "../../journal/Journal.ts";
import { addOperation, describeOperation, findOperation, type Operation } from "../../journal/Operations.ts";
import { findSend } from "../../journal/Sends.ts";
import { type Gate, openGate } from "../Gate.ts";
import { visibleOperation } from "../VisibleOperations.ts";
import { runBatches } from "./Batches.ts";
import { accountsOf, conclude, idOf, onceReviewed } from "./Filing.ts";
import { CHANGED_SINCE, changedNothing, planUndo, type UndoPlan } from "./UndoPlan.ts";

/** A plan that is older than this is made again, as mail may have been changed by hand meanwhile. */
const FRESH_MILLIS = 2_000;

const reasonToSkip = (item: Item, inverse: Item | undefined): string | undefined => {
  if (item.state === "unconfirmed") return "The change never showed, so it was left as it is.";
  if (inverse === undefined) return (item.state === "halfway" && item.reason) || undefined;
  if (inverse.state === "halfway" && isRelocation(inverse.change)) {
    return `It is back in "${item.message.mailbox.path}". ${inverse.reason}`;
  }
  if (inverse.state === "done") return changedNothing(inverse) ? CHANGED_SINCE : undefined;
  if (inverse.state === "unconfirmed") return `${inverse.reason} Once none remain, another call tries it again.`;
  return inverse.reason ?? undefined;
};

const isPending = ({ state }: Item) => state === "pending";

/** Only what the policy has seen may be done. */
const limitedTo = (reviewed: UndoPlan, plan: UndoPlan): UndoPlan => {
  const keyOf = (item: Item) => `${item.position} ${idOf(item)} ${changeKey(item.change)}`;
  const seen = new Set([...reviewed.inFlight, ...reviewed.inverses.filter(isPending)].map(keyOf));
  const reason = "It changed while the undo waited for approval. Another call tries it again.";
  const inverses = plan.inverses.map((item): Item =>
    isPending(item) && !seen.has(keyOf(item)) ? { ...item, state: "untouched", reason } : item,
  );
  return { ...plan, inverses };
};

const recordUndo = Effect.fnUntraced(function* (tool: string, original: Operation, { items, inverses }: UndoPlan) {
  const now = yield* Clock.currentTimeMillis;
  const entry = { tool, action: "undo", summary: `Undo: ${original.summary}`, accounts: original.accounts } as const;
  return yield* transact((database) => {
    const operation =
      findOperation(database, "undoes", original.id) ?? addOperation(database, { ...entry, undoes: original.id }, now);
    const accounts = [...operation.accounts, ...accountsOf(inverses)];
    describeOperation(database, operation.id, { ...operation, accounts });
    putItems(database, [
      ...inverses.map((item) => ({ ...item, operation: operation.id })),
      ...items.filter(({ state }) => state !== "done"),
    ]);
    return operation;
  });
});

/** It plans and records under the lock, so that no batch is in flight, and leaves the lock free while the policy decides. */
const takeBack = Effect.fnUntraced(function* (gate: Gate, tool: string, original: Operation, directory: Directory) {
  const { exclusively } = yield* MailBridge;
  const planning = planUndo(gate, directory, original);
  const moment = Effect.all({ step: transact(nextStep), time: Clock.currentTimeMillis });
  const [reviewed, planned] = yield* exclusively(Effect.all([planning, moment]));

  const carryOut = Effect.gen(function* () {
    const [plan, operation] = yield* exclusively(
      Effect.gen(function* () {
        const { step, time } = yield* moment;
        const isFresh = step === planned.step && time - planned.time < FRESH_MILLIS;
        const current = isFresh ? reviewed : limitedTo(reviewed, yield* planning);
        return [current, yield* recordUndo(tool, original, current)] as const;
      }),
    );
    const seenDone = plan === reviewed ? plan.seenDone : [...reviewed.seenDone, ...plan.seenDone];
    return { operation, items: plan.items, seenDone, run: yield* runBatches(gate, operation, directory) };
  });
  return yield* onceReviewed(gate, [...reviewed.inFlight, ...reviewed.inverses.filter(isPending)], carryOut);
});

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
  const directory = yield* MailBridge.use((bridge) => bridge.directory);
  const { operation, items, seenDone, run } = yield* takeBack(gate, tool, original, directory);
  yield* conclude(operation.id, run, true);

  const after = yield* transact((database) => readItems(database, directory).of(operation.id));
  const byPosition = new Map(after.map((item) => [item.position, item]));
  const isRestored = (item: Item) => item.state === "done" && !changedNothing(item);
  return {
    operationId: operation.id,
    restored: [...seenDone, ...run.done].filter(isRestored).length,
    restoredInAll: after.filter(isRestored).length,
    remaining: run.remaining.length,
    notes: run.notes,
    skipped: items.flatMap((item) => {
      const reason = reasonToSkip(item, byPosition.get(item.position));
      return reason === undefined ? [] : [{ messageId: idOf(item), reason }];
    }),
  };
});
