/** Whether a request speaks to somebody by name, as opposed to mentioning them. */
import type { Gist } from "./Overview.ts";

const HAN = /^\p{sc=Han}+$/u;
const TITLES = "总|總|经理|經理|老师|老師|工|姐|哥|主任|博士|先生|女士|小姐";

/** Only letters are kept, so a name is safe inside a pattern. */
const formsOf = (fullName: string): ReadonlyArray<string> => {
  const words =
    fullName
      .split(",")
      .toReversed()
      .join(" ")
      .match(/\p{L}+/gu) ?? [];
  const [chinese, other] = [words.filter((word) => HAN.test(word)).join(""), words.filter((word) => !HAN.test(word))];
  const [surname, given] = [chinese.slice(0, 1), chinese.slice(1)];
  return [
    ...(other.length > 0 ? [other.join(" "), other[0] ?? "", `(?:mr|ms|mrs|dr)\\.? ${other.at(-1)}`] : []),
    ...(given === "" ? [] : [chinese, `${surname}(?:${TITLES})`, `[小老]${surname}`, given]),
  ].filter((form) => form.length > 1);
};

/** Opens with some name and a comma, and so does not belong to the greeting above it. */
const NAMES_SOMEBODY =
  /@|^(?!Also|And|So|Then|Finally|Thanks|Please|另外|还有)(?:\p{Lu}\p{Ll}+|\p{sc=Han}{2,3})[,，:：]/u;

const patternFor = (fullNames: ReadonlyArray<string>): RegExp | undefined => {
  const forms = fullNames.flatMap(formsOf);
  if (forms.length === 0) return undefined;
  const name = `(?:${forms.join("|")})(?![a-z'’的])`;
  return new RegExp(
    [
      `(?:@|[请請]|麻[烦煩]|辛苦|(?:^|(?:all|everyone|team|both|also), )(?:can|could) )${name}|${name}(?:[觉覺]得(?:怎|如何|呢)|怎[么麼]看|意下)`,
      `(?:^|[,;，；、] ?|\\b(?:hi|hey|hello|dear|and|also|for) )${name} ?(?:[,:?，：？、–—-]|[你您请請能可]|麻[烦煩]|(?:can|could|would|will|do|did|are|have|please|pls)\\b|and \\w+[,:])`,
      `^(?:hi|hey|hello|dear) ${name}`,
    ].join("|"),
    "iu",
  );
};

/** For the person who goes by these names. */
export const addresseeTest = (fullNames: ReadonlyArray<string>): ((request: Gist["requests"][number]) => boolean) => {
  const spokenTo = patternFor(fullNames);
  return ({ sentence, greeting }) =>
    spokenTo !== undefined && (spokenTo.test(sentence) || (spokenTo.test(greeting) && !NAMES_SOMEBODY.test(sentence)));
};
