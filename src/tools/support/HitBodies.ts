/** The bodies of a page of hits, cut to share the room that the rest of the result leaves. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { callStartedAt } from "../../domain/Call.ts";
import { Limits } from "../../domain/Limits.ts";
import type { Message } from "../../domain/Mail.ts";
import { bytesOf, fairShare, pageWithin } from "./Room.ts";

export interface HitBody {
  readonly body_text: string;
  readonly warnings?: ReadonlyArray<string>;
}

const CUT = "The body is cut; mail_get_message has all of it.";

const bodyOf = (text: string, warnings: ReadonlyArray<string>): HitBody => ({
  body_text: text,
  ...(warnings.length > 0 && { warnings }),
});

const outOfReach = (cause: string) => bodyOf("", [`The body is out of reach. ${cause}`]);

const cutTo = (body: HitBody, bytes: number): HitBody => {
  if (bytesOf(body) <= bytes) return body;
  const warnings = [...(body.warnings ?? []), CUT];
  return bodyOf(pageWithin(body.body_text, 0, Infinity, bytes - bytesOf(bodyOf("", warnings))).text, warnings);
};

export const hitBodies = Effect.fnUntraced(function* (messages: ReadonlyArray<Message>, bytes: number) {
  const bridge = yield* MailBridge;
  const deadline = (yield* callStartedAt) + Limits.answerWithinMillis;
  const bodies = yield* Effect.forEach(
    messages,
    Effect.fnUntraced(function* (message) {
      if ((yield* Clock.currentTimeMillis) > deadline) return outOfReach("Time ran out; use mail_get_message.");
      return yield* Effect.match(bridge.read(message), {
        onFailure: (error) => outOfReach(error.message),
        // A character is at least a byte, so this much is still too long and gets its warning.
        onSuccess: ({ text, warnings }) => bodyOf(text.slice(0, Math.max(0, bytes) + 1), warnings),
      });
    }),
  );
  const share = fairShare(bodies.map(bytesOf), bytes);
  return bodies.map((body) => cutTo(body, share));
});
