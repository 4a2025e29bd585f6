/** Makes an original quotable, in a worker thread if it is large or slow. */
import * as Effect from "effect/Effect";
import type { MessageContent } from "../../domain/Content.ts";
import { offloaded } from "../Offload.ts";
import type { Quotable } from "./Quotable.ts";

export type { Quotable };

const quote = offloaded("quotable");

export const quotable = (content: MessageContent): Effect.Effect<Quotable> => Effect.promise(() => quote({ content }));
