/** Traditional Chinese as Simplified, by OpenCC's tables. Each character is folded alone, so fragments still match. */
import HONG_KONG from "opencc-js/dict/HKVariantsRev";
import TRADITIONAL from "opencc-js/dict/TSCharacters";
import TAIWAN from "opencc-js/dict/TWVariantsRev";

const MAY_HOLD_HAN = /[\u3400-\u9fff\ud840-\ud8bf]/;

/** Everyday words that the tables fold only as phrases, such as 回覆, 瞭解, 帳號 and 甚麼. */
const IN_PHRASES = "覆 复|瞭 了|帐 账|甚 什";

const pairsIn = (table: string) =>
  table.split("|").map((pair): [string, string] => {
    const [from = "", to = ""] = pair.split(" ");
    return [from, to];
  });

const loadTable = (): ReadonlyMap<string, string> => {
  const table = new Map(pairsIn(`${TRADITIONAL}|${IN_PHRASES}`));
  const simplified = new Set(table.values());
  // A regional form, such as 著 for 着, leads to the standard one unless it is itself what others are folded to.
  for (const [variant, standard] of pairsIn(`${TAIWAN}|${HONG_KONG}`)) {
    if (!table.has(variant) && !simplified.has(variant)) table.set(variant, standard);
  }
  return new Map([...table].map(([from, to]) => [from, table.get(to) ?? to]));
};

/** `starts` marks the first code unit of each character in the table, so that most text is passed over quickly. */
let loaded: { readonly table: ReadonlyMap<string, string>; readonly starts: Uint8Array } | undefined;

const load = () => {
  const [table, starts] = [loadTable(), new Uint8Array(2 ** 16)];
  for (const character of table.keys()) starts[character.charCodeAt(0)] = 1;
  return { table, starts };
};

export const toSimplified = (text: string): string => {
  if (!MAY_HOLD_HAN.test(text)) return text;
  const { table, starts } = (loaded ??= load());
  let [result, copied] = ["", 0];
  for (let at = 0; at < text.length; at++) {
    if (starts[text.charCodeAt(at)] === 0) continue;
    const character = String.fromCodePoint(text.codePointAt(at) ?? 0);
    result += text.slice(copied, at) + (table.get(character) ?? character);
    copied = at + character.length;
  }
  return result + text.slice(copied);
};
