/** The `mailboxes` table, read as accounts, paths and roles. */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "plist";
import { integer, text } from "../../platform/Sqlite.ts";
import type { AccountHint } from "./Accounts.ts";
import { privatePath, readOwnJson, replaceFile, writeFile } from "./Files.ts";
import { isGmailFolder, readRoleCache, type Role, roleByName, writeRoleCache } from "./Roles.ts";
import type { Sql } from "./Sql.ts";

export interface Mailbox {
  readonly id: number;
  readonly scheme: string;
  readonly accountId: string;
  /** Decomposed (NFD), as Mail stores names. */
  readonly path: ReadonlyArray<string>;
  /** For a Gmail label, the id of the mailbox that holds its rows. */
  readonly source: number | undefined;
  readonly role: Role | undefined;
  /** The `.mbox` folder. */
  readonly folder: string;
}

export interface NewMailbox {
  readonly path: string | ReadonlyArray<string>;
  /** By default, what the name suggests, unless the account already has that role. */
  readonly role?: Role;
  /** False plays an IMAP server that announces no role: Mail knows it, but `.mboxCache.plist` does not show it. */
  readonly announced?: boolean;
}

export const splitPath = (path: NewMailbox["path"]): ReadonlyArray<string> =>
  (typeof path === "string" ? path.split("/") : path).map((name) => name.normalize("NFD"));

export const samePath = (left: ReadonlyArray<string>, right: ReadonlyArray<string>): boolean =>
  left.length === right.length && left.every((name, index) => name.normalize("NFD") === right[index]?.normalize("NFD"));

const urlOf = ({ scheme, accountId, path }: Pick<Mailbox, "scheme" | "accountId" | "path">) =>
  `${scheme}://${accountId}/${path.map(encodeURIComponent).join("/")}`;

export const writeUidValidity = ({ folder }: Mailbox, validity: number): void =>
  writeFile(join(folder, "Info.plist"), build({ UIDVALIDITY: validity }));

export type Mailboxes = ReturnType<typeof openMailboxes>;

export const openMailboxes = (sql: Sql, library: string, versionFolder: string) => {
  // Real Mail learns roles from the server. These are the ones that the simulator was told, by mailbox id.
  const rolesFile = privatePath(library, "roles.json");
  const told = readOwnJson<Record<number, { role?: Role | undefined; announced: boolean }>>(rolesFile) ?? {};
  const caches = new Map<string, ReturnType<typeof readRoleCache>>();
  const all: Array<Mailbox> = [];

  const of = (accountId: string) => all.filter((mailbox) => mailbox.accountId === accountId);
  const withRole = (accountId: string, role: Role) => of(accountId).find((mailbox) => mailbox.role === role);
  const freeRoleByName = (accountId: string, path: ReadonlyArray<string>) => {
    const role = roleByName(path);
    return role && withRole(accountId, role) === undefined ? role : undefined;
  };
  const announcedRole = (accountId: string, path: ReadonlyArray<string>) => {
    const cache = caches.get(accountId) ?? readRoleCache(join(versionFolder, accountId));
    caches.set(accountId, cache);
    return cache(path);
  };
  const folderOf = (accountId: string, path: ReadonlyArray<string>) =>
    join(versionFolder, accountId, ...path.map((name) => `${name}.mbox`));

  const reload = () => {
    all.length = 0;
    for (const row of sql.all("SELECT ROWID AS id, url, source FROM mailboxes ORDER BY ROWID")) {
      const [scheme = "", , accountId = "", ...parts] = text(row["url"]).split("/");
      const path = parts.map(decodeURIComponent);
      const id = integer(row["id"]);
      const role = id in told ? told[id]?.role : announcedRole(accountId, path);
      const source = integer(row["source"]) || undefined;
      all.push({ id, scheme: scheme.slice(0, -1), accountId, path, source, role, folder: folderOf(accountId, path) });
    }
    for (const [index, mailbox] of all.entries())
      if (mailbox.role === undefined && !(mailbox.id in told))
        all[index] = { ...mailbox, role: freeRoleByName(mailbox.accountId, mailbox.path) };
  };
  reload();

  /** On Gmail, the mailbox that holds the rows of every label. */
  const allMail = (accountId: string) =>
    of(accountId).find(({ id, role }) => role === "all" || all.some(({ source }) => source === id));

  const add = (scheme: string, accountId: string, spec: NewMailbox): Mailbox => {
    const path = splitPath(spec.path);
    const existing = of(accountId).find((mailbox) => samePath(mailbox.path, path));
    if (existing !== undefined) return existing;
    const parent = path.slice(0, -1);
    if (parent.length > 0 && !isGmailFolder(parent.join("/"))) add(scheme, accountId, { path: parent });

    const role = spec.role ?? freeRoleByName(accountId, path);
    // Gmail keeps Trash and Spam out of All Mail, so they hold rows of their own.
    const source = role === "trash" || role === "junk" ? undefined : allMail(accountId)?.id;
    const id = sql.insert("mailboxes", { url: urlOf({ scheme, accountId, path }), source: source ?? null });
    const mailbox = { id, scheme, accountId, path, source, role, folder: folderOf(accountId, path) };
    all.push(mailbox);
    told[id] = { role, announced: spec.announced ?? true };
    mkdirSync(mailbox.folder, { recursive: true });
    return mailbox;
  };

  return {
    all,
    of,
    withRole,
    allMail,
    byId: (id: number): Mailbox => {
      if (!all.some((mailbox) => mailbox.id === id)) reload();
      const found = all.find((mailbox) => mailbox.id === id);
      if (found === undefined) throw new Error(`The store has no mailbox ${id}.`);
      return found;
    },
    /** Adds the mailboxes and their missing parents. */
    add: (scheme: string, accountId: string, specs: ReadonlyArray<NewMailbox>): void => {
      for (const spec of specs) add(scheme, accountId, spec);
      replaceFile(rolesFile, JSON.stringify(told));
      if (scheme !== "imap") return;
      const announced = of(accountId).map((it) => (told[it.id]?.announced === false ? { ...it, role: undefined } : it));
      writeRoleCache(join(versionFolder, accountId), announced);
    },
    accountHints: (): ReadonlyArray<AccountHint> =>
      all
        .filter(({ scheme }) => scheme !== "local")
        .map(({ accountId: id, scheme }) => ({
          id,
          kind: scheme === "ews" ? "exchange" : allMail(id) ? "gmail" : "imap",
        })),
  };
};
