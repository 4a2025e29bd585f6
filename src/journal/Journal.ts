/** The durable record of changes and sends, shared by every server on one library. It is the user's data. */
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Schedule from "effect/Schedule";
import * as Schema from "effect/Schema";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describeCause, JournalUnavailable } from "../domain/Errors.ts";
import { Settings, type SettingsValues } from "../domain/Settings.ts";
import { kindOf } from "../platform/Dropped.ts";
import { ensurePrivateFile, libraryStateFolder } from "../platform/PrivateFiles.ts";
import { type Database, integer, isSqliteError, openDatabase } from "../platform/Sqlite.ts";
import { ADDED_TABLES, FORMAT_VERSION, JournalFault, TABLES } from "./Format.ts";

export interface JournalShape {
  /** Runs the work as one transaction that excludes every other writer, and returns once it is on disk. */
  readonly transact: <A>(work: (database: Database) => A) => Effect.Effect<A, JournalUnavailable>;
  /** When this server began each of its sends, on the monotonic clock, which a change of the date does not move. */
  readonly sendsBegun: Map<string, bigint>;
}

export class Journal extends Context.Service<Journal, JournalShape>()("effect-apple-mail-mcp/Journal") {}

const FILE = "journal.sqlite";
/** Lies beside a journal that has had tables, and so tells an emptied file from a new one. */
const MARKER = "journal.made";

export const hasJournal = (settings: SettingsValues): boolean => existsSync(join(libraryStateFolder(settings), FILE));

// A rollback journal keeps all that is committed in one file. On macOS only fullfsync reaches the disk itself.
const PRAGMAS = "PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON";

/** SQLite's own wait for a lock would block the thread, and with it every other call. */
const WHILE_LOCKED = { schedule: Schedule.spaced(20), times: 250 };

const versionOf = (database: Database): number => {
  const version = integer(database.prepare("PRAGMA user_version").get()?.["user_version"]);
  if (version <= FORMAT_VERSION) return version;
  throw new JournalFault(
    `a newer release wrote it in format ${version}, and this one reads up to ${FORMAT_VERSION}. Upgrade this server`,
  );
};

const inTransaction = <A>(database: Database, work: () => A): A => {
  database.exec("BEGIN IMMEDIATE");
  try {
    const result = work();
    database.exec("COMMIT");
    return result;
  } finally {
    // Closing is not enough: on Node 20 the connection, and its lock, last until its statements are collected.
    if (database.isTransaction) database.exec("ROLLBACK");
  }
};

/** A row that does not decode is damage. Anything else that is thrown is a bug of ours, not a state of the journal. */
const isAboutJournal = (cause: unknown): boolean =>
  cause instanceof JournalFault ||
  Schema.isSchemaError(cause) ||
  (cause instanceof Error && ("errcode" in cause || "syscall" in cause));

export const make = Effect.gen(function* () {
  const settings = yield* Settings;
  let connection: Database | undefined;
  let folder = settings.stateDir;
  let wasWhole = false;

  const close = () => {
    connection?.close();
    connection = undefined;
  };
  yield* Effect.addFinalizer(() => Effect.sync(close));

  const connect = (): Database => {
    folder = libraryStateFolder(settings);
    if (!hasJournal(settings)) {
      if (wasWhole)
        throw new JournalFault("it was removed while this server ran. Restore it, or restart to begin a new one");
      rmSync(join(folder, MARKER), { force: true });
    }
    connection = openDatabase(ensurePrivateFile(folder, FILE), { enableForeignKeyConstraints: true });
    // Before the pragmas, which could rewrite a newer release's file.
    versionOf(connection);
    connection.exec(PRAGMAS);
    return connection;
  };

  const run = <A>(work: (database: Database) => A): A => {
    const isFirst = connection === undefined;
    const database = connection ?? connect();
    if (isFirst || versionOf(database) === 0) {
      inTransaction(database, () => {
        if (versionOf(database) === 0) {
          if (wasWhole || existsSync(join(folder, MARKER))) {
            throw new JournalFault("it has been emptied. Restore it, or delete it and restart to begin a new one");
          }
          database.exec(TABLES);
        }
        database.exec(ADDED_TABLES);
      });
      ensurePrivateFile(folder, MARKER);
      wasWhole = true;
    }
    // The version is read again under the lock, since a newer server may have migrated the file meanwhile.
    return inTransaction(database, () => (versionOf(database), work(database)));
  };

  const transact = <A>(work: (database: Database) => A) =>
    Effect.suspend(() => {
      try {
        return Effect.succeed(run(work));
      } catch (cause) {
        // The next attempt opens the file afresh.
        close();
        if (!isAboutJournal(cause)) throw cause;
        const message = `The journal at ${join(folder, FILE)} cannot be used: ${describeCause(cause)}.`;
        return Effect.fail(new JournalUnavailable({ message, cause }));
      }
    }).pipe(Effect.retry({ ...WHILE_LOCKED, while: ({ cause }) => isSqliteError(cause, "busy") }));

  return Journal.of({ transact, sendsBegun: new Map() });
});

export const layer: Layer.Layer<Journal, never, Settings> = Layer.effect(Journal, make);

export const transact = <A>(work: (database: Database) => A): Effect.Effect<A, JournalUnavailable, Journal> =>
  Journal.use((journal) => journal.transact(work));

/** For a record of what has already happened, which no failure may turn into an error. It gives what went wrong. */
export const recordAfterwards = (
  work: (database: Database) => void,
): Effect.Effect<string | undefined, never, Journal> => {
  const report = (cause: unknown) =>
    Effect.as(Effect.logError(`An outcome was not recorded in the journal (${kindOf(cause)}).`), describeCause(cause));
  return transact(work).pipe(Effect.as(undefined), Effect.catch(report), Effect.catchDefect(report));
};
