/** Marks, flags, moves and deletes in batches, and makes mailboxes. Each outcome says only what was read back. */
import * as Effect from "effect/Effect";
import { ScriptRunner } from "../../../../automation/ScriptRunner.ts";
import { type Setting, showingMillis } from "../../../../automation/scripts/filing/ChangeProtocol.ts";
import { addressOf } from "../../../../automation/scripts/lib/Mailboxes.ts";
import { identityFor } from "../../../../automation/scripts/lib/Resolve.ts";
import { type Change, isRelocation, type Marking, type Outcome } from "../../../../domain/Changes.ts";
import { ChangeNotConfirmed, NativeError } from "../../../../domain/Errors.ts";
import { groupBy } from "../../../../domain/Groups.ts";
import { type Account, FLAG_COLORS, mailboxKey, type MessageRef, unlistedMailbox } from "../../../../domain/Mail.ts";
import { describeMailbox } from "../../../../domain/Names.ts";
import { Settings } from "../../../../domain/Settings.ts";
import { makeCorrections, verdictsOf } from "../../../../store/Corrections.ts";
import { MailStore } from "../../../../store/MailStore.ts";
import type { MailReading } from "../../../MailBridge.ts";
import { makeMovesBegun } from "../../MovesBegun.ts";
import { answerLimitMillis } from "../ChangingScripts.ts";
import { createMailboxScript } from "./FilingScripts.ts";
import { holdingsIn } from "./MoveEnds.ts";
import { type Group, REBOUND_MILLIS, relocate } from "./Moves.ts";
import { startTurn, type Turn } from "./Turn.ts";
import { outcomeOfReport } from "./Verdicts.ts";

const settingOf = (change: Marking): Setting => {
  if (change._tag === "Mark") return change;
  const { isFlagged, color } = change;
  return { _tag: "Flag", isFlagged, flagIndex: isFlagged && color !== undefined ? FLAG_COLORS.indexOf(color) : null };
};

const refKey = ({ mailbox, number, receivedAt, subject, sender }: MessageRef) =>
  JSON.stringify([mailboxKey(mailbox), number, receivedAt, subject, sender?.address]);

export const make = Effect.fnUntraced(function* ({ directory }: Pick<MailReading, "directory">) {
  const runner = yield* ScriptRunner;
  const limitMillis = answerLimitMillis(yield* Settings);
  const store = yield* MailStore;
  const corrections = yield* makeCorrections;
  const moveContext = { store, directory, corrections, begun: yield* makeMovesBegun, leftOver: new Set<string>() };

  const mark = Effect.fnUntraced(function* (turn: Turn, change: Marking, groups: ReadonlyArray<Group>) {
    const outcomes = new Map<MessageRef, Outcome>();
    for (const [index, { mailbox, messages }] of groups.entries()) {
      if (index > 0 && turn.spentMillis() + showingMillis(turn.budgetMillis) >= turn.budgetMillis) break;
      const numbers = messages.map(({ number }) => number);
      // Without the store, the script finds out by itself.
      const stored = yield* Effect.catchTag(
        store.read((view) => holdingsIn(view, { mailbox, numbers, above: null })),
        "StoreUnavailable",
        () => Effect.undefined,
      );
      const { reports } = yield* turn.change({
        change: settingOf(change),
        mailbox: addressOf(mailbox),
        messages: messages.map(identityFor),
        seen: stored && numbers.every((number) => stored.held.has(number)) ? { mailboxSize: stored.size } : null,
      });
      for (const [at, message] of messages.entries()) {
        const report = reports[at];
        if (report !== undefined) outcomes.set(message, outcomeOfReport(change, message, report));
      }
      if (reports.length < messages.length || reports.some(({ _tag }) => _tag === "Commanded")) break;
    }
    return outcomes;
  });

  const change = Effect.fn("MailFiler.change")(function* (
    change: Change,
    messages: ReadonlyArray<MessageRef>,
    budgetMillis: number,
  ) {
    const verdictOn = verdictsOf(yield* corrections.current);
    const withoutMail = (message: MessageRef): Outcome | undefined => {
      if (verdictOn(message.mailbox, message) === false) return outcomeOfReport(change, message, { _tag: "NotFound" });
      if (change._tag !== "Delete" || message.mailbox.role !== "trash") return undefined;
      return outcomeOfReport(change, message, { _tag: "Refused", reason: "in-trash" });
    };
    // A message that is named twice gets one command.
    const distinct = new Map(messages.map((message) => [refKey(message), message]));
    const due = budgetMillis > 0 ? [...distinct.values()].filter((message) => withoutMail(message) === undefined) : [];
    const groups = [...groupBy(due, ({ mailbox }) => mailboxKey(mailbox)).values()].map((members) => ({
      mailbox: members[0].mailbox,
      messages: members,
    }));

    const turn = yield* startTurn(runner, budgetMillis, limitMillis);
    const work = isRelocation(change) ? relocate(moveContext, turn, change, groups) : mark(turn, change, groups);
    const outcomes = groups.length === 0 ? undefined : yield* runner.exclusively(work);
    return messages.map((message): Outcome => {
      const outcome = withoutMail(message) ?? outcomes?.get(distinct.get(refKey(message)) ?? message);
      return { ...(outcome ?? { _tag: "NotAttempted" }), message };
    });
  });

  const awaitRebounds = Effect.flatMap(startTurn(runner, REBOUND_MILLIS, limitMillis), (turn) =>
    Effect.asVoid(turn.watch({ pauseMillis: REBOUND_MILLIS, ends: [] })),
  );

  const createMailbox = Effect.fn("MailFiler.createMailbox")(function* (account: Account, path: string) {
    const mailbox = unlistedMailbox(account, path.normalize("NFC"));
    const result = yield* runner.run(createMailboxScript, addressOf(mailbox));
    if (result === "listed") return mailbox;
    if (result === "no-account")
      return yield* new NativeError({ message: `Mail does not list the account ${account.name}.` });
    const cause = result === "refused" ? "refused to make" : "was asked to make, but does not list,";
    return yield* new ChangeNotConfirmed({
      message: `Mail ${cause} the mailbox ${describeMailbox(mailbox)}.`,
      nowIn: [],
      labelAdded: false,
    });
  });

  return { change, awaitRebounds, createMailbox };
});
