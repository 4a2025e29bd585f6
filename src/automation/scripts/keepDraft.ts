/** Leaves a prepared message in Drafts, with its window open or closed, and says what Drafts then holds. */
import { isAmong, type Save, SETTLE_MILLIS, watchDrafts } from "./composing/Drafts.ts";
import { type Expected, release, reopen, show } from "./composing/OutgoingMessage.ts";
import { entry } from "./lib/Session.ts";

export interface KeepDraftInput {
  readonly expected: Expected;
  readonly own: Save;
  readonly others: ReadonlyArray<Save>;
  readonly visible: boolean;
}

const LISTED_WITHIN_MILLIS = 10_000;
/** Closing can save the message again, with another text. */
const SAVED_ON_CLOSING_MILLIS = 2500;

export const run = entry(({ expected, own, others, visible }: KeepDraftInput, session) => {
  const outgoing = session.beforeActing(() => reopen(session, expected));
  if (typeof outgoing === "string" && outgoing !== "gone") return { _tag: "Differs", reason: outgoing } as const;
  const watched = { subject: expected.subject, seen: [...others, own] };
  const awaitDraft = () =>
    watchDrafts(session, watched, LISTED_WITHIN_MILLIS, ({ namesakes }) => isAmong(namesakes, own));
  const look = awaitDraft();
  if (outgoing === "gone") return { _tag: "Kept", ...look, visible: false } as const;
  if (visible || !(isAmong(look.namesakes, own) || look.newcomers.length > 0)) {
    show(outgoing);
    return { _tag: "Kept", ...look, visible: outgoing.visible() } as const;
  }
  session.wait(SETTLE_MILLIS);
  release(outgoing, "yes");
  session.wait(SAVED_ON_CLOSING_MILLIS);
  return { _tag: "Kept", ...awaitDraft(), visible: false } as const;
});
