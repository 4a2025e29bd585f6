/** The headers of received mail, read leniently: what cannot be understood is kept as text or skipped. */
import libmime from "libmime";
import type { Address } from "../domain/Address.ts";
import type { Header, MessageHeaders } from "../domain/Content.ts";
import { Budget } from "./Budget.ts";
import { decodeText, widestCharset } from "./Charset.ts";
import { withoutInvisible } from "./Invisible.ts";

// Any line that starts no field continues the one before it, since some mailers fold without indenting.
const FIELD = /^([!-9;-~]+)[ \t]*:(.*(?:(?:\r\n?|\n)(?![!-9;-~]+[ \t]*:|>?From ).+)*)/gm;
const FOLD = /(?:\r\n?|\n)[ \t]*/g;
const BLANK_LINE = /\n\r?\n|\r\r(?!\n)/;
const UTF7_WORD = /=\?(?:unicode-1-1-)?utf-?7(\?[bq]\?[^?]*\?=)(?:\s+(?==\?))?/gi;
const WORD_CHARSET = /=\?([\w-]+)(?=\?[bq]\?)/gi;

/** Splits a header block into unfolded fields whose encoded words are still encoded. */
export const rawFields = (block: string): Array<Header> => {
  const fields: Array<Header> = [];
  // To a regular expression these two end a line, which would let a subject start a header of its own.
  for (const [, name = "", value = ""] of block.replace(/[\u2028\u2029]/g, " ").matchAll(FIELD)) {
    fields.push({ name: name.toLowerCase(), value: value.replace(FOLD, " ").trim() });
  }
  return fields;
};

export const fieldValue = (fields: ReadonlyArray<Header>, name: string): string | undefined =>
  fields.find((field) => field.name === name)?.value;

/** libmime undoes a word's transfer encoding but refuses UTF-7, in which Exchange writes the subjects of bounces. */
const fromUtf7 = (_: string, encoded: string): string =>
  decodeText(Buffer.from(libmime.decodeWords(`=?utf-8${encoded}`)), "utf-7");

const decodeOnce = (value: string): string =>
  value.includes("=?")
    ? libmime.decodeWords(
        value.replace(UTF7_WORD, fromUtf7).replace(WORD_CHARSET, (_, label: string) => `=?${widestCharset(label)}`),
      )
    : value;

/** One visible line of text. Some mailers encode what is already encoded, hence twice. */
export const decodeHeaderText = (value: string): string => {
  const decoded = withoutInvisible(decodeOnce(decodeOnce(value)));
  return decoded === value ? value : decoded.replace(/[\r\n\u2028\u2029]+/g, " ").trim();
};

const ADDRESS_TOKEN =
  /=\?[\w*-]+\?[bq]\?[^?\s]*\?=|"(?:[^"\\]|\\.){0,200}"|\((?:[^()\\]|\\.|\([^()]{0,200}\)){0,200}\)|<[^<>]*>|\s+|[^\s"(<,;:]+|./gis;
