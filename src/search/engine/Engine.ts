/** Answers searches synchronously, from one view of the store, and keeps what it has loaded in step with Mail. */
import { COMPLETE, type Coverage, type Mailbox } from "../../domain/Mail.ts";
import type { Search, SearchPage, SearchRequest } from "../../domain/Search.ts";
import { StoreFault } from "../../store/StoreFault.ts";
import type { StoreView } from "../../store/StoreView.ts";
import { Catalog } from "../catalog/HeaderCatalog.ts";
import { Outdated } from "../catalog/Timeline.ts";
import { Bodies } from "../index/Bodies.ts";
import { IndexFault } from "../index/IndexFile.ts";
import { fieldsNeeded } from "../Match.ts";
import { searchCoverage, selectionCoverage } from "./Coverage.ts";
import { type LiveSets, makeLiveSets } from "./LiveSets.ts";
import { pageOf } from "./Page.ts";
import { type BodySeeks, seekFor, type Sources } from "./Plan.ts";
import { all, among, not, nothing, type Seek, walk } from "./Seek.ts";

/** What is loaded, current as of `view`. */
export interface Loaded {
  readonly view: StoreView;
  readonly catalog: Catalog;
  readonly live: LiveSets;
  readonly bodies: Bodies;
}

/** Whether a search may look at bodies, and what keeps the index from being used or from growing. */
export interface Reach {
  readonly usesBodies: boolean;
  readonly cause: string | undefined;
}

export interface Matching {
  /** Every stored copy that matches, newest first. */
  readonly numbers: ReadonlyArray<number>;
  readonly coverage: Coverage;
}

/** `indexFolder` is asked each time that the store is opened. */
export const makeLoader = (indexFolder: () => string) => {
  let loaded: Loaded | undefined;
  let setbacks = 0;

  const close = () => {
    loaded?.bodies.close();
    loaded = undefined;
  };

  const current = (view: StoreView): Loaded => {
    if (loaded?.catalog.index !== view.index) close();
    // The version is read again because a view is made before its snapshot, and Mail can commit in between.
    if (loaded?.view === view && view.index.dataVersion() === view.dataVersion) return loaded;
    const catalog = loaded?.catalog ?? new Catalog(view.index);
    const bodies = loaded?.bodies ?? new Bodies(indexFolder(), view.index.uuid, catalog.timeline);
    loaded = { view, catalog, bodies, live: makeLiveSets(view, catalog.timeline) };
    catalog.catchUp();
    return loaded;
  };

  /** Runs `use` again if it finds that what was loaded is out of date, or that the index cannot be read. */
  const using = <A>(view: StoreView, use: (loaded: Loaded) => A, retries = 2): A => {
    try {
      return use(current(view));
    } catch (cause) {
      if (cause instanceof IndexFault) loaded?.bodies.giveUp(cause);
      // A load that failed half way must not be built upon.
      else close();
      if (!(cause instanceof IndexFault || cause instanceof Outdated)) throw cause;
      if (retries === 0)
        throw new StoreFault("unreadable", "The search index does not agree with Mail's files.", cause);
      setbacks++;
      return using(view, use, retries - 1);
    }
  };

  return { using, close, setbacks: () => setbacks };
};

const NO_BODIES: BodySeeks = { holding: () => nothing, unsearched: (position) => position };

const plan = (loaded: Loaded, reach: Reach, search: Search, selecting: boolean, only: ReadonlyArray<Seek>) => {
  const { view, catalog, live } = loaded;
  const needsBodies = fieldsNeeded(search.filter).has("body");
  const tally = needsBodies && reach.usesBodies ? loaded.bodies.tally() : undefined;
  const sources: Sources = { view, catalog, live, bodies: tally === undefined ? NO_BODIES : loaded.bodies.seeks() };
  const inScope = live.inMailboxes(search.scope);
  const filtered = seekFor(sources, search.filter, selecting ? "certain" : "known");

  const coverage = (): Coverage => {
    if (!needsBodies) return COMPLETE;
    const undecided = [...only, sources.bodies.unsearched, seekFor(sources, search.filter, "possible"), inScope];
    const gap = { size: catalog.timeline.size, tally, cause: reach.cause };
    return selecting
      ? selectionCoverage({ ...gap, rows: all([...undecided, not(filtered)]) })
      : searchCoverage({ ...gap, rows: all(undecided) }, view, search.scope);
  };
  return { sources, coverage, matches: all([...only, filtered, inScope]) };
};

export const searchPage = (loaded: Loaded, reach: Reach, request: SearchRequest): SearchPage => {
  const { sources, matches, coverage } = plan(loaded, reach, request, request.selecting === true, []);
  return { ...pageOf(sources, matches, request), coverage: coverage() };
};

export const matchingRows = (
  loaded: Loaded,
  reach: Reach,
  search: Search,
  candidates: ReadonlyArray<number> | undefined,
): Matching => {
  const { timeline } = loaded.catalog;
  const positions = candidates?.map((number) => timeline.positionOf(number));
  const { matches, coverage } = plan(loaded, reach, search, false, positions ? [among(timeline.size, positions)] : []);
  const numbers: Array<number> = [];
  walk(matches, timeline.size - 1, (position) => numbers.push(timeline.numberAt(position)) > 0);
  return { numbers, coverage: coverage() };
};

/** How many of the rows in these mailboxes the index holds whole, holds without their text, or does not hold yet. */
export const countIndexed = ({ catalog, live, bodies }: Loaded, mailboxes: ReadonlyArray<Mailbox>) => {
  const counts = { whole: 0, lacking: 0, waiting: 0 };
  walk(live.inMailboxes(mailboxes), catalog.timeline.size - 1, (position) => {
    counts[bodies.stateAt(position)]++;
    return true;
  });
  return counts;
};
