/** What holds for revising a draft on any route. */
import * as Effect from "effect/Effect";
import { type AttachmentInfo, ownFiles } from "../../domain/Content.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import type { MailReading } from "../MailBridge.ts";
import type { DraftOrigin } from "./Routes.ts";

export const refusal = (what: string, why: string) =>
  new InvalidInput({ message: `${what}, since ${why}. The draft is as it was; finish it in Mail.` });

/** Those of `files` that stand for one of `originals`. Of two with its name, that is the one with its size. */
export const filesFrom = (originals: ReadonlyArray<AttachmentInfo>, files: ReadonlyArray<AttachmentInfo>) => {
  const taken = new Set<AttachmentInfo | undefined>();
  for (const { name, sizeBytes } of originals) {
    const namesakes = files.filter((file) => file.name === name && !taken.has(file));
    taken.add(namesakes.find((file) => file.sizeBytes === sizeBytes) ?? namesakes[0]);
  }
  return files.filter((file) => taken.has(file));
};

/** The files among `files` that a forward took from its original. */
export const takenFromOriginal = Effect.fnUntraced(function* (
  reading: Pick<MailReading, "read">,
  origin: DraftOrigin | undefined,
  files: ReadonlyArray<AttachmentInfo>,
) {
  if (origin?._tag !== "Forward" || files.length === 0) return [];
  if (origin.original === undefined) {
    return yield* refusal(
      "The files cannot be replaced",
      "the forwarded message is gone, and its files look like yours",
    );
  }
  return filesFrom(ownFiles(yield* reading.read(origin.original)), files);
});
