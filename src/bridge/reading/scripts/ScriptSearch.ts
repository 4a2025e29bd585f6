/** Search through scripts: Mail hands over whole columns, and the filter is evaluated here. */
import * as Effect from "effect/Effect";
import type { Field } from "../../../automation/scripts/lib/Rows.ts";
import { InvalidInput } from "../../../domain/Errors.ts";
import {
  combineCoverage,
  COMPLETE,
  displayRank,
  incomplete,
  type Mailbox,
  mailboxKey,
  sameMailbox,
} from "../../../domain/Mail.ts";
import { byPosition, type Filter, type SearchPage, type SearchRequest } from "../../../domain/Search.ts";
import {
  type Fields,
  fieldsNeeded,
  type Leaf,
  leavesOf,
  type Matcher,
  matcherOf,
  usedOf,
} from "../../../search/Match.ts";
import { rankingOf } from "../../../search/relevance/RankingTerms.ts";
import type { Budget, Scripts } from "./TimeBudget.ts";
import { coverageOf, scan, withDetails } from "./Listing.ts";
import { bestFirst } from "./ScriptRanking.ts";
import {
  fieldsOf,
  holdersOf,
  mailKeyOf,
  messageOf,
  newestFirst,
  ORDER_FIELDS,
  positionOf,
  type Stored,
  SUMMARY_FIELDS,
} from "./Stored.ts";

const COLUMNS: { readonly [Name in keyof Fields]?: ReadonlyArray<Field> } = {
  subject: ["subject"],
  sender: ["sender"],
  to: ["toAddresses", "toNames"],
  cc: ["ccAddresses", "ccNames"],
  isRead: ["isRead"],
  isFlagged: ["isFlagged"],
  flagColor: ["flagIndex"],
  size: ["size"],
};

const RANKED_BY = ["subject", "sender"] as const;

const HEADERS_ONLY = incomplete(
  "Words were looked for in subjects and senders only, not in bodies, recipients, file names or attachments.",
);

const ALWAYS: Filter = { _tag: "And", filters: [] };
const NEVER: Filter = { _tag: "Or", filters: [] };

const mapLeaves = (filter: Filter, change: (leaf: Filter) => Filter): Filter => {
  if (filter._tag === "Not") return { _tag: "Not", filter: mapLeaves(filter.filter, change) };
  if (filter._tag !== "And" && filter._tag !== "Or") return change(filter);
  return { _tag: filter._tag, filters: filter.filters.map((part) => mapLeaves(part, change)) };
};

const isBareTerm = (leaf: Leaf | Filter) => leaf._tag === "Text" && leaf.field === "any";

const inSubjectOrSender = (leaf: Filter): Filter =>
  leaf._tag === "Text" && isBareTerm(leaf)
    ? { _tag: "Or", filters: (["subject", "from"] as const).map((field) => ({ ...leaf, field })) }
    : leaf;

const soughtInSubjectOrSender = (filter: Filter): ReadonlyArray<string> =>
  leavesOf(filter).flatMap(({ leaf, negated }) =>
    leaf._tag === "Text" && !negated && ["subject", "from"].includes(leaf.field) ? leaf.text.toLowerCase() : [],
  );

/** `in:` asks whether any mailbox that holds the message is named, so it is settled once for each set of holders. */
const matcherByHolders = (filter: Filter): ((holders: ReadonlyArray<Mailbox>) => Matcher) => {
  const matchers = new Map<string, Matcher>();
  return (holders) => {
    const key = holders.map(mailboxKey).join("\n");
    const isHeldBy = (named: Mailbox) => holders.some((holder) => sameMailbox(holder, named));
    const matcher =
      matchers.get(key) ??
      matcherOf(
        mapLeaves(filter, (leaf) => (leaf._tag !== "In" ? leaf : leaf.mailboxes.some(isHeldBy) ? ALWAYS : NEVER)),
      );
    matchers.set(key, matcher);
    return matcher;
  };
};

/** Of the copies of one mail, the one in the best mailbox to show, and of those the newest. */
const bestCopies = (copies: ReadonlyArray<Stored>): ReadonlyArray<Stored> => {
  const rank = ({ places }: Stored) => Math.min(...places.map(({ mailbox }) => displayRank(mailbox)));
  const best = new Map<string, Stored>();
  for (const copy of copies) {
    const rival = best.get(mailKeyOf(copy.row));
    if (rival === undefined || rank(copy) < rank(rival)) best.set(mailKeyOf(copy.row), copy);
  }
  return copies.filter((copy) => best.get(mailKeyOf(copy.row)) === copy);
};

