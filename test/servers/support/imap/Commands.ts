/** One client's conversation with the fake IMAP server: each command, and the lines that answer it. */
import type { Folder, Folders } from "./Folders.ts";
import type { Provider } from "./Providers.ts";
import { fetchItem, type Row, searchTest } from "./Queries.ts";
import { decodeName, encodeName, inSet, quoted, Rejection, type Token } from "./Syntax.ts";

const UID_VALIDITY = 7;
const FLAGS = "\\Answered \\Flagged \\Draft \\Deleted \\Seen";

export interface Host {
  readonly provider: Provider;
  readonly folders: Folders;
  readonly password: string;
}

const strings = (token: Token | undefined) => [token ?? []].flat().map(String);

export const converse = (host: Host, isEncrypted: () => boolean) => {
  const { provider, folders } = host;
  const { prefix = "", delimiter = "/" } = provider;
  let isLoggedIn = false;
  let isIdentified = false;
  let selected: { folder: Folder; readOnly: boolean; uids: Array<number> } | undefined;
  let lines: Array<string> = [];

  const capabilities = () =>
    `IMAP4rev1 ID NAMESPACE ${isEncrypted() ? provider.capabilities : "STARTTLS LOGINDISABLED"}`.trim();
  const needs = (capability: string) => {
    if (!capabilities().split(" ").includes(capability)) throw new Rejection("BAD Unknown command");
  };
  const existing = (name: Token | undefined) => {
    const folder = folders.find(decodeName(name));
    if (folder === undefined) throw new Rejection("NO [TRYCREATE] No such mailbox");
    return folder;
  };
  const open = (toWrite = false) => {
    if (selected === undefined) throw new Rejection("BAD No mailbox selected");
    if (toWrite && selected.readOnly) throw new Rejection("NO Mailbox is read-only");
    return selected;
  };
  const allRows = (): Array<Row> => {
    const { folder, uids } = open();
    return uids.flatMap((uid, at) =>
      folder.byUid.has(uid) ? { sequence: at + 1, uid, mail: folder.byUid.get(uid)! } : [],
    );
  };
  const rowsIn = (set: Token | undefined, byUid: boolean) => {
    const has = inSet(set, byUid ? (open().uids.at(-1) ?? 0) : open().uids.length);
    return allRows().filter(({ uid, sequence }) => has(byUid ? uid : sequence));
  };
  const report = (row: Row, items: ReadonlyArray<string>) => {
    const { folder, readOnly } = open();
    lines.push(
      `* ${row.sequence} FETCH (${items.map((item) => fetchItem(item, row, folder, folders, readOnly)).join(" ")})`,
    );
  };
  const uidCode = (code: string) => (provider.capabilities.includes("UIDPLUS") ? `[${code}] ` : "");

  /** A client learns of other changes only at the end of a command, and cannot address new mail before that. */
  const announceChanges = () => {
    if (selected === undefined) return;
    const { folder, uids } = selected;
    for (let at = uids.length; at > 0; at--) if (!folder.byUid.has(uids[at - 1]!)) lines.push(`* ${at} EXPUNGE`);
    selected.uids = [...folder.byUid.keys()].toSorted((a, b) => a - b);
    if ((selected.uids.at(-1) ?? 0) > (uids.at(-1) ?? 0)) lines.push(`* ${selected.uids.length} EXISTS`);
  };

  const select = (name: Token | undefined, readOnly: boolean) => {
    selected = undefined;
    if (provider.wantsId && !isIdentified) throw new Rejection("NO SELECT Unsafe Login. Please contact support");
    const folder = existing(name);
    selected = { folder, readOnly, uids: [...folder.byUid.keys()].toSorted((a, b) => a - b) };
    lines.push(
      `* FLAGS (${FLAGS})`,
      `* OK [PERMANENTFLAGS (${readOnly ? "" : `${FLAGS} \\*`})] Flags`,
      `* ${selected.uids.length} EXISTS`,
      `* OK [UIDVALIDITY ${UID_VALIDITY}] Valid`,
      `* OK [UIDNEXT ${folder.uidNext}] Next`,
    );
    return readOnly ? "[READ-ONLY] " : "[READ-WRITE] ";
  };

  const list = (verb: string, pattern: string) => {
    if (pattern === "") return void lines.push(`* ${verb} (\\Noselect) ${quoted(delimiter)} ""`);
    for (const { path, use } of folders.byPath.values()) {
      if (pattern.endsWith("*") ? path.startsWith(pattern.slice(0, -1)) : path === pattern) {
        lines.push(`* ${verb} (${use}) ${quoted(delimiter)} ${encodeName(path)}`);
      }
    }
  };

  const store = ([set, action, values]: ReadonlyArray<Token>, byUid: boolean) => {
    const { folder } = open(true);
    const [, sign, item, silent] = /^([+-])(FLAGS|X-GM-LABELS)(\.SILENT)?$/.exec(String(action)) ?? [];
    if (item === undefined) throw new Rejection("BAD The fake server only adds and removes");
    if (item === "X-GM-LABELS") needs("X-GM-EXT-1");
    for (const row of rowsIn(set, byUid)) {
      for (const value of strings(values)) {
        if (item === "X-GM-LABELS") {
          const label = folders.forLabel(decodeName(value));
          if (sign === "+") folders.file(row.mail, label);
          // Gmail accepts the removal of the selected folder's own label, and does nothing.
          else if (label !== folder && label !== folders.allMail) label.drop(row.mail);
        } else if (value === "\\Deleted") folder.doomed[sign === "+" ? "add" : "delete"](row.mail);
        else row.mail.flags[sign === "+" ? "add" : "delete"](value);
      }
      if (!silent) report(row, ["UID", item]);
    }
  };

  const copy = ([set, name]: ReadonlyArray<Token>, byUid: boolean, isMove: boolean) => {
    const [{ folder }, target, rows] = [open(isMove), existing(name), rowsIn(set, byUid)];
    const copies = rows.map(({ mail }) => folders.copy(mail, target));
    if (isMove && folder !== folders.allMail) for (const { mail } of rows) folder.drop(mail);
    return rows.length === 0
      ? ""
      : uidCode(`COPYUID ${UID_VALIDITY} ${rows.map(({ uid }) => uid).join()} ${copies.join()}`);
  };

  const append = ([name, ...rest]: ReadonlyArray<Token>) => {
    const raw = Buffer.from(String(rest.pop()), "latin1");
    const date = rest.find((token) => typeof token === "string");
    const mail = folders.newMail(raw, strings(rest.find(Array.isArray)), date ? new Date(date) : new Date());
    return uidCode(`APPENDUID ${UID_VALIDITY} ${folders.file(mail, existing(name))}`);
  };

  const beforeLogin = (verb: string, args: ReadonlyArray<Token>): boolean => {
    if (verb === "CAPABILITY") lines.push(`* CAPABILITY ${capabilities()}`);
    else if (verb === "LOGOUT") lines.push("* BYE Logging out");
    else if (verb === "STARTTLS") needs("STARTTLS");
    else if (verb === "ID") {
      isIdentified = isLoggedIn;
      lines.push('* ID ("name" "Fake" "vendor" "Tests")');
    } else if (verb === "LOGIN") {
      isLoggedIn = isEncrypted() && Buffer.from(String(args[1]), "latin1").toString() === host.password;
      // It quotes what it refuses, as a careless server might.
      if (!isLoggedIn) throw new Rejection(`NO [AUTHENTICATIONFAILED] Invalid credentials ${String(args[1])}`);
    } else return verb === "NOOP";
    return true;
  };

  /** Gives the response code, if any. */
  const perform = (verb: string, args: ReadonlyArray<Token>, byUid: boolean): string | void => {
    if (beforeLogin(verb, args)) return;
    if (!isLoggedIn) throw new Rejection("BAD Log in first");
    switch (verb) {
      case "NAMESPACE":
        return void lines.push(`* NAMESPACE ((${quoted(prefix)} ${quoted(delimiter)})) NIL NIL`);
      case "LIST":
      case "LSUB":
        return list(verb, decodeName(args[1]));
      case "SELECT":
      case "EXAMINE":
        return select(args[0], verb === "EXAMINE");
      case "CREATE":
        if (folders.find(decodeName(args[0]))) throw new Rejection("NO [ALREADYEXISTS] Mailbox exists");
        return void folders.create(decodeName(args[0]));
      case "SUBSCRIBE":
        return void existing(args[0]);
      case "APPEND":
        return append(args);
      case "FETCH":
        return rowsIn(args[0], byUid).forEach((row) => report(row, strings(args[1])));
      case "SEARCH": {
        const found = allRows().filter(searchTest(args));
        return void lines.push(["* SEARCH", ...found.map((row) => (byUid ? row.uid : row.sequence))].join(" "));
      }
      case "STORE":
        return store(args, byUid);
      case "COPY":
        return copy(args, byUid, false);
      case "MOVE":
        needs("MOVE");
        return copy(args, byUid, true);
      case "EXPUNGE": {
        if (byUid) needs("UIDPLUS");
        const { folder } = open(true);
        const rows = (byUid ? rowsIn(args[0], true) : allRows()).filter(({ mail }) => folder.doomed.has(mail));
        return rows.forEach(({ mail }) => folders.expunge(mail, folder));
      }
      default:
        throw new Rejection(`BAD The fake server has no command ${verb}`);
    }
  };

  /** The whole answer to a command, given without its tag. */
  const answer = (tag: string, tokens: ReadonlyArray<Token>): string => {
    const byUid = tokens[0] === "UID";
    const [verb, ...args] = tokens.slice(Number(byUid));
    lines = [];
    try {
      const code = perform(String(verb), args, byUid) ?? "";
      if (byUid || !/^(FETCH|STORE|SEARCH)$/.test(String(verb))) announceChanges();
      lines.push(`${tag} OK ${code}Done`);
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      lines.push(`${tag} ${error.message}`);
    }
    return `${lines.join("\r\n")}\r\n`;
  };

  return { answer, greeting: `* OK [CAPABILITY ${capabilities()}] Ready\r\n` };
};
