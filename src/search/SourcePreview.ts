/** Previews from the messages' own files, so that they leave out hidden text as reading does. */
import type { Filter } from "../domain/Search.ts";
import { readText } from "../mime/Message.ts";
import type { MessageSource } from "../mime/MessageSource.ts";
import { firstMatch, previewAt, previewTerms } from "./Preview.ts";

/** Most matches are near the top, so more of a text is read only while its start has none. */
const READS = [1_200, 20_000, 1_000_000];
/** A match needs this much text after it to fill a preview. */
const MARGIN = 200;

export const previewOfSource = async (source: MessageSource, filter: Filter | undefined): Promise<string> => {
  const terms = previewTerms(filter);
  let text = "";
  for (const most of READS) {
    text = await readText(source, most);
    const match = firstMatch(text, terms);
    const isWhole = text.length < most - MARGIN;
    if (isWhole || terms.length === 0 || (match !== undefined && match < most - MARGIN)) return previewAt(text, match);
  }
  return previewAt(text, firstMatch(text, terms));
};
