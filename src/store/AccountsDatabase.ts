/** macOS's `Accounts4.sqlite`, read-only: its file, its archived values and how its accounts nest. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { type Database, type Row } from "../platform/Sqlite.ts";
import { openReadOnly } from "./EnvelopeIndex.ts";
import { entriesOf, parsePropertyList, type PlistValue } from "./PropertyList.ts";

const accountsPath = (library: string) => join(library, "Accounts", "Accounts4.sqlite");

/** Changes whenever the accounts may have. */
export const accountsStamp = (library: string): string => {
  const path = accountsPath(library);
  try {
    return [path, `${path}-wal`].map((file) => statSync(file, { throwIfNoEntry: false })?.ctimeMs).join();
  } catch {
    // Reading the accounts meets the same failure, and reports it.
    return "";
  }
};

/** Throws when the file cannot be read. */
export const readAccountsDatabase = <A>(library: string, read: (database: Database) => A): A => {
  const database = openReadOnly(accountsPath(library));
  try {
    return read(database);
  } finally {
    database.close();
  }
};

/** An account's row and then its parent's, to which a mail account often leaves a fact. */
export const familyOf = (accounts: ReadonlyArray<Row>, account: Row | undefined): ReadonlyArray<Row> =>
  account === undefined ? [] : [account, ...accounts.filter((other) => other["Z_PK"] === account["parent"])];

/** The parts of a value that NSKeyedArchiver wrote, which keeps them all in one flat list. */
export const archivedValues = async (value: Row[string] | undefined): Promise<ReadonlyArray<PlistValue>> => {
  if (!(value instanceof Uint8Array)) return [];
  const objects = entriesOf(await parsePropertyList(value))["$objects"];
  return (Array.isArray(objects) ? objects : [])
    .map((object) => entriesOf(object)["NS.string"] ?? object)
    .filter((object) => object !== "$null");
};
