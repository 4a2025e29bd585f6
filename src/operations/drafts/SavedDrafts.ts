/** Changes or sends a saved draft. Neither route can edit one, so each stages a new message and then removes the old. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { addressKey, keysOf } from "../../domain/Address.ts";
import { everyone, RECIPIENT_FIELDS, type Recipients, type Revision } from "../../domain/Changes.ts";
import { ComposeMismatch, describeCause } from "../../domain/Errors.ts";
import { dropDraftRecord, isDraftId } from "../../journal/DraftRecords.ts";
import { recordAfterwards } from "../../journal/Journal.ts";
import { checkFiles } from "../../safety/CheckFiles.ts";
import { openGate } from "../Gate.ts";
import { exclusivelyAnswering, untilAnswered } from "../sending/Answered.ts";
import { beginAttempt, type Dispatched, recordIntent, recordOutcome } from "../sending/Attempt.ts";
import { refuseRepeat, refuseRepeatOf } from "../sending/DuplicateGuard.ts";
import { ACTION_OF, plainTextOf } from "../sending/Outgoing.ts";
import { reasonToKeep } from "../sending/Review.ts";
import { keysOfDraft } from "../sending/SendKeys.ts";
import {
  checkBody,
  checkRecipients,
  checkSubject,
  invalid,
  parseRecipients,
  type RecipientLists,
} from "../sending/WritingChecks.ts";
import { textToApprove } from "./DraftAsShown.ts";
import { asOutgoing, isStillAsJudged, openSaved, readyToJudge } from "./OpenedDraft.ts";
import { withoutRepeatedQuotation } from "./RepeatedQuotation.ts";

/** The new message stands by now, so a copy that stays is a note and not a failure. */
const afterRemoving = <E, R>(remove: Effect.Effect<unknown, E, R>, dispatched: Dispatched, ifLeft: string) =>
  Effect.match(Effect.catchDefect(remove, Effect.fail), {
    onSuccess: () => dispatched,
    onFailure: (cause) => ({ ...dispatched, notes: [...dispatched.notes, `${ifLeft} ${describeCause(cause)}`] }),
  });

export interface DraftUpdate extends RecipientLists, Pick<Revision, "subject" | "body" | "format" | "signature"> {
  readonly tool: string;
  readonly draftId: string;
  readonly attachments: ReadonlyArray<string> | undefined;
}

/** Somebody who is given in one field leaves the fields that are kept, so that an address can move from To to Cc. */
const replacing = (held: Recipients, given: Recipients, lists: RecipientLists) => {
  const moved = new Set(keysOf(everyone(given)));
  const field = (name: keyof Recipients) =>
    lists[name] === undefined ? held[name].filter(({ address }) => !moved.has(addressKey(address))) : given[name];
  return checkRecipients({ to: field("to"), cc: field("cc"), bcc: field("bcc") });
};

export const updateDraft = Effect.fn("SavedDrafts.updateDraft")(function* (request: DraftUpdate) {
  const { tool, draftId, format, signature, attachments } = request;
  const gate = yield* openGate("draft");
  const namesRecipients = RECIPIENT_FIELDS.some((field) => request[field] !== undefined);
  if (
    !namesRecipients &&
    [request.subject, request.body, format, signature, attachments].every((given) => given === undefined)
  ) {
    return yield* invalid(
      "Nothing to change was given. Pass any of to, cc, bcc, subject, body, signature and attachments.",
    );
  }
  const given = yield* parseRecipients(request);
  const subject = request.subject === undefined ? undefined : yield* checkSubject(request.subject);
  yield* checkBody(request.body ?? "");
  const files = attachments && (yield* checkFiles(attachments));

  const update = Effect.gen(function* () {
    const opened = yield* openSaved(gate, draftId);
    const body = request.body && (yield* withoutRepeatedQuotation(request.body, opened));
    const recipients = yield* replacing(opened.envelope, given, request);
    const revision: Revision = {
      ...(namesRecipients && recipients),
      ...(subject !== undefined && { subject }),
      ...(body !== undefined && { body }),
      ...(format !== undefined && { format }),
      ...(signature !== undefined && { signature }),
      ...(files && { files: files.map(({ path }) => path) }),
    };
    const text = yield* plainTextOf(body ?? opened.open.text, format ?? "text");
    const envelope = { ...opened.envelope, ...recipients, subject: subject ?? opened.envelope.subject };
    const attempt = yield* beginAttempt(
      gate,
      { ...asOutgoing(opened, envelope, tool), text },
      opened.open.stage(revision),
    );
    return yield* afterRemoving(
      opened.open.remove,
      yield* attempt.keep([]),
      "The earlier version may still be in Drafts.",
    );
  });
  return yield* MailBridge.use((bridge) => bridge.exclusively(update));
}, Effect.scoped);

