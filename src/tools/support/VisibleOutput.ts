/**
 * Takes invisible characters out of all that a tool gives back. Every way out starts at a tool, and everything before
 * it needs the sender's text as it is: ids, digests and the scripts' checks are made from it.
 */
import { withoutInvisible } from "../../mime/Invisible.ts";

/** Fields that are not a sender's, and that stop naming their account, mailbox or file if a character goes. */
const EXACT = new Set([
  "account",
  "accounts",
  "from_account",
  "mailbox",
  "mailboxes",
  "target_mailbox",
  "candidates",
  "path",
  "saved_path",
  "cause",
]);

/** A copy of plain data, made only where something goes: the data may be a cache's. */
const visible = (value: unknown): unknown => {
  if (typeof value === "string") return withoutInvisible(value);
  if (typeof value !== "object" || value === null) return value;
  const changes = changesTo(value);
  return changes.length === 0 ? value : changed(Array.isArray(value) ? value.slice() : { ...value }, changes);
};

type Change = readonly [field: string, value: unknown];

const changesTo = (holder: object): Array<Change> => {
  const changes: Array<Change> = [];
  // An error's message and stack are its own, but are not enumerable.
  for (const field of Object.getOwnPropertyNames(holder)) {
    const value: unknown = Reflect.get(holder, field);
    const shown = EXACT.has(field) ? value : visible(value);
    if (!Object.is(shown, value)) changes.push([field, shown]);
  }
  return changes;
};

const changed = <A extends object>(holder: A, changes: ReadonlyArray<Change>): A => {
  // An Effect error prints the message that it was made with, unless an enumerable one covers it.
  for (const [field, value] of changes) Object.defineProperty(holder, field, { value, enumerable: field !== "stack" });
  return holder;
};

/** Changes a result or an error in place, so that it keeps its class. */
export const visibleOutput = <A extends object>(output: A): A => changed(output, changesTo(output));
