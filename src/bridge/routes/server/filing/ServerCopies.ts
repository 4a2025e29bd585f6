/** The server's copies of messages, and their state. */
import * as Effect from "effect/Effect";
import type { FetchMessageObject, FetchQueryObject } from "imapflow";
import { MessageNotFound } from "../../../../domain/Errors.ts";
import { FLAG_COLORS, type MessageRef, type MessageState } from "../../../../domain/Mail.ts";
import { describeMailbox } from "../../../../domain/Names.ts";
import { mayBeOneSender } from "../../../../domain/SenderKey.ts";
import { parseHeaders } from "../../../../mime/Headers.ts";
import { findOnServer, type Wanted } from "../../../../servers/FindOnServer.ts";
import type { ImapSession } from "../../../../servers/ImapSession.ts";

export type ServerCopy = FetchMessageObject;

/** For each message, its copies in the open mailbox. Somebody else's mail with its Message-ID is none. */
export const copiesOnServer = Effect.fnUntraced(function* (
  session: ImapSession,
  messages: ReadonlyArray<MessageRef>,
  wanted: ReadonlyArray<Wanted> = messages,
  query: FetchQueryObject = {},
) {
  const found = yield* findOnServer(session, wanted, { ...query, headers: ["from"] });
  return messages.map(({ sender }, at): ReadonlyArray<ServerCopy> =>
    (found[at] ?? []).filter(({ headers = "" }) =>
      mayBeOneSender(sender?.address, parseHeaders(headers.toString()).from[0]?.address),
    ),
  );
});

/** Mail keeps a flag's colour in these keywords, as the bits of its index. */
export const COLOR_BITS = ["$MailFlagBit0", "$MailFlagBit1", "$MailFlagBit2"] as const;

export const stateOf = ({ flags = new Set() }: ServerCopy): MessageState => {
  const isFlagged = flags.has("\\Flagged");
  const index = COLOR_BITS.reduce((sum, keyword, bit) => sum + (flags.has(keyword) ? 2 ** bit : 0), 0);
  return { isRead: flags.has("\\Seen"), isFlagged, flagColor: isFlagged ? FLAG_COLORS[index] : undefined };
};

export const notOnServer = (message: MessageRef) => {
  const words = `On the server, ${describeMailbox(message.mailbox)} does not hold the message.`;
  return { _tag: "Failed", message, error: new MessageNotFound({ message: words }) } as const;
};
