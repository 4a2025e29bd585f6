/** Headers that a script or a server gives without their message. */
import * as Effect from "effect/Effect";
import type { MessageHeaders } from "../../domain/Content.ts";
import { orDropped } from "../../platform/Dropped.ts";

/** All of them, or undefined when they are absent or past the reader's limits: a part would pass for the whole. */
export const headersOfBlock = (block: string | undefined): Effect.Effect<MessageHeaders | undefined> =>
  block === undefined
    ? Effect.undefined
    : orDropped(
        "A message's headers could not be read",
        Effect.tryPromise(async () => (await import("../../mime/Message.ts")).readHeaderBlock(block)),
      );
