/** One of the many bodies of an answer. One that fails or would make the answer late is left out, with a warning. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { callStartedAt } from "../../domain/Call.ts";
import { Limits } from "../../domain/Limits.ts";
import type { Message } from "../../domain/Mail.ts";

export const BODY_IS_CUT = "The body is cut; mail_get_message has all of it.";

const outOfReach = (cause: string) => `The body is out of reach. ${cause}`;

/** The failure is the warning. */
export const readInTime = Effect.fnUntraced(function* (message: Message) {
  const elapsed = (yield* Clock.currentTimeMillis) - (yield* callStartedAt);
  if (elapsed > Limits.answerWithinMillis) return yield* Effect.fail(outOfReach("Time ran out; use mail_get_message."));
  return yield* Effect.mapError((yield* MailBridge).read(message), (error) => outOfReach(error.message));
});
