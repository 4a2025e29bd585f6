/** Moves mail between Gmail's labels over IMAP, a whole batch with each command. Nothing is expunged. */
import * as Effect from "effect/Effect";
import type { Change, Outcome } from "../../../../domain/Changes.ts";
import { ChangeNotConfirmed, MailUnavailable } from "../../../../domain/Errors.ts";
import { groupBy } from "../../../../domain/Groups.ts";
import type { Mailbox, MessageRef } from "../../../../domain/Mail.ts";
import { describeMailbox } from "../../../../domain/Names.ts";
import type { ImapSession } from "../../../../servers/ImapSession.ts";
import { makeCorrections, placementOf, UNSYNCHRONISED_MILLIS } from "../../../../store/Corrections.ts";
import type { MailStoreShape } from "../../../../store/MailStore.ts";
import { makeMovesBegun } from "../../MovesBegun.ts";
import type { Finding, OpenMove } from "../../Routes.ts";
import type { MessageFiler } from "../../SharedOut.ts";
import { againIfCut } from "../ServerMailbox.ts";
import type { ServerContext } from "../ServerContext.ts";
import { findLabelled, hasLabel, openAllMail, readLabels, type Relabelling, writeLabel } from "./GmailLabels.ts";
import { notOnServer, stateOf } from "./ServerCopies.ts";

type Move = Extract<Change, { _tag: "Move" }>;
type Labels = ReadonlySet<string> | undefined;

const NOTE = "Changed on the server. Mail may show the message in its old place until it has synchronised.";

const isInSource = ({ from }: Relabelling, labels: Labels) => hasLabel(labels, from);
const isInTarget = ({ to }: Relabelling, labels: Labels) => hasLabel(labels, to);
/** Nothing ever leaves All Mail, so from there the new label is all of the move. */
const hasMoved = (one: Relabelling, labels: Labels) =>
  isInTarget(one, labels) && (one.from === undefined || !isInSource(one, labels));

const uidsOf = (some: ReadonlyArray<Relabelling>) => some.flatMap(({ copy }) => copy?.uid ?? []);

/** Gives only the commands that `known` shows to be needed, and then the labels as a fresh look shows them. */
const trade = Effect.fnUntraced(function* (
  session: ImapSession,
  due: ReadonlyArray<Relabelling>,
  known: ReadonlyMap<number, Labels>,
) {
  const labelsIn = (all: typeof known, { copy }: Relabelling) => copy && all.get(copy.uid);
  const lacking = due.filter((one) => !isInTarget(one, labelsIn(known, one)));
  const to = lacking[0]?.to;
  if (to !== undefined) yield* writeLabel(session, "add", to, uidsOf(lacking));
  const leaves = due.some(({ from }) => from !== undefined);
  // The old label goes only once the new one is seen, or the message would be in neither place.
  const added = to !== undefined && leaves ? yield* readLabels(session, uidsOf(due)) : known;
  const leaving = due.filter((one) => isInTarget(one, labelsIn(added, one)) && isInSource(one, labelsIn(added, one)));
  for (const [from, some] of groupBy(leaving, (one) => one.from)) {
    if (from !== undefined) yield* writeLabel(session, "remove", from, uidsOf(some));
  }
  yield* openAllMail(session);
  return yield* readLabels(session, uidsOf(due));
});

const notConfirmed = (one: Relabelling, target: Mailbox, labels: Labels, wasInTarget: boolean) => {
  const places = [
    ...(isInSource(one, labels) ? [one.message.mailbox] : []),
    ...(isInTarget(one, labels) ? [target] : []),
  ];
  const whereabouts = places.length === 0 ? "neither mailbox" : places.map(describeMailbox).join(" and ");
  return new ChangeNotConfirmed({
    message: `The server accepted the move, but then showed the message in ${whereabouts}.`,
    nowIn: places.map(({ path }) => path),
    labelAdded: isInTarget(one, labels) && !wasInTarget,
  });
};

