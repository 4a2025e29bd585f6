/** Takes one message out of the door: prepare it, judge what Mail really holds, then send it once or keep it as a draft. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { addressKey } from "../../domain/Address.ts";
import { callStartedAt } from "../../domain/Call.ts";
import type { Composition, KeptDraft, Prepared, Sent } from "../../domain/Changes.ts";
import { SendStatusUnknown } from "../../domain/Errors.ts";
import type { Account, Directory } from "../../domain/Mail.ts";
import { transact } from "../../journal/Journal.ts";
import { addOperation, describeOperation, type Operation } from "../../journal/Operations.ts";
import { addSend, moveSend, type SendState, setAnswered } from "../../journal/Sends.ts";
import type { Gate } from "../Gate.ts";
import { claimSend, refuseRepeat } from "./DuplicateGuard.ts";
import { everyone, keysOf, mismatchOf } from "./Mismatch.ts";
import type { Outgoing } from "./Outgoing.ts";
import { senderAmong } from "./FromAddress.ts";

/** Clients give up after about 60 s, so a later answer may reach nobody. */
const ANSWERED_WITHIN_MILLIS = 50_000;
/** Tidying up runs even after a cancellation, which it must not hold up for long. */
const DISCARD_MILLIS = 15_000;

const ACTIONS = { New: "send", Reply: "reply", Forward: "forward" } as const;

export interface Dispatched {
  readonly operationId: string;
  readonly held: Prepared;
  readonly account: Account | undefined;
  readonly outcome: Sent["status"] | KeptDraft;
  readonly notes: ReadonlyArray<string>;
}

const compositionOf = ({ kind, sender, body, files }: Outgoing): Composition => {
  const written = { sender, body, files: files.map(({ path }) => path) };
  return kind._tag === "Reply"
    ? { ...written, _tag: "Reply", original: kind.original, replyAll: kind.replyAll }
    : { ...written, ...kind };
};

const entryOf = ({ kind }: Outgoing, from: Account | undefined, held?: Prepared) => {
  const subject = held?.subject ?? (kind._tag === "New" ? kind.subject : kind.original.subject);
  const recipients = keysOf(held ? everyone(held) : kind._tag === "Reply" ? [] : kind.to);
  const more = recipients.length > 5 ? ` and ${recipients.length - 5} more` : "";
  const to = recipients.length === 0 ? "" : ` to ${recipients.slice(0, 5).join(", ")}${more}`;
  return {
    summary: `${kind._tag === "New" ? "Message" : kind._tag} "${subject}"${to}`,
    accounts: [from, kind._tag === "New" ? undefined : kind.original.mailbox.account].flatMap((one) => one?.id ?? []),
  } satisfies Partial<Operation>;
};

/** Mail has acted by now, so a journal that fails must not turn the outcome into an error. It gives a note instead. */
const record = Effect.fnUntraced(
  function* (operationId: string, from: ReadonlyArray<SendState>, to: SendState) {
    const now = yield* Clock.currentTimeMillis;
    yield* transact((database) => moveSend(database, operationId, from, to, now));
    return [];
  },
  Effect.catch(({ message }) => Effect.as(Effect.logError(message), [`The outcome was not recorded. ${message}`])),
);

/** Whether the caller of a send is taken to know its outcome. */
export const recordAnswered = (operationId: string, answered: boolean) =>
  transact((database) => setAnswered(database, operationId, answered)).pipe(
    Effect.catch(({ message }) => Effect.logError(message)),
  );

/** Node reads its input between two turns of immediates, and the first may come before it has. */
const readPendingInput = Effect.callback<void>(
  (resume) => void setImmediate(() => setImmediate(() => resume(Effect.void))),
);

/** Why the message stays a draft; undefined when it may leave. */
const reasonToKeep = Effect.fnUntraced(function* (
  gate: Gate,
  outgoing: Outgoing,
  held: Prepared,
  directory: Directory,
) {
  const bridge = yield* MailBridge;
  const { kind, own, body, files } = outgoing;
  const others = everyone(held).filter(({ address }) => !own.has(addressKey(address)));
  const doubt = kind._tag === "Reply" ? kind.chosen?.doubt(others) : undefined;
  if (doubt !== undefined) return doubt;
  // Mail would stop the send with a dialog.
  if (held.subject.trim() === "") return "it has no subject";

  const hasWrittenTo = (address: string) =>
    bridge
      .search({
        filter: {
          _tag: "Or",
          filters: (["to", "cc"] as const).map((field) => ({ _tag: "Address", field, address: addressKey(address) })),
        },
        scope: directory.mailboxes.filter(({ role }) => role === "sent"),
        limit: 1,
        selecting: true,
      })
      .pipe(Effect.match({ onSuccess: ({ messages }) => messages.length > 0, onFailure: () => false }));
  const { from, to, cc, bcc, subject } = held;
  const verdict = yield* gate.reviewSend({
    action: ACTIONS[kind._tag],
    from,
    to,
    cc,
    bcc,
    subject,
    body,
    files: files.map(({ name, sizeBytes }) => ({ name, sizeBytes })),
    original: kind._tag === "New" ? undefined : kind.original,
    others,
    outsiders: others.filter(({ address }) => kind._tag !== "Reply" || !kind.inThread.has(addressKey(address))),
    hasWrittenTo,
  });
  return verdict._tag === "Send" ? undefined : verdict.reason;
});

