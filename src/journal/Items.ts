/** One row for each message that an operation marks, flags, moves or deletes: enough to continue it or take it back. */
import * as Schema from "effect/Schema";
import { FLAG_COLORS } from "../domain/Mail.ts";
import { type Database, integer, type Parameter, text } from "../platform/Sqlite.ts";

const Color = Schema.NullOr(Schema.Literals(FLAG_COLORS));

const Place = Schema.Struct({ account: Schema.String, path: Schema.String });
export type Place = typeof Place.Type;

const Located = Schema.Struct({
  ...Place.fields,
  number: Schema.Int,
  subject: Schema.String,
  receivedAt: Schema.Finite,
  headerId: Schema.NullOr(Schema.String),
  /** The sender's address. Release 0.1 neither writes nor reads it. */
  from: Schema.optionalKey(Schema.String),
});
export type Located = typeof Located.Type;

const State = Schema.Struct({ isRead: Schema.Boolean, isFlagged: Schema.Boolean, flagColor: Color });
export type State = typeof State.Type;

const Step = Schema.Union([
  Schema.Struct({ kind: Schema.Literal("mark"), isRead: Schema.Boolean }),
  Schema.Struct({ kind: Schema.Literal("flag"), isFlagged: Schema.Boolean, color: Color }),
  Schema.Struct({ kind: Schema.Literal("move"), target: Place, create: Schema.Boolean }),
  Schema.Struct({ kind: Schema.Literal("delete") }),
]);
export type Step = typeof Step.Type;

const Item = Schema.Struct({
  operation: Schema.String,
  position: Schema.Int,
  message: Schema.fromJsonString(Located),
  change: Schema.fromJsonString(Step),
  earlier: Schema.fromJsonString(State),
  /**
   * `started` was handed to Mail with no word back, and `unconfirmed` did not show when read back: either may have
   * changed. `halfway` is a Gmail move that only added a label, or a flag that did not get its colour.
   */
  state: Schema.Literals(["pending", "started", "done", "unconfirmed", "halfway", "untouched"]),
  step: Schema.NullOr(Schema.Int),
  now: Schema.NullOr(Schema.fromJsonString(Located)),
  reason: Schema.NullOr(Schema.String),
});
export type Item = typeof Item.Type;
export type ItemState = Item["state"];

const decode = Schema.decodeUnknownSync(Item);

const select = (database: Database, rest: string, ...parameters: ReadonlyArray<Parameter>): ReadonlyArray<Item> =>
  database
    .prepare(`SELECT * FROM items WHERE ${rest}`)
    .all(...parameters)
    .map((row) => decode(row));

export const itemsOf = (database: Database, operation: string): ReadonlyArray<Item> =>
  select(database, "operation = ? ORDER BY position", operation);

export const itemsIn = (
  database: Database,
  operation: string,
  states: ReadonlyArray<ItemState>,
  limit = -1,
): ReadonlyArray<Item> =>
  select(
    database,
    "operation = ? AND state IN (SELECT value FROM json_each(?)) ORDER BY position LIMIT ?",
    operation,
    JSON.stringify(states),
    limit,
  );

/** Every attempt, by any operation, on messages with these numbers, in the order in which they were made. */
export const attemptsOn = (database: Database, numbers: ReadonlyArray<number>): ReadonlyArray<Item> =>
  select(
    database,
    "number IN (SELECT value FROM json_each(?)) AND step IS NOT NULL ORDER BY step",
    JSON.stringify(numbers),
  );

/** How many of the operation's items are in any of the given states. */
export type Tally = (...states: ReadonlyArray<ItemState>) => number;

export const tallyOf = (database: Database, operation: string): Tally => {
  const rows = database
    .prepare("SELECT state, count(*) AS n FROM items WHERE operation = ? GROUP BY state")
    .all(operation);
  const counts = new Map(rows.map((row) => [text(row["state"]), integer(row["n"])]));
  return (...states) => states.reduce((sum, state) => sum + (counts.get(state) ?? 0), 0);
};

export const nextStep = (database: Database): number =>
  integer(database.prepare("SELECT max(step) AS last FROM items").get()?.["last"]) + 1;

/** Adds or replaces items. One that is done keeps its record, except that where it arrived can still be learned. */
export const putItems = (database: Database, items: ReadonlyArray<Item>): void => {
  const put = database.prepare(
    `INSERT INTO items (operation, position, number, message, change, earlier, state, step, now, reason)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET number = excluded.number, message = excluded.message, change = excluded.change,
       earlier = excluded.earlier, state = excluded.state, step = excluded.step, now = excluded.now,
       reason = excluded.reason
     WHERE state <> 'done' OR (excluded.state = 'done' AND now IS NULL)`,
  );
  for (const { operation, position, message, change, earlier, state, step, now, reason } of items) {
    const json = [message, change, earlier].map((value) => JSON.stringify(value));
    put.run(operation, position, message.number, ...json, state, step, now && JSON.stringify(now), reason);
  }
};
