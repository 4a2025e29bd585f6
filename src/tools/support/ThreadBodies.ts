/** What each message of a thread adds, read newest first so that running out of time costs the oldest. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import { MailBridge } from "../../bridge/MailBridge.ts";
import type { Address } from "../../domain/Address.ts";
import { callStartedAt } from "../../domain/Call.ts";
import { Limits } from "../../domain/Limits.ts";
import type { Message } from "../../domain/Mail.ts";
import { page } from "../../mime/Paging.ts";
import { pageWithin } from "./Room.ts";

/** So much of each body is compared; what is new is at its top. */
const COMPARED_CHARACTERS = 500_000;
const [SHOWN_CHARACTERS, SHOWN_BYTES] = [10_000, 20_000];

export interface ThreadBody {
  readonly text: string;
  readonly warnings: ReadonlyArray<string>;
  /** False when the text is cut or could not be read. */
  readonly whole: boolean;
  readonly cc?: ReadonlyArray<Address>;
  readonly files?: ReadonlyArray<string>;
}

const unread = (cause: string): ThreadBody => ({
  text: "",
  warnings: [`The body is out of reach. ${cause}`],
  whole: false,
});

export const threadBodies = Effect.fnUntraced(function* (oldestFirst: ReadonlyArray<Message>) {
  const bridge = yield* MailBridge;
  const deadline = (yield* callStartedAt) + Limits.answerWithinMillis;
  const bodies: Array<ThreadBody> = [];
  for (const message of oldestFirst.toReversed()) {
    if ((yield* Clock.currentTimeMillis) > deadline) {
      bodies.unshift(unread("Time ran out; use mail_get_message."));
      continue;
    }
    const body = Result.match(yield* Effect.result(bridge.read(message)), {
      onFailure: (error) => unread(error.message),
      onSuccess: ({ text, warnings, headers, attachments }) => ({
        cc: headers.cc,
        files: attachments.map(({ name }) => name),
        text: page(text, 0, COMPARED_CHARACTERS).text,
        warnings,
        whole: text.length <= COMPARED_CHARACTERS,
      }),
    });
    bodies.unshift(body);
  }
  const { readNewText } = yield* Effect.promise(() => import("../../mime/Message.ts"));
  const added = yield* Effect.promise(() => readNewText(bodies.map(({ text }) => text)));
  return bodies.map((body, at): ThreadBody => {
    const { text, nextOffset } = pageWithin(added[at] ?? "", 0, SHOWN_CHARACTERS, SHOWN_BYTES);
    const isCut = nextOffset !== undefined || (!body.whole && body.text !== "");
    return isCut
      ? {
          ...body,
          text,
          warnings: [...body.warnings, "The body is cut; mail_get_message has all of it."],
          whole: false,
        }
      : { ...body, text };
  });
});