export const sendDraft = Effect.fn("SavedDrafts.sendDraft")(function* (request: {
  readonly tool: string;
  readonly draftId: string;
  readonly allowDuplicate: boolean;
}) {
  const { tool, draftId, allowDuplicate } = request;
  const bridge = yield* MailBridge;
  const drafting = yield* openGate("draft");
  const opened = yield* bridge.exclusively(
    // A draft that has gone out is no longer there, and "not found" would invite writing it again.
    Effect.andThen(
      isDraftId(draftId) && !allowDuplicate ? refuseRepeatOf(keysOfDraft(draftId.trim())) : Effect.void,
      openSaved(drafting, draftId),
    ),
  );
  const { envelope } = opened;
  const plain = asOutgoing(opened, envelope, tool);
  const gate = yield* openGate(opened.origin?._tag === "Forward" ? "forward" : ACTION_OF[plain.composition._tag]);
  if (everyone(envelope).length === 0) return yield* invalid("The draft has no recipient. mail_update_draft adds one.");
  if (envelope.subject.trim() === "") return yield* invalid("The draft has no subject. mail_update_draft adds one.");
  const outgoing = { ...(yield* readyToJudge(opened, plain)), allowDuplicate };
  yield* bridge.exclusively(refuseRepeat(outgoing));

  // Judged before anything is staged, so that a draft which may not leave is not touched at all.
  const askedAt = yield* Clock.currentTimeMillis;
  const reason = yield* reasonToKeep(gate, outgoing, envelope, textToApprove(opened));
  const reviewMillis = (yield* Clock.currentTimeMillis) - askedAt;
  if (reason !== undefined) {
    const operationId = yield* recordIntent(gate, outgoing);
    return {
      operationId,
      route: outgoing.sender.route,
      envelope,
      account: outgoing.identity?.account,
      outcome: { draftId: opened.draft.id, visible: false },
      notes: [`Kept as a draft, not sent: ${reason}.`, ...(yield* recordOutcome(operationId, ["preparing"], "draft"))],
    } satisfies Dispatched;
  }

  const send = Effect.gen(function* () {
    yield* refuseRepeat(outgoing);
    const now = yield* openSaved(gate, opened.draft.id);
    if (!(yield* isStillAsJudged(now, opened, outgoing))) {
      const message = "The draft was edited while this send was being decided. Nothing was sent.";
      return yield* new ComposeMismatch({ field: "body", message });
    }
    const sent = yield* Effect.flatMap(beginAttempt(gate, outgoing, now.open.stage({})), (attempt) => attempt.send);
    // A copy that stays keeps its id, by which the duplicate guard knows it.
    const forget = recordAfterwards((database) => dropDraftRecord(database, now.draft.id));
    return yield* afterRemoving(
      Effect.andThen(now.open.remove, forget),
      sent,
      "Its copy may still be in Drafts: do not send it again.",
    );
  });
  return yield* exclusivelyAnswering(send, reviewMillis);
}, untilAnswered);
