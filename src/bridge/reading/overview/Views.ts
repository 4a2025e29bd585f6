/** The views of `mail_overview`, over either source. Only the mailboxes of the directory that is handed in count. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { type Address, addressKey, keysOf } from "../../../domain/Address.ts";
import type { InvalidInput } from "../../../domain/Errors.ts";
import {
  combineCoverage,
  COMPLETE,
  type Coverage,
  type Directory,
  incomplete,
  type Mailbox,
} from "../../../domain/Mail.ts";
import { ownAddresses } from "../../../domain/Names.ts";
import type { Search } from "../../../domain/Search.ts";
import { addresseeTest } from "../../../domain/triage/Addressee.ts";
import { isIncoming } from "../../../domain/triage/Incoming.ts";
import {
  type Entry,
  inOrder,
  type MailItem,
  type Overview,
  type OverviewRequest,
  pageOf,
} from "../../../domain/triage/Overview.ts";
import { fragmentsOf, rankPeople } from "../../../domain/triage/People.ts";
import { countSenders } from "../../../domain/triage/SenderCounts.ts";
import {
  conversationsOf,
  draftedThreads,
  type Knowledge,
  needsReply,
  ownAddressTest,
  waitingOn,
} from "../../../domain/triage/Threads.ts";
import { fold } from "../../../search/Words.ts";
import { makeJudge } from "./Judge.ts";
import { inboxesOf, isWantedBy, listNewMail, newView, presentMark } from "./NewMail.ts";
import { type Listing, matching, recentFor, type TriageSource } from "./TriageSource.ts";

export type Views<E> = (request: OverviewRequest, directory: Directory) => Effect.Effect<Overview, E | InvalidInput>;

const SHOWN_IN_SUMMARY = 3;

const RULES = { needs_reply: needsReply, waiting_on: waitingOn };

const addressCoverage = (inboxes: ReadonlyArray<Mailbox>): Coverage => {
  const names = inboxes.filter(({ account }) => account.addresses.length === 0).map(({ account }) => account.name);
  return names.length === 0
    ? COMPLETE
    : incomplete(`No address is known for ${names.join(", ")}, so mail that needs a reply there is missed.`);
};

const isPlain = ({ filter }: Search) => filter._tag === "And" && filter.filters.length === 0;

/** People that the user writes to come first, and each group keeps its order. */
const correspondentsFirst = (items: ReadonlyArray<MailItem>, isCorrespondent: Knowledge["isCorrespondent"]) => {
  const known = new Set(items.filter(({ message }) => isCorrespondent(message.sender)));
  return [...known, ...items.filter((item) => !known.has(item))];
};

