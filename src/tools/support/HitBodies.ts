/** The bodies of a page of hits, cut to share the room that the rest of the result leaves. */
import * as Effect from "effect/Effect";
import type { Message } from "../../domain/Mail.ts";
import { BODY_IS_CUT, readInTime } from "./BodyInTime.ts";
import { bytesOf, fairShare, pageWithin } from "./Room.ts";

export interface HitBody {
  readonly body_text: string;
  readonly warnings?: ReadonlyArray<string>;
}

const bodyOf = (text: string, warnings: ReadonlyArray<string>): HitBody => ({
  body_text: text,
  ...(warnings.length > 0 && { warnings }),
});

const cutTo = (body: HitBody, bytes: number): HitBody => {
  if (bytesOf(body) <= bytes) return body;
  const warnings = [...(body.warnings ?? []), BODY_IS_CUT];
  return bodyOf(pageWithin(body.body_text, 0, Infinity, bytes - bytesOf(bodyOf("", warnings))).text, warnings);
};

export const hitBodies = Effect.fnUntraced(function* (messages: ReadonlyArray<Message>, bytes: number) {
  const bodies = yield* Effect.forEach(messages, (message) =>
    Effect.match(readInTime(message), {
      onFailure: (warning) => bodyOf("", [warning]),
      // A character is at least a byte, so this much is still too long and gets its warning.
      onSuccess: ({ text, warnings }) => bodyOf(text.slice(0, Math.max(0, bytes) + 1), warnings),
    }),
  );
  const share = fairShare(bodies.map(bytesOf), bytes);
  return bodies.map((body) => cutTo(body, share));
});
