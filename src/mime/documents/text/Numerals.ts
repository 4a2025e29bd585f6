/** A count as a list writes it. Formats have the names that docx gives them. */

type Numeral = (count: number) => string | undefined;

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const roman = (count: number): string => {
  const [letters, value] = ROMAN.find(([, least]) => count >= least) ?? [];
  return value === undefined ? "" : letters + roman(count - value);
};

const nth =
  (signs: string): Numeral =>
  (count) =>
    signs[count - 1];

/** After z come aa and bb. */
const repeated =
  (letters: string): Numeral =>
  (count) =>
    letters[(count - 1) % letters.length]?.repeat(Math.ceil(count / letters.length));

/** After z come aa and ab, as in the columns of a sheet. */
export const alphabetic = (count: number): string =>
  count < 1 ? "" : alphabetic(Math.floor((count - 1) / 26)) + String.fromCharCode(97 + ((count - 1) % 26));

const digits =
  (signs: string): Numeral =>
  (count) =>
    `${count}`.replace(/\d/g, (digit) => signs.charAt(Number(digit)));

/** 105 is 一百零五. `silentOne` matches where a one is left unwritten. */
const counted =
  (signs: string, units: string, silentOne?: RegExp): Numeral =>
  (count) => {
    const places = Array.from(`${count}`, (digit, at) =>
      digit === "0" ? "0" : signs.charAt(Number(digit)) + units.charAt(`${count}`.length - at - 2),
    );
    const text = places.join("").replace(/0+$/, "").replace(/0+/g, signs.charAt(0).trim());
    return silentOne ? text.replace(silentOne, "") : text;
  };

const SMALL =
  "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const IRREGULAR = new Map(
  Object.entries({
    one: "first",
    two: "second",
    three: "third",
    five: "fifth",
    eight: "eighth",
    nine: "ninth",
    twelve: "twelfth",
  }),
);
const english: Numeral = (count) =>
  count < 20
    ? SMALL[count - 1]
    : TENS[Math.floor(count / 10) - 2]?.concat(count % 10 ? `-${SMALL[(count % 10) - 1]}` : "");
const capitalised = (text: string | undefined) => text?.replace(/^./, (letter) => letter.toUpperCase());

const LATIN = "abcdefghijklmnopqrstuvwxyz";
const RUSSIAN = "абвгдежзиклмнопрстуфхцчшщыэюя";
const chinese = counted("零一二三四五六七八九", "十百千", /^一(?=十)/);
const chineseDigits = digits("〇一二三四五六七八九");
const shortChinese: Numeral = (count) => (count < 100 ? chinese(count) : chineseDigits(count));
const circled = nth("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳");

const NUMERALS = new Map<string, Numeral>(
  Object.entries({
    decimalZero: (count: number) => `${count}`.padStart(2, "0"),
    decimalFullWidth: digits("０１２３４５６７８９"),
    decimalEnclosedCircle: circled,
    decimalEnclosedCircleChinese: circled,
    decimalEnclosedFullstop: (count: number) => `${count}.`,
    decimalEnclosedParen: (count: number) => `(${count})`,
    numberInDash: (count: number) => `- ${count} -`,
    lowerRoman: roman,
    upperRoman: (count: number) => roman(count).toUpperCase(),
    lowerLetter: repeated(LATIN),
    upperLetter: repeated(LATIN.toUpperCase()),
    lowerAlphabetic: alphabetic,
    upperAlphabetic: (count: number) => alphabetic(count).toUpperCase(),
    russianLower: repeated(RUSSIAN),
    russianUpper: repeated(RUSSIAN.toUpperCase()),
    ordinal: (count: number) =>
      count + (count % 100 > 10 && count % 100 < 14 ? "th" : (["st", "nd", "rd"][(count % 10) - 1] ?? "th")),
    cardinalText: (count: number) => capitalised(english(count)),
    ordinalText: (count: number) =>
      capitalised(english(count)?.replace(/\w+$/, (word) => IRREGULAR.get(word) ?? `${word.replace(/y$/, "ie")}th`)),
    chineseCounting: shortChinese,
    chineseCountingThousand: chinese,
    taiwaneseCounting: shortChinese,
    taiwaneseCountingThousand: chinese,
    japaneseCounting: counted(" 一二三四五六七八九", "十百千", /一(?=[十百千])/g),
    chineseLegalSimplified: counted("零壹贰叁肆伍陆柒捌玖", "拾佰仟"),
    ideographLegalTraditional: counted("零壹貳參肆伍陸柒捌玖", "拾佰仟"),
    ideographDigital: chineseDigits,
    taiwaneseDigital: chineseDigits,
    ideographTraditional: nth("甲乙丙丁戊己庚辛壬癸"),
    ideographZodiac: nth("子丑寅卯辰巳午未申酉戌亥"),
    ideographEnclosedCircle: nth("㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩"),
    aiueoFullWidth: nth("アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン"),
    irohaFullWidth: nth(
      "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセス",
    ),
    ganada: nth("가나다라마바사아자차카타파하"),
    chosung: nth("ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ"),
  }),
);

export const numeral = (count: number, format: string, warnings: Set<string>): string => {
  if (format === "none") return "";
  if (/^0{1,9}1$/.test(format)) return `${count}`.padStart(format.length, "0");
  if (format === "decimal" || format === "decimalHalfWidth" || count < 1 || count > 9999) return `${count}`;
  const written = NUMERALS.get(format)?.(count);
  if (written === undefined)
    warnings.add("Some list numbers are given as digits; the document writes them another way.");
  return written ?? `${count}`;
};

/** A bullet is a dash, unless it says yes or no. */
export const bullet = (sign: string): string => (/^[☐☑☒✓✔✗✘]$/.test(sign) ? sign : "-");
