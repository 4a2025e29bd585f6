/** One journal entry and one staged message, and the ends that they can come to: sent once, kept or discarded. */
import * as Cause from "effect/Cause";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import type { RouteName, Sender, Staged } from "../../bridge/routes/Routes.ts";
import { keysOf } from "../../domain/Address.ts";
import { type Envelope, everyone, recipientsOf, type Sent } from "../../domain/Changes.ts";
import { SendStatusUnknown } from "../../domain/Errors.ts";
import type { Account } from "../../domain/Mail.ts";
import { Settings } from "../../domain/Settings.ts";
import { recordAfterwards, transact } from "../../journal/Journal.ts";
import { addOperation, describeOperation } from "../../journal/Operations.ts";
import { whilePreparing } from "../../journal/PreparingLock.ts";
import { addSend, moveSend, type SendState } from "../../journal/Sends.ts";
import { orWarned } from "../../platform/Dropped.ts";
import { rememberDraft } from "../drafts/RememberDraft.ts";
import type { Gate } from "../Gate.ts";
import { claimSend } from "./DuplicateGuard.ts";
import { identityAmong } from "./FromAddress.ts";
import { mismatchOf } from "./Mismatch.ts";
import { ACTION_OF, originalOf, type Outgoing } from "./Outgoing.ts";

/** Long enough for a route to see that a discarded message stays away. */
const DISCARD_MILLIS = 40_000;
/** Tidying up runs even after a cancellation, which it must not hold up for long. */
const CANCELLED_DISCARD_MILLIS = 15_000;

export interface Dispatched {
  readonly operationId: string;
  readonly route: RouteName;
  readonly envelope: Envelope;
  readonly account: Account | undefined;
  readonly outcome: Sent["status"] | { readonly draftId: string; readonly visible: boolean };
  readonly notes: ReadonlyArray<string>;
}

const entryOf = (outgoing: Outgoing, from: Account | undefined, envelope?: Envelope) => {
  const { composition } = outgoing;
  const subject = envelope?.subject ?? (composition._tag === "New" ? composition : composition.original).subject;
  const recipients = keysOf(everyone(envelope ?? recipientsOf(composition)));
  const more = recipients.length > 5 ? ` and ${recipients.length - 5} more` : "";
  const to = recipients.length === 0 ? "" : ` to ${recipients.slice(0, 5).join(", ")}${more}`;
  return {
    summary: `${composition._tag === "New" ? "Message" : composition._tag} "${subject}"${to}`,
    accounts: [from, originalOf(outgoing)?.mailbox.account].flatMap((account) => account?.id ?? []),
  };
};

/** Gives a note if the journal fails. */
export const recordOutcome = Effect.fnUntraced(function* (
  operationId: string,
  from: ReadonlyArray<SendState>,
  to: SendState,
) {
  const now = yield* Clock.currentTimeMillis;
  const problem = yield* recordAfterwards((database) => moveSend(database, operationId, from, to, now));
  return problem === undefined ? [] : [`The outcome was not recorded. ${problem}`];
});

/** Gives the operation's id. If the scope ends before another outcome is recorded, the message counts as not sent. */
export const recordIntent = Effect.fnUntraced(function* (
  gate: Gate,
  outgoing: Outgoing,
  wasClaimed: () => boolean = () => false,
) {
  const { tool, composition, identity } = outgoing;
  const action = gate.action === "draft" ? "draft" : ACTION_OF[composition._tag];
  const now = yield* Clock.currentTimeMillis;
  yield* whilePreparing;
  return yield* Effect.acquireRelease(
    transact((database) => {
      const { id } = addOperation(database, { tool, action, ...entryOf(outgoing, identity?.account) }, now);
      addSend(database, id);
      return id;
    }),
    // A send counts as answered by now, so nothing more that can wait or die may stand before its answer.
    (id) => (wasClaimed() ? Effect.void : recordOutcome(id, ["preparing"], "not_sent")),
  );
});

/** The one attempt. The journal already says `unknown`, which stands unless the route's answer says otherwise. */
const sendOnce = (operationId: string, staged: Staged) => {
  const recordUnsent = recordOutcome(operationId, ["unknown"], "not_sent");
  const send = Effect.onInterrupt(staged.send, () => (staged.callOff() ? Effect.asVoid(recordUnsent) : Effect.void));
  return Effect.uninterruptibleMask((restore) =>
    Effect.matchEffect(restore(send), {
      onSuccess: ({ status, notes }) =>
        Effect.map(recordOutcome(operationId, ["unknown", "queued"], status), (more) => ({
          status,
          notes: [...notes, ...more],
        })),
      onFailure: Effect.fnUntraced(function* (error) {
        if (error._tag === "SendStatusUnknown") {
          return yield* new SendStatusUnknown({ message: error.message, operationId });
        }
        yield* recordUnsent;
        return yield* error;
      }),
    }),
  );
};

/** Records the intent, stages the message, and checks that it is the one asked for. Call it under the lock. */
export const beginAttempt = Effect.fnUntraced(function* (
  gate: Gate,
  outgoing: Outgoing,
  stage: ReturnType<Sender["stage"]> = outgoing.sender.stage(outgoing.composition),
) {
  let wasClaimed = false;
  const operationId = yield* recordIntent(gate, outgoing, () => wasClaimed);
  const staged = yield* stage;
  const { envelope } = staged;
  const account = (outgoing.identity ?? identityAmong(outgoing.directory.accounts, [envelope.from.address]))?.account;

  let hasEnded = false;
  /** Does nothing once the message has been handed on to be sent or kept. */
  const discard = <E>(cause: Cause.Cause<E>) => {
    if (hasEnded) return Effect.void;
    hasEnded = true;
    return staged.discard.pipe(
      Effect.timeout(Cause.hasInterrupts(cause) ? CANCELLED_DISCARD_MILLIS : DISCARD_MILLIS),
      orWarned("An unsent message could not be discarded", undefined),
    );
  };
  yield* Effect.addFinalizer((exit) => discard(Exit.isFailure(exit) ? exit.cause : Cause.empty));
  yield* Effect.suspend(() => mismatchOf(outgoing, envelope) ?? Effect.void).pipe(
    Effect.andThen(
      transact((database) => describeOperation(database, operationId, entryOf(outgoing, account, envelope))),
    ),
    Effect.onError(discard),
  );

  const ended = (outcome: Dispatched["outcome"], notes: ReadonlyArray<string>): Dispatched => {
    const { route } = outgoing.sender;
    return { operationId, route, envelope, account, outcome, notes: [...new Set([...notes, ...staged.notes])] };
  };

  const send = Effect.gen(function* () {
    yield* Effect.onError(claimSend(operationId, outgoing, staged), discard);
    hasEnded = wasClaimed = true;
    const { status, notes } = yield* sendOnce(operationId, staged);
    return ended(status, notes);
  });

  const keep = Effect.fnUntraced(function* (notes: ReadonlyArray<string>) {
    hasEnded = true;
    const { draft, visible } = yield* staged.keep({ visible: (yield* Settings).visibleDrafts });
    const draftId = yield* rememberDraft(outgoing, envelope, draft);
    return ended({ draftId, visible }, [...notes, ...(yield* recordOutcome(operationId, ["preparing"], "draft"))]);
  });

  return { envelope, signature: staged.signature, send, keep, discard };
});
