/** What the fake server's FETCH gives and its SEARCH matches. An item or key that is not here is refused. */
import { type Folder, type Folders, labelOf, type Mail } from "./Folders.ts";
import {
  encodeName,
  headerBlock,
  headerFields,
  headerValues,
  inSet,
  internalDate,
  literal,
  Rejection,
  type Token,
} from "./Syntax.ts";

export interface Row {
  readonly sequence: number;
  readonly uid: number;
  readonly mail: Mail;
}

export const flagsOf = (mail: Mail, folder: Folder) => [
  ...mail.flags,
  ...(folder.doomed.has(mail) ? ["\\Deleted"] : []),
];

const section = (item: string, mail: Mail, readOnly: boolean): string => {
  const [, peek, name, start, length] = /^BODY(\.PEEK)?\[(.*)\](?:<(\d+)\.(\d+)>)?$/.exec(item) ?? [];
  const fields = /^HEADER\.FIELDS \((.*)\)$/.exec(name ?? "")?.[1];
  let text: string;
  if (name === "") text = mail.raw.toString("latin1");
  else if (name === "HEADER") text = headerBlock(mail.raw);
  else if (fields !== undefined) text = `${headerFields(mail.raw, fields.split(" ")).join("")}\r\n`;
  else throw new Rejection(`BAD The fake server has no FETCH item ${item}`);
  if (peek === undefined && !readOnly) mail.flags.add("\\Seen");
  return start === undefined
    ? `BODY[${name}] ${literal(text)}`
    : `BODY[${name}]<${start}> ${literal(text.slice(Number(start), Number(start) + Number(length)))}`;
};

export const fetchItem = (item: string, { uid, mail }: Row, folder: Folder, folders: Folders, readOnly: boolean) => {
  if (item === "UID") return `UID ${uid}`;
  if (item === "FLAGS") return `FLAGS (${flagsOf(mail, folder).join(" ")})`;
  if (item === "INTERNALDATE") return `INTERNALDATE ${internalDate(mail.date)}`;
  if (item === "RFC822.SIZE") return `RFC822.SIZE ${mail.raw.length}`;
  if (folders.allMail && (item === "X-GM-MSGID" || item === "X-GM-THRID")) return `${item} ${mail.id}`;
  if (folders.allMail && item === "X-GM-LABELS") {
    // Gmail hides the label of the folder that is selected.
    const shown = folders.labels(mail).filter((label) => label !== folder);
    return `X-GM-LABELS (${shown.map((label) => encodeName(labelOf(label))).join(" ")})`;
  }
  return section(item, mail, readOnly);
};

type Test = (row: Row) => boolean;

const DAY = 86_400_000;

/** Takes one key and its arguments off the front of `keys`. */
const nextTest = (keys: Array<Token>, folder: Folder, rows: ReadonlyArray<Row>): Test => {
  const token = keys.shift()!;
  if (Array.isArray(token)) return searchTest(token, folder, rows);
  const key = token.toUpperCase();
  const word = () => String(keys.shift());
  const flag = /^(UN)?(SEEN|DELETED|DRAFT|FLAGGED|ANSWERED)$/.exec(key);
  if (flag) return ({ mail }) => flagsOf(mail, folder).some((one) => one.toUpperCase() === `\\${flag[2]}`) === !flag[1];
  switch (key) {
    case "ALL":
      return () => true;
    case "CHARSET":
      word();
      return () => true;
    case "NOT": {
      const test = nextTest(keys, folder, rows);
      return (row) => !test(row);
    }
    case "OR": {
      const [left, right] = [nextTest(keys, folder, rows), nextTest(keys, folder, rows)];
      return (row) => left(row) || right(row);
    }
    case "HEADER":
    case "SUBJECT":
    case "FROM":
    case "TO": {
      const [name, part] = [key === "HEADER" ? word() : key, word().toLowerCase()];
      return ({ mail }) => lowerCaseValues(mail, name).some((value) => value.includes(part));
    }
    case "SINCE":
    case "BEFORE": {
      const day = Date.parse(`${word()} UTC`) / DAY;
      return ({ mail }) => Math.floor(mail.date.getTime() / DAY) >= day === (key === "SINCE");
    }
    case "X-GM-MSGID": {
      const id = Number(word());
      return ({ mail }) => mail.id === id;
    }
    case "UID": {
      const has = inSet(word(), rows.at(-1)?.uid ?? 0);
      return ({ uid }) => has(uid);
    }
    default: {
      const has = inSet(token, rows.length);
      return ({ sequence }) => has(sequence);
    }
  }
};

// A search for many ids reads each message's header once for each.
const valuesSeen = new WeakMap<Mail, Record<string, Array<string>>>();

const lowerCaseValues = (mail: Mail, name: string) => {
  if (!valuesSeen.has(mail)) valuesSeen.set(mail, {});
  return (valuesSeen.get(mail)![name] ??= headerValues(mail.raw, name).map((value) => value.toLowerCase()));
};

export const searchTest = (given: ReadonlyArray<Token>, folder: Folder, rows: ReadonlyArray<Row>): Test => {
  const keys = [...given];
  const tests: Array<Test> = [];
  while (keys.length > 0) tests.push(nextTest(keys, folder, rows));
  return (row) => tests.every((test) => test(row));
};
