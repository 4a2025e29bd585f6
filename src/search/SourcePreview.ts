/** Previews from a message's own bytes, so that they leave out hidden text as reading does. */
import { readText } from "../mime/Message.ts";
import type { MessageSource } from "../mime/MessageSource.ts";
import type { Passage, PassageFinder } from "./Preview.ts";

export { readText };

/** Most texts are shorter than the first, and a longer one is read on only if its start does not settle the preview. */
const [FIRST_READ, LONGEST_READ] = [21_000, 1_000_000];
/** A text is cut between characters, so one that was cut can be a little shorter than was asked for. */
const MARGIN = 100;

export const passageInSource = async (source: MessageSource, find: PassageFinder): Promise<Passage> => {
  const start = await readText(source, FIRST_READ);
  const passage = find(start);
  return passage.isFinal || start.length < FIRST_READ - MARGIN ? passage : find(await readText(source, LONGEST_READ));
};
