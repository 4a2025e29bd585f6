/** Previews from a message's own bytes, so that they leave out hidden text as reading does. */
import { readText } from "../mime/Message.ts";
import type { MessageSource } from "../mime/MessageSource.ts";
import type { Passage, PassageFinder } from "./Preview.ts";

export { readText };

/** Most matches are near the top, so more of a text is read only while its start does not settle the preview. */
const READS = [1_200, 21_000];
const LONGEST_READ = 1_000_000;
/** A text is cut between characters, so one that was cut can be a little shorter than was asked for. */
const MARGIN = 100;

export const passageInSource = async (source: MessageSource, find: PassageFinder): Promise<Passage> => {
  // With a map, a long read costs hardly more than a short one.
  for (const most of source.textMap === undefined ? READS : READS.slice(1)) {
    const text = await readText(source, most);
    const passage = find(text);
    if (passage.isFinal || text.length < most - MARGIN) return passage;
  }
  return find(await readText(source, LONGEST_READ));
};
