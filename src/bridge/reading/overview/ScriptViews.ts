/** The views from what scripts can list in time, for when Mail's files are out of reach. */
import * as Effect from "effect/Effect";
import { addressKey, keysOf } from "../../../domain/Address.ts";
import { leavingTime } from "../../../domain/Call.ts";
import { groupBy } from "../../../domain/Groups.ts";
import { Limits } from "../../../domain/Limits.ts";
import {
  combineCoverage,
  COMPLETE,
  type Coverage,
  incomplete,
  type Mailbox,
  type Message,
} from "../../../domain/Mail.ts";
import { ownAddresses } from "../../../domain/Names.ts";
import type { Filter } from "../../../domain/Search.ts";
import { isFolder } from "../../../domain/triage/Incoming.ts";
import type { Entry, View } from "../../../domain/triage/Overview.ts";
import { type Sighting, spellingsOf, weightOf } from "../../../domain/triage/People.ts";
import { ownAddressTest, threadedBySubject } from "../../../domain/triage/Threads.ts";
import { fold } from "../../../search/Words.ts";
import type { Reader } from "../Reader.ts";
import { WINDOW_CUT } from "./TriageSource.ts";
import { makeViews, type Views } from "./Views.ts";

/** Kept back from listing, for the headers and text that the rules ask for afterwards. */
const JUDGING_MILLIS = 15_000;

/** Each text takes a script, during which Mail is frozen. */
const MOST_TEXTS = 20;

const BY_SUBJECT = incomplete("Without Mail's database, threads are matched by subject and people.");
const SHORTFALL: Partial<Record<View, Coverage>> = {
  senders: incomplete("Without Mail's database, posts to a list are counted by who wrote them."),
  people: incomplete("Without Mail's database, only the inboxes and Sent were read for people."),
};

const isMain = ({ role }: Mailbox) => role === "inbox" || role === "sent" || role === "drafts";

// Gmail lists one row under each of its labels.
const rowOf = ({ mailbox, number }: Message) => `${mailbox.account.id} ${number}`;

const sightingsIn = ({ mailbox, sender, to, cc, receivedAt: lastAt }: Message): ReadonlyArray<Sighting> =>
  (mailbox.role === "sent"
    ? [...to, ...cc].map((person) => ({ ...person, written: 1, weight: weightOf(lastAt), lastAt }))
    : [sender, ...to, ...cc].map((person) => ({ ...person, written: 0, weight: 0, lastAt }))
  ).filter(({ address }) => address.includes("@"));

export const scriptViews = <E>(reader: Reader<E>): Views<E> => {
  const list = Effect.fnUntraced(function* (filter: Filter, ...scopes: ReadonlyArray<ReadonlyArray<Mailbox>>) {
    const pages = yield* Effect.forEach(
      scopes.filter((scope) => scope.length > 0),
      (scope) => reader.search({ filter, scope, limit: Limits.overviewMessages, selecting: true }),
    );
    return {
      messages: pages.flatMap((page) => page.messages),
      coverage: combineCoverage(...pages.flatMap((page) => [page.coverage, page.hasMore ? WINDOW_CUT : COMPLETE])),
    };
  });

  const views = makeViews({
    reader,
    mostTexts: MOST_TEXTS,
    writtenTo: () => Effect.succeed([]),
    counters: Effect.undefined,
    recent: Effect.fnUntraced(function* (scope, mark, directory) {
      // An answer can be filed anywhere, but when time runs out it is the inboxes and Sent that must have been read.
      const listing = list({ _tag: "After", seconds: mark.time }, scope.filter(isMain), [
        ...scope.filter(isFolder),
        ...scope.filter((box) => !isMain(box) && !isFolder(box)),
      ]);
      const { messages, coverage } = yield* leavingTime(listing, JUDGING_MILLIS);
      // A row is shown where it was found first: a Gmail draft is in All Mail too.
      const rows = [...groupBy(messages, rowOf).values()].map(([first]) => first);
      return { entries: threadedBySubject(rows, ownAddressTest(ownAddresses(directory))), coverage };
    }),
    matching: Effect.fnUntraced(function* ({ filter, scope }, entries) {
      const seconds = entries.reduce((oldest, { message }) => Math.min(oldest, message.receivedAt), Infinity);
      const listed = new Set(entries.map(({ message }) => message.mailbox));
      const { messages, coverage } = yield* list(
        { _tag: "And", filters: [filter, { _tag: "After", seconds }] },
        scope.filter((mailbox) => listed.has(mailbox) || mailbox.account.usesLabels),
      );
      const found = new Set(messages.map(rowOf));
      return { matches: ({ message }: Entry) => found.has(rowOf(message)), coverage };
    }),
    people: Effect.fnUntraced(function* (scope, fragments) {
      const withRole = (role: Mailbox["role"]) => scope.filter((mailbox) => mailbox.role === role);
      const inboxes = fragments.length > 0 ? withRole("inbox") : [];
      const { messages, coverage } = yield* list({ _tag: "And", filters: [] }, withRole("sent"), inboxes);
      const all = messages.flatMap(sightingsIn);
      const matches = all.filter((one) => fragments.every((fragment) => fold(spellingsOf(one)).includes(fragment)));
      const [matched, keys] = [new Set(matches), new Set(keysOf(matches))];
      const otherSpellings = all.filter((one) => !matched.has(one) && keys.has(addressKey(one.address)));
      return { sightings: [...matches, ...otherSpellings], coverage };
    }),
  });

  return (request, directory) =>
    Effect.map(views(request, directory), (overview) => ({
      ...overview,
      coverage: combineCoverage(SHORTFALL[request.view] ?? BY_SUBJECT, overview.coverage),
    }));
};
