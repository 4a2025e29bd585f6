/** What an agent should try next, when a search found nothing or did not take its query as meant. */
import type { CompiledSearch } from "./Query.ts";
import { hasOptionalWords, MOST_TERMS } from "./relevance/RankingTerms.ts";
import { leavesOf } from "./Match.ts";

export interface Searched extends Pick<CompiledSearch, "filter" | "doubts"> {
  /** `unranked` when relevance was asked for and the hits are by date. */
  readonly order: "newest" | "relevance" | "unranked";
  /** Whether the description was too long for all of it to rank. */
  readonly isCut: boolean;
  readonly foundNothing: boolean;
}

/** Operators of other mail programs, and what does the same here. */
const INSTEAD: ReadonlyArray<readonly [RegExp, string]> = [
  [/^"(?:date|on|since|until|received|sent|日期|时间):/i, "For one day, use after:2026-12-25 before:2026-12-26."],
  [/^"(?:folder|mailbox|category|tag|文件夹):/i, "in: takes a mailbox."],
  [/^"(?:sender|author|发件人):/i, "from: takes a sender."],
  [/^"(?:title|主题|标题):/i, "subject: looks in the subject."],
  [/^"(?:file|filetype|ext|type|附件):/i, "filename: looks in the names of files, and attachment: in their text."],
  [/^"size:/i, "larger: and smaller: take a size."],
];

const doubtHint = (doubt: string): string =>
  [`Not understood: ${doubt}.`, INSTEAD.find(([typed]) => typed.test(doubt))?.[1] ?? []].flat().join(" ");

const emptyHint = ({ filter, order }: Searched): string => {
  if (order === "newest" && hasOptionalWords(filter)) {
    return 'Nothing matches the whole query. Try sort="relevance", which needs only some of the words, or fewer operators.';
  }
  return leavesOf(filter).some(({ leaf }) => leaf._tag === "Text")
    ? "Nothing matches. Try other words, a prefix* or fewer operators."
    : "Nothing matches. Try fewer operators or a wider span of dates.";
};

export const hintFor = (searched: Searched): string | null =>
  [
    ...searched.doubts.slice(0, 1).map(doubtHint),
    ...(searched.order === "unranked"
      ? ["These hits hold every word and are by date, as they could not be ranked."]
      : []),
    ...(searched.isCut ? [`Only the first ${MOST_TERMS} words were looked for. Give a shorter description.`] : []),
    ...(searched.foundNothing ? [emptyHint(searched)] : []),
  ].join(" ") || null;
