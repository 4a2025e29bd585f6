/** Takes one message out of the door: stage it, judge what it really holds, then send it once or keep it as a draft. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { signedOnce } from "../../mime/compose/SignedText.ts";
import type { Gate } from "../Gate.ts";
import { exclusivelyAnswering } from "./Answered.ts";
import { beginAttempt } from "./Attempt.ts";
import { refuseRepeat } from "./DuplicateGuard.ts";
import type { Outgoing } from "./Outgoing.ts";
import { reasonToKeep } from "./Review.ts";

export const saveDraft = (gate: Gate, outgoing: Outgoing) =>
  MailBridge.use((bridge) => bridge.exclusively(Effect.flatMap(beginAttempt(gate, outgoing), ({ keep }) => keep([]))));

export const dispatch = Effect.fn("Dispatch.dispatch")(function* (gate: Gate, outgoing: Outgoing) {
  if (gate.action === "draft") return yield* saveDraft(gate, outgoing);

  const stageAndReview = Effect.gen(function* () {
    yield* refuseRepeat(outgoing);
    const attempt = yield* beginAttempt(gate, outgoing);
    const shown = Effect.succeed(signedOnce(outgoing.text, attempt.signature ?? ""));
    const review = yield* Effect.forkScoped(reasonToKeep(gate, outgoing, attempt.envelope, shown), {
      startImmediately: true,
    });
    const conclude = Fiber.join(review).pipe(
      Effect.onError(attempt.discard),
      Effect.flatMap((reason) =>
        reason === undefined ? attempt.send : attempt.keep([`Saved as a draft, not sent: ${reason}.`]),
      ),
    );
    return review.pollUnsafe() === undefined ? { review, conclude } : yield* conclude;
  });
  const first = yield* exclusivelyAnswering(stageAndReview, 0);
  if ("operationId" in first) return first;

  // A verdict that does not come at once may be a person's, so other changes go on meanwhile.
  const askedAt = yield* Clock.currentTimeMillis;
  yield* Fiber.await(first.review);
  return yield* exclusivelyAnswering(first.conclude, (yield* Clock.currentTimeMillis) - askedAt);
});
