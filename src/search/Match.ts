/** Evaluates a filter on fields in memory, some of which may be unknown. */
import { type Address, addressKey } from "../domain/Address.ts";
import { type FlagColor, type Mailbox, mailboxKey } from "../domain/Mail.ts";
import type { Filter } from "../domain/Search.ts";
import { addressText, type HeaderField, matchesText, placesOf, type Term, termOf } from "./Term.ts";
import { searchable } from "./Words.ts";

/** What is known of a message. A `Message` is one as it stands. */
export interface Fields {
  readonly subject?: string | undefined;
  readonly sender?: Address | undefined;
  readonly to?: ReadonlyArray<Address> | undefined;
  readonly cc?: ReadonlyArray<Address> | undefined;
  readonly filenames?: ReadonlyArray<string> | undefined;
  readonly body?: string | undefined;
  /** The text of each attachment. */
  readonly files?: ReadonlyArray<string> | undefined;
  readonly mailbox?: Mailbox | undefined;
  readonly isRead?: boolean | undefined;
  readonly isFlagged?: boolean | undefined;
  readonly flagColor?: FlagColor | undefined;
  readonly isBulk?: boolean | undefined;
  readonly hasAttachments?: boolean | undefined;
  readonly receivedAt?: number | undefined;
  readonly size?: number | undefined;
}

/** Undefined when the answer depends on a field that is unknown. */
export type Verdict = boolean | undefined;

export type Matcher = (fields: Fields) => Verdict;

const known = <A, B>(value: A | undefined, use: (value: A) => B): B | undefined =>
  value === undefined ? undefined : use(value);

/** One `decisive` verdict settles it: true for any of them, false for all of them. */
const combine =
  (decisive: boolean, matchers: ReadonlyArray<Matcher>): Matcher =>
  (fields) => {
    let result: Verdict = !decisive;
    for (const matches of matchers) {
      const verdict = matches(fields);
      if (verdict === decisive) return decisive;
      if (verdict === undefined) result = undefined;
    }
    return result;
  };

const peopleIn = (fields: Fields, field: "sender" | "to" | "cc"): ReadonlyArray<Address> | undefined =>
  field === "sender" ? known(fields.sender, (sender) => [sender]) : fields[field];

const textsIn = (fields: Fields, field: HeaderField | "body" | "files"): ReadonlyArray<string> | undefined => {
  if (field === "subject" || field === "body") return known(fields[field], (text) => [text]);
  return field === "filenames" || field === "files" ? fields[field] : peopleIn(fields, field)?.map(addressText);
};

export const addressField = (field: "from" | "to" | "cc"): "sender" | "to" | "cc" =>
  field === "from" ? "sender" : field;

interface Bulk {
  readonly _tag: "Bulk";
}

/** Hosts switch over `Filter`, so `is:bulk` travels as a mark on an empty And. Here it becomes a term of its own. */
export const nodeOf = (filter: Filter): Filter | Bulk =>
  filter._tag === "And" && filter.bulk ? { _tag: "Bulk" } : filter;