export const makeViews = <E>(source: TriageSource<E>): Views<E> => {
  const judge = makeJudge(source);
  const windowOf = (scope: ReadonlyArray<Mailbox>, request: OverviewRequest, directory: Directory) =>
    recentFor(source, request, scope, { time: request.from, counters: undefined }, directory);

  /** Tells for the senders of the window's incoming mail, and of `more`, whether the user has written to them. */
  const correspondentTest = Effect.fnUntraced(function* (
    { entries }: Listing,
    { mailboxes }: Directory,
    more: ReadonlyArray<Pick<Entry, "message">> = [],
  ) {
    const senders = new Set([...entries.filter(isIncoming), ...more].map(({ message }) => message.sender.address));
    const lately = entries.flatMap(({ message: { mailbox, to, cc } }) =>
      mailbox.role === "sent" ? [...to, ...cc] : [],
    );
    const sent = mailboxes.filter(({ role }) => role === "sent");
    const keys = new Set([...keysOf(lately), ...(yield* source.writtenTo(sent, [...senders].map(addressKey)))]);
    return ({ address }: Address) => keys.has(addressKey(address));
  });

  // Whatever answers a message is newer than it, so the window holds all that the rules need of a thread.
  const judgeThreads = Effect.fnUntraced(function* (
    sections: ReadonlyArray<keyof typeof RULES>,
    window: Listing,
    request: OverviewRequest,
    directory: Directory,
    isCorrespondent: Knowledge["isCorrespondent"],
  ) {
    const { matches, coverage: searched } = yield* matching(source, request.narrowing, window.entries);
    const conversations = conversationsOf(window.entries).filter((conversation) => conversation.some(matches));
    const now = (yield* Clock.currentTimeMillis) / 1000;
    const [isOwn, isWanted] = [ownAddressTest(ownAddresses(directory)), isWantedBy(request)];
    const isPutToUser = addresseeTest(directory.accounts.map(({ fullName }) => fullName));
    const drafted = draftedThreads(window.entries);
    const { result, coverage } = yield* judge((facts) => {
      const known: Knowledge = {
        ...facts,
        now,
        isOwn,
        isCorrespondent,
        isPutToUser,
        isWanted: ({ mailbox }) => isWanted(mailbox),
        hasDraft: (thread) => drafted.has(thread),
      };
      return sections.map((section) => inOrder(conversations.flatMap((thread) => RULES[section](thread, known) ?? [])));
    });
    const addresses = sections.includes("needs_reply") ? addressCoverage(inboxesOf(directory, request)) : COMPLETE;
    return { lists: result, coverage: combineCoverage(window.coverage, searched, coverage, addresses) };
  });

  const threadView = (section: keyof typeof RULES): Views<E> =>
    Effect.fnUntraced(function* (request, directory) {
      const window = yield* windowOf(directory.mailboxes, request, directory);
      const isCorrespondent = section === "needs_reply" ? yield* correspondentTest(window, directory) : () => false;
      const { lists, coverage } = yield* judgeThreads([section], window, request, directory, isCorrespondent);
      return { ...pageOf(lists.flat(), request), coverage };
    });

  const unreadIn = Effect.fnUntraced(function* (inbox: Mailbox, narrowing: Search | undefined) {
    const { account } = inbox;
    if (narrowing === undefined && inbox.unread !== undefined)
      return { account, unread: inbox.unread, coverage: COMPLETE };
    const wanted =
      narrowing === undefined ? [] : [narrowing.filter, { _tag: "In", mailboxes: narrowing.scope } as const];
    const { total, coverage } = yield* source.reader.search({
      scope: [inbox],
      filter: { _tag: "And", filters: [...wanted, { _tag: "Is", state: "unread" }] },
      limit: 1,
      countAll: true,
    });
    return { account, unread: total, coverage };
  });

  const summary: Views<E> = Effect.fnUntraced(function* (request, directory) {
    const present = yield* presentMark(source, request.since);
    const window = yield* windowOf(directory.mailboxes, request, directory);
    const arrived = yield* listNewMail(source, request, directory, present, window);
    const unread = yield* Effect.forEach(inboxesOf(directory, request), (inbox) => unreadIn(inbox, request.narrowing));
    const isCorrespondent = yield* correspondentTest(window, directory, arrived.items);
    const sections = ["needs_reply", "waiting_on"] as const;
    const { lists, coverage } = yield* judgeThreads(sections, window, request, directory, isCorrespondent);
    const [replies = [], waits = []] = lists;
    const shown = Math.min(request.limit, SHOWN_IN_SUMMARY);
    return {
      items: [
        correspondentsFirst(replies, isCorrespondent),
        waits,
        correspondentsFirst(arrived.items, isCorrespondent),
      ].flatMap((items) => items.slice(0, shown)),
      total: replies.length + waits.length + arrived.items.length,
      hasMore: false,
      counts: { new: arrived.items.length, needs_reply: replies.length, waiting_on: waits.length },
      unread,
      nextSince: arrived.tokenAfter(undefined),
      coverage: combineCoverage(arrived.coverage, coverage, ...unread.map((count) => count.coverage)),
    };
  });

  const senders: Views<E> = Effect.fnUntraced(function* (request, directory) {
    const { narrowing } = request;
    const window = yield* windowOf(narrowing?.scope ?? inboxesOf(directory, request), request, directory);
    const search = narrowing === undefined || isPlain(narrowing) ? undefined : narrowing;
    const { matches, coverage: searched } = yield* matching(source, search, window.entries);
    const page = pageOf(countSenders(window.entries.filter(matches), ownAddressTest(ownAddresses(directory))), request);
    const { result: items, coverage } = yield* judge((facts) =>
      page.items.map((count) => ({ ...count, terms: count.terms(), unsubscribe: facts.unsubscribe(count.newest) })),
    );
    return { ...page, items, coverage: combineCoverage(window.coverage, searched, coverage) };
  });

  const rankings = new WeakMap<object, ReturnType<typeof rankPeople>>();
  const people: Views<E> = Effect.fnUntraced(function* (request, directory) {
    // Anybody can put a familiar name on junk, and an agent can put one on a draft.
    const scope = directory.mailboxes
      .filter(isWantedBy(request))
      .filter(({ role }) => role !== "junk" && role !== "drafts");
    const fragments = fragmentsOf(request.name).map(fold);
    const { sightings, coverage } = yield* source.people(scope, fragments);
    const ranked = rankings.get(sightings) ?? rankPeople(sightings);
    rankings.set(sightings, ranked);
    const isOwn = ownAddressTest(ownAddresses(directory));
    return { ...pageOf(fragments.length > 0 ? ranked : ranked.filter((person) => !isOwn(person)), request), coverage };
  });

  const views: Record<OverviewRequest["view"], Views<E>> = {
    summary,
    new: (request, directory) => newView(source, request, directory),
    needs_reply: threadView("needs_reply"),
    waiting_on: threadView("waiting_on"),
    senders,
    people,
  };
  return (request, directory) => views[request.view](request, directory);
};
