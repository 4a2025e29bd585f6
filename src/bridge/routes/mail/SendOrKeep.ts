/** The three ends of a prepared message, which is sent, kept or discarded, and what then waits in the Outbox. */
import * as Effect from "effect/Effect";
import { ScriptRunner } from "../../../automation/ScriptRunner.ts";
import { bareAddress, type Difference } from "../../../automation/scripts/composing/OutgoingMessage.ts";
import { parseAddressList } from "../../../domain/Address.ts";
import type { KeptDraft, Prepared, Queued, Sent } from "../../../domain/Changes.ts";
import { ComposeMismatch, MailUnavailable, NativeError, SendStatusUnknown } from "../../../domain/Errors.ts";
import { Settings } from "../../../domain/Settings.ts";
import { refIn } from "./RoleMailbox.ts";
import { answerLimitMillis, discardScript, keepDraftScript, outboxScript, sendScript } from "./ChangingScripts.ts";

const NOT_SENT = "Nothing was sent; the checked copy may still be in Drafts.";

const forScript = ({ handle, from, subject, to, cc, bcc, draft }: Prepared) => ({
  expected: { handle, sender: from.address, subject, to, cc, bcc },
  draft: { number: draft.number, subject: draft.subject },
});

const changedSince = (field: Difference) =>
  new ComposeMismatch({
    field,
    message: `The open message no longer has the ${field} that it was checked with. ${NOT_SENT}`,
  });

export const make = Effect.gen(function* () {
  const runner = yield* ScriptRunner;
  const settings = yield* Settings;

  const send = Effect.fn("Changing.send")(function* (prepared: Prepared) {
    const result = yield* runner.run(sendScript, { ...forScript(prepared), limitMillis: answerLimitMillis(settings) });
    if (result._tag === "NotSent") {
      const { reason } = result;
      return yield* reason === "gone"
        ? new MailUnavailable({ message: `Mail has quit or closed the message since it was checked. ${NOT_SENT}` })
        : reason === "no-subject"
          ? new ComposeMismatch({
              field: "subject",
              message: `Mail would stop to ask about the empty subject. ${NOT_SENT}`,
            })
          : changedSince(reason);
    }
    const { afterwards } = result;
    if (afterwards === null) {
      const note = "Mail took the message, but its Outbox could not be read. It may have left already: see Sent.";
      return { status: "queued", notes: [note] } satisfies Sent;
    }
    if (!afterwards.showed) {
      return yield* new SendStatusUnknown({
        message: "Mail accepted the message, but it is still in Drafts and has shown in neither the Outbox nor Sent.",
      });
    }
    // It is not deleted: a server can hold the draft and the sent message as one.
    const notes: ReadonlyArray<string> = afterwards.draftLeft
      ? ["Mail has left a copy in Drafts. Do not send it again."]
      : [];
    return { status: afterwards.queued ? "queued" : "sent", notes } satisfies Sent;
  });

  const keepDraft = Effect.fn("Changing.keepDraft")(function* (
    prepared: Prepared,
    { visible }: { readonly visible: boolean },
  ) {
    const result = yield* runner.run(keepDraftScript, { ...forScript(prepared), visible });
    if (result._tag === "Differs") return yield* changedSince(result.reason);
    const [listed, rival] = result.drafts;
    if (listed === undefined) {
      const window = result.visible ? " Its window is left open." : "";
      return yield* new NativeError({
        message: `Mail saved the draft, but no longer lists it in Drafts.${window}`,
      });
    }
    // An id that has expired is better than one that may name another draft.
    const draft = rival === undefined ? refIn(prepared.draft.mailbox, listed) : prepared.draft;
    return { draft, visible: result.visible } satisfies KeptDraft;
  });

  const discard = Effect.fn("Changing.discard")(function* (prepared: Prepared) {
    const isGone = yield* runner.run(discardScript, forScript(prepared));
    if (!isGone) yield* Effect.logWarning("A discarded message may be left in Drafts");
  });

  const outbox = Effect.gen(function* () {
    const waiting = yield* runner.run(outboxScript, null);
    if (waiting === null) return undefined;
    return waiting.map(({ sender, ...rest }): Queued => ({
      ...rest,
      from: parseAddressList(sender)?.[0] ?? { name: "", address: bareAddress(sender) },
    }));
  }).pipe(Effect.withSpan("Changing.outbox"));

  return { send, keepDraft, discard, outbox };
});
