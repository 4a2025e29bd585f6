/** Marks, flags, moves or deletes messages of one mailbox. */
import type { ChangeInput, ChangeOutput } from "./filing/ChangeProtocol.ts";
import { mark } from "./filing/Marking.ts";
import { relocate } from "./filing/Relocating.ts";
import { findMailbox } from "./lib/Mailboxes.ts";
import { entry } from "./lib/Session.ts";

export const run = entry((input: ChangeInput, session): ChangeOutput => {
  const { change, mailbox, messages } = input;
  const place = session.beforeActing(() => findMailbox(session, mailbox));
  const answer =
    place === undefined
      ? { reports: messages.map(() => ({ _tag: "NotFound" }) as const) }
      : change._tag === "Move" || change._tag === "Delete"
        ? relocate(session, place, change, input)
        : mark(session, place, change, input);
  return { ...answer, elapsedMillis: session.elapsedMillis() };
});
