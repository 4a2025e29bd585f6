/** Answers searches synchronously, from one view of the store. */
import { combineCoverage, COMPLETE, type Coverage, type Mailbox, type Message } from "../../domain/Mail.ts";
import type { Filter, Position, Search, SearchPage, SearchRequest } from "../../domain/Search.ts";
import { fieldsNeeded, termsSoughtIn } from "../Match.ts";
import { shortlisted, type Shortlisted } from "../relevance/BestFirst.ts";
import { rankingOf, soughtBy } from "../relevance/RankingTerms.ts";
import { searchCoverage, selectionCoverage, unreadableCoverage } from "./Coverage.ts";
import type { Loaded } from "./Loader.ts";
import { countMatches, isBroad, messagesAt, newestOf } from "./Page.ts";
import { seekFor, type Sources } from "./Plan.ts";
import { PositionSet } from "./PositionSet.ts";
import { all, any, everything, firstOf, not, type Seek } from "./Seek.ts";

/** What a search may look at, and what keeps the index from being used or from growing. */
export interface Reach {
  readonly usesBodies: boolean;
  readonly usesFiles: boolean;
  readonly cause: string | undefined;
}

export interface Matching {
  /** Every stored copy that matches, newest first. */
  readonly numbers: ReadonlyArray<number>;
  readonly coverage: Coverage;
}

export const needsIndex = (filter: Filter): boolean => {
  const needed = fieldsNeeded(filter);
  return needed.has("body") || needed.has("files") || needed.has("isBulk");
};

export const sourcesOf = (loaded: Loaded, { usesBodies, usesFiles }: Reach): Sources => ({
  ...loaded,
  lookup: usesBodies ? loaded.bodies.lookup(usesFiles) : undefined,
});

/** `among` is the mail that the search is about, and `selected` what a selection takes of that. */
const coverageOf = (
  sources: Sources,
  { cause }: Reach,
  { filter, scope }: Search,
  among: Seek,
  selected?: Seek,
): Coverage => {
  if (!needsIndex(filter)) return COMPLETE;
  const tally = sources.lookup?.tally;
  const withFiles = sources.lookup?.withFiles === true && fieldsNeeded(filter).has("files");
  const rows = all([seekFor(sources, filter, "possible"), among]);
  const gap = { rows, size: sources.catalog.timeline.size, tally, withFiles, cause };
  if (selected === undefined) return searchCoverage(gap, sources.view, scope);
  // A file that nobody can read matters only where it kept a match from being certain.
  const unknown =
    tally === undefined
      ? everything
      : any([
          tally.unsearched.seek,
          tally.unsearchedFiles.seek,
          all([tally.unreadableFiles.seek, seekFor(sources, filter, "known")]),
        ]);
  return selectionCoverage({ ...gap, rows: all([unknown, rows, not(selected)]) });
};

/** Counts the files that could not be read in the mail that they could have made a match. */
const unreadableFor = (sources: Sources, filter: Filter, inScope: Seek): Coverage => {
  const { lookup } = sources;
  if (!lookup?.withFiles || !fieldsNeeded(filter).has("files")) return COMPLETE;
  const possible = all([seekFor(sources, filter, "possible"), inScope]);
  return unreadableCoverage(possible, sources.catalog.timeline.size, lookup.tally);
};

/** By message, the attachment that holds most of what was sought. */
export const matchedFilesOf = ({ lookup }: Sources, filter: Filter, messages: ReadonlyArray<Message>) => {
  const terms = messages.length === 0 ? [] : termsSoughtIn(filter, "files");
  return new Map(
    messages.flatMap(({ number }) => {
      const file = lookup?.bestFile(terms, number);
      return file === undefined ? [] : [[number, file.name()] as const];
    }),
  );
};

export interface Found {
  /** By relevance it holds a few messages too many, of which `choose` makes the page, and no matched files yet. */
  readonly page: SearchPage;
  readonly choose: Shortlisted["choose"] | undefined;
}

export const searchPage = (loaded: Loaded, reach: Reach, request: SearchRequest): Found => {
  const { scope, limit, selecting = false } = request;
  const ranking = rankingOf(request);
  const sources = sourcesOf(loaded, reach);
  const inScope = loaded.live.inMailboxes(scope);
  const filtered = all([seekFor(sources, ranking?.within ?? request.filter, selecting ? "certain" : "known"), inScope]);
  const ranked = ranking && shortlisted(sources, filtered, ranking, request);
  const newest = ranked ? [] : newestOf(sources, filtered, request);
  const messages = messagesAt(sources, ranked?.positions ?? newest.slice(0, limit), scope);

  const toCount = () =>
    ranked?.matches ??
    (!selecting && isBroad(filtered, newest) ? all([seekFor(sources, request.filter, "gathered"), inScope]) : filtered);

  const filter = soughtBy(request);
  const coverage = coverageOf(sources, reach, { filter, scope }, inScope, selecting ? filtered : undefined);
  // A selection counts for itself what it left out.
  const isUnexplained = messages.length === 0 && (!selecting || coverage.complete);
  const page: SearchPage = {
    messages,
    hasMore: ranked?.hasMore ?? newest.length > limit,
    total: request.countAll === true ? countMatches(sources, toCount(), selecting) : undefined,
    coverage: combineCoverage(coverage, isUnexplained ? unreadableFor(sources, filter, inScope) : COMPLETE),
    matchedFiles: matchedFilesOf(sources, filter, selecting || ranked ? [] : messages),
    extended: true,
  };
  return { page, choose: ranked?.choose };
};

export const matchingRows = (
  loaded: Loaded,
  reach: Reach,
  search: Search,
  candidates: ReadonlyArray<number> | undefined,
): Matching => {
  const { timeline } = loaded.catalog;
  const sources = sourcesOf(loaded, reach);
  const positions = candidates?.map((number) => timeline.positionOf(number));
  const offered = positions === undefined ? everything : new PositionSet(timeline.size, positions).seek;
  const inScope = loaded.live.inMailboxes(search.scope);
  const matches = all([offered, seekFor(sources, search.filter, "known"), inScope]);
  return {
    numbers: firstOf(matches, timeline.size - 1, Infinity).map((position) => timeline.numberAt(position)),
    coverage: coverageOf(sources, reach, search, all([offered, inScope])),
  };
};

/** The newest mail in these mailboxes whose text is not on this Mac. */
export const lackingMessages = (
  loaded: Loaded,
  mailboxes: ReadonlyArray<Mailbox>,
  limit: number,
  after: Position | undefined,
) => {
  const { timeline } = loaded.catalog;
  const lacking = all([loaded.bodies.tally().lacking.seek, loaded.live.inMailboxes(mailboxes)]);
  const positions = firstOf(lacking, after === undefined ? timeline.size - 1 : timeline.following(after), limit);
  return messagesAt(loaded, positions, mailboxes);
};
