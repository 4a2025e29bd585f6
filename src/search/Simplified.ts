/** Traditional Chinese as Simplified, by OpenCC's tables. Each character is folded alone, so fragments still match. */
import HONG_KONG from "opencc-js/dict/HKVariantsRev";
import TRADITIONAL from "opencc-js/dict/TSCharacters";
import TAIWAN from "opencc-js/dict/TWVariantsRev";

const HAN = /[\u3400-\u9fff]|[\ud840-\ud8bf][\udc00-\udfff]/g;

const pairsIn = (table: string) =>
  table.split("|").map((pair): [string, string] => {
    const [from = "", to = ""] = pair.split(" ");
    return [from, to];
  });

const loadTable = (): ReadonlyMap<string, string> => {
  const table = new Map(pairsIn(TRADITIONAL));
  const simplified = new Set(table.values());
  // A regional form, such as 著 for 着, leads to the standard one unless it is itself what others are folded to.
  for (const [variant, standard] of pairsIn(`${TAIWAN}|${HONG_KONG}`)) {
    if (!table.has(variant) && !simplified.has(variant)) table.set(variant, standard);
  }
  return new Map([...table].map(([from, to]) => [from, table.get(to) ?? to]));
};

let table: ReadonlyMap<string, string> | undefined;

export const toSimplified = (text: string): string =>
  text.replace(HAN, (character) => (table ??= loadTable()).get(character) ?? character);