export const search = Effect.fn("ScriptReader.search")(function* (
  scripts: Scripts,
  budget: Budget,
  request: SearchRequest,
) {
  const { scope, limit, after, countAll, selecting } = request;
  const ranking = rankingOf(request);
  const filter = ranking?.within ?? request.filter;
  const leaves = leavesOf(filter).map(({ leaf }) => leaf);
  const term = usedOf(filter, ["body:", "filename:", "attachment:", "has:attachment", "is:bulk"]);
  if (term !== undefined) {
    return yield* new InvalidInput({
      message: `${term} cannot be searched through Mail's scripting, only in its files. Search without it, or let them be read.`,
    });
  }

  const narrowed = mapLeaves(filter, inSubjectOrSender);
  const couldMatch = matcherOf(narrowed);
  const searched = scope.filter((mailbox) => mailbox.account.usesLabels || couldMatch({ mailbox }) !== false);
  const namedLabels = leaves
    .flatMap((leaf) => (leaf._tag === "In" ? leaf.mailboxes : []))
    .filter(({ account }) => account.usesLabels && searched.some((mailbox) => mailbox.account.id === account.id));
  const columns = [...fieldsNeeded(narrowed), ...(ranking ? RANKED_BY : [])].flatMap((field) => COLUMNS[field] ?? []);
  const scanned = yield* scan(scripts, budget, {
    scope: searched,
    fields: [...new Set([...ORDER_FIELDS, ...columns])],
    labels: namedLabels.filter((label) => !searched.some((mailbox) => sameMailbox(mailbox, label))),
    details: { fields: SUMMARY_FIELDS, messages: limit, sought: soughtInSubjectOrSender(narrowed) },
  });

  // When selecting, a bare term that subject and sender lack stays unknown, so its negation selects nothing.
  const matcherFor = matcherByHolders(selecting ? filter : narrowed);
  const withUnknownLabels = new Set(
    scanned.leftOut.flatMap(({ mailbox }) =>
      namedLabels.some((label) => sameMailbox(label, mailbox)) ? mailbox.account.id : [],
    ),
  );
  const copies = newestFirst(
    scanned.stored.filter((message) => {
      const holders = [...message.places.map(({ mailbox }) => mailbox), ...message.labels];
      const isUnknown = selecting && holders.some(({ account }) => withUnknownLabels.has(account.id));
      return !isUnknown && matcherFor(holders)(fieldsOf(message.row)) === true;
    }),
  );
  const listed = selecting ? copies : bestCopies(copies);
  const matches = ranking === undefined ? listed : bestFirst(listed, ranking);
  const rest =
    ranking !== undefined || after === undefined
      ? matches.slice(ranking?.skip)
      : matches.filter(({ row }) => byPosition(after, positionOf(row)) < 0);

  const chosen = rest.slice(0, limit);
  const page = yield* withDetails(scripts, budget, chosen, SUMMARY_FIELDS);
  // A page ends before the first message for which time ran out, so that the next page starts with it.
  const gap = chosen.findIndex(({ row }, index) => page.stored[index]?.row.number !== row.number);
  const endsEarly = gap > 0 && page.leftOut.some(({ reason }) => reason === "time");
  const named = leavesOf(filter).flatMap(({ leaf, negated }) => (leaf._tag === "In" && !negated ? leaf.mailboxes : []));
  return {
    messages: (endsEarly ? page.stored.slice(0, gap) : page.stored).flatMap((message) => {
      const holders = holdersOf(message);
      const shownIn = holders.find((holder) => named.some((mailbox) => sameMailbox(mailbox, holder))) ?? holders[0];
      return shownIn === undefined ? [] : messageOf(message.row, shownIn);
    }),
    hasMore: endsEarly || rest.length > limit,
    total: countAll ? matches.length : undefined,
    coverage: combineCoverage(
      coverageOf([...scanned.leftOut, ...page.leftOut]),
      ranking !== undefined || leaves.some(isBareTerm) ? HEADERS_ONLY : COMPLETE,
    ),
    extended: true,
  } satisfies SearchPage;
});
