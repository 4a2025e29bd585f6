/** What scripts read one message at a time: headers, source and previews. */
import * as Effect from "effect/Effect";
import { isUtf8 } from "node:buffer";
import { readSource, readTexts } from "../../../automation/ReadingScripts.ts";
import { Cost } from "../../../automation/scripts/lib/Cost.ts";
import { addressOf } from "../../../automation/scripts/lib/Mailboxes.ts";
import { targetOf } from "../../../automation/scripts/lib/Resolve.ts";
import type { TextsInput } from "../../../automation/scripts/readTexts.ts";
import type { Message } from "../../../domain/Mail.ts";
import type { Filter } from "../../../domain/Search.ts";
import { fromBytes, type MessageSource } from "../../../mime/MessageSource.ts";
import { termsSoughtIn } from "../../../search/Match.ts";
import { passageFinder } from "../../../search/Preview.ts";
import { passageInSource } from "../../../search/SourcePreview.ts";
import { headersOfBlock } from "../HeaderBlocks.ts";
import type { Budget, Scripts } from "./TimeBudget.ts";

/**
 * Mail gives a source as text: reportedly one character for each byte, though nothing promises that. Text that
 * cannot be such bytes, or that would then break the UTF-8 which it declares, was decoded.
 */
export const sourceOf = (text: string): MessageSource => {
  const bytes = Buffer.from(text, "latin1");
  const wasDecoded = /[\u0100-\uffff]/.test(text) || (!isUtf8(bytes) && /charset="?utf-?8/i.test(text));
  return wasDecoded ? { ...fromBytes(Buffer.from(text)), transcoded: true } : fromBytes(bytes);
};

const texts = Effect.fnUntraced(function* (
  { runner }: Scripts,
  text: TextsInput["text"],
  messages: ReadonlyArray<Message>,
  allowance: Effect.Effect<number>,
) {
  if (messages.length === 0) return [];
  const named = messages.map(({ mailbox, number }) => ({ mailbox: addressOf(mailbox), number }));
  const answers = yield* runner.exclusively(
    Effect.flatMap(allowance, (budgetMillis) => runner.run(readTexts, { text, messages: named, budgetMillis })),
  );
  return messages.map((_, index) => answers[index] ?? undefined);
});

export const headers = Effect.fn("ScriptReader.headers")(function* (
  scripts: Scripts,
  budget: Budget,
  messages: ReadonlyArray<Message>,
) {
  const blocks = yield* texts(scripts, "allHeaders", messages, budget.allowance());
  return yield* Effect.forEach(blocks, headersOfBlock);
});

export const source = Effect.fn("ScriptReader.source")(function* ({ runner }: Scripts, message: Message) {
  const text = yield* runner.run(readSource, targetOf(message));
  return text === null ? undefined : sourceOf(text);
});

/** From the source, since Mail's own `content` may hold hidden text. The first messages get theirs while time lasts. */
export const previews = Effect.fn("ScriptReader.previews")(function* (
  scripts: Scripts,
  messages: ReadonlyArray<Message>,
  filter: Filter | undefined,
  millis: number,
) {
  const budgetMillis = millis - Cost.processStart;
  const sources =
    budgetMillis < 2 * Cost.readById
      ? []
      : yield* texts(scripts, "source", messages, Effect.succeed(budgetMillis)).pipe(
          Effect.catch(({ _tag }) => Effect.as(Effect.logWarning(`Previews are left empty after ${_tag}.`), [])),
        );
  const find = passageFinder(termsSoughtIn(filter, "body"));
  return yield* Effect.forEach(messages, (_, index) => {
    const text = sources[index];
    return text === undefined
      ? Effect.succeed("")
      : Effect.promise(async () => (await passageInSource(sourceOf(text), find)).line);
  });
});
