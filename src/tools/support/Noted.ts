/** The `note` of a filing tool's result, which is there only when there is something to say. */
import * as Schema from "effect/Schema";

export const Noted = { note: Schema.optionalKey(Schema.String) };

export const noted = (notes: ReadonlyArray<string>) => (notes.length === 0 ? {} : { note: notes.join(" ") });
