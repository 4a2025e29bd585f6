/** Turns a filter into a seek over the catalog, Mail's database and the bodies. */
import { addressKey } from "../../domain/Address.ts";
import type { Filter, TextFilter } from "../../domain/Search.ts";
import { text } from "../../platform/Sqlite.ts";
import { lastAtMost } from "../catalog/Numbers.ts";
import { isBulk } from "../index/Facts.ts";
import type { Lookup } from "../index/Lookup.ts";
import { addressField, type Leaf, nodeOf } from "../Match.ts";
import { type HeaderField, type Manner, matchesText, placesOf, type Term, termOf } from "../Term.ts";
import { fold } from "../Words.ts";
import type { Loaded } from "./Loader.ts";
import { PositionSet } from "./PositionSet.ts";
import { all, any, everything, lazily, not, nothing, type Seek } from "./Seek.ts";

/** All that one search reads, at one moment. */
export interface Sources extends Loaded {
  /** Undefined when the search has headers alone. */
  readonly lookup: Lookup | undefined;
}

/**
 * What to make of a body or file that could not be looked at: `known` takes it for empty, `certain` keeps only mail that
 * matches whatever it holds, and `possible` all mail that could match. `gathered` is `known` for a walk over much of
 * the mail: each word is found everywhere at once.
 */
export type Reading = "known" | "gathered" | "certain" | "possible";

const OPPOSITE = { known: "known", gathered: "gathered", certain: "possible", possible: "certain" } as const;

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

const rootsFor = ({ fragment, roots }: Term, manner: Manner) => (manner === "fragment" ? [fragment] : roots);

export const termInHeader = (sources: Sources, field: HeaderField, manner: Manner, term: Term): Seek =>
  inHeader(sources, field, rootsFor(term, manner), (folded) => matchesText(term, manner, folded));

/** The body comes first, as the likeliest to match. */
const placesToSearch = (leaf: TextFilter, term: Term) =>
  placesOf(leaf)
    .filter(([, manner]) => manner !== "words" || term.phrases.length > 0)
    .toReversed();

const indexedHolders = ({ lookup }: Sources, place: "body" | "files", term: Term) =>
  lookup?.holders(place === "body" ? "words" : "file_words", term);

/** Headers are looked at only in the mail that has not matched yet. */
const gathered = (sources: Sources, leaf: TextFilter): Seek => {
  const term = termOf(leaf);
  const found = new PositionSet(sources.catalog.timeline.size);
  for (const [place, manner] of placesToSearch(leaf, term)) {
    if (place === "body" || place === "files") {
      const holders = indexedHolders(sources, place, term);
      if (holders !== undefined) found.addAll(holders.all());
      continue;
    }
    const { texts, links } = sources.catalog.column(place);
    const { keys, values } = links;
    const { isEmpty, has } = texts.select(rootsFor(term, manner), (folded) => matchesText(term, manner, folded));
    for (let at = 0; !isEmpty && at < keys.length; at++) {
      const position = keys[at] ?? 0;
      if (!found.has(position) && has(values[at] ?? 0)) found.add(position);
    }
  }
  return found.seek;
};

/** The mail of which the body, or some attachment, could not be looked at. */
const unknownIn = (lookup: Lookup | undefined, place: "body" | "files"): Seek => {
  if (lookup === undefined) return everything;
  const { unsearched, unsearchedFiles, unreadableFiles } = lookup.tally;
  if (place === "body") return unsearched.seek;
  return lookup.withFiles ? any([unsearched.seek, unsearchedFiles.seek, unreadableFiles.seek]) : nothing;
};

const leafSeek = (sources: Sources, leaf: Leaf, reading: Reading): Seek => {
  const { catalog, live, lookup } = sources;
  const unknown = (place: "body" | "files") => (reading === "possible" ? [unknownIn(lookup, place)] : []);
  switch (leaf._tag) {
    case "Text": {
      if (reading === "gathered") return gathered(sources, leaf);
      const term = termOf(leaf);
      return any(
        placesToSearch(leaf, term).flatMap(([place, manner]) =>
          place === "body" || place === "files"
            ? [...unknown(place), lazily(() => indexedHolders(sources, place, term)?.seek ?? nothing)]
            : [termInHeader(sources, place, manner, term)],
        ),
      );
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
