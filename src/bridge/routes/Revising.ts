/** What holds for revising a draft on any route. */
import * as Effect from "effect/Effect";
import { type AttachmentInfo, ownFiles } from "../../domain/Content.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import type { MailReading } from "../MailBridge.ts";
import type { DraftOrigin } from "./Routes.ts";

export const refusal = (what: string, why: string) =>
  new InvalidInput({ message: `${what}, since ${why}. The draft is as it was; finish it in Mail.` });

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
  const unclaimed = ownFiles(yield* reading.read(origin.original)).map(({ name }) => name);
  return files.filter(({ name }) => unclaimed.includes(name) && unclaimed.splice(unclaimed.indexOf(name), 1));
});
