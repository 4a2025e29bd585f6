/** Numbers that are written in groups, such as 12,800.00 and 138 0013 8000, as they are also typed: in one piece. */

/** What may stand between two groups of one number. */
export const BETWEEN_DIGITS = "[ ,.'()-]";

// It starts with the digit, and looks behind only then, so that all other text is passed over quickly.
const GROUPED = new RegExp(String.raw`\d(?<!\d\d)(?:\d*(?:${BETWEEN_DIGITS}{1,3}\d+){1,40}|(?<=\+\d)\d{10,14})`, "g");
const AMOUNT = /(?<!\d)(\d{1,3}([,.' ])\d{3}(?:\2\d{3})*)([.,]\d\d?)?(?!\d)/g;
const DECIMAL = /^(?:\d+|\d{1,3}(?:[,.' ]\d{3})+)[.,]\d\d?$/;
/** The digits of a phone, account or parcel number. */
const [SHORTEST_CODE, LONGEST_CODE] = [7, 24];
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

/** Every way to write the grouped numbers of a folded text in one piece. */
export const joinedNumbersIn = (folded: string): ReadonlyArray<string> =>
  [...new Set(folded.match(GROUPED))].flatMap(readingsOf);

/** A query's folded text as it stands, with its numbers in one piece, and with no cents where they are zero. */
export const spellingsOfNumbers = (folded: string): ReadonlyArray<string> => {
  const joined = folded.replace(GROUPED, (run) => (/\D/.test(run) ? (readingsOf(run)[0] ?? run) : run));
  return [...new Set([folded, joined, joined.replace(/(?<=\d{3})[.,]00$/, "")])];
};
