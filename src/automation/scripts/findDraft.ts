/** Lists the drafts with one subject, and gives the source of those that are not accounted for. */
import { watchDrafts, type Watched } from "./composing/Drafts.ts";
import { entry } from "./lib/Session.ts";

export interface FindDraftInput extends Watched {
  /** How long to wait for one that is not accounted for. */
  readonly watchMillis?: number;
}

export const run = entry(({ watchMillis = 0, ...watched }: FindDraftInput, session) =>
  watchDrafts(session, watched, watchMillis),
);
