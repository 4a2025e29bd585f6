/** Watches both ends of a move out of one mailbox, from before the first command until the messages show. */
import * as Effect from "effect/Effect";
import { PATIENCE_MILLIS } from "../../../../automation/scripts/filing/ChangeProtocol.ts";
import { isLabel, onlyRelabels } from "../../../../domain/Labels.ts";
import type { Mailbox, MessageRef } from "../../../../domain/Mail.ts";
import type { MailStoreShape } from "../../../../store/MailStore.ts";
import { copiesIn, copyOf, type End, lookAtEnds, NOTHING } from "./MoveEnds.ts";
import type { Turn } from "./Turn.ts";
import { type Commanded, hasArrived, type Sighting } from "./Verdicts.ts";

/** Up to so many messages are asked for one by one, since the size of their mailbox is not known. */
const FEW = 10;
const [FIRST_PAUSE, LONGEST_PAUSE] = [700, 3_000];
/** Watching may overrun the budget by this much, and is never cut shorter than the patience allows. */
const OVERRUN_MILLIS = 4_000;

/** The cheapest way in which a script can tell whether each end holds the messages. */
const waysToLook = (source: Mailbox, target: Mailbox | undefined, count: number): [End["by"], End["by"]] => {
  const ofLabel = count === 1 ? "member" : "ids";
  const ofOther = count <= FEW ? "exists" : "ids";
  const ofSource = isLabel(source) ? ofLabel : ofOther;
  // Elsewhere the message gets a new number, which only the id column shows.
  if (target === undefined || !onlyRelabels(source, target)) return [ofSource, "ids"];
  return [ofSource, isLabel(target) ? ofLabel : ofOther];
};

export const startWatch = Effect.fnUntraced(function* (
  store: MailStoreShape,
  turn: Turn,
  source: Mailbox,
  expected: Mailbox | undefined,
  messages: ReadonlyArray<MessageRef>,
) {
  const [bySource, byTarget] = waysToLook(source, expected, messages.length);
  const lookAt = (
    target: Mailbox | undefined,
    numbers: ReadonlyArray<number>,
    above: readonly [number | null, number | null],
    pauseMillis: number,
  ) => {
    const from: End = { mailbox: source, numbers, above: above[0], by: bySource };
    const to = target && { mailbox: target, numbers, above: above[1], by: byTarget };
    return lookAtEnds(store, turn, to ? [from, to] : [from], pauseMillis);
  };

  const numbers = messages.map(({ number }) => number);
  const first = yield* lookAt(expected, numbers, [null, null], 0);
  const [sourceBefore = NOTHING, targetBefore = NOTHING] = first.holdings;
  const highest = targetBefore.highest ?? sourceBefore.highest ?? Math.max(...numbers);
  let { lookMillis } = first;
  let sightings: ReadonlyArray<Sighting> = [];

  /** Looks at all that have been commanded, since one that has shown can still come back. */
  const look = Effect.fnUntraced(function* (pauseMillis: number) {
    const sought = sightings.map(
      ({ message, report }) => sourceBefore.held.get(message.number) ?? copyOf(report.identity),
    );
    const ownNumbers = sought.map(({ number }) => number);
    const seen = yield* lookAt(sightings[0]?.target, ownNumbers, [sourceBefore.highest, highest], pauseMillis);
    const [stayed, arrived] = seen.holdings.map((holdings) => copiesIn(holdings, sought));
    lookMillis = seen.lookMillis;
    sightings = sightings.map((one, at) => ({ ...one, inSource: stayed?.[at], inTarget: arrived?.[at] }));
  });

  const hasTimeFor = (pauseMillis: number) =>
    turn.spentMillis() + pauseMillis + lookMillis <
    Math.max(turn.budgetMillis, first.lookMillis + PATIENCE_MILLIS) + OVERRUN_MILLIS;

  /** Whether all have arrived. It waits on for as long as Mail is seen to get further. */
  const awaitArrival = Effect.fnUntraced(function* () {
    let [best, patientUntil] = [-1, 0];
    for (let pause = Math.min(lookMillis, LONGEST_PAUSE); ;) {
      yield* look(pause);
      const arrived = sightings.filter(hasArrived).length;
      if (arrived === sightings.length) return true;
      const progress = arrived + sightings.filter(({ inSource }) => inSource === undefined).length;
      if (progress > best) [best, patientUntil] = [progress, turn.spentMillis() + PATIENCE_MILLIS];
      pause = Math.min(Math.max(1.5 * pause, FIRST_PAUSE), LONGEST_PAUSE);
      if (turn.spentMillis() >= patientUntil || !hasTimeFor(pause)) return false;
    }
  });

  return {
    sourceBefore,
    targetBefore,
    /** What has a higher number in the target has arrived since the watch began. */
    highest,
    lookMillis: () => lookMillis,
    sightings: () => sightings,
    add: (target: Mailbox | undefined, commanded: ReadonlyArray<readonly [MessageRef, Commanded]>) => {
      const unseen = { target, inSource: undefined, inTarget: undefined };
      const added = commanded.map(([message, report]) => ({
        ...unseen,
        message,
        report,
        wasInTarget: targetBefore.held.has(message.number),
      }));
      sightings = [...sightings, ...added];
    },
    look,
    awaitArrival,
  };
});

export type MoveWatch = Effect.Success<ReturnType<typeof startWatch>>;
