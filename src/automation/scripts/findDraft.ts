/** Lists the drafts with one subject, and gives the source of those that are not accounted for. */
import { watchDrafts, type Watched } from "./composing/Drafts.ts";
import { entry } from "./lib/Session.ts";

export const run = entry((watched: Watched, session) => watchDrafts(session, watched, 0));
