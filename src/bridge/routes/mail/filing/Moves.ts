/** Takes a move or delete through Mail, mailbox by mailbox: one command for each message, then both ends are watched. */
import * as Effect from "effect/Effect";
import { showingMillis } from "../../../../automation/scripts/filing/ChangeProtocol.ts";
import { addressOf } from "../../../../automation/scripts/lib/Mailboxes.ts";
import { identityFor } from "../../../../automation/scripts/lib/Resolve.ts";
import type { Outcome, Relocation } from "../../../../domain/Changes.ts";
import type { AccessError } from "../../../../domain/Errors.ts";
import { takesLabelOff } from "../../../../domain/Labels.ts";
import type { Directory, Mailbox, MessageRef } from "../../../../domain/Mail.ts";
import { mailboxWithRole } from "../../../../domain/Names.ts";
import { type Corrections, sourceCopyOf } from "../../../../store/Corrections.ts";
import type { MailStoreShape } from "../../../../store/MailStore.ts";
import { moveKey, type MovesBegun } from "../../MovesBegun.ts";
import { mailboxInUse } from "../RoleMailbox.ts";
import { type MoveWatch, startWatch } from "./MoveWatch.ts";
import type { Turn } from "./Turn.ts";
import { type Commanded, hasArrived, lingers, outcomeOfReport, outcomeOfSighting } from "./Verdicts.ts";

/** How long a move out of a Gmail label must last before it is believed. One is reported to come back within seconds. */
const GMAIL_MILLIS = 6_000;
/** The same for an Exchange folder: as long as the slowest move has taken. */
export const REBOUND_MILLIS = 9_000;

export interface Group {
  readonly mailbox: Mailbox;
  readonly messages: ReadonlyArray<MessageRef>;
}

export interface MoveContext {
  readonly store: MailStoreShape;
  readonly directory: Effect.Effect<Directory, AccessError>;
  readonly corrections: Corrections;
  readonly begun: MovesBegun;
  /** The messages that the last batch had no time for, after it had shown that Mail moves their like. */
  readonly leftOver: Set<string>;
}

