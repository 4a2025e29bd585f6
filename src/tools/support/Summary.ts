/** The result shapes that several tools share, above all the summary of a message. */
import * as Schema from "effect/Schema";
import { type Address, formatAddress } from "../../domain/Address.ts";
import { formatLocal } from "../../domain/Dates.ts";
import type { Message } from "../../domain/Mail.ts";
import { messageIdOf } from "../../domain/MessageId.ts";
import { shortened } from "../../mime/Paging.ts";

/** Mail to a whole department would otherwise cost thousands of tokens in every list. */
export const MOST_RECIPIENTS = 10;
/** In characters. No real subject, name or address is longer. */
const [MOST_SUBJECT, MOST_NAME] = [1_000, 320];

export const Strings = Schema.Array(Schema.String);

export const NullableString = Schema.NullOr(Schema.String);

export const CoverageResult = Schema.Struct({ complete: Schema.Boolean, note: NullableString });

export const Summary = Schema.Struct({
  message_id: Schema.String,
  subject: Schema.String,
  sender: Schema.String,
  date_received: Schema.String,
  mailbox: Schema.String,
  account: Schema.String,
  is_read: Schema.Boolean,
  preview: Schema.String,
  to: Strings,
  to_omitted: Schema.optionalKey(Schema.Int),
  is_flagged: Schema.Boolean,
  has_attachments: Schema.NullOr(Schema.Boolean),
});

/** An entry that names no address, such as a local user, is shown as it was written. */
export const addressesOf = (people: ReadonlyArray<Address>): Array<string> =>
  people.map(({ name, address }) => shortened(address || name, MOST_NAME));

const senderOf = ({ name, address }: Address): string =>
  formatAddress({ name: shortened(name, MOST_NAME), address: shortened(address, MOST_NAME) });

export const summarize = (message: Message, preview = ""): typeof Summary.Type => ({
  message_id: messageIdOf(message),
  subject: shortened(message.subject, MOST_SUBJECT),
  sender: senderOf(message.sender),
  date_received: formatLocal(message.receivedAt),
  mailbox: message.mailbox.path,
  account: message.mailbox.account.name,
  is_read: message.isRead,
  preview,
  to: addressesOf(message.to.slice(0, MOST_RECIPIENTS)),
  ...(message.to.length > MOST_RECIPIENTS && { to_omitted: message.to.length - MOST_RECIPIENTS }),
  is_flagged: message.isFlagged,
  has_attachments: message.hasAttachments ?? null,
});
