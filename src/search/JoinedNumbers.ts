/** Numbers that are written in groups, such as 12,800.00 and 138 0013 8000, as they are also typed: in one piece. */

/** What may stand between two groups of one number. */
export const BETWEEN_DIGITS = String.raw`[ ,.'()\u2010-\u2014\u2212-]`;

// It starts with the digit, and looks behind only then, so that all other text is passed over quickly.
const GROUPED = new RegExp(String.raw`\d(?<!\d\d)(?:\d*(?:${BETWEEN_DIGITS}{1,3}\d+){1,40}|(?<=\+\d)\d{10,14})`, "g");
const AMOUNT = /(?<!\d)(\d{1,3}([,.' ])\d{3}(?:\2\d{3})*)([.,]\d\d?)?(?!\d)/g;
const DECIMAL = /^(?:\d+|\d{1,3}(?:[,.' ]\d{3})+)[.,]\d\d?$/;
const NO_CENTS = /(?<=\d{3})[.,]00$/;
/** The digits of a phone, account or parcel number. */
export const SHORTEST_CODE = 7;
const [SHORTEST_NATIONAL, LONGEST_CODE] = [9, 24];
/** More groups than this are a row of a table. */
const MOST_GROUPS = 8;

/** Also without the first group, which may be a country's code, and without the last, which may be another number. */
const codesIn = (run: string): ReadonlyArray<string> => {
  const groups = run.split(/\D+/);
  if (groups.length > MOST_GROUPS) return [];
  return [groups, groups.slice(1), groups.slice(0, -1), groups.slice(1, -1)]
    .filter((some) => some.length > 1)
    .map((some) => some.join(""))
    .filter(({ length }) => length >= SHORTEST_CODE && length <= LONGEST_CODE);
};

/** The likeliest reading comes first. */
const readingsOf = (run: string): ReadonlyArray<string> => {
  if (run.length < 5) return [];
  // After a plus, nothing says where the country's code ends.
  if (!/\D/.test(run)) return [run.slice(1), run.slice(2), run.slice(3)];
  const codes = DECIMAL.test(run) ? [] : run.split(",").flatMap(codesIn);
  const amounts = [...run.matchAll(AMOUNT)].map(([, whole = "", , cents = ""]) => whole.replace(/\D/g, "") + cents);
  return [...codes, ...amounts];
};

/** The letters that touch a number, as in INV-2026-0042 and 金额12,800元. */
const [LEADING, TRAILING] = [
  /(?:(?<![a-z])[a-z]{1,8}-?|[\u4e00-\u9fff]{1,4}[:¥ ]{0,2})$/,
  /^(?:[a-z]{1,4}(?![a-z])|[\u4e00-\u9fff]{1,4})/,
];
const REACH = 10;

/** Every way to write the grouped numbers of a folded text in one piece. The likeliest keeps its letters. */
export const joinedNumbersIn = (folded: string): ReadonlyArray<string> => {
  const known = new Map<string, ReadonlyArray<string>>();
  const joined = new Set<string>();
  for (const { 0: run, index } of folded.matchAll(GROUPED)) {
    const readings = known.get(run) ?? readingsOf(run);
    known.set(run, readings);
    const [likeliest, ...others] = readings;
    if (likeliest === undefined) continue;
    const before = LEADING.exec(folded.slice(Math.max(0, index - REACH), index))?.[0] ?? "";
    const after = TRAILING.exec(folded.slice(index + run.length, index + run.length + REACH))?.[0] ?? "";
    for (const reading of [before + likeliest + after, ...others]) joined.add(reading);
    if (after !== "" && NO_CENTS.test(likeliest)) joined.add(before + likeliest.replace(NO_CENTS, "") + after);
  }
  return [...joined];
};

/** A phone number as it is dialled at home: in China and North America without the country's code, elsewhere with a 0 for it. */
const nationalForms = (folded: string): ReadonlyArray<string> => {
  if (!/^\+\d[\d ().-]*$/.test(folded)) return [];
  const digits = folded.replace(/\D/g, "");
  const [, home] = /^(?:86(?=1\d{10}$)|1(?=\d{10}$))(\d+)/.exec(digits) ?? [];
  const forms = home === undefined ? [2, 3].map((length) => `0${digits.slice(length)}`) : [home];
  return forms.filter(({ length }) => length >= SHORTEST_NATIONAL);
};

/** A query's folded text as it stands, with its numbers in one piece, and with no zero cents or country's code. */
export const spellingsOfNumbers = (folded: string): ReadonlyArray<string> => {
  const joined = folded.replace(GROUPED, (run) => (/\D/.test(run) ? (readingsOf(run)[0] ?? run) : run));
  return [...new Set([folded, joined, joined.replace(NO_CENTS, ""), ...nationalForms(folded)])];
};