/** Prepares the filter once, for any number of messages. */
export const matcherOf = (given: Filter): Matcher => {
  const filter = nodeOf(given);
  switch (filter._tag) {
    case "Bulk":
      return ({ isBulk }) => isBulk;
    case "And":
    case "Or":
      return combine(filter._tag === "Or", filter.filters.map(matcherOf));
    case "Not": {
      const matches = matcherOf(filter.filter);
      return (fields) => known(matches(fields), (verdict) => !verdict);
    }
    case "Text": {
      const term = termOf(filter);
      return combine(
        true,
        placesOf(filter).map(
          ([field, manner]): Matcher =>
            (fields) =>
              textsIn(fields, field)?.some((text) => matchesText(term, manner, searchable(text))),
        ),
      );
    }
    case "Address": {
      // Never folded: anna@bänk.example is somebody other than anna@bank.example.
      const wanted = addressKey(filter.address);
      return (fields) =>
        peopleIn(fields, addressField(filter.field))?.some(({ address }) => addressKey(address) === wanted);
    }
    case "In": {
      const keys = new Set(filter.mailboxes.map(mailboxKey));
      return ({ mailbox }) => known(mailbox, (place) => keys.has(mailboxKey(place)));
    }
    case "Is":
      if (filter.state !== "flagged")
        return ({ isRead }) => known(isRead, (read) => read === (filter.state === "read"));
      return ({ isFlagged, flagColor }) =>
        isFlagged && (filter.color === undefined || known(flagColor, (color) => color === filter.color));
    case "HasAttachment":
      return ({ hasAttachments }) => hasAttachments;
    case "After":
      return ({ receivedAt }) => known(receivedAt, (seconds) => seconds >= filter.seconds);
    case "Before":
      return ({ receivedAt }) => known(receivedAt, (seconds) => seconds < filter.seconds);
    case "Larger":
      return ({ size }) => known(size, (bytes) => bytes > filter.bytes);
  }
};

export type Leaf = Exclude<Filter, { _tag: "And" | "Or" | "Not" }> | Bulk;

/** The terms of a filter, each with whether it stands under a negation. */
export const leavesOf = (given: Filter, negated = false): ReadonlyArray<{ leaf: Leaf; negated: boolean }> => {
  const filter = nodeOf(given);
  if (filter._tag === "Not") return leavesOf(filter.filter, !negated);
  if (filter._tag === "And" || filter._tag === "Or") return filter.filters.flatMap((part) => leavesOf(part, negated));
  return [{ leaf: filter, negated }];
};

/** The terms that are to be found in a body, or in an attachment. */
export const termsSoughtIn = (filter: Filter | undefined, place: "body" | "files"): ReadonlyArray<Term> => {
  const leaves = (filter === undefined ? [] : leavesOf(filter)).flatMap(({ leaf, negated }) =>
    leaf._tag === "Text" && !negated && placesOf(leaf).some(([field]) => field === place) ? leaf : [],
  );
  return [...new Map(leaves.map((leaf) => [leaf.text, leaf])).values()].map(termOf);
};

const readBy = (leaf: Leaf): ReadonlyArray<keyof Fields> => {
  switch (leaf._tag) {
    case "Text":
      return placesOf(leaf).map(([field]) => field);
    case "Address":
      return [addressField(leaf.field)];
    case "In":
      return ["mailbox"];
    case "Is":
      return leaf.state !== "flagged"
        ? ["isRead"]
        : leaf.color === undefined
          ? ["isFlagged"]
          : ["isFlagged", "flagColor"];
    case "Bulk":
      return ["isBulk"];
    case "HasAttachment":
      return ["hasAttachments"];
    case "After":
    case "Before":
      return ["receivedAt"];
    case "Larger":
      return ["size"];
  }
};

/** The fields with which the verdict is never unknown. */
export const fieldsNeeded = (filter: Filter): ReadonlySet<keyof Fields> =>
  new Set(leavesOf(filter).flatMap(({ leaf }) => readBy(leaf)));

/** The operator that made a term, for those that not every reader can evaluate. */
const operatorOf = (leaf: Leaf) => {
  if (leaf._tag === "Bulk") return "is:bulk";
  if (leaf._tag === "HasAttachment") return "has:attachment";
  if (leaf._tag === "Is") return leaf.color && "flag:";
  if (leaf._tag !== "Text") return undefined;
  if (leaf.inAttachments) return "attachment:";
  return leaf.field === "body" || leaf.field === "filename" ? (`${leaf.field}:` as const) : undefined;
};

/** The first of these operators that the filter uses. */
export const usedOf = (filter: Filter, operators: ReadonlyArray<ReturnType<typeof operatorOf>>): string | undefined =>
  leavesOf(filter)
    .map(({ leaf }) => operatorOf(leaf))
    .find((operator) => operator !== undefined && operators.includes(operator));
