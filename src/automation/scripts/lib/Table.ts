/** Reads some of a mailbox's messages, from whole columns or one by one, whichever costs less. */
import { readSteadily, wholeColumn } from "./Columns.ts";
import { Cost } from "./Cost.ts";
import { elementAt, type JxaMessage, type JxaMessages } from "./Jxa.ts";
import type { MessageIdentity } from "./Resolve.ts";
import { type Field, hasGaps, type Row, rowById, rowsFromColumns } from "./Rows.ts";
import { ifExists, type Session } from "./Session.ts";

export interface Listed {
  readonly messages: JxaMessages;
  readonly ids: ReadonlySet<number>;
  /** What a column of this mailbox took. Macs differ thirtyfold, so it is measured. */
  readonly columnMillis: number;
}

const idsOf = (messages: JxaMessages) => wholeColumn(messages, () => messages.id());

export const list = (session: Session, messages: JxaMessages): Listed => {
  session.checkDeadline();
  const started = session.elapsedMillis();
  const ids = new Set(idsOf(messages));
  return { messages, ids, columnMillis: session.elapsedMillis() - started };
};

/** A specifier that holds only while the mailbox has the message. It costs a scan of the ids at each use. */
export const member = (messages: JxaMessages, id: number): JxaMessage => elementAt(messages.whose({ id }), 0);

/** A specifier for a listed message. On some systems `byId` fails through a Gmail label. */
export const reach = (messages: JxaMessages, id: number): JxaMessage =>
  ifExists(() => messages.byId(id).id()) === id ? messages.byId(id) : member(messages, id);

/** About how long `readTable` takes for that many messages. */
export const tableMillis = (listed: Listed | undefined, count: number, fields: ReadonlyArray<Field>): number =>
  (fields.length + 1) * Math.min(listed?.columnMillis ?? Infinity, Cost.readById * count);

const columnsAreCheaper = ({ columnMillis }: Listed, count: number) => columnMillis < Cost.readById * count;

/** Undefined while the mailbox keeps changing. */
const fromColumns = (
  session: Session,
  { messages, ids }: Listed,
  wanted: ReadonlySet<number>,
  fields: ReadonlyArray<Field>,
) =>
  readSteadily(
    session,
    () => idsOf(messages),
    (all) => rowsFromColumns(session, messages, all, (id) => wanted.has(id), fields),
    [...ids],
  );

const completing = (
  session: Session,
  rows: ReadonlyArray<Row>,
  fields: ReadonlyArray<Field>,
  specifierOf: (id: number) => JxaMessage,
) => {
  const byId = new Map(rows.map((row) => [row.number, row]));
  return (id: number): Row => {
    const row = byId.get(id) ?? { number: id };
    const missing = hasGaps([row], fields) ? fields.filter((field) => row[field] === undefined) : [];
    return missing.length === 0 ? row : { ...row, ...rowById(session, specifierOf(id), id, missing) };
  };
};

/** A message that no column gave is asked only when its row is wanted. */
export const readTable = (
  session: Session,
  listed: Listed | undefined,
  wanted: ReadonlySet<number>,
  fields: ReadonlyArray<Field>,
  specifierOf: (id: number) => JxaMessage,
): ((id: number) => Row) => {
  const rows =
    listed && columnsAreCheaper(listed, wanted.size) ? fromColumns(session, listed, wanted, fields) : undefined;
  return completing(session, rows ?? [], fields, specifierOf);
};

export const IDENTITY: ReadonlyArray<Field> = ["messageId", "subject", "receivedAt", "sender"];

export interface Identity extends MessageIdentity {
  /** Mail's own `messageId`, or empty. */
  readonly headerId: string;
  readonly from: string;
}

export const identityOf = ({ number, messageId = "", subject = "", receivedAt = 0, sender = "" }: Row): Identity => ({
  number,
  headerId: messageId,
  subject,
  receivedAt,
  from: sender,
});

/** While mail streams in, asking for more than this by id takes longer than waiting for the columns to settle. */
const FEW = 5;

/** The identities of some listed messages, without those that Mail cannot describe yet or no longer has. */
export const identify = (session: Session, listed: Listed, ids: ReadonlyArray<number>): ReadonlyArray<Identity> => {
  const rows = columnsAreCheaper(listed, ids.length) ? fromColumns(session, listed, new Set(ids), IDENTITY) : [];
  if (rows === undefined && ids.length > FEW) return [];
  const rowAt = completing(session, rows ?? [], IDENTITY, (id) => reach(listed.messages, id));
  return ids
    .map(rowAt)
    .filter(({ messageId, subject }) => messageId !== undefined && subject !== undefined)
    .map(identityOf);
};
