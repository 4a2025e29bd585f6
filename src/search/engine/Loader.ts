/** Keeps what searches have loaded in step with Mail. */
import { StoreFault } from "../../store/StoreFault.ts";
import type { StoreView } from "../../store/StoreView.ts";
import { Catalog } from "../catalog/HeaderCatalog.ts";
import { discardCatalog, savedCatalog } from "../catalog/SavedCatalog.ts";
import { Outdated } from "../catalog/Timeline.ts";
import { Bodies } from "../index/Bodies.ts";
import { identityFor, IndexFault } from "../index/IndexFile.ts";
import { type LiveSets, makeLiveSets } from "./LiveSets.ts";

/** What is loaded, current as of `view`. */
export interface Loaded {
  readonly view: StoreView;
  readonly catalog: Catalog;
  readonly live: LiveSets;
  readonly bodies: Bodies;
}

/** `indexFolder` is asked each time that the store is opened. */
export const makeLoader = (indexFolder: () => string, usesIndex: boolean) => {
  let loaded: Loaded | undefined;
  let setbacks = 0;

  const close = () => {
    loaded?.bodies.close();
    loaded?.catalog.close();
    loaded = undefined;
  };

  const current = (view: StoreView): Loaded => {
    if (loaded?.catalog.index !== view.index) close();
    // The version is read again because a view is made before its snapshot, and Mail can commit in between.
    if (loaded?.view === view && view.index.dataVersion() === view.dataVersion) return loaded;
    const catalog =
      loaded?.catalog ??
      (usesIndex ? savedCatalog(indexFolder(), identityFor(view.index.uuid), view.index) : undefined) ??
      new Catalog(view.index);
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
      if (cause instanceof Outdated && usesIndex) discardCatalog(indexFolder());
      if (!(cause instanceof IndexFault || cause instanceof Outdated)) throw cause;
      if (retries === 0)
        throw new StoreFault("unreadable", "The search index does not agree with Mail's files.", cause);
      setbacks++;
      return using(view, use, retries - 1);
    }
  };

  return { using, close, setbacks: () => setbacks };
};
