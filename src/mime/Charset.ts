/** Bytes to text, in the character set that the sender declared or the caller chose. Nothing is guessed. */
import iconv from "iconv-lite";
import { normalizeCharset } from "libmime/lib/charset";

const ASCII = /^(?:(?:us-?)?ascii|ansi_x3\.4-1968)$/i;
/** iconv-lite has every character set of mail but this one, which Node has. */
const JIS = /^(?:cs)?iso-?2022-?jp|^jis$/i;
/** Names that iconv-lite knows, and that are no character sets. */
const TRANSFER_ENCODING = /^(?:base64|hex)$/i;

/** Mailers label text with a subset of what they wrote: GB2312 for GB18030, and ASCII for UTF-8. */
export const widestCharset = (label: string | undefined): string => {
  if (label === undefined || ASCII.test(label)) return "UTF-8";
  const charset = normalizeCharset(label);
  return charset === "GBK" ? "gb18030" : charset;
};

export const isKnownCharset = (label: string | undefined): boolean => {
  const charset = widestCharset(label);
  return JIS.test(charset) || (iconv.encodingExists(charset) && !TRANSFER_ENCODING.test(charset));
};

/** An unknown character set is read as UTF-8, which `decodingWarning` says. */
export const decodeText = (bytes: Buffer, label: string | undefined): string => {
  const charset = isKnownCharset(label) ? widestCharset(label) : "UTF-8";
  return JIS.test(charset) ? new TextDecoder("iso-2022-jp").decode(bytes) : iconv.decode(bytes, charset);
};

const PASS_CHARSET = "Pass charset to read it as gb18030, big5 or windows-1252, say.";

/** Says why `text` may not be what was written, if there is a reason. */
export const decodingWarning = (text: string, label: string | undefined): string | undefined => {
  const name = JSON.stringify(label?.slice(0, 40));
  if (!isKnownCharset(label))
    return `The character set ${name} is unknown, so the text was read as UTF-8. ${PASS_CHARSET}`;
  if (text.includes("\x1b$B")) return "The text has the escapes of iso-2022-jp. Pass that as charset to read it.";
  if (!text.includes("\ufffd")) return undefined;
  const cause =
    label === undefined
      ? "the text declares no character set and is not valid UTF-8"
      : `the text does not decode as ${name}`;
  return `Some characters are shown as \ufffd: ${cause}. ${PASS_CHARSET}`;
};

/** The character set that an HTML document names for itself. */
export const htmlCharset = (bytes: Buffer): string | undefined =>
  /<meta\s[^>]{0,200}?charset\s*=\s*["']?([\w-]+)/i.exec(bytes.toString("latin1", 0, 2048))?.[1];
