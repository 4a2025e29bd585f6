/** Evaluates a filter on fields in memory, some of which may be unknown. */
import { type Address, addressKey } from "../domain/Address.ts";
import { type Mailbox, mailboxKey } from "../domain/Mail.ts";
import type { Filter } from "../domain/Search.ts";
import { addressText, type HeaderField, LOOKS_IN, matchesFolded, termOf } from "./Term.ts";
import { fold } from "./Words.ts";

/** What is known of a message. A `Message` is one as it stands. */
export interface Fields {
  readonly subject?: string | undefined;
  readonly sender?: Address | undefined;
  readonly to?: ReadonlyArray<Address> | undefined;
  readonly cc?: ReadonlyArray<Address> | undefined;
  readonly filenames?: ReadonlyArray<string> | undefined;
  readonly body?: string | undefined;
  readonly mailbox?: Mailbox | undefined;
  readonly isRead?: boolean | undefined;
  readonly isFlagged?: boolean | undefined;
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

const textsIn = (fields: Fields, field: HeaderField | "body"): ReadonlyArray<string> | undefined => {
  if (field === "subject" || field === "body") return known(fields[field], (text) => [text]);
  return field === "filenames" ? fields.filenames : peopleIn(fields, field)?.map(addressText);
};

export const addressField = (field: "from" | "to" | "cc"): "sender" | "to" | "cc" =>
  field === "from" ? "sender" : field;

/** Prepares the filter once, for any number of messages. */
export const matcherOf = (filter: Filter): Matcher => {
  switch (filter._tag) {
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
        LOOKS_IN[filter.field].map(
          ([field, manner]): Matcher =>
            (fields) =>
              textsIn(fields, field)?.some((text) => matchesFolded(term, manner, fold(text))),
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
      return ({ isRead, isFlagged }) =>
        filter.state === "flagged" ? isFlagged : known(isRead, (read) => read === (filter.state === "read"));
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

export type Leaf = Exclude<Filter, { _tag: "And" | "Or" | "Not" }>;

/** The terms of a filter, each with whether it stands under a negation. */
export const leavesOf = (filter: Filter, negated = false): ReadonlyArray<{ leaf: Leaf; negated: boolean }> => {
  if (filter._tag === "Not") return leavesOf(filter.filter, !negated);
  if (filter._tag === "And" || filter._tag === "Or") return filter.filters.flatMap((part) => leavesOf(part, negated));
  return [{ leaf: filter, negated }];
};

const readBy = (leaf: Leaf): ReadonlyArray<keyof Fields> => {
  switch (leaf._tag) {
    case "Text":
      return LOOKS_IN[leaf.field].map(([field]) => field);
    case "Address":
      return [addressField(leaf.field)];
    case "In":
      return ["mailbox"];
    case "Is":
      return [leaf.state === "flagged" ? "isFlagged" : "isRead"];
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

/** Whether the filter has a `body:` term, about which headers say nothing at all. */
export const asksForBody = (filter: Filter): boolean =>
  leavesOf(filter).some(({ leaf }) => leaf._tag === "Text" && leaf.field === "body");
