/**
 * The ids that callers hold: `m`, a digest of the mailbox, a check, then Mail's number in base 36.
 * The check covers received time, subject and sender, so a stale or edited id never reaches another message.
 */
import * as Effect from "effect/Effect";
import { hash } from "node:crypto";
import { unescape } from "node:querystring";
import { InvalidMessageId } from "./Errors.ts";
import { type Directory, type Mailbox, mailboxKey, type MessageRef } from "./Mail.ts";
import { answersTo, resolveMailboxes } from "./Names.ts";
import { senderKey } from "./SenderKey.ts";
import { subjectKey } from "./Subject.ts";

const digest = (text: string) => Number.parseInt(hash("sha256", text).slice(0, 10), 16).toString(32).padStart(8, "0");

export const messageIdOf = ({ mailbox, number, receivedAt, subject, sender, lastingId }: MessageRef): string => {
  if (lastingId !== undefined) return lastingId;
  const key = mailboxKey(mailbox);
  const from = senderKey(sender?.address ?? "");
  // Without a sender, the check is the one in the ids of release 0.1, which callers may still hold.
  const checked = [key, number, receivedAt, subjectKey(subject), ...(from ? [from] : [])];
  return `m${digest(key)}${digest(checked.join("\n"))}${number.toString(36)}`;
};

export interface ParsedMessageId {
  readonly number: number;
  /** The one mailbox that the id names, if the directory has it. */
  readonly mailboxIn: (directory: Directory) => Effect.Effect<Mailbox | undefined>;
  /** Whether the message found there is the one that the id was made for. An id made without a sender cannot say all. */
  readonly match: (message: MessageRef) => "same" | "same-but-for-sender" | "other";
}

const parseOwn = (id: string): ParsedMessageId | undefined => {
  const [, mailboxDigest, number] = /^m([0-9a-v]{8})[0-9a-v]{8}([0-9a-z]{1,10})$/.exec(id) ?? [];
  if (number === undefined) return undefined;
  return {
    number: Number.parseInt(number, 36),
    mailboxIn: ({ mailboxes }) => Effect.sync(() => mailboxes.find((box) => digest(mailboxKey(box)) === mailboxDigest)),
    match: (message) => {
      if (messageIdOf(message) === id) return "same";
      return messageIdOf({ ...message, sender: undefined }) === id ? "same-but-for-sender" : "other";
    },
  };
};

/** The predecessor's `account|mailbox|number`, which has no check. */
const parsePredecessors = (id: string): ParsedMessageId | undefined => {
  const [, accountPart, mailboxPart, number] = /^([^|]*)\|([^|]+)\|(\d{1,15})$/.exec(id) ?? [];
  if (accountPart === undefined || mailboxPart === undefined) return undefined;
  const accountName = unescape(accountPart) || "On My Mac";
  return {
    number: Number(number),
    mailboxIn: (directory) => {
      const accounts = directory.accounts.filter((account) => answersTo(account, accountName));
      return Effect.match(resolveMailboxes(directory, accounts, unescape(mailboxPart)), {
        onSuccess: (found) => (found.length === 1 ? found[0] : undefined),
        onFailure: () => undefined,
      });
    },
    match: () => "same",
  };
};

export const parseMessageId = (id: string): Effect.Effect<ParsedMessageId, InvalidMessageId> => {
  const parsed = parseOwn(id.trim()) ?? parsePredecessors(id.trim());
  return parsed === undefined
    ? Effect.fail(new InvalidMessageId({ message: `"${id.slice(0, 80)}" is not a message id.` }))
    : Effect.succeed(parsed);
};
