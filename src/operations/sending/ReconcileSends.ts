/** Learns from Sent and the Outbox what became of sends whose outcome is open. Absence proves nothing. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { addressKey } from "../../domain/Address.ts";
import type { Queued } from "../../domain/Changes.ts";
import { Limits } from "../../domain/Limits.ts";
import { ownAddresses } from "../../domain/Names.ts";
import { subjectKey } from "../../domain/Subject.ts";
import { transact } from "../../journal/Journal.ts";
import { type Envelope, moveSend, type Send, sendsOpenSince } from "../../journal/Sends.ts";
import { keysOf } from "./Mismatch.ts";

/** A copy carries a server's time in whole seconds, so it can look a little older than its send. */
const EARLY_MILLIS = 5_000;
/** How long after it was seen to go a message can still get its copy in Sent. */
const LATE_MILLIS = 3_600_000;
/** Mail may still be stuck on the very send in question, and the caller needs an answer all the same. */
const LOOK_MILLIS = 10_000;

export const isOpen = ({ state }: Send): boolean => state === "unknown" || state === "queued";

type Seen = Pick<Queued, "from" | "to" | "cc" | "subject" | "sentAt">;

const shows = (seen: Seen, { from, recipients, subject }: Envelope, own: ReadonlySet<string>): boolean => {
  const found = keysOf([...seen.to, ...seen.cc]);
  return (
    addressKey(seen.from.address) === from &&
    subjectKey(seen.subject) === subjectKey(subject) &&
    found.every((key) => own.has(key) || recipients.includes(key)) &&
    recipients.every((key) => found.includes(key))
  );
};

/** The operations that get a message of their own. Earlier ones choose first, and each takes the oldest that fits. */
const matched = (sends: ReadonlyArray<Send>, seen: ReadonlyArray<Seen>, own: ReadonlySet<string>): Set<string> => {
  const free = seen.toSorted((a, b) => a.sentAt - b.sentAt);
  const takesOne = ({ envelope, created_at }: Send) => {
    const isInTime = ({ sentAt }: Seen) => sentAt === 0 || sentAt * 1000 >= created_at - EARLY_MILLIS;
    const index = free.findIndex((one) => envelope !== null && isInTime(one) && shows(one, envelope, own));
    return index >= 0 && free.splice(index, 1).length > 0;
  };
  return new Set(sends.filter(takesOne).map(({ operation }) => operation));
};

const earliest = (sends: ReadonlyArray<Send>) => Math.min(...sends.map(({ created_at }) => created_at)) - EARLY_MILLIS;

/** Undefined when Mail could not be asked in time; the send then stays open, and the caller says so. */
const look = <A, E, R>(effect: Effect.Effect<A, E, R>) =>
  effect.pipe(
    Effect.timeout(LOOK_MILLIS),
    Effect.orElseSucceed(() => undefined),
  );

const copiesInSent = Effect.fnUntraced(function* (since: number) {
  const bridge = yield* MailBridge;
  const directory = yield* bridge.directory;
  const { messages, coverage, hasMore } = yield* bridge.search({
    filter: { _tag: "After", seconds: Math.floor(since / 1000) },
    scope: directory.mailboxes.filter(({ role }) => role === "sent"),
    limit: Limits.selection,
  });
  const dated = messages.filter(({ receivedAt }) => receivedAt > 0);
  return {
    copies: dated.map((copy) => ({ ...copy, from: copy.sender, sentAt: copy.receivedAt })),
    complete: coverage.complete && !hasMore,
    own: ownAddresses(directory),
  };
});

/** Records what can be learned about the sends, and gives the words for one that is still unknown afterwards. */
export const settleSends = Effect.fn("Settling.settleSends")(function* (sends: ReadonlyArray<Send>) {
  const asked = sends.filter(isOpen);
  if (asked.length === 0) return "";
  const bridge = yield* MailBridge;
  const subjects = new Set(asked.map(({ envelope }) => subjectKey(envelope?.subject ?? "")));
  const rivals = (yield* transact((database) => sendsOpenSince(database, earliest(asked) - LATE_MILLIS))).filter(
    ({ envelope }) => envelope !== null && subjects.has(subjectKey(envelope.subject)),
  );
  // A send that is known to have gone takes its copy first, and then one that Mail is known to have taken.
  const inState = (state: Send["state"]) => rivals.filter((send) => send.state === state);
  const open = [...inState("queued"), ...inState("unknown").toReversed()];
  if (open.length === 0) return "";

  // The Outbox first: a message that leaves it meanwhile is then seen twice, not missed twice.
  const outbox = yield* look(bridge.outbox);
  const sent = yield* look(copiesInSent(earliest(rivals)));
  const own = sent?.own ?? new Set();
  const inSent = matched([...inState("sent"), ...open], sent?.copies ?? [], own);
  const inOutbox = matched(
    open.filter(({ operation }) => !inSent.has(operation)),
    outbox ?? [],
    own,
  );

  const now = yield* Clock.currentTimeMillis;
  yield* transact((database) => {
    for (const { operation, state } of open) {
      if (inSent.has(operation)) moveSend(database, operation, [state], "sent", now);
      else if (inOutbox.has(operation)) moveSend(database, operation, [state], "queued", now);
      else if (state === "queued" && outbox !== undefined) moveSend(database, operation, [state], "unknown", now);
    }
  });
  const sentShows = sent?.complete === true ? "Sent shows no copy" : "Sent could not be searched in full";
  const outboxShows = outbox === undefined ? "the Outbox could not be read" : "the Outbox does not hold it";
  return `${sentShows} and ${outboxShows}, which does not prove that it was not sent.`;
});
