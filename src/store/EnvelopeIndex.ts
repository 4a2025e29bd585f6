/** Finds and opens Mail's database, read-only. Free of Effect, so a worker thread can use it; see `faultOf` for throws. */
import { accessSync, constants, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Database, integer, openDatabase, type Statement, text } from "../platform/Sqlite.ts";
import { entriesOf, parsePropertyList } from "./PropertyList.ts";
import { StoreFault, unlessAbsent } from "./StoreFault.ts";

export interface EnvelopeIndex {
  /** The version folder, such as `~/Library/Mail/V10`. */
  readonly root: string;
  /** Changes when Mail rebuilds its database, and with it every row number. */
  readonly uuid: string;
  readonly database: Database;
  /** Whether this macOS has the column, given as `table.column`. */
  readonly has: (column: string) => boolean;
  /** Prepared once for each text. Run it to its end: an open cursor holds back Mail's checkpoints. */
  readonly statement: (sql: string) => Statement;
  /** Differs from its last value once Mail has committed anything. */
  readonly dataVersion: () => number;
  /** Whether the path now leads to another file, or to none. */
  readonly isReplaced: () => boolean;
  /** Runs several statements against one state of the database. */
  readonly snapshot: <A>(read: () => A) => A;
}

// What macOS 13 to 27 have in common. Column order and version numbers say nothing reliable.
const REQUIRED: Readonly<Record<string, string>> = {
  messages:
    "message_id global_message_id sender subject_prefix subject summary date_received mailbox flags read flagged deleted size conversation_id",
  mailboxes: "url source total_count deleted_count unread_count",
  subjects: "subject",
  summaries: "summary",
  addresses: "address comment",
  recipients: "message address type position",
  attachments: "message name",
  labels: "message_id mailbox_id",
  properties: "key value",
};

const CACHED_STATEMENTS = 200;

const databasePath = (root: string) => join(root, "MailData", "Envelope Index");

/** The live version folder of a library. Folders of earlier macOS versions can linger beside it. */
export const findStoreRoot = async (library: string): Promise<string> => {
  const mail = join(library, "Mail");
  const versions = (unlessAbsent(() => readdirSync(mail)) ?? [])
    .filter((name) => /^V\d+$/.test(name) && unlessAbsent(() => statSync(databasePath(join(mail, name)))))
    .toSorted((a, b) => Number(b.slice(1)) - Number(a.slice(1)));
  const [highest] = versions;
  if (highest === undefined) {
    throw new StoreFault("missing", `There is no Mail database under ${mail}. Has Mail been set up for this user?`);
  }
  const info = versions.length > 1 && unlessAbsent(() => readFileSync(join(mail, "PersistenceInfo.plist")));
  const lastUsed = info && entriesOf(await parsePropertyList(info))["LastUsedVersionDirectoryName"];
  return join(mail, versions.find((name) => name === lastUsed) ?? highest);
};

/** Never `immutable`, which would skip the write-ahead log and so lose the newest mail. */
export const openReadOnly = (path: string): Database => {
  // SQLite reports a denial only as "unable to open". Opening the file to find out would drop this process's locks.
  accessSync(path, constants.R_OK);
  const database = openDatabase(path, { readOnly: true });
  database.exec("PRAGMA busy_timeout = 3000; PRAGMA query_only = ON");
  return database;
};

const readColumns = (database: Database): ReadonlySet<string> => {
  const names = database.prepare("SELECT name FROM pragma_table_info(?)");
  const columns = new Set(
    [...Object.keys(REQUIRED), "message_global_data"].flatMap((table) =>
      names.all(table).map((row) => `${table}.${text(row["name"])}`),
    ),
  );
  const absent = Object.entries(REQUIRED)
    .flatMap(([table, needed]) => needed.split(" ").map((column) => `${table}.${column}`))
    .filter((column) => !columns.has(column));
  if (absent.length > 0) {
    throw new StoreFault(
      "unsupported",
      `Mail's database is not laid out as on macOS 13 to 27: it lacks ${absent.slice(0, 3).join(", ")}.`,
    );
  }
  return columns;
};

const statementCache = (database: Database) => {
  const statements = new Map<string, Statement>();
  return (sql: string): Statement => {
    const known = statements.get(sql);
    if (known !== undefined) return known;
    if (statements.size >= CACHED_STATEMENTS) statements.clear();
    const prepared = database.prepare(sql);
    statements.set(sql, prepared);
    return prepared;
  };
};

/** The caller closes `database`. */
export const openEnvelopeIndex = (root: string): EnvelopeIndex => {
  const path = databasePath(root);
  const { ino } = statSync(path);
  const database = openReadOnly(path);
  try {
    const columns = readColumns(database);
    const statement = statementCache(database);
    return {
      root,
      uuid: text(statement("SELECT value FROM properties WHERE key = 'UUID'").get()?.["value"]) || `inode-${ino}`,
      database,
      has: (column) => columns.has(column),
      statement,
      dataVersion: () => integer(statement("PRAGMA data_version").get()?.["data_version"]),
      isReplaced: () => statSync(path, { throwIfNoEntry: false })?.ino !== ino,
      snapshot: (read) => {
        statement("SAVEPOINT snapshot").run();
        try {
          return read();
        } finally {
          statement("RELEASE snapshot").run();
        }
      },
    };
  } catch (cause) {
    database.close();
    throw cause;
  }
};