const discard = (gate: Gate, held: Prepared) =>
  gate.discard(held).pipe(
    Effect.timeout(DISCARD_MILLIS),
    Effect.catch(({ _tag }) => Effect.logWarning(`An unsent message could not be closed in Mail (${_tag}).`)),
  );

/** The one attempt. The journal already says `unknown`, which stands unless Mail's answer says otherwise. */
const sendOnce = (gate: Gate, operationId: string, held: Prepared) =>
  Effect.uninterruptibleMask((restore) =>
    Effect.matchEffect(restore(gate.send(held)), {
      onSuccess: ({ status, notes }) =>
        Effect.map(record(operationId, ["unknown", "queued"], status), (more) => ({
          outcome: status,
          notes: [...notes, ...more],
        })),
      onFailure: Effect.fnUntraced(function* (error) {
        if (error._tag === "SendStatusUnknown")
          return yield* new SendStatusUnknown({ message: error.message, operationId });
        yield* record(operationId, ["unknown"], "not_sent");
        return yield* error;
      }),
    }),
  );

/** Records the intent, has Mail build the message, and hands it to `finish` once it is the one asked for. */
const withPrepared = Effect.fnUntraced(function* <E, R>(
  gate: Gate,
  outgoing: Outgoing,
  directory: Directory,
  finish: (operationId: string, held: Prepared) => Effect.Effect<Pick<Dispatched, "outcome" | "notes">, E, R>,
) {
  const { tool, kind, sender } = outgoing;
  const now = yield* Clock.currentTimeMillis;
  const action = gate.action === "draft" ? "draft" : ACTIONS[kind._tag];
  const operationId = yield* Effect.acquireRelease(
    transact((database) => {
      const { id } = addOperation(database, { tool, action, ...entryOf(outgoing, sender?.account) }, now);
      addSend(database, id);
      return id;
    }),
    (id) => record(id, ["preparing"], "not_sent"),
  );
  const held = yield* gate.prepare(compositionOf(outgoing));
  const account = sender?.account ?? senderAmong(directory.accounts, [held.from.address])?.account;
  yield* Effect.suspend(() => mismatchOf(outgoing, held) ?? Effect.void).pipe(
    Effect.andThen(transact((database) => describeOperation(database, operationId, entryOf(outgoing, account, held)))),
    Effect.onError(() => discard(gate, held)),
  );
  const { outcome, notes } = yield* finish(operationId, held);
  return { operationId, held, account, outcome, notes: [...new Set([...notes, ...held.notes])] } satisfies Dispatched;
}, Effect.scoped);

const keep = Effect.fnUntraced(function* (
  gate: Gate,
  operationId: string,
  held: Prepared,
  notes: ReadonlyArray<string>,
) {
  const outcome = yield* gate.keepDraft(held);
  return { outcome, notes: [...notes, ...(yield* record(operationId, ["preparing"], "draft"))] };
});

export const saveDraft = Effect.fn("Dispatch.saveDraft")(function* (
  gate: Gate,
  outgoing: Outgoing,
  directory: Directory,
) {
  const bridge = yield* MailBridge;
  return yield* bridge.exclusively(withPrepared(gate, outgoing, directory, (id, held) => keep(gate, id, held, [])));
});

export const dispatch = Effect.fn("Dispatch.dispatch")(function* (
  gate: Gate,
  outgoing: Outgoing,
  directory: Directory,
) {
  if (gate.action === "draft") return yield* saveDraft(gate, outgoing, directory);
  const bridge = yield* MailBridge;
  const startedAt = yield* callStartedAt;
  let answered: string | undefined;

  const finish = Effect.fnUntraced(function* (operationId: string, held: Prepared) {
    const reason = yield* reasonToKeep(gate, outgoing, held, directory).pipe(
      Effect.tap((why) => (why === undefined ? claimSend(operationId, outgoing, held) : Effect.void)),
      Effect.onError(() => discard(gate, held)),
    );
    return reason === undefined
      ? yield* sendOnce(gate, operationId, held)
      : yield* keep(gate, operationId, held, [`Saved as a draft, not sent: ${reason}.`]);
  });
  const underLock = Effect.gen(function* () {
    yield* refuseRepeat(outgoing);
    const dispatched = yield* withPrepared(gate, outgoing, directory, finish);
    // Still under the lock, or the next sender would take this send for one whose caller was lost.
    if ((yield* Clock.currentTimeMillis) - startedAt <= ANSWERED_WITHIN_MILLIS) {
      answered = dispatched.operationId;
      yield* recordAnswered(answered, true);
    }
    return dispatched;
  });
  return yield* bridge
    .exclusively(underLock)
    .pipe(Effect.onError(() => (answered === undefined ? Effect.void : recordAnswered(answered, false))));
});

/**
 * Closes the scope of a call that dispatches. A cancellation that comes while its files are removed, or that waits
 * unread behind the journal's blocking writes, still means that the caller will not learn the outcome.
 */
export const untilAnswered = <A extends Dispatched, E, R>(call: Effect.Effect<A, E, R>) =>
  Effect.suspend(() => {
    let operationId: string | undefined;
    return call.pipe(
      Effect.tap((dispatched) => Effect.sync(() => (operationId = dispatched.operationId))),
      Effect.scoped,
      Effect.tap(readPendingInput),
      Effect.onInterrupt(() => (operationId === undefined ? Effect.void : recordAnswered(operationId, false))),
    );
  });
