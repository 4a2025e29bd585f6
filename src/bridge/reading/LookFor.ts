/** Finds known messages again, in their own mailboxes or in others to which they may have gone. */
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { groupBy } from "../../domain/Groups.ts";
import { Limits } from "../../domain/Limits.ts";
import {
  type Directory,
  listedIn,
  type Mailbox,
  mailboxKey,
  type Message,
  type MessageRef,
} from "../../domain/Mail.ts";
import type { Filter, Position, SearchPage } from "../../domain/Search.ts";
import { mayBeOneSender } from "../../domain/SenderKey.ts";
import { subjectKey } from "../../domain/Subject.ts";
import type { MailReading } from "../MailBridge.ts";

const MOST_PERIODS = 16;

/** A move keeps the received time, so a few periods find any number of messages in one search for each mailbox. */
export const receivedAround = (messages: ReadonlyArray<MessageRef>): Filter => {
  const times = messages.map(({ receivedAt }) => receivedAt).toSorted((a, b) => a - b);
  if (times.includes(0)) return { _tag: "And", filters: [] };
  const periods = Arr.chunksOf(times, Math.ceil(times.length / MOST_PERIODS)).map((period): Filter => ({
    _tag: "And",
    filters: [
      { _tag: "After", seconds: Arr.headNonEmpty(period) },
      { _tag: "Before", seconds: Arr.lastNonEmpty(period) + 1 },
    ],
  }));
  return { _tag: "Or", filters: periods };
};

const copyKey = (mailbox: Mailbox, { receivedAt, subject }: MessageRef) =>
  `${mailboxKey(mailbox)}\n${receivedAt}\n${subjectKey(subject)}`;

/** Looks for each message in the mailbox that is given with it, and gives the answers. */
export const lookFor = Effect.fnUntraced(function* (
  { search }: Pick<MailReading, "search">,
  directory: Directory,
  wanted: ReadonlyArray<readonly [Mailbox, MessageRef]>,
) {
  const found: Array<Message> = [];
  const searchedInFull = new Set<string>();
  for (const [key, group] of groupBy(wanted, ([mailbox]) => mailboxKey(mailbox))) {
    const mailbox = listedIn(directory, group[0][0]);
    if (mailbox === undefined) continue;
    const request = { filter: receivedAround(group.map(([, message]) => message)), scope: [mailbox], selecting: true };
    let complete = true;
    let after: Position | undefined;
    do {
      // Only a term for bodies can be refused.
      const page: SearchPage = yield* search({ ...request, limit: Limits.selection, after }).pipe(
        Effect.catchTag("InvalidInput", Effect.die),
      );
      found.push(...page.messages);
      complete &&= page.coverage.complete;
      after = page.hasMore ? page.messages.at(-1) : undefined;
    } while (after !== undefined);
    if (complete) searchedInFull.add(key);
  }
  const seen = groupBy(found, (message) => copyKey(message.mailbox, message));
  const copiesIn = (mailbox: Mailbox, message: MessageRef): ReadonlyArray<Message> =>
    (seen.get(copyKey(mailbox, message)) ?? []).filter(
      ({ headerId = message.headerId, sender }) =>
        headerId === (message.headerId ?? headerId) && mayBeOneSender(sender.address, message.sender?.address),
    );
  const itself = (message: MessageRef) =>
    copiesIn(message.mailbox, message).find(({ number }) => number === message.number);
  return {
    copiesIn,
    itself,
    hasLeft: (message: MessageRef) => searchedInFull.has(mailboxKey(message.mailbox)) && itself(message) === undefined,
  };
});
