/** Removes the characters that a screen does not show but a language model reads. */

export const HIDDEN_WARNING = "Hidden text, which a reader would not see, was removed.";
export const INVISIBLE_WARNING = "Invisible Unicode characters were removed.";

// A test without Unicode classes, since it runs over all text and nearly always fails. \udb40 leads the tag characters.
const SUSPECT =
  // oxlint-disable-next-line no-control-regex, no-misleading-character-class
  /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8\ud82f\ud834\udb40]/;

const JOINING_LETTER = String.raw`[[\p{L}\p{M}]--[\p{sc=Latin}\p{sc=Han}\p{sc=Cyrillic}\p{sc=Greek}\p{DI}]]`;
/** Invisible characters that shape what is seen. */
const MEANINGFUL = [
  // The flags of England, Scotland and Wales.
  String.raw`(?<=\u{1f3f4})\u{e0067}\u{e0062}(?:\u{e0065}\u{e006e}\u{e0067}|\u{e0073}\u{e0063}\u{e0074}|\u{e0077}\u{e006c}\u{e0073})\u{e007f}`,
  String.raw`(?<=[\p{ExtPict}\p{EMod}]\ufe0f?)\u200d(?=\p{ExtPict})`,
  String.raw`(?<=\p{Emoji})[\ufe0e\ufe0f]`,
  String.raw`(?<=[\p{sc=Han}\p{sc=Mongolian}])\p{VS}`,
  // Persian and Indic spelling.
  String.raw`(?<=${JOINING_LETTER})[\u200c\u200d]`,
].join("|");
const INVISIBLE = new RegExp(String.raw`(?=[\p{DI}\p{Cc}])(?:(${MEANINGFUL})|[[\p{DI}\p{Cc}]--[\t\n\r]])`, "gv");
/** Left by ordinary editors, and not worth a warning: controls, soft hyphens, direction and byte order marks. */
const ROUTINE = /[\p{Cc}\xad\u200e\u200f\ufeff]/u;

export const withoutInvisible = (text: string, onRemoved?: () => void): string =>
  SUSPECT.test(text)
    ? text.replace(INVISIBLE, (match, meaningful: string | undefined) => {
        if (meaningful === undefined && !ROUTINE.test(match)) onRemoved?.();
        return meaningful ?? (match === "\f" || match === "\v" ? "\n" : "");
      })
    : text;

/** Whether `withoutInvisible` would remove something that is worth a warning. */
export const hasInvisible = (text: string): boolean => {
  let found = false;
  withoutInvisible(text, () => (found = true));
  return found;
};
