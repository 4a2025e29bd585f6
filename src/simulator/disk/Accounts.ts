/** `Accounts/Accounts4.sqlite`, the system's record of accounts. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { buildBinary, parseBinary, type PlistValue } from "plist";
import { type Row, text } from "../../platform/Sqlite.ts";
import { withFolder } from "./Files.ts";
import { connect } from "./Sql.ts";

export type AccountKind = "imap" | "gmail" | "icloud" | "exchange";

export interface Server {
  readonly host: string;
  readonly port: number;
  readonly tls: "direct" | "starttls" | "none";
  readonly login: string;
}

export interface Account {
  readonly id: string;
  readonly name: string;
  readonly kind: AccountKind;
  readonly login: string;
  readonly fullName: string;
  /** The default address, then the aliases. */
  readonly addresses: ReadonlyArray<string>;
  /** Exchange has neither. */
  readonly imap: Server | undefined;
  readonly smtp: Server | undefined;
}

/** What mailbox URLs say of an account. */
export interface AccountHint {
  readonly id: string;
  readonly kind: AccountKind;
}

const accountsFile = (library: string) => join(library, "Accounts", "Accounts4.sqlite");

const ICLOUD = "com.apple.account.AppleAccount";
const IMAP = "com.apple.account.IMAP";
const SMTP = "com.apple.account.SMTP";
// Gmail's and iCloud's mail accounts are nameless children of the account that the user signed in to.
const TYPES: Readonly<Record<AccountKind, { readonly own: string; readonly parent?: string }>> = {
  imap: { own: IMAP },
  gmail: { own: IMAP, parent: "com.apple.account.Google" },
  icloud: { own: IMAP, parent: ICLOUD },
  exchange: { own: "com.apple.account.Exchange" },
};

type Property = string | number | boolean | ReadonlyArray<string>;

/** A value as NSKeyedArchiver writes it. */
const archive = (value: Property): Uint8Array =>
  buildBinary({
    $version: 100000,
    $archiver: "NSKeyedArchiver",
    $top: { root: { UID: 1 } },
    $objects:
      typeof value !== "object"
        ? ["$null", value]
        : [
            "$null",
            { "NS.objects": value.map((_, index) => ({ UID: index + 2 })), $class: { UID: value.length + 2 } },
            ...value,
            { $classname: "NSArray", $classes: ["NSArray", "NSObject"] },
          ],
  });

/** A dictionary's entry, or undefined for any other property list value. */
export const plistEntry = (value: PlistValue | undefined, key: string): PlistValue | undefined =>
  typeof value === "object" && value !== null ? new Map<string, PlistValue>(Object.entries(value)).get(key) : undefined;

const archivedValues = (blob: Uint8Array): ReadonlyArray<PlistValue> => {
  const objects = plistEntry(parseBinary(blob), "$objects");
  return Array.isArray(objects) ? objects.slice(1) : [];
};

const serverProperties = ({ host, port, tls }: Server) => ({
  Hostname: host,
  PortNumber: port,
  SSLEnabled: tls !== "none",
  SSLIsDirect: tls === "direct",
});

export const writeAccounts = (library: string, accounts: ReadonlyArray<Account>): void => {
  const sql = connect(withFolder(accountsFile(library)));
  sql.transaction(() => {
    sql.exec(`
      CREATE TABLE ZACCOUNTTYPE (Z_PK INTEGER PRIMARY KEY, ZIDENTIFIER VARCHAR);
      CREATE TABLE ZACCOUNT (Z_PK INTEGER PRIMARY KEY, ZACTIVE INTEGER DEFAULT 1, ZACCOUNTTYPE INTEGER,
        ZPARENTACCOUNT INTEGER, ZACCOUNTDESCRIPTION VARCHAR, ZIDENTIFIER VARCHAR, ZUSERNAME VARCHAR);
      CREATE TABLE ZACCOUNTPROPERTY (Z_PK INTEGER PRIMARY KEY, ZOWNER INTEGER, ZKEY VARCHAR, ZVALUE BLOB);`);
    const typeKey = (type: string) =>
      sql.get("SELECT Z_PK FROM ZACCOUNTTYPE WHERE ZIDENTIFIER = ?", type)?.["Z_PK"] ??
      sql.insert("ZACCOUNTTYPE", { ZIDENTIFIER: type });
    const add = (id: string, type: string, columns: Row) =>
      sql.insert("ZACCOUNT", { ZIDENTIFIER: id, ZACCOUNTTYPE: typeKey(type), ...columns });

    const describe = (owner: number, properties: Readonly<Record<string, Property | undefined>>) => {
      for (const [key, value] of Object.entries(properties))
        if (value !== undefined && value !== "")
          sql.insert("ZACCOUNTPROPERTY", { ZOWNER: owner, ZKEY: key, ZVALUE: archive(value) });
    };

    for (const { id, kind, name, login, fullName, addresses, imap, smtp } of accounts) {
      const named = { ZACCOUNTDESCRIPTION: name, ZUSERNAME: login };
      const parentType = TYPES[kind].parent;
      const parent = parentType === undefined ? null : add(crypto.randomUUID().toUpperCase(), parentType, named);
      const owner = add(id, TYPES[kind].own, parent === null ? named : { ZPARENTACCOUNT: parent });
      describe(owner, { IdentityEmailAddress: addresses[0], EmailAddresses: addresses, FullUserName: fullName });
      if (imap) describe(kind === "icloud" ? (parent ?? owner) : owner, serverProperties(imap));
      if (smtp === undefined) continue;
      const smtpId = crypto.randomUUID().toUpperCase();
      describe(add(smtpId, SMTP, { ZPARENTACCOUNT: parent, ZUSERNAME: smtp.login }), serverProperties(smtp));
      describe(owner, { SendingAccountIdentifier: smtpId });
    }
  });
  sql.close();
};

