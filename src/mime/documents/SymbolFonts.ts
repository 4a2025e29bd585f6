/** Fonts such as Symbol and Wingdings draw other signs than their codes name: `m` is μ, and `þ` is a ticked box. */
import { codePoint } from "dingbat-to-unicode";

/** What Windows-1252 makes of the codes from 0x80. */
const FROM_0X80 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
/** Rare forms of boxes, ticks and arrows, as the ones that people type and search for. */
const USUAL = new Map(
  Object.entries({ "☐": "□◻❑❒🞎🞏🞐🗆", "☑": "🗹", "☒": "🗷⮽⌧", "✓": "🗸", "✗": "🗶🗴", "→": "🡪🡺", "←": "🡨🡸" }).flatMap(
    ([usual, forms]) => Array.from(forms, (form) => [form, usual]),
  ),
);

export const isSymbolFont = (font: string): boolean => /^(?:symbol|webdings|wingdings(?: [23])?)$/i.test(font);

/** `text` as `font` draws it. Office stores a symbol's code as it is, or moved up to U+F000. */
export const symbolText = (font: string, text: string): string => {
  if (!isSymbolFont(font)) return text;
  const hasChinese = /\p{sc=Han}/u.test(text);
  return text.replace(/\S/g, (character) => {
    // Word draws these in the font of the Chinese beside them.
    if (hasChinese && "“”‘’…—·".includes(character)) return character;
    const stored = FROM_0X80.includes(character) ? 0x80 + FROM_0X80.indexOf(character) : character.charCodeAt(0);
    const symbol = codePoint(font, stored >= 0xf000 ? stored - 0xf000 : stored)?.string ?? character;
    return USUAL.get(symbol) ?? symbol;
  });
};
