/** Has Mail fill in and save a message, checks the saved copy, and clears the message away if it is wrong. */
import * as Effect from "effect/Effect";
import { ScriptRunner } from "../../../automation/ScriptRunner.ts";
import type { ComposeInput } from "../../../automation/scripts/compose.ts";
import type { SenderProblem } from "../../../automation/scripts/composing/Sender.ts";
import type { Prepared } from "../../../domain/Changes.ts";
import type { MessageContent } from "../../../domain/Content.ts";
import { ComposeMismatch, describeCause, NativeError, PermissionDenied } from "../../../domain/Errors.ts";
import { ownAddresses } from "../../../domain/Names.ts";
import { Settings } from "../../../domain/Settings.ts";
import type { MailReading } from "../../MailBridge.ts";
import { sourceOf } from "../../reading/scripts/MessageSources.ts";
import { mailboxInUse, refIn } from "./RoleMailbox.ts";
import { hasRecipientsOf, holdsMostOf, mismatchIn, missingFiles, type Wanted } from "./SavedCheck.ts";
import { answerLimitMillis, awaitDraftScript, composeScript, discardScript, type Saved } from "./ChangingScripts.ts";

const LATE_FILES_MILLIS = 10_000;

const senderError = (problem: SenderProblem, sender: string | undefined) => {
  const cause = `Mail ignored the sender ${sender}`;
  if (problem === "ignored") {
    return new ComposeMismatch({ field: "sender", message: `${cause}, also in its From pop-up. Nothing was sent.` });
  }
  const needed =
    problem === "no-accessibility" ? "Accessibility permission" : "Automation permission for System Events";
  return new PermissionDenied({
    permission: problem === "no-accessibility" ? "accessibility" : "automation",
    message: `${cause}, and choosing it in the From pop-up needs the ${needed}. Nothing was sent.`,
  });
};

const parse = (source: string) =>
  Effect.tryPromise({
    try: () => import("../../../mime/Message.ts").then(({ readMessage }) => readMessage(sourceOf(source))),
    catch: (cause) => new NativeError({ message: `The saved draft could not be read: ${describeCause(cause)}` }),
  });

interface Examined {
  readonly copy: Saved["copies"][number];
  readonly content: MessageContent;
  readonly mismatch: ComposeMismatch | undefined;
}

export const make = Effect.fnUntraced(function* (reading: Pick<MailReading, "directory">) {
  const runner = yield* ScriptRunner;
  const limitMillis = answerLimitMillis(yield* Settings);

  const seenThrough = Effect.fnUntraced(function* (composed: Saved) {
    let saved = composed;
    while (saved.pending !== null) {
      saved = { ...saved, ...(yield* runner.run(awaitDraftScript, { ...saved.pending, limitMillis })) };
    }
    return saved;
  });

  return Effect.fnUntraced(function* (input: ComposeInput, wanted: Wanted, notes: ReadonlyArray<string>) {
    const directory = yield* reading.directory;
    const own = ownAddresses(directory);
    /** What there is to clear away. The draft is named only when it can be nobody else's. */
    let made: { readonly saved: Saved; readonly draft: Examined["copy"] | undefined } | undefined;

    const save = Effect.fnUntraced(function* (step: ComposeInput) {
      // A script that fails has closed the message itself, or Mail is past answering.
      made = undefined;
      const composed = yield* runner.run(composeScript, { ...step, limitMillis });
      if (composed._tag === "WrongSender") return yield* senderError(composed.problem, step.sender);
      const saved = yield* seenThrough(composed);
      const examined: Array<Examined> = [];
      for (const copy of saved.copies.toSorted((a, b) => b.number - a.number)) {
        if (copy.source === null) continue;
        const content = yield* parse(copy.source);
        examined.push({ copy, content, mismatch: mismatchIn(content, saved.held, wanted, own) });
      }
      const best = examined.find(({ mismatch }) => mismatch === undefined) ?? examined[0];
      if (saved.copies.length > 0) {
        const isOurs =
          best && saved.copies.length === 1 && !saved.contested && hasRecipientsOf(best.content, saved.held, own);
        made = { saved, draft: isOurs ? best.copy : undefined };
      }
      if (best !== undefined) return { saved, ...best };
      const state =
        saved.copies.length > 0
          ? "would not show its saved copy"
          : "did not save the message, whose window is left open";
      return yield* new NativeError({ message: `Mail ${state}. It could not be checked, so nothing was sent.` });
    });

    const saveAgain = ({ held, knownDrafts }: Saved, pauseMillis: number, text: string) =>
      save({
        start: { handle: held.handle, knownDrafts },
        again: { pauseMillis, text },
      });

    const saveAndCheck = Effect.gen(function* () {
      let result = yield* save(input);
      const hasAttached = (input.files?.length ?? 0) > 0;
      if (hasAttached && missingFiles(result.content, wanted).length > 0) {
        result = yield* saveAgain(result.saved, LATE_FILES_MILLIS, "");
      }
      // On some systems attaching wipes the text of a reply. Text that is put in afterwards stays.
      if (hasAttached && result.mismatch?.field === "body" && !holdsMostOf(result.content, wanted.text)) {
        result = yield* saveAgain(result.saved, 0, wanted.text);
      }
      const { saved, copy, content, mismatch } = result;
      if (mismatch !== undefined) return yield* mismatch;
      const mailbox = mailboxInUse(directory, copy.accountId, "drafts", copy.mailboxName);
      const [from] = content.headers.from;
      if (mailbox === undefined || from === undefined) {
        const message = "Mail saved the message outside the accounts that are in use here. Nothing was sent.";
        return yield* new ComposeMismatch({ field: "sender", message });
      }
      const { handle, subject, to, cc, bcc } = saved.held;
      return { handle, from, subject, to, cc, bcc, draft: refIn(mailbox, copy), notes } satisfies Prepared;
    });

    const clearAway = Effect.suspend(() => {
      if (made === undefined) return Effect.void;
      const { saved, draft } = made;
      return runner
        .run(discardScript, { expected: saved.held, draft: draft && { number: draft.number, subject: draft.subject } })
        .pipe(
          Effect.catch(() => Effect.succeed(false)),
          Effect.flatMap((isGone) =>
            isGone ? Effect.void : Effect.logWarning("A message that failed its check may be left in Drafts"),
          ),
        );
    });
    return yield* Effect.onError(saveAndCheck, () => clearAway);
  });
});
