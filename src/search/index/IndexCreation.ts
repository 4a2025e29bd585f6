/** Opens the index for writing, and makes a new one where there is none for this store. */
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ensurePrivateFile } from "../../platform/PrivateFiles.ts";
import { type Database, openDatabase } from "../../platform/Sqlite.ts";
import { discardCatalog } from "../catalog/SavedCatalog.ts";
import { hasIdentity, INDEX_FILE, SCHEMA, TABLES } from "./IndexFile.ts";

/** Also one of another format. A database goes after its log, which would otherwise be taken for the next one's. */
export const discardIndex = (folder: string): void => {
  const names = readdirSync(folder).filter((name) => /^words(?:-\d+)?\.sqlite/.test(name));
  for (const name of names.toSorted().toReversed()) rmSync(join(folder, name), { force: true });
  discardCatalog(folder);
};

const connect = (folder: string): Database => {
  const database = openDatabase(ensurePrivateFile(folder, INDEX_FILE));
  database.exec("PRAGMA busy_timeout = 3000");
  return database;
};

const create = (database: Database, identity: string): void => {
  database.exec(
    `PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; BEGIN; ${SCHEMA}`,
  );
  // Room for a whole batch, which is then written as one segment.
  for (const table of TABLES) {
    database.exec(`INSERT INTO ${table} (${table}, rank) VALUES ('hashsize', 32000000), ('automerge', 8)`);
  }
  database.prepare("INSERT INTO about VALUES (?)").run(identity);
  database.exec("COMMIT");
};

/** Starts afresh unless the file is this store's index. */
export const openForWriting = (folder: string, identity: string): Database => {
  let database = connect(folder);
  try {
    if (hasIdentity(database, identity)) return database;
    database.close();
    discardIndex(folder);
    database = connect(folder);
    create(database, identity);
    return database;
  } catch (cause) {
    if (database.isOpen) database.close();
    throw cause;
  }
};
