/** What the fake server's FETCH gives and its SEARCH matches. An item or key that is not here is refused. */
import { type Folder, type Folders, labelOf, type Mail } from "./Folders.ts";
import {
  encodeName,
  headerBlock,
  headerFields,
  headerValues,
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

/** Takes one key and its arguments off the front of `keys`. */
const nextTest = (keys: Array<Token>): Test => {
  const token = keys.shift()!;
  if (Array.isArray(token)) return searchTest(token);
  const word = () => String(keys.shift());
  switch (token.toUpperCase()) {
    case "CHARSET":
      word();
      return () => true;
    case "OR": {
      const [left, right] = [nextTest(keys), nextTest(keys)];
      return (row) => left(row) || right(row);
    }
    case "HEADER": {
      const [name, part] = [word(), word().toLowerCase()];
      return ({ mail }) => lowerCaseValues(mail, name).some((value) => value.includes(part));
    }
    default:
      throw new Rejection(`BAD The fake server has no SEARCH key ${token}`);
  }
};

// A search for many ids reads each message's header once for each.
const valuesSeen = new WeakMap<Mail, Record<string, Array<string>>>();

const lowerCaseValues = (mail: Mail, name: string) => {
  if (!valuesSeen.has(mail)) valuesSeen.set(mail, {});
  return (valuesSeen.get(mail)![name] ??= headerValues(mail.raw, name).map((value) => value.toLowerCase()));
};

export const searchTest = (given: ReadonlyArray<Token>): Test => {
  const keys = [...given];
  const tests: Array<Test> = [];
  while (keys.length > 0) tests.push(nextTest(keys));
  return (row) => tests.every((test) => test(row));
};
