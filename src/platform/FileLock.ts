/** A lock across processes that dies with its holder: an open transaction on an empty SQLite file. */
import { ensurePrivateFile } from "./PrivateFiles.ts";
import { type Database, isSqliteError, openDatabase } from "./Sqlite.ts";

/** Undefined while another connection has it. Closing the result releases it. */
export const tryLock = (
  folder: string,
  name: string,
  mode: "IMMEDIATE" | "EXCLUSIVE" = "IMMEDIATE",
): Database | undefined => {
  const database = openDatabase(ensurePrivateFile(folder, name));
  try {
    database.exec(`PRAGMA busy_timeout = 0; PRAGMA journal_mode = MEMORY; BEGIN ${mode}`);
    return database;
  } catch (cause) {
    database.close();
    if (isSqliteError(cause, "busy")) return undefined;
    throw cause;
  }
};

/** Any number of connections can share a lock. Closing the result gives up this share. */
export const shareLock = (folder: string, name: string): Database => {
  const database = openDatabase(ensurePrivateFile(folder, name));
  try {
    // The wait is only for `isShared`, which lets go at once.
    database.exec("PRAGMA busy_timeout = 1000; BEGIN; SELECT count(*) FROM sqlite_master");
    return database;
  } catch (cause) {
    database.close();
    throw cause;
  }
};

export const isShared = (folder: string, name: string): boolean => {
  const database = tryLock(folder, name, "EXCLUSIVE");
  database?.close();
  return database === undefined;
};
