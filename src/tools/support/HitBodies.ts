/** The bodies of a page of hits, cut to share the room that the rest of the result leaves. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { callStartedAt } from "../../domain/Call.ts";
import { Limits } from "../../domain/Limits.ts";
import type { Message } from "../../domain/Mail.ts";
import { page } from "../../mime/Paging.ts";

export interface HitBody {
  readonly body_text: string;
  readonly warnings?: ReadonlyArray<string>;
}

const CUT = "The body is cut; mail_get_message has all of it.";

export const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

const bodyOf = (text: string, warnings: ReadonlyArray<string>): HitBody => ({
  body_text: text,
  ...(warnings.length > 0 && { warnings }),
});

const outOfReach = (cause: string) => bodyOf("", [`The body is out of reach. ${cause}`]);

const cutTo = (body: HitBody, bytes: number): HitBody => {
  let cut = body;
  while (bytesOf(cut) > bytes && cut.body_text !== "") {
    const length = Math.floor((cut.body_text.length * bytes) / bytesOf(cut)) - 8;
    cut = bodyOf(length > 0 ? page(cut.body_text, 0, length).text : "", [...(body.warnings ?? []), CUT]);
  }
  return cut;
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
  // Shortest first, so that what a short body does not need goes to the long ones.
  let room = bytes;
  const fitted = new Map<HitBody, HitBody>();
  for (const body of bodies.toSorted((a, b) => bytesOf(a) - bytesOf(b))) {
    const cut = cutTo(body, room / (bodies.length - fitted.size));
    fitted.set(body, cut);
    room -= bytesOf(cut);
  }
  return bodies.map((body) => fitted.get(body) ?? body);
});
