/** The index on disk: one SQLite file that holds the words of all mail, and nothing that Mail can change. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { describeCause } from "../../domain/Errors.ts";
import { type Database, isSqliteError, text } from "../../platform/Sqlite.ts";

/** Raise it with any change to the tables, the saved catalog, folding, stems or how a message becomes text. */
const FORMAT = 3;

/** Named for its format, or servers of two releases that share the folder would each keep discarding the other's. */
export const INDEX_FILE = `words-${FORMAT}.sqlite`;

export const indexPath = (folder: string): string => join(folder, INDEX_FILE);

export const inodeOf = (folder: string): number | undefined =>
  statSync(indexPath(folder), { throwIfNoEntry: false })?.ino;

/** An index is good only for its format and for one numbering of Mail's rows. */
export const identityFor = (storeUuid: string): string => `${FORMAT} ${storeUuid}`;

/** The words of bodies; of subjects, people and file names; and of attachments. */
export const TABLES = ["words", "header_words", "file_words"] as const;
export type Table = (typeof TABLES)[number];

/**
 * - `documents` has a row for each message. `serial` lets a reader ask for what is new, and `facts` is as in Facts.ts.
 * - `digest` is its columns up to the serial `last`, as arrays of 32 bits, which a starting reader takes at once.
 * - `texts` is as in KeptText.ts. The body is file 0, and attachments count from 1.
 * - `text_maps` has the maps by which the text of HTML mail is read from its file with no parse.
 * - Words arrive as stems, so the tokenizer has only to split at spaces.
 */
export const SCHEMA = `
  CREATE TABLE about (identity TEXT NOT NULL);
  CREATE TABLE documents (serial INTEGER PRIMARY KEY AUTOINCREMENT, number INTEGER NOT NULL UNIQUE,
    date INTEGER NOT NULL, hash INTEGER NOT NULL, facts INTEGER NOT NULL);
  CREATE TABLE digest (last INTEGER NOT NULL, numbers BLOB NOT NULL, dates BLOB NOT NULL, facts BLOB NOT NULL);
  CREATE TABLE texts (number INTEGER NOT NULL, file INTEGER NOT NULL, name TEXT, kept BLOB NOT NULL, UNIQUE (number, file));
  CREATE TABLE text_maps (number INTEGER NOT NULL UNIQUE, map BLOB NOT NULL);
  CREATE TABLE waiting_files (number INTEGER NOT NULL, part TEXT NOT NULL, name TEXT NOT NULL, type TEXT NOT NULL,
    charset TEXT, absent INTEGER NOT NULL, PRIMARY KEY (number, part)) WITHOUT ROWID;
  ${TABLES.map((table) => `CREATE VIRTUAL TABLE ${table} USING fts5(stems, content = '', contentless_delete = 1, tokenize = 'ascii');`).join("")}`;

/** About seven weeks, in seconds. */
export const PERIOD = 2 ** 22;
export const FILES_IN_A_MESSAGE = 2 ** 11;

const lowBitsOf = (table: Table): bigint => (table === "file_words" ? BigInt(Math.log2(FILES_IN_A_MESSAGE)) : 0n);

/**
 * A key has the period of the date in its high bits, so that FTS5 gives the newest matches first and stops after a
 * page, and the ROWID below. With the whole date there, the gaps between keys would make the index half as large again.
 */
export const keyOf = (table: Table, date: number, number: number, file = 0): bigint =>
  (((BigInt(Math.floor(date / PERIOD)) << 31n) + BigInt(number)) << lowBitsOf(table)) + BigInt(file);

/** The start of a key's period. */
export const dateIn = (table: Table, key: bigint): number => Number(key >> (lowBitsOf(table) + 31n)) * PERIOD;

/** SQL for the ROWID in a key. */
export const numberSql = (table: Table): string =>
  `${table === "file_words" ? `(rowid >> ${lowBitsOf(table)})` : "rowid"} & 0x7fffffff`;

/** A SQLite without FTS5 must not take another server's index for a broken one. */
const isDamage = (cause: unknown) =>
  isSqliteError(cause, "error", "corrupt", "notDatabase") && !describeCause(cause).includes("no such module");

/** A failure in the index, as opposed to one in Mail's database. */
export class IndexFault extends Error {
  /** Whether a rebuild would cure it, which it would not a full disk. */
  readonly isDamage: boolean;

  constructor(cause: unknown) {
    super(describeCause(cause), { cause });
    this.isDamage = isDamage(cause);
  }
}

/** The same function, throwing IndexFault. */
export const watched =
  <Arguments extends ReadonlyArray<unknown>, A>(use: (...given: Arguments) => A) =>
  (...given: Arguments): A => {
    try {
      return use(...given);
    } catch (cause) {
      throw new IndexFault(cause);
    }
  };

/** It names every table, so that it fails unless they are all there. */
const IDENTITY = `SELECT identity FROM about
  WHERE NOT EXISTS (SELECT serial FROM documents, digest, texts, text_maps, waiting_files, ${TABLES.join()} WHERE 0)`;

/** False for a file that is empty, broken, of another format or for another Mail database. */
export const hasIdentity = (database: Database, identity: string): boolean => {
  try {
    return text(database.prepare(IDENTITY).get()?.["identity"]) === identity;
  } catch (cause) {
    if (isDamage(cause)) return false;
    throw cause;
  }
};
