/** The JSON Schema (2020-12, an object at the root) that describes a tool's arguments or result. */
import * as Predicate from "effect/Predicate";
import * as Schema from "effect/Schema";

export interface ObjectSchema {
  readonly [keyword: string]: unknown;
  readonly type: "object";
  readonly properties: Record<string, Readonly<Record<string, unknown>>>;
  readonly required?: Array<string>;
}

// Every integer is described with the bounds of a safe one, which costs tokens and tells an agent nothing.
const withoutSafeBounds = (schema: unknown): unknown =>
  JSON.parse(
    JSON.stringify(schema, (_, value: unknown) =>
      typeof value === "number" && Math.abs(value) === Number.MAX_SAFE_INTEGER ? undefined : value,
    ),
  );

export const objectSchemaOf = (schema: Schema.Top, onExcessProperty: "error" | "ignore"): ObjectSchema => {
  const root = Schema.toJsonSchemaDocument(schema, { onExcessProperty }).schema;
  const properties = withoutSafeBounds(root["properties"] ?? {});
  const required = root["required"];
  const entries = Predicate.isObject(properties) ? Object.entries(properties) : [];
  return {
    type: "object",
    properties: Object.fromEntries(
      entries.flatMap(([name, value]) => (Predicate.isObject(value) ? [[name, value]] : [])),
    ),
    ...(Array.isArray(required) && { required: required.map(String) }),
    additionalProperties: onExcessProperty === "ignore",
  };
};
