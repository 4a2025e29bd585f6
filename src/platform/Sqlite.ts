/** The one place that chooses a SQLite binding: Node's own, or the same API from an addon. */
import { createRequire, isBuiltin } from "node:module";
import type { DatabaseSync, DatabaseSyncOptions, SQLInputValue, SQLOutputValue, StatementSync } from "node:sqlite";

export type Database = DatabaseSync;
export type Statement = StatementSync;
export type Parameter = SQLInputValue;
export type Row = Record<string, SQLOutputValue>;

type Binding = { readonly DatabaseSync: typeof DatabaseSync };

const ADDON = "@photostructure/sqlite";
const REMEDY = `Use Node 22.16 or a later 22, or 24 or later, or install the optional package ${ADDON}.`;

const load: (name: string) => Binding = createRequire(import.meta.url);

/** Node has no SQLite of its own, and the addon does not load. */
class SqliteMissing extends Error {}

const hasFts5 = ({ DatabaseSync }: Binding) => {
  const database = new DatabaseSync(":memory:");
  const answer = database.prepare("SELECT sqlite_compileoption_used('ENABLE_FTS5') AS used").get();
  database.close();
  return answer?.["used"] === 1;
};

/** Node's own came with 22.13, and gained the full-text search that the index needs with 22.16 and 24. */
const choose = () => {
  const own = isBuiltin("node:sqlite") ? load("node:sqlite") : undefined;
  if (own !== undefined && hasFts5(own)) return { binding: own, hasFullText: true };
  try {
    return { binding: load(ADDON), hasFullText: true };
  } catch (cause) {
    if (own !== undefined) return { binding: own, hasFullText: false };
    throw new SqliteMissing(`Node ${process.versions.node} has no SQLite. ${REMEDY}`, { cause });
  }
};

// One for all files: two copies of SQLite in a process would break each other's locks.
let chosen: ReturnType<typeof choose> | undefined;

/** Why no full-text index can be kept, if none can. Throws as `openDatabase` does. */
export const whyNoFullText = (): string | undefined =>
  (chosen ??= choose()).hasFullText
    ? undefined
    : `The SQLite of Node ${process.versions.node} has no full-text search (FTS5). ${REMEDY}`;

/** Throws SqliteMissing, or as SQLite does; callers turn that into their own tagged error. */
export const openDatabase = (path: string, options: DatabaseSyncOptions = {}): Database =>
  new (chosen ??= choose()).binding.DatabaseSync(path, options);

/** A column as text; NULL is empty. */
export const text = (value: SQLOutputValue | undefined): string =>
  value === null || value === undefined ? "" : String(value);

/** A column as a number; NULL is zero. */
export const integer = (value: SQLOutputValue | undefined): number => Number(value ?? 0);

const PRIMARY_CODES = { error: 1, busy: 5, corrupt: 11, misuse: 21, range: 25, notDatabase: 26 } as const;

export const isSqliteError = (cause: unknown, ...kinds: ReadonlyArray<keyof typeof PRIMARY_CODES>): boolean =>
  cause instanceof Error &&
  "errcode" in cause &&
  kinds.some((kind) => PRIMARY_CODES[kind] === (Number(cause.errcode) & 0xff));

/** A failure of SQLite or of its data, as opposed to a wrong use of it. */
export const isSqliteFault = (cause: unknown): boolean => {
  if (cause instanceof SqliteMissing) return true;
  if (!(cause instanceof Error && "code" in cause)) return false;
  return cause.code === "ERR_SQLITE_ERROR"
    ? !isSqliteError(cause, "misuse", "range")
    : cause.code === "ERR_OUT_OF_RANGE" && cause.message.includes("too large to be represented");
};
