/** The fields of listed messages, read as whole columns or, for a few messages of a large mailbox, by id. */
import { unixSeconds } from "./Columns.ts";
import type { JxaMessage, JxaMessages } from "./Jxa.ts";
import { attempt, type Session } from "./Session.ts";

export interface Values {
  subject: string;
  receivedAt: number;
  messageId: string;
  sender: string;
  size: number;
  isRead: boolean;
  isFlagged: boolean;
  flagIndex: number;
  toAddresses: ReadonlyArray<string>;
  toNames: ReadonlyArray<string>;
  ccAddresses: ReadonlyArray<string>;
  ccNames: ReadonlyArray<string>;
}

export type Field = keyof Values;

/** A field is absent when it was not asked for or Mail refused it. */
export interface Row extends Partial<Values> {
  number: number;
  /** By id, all headers cost as much as one property, so they stand in for sender and recipients. */
  headers?: string;
}

// Mail can give text decomposed.
const text = (value: string | null) => (value ?? "").normalize("NFC");
const texts = (list: ReadonlyArray<string | null> | null) => (list ?? []).map(text);

interface Reading<Value> {
  readonly all: (messages: JxaMessages) => ReadonlyArray<Value>;
  readonly one: (message: JxaMessage) => Value;
}

const READINGS: { readonly [Name in Field]: Reading<Values[Name]> } = {
  subject: { all: (all) => all.subject().map(text), one: (one) => text(one.subject()) },
  receivedAt: { all: (all) => all.dateReceived().map(unixSeconds), one: (one) => unixSeconds(one.dateReceived()) },
  messageId: { all: (all) => all.messageId().map((id) => id ?? ""), one: (one) => one.messageId() ?? "" },
  size: { all: (all) => all.messageSize().map(Number), one: (one) => Number(one.messageSize()) },
  isRead: { all: (all) => all.readStatus().map(Boolean), one: (one) => Boolean(one.readStatus()) },
  isFlagged: { all: (all) => all.flaggedStatus().map(Boolean), one: (one) => Boolean(one.flaggedStatus()) },
  flagIndex: { all: (all) => all.flagIndex().map((index) => index ?? -1), one: (one) => one.flagIndex() ?? -1 },
  sender: { all: (all) => all.sender().map(text), one: (one) => text(one.sender()) },
  toAddresses: { all: (all) => all.toRecipients.address().map(texts), one: (one) => texts(one.toRecipients.address()) },
  toNames: { all: (all) => all.toRecipients.name().map(texts), one: (one) => texts(one.toRecipients.name()) },
  ccAddresses: { all: (all) => all.ccRecipients.address().map(texts), one: (one) => texts(one.ccRecipients.address()) },
  ccNames: { all: (all) => all.ccRecipients.name().map(texts), one: (one) => texts(one.ccRecipients.name()) },
};

/** A colour is worth an event only after `isFlagged` has shown a flag. */
const isPointless = (field: Field, rows: ReadonlyArray<Row>) =>
  field === "flagIndex" && rows.every((row) => row.isFlagged === false);

const fill = <Name extends Field>(row: Partial<Values>, field: Name, value: Values[Name] | undefined) => {
  if (value !== undefined) row[field] = value;
};

/** The rows of those `numbers`, the mailbox's id column, that are wanted. `further` sees them, and may add fields. */
export const rowsFromColumns = (
  session: Session,
  messages: JxaMessages,
  numbers: ReadonlyArray<number>,
  isWanted: (number: number) => boolean,
  fields: ReadonlyArray<Field>,
  further: (rows: ReadonlyArray<Row>) => ReadonlyArray<Field> = () => [],
): ReadonlyArray<Row> => {
  const wanted = numbers.flatMap((number, index): Array<[number, Row]> =>
    isWanted(number) ? [[index, { number }]] : [],
  );
  const rows = wanted.map(([, row]) => row);
  const readColumn = (field: Field) => {
    if (isPointless(field, rows)) return;
    session.checkDeadline();
    const column = attempt(() => READINGS[field].all(messages));
    if (column?.length === numbers.length) for (const [index, row] of wanted) fill(row, field, column[index]);
  };
  fields.forEach(readColumn);
  further(rows).forEach(readColumn);
  return rows;
};

const IN_HEADERS: ReadonlyArray<Field> = ["sender", "toAddresses", "toNames", "ccAddresses", "ccNames"];

/** How many events `rowById` usually sends. */
export const eventsById = (fields: ReadonlyArray<Field>): number =>
  new Set(fields.map((field) => (IN_HEADERS.includes(field) ? "headers" : field))).size;

export const rowById = (session: Session, message: JxaMessage, number: number, fields: ReadonlyArray<Field>): Row => {
  const headers =
    fields.filter((field) => IN_HEADERS.includes(field)).length > 1 && attempt(() => message.allHeaders());
  const row: Row = headers ? { number, headers } : { number };
  for (const field of fields) {
    if (isPointless(field, [row]) || (headers && IN_HEADERS.includes(field))) continue;
    session.checkDeadline();
    const value = attempt(() => READINGS[field].one(message));
    fill(row, field, value);
  }
  return row;
};

/** Whether Mail refused a column that it may still give by id. Some accounts have no flag colours at all. */
export const hasGaps = (rows: ReadonlyArray<Row>, fields: ReadonlyArray<Field>): boolean =>
  rows.some((row) => fields.some((field) => field !== "flagIndex" && row[field] === undefined));
