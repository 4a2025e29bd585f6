/** In a query, `138 0013 8000` is three terms, or else one number. */
import type { Filter, TextFilter } from "../domain/Search.ts";
import { SHORTEST_CODE } from "./JoinedNumbers.ts";

const isGroup = (filter: Filter | undefined): filter is TextFilter =>
  filter?._tag === "Text" &&
  filter.field === "any" &&
  !filter.wholeWords &&
  !filter.inAttachments &&
  /^\+?\d{1,8}(?:[.-]\d{2,8})*$/.test(filter.text);

const textOf = (groups: ReadonlyArray<TextFilter>): string => groups.map(({ text }) => text).join(" ");

/** Beside other terms, a few digits are more likely a day and a year. */
export const withWholeNumbers = (filters: ReadonlyArray<Filter>): ReadonlyArray<Filter> =>
  filters.flatMap((filter, at): ReadonlyArray<Filter> => {
    if (!isGroup(filter)) return [filter];
    if (isGroup(filters[at - 1])) return [];
    const end = filters.findIndex((later, place) => place > at && !isGroup(later));
    const groups = filters.slice(at, end < 0 ? undefined : end).filter(isGroup);
    const text = textOf(groups);
    const mayBeOne =
      groups.length > 1 && (groups.length === filters.length || text.replace(/\D/g, "").length >= SHORTEST_CODE);
    return mayBeOne
      ? [
          {
            _tag: "Or",
            filters: [
              { _tag: "And", filters: groups },
              { ...filter, text },
            ],
          },
        ]
      : groups;
  });

/** For a choice that `withWholeNumbers` made: each group, and the number in one piece. */
export const readingsOfNumber = (filter: Filter): ReadonlyArray<Filter> | undefined => {
  const [apart, whole] = filter._tag === "Or" && filter.filters.length === 2 ? filter.filters : [];
  if (apart?._tag !== "And" || whole?._tag !== "Text" || !apart.filters.every(isGroup)) return undefined;
  return whole.text === textOf(apart.filters)
    ? [...apart.filters, { ...whole, text: whole.text.replace(/[^+\d]/g, "") }]
    : undefined;
};
