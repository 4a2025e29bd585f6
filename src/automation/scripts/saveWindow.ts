/**
 * Finds the open window of a draft and saves it, as it may hold edits that Drafts does not. Nothing links the two,
 * and reading a window's text can clear it. So a window is the draft's if saving it replaces that draft.
 */
import { subjectKey } from "../../domain/Subject.ts";
import type { Recipients } from "../../domain/Changes.ts";
import { isAmong, presentDrafts, type Save, USUALLY_LISTED_MILLIS, watchDrafts } from "./composing/Drafts.ts";
import { heldIn, openHandles, recipientsKey } from "./composing/OutgoingMessage.ts";
import { attempt, entry } from "./lib/Session.ts";

export interface SaveWindowInput {
  readonly draft: Save & { readonly subject: string };
  readonly recipients: Recipients;
  /** The window in which this draft was left, if that is remembered. */
  readonly likely: number | undefined;
}

export const run = entry(({ draft, recipients, likely }: SaveWindowInput, session) => {
  const drafts = presentDrafts(session);
  const titled = (subject: string) => drafts.filter((one) => subjectKey(one.subject ?? "") === subjectKey(subject));
  const windows = openHandles(session)
    .flatMap((handle) => {
      const outgoing = session.mail.outgoingMessages.byId(handle);
      // Saving a hidden one would bring back what was sent or closed.
      const held = attempt(() => (outgoing.visible() ? heldIn(outgoing) : undefined));
      return held === undefined ? [] : [{ handle, ...held }];
    })
    .filter((window) => {
      const wasRenamed = titled(window.subject).length === 0 && recipientsKey(window) === recipientsKey(recipients);
      return wasRenamed || subjectKey(window.subject) === subjectKey(draft.subject);
    })
    .sort((a, b) => Number(b.handle === likely) - Number(a.handle === likely) || b.handle - a.handle);

  for (const window of windows) {
    const seen = presentDrafts(session);
    session.mail.outgoingMessages.byId(window.handle).save();
    const look = watchDrafts(session, { subject: window.subject, seen }, USUALLY_LISTED_MILLIS);
    const after = presentDrafts(session);
    if (!isAmong(after, draft)) return { window, seen, isStale: false, ...look };
    // Its draft has been changed or deleted elsewhere, and the save has brought the old one back.
    const isStale = look.newcomers.length === 1 && seen.every((one) => isAmong(after, one));
    if (isStale) return { window, seen, isStale, ...look };
    const hasNoRival = window.handle === likely || titled(draft.subject).length === 1;
    // Mail need not save a message again that has not changed.
    if (look.newcomers.length === 0 && hasNoRival && isAmong(look.namesakes, draft))
      return { window, seen, isStale, ...look };
  }
  return null;
});
