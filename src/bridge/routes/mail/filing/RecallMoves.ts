/** Finds out, by reading both ends through any bridge, what became of moves that Mail never reported on. */
import * as Effect from "effect/Effect";
import type { Relocation } from "../../../../domain/Changes.ts";
import { isAllMail, isLabel, labelStays, takesLabelOff } from "../../../../domain/Labels.ts";
import type { Mailbox, MessageRef } from "../../../../domain/Mail.ts";
import { mailboxWithRole } from "../../../../domain/Names.ts";
import { makeCorrections, sourceCopyOf } from "../../../../store/Corrections.ts";
import type { MailBridgeShape } from "../../../MailBridge.ts";
import { lookFor } from "../../../reading/LookFor.ts";
import { makeMovesBegun } from "../../MovesBegun.ts";
import type { Filer, Finding, OpenMove } from "../../Routes.ts";

const UNSEEN: Finding = { _tag: "Unseen" };

const look = Effect.fnUntraced(function* (
  bridge: MailBridgeShape,
  change: Relocation,
  moves: ReadonlyArray<OpenMove>,
  claimed: ReadonlySet<number>,
) {
  const directory = yield* bridge.directory;
  const targetOf = ({ mailbox }: MessageRef): Mailbox | undefined =>
    change._tag === "Move" ? change.target : mailboxWithRole(directory, mailbox.account, "trash");
  const view = yield* lookFor(
    bridge,
    directory,
    moves.flatMap(({ message }) =>
      [message.mailbox, targetOf(message)].flatMap((mailbox) => (mailbox ? [[mailbox, message] as const] : [])),
    ),
  );
  const begunOf = yield* (yield* makeMovesBegun).firstAttempts(change);
  const taken = new Set(claimed);
  const lingering: Array<readonly [MessageRef, Mailbox]> = [];

  const findingOf = ({ message, state }: OpenMove): Finding => {
    const [source, target, begun] = [message.mailbox, targetOf(message), begunOf(message)];
    // Numbers only grow, so a lower one is a copy that was there before. A label keeps the number.
    const now = (target ? view.copiesIn(target, message) : []).find(
      ({ number }) => number === message.number || (number > message.number && !taken.has(number)),
    );
    if (target === undefined || now === undefined) return UNSEEN;
    const wasInTarget = begun?.wasInTarget ?? false;
    const isInSourceToo = view.copiesIn(source, message).some(({ number }) => number === now.number);
    if (isInSourceToo) {
      if (now.number !== message.number || wasInTarget || !isLabel(target)) return UNSEEN;
      return isAllMail(source)
        ? { _tag: "Done", now, wasInTarget }
        : { _tag: "HalfDone", now: undefined, reason: labelStays(target) };
    }
    if (state !== "done" && !view.hasLeft(message)) {
      if (now.number <= (begun?.highest ?? Infinity)) return UNSEEN;
      lingering.push([message, target]);
    }
    taken.add(now.number);
    return { _tag: "Done", now, wasInTarget };
  };

  const findings = moves.map(findingOf);
  yield* (yield* makeCorrections).record(lingering.map(([message, target]) => sourceCopyOf(message, target)));
  return findings;
});

export const recallThrough =
  (bridge: MailBridgeShape): Filer["recall"] =>
  (change, moves, { claimed, isPatient }) =>
    Effect.gen(function* () {
      const findings = yield* look(bridge, change, moves, claimed);
      const { awaitRebounds } = bridge;
      // Nobody watched these, so a move may be still to show, and mail that has left a Gmail label may come back.
      const mayYetChange = moves.map(({ message: { mailbox }, state }, at) => {
        const leftLabel = change._tag === "Move" && takesLabelOff(mailbox, change.target);
        return findings[at]?._tag === "Done" ? leftLabel : state === "started";
      });
      if (awaitRebounds === undefined || !mayYetChange.includes(true)) return findings;
      if (!isPatient) return findings.map((finding, at) => (mayYetChange[at] ? UNSEEN : finding));
      yield* awaitRebounds;
      return yield* look(bridge, change, moves, claimed);
    });
