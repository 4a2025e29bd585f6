/** What each operator takes, and the filter that it makes of its value. */
import { addressKey, parseAddressList } from "../domain/Address.ts";
import { FLAG_COLORS } from "../domain/Mail.ts";
import type { Filter, TextField, TextFilter } from "../domain/Search.ts";
import { isAmbiguousDate, readAge, readDate, readSize } from "./Quantities.ts";
import type { Operator, Value } from "./Tokens.ts";

/** What `me` and an age are relative to. */
export interface Circumstances {
  readonly ownAddresses: ReadonlySet<string>;
  readonly nowMillis: number;
}

const EXAMPLES: Readonly<Record<Operator, string>> = {
  from: "a name or address, as in from:ann@example.com",
  to: "a name or address, as in to:ann@example.com",
  cc: "a name or address, as in cc:ann@example.com",
  subject: 'some text, as in subject:"annual budget"',
  body: "some text, as in body:invoice",
  filename: "part of a file name, as in filename:pdf",
  attachment: "some text, as in attachment:penalty",
  account: "an account's name or address",
  in: "a mailbox, or anywhere",
  is: "unread, read, flagged or bulk",
  flag: `a colour: ${FLAG_COLORS.join(", ")}`,
  has: "attachment",
  after: "a date, as in after:2026-03-01",
  before: "a date, as in before:2026-03-01",
  newer_than: "a number with h, d, w, m or y, as in newer_than:7d",
  older_than: "a number with h, d, w, m or y, as in older_than:2y",
  larger: "a size, as in larger:5M",
  smaller: "a size, as in smaller:100K",
};

const PEOPLE: ReadonlyArray<Operator> = ["from", "to", "cc"];

const isMe = ({ text, quoted, prefix }: Value) => !quoted && !prefix && text.toLowerCase() === "me";

/** Why the operator makes no filter of this value. */
export const refusalOf = (operator: Operator, value: Value | undefined): string => {
  if (value === undefined || value.text === "") return `${operator}: takes ${EXAMPLES[operator]}, but has no value.`;
  if (PEOPLE.includes(operator))
    return `${operator}:me needs the user's addresses, and none is known. Give an address.`;
  return (operator === "after" || operator === "before") && isAmbiguousDate(value.text)
    ? `The date in ${operator}:${value.text} is ambiguous. Put the year first, as in ${operator}:2026-03-01.`
    : `${operator}: takes ${EXAMPLES[operator]}, but has "${value.text}".`;
};

export const textFilter = (field: TextField, { text, prefix, quoted }: Value): TextFilter => ({
  _tag: "Text",
  field,
  text,
  prefix,
  ...(quoted && { wholeWords: true }),
});

const anyAddress = (field: "from" | "to" | "cc", addresses: ReadonlyArray<string>): Filter | undefined => {
  const filters = addresses.map((address): Filter => ({ _tag: "Address", field, address: addressKey(address) }));
  return filters.length > 1 ? { _tag: "Or", filters } : filters[0];
};

const personFilter = (field: "from" | "to" | "cc", value: Value, own: ReadonlySet<string>): Filter | undefined => {
  if (isMe(value)) return anyAddress(field, [...own]);
  const mayBeWhole = !value.prefix && value.text.includes("@");
  const people = mayBeWhole ? parseAddressList(value.text.replace(/[,;.。]$/, "")) : undefined;
  return anyAddress(field, people?.map(({ address }) => address) ?? []) ?? textFilter(field, value);
};

/** Undefined for a value that the operator does not take. */
export const operatorFilter = (
  operator: Exclude<Operator, "account" | "in">,
  value: Value,
  { ownAddresses, nowMillis }: Circumstances,
): Filter | undefined => {
  const word = value.text.toLowerCase();
  switch (operator) {
    case "from":
    case "to":
    case "cc":
      return personFilter(operator, value, ownAddresses);
    case "subject":
    case "body":
    case "filename":
      return textFilter(operator, value);
    case "attachment":
      return { ...textFilter("any", value), inAttachments: true };
    case "flag": {
      const color = FLAG_COLORS.find((known) => known === word.replace("grey", "gray"));
      return color && { _tag: "Is", state: "flagged", color };
    }
    case "is":
      if (word === "bulk") return { _tag: "And", filters: [], bulk: true };
      return word === "unread" || word === "read" || word === "flagged" ? { _tag: "Is", state: word } : undefined;
    case "has":
      return word === "attachment" || word === "attachments" ? { _tag: "HasAttachment" } : undefined;
    case "larger": {
      const bytes = readSize(word);
      return bytes === undefined ? undefined : { _tag: "Larger", bytes };
    }
    case "smaller": {
      const bytes = readSize(word);
      return bytes === undefined ? undefined : { _tag: "Not", filter: { _tag: "Larger", bytes: bytes - 1 } };
    }
    default: {
      const seconds = operator === "after" || operator === "before" ? readDate(word) : readAge(word, nowMillis);
      const _tag = operator === "after" || operator === "newer_than" ? "After" : "Before";
      return seconds === undefined ? undefined : { _tag, seconds };
    }
  }
};
