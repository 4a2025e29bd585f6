/** What the views need from a way to Mail. The store and scripts each give one, and the views are written once. */
import * as Effect from "effect/Effect";
import type { InvalidInput } from "../../../domain/Errors.ts";
import { Limits } from "../../../domain/Limits.ts";
import { COMPLETE, type Coverage, type Directory, incomplete, type Mailbox } from "../../../domain/Mail.ts";
import type { Search } from "../../../domain/Search.ts";
import { isFolder } from "../../../domain/triage/Incoming.ts";
import { type DoneHere, type Entry, movedKey, type OverviewRequest } from "../../../domain/triage/Overview.ts";
import type { Sighting } from "../../../domain/triage/People.ts";
import type { Counters, Mark } from "../../../domain/triage/SinceToken.ts";
import type { Reader } from "../Reader.ts";

export interface Listing {
  readonly entries: ReadonlyArray<Entry>;
  readonly coverage: Coverage;
}

interface Matches {
  readonly matches: (entry: Entry) => boolean;
  readonly coverage: Coverage;
}

export interface TriageSource<E> {
  readonly reader: Reader<E>;
  /** For how many received messages one call may read the text. */
  readonly mostTexts: number;
  /** Those of the address keys that the user has written to, as far as older mail is in reach. */
  readonly writtenTo: (
    sent: ReadonlyArray<Mailbox>,
    keys: ReadonlyArray<string>,
  ) => Effect.Effect<ReadonlyArray<string>, E>;
  /** Undefined where only the time can tell what is new. */
  readonly counters: Effect.Effect<Counters | undefined, E>;
  /** What reached the scope after the mark. */
  readonly recent: (
    scope: ReadonlyArray<Mailbox>,
    mark: Mark,
    directory: Directory,
  ) => Effect.Effect<Listing, E | InvalidInput>;
  /** Tells which of the entries the search matches. */
  readonly matching: (search: Search, entries: ReadonlyArray<Entry>) => Effect.Effect<Matches, E | InvalidInput>;
  /** The people whose names or addresses hold all the folded fragments; with none, all whom the user has written to. */
  readonly people: (
    scope: ReadonlyArray<Mailbox>,
    fragments: ReadonlyArray<string>,
  ) => Effect.Effect<{ readonly sightings: ReadonlyArray<Sighting>; readonly coverage: Coverage }, E | InvalidInput>;
}

export const WINDOW_CUT = incomplete(
  `Only the newest ${Limits.overviewMessages} messages were looked at. Ask for fewer days.`,
);

const knowing =
  ({ moved, answered }: DoneHere) =>
  (entry: Entry): Entry => {
    const { mailbox, headerId = "" } = entry.message;
    const isMovedByUser = isFolder(mailbox) && moved.has(movedKey(mailbox.account.id, headerId));
    return isMovedByUser || answered.has(headerId)
      ? { ...entry, isMovedByUser, isAnswered: entry.isAnswered || answered.has(headerId) }
      : entry;
  };

/** What reached the scope after the mark, with what this server has done to it since. */
export const recentFor = <E>(
  source: TriageSource<E>,
  { doneHere }: OverviewRequest,
  ...where: Parameters<TriageSource<E>["recent"]>
): Effect.Effect<Listing, E | InvalidInput> =>
  Effect.map(source.recent(...where), (listing) =>
    doneHere === undefined ? listing : { ...listing, entries: listing.entries.map(knowing(doneHere)) },
  );

/** Without a search, every entry matches. */
export const matching = <E>(
  source: TriageSource<E>,
  search: Search | undefined,
  entries: ReadonlyArray<Entry>,
): Effect.Effect<Matches, E | InvalidInput> =>
  search === undefined || entries.length === 0
    ? Effect.succeed({ matches: () => true, coverage: COMPLETE })
    : source.matching(search, entries);
