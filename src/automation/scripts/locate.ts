/** Confirms the message that is to be answered or forwarded, and says how the AppleScript can reach it. */
import { presentDrafts } from "./composing/Drafts.ts";
import { openHandles } from "./composing/OutgoingMessage.ts";
import { type MessageTarget, resolve } from "./lib/Resolve.ts";
import { entry } from "./lib/Session.ts";

export const run = entry((original: MessageTarget, session) => {
  const resolved = resolve(session, original);
  if (resolved === undefined) return null;
  const { owner, position } = resolved.through;
  return {
    accountId: owner.account === undefined ? "" : owner.id,
    position: position + 1,
    headerId: resolved.headerId,
    known: presentDrafts(session),
    open: openHandles(session),
  };
});
