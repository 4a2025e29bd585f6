/** The servers that `Accounts4.sqlite` records for an account. Any of it may be absent, and iCloud's is on the parent. */
import { type Database, integer, type Row, text } from "../platform/Sqlite.ts";
import { archivedValues, familyOf, readAccountsDatabase } from "./AccountsDatabase.ts";

/** What is not known is empty, 0 or undefined. */
export interface ServerRecord {
  readonly host: string;
  readonly port: number;
  readonly login: string;
  readonly directTls?: boolean | undefined;
}

export interface ServerRecords {
  /** Such as `com.apple.account.IMAP`. */
  readonly type: string;
  readonly imap: ServerRecord;
  readonly smtp: ServerRecord;
}

const readTables = (database: Database) => ({
  accounts: database
    .prepare(
      `SELECT a.Z_PK, a.ZIDENTIFIER, a.ZUSERNAME, a.ZPARENTACCOUNT AS parent, t.ZIDENTIFIER AS type
       FROM ZACCOUNT a LEFT JOIN ZACCOUNTTYPE t ON t.Z_PK = a.ZACCOUNTTYPE`,
    )
    .all(),
  properties: database
    .prepare(
      `SELECT ZOWNER, ZKEY, ZVALUE FROM ZACCOUNTPROPERTY
       WHERE ZKEY IN ('Hostname', 'PortNumber', 'SSLIsDirect', 'SendingAccountIdentifier')`,
    )
    .all(),
});

/** Undefined for an account that is not there. Rejects when the file cannot be read. */
export const readServerRecords = async (library: string, accountId: string): Promise<ServerRecords | undefined> => {
  const { accounts, properties } = readAccountsDatabase(library, readTables);
  const withId = (id: unknown) =>
    accounts.find((row) => typeof id === "string" && text(row["ZIDENTIFIER"]).toLowerCase() === id.toLowerCase());

  const property = async (owners: ReadonlyArray<Row>, key: string) => {
    const [found] = owners.flatMap((owner) =>
      properties.filter((row) => integer(row["ZOWNER"]) === integer(owner["Z_PK"]) && row["ZKEY"] === key),
    );
    return (await archivedValues(found?.["ZVALUE"]))[0];
  };

  const server = async (owners: ReadonlyArray<Row>, family: ReadonlyArray<Row>): Promise<ServerRecord> => {
    const [host, port, direct] = await Promise.all(
      ["Hostname", "PortNumber", "SSLIsDirect"].map((key) => property(owners, key)),
    );
    return {
      host: typeof host === "string" ? host.trim() : "",
      port: typeof port === "number" ? port : 0,
      login: family.map((row) => text(row["ZUSERNAME"]).trim()).find(Boolean) ?? "",
      directTls: typeof direct === "boolean" ? direct : undefined,
    };
  };

  const account = withId(accountId);
  if (account === undefined) return undefined;
  const family = familyOf(accounts, account);
  const sending = familyOf(accounts, withId(await property(family, "SendingAccountIdentifier")));
  return {
    type: text(account["type"]),
    imap: await server(family, family),
    // Only its own row: a host on the parent is the IMAP server.
    smtp: await server(sending.slice(0, 1), sending),
  };
};
