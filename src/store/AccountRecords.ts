/** The name and addresses that `Accounts4.sqlite` records for each account. */
import { type Database, integer, type Row, text } from "../platform/Sqlite.ts";
import { archivedValues, familyOf, readAccountsDatabase } from "./AccountsDatabase.ts";

export interface AccountRecord {
  readonly name: string;
  readonly fullName: string;
  readonly addresses: ReadonlyArray<string>;
  /** Whether `addresses` is Mail's whole list, aliases included. */
  readonly listsAliases: boolean;
}

const ALIAS_KEYS = ["EmailAddresses", "EmailAliases"];
const ADDRESS_KEYS = ["IdentityEmailAddress", ...ALIAS_KEYS];
const NAME_KEYS = ["IdentityDisplayName", "FullUserName", "ACPropertyFullName"];

const isAddress = (value: string) => /^[^\s@<>]+@[^\s@<>]+$/.test(value);

const archivedStrings = async (value: Row[string] | undefined): Promise<ReadonlyArray<string>> =>
  (await archivedValues(value)).flatMap((object) => (typeof object === "string" ? object.trim() : []));

const readTables = (database: Database) => {
  const has = (table: string, column: string) =>
    database.prepare("SELECT 1 FROM pragma_table_info(?) WHERE name = ?").get(table, column) !== undefined;
  const parent = has("ZACCOUNT", "ZPARENTACCOUNT") ? "ZPARENTACCOUNT" : "NULL";
  return {
    accounts: database
      .prepare(`SELECT Z_PK, ZIDENTIFIER, ZACCOUNTDESCRIPTION, ZUSERNAME, ${parent} AS parent FROM ZACCOUNT`)
      .all(),
    properties: has("ZACCOUNTPROPERTY", "ZVALUE")
      ? database
          .prepare("SELECT ZOWNER, ZKEY, ZVALUE FROM ZACCOUNTPROPERTY WHERE ZKEY IN (SELECT value FROM json_each(?))")
          .all(JSON.stringify([...ADDRESS_KEYS, ...NAME_KEYS]))
      : [],
  };
};

/** By lower-case account id. Rejects when the file cannot be read. */
export const readAccountRecords = async (library: string): Promise<ReadonlyMap<string, AccountRecord>> => {
  const tables = readAccountsDatabase(library, readTables);
  const properties = new Map<string, ReadonlyArray<string>>();
  for (const row of tables.properties) {
    properties.set(`${integer(row["ZOWNER"])} ${text(row["ZKEY"])}`, await archivedStrings(row["ZVALUE"]));
  }

  const record = (account: Row): AccountRecord => {
    const family = familyOf(tables.accounts, account);
    const column = (name: string) => family.map((row) => text(row[name]).trim()).find(Boolean) ?? "";
    const values = (keys: ReadonlyArray<string>) =>
      family
        .map((row) => keys.flatMap((key) => properties.get(`${integer(row["Z_PK"])} ${key}`) ?? []))
        .find((found) => found.length > 0) ?? [];
    const recorded = values(ADDRESS_KEYS).filter(isAddress);
    return {
      name: column("ZACCOUNTDESCRIPTION"),
      fullName: values(NAME_KEYS)[0] ?? "",
      // The login is the last resort: for iCloud it is the Apple ID, which can be another account's address.
      addresses: recorded.length > 0 ? recorded : [column("ZUSERNAME")].filter(isAddress),
      listsAliases: values(ALIAS_KEYS).some(isAddress),
    };
  };
  return new Map(tables.accounts.map((account) => [text(account["ZIDENTIFIER"]).toLowerCase(), record(account)]));
};
