/** Has Mail fill in and save a message, checks the saved copy, mends what can be mended and clears away the rest. */
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { ScriptRunner } from "../../../../automation/ScriptRunner.ts";
import type { ComposeInput } from "../../../../automation/scripts/compose.ts";
import type { Difference, Expected } from "../../../../automation/scripts/composing/OutgoingMessage.ts";
import type { SenderProblem } from "../../../../automation/scripts/composing/Sender.ts";
import type { MessageContent } from "../../../../domain/Content.ts";
import { ComposeMismatch, MailUnavailable, NativeError, PermissionDenied } from "../../../../domain/Errors.ts";
import { ownAddresses } from "../../../../domain/Names.ts";
import { Settings } from "../../../../domain/Settings.ts";
import { sighted } from "../../../../domain/Sightings.ts";
import { orWarned } from "../../../../platform/Dropped.ts";
import type { MailReading } from "../../../MailBridge.ts";
import type { StageError } from "../../Routes.ts";
import { answerLimitMillis } from "../ChangingScripts.ts";
import { awaitDraftScript, composeScript } from "./ComposingScripts.ts";
import {
  type DraftCopies,
  printOf,
  type ReadCopy,
  readCopies,
  type Removal,
  type Tracked,
  tracking,
} from "./DraftCopies.ts";
import type { Recipe } from "./Recipe.ts";
import { compareFiles, hasRecipientsOf, mismatchIn } from "./SavedCheck.ts";

/** A message that Mail holds, and its saved copy. */
export interface Made extends ReadCopy {
  readonly held: Expected;
  readonly tracked: Tracked;
  readonly recipe: Recipe;
}

type Leftover = Pick<Made, "held" | "tracked">;

const LATE_FILES_MILLIS = 10_000;
const MOST_SAVES = 4;

export const UNSENT_WITH_COPY = "Nothing was sent; the checked copy may still be in Drafts.";
export const COPY_MAY_BE_LEFT = "Its copy may be left in Drafts.";

export const watchFor = ({ isHidden }: Recipe): Removal["watch"] => (isHidden ? "hidden" : "fresh");

export const closed = new MailUnavailable({
  message: `Mail has quit or closed the message since it was checked. ${UNSENT_WITH_COPY}`,
});

export const changedSince = (field: Difference) =>
  new ComposeMismatch({
    field,
    message: `The open message no longer has the ${field} that it was checked with. ${UNSENT_WITH_COPY}`,
  });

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

const isInBody = (mismatch: ComposeMismatch | undefined) =>
  mismatch?.field === "body" || mismatch?.field === "attachments";

const unchecked = (state: string) => new NativeError({ message: `Mail ${state}. It could not be checked.` });

