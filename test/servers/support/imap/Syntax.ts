/** IMAP's syntax, as far as the fake server needs it. All text is Latin-1, one character to a byte. */
import iconv from "iconv-lite";

export type Token = string | Array<Token>;

/** A command that the server answers with NO or BAD; the message is that answer. */
export class Rejection extends Error {}

const TOKEN =
  /\s*(?:([()])|"((?:[^"\\]|\\.)*)"|\{(\d+)\+?\}\r\n|(BODY(?:\.PEEK)?\[[^\]]*\]\S*?(?=[\s)]|$)|[^\s()"]+))/y;

export const tokenize = (text: string): Array<Token> => {
  const open: Array<Array<Token>> = [[]];
  for (let at = 0; at < text.length;) {
    TOKEN.lastIndex = at;
    const [, bracket, quotedText, length, atom] = TOKEN.exec(text) ?? [];
    if (TOKEN.lastIndex === 0) throw new Rejection("BAD Could not parse command");
    at = TOKEN.lastIndex + Number(length ?? 0);
    if (bracket === "(") open.push([]);
    else if (bracket === ")") open.at(-2)!.push(open.pop()!);
    else open.at(-1)!.push(atom ?? quotedText?.replace(/\\(.)/g, "$1") ?? text.slice(at - Number(length), at));
  }
  return open[0]!;
};

export const quoted = (text: string) => `"${text.replace(/["\\]/g, "\\$&")}"`;

export const literal = (text: string) => `{${text.length}}\r\n${text}`;

export const encodeName = (name: string) => quoted(iconv.encode(name, "utf-7-imap").toString("latin1"));

export const decodeName = (name: Token | undefined) => iconv.decode(Buffer.from(String(name), "latin1"), "utf-7-imap");

/** Whether a number is in a set such as `1:5,9,12:*`. */
export const inSet = (set: Token | undefined, last: number): ((number: number) => boolean) => {
  if (!/^[\d*:,]+$/.test(String(set))) throw new Rejection("BAD Invalid message set");
  const ranges = String(set)
    .split(",")
    .map((range) => range.split(":").map((end) => (end === "*" ? last : Number(end))))
    .map((ends) => [Math.min(...ends), Math.max(...ends)] as const);
  return (number) => ranges.some(([from, to]) => from <= number && number <= to);
};

export const internalDate = (date: Date) =>
  date.toUTCString().replace(/^\w+, (\d+) (\w+) (\d+) (\S+) GMT$/, '"$1-$2-$3 $4 +0000"');

export const headerBlock = (raw: Buffer): string => {
  const end = raw.indexOf("\r\n\r\n");
  return raw.toString("latin1", 0, end < 0 ? raw.length : end + 4);
};

/** Whole fields, each with its line end. */
export const headerFields = (raw: Buffer, names: ReadonlyArray<string>): Array<string> =>
  (headerBlock(raw).match(/^\S+:.*\r\n(?:[ \t].*\r\n)*/gm) ?? []).filter((field) =>
    names.some((name) => field.toLowerCase().startsWith(`${name.toLowerCase()}:`)),
  );

export const headerValues = (raw: Buffer, name: string): Array<string> =>
  headerFields(raw, [name]).map((field) =>
    field
      .slice(name.length + 1)
      .replaceAll("\r\n", "")
      .trim(),
  );
