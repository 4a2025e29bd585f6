/** The drafts that have lasting ids, each with the marks by which it is known again. No body is kept. */
import * as Schema from "effect/Schema";
import { randomBytes } from "node:crypto";
import type { Database } from "../platform/Sqlite.ts";

const Marks = Schema.Struct({
  /** The saved copy's Message-ID, or `#` and Mail's number where that was not known. */
  copy: Schema.String,
  /** Mail's id for a composition, which outlasts its saves. Left out for an answer or forward: those can share one. */
  composer: Schema.optionalKey(Schema.String),
  from: Schema.String,
  recipients: Schema.Array(Schema.String),
  subject: Schema.String,
  inReplyTo: Schema.optionalKey(Schema.String),
  /** A digest of the first `length` letters and digits of its text. */
  opening: Schema.Struct({ length: Schema.Int, digest: Schema.String }),
  /** The other drafts that looked like it. */
  lookAlikes: Schema.Array(Schema.String),
  /** The copy that the last update replaced, which Mail may go on listing or even save again. */
  replaced: Schema.optionalKey(Schema.Struct({ copy: Schema.String, digest: Schema.String })),
  /** True for what was saved here as new mail, whatever its subject says. */
  isNewMail: Schema.optionalKey(Schema.Boolean),
  /** What it answers or forwards, as a message id and a Message-ID. */
  origin: Schema.optionalKey(
    Schema.Struct({
      _tag: Schema.Literals(["Reply", "Forward"]),
      id: Schema.optionalKey(Schema.String),
      headerId: Schema.optionalKey(Schema.String),
    }),
  ),
});
export type Marks = typeof Marks.Type;

const DraftRecord = Schema.Struct({
  id: Schema.String,
  account: Schema.String,
  seen_at: Schema.Int,
  marks: Schema.fromJsonString(Marks),
});
export type DraftRecord = typeof DraftRecord.Type;

const decode = Schema.decodeUnknownSync(DraftRecord);

export const newDraftId = (): string => `draft_${randomBytes(8).toString("hex")}`;

export const isDraftId = (id: string): boolean => /^draft_[0-9a-f]{16}$/.test(id.trim());

export const findDraftRecord = (database: Database, id: string): DraftRecord | undefined => {
  const row = database.prepare("SELECT * FROM drafts WHERE id = ?").get(id);
  return row && decode(row);
};

/** In the order in which they were last saved. */
export const draftRecordsOf = (database: Database, account: string): ReadonlyArray<DraftRecord> =>
  database
    .prepare("SELECT * FROM drafts WHERE account = ? ORDER BY rowid")
    .all(account.toLowerCase())
    .map((row) => decode(row));

export const putDraftRecord = (database: Database, { id, account, seen_at, marks }: DraftRecord): void =>
  void database
    .prepare("INSERT OR REPLACE INTO drafts (id, account, seen_at, marks) VALUES (?, ?, ?, ?)")
    .run(id, account.toLowerCase(), seen_at, JSON.stringify(marks));

export const dropDraftRecord = (database: Database, id: string): void =>
  void database.prepare("DELETE FROM drafts WHERE id = ?").run(id);
