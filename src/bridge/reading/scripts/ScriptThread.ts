/** Threads through scripts. Mail's scripting has no thread id, so subjects find the mail and headers confirm it. */
import * as Effect from "effect/Effect";
import type { MessageHeaders } from "../../../domain/Content.ts";
import {
  combineCoverage,
  COMPLETE,
  incomplete,
  type Mailbox,
  type Message,
  sameMailbox,
} from "../../../domain/Mail.ts";
import { byPosition } from "../../../domain/Search.ts";
import { topicOf } from "../../../domain/Subject.ts";
import type { Thread } from "../../MailBridge.ts";
import type { Budget, Scripts } from "./TimeBudget.ts";
import { coverageOf, scan, withDetails } from "./Listing.ts";
import { ALL_FIELDS, holdersOf, mailKeyOf, messageOf, newestFirst, ORDER_FIELDS } from "./Stored.ts";
import { headers } from "./MessageSources.ts";

const USUAL_LENGTH = 5;

const BY_SUBJECT = { complete: true, note: "The thread was put together by subject." };

const idsOf = ({ mailKey, headerId }: Message, seen: MessageHeaders | undefined): ReadonlyArray<string> => [
  mailKey,
  ...[headerId, seen?.messageId, seen?.inReplyTo, ...(seen?.references ?? [])].flatMap((id) => (id ? `<${id}>` : [])),
];

/** The keys of the mail that a chain of references, through mail that is missing too, links to the anchor's. */
const linkedTo = (anchorKey: string, idsByKey: ReadonlyMap<string, ReadonlyArray<string>>): ReadonlySet<string> => {
  const ids = new Set([anchorKey]);
  const linked = new Set<string>();
  for (let grown = true; grown;) {
    grown = false;
    for (const [key, own] of idsByKey) {
      if (linked.has(key) || !own.some((id) => ids.has(id))) continue;
      for (const id of own) ids.add(id);
      linked.add(key);
      grown = true;
    }
  }
  return linked;
};

const narrow = Effect.fnUntraced(function* (
  scripts: Scripts,
  budget: Budget,
  anchor: Message,
  messages: ReadonlyArray<Message>,
) {
  const distinct = [...new Map([anchor, ...messages.toReversed()].map((one) => [one.mailKey, one])).values()];
  if (distinct.length === 1) return { messages, coverage: COMPLETE };
  const seen = yield* headers(scripts, budget, distinct);
  const linked = linkedTo(
    anchor.mailKey,
    new Map(distinct.map((one, index) => [one.mailKey, idsOf(one, seen[index])])),
  );
  const unread = seen.filter((one) => one === undefined).length;
  return {
    messages: messages.filter(({ mailKey }) => linked.has(mailKey)),
    coverage:
      unread === 0 ? COMPLETE : incomplete(`The headers of ${unread} messages with this subject could not be read.`),
  };
});

export const thread = Effect.fn("ScriptReader.thread")(function* (
  scripts: Scripts,
  budget: Budget,
  given: Message,
  scope: ReadonlyArray<Mailbox>,
  forActing: boolean,
) {
  const topic = topicOf(given.subject);
  const details = { fields: ALL_FIELDS, messages: USUAL_LENGTH };
  const scanned = yield* scan(scripts, budget, { scope, fields: [...ORDER_FIELDS, "subject"], details });
  // The anchor may come from the store, whose keys are its own.
  const own = scanned.stored.find(({ row }) => row.number === given.number)?.row;
  const anchor = { ...given, mailKey: mailKeyOf(own ?? { number: given.number, messageId: given.headerId ?? "" }) };
  const candidates = scanned.stored.filter(
    ({ row }) => topicOf(row.subject ?? "") === topic && (topic !== "" || mailKeyOf(row) === anchor.mailKey),
  );

  const found = yield* withDetails(scripts, budget, newestFirst(candidates), ALL_FIELDS);
  const listed = found.stored.flatMap((message) =>
    holdersOf(message).map((mailbox) => messageOf(message.row, mailbox)),
  );
  const hasAnchor = listed.some(
    ({ number, mailbox }) => number === anchor.number && sameMailbox(mailbox, anchor.mailbox),
  );
  const bySubject = (hasAnchor ? listed : [...listed, anchor]).toSorted((a, b) => byPosition(b, a));
  const { messages, coverage } = forActing
    ? yield* narrow(scripts, budget, anchor, bySubject)
    : { messages: bySubject, coverage: BY_SUBJECT };
  return {
    messages,
    coverage: combineCoverage(coverageOf([...scanned.leftOut, ...found.leftOut]), coverage),
  } satisfies Thread;
});
