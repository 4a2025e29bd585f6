/** The page of a result's long texts that `offset` and `max_chars` ask for, within the room that the rest leaves. */
import * as Effect from "effect/Effect";
import { Limits } from "../../domain/Limits.ts";
import { page } from "../../mime/Paging.ts";
import { bytesOf, fairShare, pageWithin, Room } from "./Room.ts";

const PAST_THE_END = "The offset is past the end of the text.";
/** For the fields that are added after the page is cut, a saved path among them. */
const SPARE_BYTES = 1_500;

/** One offset pages all the texts. They get at least half of the room, however large the `rest` of the result is. */
export const textPages = Effect.fnUntraced(function* (
  texts: ReadonlyArray<string>,
  { offset, max_chars }: { readonly offset: number; readonly max_chars: number },
  rest: object,
) {
  const room = yield* Room;
  const maxChars = Math.min(max_chars, Limits.pageCharacters);
  const wanted = texts.map((text) => bytesOf(page(text, offset, maxChars).text));
  const share = fairShare(wanted, Math.max(room / 2, room - bytesOf(rest) - SPARE_BYTES));
  const end = Math.min(...texts.map((text) => pageWithin(text, offset, maxChars, share).nextOffset ?? Infinity));
  const pages = texts.map((text) => page(text, offset, end - offset));
  // Where the cuts still differ by a character, the earlier one repeats it and loses none.
  const ends = pages.flatMap(({ nextOffset }) => nextOffset ?? []);
  return {
    texts: pages.map(({ text }) => text),
    nextOffset: ends.length > 0 ? Math.min(...ends) : null,
    warnings: offset > 0 && pages.every(({ text }) => text === "") ? [PAST_THE_END] : [],
  };
});
