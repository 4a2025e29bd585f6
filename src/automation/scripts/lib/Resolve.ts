/** From what a caller knows of a message to a specifier for that very message, in the mailbox that the caller named. */
import { isSameTime } from "../../../domain/Dates.ts";
import type { MessageRef } from "../../../domain/Mail.ts";
import { roleByName } from "../../../domain/Roles.ts";
import { mayBeOneSender } from "../../../domain/SenderKey.ts";
import { topicOf } from "../../../domain/Subject.ts";
import { unixSeconds } from "./Columns.ts";
import type { JxaMessage } from "./Jxa.ts";
import {
  addressOf,
  findMailbox,
  type FoundMailbox,
  isUnderGmail,
  type MailboxAddress,
  mailboxesWhere,
} from "./Mailboxes.ts";
import { attempt, ifExists, type Session } from "./Session.ts";

export interface MessageIdentity extends Omit<MessageRef, "mailbox" | "sender"> {
  /** The sender's address, alone or after a name. */
  readonly from?: string | undefined;
}

/** A message as it is named to a script. */
export interface MessageTarget extends MessageIdentity {
  readonly mailbox: MailboxAddress;
}

export const identityFor = ({ number, subject, receivedAt, headerId, sender }: MessageRef): MessageIdentity => ({
  number,
  subject,
  receivedAt,
  headerId,
  from: sender?.address,
});

export const targetOf = (message: MessageRef): MessageTarget => ({
  mailbox: addressOf(message.mailbox),
  ...identityFor(message),
});

export interface Reached {
  readonly message: JxaMessage;
  /** The mailbox through which `byId` works: the named one, or Gmail's All Mail. */
  readonly through: FoundMailbox;
}

export interface Resolved extends Reached {
  /** The named mailbox, which holds the message. */
  readonly place: FoundMailbox;
  /** Mail's own `messageId`, or empty. */
  readonly headerId: string;
}

/** `byId` can find a message that is elsewhere, so only this or the id column proves membership. */
export const holds = ({ mailbox }: FoundMailbox, number: number): boolean =>
  mailbox.messages.whose({ id: number }).length > 0;

/** Gmail's own mailboxes, All Mail first. In a language that is not known here, any of them could be it. */
const gmailMailboxes = (session: Session, { owner }: FoundMailbox) => {
  const withRole = (role: "archive" | undefined) =>
    mailboxesWhere(session, owner, (leaf) => roleByName(leaf) === role, isUnderGmail);
  const allMail = withRole("archive");
  return allMail.length > 0 ? allMail : withRole(undefined);
};

/**
 * Asks a message one question by id. On some systems `byId` works only in a message's own mailbox, which on Gmail
 * is All Mail. Undefined when no message has the id. It proves neither identity nor membership.
 */
export const askById = <A>(
  session: Session,
  place: FoundMailbox,
  number: number,
  ask: (message: JxaMessage) => A,
): (Reached & { readonly answer: A }) | undefined => {
  // Mail rounds a fraction to the neighbouring message.
  if (!Number.isSafeInteger(number)) return undefined;
  const askThrough = (through: FoundMailbox) => {
    session.checkDeadline();
    const message = through.mailbox.messages.byId(number);
    return ifExists(() => ({ message, through, answer: ask(message) }));
  };
  let reached = askThrough(place);
  if (reached !== undefined) return reached;
  for (const through of gmailMailboxes(session, place)) reached ??= askThrough(through);
  return reached;
};

/**
 * For two readings of one id, of which one may be from Mail's database. Ids are used again only when that is
 * rebuilt, so two of Message-ID, time and subject must agree, and never two different Message-IDs or senders.
 */
export const isSame = (known: MessageIdentity, seen: MessageIdentity): boolean => {
  if (!mayBeOneSender(known.from, seen.from)) return false;
  const time = isSameTime(known.receivedAt, seen.receivedAt);
  const subject = topicOf(known.subject) === topicOf(seen.subject);
  return known.headerId && seen.headerId ? known.headerId === seen.headerId && (time || subject) : time && subject;
};

/** Undefined unless the mailbox holds that very message now. */
const resolveIn = (session: Session, place: FoundMailbox, known: MessageIdentity): Resolved | undefined => {
  const reached = askById(session, place, known.number, (message) => message.id());
  if (reached?.answer !== known.number) return undefined;
  const { message, through } = reached;
  const seen = ifExists(() => ({
    number: known.number,
    headerId: message.messageId() ?? "",
    subject: message.subject() ?? "",
    from: attempt(() => message.sender()) ?? "",
    receivedAt: unixSeconds(attempt(() => message.dateReceived())),
  }));
  return seen !== undefined && isSame(known, seen) && holds(place, known.number)
    ? { message, through, place, headerId: seen.headerId }
    : undefined;
};

export const resolve = (session: Session, target: MessageTarget): Resolved | undefined => {
  const place = findMailbox(session, target.mailbox);
  return place && resolveIn(session, place, target);
};