/** Gives the outcome for each message that got its turn. */
export const relocate = Effect.fnUntraced(function* (
  { store, corrections, begun, leftOver, ...context }: MoveContext,
  turn: Turn,
  change: Relocation,
  groups: ReadonlyArray<Group>,
) {
  const outcomes = new Map<MessageRef, Outcome>();
  const watches: Array<MoveWatch> = [];
  /** The watches of mail that has left a Gmail label, which Gmail can hand back seconds later. */
  const onProbation: Array<MoveWatch> = [];
  const directory = change._tag === "Delete" ? yield* context.directory : { accounts: [], mailboxes: [] };
  const mayComeBack = (source: Mailbox) => change._tag === "Move" && takesLabelOff(source, change.target);
  const reserveMillis =
    showingMillis(turn.budgetMillis) + (groups.some(({ mailbox }) => mayComeBack(mailbox)) ? GMAIL_MILLIS : 0);
  const hasRoom = (lookMillis: number) => turn.spentMillis() + 2 * lookMillis + reserveMillis < turn.budgetMillis;

  /** Runs one script, and hands the messages that got their command to the watch. */
  const command = Effect.fnUntraced(function* (watch: MoveWatch, { mailbox, messages }: Group, mostCommands: number) {
    const to = change._tag === "Move" ? change.target : undefined;
    const areAllDrafts = mailbox.role === "drafts" || to?.role === "drafts";
    const how = {
      drafts: areAllDrafts ? messages.map(({ number }) => number) : watch.sourceBefore.drafts,
      mostCommands,
    };
    const { reports, trash, mayBeExchange } = yield* turn.change(
      {
        change: to ? { _tag: "Move", target: addressOf(to), ...how } : { _tag: "Delete", ...how },
        mailbox: addressOf(mailbox),
        messages: messages.map(identityFor),
        seen: { mailboxSize: watch.sourceBefore.size },
      },
      2 * watch.lookMillis() + reserveMillis,
    );
    const commanded: Array<readonly [MessageRef, Commanded]> = [];
    for (const [index, message] of messages.entries()) {
      const report = reports[index];
      if (report?._tag === "Commanded") commanded.push([message, report]);
      else if (report !== undefined) outcomes.set(message, outcomeOfReport(change, message, report));
    }
    watch.add(trash === undefined ? to : mailboxInUse(directory, mailbox.account.id, "trash", trash), commanded);
    return {
      left: messages.slice(reports.length),
      wasCommanded: commanded.length > 0,
      threw: commanded.some(([, { thrown }]) => thrown !== null),
      // An Exchange folder that only Mail believes in sends back all that it is given, so it is always empty.
      mayBePhantom: mayBeExchange === true && watch.targetBefore.size === 0,
    };
  });

  const hideLingering = (watch: MoveWatch) =>
    corrections.record(
      watch.sightings().flatMap((one) => (one.target && lingers(one) ? sourceCopyOf(one.message, one.target) : [])),
    );

  /** Whether the batch may go on to the next mailbox. */
  const runGroup = Effect.fnUntraced(function* ({ mailbox, messages: named }: Group) {
    const expected = change._tag === "Move" ? change.target : mailboxWithRole(directory, mailbox.account, "trash");
    const watch = yield* startWatch(store, turn, mailbox, expected, named);
    watches.push(watch);
    const messages = named.filter(({ number }) => watch.sourceBefore.held.has(number));
    for (const message of named) {
      if (!messages.includes(message)) outcomes.set(message, outcomeOfReport(change, message, { _tag: "NotFound" }));
    }
    if (messages.length === 0) return true;
    const { highest, targetBefore } = watch;
    const begin = (message: MessageRef) => ({ message, highest, wasInTarget: targetBefore.held.has(message.number) });
    yield* begun.record(change, messages.map(begin));

    // The first shows what Mail does in this mailbox. If it only adds a Gmail label, no other message gets one.
    const isProven = messages.some((message) => leftOver.has(moveKey(change, message)));
    leftOver.clear();
    let given = yield* command(watch, { mailbox, messages }, isProven ? messages.length : 1);
    if (!given.wasCommanded) return given.left.length === 0;
    if (mayComeBack(mailbox) && watch.lookMillis() > GMAIL_MILLIS) {
      // There is time for only one more look at a mailbox this large, so it comes after the whole wait.
      yield* watch.look(GMAIL_MILLIS);
      return false;
    }
    if (mayComeBack(mailbox)) onProbation.push(watch);
    if ((yield* watch.awaitArrival()) && given.mayBePhantom) yield* watch.look(REBOUND_MILLIS);
    const wentWell = () => !given.threw && watch.sightings().every(hasArrived);

    if (wentWell() && !isProven && given.left.length > 0 && hasRoom(watch.lookMillis())) {
      given = yield* command(watch, { mailbox, messages: given.left }, given.left.length);
      if (given.wasCommanded) yield* watch.awaitArrival();
    }
    if (!wentWell()) return false;
    for (const message of given.left) leftOver.add(moveKey(change, message));
    return given.left.length === 0;
  });

  const runAll = Effect.gen(function* () {
    for (const [index, group] of groups.entries()) {
      if ((index > 0 && !hasRoom(0)) || !(yield* runGroup(group))) break;
    }
    const toCheck = onProbation.filter((watch) => watch.sightings().some(hasArrived));
    for (const [index, watch] of toCheck.entries()) yield* watch.look(index === 0 ? GMAIL_MILLIS : 0);
  });
  yield* Effect.ensuring(
    runAll,
    Effect.suspend(() => Effect.forEach(watches, hideLingering)),
  );

  for (const sighting of watches.flatMap((watch) => watch.sightings())) {
    outcomes.set(sighting.message, outcomeOfSighting(change, sighting));
  }
  return outcomes;
});
