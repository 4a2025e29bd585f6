/** Takes hold of a saved draft, so that it can be read and removed whatever new ids Mail gives it meanwhile. */
import * as Effect from "effect/Effect";
import { ScriptRunner } from "../../../../automation/ScriptRunner.ts";
import { isAmong, type KnownDraft, type Look } from "../../../../automation/scripts/composing/Drafts.ts";
import type { Expected } from "../../../../automation/scripts/composing/OutgoingMessage.ts";
import type { SaveWindowInput } from "../../../../automation/scripts/saveWindow.ts";
import { MessageNotFound, NativeError } from "../../../../domain/Errors.ts";
import type { MessageRef } from "../../../../domain/Mail.ts";
import { subjectKey, topicOf } from "../../../../domain/Subject.ts";
import type { HeldDraft } from "../../../MailBridge.ts";
import { refIn } from "../RoleMailbox.ts";
import { findDraftScript, saveWindowScript } from "./ComposingScripts.ts";
import { type DraftCopies, follow, printOf, type ReadCopy, readCopies, saveOf, tracking } from "./DraftCopies.ts";

/** The handle of each window that was left open, by the print of its draft. */
export type OpenWindows = Map<string, number>;

const MOST_STALE_WINDOWS = 3;
const STALE_WINDOW = "An open window holds another version of the draft, and both may be in Drafts. Close it in Mail.";

/** Only a reply or forward starts without a window. */
const isAnswer = ({ draft: { subject }, content }: ReadCopy) =>
  content.headers.inReplyTo !== undefined || topicOf(subject) !== subjectKey(subject);

const lost = () =>
  new MessageNotFound({ message: "The draft has just been changed, sent or deleted in Mail. Nothing was done." });

/** The copy after its window was saved, which may have brought edits. */
const savedAgain = Effect.fnUntraced(function* (
  copy: ReadCopy,
  open: Look & { window: Expected; seen: ReadonlyArray<KnownDraft> },
) {
  const key = subjectKey(open.window.subject);
  const others = open.seen.filter((draft) => subjectKey(draft.subject ?? "") === key && !isAmong([copy.draft], draft));
  const { same, changed } = yield* follow({ ...tracking(copy, []), others }, open);
  const [edited, rival] = changed;
  return same ? { ...copy, draft: same } : edited && !rival ? edited : yield* lost();
});

export const make = Effect.fnUntraced(function* (copies: DraftCopies, windows: OpenWindows) {
  const runner = yield* ScriptRunner;

  /** A stale window would go on saving an old version beside the draft, so it is closed and that version removed. */
  const saveWindow = Effect.fnUntraced(function* (input: SaveWindowInput) {
    for (let closed = 0; ; closed++) {
      const open = yield* runner.run(saveWindowScript, input);
      if (!open?.isStale) return open;
      const [old] = yield* readCopies(open.newcomers);
      const window = { expected: open.window, saving: "no" } as const;
      const isGone =
        old &&
        (yield* copies.remove(tracking(old, open.namesakes), { window, watch: isAnswer(old) ? "hidden" : "fresh" }));
      if (!isGone || closed === MOST_STALE_WINDOWS) return yield* new NativeError({ message: STALE_WINDOW });
    }
  });

  return Effect.fn("Composing.holdDraft")(function* (asked: MessageRef) {
    const first = yield* runner.run(findDraftScript, { subject: asked.subject, seen: [] });
    const [listed] = yield* readCopies(first.newcomers.filter((draft) => isAmong([saveOf(asked)], draft)));
    if (listed === undefined) return yield* lost();
    const { to, cc, bcc } = listed.content.headers;
    const likely = windows.get(printOf(listed.content));
    const open = yield* saveWindow({ draft: listed.draft, recipients: { to, cc, bcc }, likely });

    const copy = open === null ? listed : yield* savedAgain(listed, open);
    let tracked = tracking(copy, (open ?? first).namesakes);
    const { subject } = tracked;

    return {
      copy: refIn(asked.mailbox, copy.draft),
      follow: Effect.gen(function* () {
        const look = yield* runner.run(findDraftScript, { subject, seen: tracked.others });
        const { same } = yield* follow(tracked, look);
        if (same === undefined) return yield* lost();
        tracked = tracking({ ...copy, draft: same }, look.namesakes);
        return refIn(asked.mailbox, same);
      }),
      remove: Effect.fnUntraced(function* (replacement) {
        const isNamesake = replacement !== undefined && subjectKey(replacement.subject) === subjectKey(subject);
        const others = [...tracked.others, ...(isNamesake ? [{ ...saveOf(replacement), subject }] : [])];
        // Without a replacement it has been sent, and the sent message may save a copy too.
        const mayReturn = isAnswer(copy) && (open !== null || replacement === undefined);
        // What the user has typed since is saved, and then is not this copy.
        const window = open === null ? undefined : ({ expected: open.window, saving: "yes" } as const);
        return yield* copies.remove({ ...tracked, others }, { window, watch: mayReturn ? "hidden" : "fresh" });
      }),
    } satisfies HeldDraft;
  });
});