export const make = Effect.fnUntraced(function* (reading: Pick<MailReading, "directory">, copies: DraftCopies) {
  const runner = yield* ScriptRunner;
  const limitMillis = answerLimitMillis(yield* Settings);
  const addresses = Effect.map(reading.directory, ownAddresses);

  /** True if no copy can be left. */
  const clearAway = ({ held, tracked }: Leftover, watch: Removal["watch"]) =>
    copies
      .remove(tracked, { window: { expected: held, saving: "no" }, watch })
      .pipe(orWarned("A message was not cleared away", false));

  /** `onSaved` hears of what there is to clear away. */
  const saveOnce = Effect.fnUntraced(function* (input: ComposeInput, onSaved: (left: Leftover) => void) {
    const composed = yield* runner.run(composeScript, { ...input, limitMillis });
    if (composed._tag === "Differs") return yield* composed.reason === "gone" ? closed : changedSince(composed.reason);
    if (composed._tag === "WrongSender") return yield* senderError(composed.problem, input.sender);
    if (composed.boundOther) yield* sighted("push bound to another message");
    let saved = composed;
    while (saved.pending !== null) {
      saved = { ...saved, ...(yield* runner.run(awaitDraftScript, { ...saved.pending, limitMillis })) };
    }
    const { held, known, namesakes } = saved;
    if (saved.copies.length === 0) return yield* unchecked("did not save the message, whose window is left open");
    const untracked = { subject: held.subject, own: undefined, content: undefined, others: namesakes };
    onSaved({ held, tracked: untracked });
    const [copy, ...rivals] = yield* readCopies(saved.copies);
    if (copy === undefined) return yield* unchecked("would not show its saved copy");
    if (rivals.some(({ content }) => printOf(content) !== printOf(copy.content))) return { held, known };
    const tracked = tracking(copy, namesakes);
    if (saved.isCertain && hasRecipientsOf(copy.content, held, yield* addresses)) onSaved({ held, tracked });
    return { held, known, copy: { ...copy, held, tracked } };
  });

  /** Saves again while other drafts are saved at the same moment, since only that tells them from this one. */
  const saveDistinctly = Effect.fnUntraced(function* (first: ComposeInput, onSaved: (left: Leftover) => void) {
    for (let [input, saves] = [first, 0]; saves < MOST_SAVES; saves++) {
      const { held, known, copy } = yield* saveOnce(input, onSaved);
      if (copy !== undefined) return copy;
      input = { start: { expected: held, known } };
    }
    return yield* unchecked("kept saving other drafts with this subject, and its copy may be left in Drafts");
  });

  const again = ({ held, tracked }: Leftover) => ({ expected: held, known: tracked.others });

  const saveAndMend = Effect.fnUntraced(function* (
    first: ComposeInput,
    recipe: Recipe,
    onSaved: (left: Leftover) => void,
  ) {
    const own = yield* addresses;
    const check = Effect.fnUntraced(function* (input: ComposeInput, asWanted: Recipe) {
      let saved = yield* saveDistinctly(input, onSaved);
      if (input.files?.paths.length && compareFiles(saved.content, asWanted.wanted).missing.length > 0) {
        saved = yield* saveDistinctly({ start: again(saved), pauseMillis: LATE_FILES_MILLIS }, onSaved);
      }
      return {
        made: { ...saved, recipe: asWanted },
        mismatch: mismatchIn(saved.content, saved.held, asWanted.wanted, own),
      };
    });
    const result = yield* check(first, recipe);
    const mending = isInBody(result.mismatch) ? recipe.mend?.(result.made.content) : undefined;
    if (mending === undefined) return result;
    yield* sighted(first.show ? "text dropped on showing" : "text dropped");
    const { step, ...outcome } = yield* mending;
    return yield* check({ start: again(result.made), ...step }, { ...recipe, ...outcome });
  });

  /** `earlier` is the message as it was last checked, if this is not its first step. */
  const seeThrough = Effect.fnUntraced(function* (
    first: ComposeInput,
    recipe: Recipe,
    earlier?: Made,
  ): Effect.fn.Return<Made, StageError, Scope.Scope> {
    let left: Leftover | undefined;
    const { made, mismatch } = yield* saveAndMend(first, recipe, (saved) => (left = saved)).pipe(
      Effect.onError((cause) =>
        // A draft that was right a moment ago is worth more than a tidy Drafts.
        left === undefined || earlier !== undefined
          ? Effect.void
          : clearAway(left, Cause.hasInterrupts(cause) ? "nothing" : watchFor(recipe)),
      ),
    );
    if (mismatch === undefined) return made;
    const isCleared = yield* clearAway(left ?? made, watchFor(recipe));
    const other = isInBody(mismatch) ? recipe.otherwise?.(made.content) : undefined;
    if (other === undefined) {
      const { field, message } = mismatch;
      return yield* isCleared ? mismatch : new ComposeMismatch({ field, message: `${message} ${COPY_MAY_BE_LEFT}` });
    }
    const next = yield* other;
    const second = yield* seeThrough(yield* next.begin, next);
    const notes = [...second.recipe.notes, ...(isCleared ? [] : [`A first attempt failed. ${COPY_MAY_BE_LEFT}`])];
    return { ...second, recipe: { ...second.recipe, notes } };
  });

  return {
    clearAway,
    build: (recipe: Recipe) => Effect.flatMap(recipe.begin, (input) => seeThrough(input, recipe)),
    /** Gives a hidden message its window, and checks it again. The result is hidden if it had to be made anew. */
    show: (made: Made) => seeThrough({ start: again(made), show: true }, made.recipe, made),
    mismatchIn: (content: MessageContent, { held, recipe }: Made) =>
      Effect.map(addresses, (own) => mismatchIn(content, held, recipe.wanted, own)),
  };
});
