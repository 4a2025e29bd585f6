/** The `new` view, and the token that lets the next call go on from it without skipping anything. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { InvalidInput } from "../../../domain/Errors.ts";
import { combineCoverage, COMPLETE, type Coverage, type Directory, type Mailbox } from "../../../domain/Mail.ts";
import { ownAddresses } from "../../../domain/Names.ts";
import { isFolder, isIncoming } from "../../../domain/triage/Incoming.ts";
import {
  type Entry,
  following,
  inOrder,
  type MailItem,
  type Overview,
  type OverviewRequest,
} from "../../../domain/triage/Overview.ts";
import type { Counters, Mark, SinceToken } from "../../../domain/triage/SinceToken.ts";
import { arrival, conversationsOf, ownAddressTest } from "../../../domain/triage/Threads.ts";
import { type Listing, matching, recentFor, type TriageSource } from "./TriageSource.ts";

const BY_DATE: Coverage = {
  complete: false,
  note: "What is new was judged by date alone, so older mail that synced late is missing.",
};

// A database restored from a backup keeps its UUID but has counted less far.
const isFrom = (now: Counters, { counters }: Mark) =>
  counters === undefined || (counters.store === now.store && counters.row <= now.row);

/** Taken before anything is listed: mail that arrives meanwhile may then show twice, but cannot be lost. */
export const presentMark = Effect.fnUntraced(function* <E>(source: TriageSource<E>, since: SinceToken | undefined) {
  const time = Math.floor((yield* Clock.currentTimeMillis) / 1000);
  const counters = yield* source.counters;
  const marks = [since?.seen ?? [], since?.cut?.until ?? []].flat();
  if (counters !== undefined && !marks.every((mark) => isFrom(counters, mark))) {
    return yield* new InvalidInput({
      message:
        "The since token is from another Mail database, or Mail has rebuilt this one. Leave it out and use days to get a new token.",
    });
  }
  return { time, counters } satisfies Mark;
});

export const isWantedBy =
  ({ accounts }: OverviewRequest) =>
  ({ account }: Mailbox): boolean =>
    accounts.some(({ id }) => id === account.id);

export const inboxesOf = ({ mailboxes }: Directory, request: OverviewRequest) =>
  mailboxes.filter(({ role }) => role === "inbox").filter(isWantedBy(request));

/** `window` is all mail since `request.from`, when the caller has it already. */
export const listNewMail = Effect.fnUntraced(function* <E>(
  source: TriageSource<E>,
  request: OverviewRequest,
  directory: Directory,
  present: Mark,
  window?: Listing,
) {
  const { since, from, narrowing } = request;
  // To scripts only a folder's unread mail is incoming, and each folder takes time.
  const mayHaveMail = ({ unread }: Mailbox) => present.counters !== undefined || unread !== 0;
  const folders = directory.mailboxes.filter(isFolder).filter(isWantedBy(request)).filter(mayHaveMail);
  const scope = new Set([...inboxesOf(directory, request), ...folders]);
  const isOwn = ownAddressTest(ownAddresses(directory));
  const counts = (entry: Entry) => {
    const { mailbox, sender } = entry.message;
    return scope.has(mailbox) && isIncoming(entry) && (mailbox.role === "inbox" || !isOwn(sender));
  };
  const seen = since?.seen ?? { time: from, counters: undefined };
  const listed =
    window !== undefined && since === undefined
      ? window
      : yield* recentFor(source, request, [...scope], seen, directory);
  const listing = { ...listed, entries: listed.entries.filter(counts) };
  const { matches, coverage } = yield* matching(source, narrowing, listing.entries);
  const itemsOf = (entries: Listing["entries"]) =>
    inOrder(conversationsOf(entries).flatMap((thread) => (thread.some(matches) && arrival(thread)) || []));

  // After a cut come the rest of that list and then the threads in which more has arrived.
  const cut = since?.cut;
  const later = cut === undefined ? listing.entries : (yield* source.recent([...scope], cut.until, directory)).entries;
  const laterRows = new Set(later.map(({ message }) => message.mailKey));
  const laterThreads = new Set(
    listing.entries.flatMap(({ message, thread }) => (laterRows.has(message.mailKey) ? thread : [])),
  );
  const rest = following(itemsOf(listing.entries.filter(({ thread }) => !laterThreads.has(thread))), cut?.shown);
  const items = [...rest, ...itemsOf(listing.entries.filter(({ thread }) => laterThreads.has(thread)))];

  // Scripts leave the store's counters as they are, so that late mail still shows once the store is back.
  const reached = (earlier: Mark): Mark => ({ time: present.time, counters: present.counters ?? earlier.counters });
  const tokenAfter = (last: MailItem | undefined): SinceToken => {
    if (present.counters === undefined && !listing.coverage.complete && last === undefined) return { seen };
    // Mail that could not be searched may yet match, and with nothing listed, nothing can show twice.
    if (since?.seen.counters && present.counters && !coverage.complete && items.length === 0) return since;
    if (last === undefined) return { seen: reached(cut?.until ?? seen) };
    if (cut !== undefined && rest.includes(last)) return { seen, cut: { until: cut.until, shown: last.position } };
    const base = cut?.until ?? seen;
    return { seen: base, cut: { until: reached(base), shown: last.position } };
  };
  const byDate = since !== undefined && present.counters === undefined;
  return { items, tokenAfter, coverage: combineCoverage(listing.coverage, coverage, byDate ? BY_DATE : COMPLETE) };
});

export const newView = Effect.fnUntraced(function* <E>(
  source: TriageSource<E>,
  request: OverviewRequest,
  directory: Directory,
): Effect.fn.Return<Overview, E | InvalidInput> {
  const present = yield* presentMark(source, request.since);
  const { items, tokenAfter, coverage } = yield* listNewMail(source, request, directory, present);
  const shown = items.slice(0, request.limit);
  const hasMore = shown.length < items.length;
  return {
    items: shown,
    total: items.length,
    hasMore,
    nextSince: tokenAfter(hasMore ? shown.at(-1) : undefined),
    coverage,
  };
});