export const makeRelabel = Effect.fnUntraced(function* (context: ServerContext, store: MailStoreShape) {
  const corrections = yield* makeCorrections;
  const begun = yield* makeMovesBegun;

  /** Has the readers show these messages with the labels that the server gave, until Mail does. */
  const announce = Effect.fnUntraced(function* (target: Mailbox, seen: ReadonlyArray<readonly [Relabelling, Labels]>) {
    const placements = seen.flatMap(([one, labels]) => [
      ...(hasMoved(one, labels) && one.from !== undefined ? [placementOf(one.message, false)] : []),
      ...(isInTarget(one, labels) && one.to !== undefined
        ? [placementOf({ ...one.message, mailbox: target }, true)]
        : []),
    ]);
    if (placements.length === 0) return;
    yield* corrections.record(placements, UNSYNCHRONISED_MILLIS);
    // A read of the store starts its watch for Mail to catch up.
    yield* store.status;
    yield* context.synchronise;
  });

  const change = Effect.fn("ServerFiler.relabel")(function* (move: Move, messages: ReadonlyArray<MessageRef>) {
    const wanted = yield* context.wanted(messages);
    const earlier = yield* begun.firstAttempts(move);
    const isDue = (one: Relabelling) => isInSource(one, one.copy?.labels);
    const wasInTarget = (one: Relabelling) => {
      const attempt = earlier(one.message);
      const isOurDoing = one.to !== undefined && attempt?.wasInTarget === false && !attempt.isConfirmed;
      return isInTarget(one, one.copy?.labels) && !isOurDoing;
    };
    const begin = (one: Relabelling) => ({ message: one.message, highest: null, wasInTarget: wasInTarget(one) });
    let found: { readonly uidValidity: bigint; readonly all: ReadonlyArray<Relabelling> } | undefined;

    // After a lost answer it runs once more, and then begins by reading what the labels have become.
    const attempt = Effect.fnUntraced(function* (session: ImapSession) {
      const { uidValidity } = yield* openAllMail(session);
      const isSecond = found !== undefined;
      found ??= { uidValidity, all: yield* findLabelled(session, messages, wanted, move.target) };
      if (found.uidValidity !== uidValidity) {
        return yield* new MailUnavailable({ message: "The server renumbered All Mail during the move." });
      }
      const { all } = found;
      const due = all.filter(isDue);
      if (due.length === 0) return { all, after: new Map<number, Labels>() };
      if (isSecond) return { all, after: yield* trade(session, due, yield* readLabels(session, uidsOf(due))) };
      yield* begun.record(move, due.map(begin));
      const known = new Map(due.flatMap(({ copy }) => (copy ? [[copy.uid, copy.labels] as const] : [])));
      return { all, after: yield* trade(session, due, known) };
    });
    const { all, after } = yield* againIfCut(context.servers.imap(attempt));

    const seen = all.map((one) => [one, isDue(one) ? after.get(one.copy?.uid ?? 0) : undefined] as const);
    yield* announce(move.target, seen);
    const moved = seen.flatMap(([one, labels]) => (hasMoved(one, labels) ? { ...begin(one), isConfirmed: true } : []));
    yield* begun.record(move, moved);
    return seen.map(([one, labels]): Outcome => {
      const { message, copy } = one;
      if (copy === undefined || !isDue(one)) return notOnServer(message);
      if (!hasMoved(one, labels)) {
        return { _tag: "Failed", message, error: notConfirmed(one, move.target, labels, wasInTarget(one)) };
      }
      const now = { ...message, mailbox: move.target };
      return { _tag: "Done", message, before: stateOf(copy), now, wasInTarget: wasInTarget(one), note: NOTE };
    });
  });

  const recall = Effect.fn("ServerFiler.recallLabels")(function* (move: Move, moves: ReadonlyArray<OpenMove>) {
    const messages = moves.map(({ message }) => message);
    const wanted = yield* context.wanted(messages);
    const look = (session: ImapSession) =>
      Effect.andThen(openAllMail(session), findLabelled(session, messages, wanted, move.target));
    const all = yield* againIfCut(context.servers.imap(look));
    const attemptOn = yield* begun.firstAttempts(move);

    const findings = all.map((one, at): Finding => {
      const [labels, attempt] = [one.copy?.labels, attemptOn(one.message)];
      const now = { ...one.message, mailbox: move.target };
      if (hasMoved(one, labels)) return { _tag: "Done", now, wasInTarget: attempt?.wasInTarget ?? false };
      const gotLabel =
        attempt === undefined || attempt.isConfirmed ? moves[at]?.state === "halfway" : !attempt.wasInTarget;
      if (!gotLabel || !isInTarget(one, labels)) return { _tag: "Unseen" };
      return { _tag: "HalfDone", now, reason: notConfirmed(one, move.target, labels, false).message };
    });
    const changed = all.filter((_, at) => findings[at]?._tag !== "Unseen");
    yield* announce(
      move.target,
      changed.map((one) => [one, one.copy?.labels]),
    );
    return findings;
  });

  return (move: Move): MessageFiler => ({
    change: (_, messages) => change(move, messages),
    recall: (_, moves) => recall(move, moves),
  });
});
