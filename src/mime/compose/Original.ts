/** Makes an original quotable, in a worker thread if it is large or slow. */
import * as Effect from "effect/Effect";
import type { MessageContent } from "../../domain/Content.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import { offloaded } from "../Offload.ts";
import type { Quotable } from "./Quotable.ts";

export type { Quotable };

const quote = offloaded("quotable");

export const quotable = (content: MessageContent): Effect.Effect<Quotable> => Effect.promise(() => quote({ content }));

/** An original without a word in reach would go out as an empty quotation. */
export const requireText = ({ text, textOutOfReach, warnings }: MessageContent): Effect.Effect<void, InvalidInput> =>
  text === "" && textOutOfReach
    ? new InvalidInput({ message: `The original cannot be quoted, so nothing was written. ${warnings.join(" ")}` })
    : Effect.void;
