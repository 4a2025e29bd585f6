/** Turns arguments as clients really send them into what the schema declares. What stays wrong is left to the schema. */
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Predicate from "effect/Predicate";
import * as Schema from "effect/Schema";
import { InvalidInput } from "../../domain/Errors.ts";
import type { ObjectSchema } from "./ObjectSchema.ts";

const parseJson = Schema.decodeUnknownOption(Schema.fromJsonString(Schema.Unknown));

const asList = (value: unknown, choices: boolean): ReadonlyArray<unknown> => {
  if (Array.isArray(value)) return value;
  if (typeof value !== "string") return [value];
  const parsed = Option.getOrUndefined(parseJson(value));
  if (Array.isArray(parsed)) return parsed;
  // Only a list of fixed words may be split: a path or a display name can hold a comma.
  return choices ? value.split(",") : [value];
};

const tidy = (schema: Readonly<Record<string, unknown>>, value: unknown): unknown => {
  const word = typeof value === "string" ? value.normalize("NFKC").trim().toLowerCase() : undefined;
  switch (schema["type"]) {
    case "integer":
      return word !== undefined && /^[+-]?\d+(\.0*)?$/.test(word) ? Number(word) : value;
    case "boolean":
      return word === "true" ? true : word === "false" ? false : value;
    case "array": {
      const items = Predicate.isObject(schema["items"]) ? schema["items"] : {};
      return asList(value, "enum" in items).map((item) => tidy(items, item));
    }
    case "string":
      if ("enum" in schema) return word ?? value;
      if ("contentMediaType" in schema && Predicate.isObject(value)) return JSON.stringify(value);
      return typeof value === "number" ? String(value) : value;
    default:
      return value;
  }
};

export const tidyArguments = (schema: ObjectSchema, args: unknown): Effect.Effect<object, InvalidInput> => {
  const given = args ?? {};
  if (!Predicate.isObject(given)) return Effect.fail(new InvalidInput({ message: "The arguments must be an object." }));
  const valid = Object.keys(schema.properties);
  const unknown = Object.keys(given).filter((name) => !valid.includes(name));
  if (unknown.length > 0) {
    const names = unknown.map((name) => `"${name}"`).join(", ");
    return Effect.fail(
      new InvalidInput({ message: `Unknown argument ${names}. Valid arguments: ${valid.join(", ") || "none"}.` }),
    );
  }
  const present = Object.entries(schema.properties).flatMap(([name, property]) => {
    const value = given[name];
    const absent = value === null || value === undefined || (value === "" && !schema.required?.includes(name));
    return absent ? [] : [[name, tidy(property, value)] as const];
  });
  return Effect.succeed(Object.fromEntries(present));
};
