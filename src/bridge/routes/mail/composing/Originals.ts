/** The message that is answered or forwarded, as the caller's bridge shows it. A host may wrap that to redact mail. */
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { readFile } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { type AttachmentInfo, type MessageContent, ownFiles } from "../../../../domain/Content.ts";
import type { Message } from "../../../../domain/Mail.ts";
import { requireText } from "../../../../mime/compose/Original.ts";
import { MailBridge, type MailReading } from "../../../MailBridge.ts";

export type OriginalReading = Pick<MailReading, "read" | "stageAttachment">;

const substanceOf = ({ headers, text, html, attachments }: MessageContent) => ({ headers, text, html, attachments });

export const readOriginal = Effect.fnUntraced(function* (inner: OriginalReading, original: Message) {
  const outer: OriginalReading = Option.getOrElse(yield* Effect.serviceOption(MailBridge), () => inner);
  const shown = yield* Effect.tap(outer.read(original), requireText);
  const actual = yield* inner.read(original);

  /** Or why not: a file that neither can reach may still be one that Mail can forward. */
  const bytesOf = (reading: OriginalReading, file: AttachmentInfo) =>
    reading.stageAttachment(original, file).pipe(
      Effect.flatMap((path) => Effect.promise(() => readFile(path))),
      Effect.scoped,
      Effect.catch(({ _tag, message }) => Effect.succeed({ _tag, message })),
    );
  const isPassedOn = (file: AttachmentInfo) =>
    Effect.zipWith(bytesOf(outer, file), bytesOf(inner, file), (given, held) => isDeepStrictEqual(given, held));

  return {
    shown,
    /** What Mail itself would quote. */
    actual,
    isShownWhole: isDeepStrictEqual(substanceOf(shown), substanceOf(actual)),
    /** Whether the caller's bridge gives every file just as Mail has it. */
    filesAreWhole: Effect.map(Effect.forEach(ownFiles(actual), isPassedOn), (all) => all.every(Boolean)),
    stage: (file: AttachmentInfo) => outer.stageAttachment(original, file),
  };
});