/** The rows that mailbox URLs name, in the order they were added. Types and properties may be absent. */
export const readAccounts = (library: string, hints: ReadonlyArray<AccountHint>): ReadonlyArray<Account> => {
  if (!existsSync(accountsFile(library))) return [];
  const sql = connect(accountsFile(library));
  const rowsOf = (table: string, columns: ReadonlyArray<string>) => {
    const present = sql.columns(table).filter((column) => columns.includes(column));
    return present.length === 0 ? [] : sql.all(`SELECT ${present.join()} FROM ${table} ORDER BY rowid`);
  };
  const rows = rowsOf("ZACCOUNT", [
    "Z_PK",
    "ZIDENTIFIER",
    "ZPARENTACCOUNT",
    "ZACCOUNTTYPE",
    "ZACCOUNTDESCRIPTION",
    "ZUSERNAME",
  ]);
  const properties = rowsOf("ZACCOUNTPROPERTY", ["ZOWNER", "ZKEY", "ZVALUE"]);
  const iCloudType = rowsOf("ZACCOUNTTYPE", ["Z_PK", "ZIDENTIFIER"]).find((type) => type["ZIDENTIFIER"] === ICLOUD);
  sql.close();

  /** What the rows say, the first one winning. */
  const reader = (family: ReadonlyArray<Row>) => {
    const column = (name: string) => family.map((member) => text(member[name]).trim()).find(Boolean) ?? "";
    const values = (key: string) =>
      properties.flatMap(({ ZOWNER, ZKEY, ZVALUE }) =>
        ZKEY === key && ZVALUE instanceof Uint8Array && family.some((member) => member["Z_PK"] === ZOWNER)
          ? archivedValues(ZVALUE)
          : [],
      );
    const property = (key: string) => values(key).filter((value) => typeof value === "string");
    const [host] = property("Hostname");
    const tls = values("SSLIsDirect")[0] ? "direct" : values("SSLEnabled")[0] ? "starttls" : "none";
    const login = column("ZUSERNAME");
    const server: Server | undefined =
      host === undefined ? undefined : { host, port: Number(values("PortNumber")[0] ?? 0), tls, login };
    return { column, property, login, server };
  };

  return rows.flatMap((row) => {
    const hint = hints.find(({ id }) => id === row["ZIDENTIFIER"]);
    if (hint === undefined) return [];
    const family = [row, ...rows.filter((other) => other["Z_PK"] === row["ZPARENTACCOUNT"])];
    const { column, property, login, server } = reader(family);
    const [smtpId] = property("SendingAccountIdentifier");
    const listed = [...property("IdentityEmailAddress"), ...property("EmailAddresses")].filter((it) =>
      it.includes("@"),
    );
    const isICloud = iCloudType !== undefined && family.some((member) => member["ZACCOUNTTYPE"] === iCloudType["Z_PK"]);
    return {
      id: hint.id,
      kind: isICloud ? "icloud" : hint.kind,
      name: column("ZACCOUNTDESCRIPTION") || login,
      login,
      fullName: property("FullUserName")[0] ?? "",
      addresses: listed.length > 0 ? [...new Set(listed)] : [login].filter(Boolean),
      imap: server,
      smtp: reader(rows.filter((other) => other["ZIDENTIFIER"] === smtpId)).server,
    };
  });
};
