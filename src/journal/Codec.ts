/** An item as the journal stores it. It names mailboxes by account and path, so that it outlasts any directory. */
import * as Schema from "effect/Schema";
import type { Change } from "../domain/Changes.ts";
import { type Item, ITEM_STATES } from "../domain/Item.ts";
import {
  type Directory,
  FLAG_COLORS,
  type Mailbox,
  mailboxKey,
  type MessageRef,
  ON_MY_MAC,
  unlistedMailbox,
} from "../domain/Mail.ts";
import type { Row } from "../platform/Sqlite.ts";

const Color = Schema.NullOr(Schema.Literals(FLAG_COLORS));

const Place = Schema.Struct({ account: Schema.String, path: Schema.String });

// Release 0.1 neither writes nor reads the optional keys.
const StoredMessage = Schema.Struct({
  ...Place.fields,
  number: Schema.Int,
  subject: Schema.String,
  receivedAt: Schema.Finite,
  headerId: Schema.NullOr(Schema.String),
  from: Schema.optionalKey(Schema.String),
  lastingId: Schema.optionalKey(Schema.String),
});
const StoredArrival = Schema.Struct({ ...StoredMessage.fields, wasInTarget: Schema.optionalKey(Schema.Boolean) });

const StoredChange = Schema.Union([
  Schema.Struct({ kind: Schema.Literal("mark"), isRead: Schema.Boolean }),
  Schema.Struct({ kind: Schema.Literal("flag"), isFlagged: Schema.Boolean, color: Color }),
  Schema.Struct({ kind: Schema.Literal("move"), target: Place, create: Schema.Boolean }),
  Schema.Struct({ kind: Schema.Literal("delete") }),
]);

const decodeRow = Schema.decodeUnknownSync(
  Schema.Struct({
    operation: Schema.String,
    position: Schema.Int,
    message: Schema.fromJsonString(StoredMessage),
    change: Schema.fromJsonString(StoredChange),
    earlier: Schema.fromJsonString(
      Schema.Struct({ isRead: Schema.Boolean, isFlagged: Schema.Boolean, flagColor: Color }),
    ),
    state: Schema.Literals(ITEM_STATES),
    step: Schema.NullOr(Schema.Int),
    now: Schema.NullOr(Schema.fromJsonString(StoredArrival)),
    reason: Schema.NullOr(Schema.String),
  }),
);

const placeOf = ({ account, path }: Mailbox): typeof Place.Type => ({ account: account.id.toLowerCase(), path });

const storedMessage = (message: MessageRef): typeof StoredMessage.Type => {
  const { mailbox, number, subject, receivedAt, headerId = null, sender, lastingId } = message;
  return {
    ...placeOf(mailbox),
    number,
    subject,
    receivedAt,
    headerId,
    ...(sender && { from: sender.address }),
    ...(lastingId && { lastingId }),
  };
};

const storedChange = ({ change, createsTarget }: Item): typeof StoredChange.Type => {
  switch (change._tag) {
    case "Mark":
      return { kind: "mark", isRead: change.isRead };
    case "Flag":
      return { kind: "flag", isFlagged: change.isFlagged, color: change.color ?? null };
    case "Move":
      return { kind: "move", target: placeOf(change.target), create: createsTarget };
    case "Delete":
      return { kind: "delete" };
  }
};

/** The values of the columns `message`, `change`, `earlier` and `now`. */
export const jsonColumnsOf = (item: Item) => {
  const { isRead, isFlagged, flagColor = null } = item.earlier;
  const now = item.now && { ...storedMessage(item.now), ...(item.wasInTarget && { wasInTarget: true }) };
  return [
    JSON.stringify(storedMessage(item.message)),
    JSON.stringify(storedChange(item)),
    JSON.stringify({ isRead, isFlagged, flagColor }),
    now === undefined ? null : JSON.stringify(now),
  ];
};

/** Reads rows as items. A mailbox that is gone or still to be made gets a stand-in, enough to name it and give ids. */
export const itemReader = ({ accounts, mailboxes }: Directory): ((row: Row) => Item) => {
  const listed = new Map(mailboxes.map((mailbox) => [mailboxKey(mailbox), mailbox]));
  const mailboxAt = ({ account: id, path }: typeof Place.Type): Mailbox => {
    const account = accounts.find((one) => one.id.toLowerCase() === id) ?? { ...ON_MY_MAC, id, name: id };
    const standIn = unlistedMailbox(account, path);
    return listed.get(mailboxKey(standIn)) ?? standIn;
  };
  const messageOf = (stored: typeof StoredMessage.Type): MessageRef => ({
    mailbox: mailboxAt(stored),
    number: stored.number,
    subject: stored.subject,
    receivedAt: stored.receivedAt,
    headerId: stored.headerId ?? undefined,
    sender: stored.from === undefined ? undefined : { name: "", address: stored.from },
    ...(stored.lastingId && { lastingId: stored.lastingId }),
  });
  const changeOf = (stored: typeof StoredChange.Type): Change => {
    switch (stored.kind) {
      case "mark":
        return { _tag: "Mark", isRead: stored.isRead };
      case "flag":
        return { _tag: "Flag", isFlagged: stored.isFlagged, color: stored.color ?? undefined };
      case "move":
        return { _tag: "Move", target: mailboxAt(stored.target) };
      case "delete":
        return { _tag: "Delete" };
    }
  };

  return (row) => {
    const { message, change, earlier, now, ...plain } = decodeRow(row);
    return {
      ...plain,
      message: messageOf(message),
      change: changeOf(change),
      createsTarget: change.kind === "move" && change.create,
      earlier: { ...earlier, flagColor: earlier.flagColor ?? undefined },
      now: now === null ? undefined : messageOf(now),
      wasInTarget: now?.wasInTarget ?? false,
    };
  };
};
