/** Mail addresses: strict parsing for what the user sends to, and one way to print them. */
import emailAddresses from "email-addresses";

export interface Address {
  /** The display name, or empty. */
  readonly name: string;
  readonly address: string;
}

const CONTROL = /\p{Cc}/u;
/** The standard allows more, such as the `?subject=…` of a pasted link, but no mail reaches it. */
const DOMAIN = /^(?:[\p{L}\p{M}\p{N}._-]+|\[.*\])$/u;
const SEPARATOR = /[,;，；、\r\n\t]/;
/** A line of a header. The parser's time grows with the square of an entry's length. */
const LONGEST_ENTRY = 998;
/** Room for the most recipients that a message may have. */
const LONGEST_LIST = 64_000;
const NEEDS_QUOTES = /[,";:<>()[\]@\\]/;
// Quoted names are matched so as to be left alone.
const TYPED =
  /("(?:[^"\\]|\\.)*")|([,;，；、\r\n\t][,;，；、\s]*)|\bmailto:|[＜＞\u200b\u2060\ufeff\u200e\u200f\u202a-\u202e]/gi;
const FULL_WIDTH_ADDRESS = /[\w.+Ａ-ｚ０-９．＋－-]{0,64}[@＠][\w.Ａ-ｚ０-９．。－-]+/g;

/** A list as Outlook, a spreadsheet or a Chinese keyboard gives it, in the standard's punctuation. */
const standardized = (list: string): string =>
  list
    .replace(TYPED, (match, quoted?: string, separator?: string) => {
      if (separator !== undefined) return ",";
      return quoted ?? (/[＜＞]/.test(match) ? match.normalize("NFKC") : "");
    })
    .replace(FULL_WIDTH_ADDRESS, (address) => address.normalize("NFKC").replaceAll("。", "."))
    .trim()
    .replace(/^,|,$/g, "");

/** Brackets are comments to the parser, which takes exponential time over nested ones. */
const nestsDeeply = (list: string): boolean => {
  let depth = 0;
  for (const [mark] of list.matchAll(/\\.|[()]/g)) {
    depth = Math.max(0, depth + Number(mark === "(") - Number(mark === ")"));
    if (depth > 2) return true;
  }
  return false;
};

/** Parses one address or a list. Undefined unless every entry is exactly one address. */
export const parseAddressList = (list: string): ReadonlyArray<Address> | undefined => {
  if (list.length > LONGEST_LIST || list.split(SEPARATOR).some((entry) => entry.length > LONGEST_ENTRY))
    return undefined;
  const input = standardized(list);
  if (CONTROL.test(input) || nestsDeeply(input)) return undefined;
  const entries = emailAddresses.parseAddressList({ input, rfc6532: true, rejectTLD: true });
  const parsed = entries?.flatMap((entry) =>
    "address" in entry && DOMAIN.test(entry.domain) ? [{ name: entry.name ?? "", address: entry.address }] : [],
  );
  return parsed?.length === entries?.length ? parsed : undefined;
};

/** `Name <address>`, with the name quoted where a parser would otherwise split it. */
export const formatAddress = ({ name, address }: Address): string => {
  if (name === "" || address === "") return address || name;
  return `${NEEDS_QUOTES.test(name) ? `"${name.replace(/["\\]/g, "\\$&")}"` : name} <${address}>`;
};

/** The form in which addresses are compared. */
export const addressKey = (address: string): string => address.trim().toLowerCase();

export const keysOf = (addresses: ReadonlyArray<Address>): ReadonlyArray<string> =>
  addresses.map(({ address }) => addressKey(address));
