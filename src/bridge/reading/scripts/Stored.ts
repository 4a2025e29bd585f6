/** A message as scripts list it, and how it becomes a `Message` or the fields that a filter looks at. */
import type { Field, Row } from "../../../automation/scripts/lib/Rows.ts";
import type { Address } from "../../../domain/Address.ts";
import { displayRank, FLAG_COLORS, type Mailbox, type Message } from "../../../domain/Mail.ts";
import { byPosition, type Position } from "../../../domain/Search.ts";
import { parseAddresses, parseHeaders } from "../../../mime/Headers.ts";
import type { Fields } from "../../../search/Match.ts";

/** One stored copy. Only on Gmail do several mailboxes hold it. */
export interface Stored {
  readonly row: Row;
  /** The mailboxes in scope that hold it. */
  readonly places: Array<{ readonly mailbox: Mailbox; readonly size: number }>;
  /** Mailboxes outside the scope that are known to hold it. */
  readonly labels: Array<Mailbox>;
}

/** What orders messages and tells copies of one mail. */
export const ORDER_FIELDS: ReadonlyArray<Field> = ["receivedAt", "messageId"];

const REQUIRED: ReadonlyArray<Field> = ["subject", "receivedAt", "isRead", "isFlagged"];

/** Everything in a `Message` but the names in Cc, which no summary shows. The flag comes before its colour. */
export const SUMMARY_FIELDS: ReadonlyArray<Field> = [
  ...REQUIRED,
  "flagIndex",
  "messageId",
  "sender",
  "toAddresses",
  "toNames",
  "ccAddresses",
];

export const ALL_FIELDS: ReadonlyArray<Field> = [...SUMMARY_FIELDS, "ccNames"];

export const lacks = (row: Row, fields: ReadonlyArray<Field>): ReadonlyArray<Field> =>
  fields.filter((field) => row[field] === undefined);

/** Whether the row has enough for a `Message`. Some accounts refuse other fields, such as a flag's colour. */
export const isWhole = (row: Row): boolean =>
  lacks(row, REQUIRED).length === 0 &&
  (row.headers !== undefined || lacks(row, ["sender", "toAddresses", "ccAddresses"]).length === 0);

const NOBODY: Address = { name: "", address: "" };

const people = (addresses: ReadonlyArray<string> | undefined, names: ReadonlyArray<string> | undefined) =>
  addresses?.map((address, index) => ({ name: names?.[index] ?? "", address }));

export const fieldsOf = (row: Row): Fields => ({
  subject: row.subject,
  sender: row.sender === undefined ? undefined : (parseAddresses(row.sender).at(-1) ?? NOBODY),
  to: people(row.toAddresses, row.toNames),
  cc: people(row.ccAddresses, row.ccNames),
  isRead: row.isRead,
  isFlagged: row.isFlagged,
  flagColor: FLAG_COLORS[row.flagIndex ?? -1],
  receivedAt: row.receivedAt,
  size: row.size,
});

export const mailKeyOf = ({ messageId, number }: Row): string => (messageId ? `<${messageId}>` : String(number));

export const positionOf = ({ receivedAt = 0, number }: Row): Position => ({ receivedAt, number });

export const newestFirst = (messages: ReadonlyArray<Stored>): ReadonlyArray<Stored> =>
  messages.toSorted((a, b) => byPosition(positionOf(a.row), positionOf(b.row)));

/** The mailboxes in scope that hold it, the best to show first. */
export const holdersOf = ({ places }: Stored): ReadonlyArray<Mailbox> =>
  places.map(({ mailbox }) => mailbox).toSorted((a, b) => displayRank(a) - displayRank(b));

export const messageOf = (row: Row, mailbox: Mailbox): Message => {
  const { sender, to, cc } = fieldsOf(row);
  const headers = row.headers === undefined ? undefined : parseHeaders(row.headers);
  return {
    ...positionOf(row),
    mailbox,
    subject: row.subject ?? "",
    headerId: row.messageId || undefined,
    isRead: row.isRead === true,
    isFlagged: row.isFlagged === true,
    flagColor: row.isFlagged ? FLAG_COLORS[row.flagIndex ?? -1] : undefined,
    sender: sender ?? headers?.from[0] ?? NOBODY,
    to: headers?.to ?? to ?? [],
    cc: headers?.cc ?? cc ?? [],
    hasAttachments: undefined,
    mailKey: mailKeyOf(row),
  };
};
