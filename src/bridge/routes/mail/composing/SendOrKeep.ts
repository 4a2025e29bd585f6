/** The life of a message in Mail: it is prepared, and then sent, kept or discarded. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { ScriptRunner } from "../../../../automation/ScriptRunner.ts";
import type { Draft } from "../../../../automation/scripts/composing/Drafts.ts";
import type { Composition, KeptDraft, Prepared, Sent } from "../../../../domain/Changes.ts";
import { ComposeMismatch, NativeError, SendStatusUnknown } from "../../../../domain/Errors.ts";
import { Settings } from "../../../../domain/Settings.ts";
import { sighted } from "../../../../domain/Sightings.ts";
import { orWarned } from "../../../../platform/Dropped.ts";
import type { MailReading } from "../../../MailBridge.ts";
import { answerLimitMillis } from "../ChangingScripts.ts";
import { mailboxInUse, refIn } from "../RoleMailbox.ts";
import { keepDraftScript, sendScript } from "./ComposingScripts.ts";
import { type DraftCopies, follow, printOf, saveOf } from "./DraftCopies.ts";
import type { OpenWindows } from "./HeldDrafts.ts";
import { forwardRecipe } from "./Forwarding.ts";
import { newMailRecipe } from "./Recipe.ts";
import { replyRecipe } from "./Replying.ts";
import * as SaveAndVerify from "./SaveAndVerify.ts";
import { changedSince, closed, COPY_MAY_BE_LEFT, type Made, UNSENT_WITH_COPY, watchFor } from "./SaveAndVerify.ts";

const COPY_LEFT = "Mail has left a copy in Drafts. Do not send it again.";
const COPY_MAY_APPEAR = "If Mail is busy, a copy may still appear in Drafts. Do not send it again.";

const expectedOf = ({ handle, from, subject, to, cc, bcc }: Prepared) => ({
  handle,
  sender: from.address,
  subject,
  to,
  cc,
  bcc,
});

export const make = Effect.fnUntraced(function* (
  reading: Pick<MailReading, "directory" | "read" | "stageAttachment">,
  copies: DraftCopies,
  windows: OpenWindows,
) {
  const runner = yield* ScriptRunner;
  const limitMillis = answerLimitMillis(yield* Settings);
  const saving = yield* SaveAndVerify.make(reading, copies);

  /** `Prepared` is public, and says too little to follow a message through Drafts. A host may copy it. */
  const behind = new WeakMap<Prepared["draft"], Made>();
  const stateOf = (prepared: Prepared) => {
    const made = behind.get(prepared.draft);
    const tracked = made?.tracked ?? {
      subject: prepared.subject,
      own: saveOf(prepared.draft),
      content: undefined,
      others: [],
    };
    return { made, held: expectedOf(prepared), tracked, isHidden: made?.recipe.isHidden ?? true };
  };

  const recipeFor = (composition: Composition) =>
    composition._tag === "New"
      ? newMailRecipe(composition)
      : composition._tag === "Reply"
        ? replyRecipe(runner, reading, composition)
        : forwardRecipe(runner, reading, composition);

  const prepare = Effect.fn("Composing.prepare")(function* (composition: Composition) {
    const made = yield* saving.build(yield* recipeFor(composition));
    const mailbox = mailboxInUse(yield* reading.directory, made.draft.accountId, "drafts", made.draft.mailboxName);
    const [from] = made.content.headers.from;
    if (mailbox === undefined || from === undefined) {
      yield* saving.clearAway(made, watchFor(made.recipe));
      const message = "Mail saved the message outside the accounts that are in use here. Nothing was sent.";
      return yield* new ComposeMismatch({ field: "sender", message });
    }
    const { handle, subject, to, cc, bcc } = made.held;
    const draft = refIn(mailbox, made.draft);
    behind.set(draft, made);
    return { handle, from, subject, to, cc, bcc, draft, notes: made.recipe.notes } satisfies Prepared;
  });

  const send = Effect.fn("Composing.send")(function* (prepared: Prepared) {
    const { held, tracked, isHidden } = stateOf(prepared);
    const deadline = (yield* Clock.currentTimeMillis) + limitMillis;
    const own = saveOf(prepared.draft);
    const result = yield* runner.run(sendScript, { expected: held, own, others: tracked.others, limitMillis });
    if (result._tag === "NotSent") {
      return yield* result.reason === "no-subject"
        ? new ComposeMismatch({
            field: "subject",
            message: `Mail would stop to ask about the empty subject. ${UNSENT_WITH_COPY}`,
          })
        : result.reason === "gone"
          ? closed
          : changedSince(result.reason);
    }
    const { afterwards } = result;
    if (afterwards === null) {
      const note = "Mail took the message, but its Outbox could not be read. It may have left already: see Sent.";
      return { status: "queued", notes: [note, ...(isHidden ? [COPY_MAY_APPEAR] : [])] } satisfies Sent;
    }
    if (!afterwards.showed) {
      return yield* new SendStatusUnknown({
        message: "Mail accepted the message, but it is still in Drafts and has shown in neither the Outbox nor Sent.",
      });
    }
    if (afterwards.draft !== "gone") yield* sighted("draft left after sending");
    // The message has left, and neither an error nor a delay in tidying up may put that in doubt.
    const tidy = copies
      .remove(tracked, { watch: "nothing" })
      .pipe(
        Effect.timeout(Math.max(0, deadline - (yield* Clock.currentTimeMillis))),
        orWarned("A sent message's draft was not removed", false),
      );
    const isGone = afterwards.draft === "gone" || (afterwards.draft === "removable" && (yield* tidy));
    const notes = !isGone ? [COPY_LEFT] : isHidden ? [COPY_MAY_APPEAR] : [];
    return { status: afterwards.queued ? "queued" : "sent", notes } satisfies Sent;
  });

  /** On some Macs the window replaces the text of a reply. That can be mended only while it is open. */
  const shown = Effect.fnUntraced(
    function* (made: Made) {
      const first = yield* saving.show(made);
      return first.held.handle === made.held.handle ? first : yield* saving.show(first);
    },
    Effect.scoped,
    Effect.catch((error) => (error === closed ? Effect.undefined : Effect.fail(error))),
    Effect.catchTag(
      ["InvalidInput", "MessageNotFound"],
      ({ message }) => new ComposeMismatch({ field: "body", message }),
    ),
  );

  const keepDraft = Effect.fn("Composing.keepDraft")(function* (
    prepared: Prepared,
    { visible }: { readonly visible: boolean },
  ) {
    const state = stateOf(prepared);
    const made = state.made?.recipe.isHidden ? ((yield* shown(state.made)) ?? state.made) : state.made;
    const { held, tracked } = made === undefined || made === state.made ? state : made;
    const own = made?.draft ?? saveOf(prepared.draft);
    const result = yield* runner.run(keepDraftScript, { expected: held, own, others: tracked.others, visible });
    if (result._tag === "Differs") return yield* changedSince(result.reason);

    const kept = (draft: Draft | undefined): KeptDraft => {
      if (result.visible && made !== undefined) windows.set(printOf(made.content), held.handle);
      // An id that has expired is better than one that may name another draft.
      return {
        draft: draft === undefined ? prepared.draft : refIn(prepared.draft.mailbox, draft),
        visible: result.visible,
      };
    };
    const { same, changed, isContested } = yield* follow(tracked, result);
    const [later] = changed;
    if (same !== undefined || isContested) return kept(same ?? made?.draft);
    if (later === undefined) {
      if (result.newcomers.length > 0) return kept(made?.draft);
      const window = result.visible ? " Its window is left open." : "";
      return yield* new NativeError({ message: `Mail saved the draft, but no longer lists it in Drafts.${window}` });
    }
    const mismatch = made && (yield* saving.mismatchIn(later.content, made));
    if (mismatch === undefined) return kept(later.draft);
    const left = (yield* copies.remove(tracked, { watch: "hidden" })) ? "" : ` ${COPY_MAY_BE_LEFT}`;
    return yield* new ComposeMismatch({
      field: mismatch.field,
      message: `Closing changed the draft. ${mismatch.message}${left}`,
    });
  });

  const discard = Effect.fn("Composing.discard")(function* (prepared: Prepared) {
    const { held, tracked, isHidden } = stateOf(prepared);
    const isGone = yield* copies.remove(tracked, {
      window: { expected: held, saving: "no" },
      watch: isHidden ? "hidden" : "fresh",
    });
    if (!isGone) yield* Effect.logWarning("A discarded message may be left in Drafts");
  });

  return { prepare, send, keepDraft, discard };
});
