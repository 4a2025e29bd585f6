/** Leaves a prepared message in Drafts, with its window open or closed. */
import { type Checked, draftOrSuccessors, SETTLE_MILLIS } from "./composing/Drafts.ts";
import { type Expected, release, reopen, show } from "./composing/OutgoingMessage.ts";
import { poll } from "./lib/Polling.ts";
import { entry } from "./lib/Session.ts";

export interface KeepDraftInput {
  readonly expected: Expected;
  readonly draft: Checked;
  readonly visible: boolean;
}

const LISTED_WITHIN_MILLIS = 10_000;

export const run = entry(({ expected, draft, visible }: KeepDraftInput, session) => {
  const outgoing = session.beforeActing(() => reopen(session, expected));
  if (typeof outgoing === "string" && outgoing !== "gone") return { _tag: "Differs", reason: outgoing } as const;
  const awaitDraft = () =>
    poll(
      session,
      LISTED_WITHIN_MILLIS,
      () => draftOrSuccessors(session, draft),
      ({ length }) => length > 0,
    );
  const listed = awaitDraft();
  if (outgoing === "gone") return { _tag: "Kept", drafts: listed, visible: false } as const;
  if (visible || listed.length === 0) {
    show(outgoing);
    return { _tag: "Kept", drafts: listed, visible: outgoing.visible() } as const;
  }
  session.wait(SETTLE_MILLIS);
  release(outgoing, "yes");
  // Closing can save it again, under a new id.
  session.wait(SETTLE_MILLIS);
  return { _tag: "Kept", drafts: awaitDraft(), visible: false } as const;
});
