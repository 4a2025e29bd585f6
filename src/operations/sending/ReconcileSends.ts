/** Learns from Sent and the Outbox what became of sends whose outcome is open. Absence proves nothing. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import type { Trace } from "../../bridge/routes/Routes.ts";
import { addressKey, keysOf } from "../../domain/Address.ts";
import { accountWithId } from "../../domain/Mail.ts";
import { ownAddresses } from "../../domain/Names.ts";
import { subjectKey } from "../../domain/Subject.ts";
import { transact } from "../../journal/Journal.ts";
import { moveSend, type Send, type SendRecord, sendsOpenSince } from "../../journal/Sends.ts";
import { orDropped } from "../../platform/Dropped.ts";
import { lookAlongRoute } from "../Gate.ts";

/** A copy carries a server's time in whole seconds, so it can look a little older than its send. */
const EARLY_MILLIS = 5_000;
/** How long after it was seen to go a message can still get its copy in Sent. */
const LATE_MILLIS = 3_600_000;
/** Mail may still be stuck on the very send in question, and the caller needs an answer all the same. */
const LOOK_MILLIS = 10_000;

const isOpen = ({ state }: Send): boolean => state === "unknown" || state === "queued";

/** The id of the account whose server a send went to, or empty if it went through Mail. */
const serverOf = ({ envelope }: Send): string => envelope?.server ?? "";

const shows = (seen: Trace, { from, recipients, subject, headerId }: SendRecord, own: ReadonlySet<string>): boolean => {
  if (seen.headerId !== undefined && headerId !== undefined) return seen.headerId === headerId;
  const found = keysOf([...seen.to, ...seen.cc]);
  return (
    addressKey(seen.from.address) === from &&
    subjectKey(seen.subject) === subjectKey(subject) &&
    found.every((key) => own.has(key) || recipients.includes(key)) &&
    recipients.every((key) => found.includes(key))
  );
};

/** The operations that get a message of their own. Earlier ones choose first, and each takes the oldest that fits. */
const matched = (sends: ReadonlyArray<Send>, seen: ReadonlyArray<Trace>, own: ReadonlySet<string>): Set<string> => {
  const free = seen.toSorted((a, b) => a.sentAt - b.sentAt);
  const takesOne = ({ envelope, created_at }: Send) => {
    const isInTime = ({ sentAt }: Trace) => sentAt === 0 || sentAt * 1000 >= created_at - EARLY_MILLIS;
    const index = free.findIndex((one) => envelope !== null && isInTime(one) && shows(one, envelope, own));
    return index >= 0 && free.splice(index, 1).length > 0;
  };
  return new Set(sends.filter(takesOne).map(({ operation }) => operation));
};

const earliest = (sends: ReadonlyArray<Send>) => Math.min(...sends.map(({ created_at }) => created_at)) - EARLY_MILLIS;

/** Undefined when the answer did not come in time; the send then stays open, and the caller says so. */
const look = <A, E, R>(effect: Effect.Effect<A, E, R>) =>
  orDropped("An open send could not be looked for", Effect.timeout(effect, LOOK_MILLIS));

/** Settles the rivals that took one route. Those of any route can account for a copy, as an account can change routes. */
const settleAlong = Effect.fnUntraced(function* (server: string, rivals: ReadonlyArray<Send>) {
  // A send that is known to have gone takes its copy first, and then one that is known to have been taken.
  const inState = (state: Send["state"]) => rivals.filter((send) => send.state === state);
  const open = [...inState("queued"), ...inState("unknown").toReversed()].filter((send) => serverOf(send) === server);
  if (open.length === 0) return [];

  const directory = yield* look(MailBridge.use((bridge) => bridge.directory));
  const account = directory && accountWithId(directory.accounts, server);
  const evidence = (yield* look(lookAlongRoute(account)))?.evidence;
  // The Outbox first: a message that leaves it meanwhile is then seen twice, not missed twice.
  const waiting = evidence && (yield* look(evidence.waiting));
  const sent = evidence && (yield* look(evidence.sentSince(earliest(rivals))));
  const own = directory ? ownAddresses(directory) : new Set<string>();
  const inSent = matched([...inState("sent"), ...open], sent?.traces ?? [], own);
  const inOutbox = matched(
    open.filter(({ operation }) => !inSent.has(operation)),
    waiting ?? [],
    own,
  );

  const now = yield* Clock.currentTimeMillis;
  yield* transact((database) => {
    for (const { operation, state } of open) {
      if (inSent.has(operation)) moveSend(database, operation, [state], "sent", now);
      else if (inOutbox.has(operation)) moveSend(database, operation, [state], "queued", now);
      else if (state === "queued" && waiting !== undefined) moveSend(database, operation, [state], "unknown", now);
    }
  });
  const sentShows = sent?.complete === true ? "Sent shows no copy" : "Sent could not be searched in full";
  const outboxShows = waiting === undefined ? "the Outbox could not be read" : "the Outbox does not hold it";
  const words = `${sentShows}${server === "" ? ` and ${outboxShows}` : ""}, which does not prove that it was not sent.`;
  return open.map(({ operation }) => [operation, words] as const);
});

/** Records what can be learned about the sends, and gives by operation the words for one that is still unknown. */
export const settleSends = Effect.fn("ReconcileSends.settleSends")(function* (sends: ReadonlyArray<Send>) {
  const asked = sends.filter(isOpen);
  if (asked.length === 0) return new Map<string, string>();
  const subjects = new Set(asked.map(({ envelope }) => subjectKey(envelope?.subject ?? "")));
  const rivals = transact((database) =>
    sendsOpenSince(database, earliest(asked) - LATE_MILLIS).filter(
      ({ envelope }) => envelope !== null && subjects.has(subjectKey(envelope.subject)),
    ),
  );
  // Servers go first, since they know their copies by Message-ID.
  const servers = [...new Set((yield* rivals).map(serverOf))].toSorted().toReversed();
  const words = yield* Effect.forEach(servers, (server) => Effect.flatMap(rivals, (now) => settleAlong(server, now)));
  return new Map(words.flat());
});