const BARE_ADDRESS = /^(?:"[^"]*"|[^\s"@]+)@[^\s"@]+$/;

const isComment = (token: string): boolean => token.length > 1 && token.startsWith("(");
const isAngled = (token: string): boolean => token.length > 1 && token.startsWith("<");
const unquoted = (token: string): string =>
  token.length > 1 && token.startsWith('"') ? token.slice(1, -1).replace(/\\(.)/g, "$1") : token;

const displayName = (tokens: ReadonlyArray<string>): string =>
  decodeHeaderText(tokens.map(unquoted).join("").replace(/\s+/g, " ").trim()).replace(/^(["'])(.*)\1$/, "$2");

/** Without the comments, source route and spaces around dots that old mail may hold. */
const addressSpec = (text: string): string =>
  withoutInvisible(text)
    .replace(/\([^()]*\)/g, "")
    .replace(/\s+/g, " ")
    .replace(/ ?([.@]) ?/g, "$1")
    .trim()
    .replace(/^(?:@[^:]*|mailto):/i, "");

const mailboxOf = (tokens: ReadonlyArray<string>): Address | undefined => {
  const angled = tokens.findLastIndex(isAngled);
  if (angled >= 0) {
    return { name: displayName(tokens.slice(0, angled)), address: addressSpec(tokens[angled]?.slice(1, -1) ?? "") };
  }
  const address = addressSpec(tokens.filter((token) => !isComment(token)).join(""));
  if (!BARE_ADDRESS.test(address)) return undefined;
  return { name: displayName([tokens.find(isComment)?.slice(1, -1) ?? ""]), address };
};

/** Splits at commas and semicolons and drops group names. The comma in an unquoted `Wang, Wei <…>` does not split. */
const entriesOf = (value: string): Array<Array<string>> => {
  const entries: Array<Array<string>> = [];
  const tokens: ReadonlyArray<string> = value.match(ADDRESS_TOKEN) ?? [];
  const isGroup = tokens.includes(";");
  let entry: Array<string> = [];
  let addressed = false;
  for (const token of tokens) {
    const endsEntry = token === ";" || (token === "," && addressed) || (isAngled(entry.at(-1) ?? "") && token === ",");
    if (endsEntry || (token === ":" && isGroup && !addressed)) {
      if (endsEntry) entries.push(entry);
      entry = [];
      addressed = false;
    } else if (entry.length > 0 || !/^[\s,]/.test(token)) {
      entry.push(token);
      addressed ||= isAngled(token) || (token.includes("@") && !/^["(]|^=\?/.test(token));
    }
  }
  return [...entries, entry];
};

/** An entry that holds no single address becomes a name with an empty address, never a guess at one. */
export const parseAddresses = (headerValue: string): Array<Address> =>
  entriesOf(headerValue).flatMap((tokens): Array<Address> => {
    const mailbox = mailboxOf(tokens);
    if (mailbox) return mailbox.name === "" && mailbox.address === "" ? [] : [mailbox];
    // `root, ann@example.com`: the comma did separate.
    const comma = tokens.lastIndexOf(",");
    const last = comma < 0 ? undefined : mailboxOf(tokens.slice(comma + 1));
    if (last) return [{ name: displayName(tokens.slice(0, comma)), address: "" }, last];
    const name = displayName(tokens.filter((token) => !isComment(token)));
    if (name === "") return [];
    // Some mailers encode the address along with the name.
    const encoded = tokens[0]?.startsWith("=?") ? mailboxOf(name.match(ADDRESS_TOKEN) ?? []) : undefined;
    return [encoded ?? { name, address: "" }];
  });

const messageIds = (value = ""): Array<string> => {
  const angled = value.match(/<[^<>]+>/g)?.map((id) => id.slice(1, -1).replace(/\([^()]*\)|\s/g, ""));
  return angled ?? value.split(/[\s,]+/).filter((word) => word.includes("@") || (word !== "" && word === value));
};

const ADDRESS_FIELD = /^(?:from|to|b?cc|reply-to)$/;

export const headersOf = (fields: ReadonlyArray<Header>, budget = new Budget()): MessageHeaders => {
  for (const { name, value } of fields) if (ADDRESS_FIELD.test(name)) budget.count(value.length * 1500);
  const all = fields.map(({ name, value }) => ({ name, value: decodeHeaderText(value) }));
  const addresses = (name: string) =>
    fields.flatMap((field) => (field.name === name ? parseAddresses(field.value) : []));
  return {
    all,
    subject: fieldValue(all, "subject") ?? "",
    from: addresses("from"),
    to: addresses("to"),
    cc: addresses("cc"),
    bcc: addresses("bcc"),
    replyTo: addresses("reply-to"),
    messageId: messageIds(fieldValue(all, "message-id"))[0],
    inReplyTo: messageIds(fieldValue(all, "in-reply-to"))[0],
    references: messageIds(fieldValue(all, "references")),
  };
};

/** Reads up to the first blank line. Lines may end in CRLF, LF or, as in Mail's `allHeaders`, a bare CR. */
const fieldsIn = (block: string): Array<Header> => rawFields(block.trimStart().split(BLANK_LINE, 1)[0] ?? "");

export const headersIn = (block: string, budget: Budget): MessageHeaders => {
  budget.count(block.length * 200);
  return headersOf(fieldsIn(block), budget);
};

const LONGEST_BLOCK = 256 * 1024;
/** Room for twice the recipients that a message may be sent to. */
const LONGEST_FIELD = 48 * 1024;

/** At most `length` characters, and no half of an address. */
const startOf = (value: string, length: number): string =>
  value.length <= length ? value : value.slice(0, value.lastIndexOf(",", length) + 1 || length);

/**
 * Enough to list a message or tell it from another: no more than mail servers let through, as it runs in the calling
 * thread. What needs every header, such as a reply, uses `readHeaderBlock`.
 */
export const parseHeaders = (raw: string): MessageHeaders => {
  const lengths = new Map<string, number>();
  return headersOf(
    fieldsIn(raw.slice(0, LONGEST_BLOCK)).flatMap(({ name, value }) => {
      const used = lengths.get(name) ?? 0;
      lengths.set(name, used + value.length + 1);
      return used < LONGEST_FIELD ? { name, value: startOf(value, LONGEST_FIELD - used) } : [];
    }),
  );
};
