/** Finds out by looking what became of changes that Mail never reported on. Nothing here is assumed. */
import * as Array from "effect/Array";
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { groupBy } from "../../domain/Groups.ts";
import { Limits } from "../../domain/Limits.ts";
import type { Directory, Message } from "../../domain/Mail.ts";
import type { Filter, Position, SearchPage } from "../../domain/Search.ts";
import { mayBeOneSender } from "../../domain/SenderKey.ts";
import { subjectKey } from "../../domain/Subject.ts";
import { attemptsOn, type Item, type Located, type Place, putItems } from "../../journal/Items.ts";
import { transact } from "../../journal/Journal.ts";
import {
  accountAt,
  inverseOf,
  locate,
  mailboxAt,
  placeOf,
  relocates,
  samePlace,
  satisfies,
  stateOf,
} from "../../journal/Codec.ts";

const MOST_PERIODS = 16;

/** A move keeps the received time, so a few periods find any number of messages in one search for each mailbox. */
const receivedAround = (messages: ReadonlyArray<Located>): Filter => {
  const times = messages.map(({ receivedAt }) => receivedAt).toSorted((a, b) => a - b);
  if (times.includes(0)) return { _tag: "And", filters: [] };
  const periods = Array.chunksOf(times, Math.ceil(times.length / MOST_PERIODS)).map((period): Filter => ({
    _tag: "And",
    filters: [
      { _tag: "After", seconds: Array.headNonEmpty(period) },
      { _tag: "Before", seconds: Array.lastNonEmpty(period) + 1 },
    ],
  }));
  return { _tag: "Or", filters: periods };
};

const placeKey = ({ account, path }: Place) => `${account}/${path}`;

const mailKey = (place: Place, { receivedAt, subject }: Pick<Located, "receivedAt" | "subject">) =>
  `${placeKey(place)}\n${receivedAt}\n${subjectKey(subject)}`;

/** Looks for each message in the given place, and gives the answers. */
export const lookFor = Effect.fnUntraced(function* (
  directory: Directory,
  wanted: ReadonlyArray<readonly [Place, Located]>,
) {
  const bridge = yield* MailBridge;
  const found: Array<Message> = [];
  const searchedInFull = new Set<string>();
  for (const group of groupBy(wanted, ([place]) => placeKey(place)).values()) {
    const [[place]] = group;
    const mailbox = mailboxAt(directory, place);
    if (mailbox === undefined) continue;
    const request = { filter: receivedAround(group.map(([, message]) => message)), scope: [mailbox], selecting: true };
    let complete = true;
    let after: Position | undefined;
    do {
      const page: SearchPage = yield* bridge.search({ ...request, limit: Limits.selection, after });
      found.push(...page.messages);
      complete &&= page.coverage.complete;
      after = page.hasMore ? page.messages.at(-1) : undefined;
    } while (after !== undefined);
    if (complete) searchedInFull.add(placeKey(place));
  }
  const seen = groupBy(found, (message) => mailKey(placeOf(message.mailbox), message));
  const copiesIn = (place: Place, message: Located): ReadonlyArray<Message> =>
    (seen.get(mailKey(place, message)) ?? []).filter(
      ({ headerId, sender }) =>
        mayBeOneSender(sender.address, message.from) &&
        (headerId === undefined || message.headerId === null || headerId === message.headerId),
    );
  const itself = (message: Located) => copiesIn(message, message).find(({ number }) => number === message.number);
  return {
    copiesIn,
    itself,
    hasLeft: (message: Located) => searchedInFull.has(placeKey(message)) && itself(message) === undefined,
  };
});

/** The items with their messages' present states as the earlier ones, which is what an undo after a crash relies on. */
export const withPresentStates = Effect.fnUntraced(function* (directory: Directory, items: ReadonlyArray<Item>) {
  const untried = items.filter((item) => item.state === "pending" && !relocates(item));
  const view = yield* lookFor(
    directory,
    untried.map(({ message }) => [message, message]),
  );
  return items.map((item): Item => {
    const found = item.state === "pending" ? view.itself(item.message) : undefined;
    return found === undefined ? item : { ...item, earlier: stateOf(found) };
  });
});

const destinationOf = (directory: Directory, { change, message }: Item): Place | undefined => {
  if (change.kind === "move") return change.target;
  const trash = directory.mailboxes.find((box) => box.role === "trash" && placeOf(box).account === message.account);
  return change.kind === "delete" && trash !== undefined ? placeOf(trash) : undefined;
};

const isInDoubt = (item: Item): boolean =>
  item.state === "done"
    ? relocates(item) && item.now === null
    : item.state === "started" || item.state === "unconfirmed" || item.state === "halfway";

/** The items as they now stand: those in doubt that are seen to have happened become done, here and in the journal. */
export const settleItems = Effect.fn("Looking.settleItems")(function* (
  directory: Directory,
  items: ReadonlyArray<Item>,
) {
  const doubtful = items.filter(isInDoubt);
  if (doubtful.length === 0) return items;
  const numbers = doubtful.map(({ message }) => message.number);
  const attempts = yield* transact((database) => attemptsOn(database, numbers));
  const doneTo = groupBy(
    attempts.filter(({ state }) => state === "done"),
    ({ message }) => message.number,
  );
  // When a later operation found the work still to do, what shows now is that one's doing.
  const isOvertaken = (item: Item) =>
    item.state !== "done" &&
    (doneTo.get(item.message.number) ?? []).some(
      (later) =>
        (later.step ?? 0) > (item.step ?? 0) &&
        (relocates(item)
          ? relocates(later) && samePlace(later.message, item.message)
          : later.change.kind === item.change.kind && satisfies(later.earlier, inverseOf(item))),
    );
  const open = doubtful.filter((item) => !isOvertaken(item));
  const view = yield* lookFor(
    directory,
    open.flatMap((item) =>
      [item.message, destinationOf(directory, item)].flatMap((place) =>
        place ? [[place, item.message] as const] : [],
      ),
    ),
  );

  const taken = new Set(items.flatMap(({ now }) => now?.number ?? []));
  const settle = (item: Item): Item => {
    const { message, change } = item;
    const done: Item = { ...item, state: "done", reason: null };
    if (!relocates(item)) {
      const found = view.itself(message);
      if (found !== undefined && satisfies(stateOf(found), change)) return done;
      // Flag and colour are two commands, and some accounts drop the colour. A started item is still to be finished.
      const gotFlag =
        change.kind === "flag" && change.isFlagged && found?.isFlagged === true && !item.earlier.isFlagged;
      return gotFlag && item.state === "unconfirmed" ? { ...item, state: "halfway" } : item;
    }
    const destination = destinationOf(directory, item);
    // Numbers only grow, so a lower one is a copy that was there before. A label keeps the number.
    const arrived = (destination ? view.copiesIn(destination, message) : []).find(
      ({ number }) => number >= message.number && !taken.has(number),
    );
    if (arrived === undefined) return item;
    if (item.state === "done" || view.hasLeft(message)) {
      taken.add(arrived.number);
      return { ...done, now: locate(arrived) };
    }
    const isLabel = accountAt(directory, message)?.usesLabels === true && arrived.mailbox.role !== "archive";
    return isLabel && arrived.number === message.number ? { ...item, state: "halfway" } : item;
  };
  const settled = new Map(open.map((item) => [item, settle(item)]));
  const learned = [...settled].flatMap(([before, after]) => (before === after ? [] : [after]));
  if (learned.length > 0) yield* transact((database) => putItems(database, learned));
  return items.map((item) => settled.get(item) ?? item);
});
