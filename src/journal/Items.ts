/** One row for each message that an operation marks, flags, moves or deletes: enough to continue it or take it back. */
import type { Directory, MessageRef } from "../domain/Mail.ts";
import { type Database, integer, type Parameter, text } from "../platform/Sqlite.ts";
import type { Item, ItemState } from "../domain/Item.ts";
import { itemReader, jsonColumnsOf } from "./Codec.ts";

/** Reads items, whose mailboxes are then those of the directory. */
export const readItems = (database: Database, directory: Directory) => {
  const select = (rest: string, ...parameters: ReadonlyArray<Parameter>): ReadonlyArray<Item> =>
    database
      .prepare(`SELECT * FROM items WHERE ${rest}`)
      .all(...parameters)
      .map(itemReader(directory));
  return {
    of: (operation: string) => select("operation = ? ORDER BY position", operation),
    in: (operation: string, states: ReadonlyArray<ItemState>, limit = -1) =>
      select(
        "operation = ? AND state IN (SELECT value FROM json_each(?)) ORDER BY position LIMIT ?",
        operation,
        JSON.stringify(states),
        limit,
      ),
    /** Every attempt, by any operation, on messages with these numbers, in the order in which they were made. */
    attemptsOn: (messages: ReadonlyArray<MessageRef>) =>
      select(
        "number IN (SELECT value FROM json_each(?)) AND step IS NOT NULL ORDER BY step",
        JSON.stringify(messages.map(({ number }) => number)),
      ),
  };
};

/** How many of the operation's items are in any of the given states. */
export type Tally = (...states: ReadonlyArray<ItemState>) => number;

export const tallyOf = (database: Database, operation: string): Tally => {
  const rows = database
    .prepare("SELECT state, count(*) AS n FROM items WHERE operation = ? GROUP BY state")
    .all(operation);
  const counts = new Map(rows.map((row) => [text(row["state"]), integer(row["n"])]));
  return (...states) => states.reduce((sum, state) => sum + (counts.get(state) ?? 0), 0);
};

/** How many of the operation's moves are half done in a way that cannot be taken back. */
export const countStuckMoves = (database: Database, operation: string): number =>
  integer(
    database
      .prepare(
        `SELECT count(*) AS n FROM items
         WHERE operation = ? AND state = 'halfway' AND now IS NULL AND json_extract(change, '$.kind') = 'move'`,
      )
      .get(operation)?.["n"],
  );

/** The mail that was moved and not moved back since this time in Unix milliseconds. */
export const movedSince = (database: Database, millis: number) =>
  database
    .prepare(
      `SELECT json_extract(i.change, '$.target.account') AS account, json_extract(i.message, '$.headerId') AS id
       FROM operations o CROSS JOIN items i ON i.operation = o.id
       WHERE o.started_at >= ? AND o.undoes IS NULL AND i.state = 'done' AND json_extract(i.change, '$.kind') = 'move'
         AND NOT EXISTS (SELECT 1 FROM operations u CROSS JOIN items b ON b.operation = u.id
                         WHERE u.undoes = o.id AND b.position = i.position AND b.state = 'done')`,
    )
    .all(millis)
    .flatMap(({ account, id }) => (id === null ? [] : { accountId: text(account), headerId: text(id) }));

export const nextStep = (database: Database): number =>
  integer(database.prepare("SELECT max(step) AS last FROM items").get()?.["last"]) + 1;

/** Adds or replaces items. One that is done keeps its record, except that where it arrived can still be learned. */
export const putItems = (database: Database, written: ReadonlyArray<Item>): void => {
  const put = database.prepare(
    `INSERT INTO items (operation, position, number, state, step, reason, message, change, earlier, now)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET number = excluded.number, message = excluded.message, change = excluded.change,
       earlier = excluded.earlier, state = excluded.state, step = excluded.step, now = excluded.now,
       reason = excluded.reason
     WHERE state <> 'done' OR (excluded.state = 'done' AND now IS NULL)`,
  );
  for (const item of written) {
    const { operation, position, message, state, step, reason } = item;
    put.run(operation, position, message.number, state, step, reason, ...jsonColumnsOf(item));
  }
};
