/** What became of each outgoing message, and the keys by which a repeat is recognised. No body is kept. */
import * as Schema from "effect/Schema";
import type { Database, Parameter } from "../platform/Sqlite.ts";
import { JournalFault } from "./Format.ts";

const SendRecord = Schema.Struct({
  from: Schema.String,
  /** To and Cc, which a copy in Sent always shows. */
  recipients: Schema.Array(Schema.String),
  subject: Schema.String,
  /** The id of the connected account whose server it went to. Left out when it went through Mail. */
  server: Schema.optionalKey(Schema.String),
  /** The Message-ID that it left with, where the route chose one. */
  headerId: Schema.optionalKey(Schema.String),
  /** For a reply: the Message-ID of its original. */
  answers: Schema.optionalKey(Schema.String),
});
export type SendRecord = typeof SendRecord.Type;

const Send = Schema.Struct({
  operation: Schema.String,
  /** `unknown` is written before the route is told to send, so it is also what a crash leaves. */
  state: Schema.Literals(["preparing", "draft", "not_sent", "unknown", "queued", "sent"]),
  envelope: Schema.NullOr(Schema.fromJsonString(SendRecord)),
  created_at: Schema.Int,
  sending_at: Schema.NullOr(Schema.Int),
  ended_at: Schema.NullOr(Schema.Int),
  answered: Schema.BooleanFromBit,
});
export type Send = typeof Send.Type;
export type SendState = Send["state"];

const decode = Schema.decodeUnknownSync(Send);

const select = (database: Database, condition: string, parameter: Parameter): ReadonlyArray<Send> =>
  database
    .prepare(`SELECT sends.*, created_at FROM sends JOIN operations ON id = operation WHERE ${condition} ORDER BY seq`)
    .all(parameter)
    .map((row) => decode(row));

export const findSend = (database: Database, operation: string): Send | undefined =>
  select(database, "operation = ?", operation)[0];

/** Oldest first. */
export const sendsWithKeys = (database: Database, keys: ReadonlyArray<string>): ReadonlyArray<Send> =>
  select(
    database,
    "operation IN (SELECT operation FROM send_keys WHERE key IN (SELECT value FROM json_each(?)))",
    JSON.stringify(keys),
  );

/** Every send whose copy could have reached Sent at or after this time, oldest first. */
export const sendsOpenSince = (database: Database, since: number): ReadonlyArray<Send> =>
  select(database, "state IN ('unknown', 'queued') OR (state = 'sent' AND ended_at >= ?)", since);

/** The messages that left since this time, or wait in the Outbox. */
export const sentSince = (database: Database, since: number): ReadonlyArray<SendRecord> =>
  select(database, "state IN ('sent', 'queued') AND ended_at >= ?", since).flatMap(({ envelope }) => envelope ?? []);

export const addSend = (database: Database, operation: string): void =>
  void database.prepare("INSERT INTO sends (operation, state) VALUES (?, 'preparing')").run(operation);

/** Records that the message may leave from now on. It throws if the entry was given up in the meantime. */
export const beginSending = (
  database: Database,
  operation: string,
  envelope: SendRecord,
  keys: ReadonlyArray<string>,
  now: number,
): void => {
  const { changes } = database
    .prepare(
      "UPDATE sends SET state = 'unknown', envelope = ?, sending_at = ? WHERE operation = ? AND state = 'preparing'",
    )
    .run(JSON.stringify(envelope), now, operation);
  if (changes === 0) throw new JournalFault("another server has recorded this message as not sent");
  const insert = database.prepare("INSERT OR IGNORE INTO send_keys (key, operation) VALUES (?, ?)");
  for (const key of keys) insert.run(key, operation);
};

/** Does nothing unless the send is in one of the states `from`: what was learned meanwhile stands. */
export const moveSend = (
  database: Database,
  operation: string,
  from: ReadonlyArray<SendState>,
  to: SendState,
  now: number,
): void =>
  void database
    .prepare(
      "UPDATE sends SET state = ?, ended_at = ? WHERE operation = ? AND state IN (SELECT value FROM json_each(?))",
    )
    .run(to, now, operation, JSON.stringify(from));

export const setAnswered = (database: Database, operation: string, answered: boolean): void =>
  void database.prepare("UPDATE sends SET answered = ? WHERE operation = ?").run(Number(answered), operation);
