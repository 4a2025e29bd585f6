/** What each message of a thread adds, read newest first so that running out of time costs the oldest. */
import * as Effect from "effect/Effect";
import type { Address } from "../../domain/Address.ts";
import type { Message } from "../../domain/Mail.ts";
import { page } from "../../mime/Paging.ts";
import { BODY_IS_CUT, readInTime } from "./BodyInTime.ts";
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

const bodyOf = (message: Message) =>
  Effect.match(readInTime(message), {
    onFailure: (warning): ThreadBody => ({ text: "", warnings: [warning], whole: false }),
    onSuccess: ({ text, warnings, headers, attachments }): ThreadBody => ({
      cc: headers.cc,
      files: attachments.map(({ name }) => name),
      text: page(text, 0, COMPARED_CHARACTERS).text,
      warnings,
      whole: text.length <= COMPARED_CHARACTERS,
    }),
  });

export const threadBodies = Effect.fnUntraced(function* (oldestFirst: ReadonlyArray<Message>) {
  const bodies = (yield* Effect.forEach(oldestFirst.toReversed(), bodyOf)).toReversed();
  const { readNewText } = yield* Effect.promise(() => import("../../mime/Message.ts"));
  const added = yield* Effect.promise(() => readNewText(bodies.map(({ text }) => text)));
  return bodies.map((body, at): ThreadBody => {
    const { text, nextOffset } = pageWithin(added[at] ?? "", 0, SHOWN_CHARACTERS, SHOWN_BYTES);
    const isCut = nextOffset !== undefined || (!body.whole && body.text !== "");
    return { ...body, text, ...(isCut && { warnings: [...body.warnings, BODY_IS_CUT], whole: false }) };
  });
});
