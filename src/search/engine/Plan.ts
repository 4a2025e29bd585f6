/** Turns a filter into a seek over the catalog, Mail's database and the bodies. */
import { addressKey } from "../../domain/Address.ts";
import type { Filter } from "../../domain/Search.ts";
import { text } from "../../platform/Sqlite.ts";
import type { StoreView } from "../../store/StoreView.ts";
import type { Catalog } from "../catalog/HeaderCatalog.ts";
import { lastAtMost } from "../catalog/Numbers.ts";
import { isBulk } from "../index/Facts.ts";
import type { Lookup } from "../index/Lookup.ts";
import { addressField, type Leaf, nodeOf } from "../Match.ts";
import { type HeaderField, type Manner, matchesText, placesOf, type Term, termOf } from "../Term.ts";
import { fold } from "../Words.ts";
import type { LiveSets } from "./LiveSets.ts";
import { all, any, everything, lazily, not, nothing, type Seek } from "./Seek.ts";

/** All that one search reads, at one moment. */
export interface Sources {
  readonly view: StoreView;
  readonly catalog: Catalog;
  readonly live: LiveSets;
  /** Undefined when the search has headers alone. */
  readonly lookup: Lookup | undefined;
  readonly fileOf: (number: number) => string | undefined;
}

/**
 * What to make of a body or file that could not be looked at: `known` takes it for empty, `certain` keeps only mail that
 * matches whatever it holds, and `possible` all mail that could match.
 */
export type Reading = "known" | "certain" | "possible";

const OPPOSITE = { known: "known", certain: "possible", possible: "certain" } as const;

const [SHORTEST_STRIDE, LONGEST_STRIDE] = [0, 16_384];
/** A seek usually goes on within so many links of where it was. */
const NEARBY = 32;

const inHeader = (
  { catalog }: Sources,
  field: HeaderField,
  roots: ReadonlyArray<string>,
  test: (folded: string, id: number) => boolean,
): Seek =>
  lazily(() => {
    const { texts, links } = catalog.column(field);
    const selection = texts.select(roots, test);
    if (selection.isEmpty) return nothing;
    // It looks further ahead only while it is followed; other terms may fill the page or skip what lies ahead.
    const { keys, values } = links;
    let [stride, reached, from] = [SHORTEST_STRIDE, -1, -1];
    return (position) => {
      stride = position === reached ? Math.min(2 * stride + 1, LONGEST_STRIDE) : SHORTEST_STRIDE;
      const isNearby = from >= NEARBY && (keys[from] ?? 0) > position && (keys[from - NEARBY] ?? 0) <= position;
      from = isNearby ? lastAtMost(keys, position, from - NEARBY, from) : lastAtMost(keys, position);
      let own = from + 1;
      while (own > 0 && keys[own - 1] === position) own--;
      const found = selection.lastIn(values, from, Math.max(0, own - stride));
      reached = found < 0 ? -1 : (keys[found] ?? -1);
      return reached;
    };
  });

export const termInHeader = (sources: Sources, field: HeaderField, manner: Manner, term: Term): Seek =>
  inHeader(sources, field, manner === "fragment" ? [term.fragment] : term.roots, (folded) =>
    matchesText(term, manner, folded),
  );

/** The mail of which the body, or some attachment, could not be looked at. */
const unknownIn = (lookup: Lookup | undefined, place: "body" | "files"): Seek => {
  if (lookup === undefined) return everything;
  const { unsearched, unsearchedFiles } = lookup.tally;
  if (place === "body") return unsearched.seek;
  return lookup.withFiles ? any([unsearched.seek, unsearchedFiles.seek]) : nothing;
};

const leafSeek = (sources: Sources, leaf: Leaf, reading: Reading): Seek => {
  const { catalog, live, lookup } = sources;
  const unknown = (place: "body" | "files") => (reading === "possible" ? [unknownIn(lookup, place)] : []);
  switch (leaf._tag) {
    case "Text": {
      const term = termOf(leaf);
      const parts = placesOf(leaf).flatMap(([place, manner]) => {
        if (manner === "words" && term.phrases.length === 0) return [];
        if (place !== "body" && place !== "files") return [termInHeader(sources, place, manner, term)];
        const holders = lazily(() => lookup?.holders(place === "body" ? "words" : "file_words", term).seek ?? nothing);
        return [holders, ...unknown(place)];
      });
      // The body comes last in the table, and is the likeliest to match.
      return any(parts.toReversed());
    }
    case "Bulk": {
      const byHeaders: Seek = (position) => (isBulk(lookup?.tally.factsAt(position) ?? 0) ? position : position - 1);
      return any([byHeaders, ...unknown("body"), live.fromList()]);
    }
    case "Address": {
      const wanted = addressKey(leaf.address);
      const ending = ` <${fold(wanted)}>`;
      // The catalog holds folded text, in which a look-alike passes for the address, so Mail's own row decides.
      const stored = sources.view.index.statement("SELECT address FROM addresses WHERE ROWID = ?");
      const isWanted = (folded: string, id: number) =>
        folded.includes(ending) && addressKey(text(stored.get(id)?.["address"])) === wanted;
      return inHeader(sources, addressField(leaf.field), [ending], isWanted);
    }
    case "In":
      return live.inMailboxes(leaf.mailboxes);
    case "Is":
      return leaf.state === "flagged"
        ? live.flagged(leaf.color)
        : leaf.state === "unread"
          ? live.unread()
          : not(live.unread());
    case "HasAttachment":
      return live.withAttachment();
    case "Larger":
      return live.larger(leaf.bytes);
    case "After": {
      const older = catalog.timeline.lastBefore(leaf.seconds);
      return (position) => (position > older ? position : -1);
    }
    case "Before": {
      const newest = catalog.timeline.lastBefore(leaf.seconds);
      return (position) => Math.min(position, newest);
    }
  }
};

/** Dates cost nothing to check and skip the furthest; what is read live can cost a query for each row. */
const costOf = (given: Filter): number => {
  const filter = nodeOf(given);
  if (filter._tag === "Not") return costOf(filter.filter);
  if (filter._tag === "After" || filter._tag === "Before") return 0;
  return ["In", "Is", "Bulk", "HasAttachment", "Larger"].includes(filter._tag) ? 2 : 1;
};

export const seekFor = (sources: Sources, given: Filter, reading: Reading): Seek => {
  const filter = nodeOf(given);
  if (filter._tag === "Not") return not(seekFor(sources, filter.filter, OPPOSITE[reading]));
  if (filter._tag !== "And" && filter._tag !== "Or") return leafSeek(sources, filter, reading);
  const parts = filter.filters.toSorted((a, b) => costOf(a) - costOf(b)).map((part) => seekFor(sources, part, reading));
  return filter._tag === "And" ? all(parts) : any(parts);
};
