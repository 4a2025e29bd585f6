/** Argument schemas that several tools share. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";

export const NoArguments = Schema.Struct({});

export const text = (description: string) => Schema.String.annotate({ description });

export const optionalText = (description: string) => Schema.optionalKey(text(description));

/** Clients send blank text for an argument that they mean to leave out. */
export const unlessBlank = (given: string | undefined) => given?.trim() || undefined;

/** Callers may leave it out, and the program always sees a value. */
export const withDefault = <T>(schema: Schema.Codec<T>, value: T, description?: string) =>
  schema
    .annotate({ default: value, ...(description !== undefined && { description }) })
    .pipe(Schema.withDecodingDefaultKey(Effect.succeed(value)));

export const flag = (value: boolean, description?: string) => withDefault(Schema.Boolean, value, description);

export const atLeast = (least: number) => Schema.Int.check(Schema.isGreaterThanOrEqualTo(least));

/** The schema states no maximum, since a higher limit is lowered and not refused. */
export const limit = (value: number) => withDefault(atLeast(1), value);

export const messageId = text("An id from a search or thread, unchanged");

export const account = optionalText("Account name, address or id");

export const cursor = optionalText("next_cursor of the previous page");

export const paging = {
  offset: withDefault(atLeast(0), 0, "next_offset of the previous page"),
  max_chars: withDefault(atLeast(1), 20_000),
};

export const saving = {
  save: flag(false),
  save_as: optionalText("A path in the attachment folder; implies save"),
};

export const EXAMPLE_ID = "m4k1v0s2c9q7e3b8d2n9";
