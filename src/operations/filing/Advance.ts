/** How an operation gets on, as pure transitions: from what a route answered to what the items and the call become. */
import type { Outcome } from "../../domain/Changes.ts";
import { type AccessError, MessageNotFound } from "../../domain/Errors.ts";
import type { Item } from "../../domain/Item.ts";

export type ItemError = Extract<Outcome, { _tag: "Failed" }>["error"];

/** What one step of a call, or all its steps so far, came to. */
export interface Advance {
  readonly done: ReadonlyArray<Item>;
  readonly failed: ReadonlyArray<{ readonly item: Item; readonly error: ItemError | AccessError }>;
  /** What ends the call early, if anything but the time does. */
  readonly stoppedBy: ItemError | AccessError | undefined;
  /** What the caller should know about the changes that were done. */
  readonly notes: ReadonlyArray<string>;
}

export const NO_ADVANCE: Advance = { done: [], failed: [], stoppedBy: undefined, notes: [] };

/** An item that is seen to be done after all has not failed. */
export const followedBy = (first: Advance, next: Advance): Advance => {
  const seenDone = new Set(next.done.map(({ position }) => position));
  return {
    done: [...first.done, ...next.done],
    failed: [...first.failed.filter(({ item }) => !seenDone.has(item.position)), ...next.failed],
    stoppedBy: first.stoppedBy ?? next.stoppedBy,
    notes: [...new Set([...first.notes, ...next.notes])],
  };
};

const wasUntouched = ({ _tag }: ItemError | AccessError) => _tag === "MessageNotFound" || _tag === "InvalidInput";

/** `item` is as it stood before this attempt. */
const afterOutcome = (item: Item, step: number, outcome: Outcome | undefined): Item => {
  const wasTried = item.state === "started";
  if (outcome === undefined || outcome._tag === "NotAttempted") return item;
  if (outcome._tag === "Done") {
    // An earlier attempt may have landed late, and then what the route found just now is not the earlier state.
    const earlier = wasTried ? item.earlier : outcome.before;
    // A host's bridge may not say who sent it, and the new id depends on that.
    const now = outcome.now && { ...outcome.now, sender: item.message.sender ?? outcome.now.sender };
    return { ...item, state: "done", step, earlier, now, wasInTarget: outcome.wasInTarget ?? false, reason: null };
  }
  const { error } = outcome;
  const isHalfDone = error._tag === "ChangeNotConfirmed" && error.labelAdded;
  const state = isHalfDone ? "halfway" : wasUntouched(error) && !wasTried ? "untouched" : "unconfirmed";
  return { ...item, state, step, reason: error.message };
};

/** The batch's items as they stand after the route's answer. A failure that may have changed mail stops all but an undo. */
export const afterAnswer = (
  batch: ReadonlyArray<Item>,
  step: number,
  outcomes: ReadonlyArray<Outcome>,
  isUndo: boolean,
): { readonly items: ReadonlyArray<Item>; readonly advance: Advance } => {
  const items = batch.map((item, index) => afterOutcome(item, step, outcomes[index]));
  const failed = items.flatMap((item, index) => {
    const outcome = outcomes[index];
    return outcome?._tag === "Failed" ? [{ item, error: outcome.error }] : [];
  });
  const advance = {
    done: items.filter(({ state }) => state === "done"),
    failed,
    stoppedBy: isUndo ? undefined : failed.find(({ error }) => !wasUntouched(error))?.error,
    notes: outcomes.flatMap((outcome) => (outcome._tag === "Done" && outcome.note) || []),
  };
  return { items, advance };
};

/** For a batch whose route failed as a whole. Its items stay started. */
export const afterBreakdown = (batch: ReadonlyArray<Item>, error: ItemError | AccessError): Advance => ({
  ...NO_ADVANCE,
  failed: batch.map((item) => ({ item, error })),
  stoppedBy: error,
});

export const withoutMailbox = (homeless: ReadonlyArray<Item>) => {
  const error = new MessageNotFound({ message: "Its mailbox no longer exists." });
  const items = homeless.map((item): Item => ({ ...item, state: "untouched", reason: error.message }));
  return { items, advance: { ...NO_ADVANCE, failed: items.map((item) => ({ item, error })) } satisfies Advance };
};
