/** Builds the directory from Mail's mailbox rows and the files around them, reading each again only once it changes. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { addressKey } from "../domain/Address.ts";
import { type Account, type Directory, type Mailbox, mailboxKey, ON_MY_MAC, type Role } from "../domain/Mail.ts";
import { assignRoles } from "../domain/Roles.ts";
import { type AccountRecord, readAccountRecords } from "./AccountRecords.ts";
import { readAnnouncedRoles } from "./AnnouncedRoles.ts";
import type { EnvelopeIndex } from "./EnvelopeIndex.ts";
import { type MailboxRow, readMailboxRows } from "./MailboxRows.ts";
import { completeFromSent } from "./SentIdentity.ts";
import { faultOf, isExpected } from "./StoreFault.ts";

export interface StoreDirectory {
  /** The same object until an account, a mailbox or a count changes. */
  readonly directory: Directory;
  /** By `mailboxKey`. Undefined for a mailbox that has no row, which means that it is empty. */
  readonly rowOf: (mailbox: Mailbox) => MailboxRow | undefined;
  /** Every mailbox row by its ROWID, those of hidden accounts included. */
  readonly mailboxRows: ReadonlyMap<number, MailboxRow>;
  /** What could not be read, and what stands in for it. */
  readonly warnings: ReadonlyArray<string>;
}

/** Remembers the latest value under each name, for as long as its stamp stays the same. */
const stamped = <A>() => {
  const known = new Map<string, { readonly stamp: string; readonly value: A }>();
  return (name: string, stamp: string, compute: () => A): A => {
    const entry = known.get(name);
    if (entry?.stamp === stamp) return entry.value;
    const value = compute();
    known.set(name, { stamp, value });
    return value;
  };
};

const distinctAddresses = (addresses: ReadonlyArray<string>) =>
  addresses.filter((address, at) => addresses.findIndex((other) => addressKey(other) === addressKey(address)) === at);

const UNRECORDED: AccountRecord = { name: "", fullName: "", addresses: [], listsAliases: false };

/** The loader takes the current `accountsStamp`. */
export const makeDirectoryLoader = (index: EnvelopeIndex, library: string) => {
  const records = stamped<ReturnType<typeof readAccountRecords>>();
  const announcements = stamped<ReturnType<typeof readAnnouncedRoles>>();
  const roles = stamped<ReadonlyMap<string, Role>>();
  const accounts = stamped<Account>();
  const results = stamped<StoreDirectory>();

  const describeAccount = (id: string, record: AccountRecord, sent: MailboxRow | undefined, usesLabels: boolean) =>
    accounts(id, JSON.stringify([record, sent, usesLabels]), () => {
      const { addresses, fullName } =
        sent === undefined || record.listsAliases ? record : completeFromSent(index, sent, record);
      const name = record.name || (addresses[0] ?? id);
      return { id, name, addresses: distinctAddresses(addresses), fullName, usesLabels };
    });

  return async (accountsStamp: string): Promise<StoreDirectory> => {
    const warnings = new Set<string>();
    const orWarn = <K, V>(reading: Promise<ReadonlyMap<K, V>>, consequence: string) =>
      reading.catch((cause: unknown) => {
        if (!isExpected(cause)) throw cause;
        warnings.add(`${consequence} ${faultOf(cause).message}`);
        return new Map<K, V>();
      });
    const recorded = await orWarn(
      records("", accountsStamp, () => readAccountRecords(library)),
      "Accounts are named after their addresses in Sent.",
    );

    const rows = readMailboxRows(index);
    const ids = [...new Set(rows.map((row) => row.accountId))].toSorted(
      (a, b) => Number(a === ON_MY_MAC.id) - Number(b === ON_MY_MAC.id),
    );
    const listed = new Map<string, { readonly mailbox: Mailbox; readonly row: MailboxRow }>();
    for (const id of ids) {
      const own = rows.filter((row) => row.accountId === id);
      const paths = own.map((row) => row.path);
      const cacheFile = join(index.root, id, ".mboxCache.plist");
      const cacheStamp = String(statSync(cacheFile, { throwIfNoEntry: false })?.ctimeMs);
      const announced = await orWarn(
        announcements(id, cacheStamp, () => readAnnouncedRoles(cacheFile)),
        "Mailbox roles are taken from their names.",
      );
      const roleOf = roles(id, JSON.stringify([cacheStamp, paths]), () => assignRoles(paths, announced));
      const sent = own.find((row) => roleOf.get(row.path) === "sent");
      const usesLabels = own.some((row) => row.source !== undefined);
      const record = recorded.get(id.toLowerCase()) ?? UNRECORDED;
      const account = id === ON_MY_MAC.id ? ON_MY_MAC : describeAccount(id, record, sent, usesLabels);
      for (const row of own) {
        const mailbox = { account, path: row.path, role: roleOf.get(row.path), total: row.total, unread: row.unread };
        // Two rows can spell one path differently; the one that Mail left behind is the emptier.
        const rival = listed.get(mailboxKey(mailbox));
        if (rival === undefined || rival.row.total <= row.total) listed.set(mailboxKey(mailbox), { mailbox, row });
      }
    }

    const mailboxes = [...listed.values()].map(({ mailbox }) => mailbox);
    return results("", JSON.stringify([mailboxes, rows, ...warnings]), () => {
      const byObject = new Map([...listed.values()].map(({ mailbox, row }) => [mailbox, row]));
      return {
        directory: { accounts: [...new Set(mailboxes.map(({ account }) => account))], mailboxes },
        rowOf: (mailbox) => byObject.get(mailbox) ?? listed.get(mailboxKey(mailbox))?.row,
        mailboxRows: new Map(rows.map((row) => [row.rowId, row])),
        warnings: [...warnings],
      };
    });
  };
};
