/** One Filer out of several: each gets its share of a batch at once, and the answers come back in the batch's order. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import type { Change, Outcome } from "../../domain/Changes.ts";
import type { AccessError } from "../../domain/Errors.ts";
import { groupBy } from "../../domain/Groups.ts";
import type { MessageRef } from "../../domain/Mail.ts";
import type { Filer, Finding, OpenMove } from "./Routes.ts";

export type MessageFiler = Omit<Filer, "createMailbox">;

/** `choose` gives, for a change and its messages, the way to tell each message's filer. */
export const sharedOut = (
  choose: (
    change: Change,
    messages: ReadonlyArray<MessageRef>,
  ) => Effect.Effect<(message: MessageRef) => MessageFiler, AccessError>,
): MessageFiler => ({
  change: Effect.fnUntraced(function* (change, messages, budgetMillis) {
    const shares = groupBy(messages, yield* choose(change, messages));
    const deadline = (yield* Clock.currentTimeMillis) + budgetMillis;
    const outcomes = new Map<MessageRef, Outcome | undefined>();
    let timeLeft = budgetMillis;
    for (const [filer, share] of shares) {
      if (timeLeft <= 0) break;
      const results = yield* filer.change(change, share, timeLeft);
      for (const [index, message] of share.entries()) outcomes.set(message, results[index]);
      timeLeft = deadline - (yield* Clock.currentTimeMillis);
      // A share that is not finished stops the rest.
      if (results.some(({ _tag }) => _tag === "NotAttempted")) break;
    }
    return messages.map((message): Outcome => outcomes.get(message) ?? { _tag: "NotAttempted", message });
  }),

  recall: Effect.fnUntraced(function* (change, moves, options) {
    const filerOf = yield* choose(
      change,
      moves.map(({ message }) => message),
    );
    const findings = new Map<OpenMove, Finding | undefined>();
    for (const [filer, share] of groupBy(moves, ({ message }) => filerOf(message))) {
      const results = yield* filer.recall(change, share, options);
      for (const [index, move] of share.entries()) findings.set(move, results[index]);
    }
    return moves.map((move): Finding => findings.get(move) ?? { _tag: "Unseen" });
  }),
});
