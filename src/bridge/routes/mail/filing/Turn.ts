/** One batch's turn at Mail: the scripts that it runs, and the time that they have taken. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import type { Script } from "../../../../automation/Script.ts";
import type { ScriptRunnerShape } from "../../../../automation/ScriptRunner.ts";
import type { ChangeInput } from "../../../../automation/scripts/filing/ChangeProtocol.ts";
import { Cost } from "../../../../automation/scripts/lib/Cost.ts";
import { type AccessError, ScriptTimeout } from "../../../../domain/Errors.ts";
import { changeScript, watchMoveScript } from "./FilingScripts.ts";
import type { WatchInput } from "../../../../automation/scripts/watchMove.ts";

export const startTurn = Effect.fnUntraced(function* (
  runner: ScriptRunnerShape,
  budgetMillis: number,
  limitMillis: number,
) {
  const startedAt = yield* Clock.currentTimeMillis;
  let [spentMillis, hasActed] = [0, false];

  /** A script's word that it changed nothing does not cover the scripts before it. */
  const inTurn = (error: AccessError) =>
    hasActed && error._tag === "ScriptTimeout"
      ? new ScriptTimeout({ message: `${error.message} Mail had been given a change before.`, mayHaveChanged: true })
      : error;

  const run = Effect.fnUntraced(function* <Input, Output extends { readonly elapsedMillis: number }>(
    script: Script<Input, Output>,
    input: Input,
  ) {
    const output = yield* Effect.mapError(runner.run(script, input), inTurn);
    const byClock = (yield* Clock.currentTimeMillis) - startedAt;
    spentMillis = Math.max(byClock, spentMillis + Cost.processStart + output.elapsedMillis);
    return output;
  });

  return {
    budgetMillis,
    spentMillis: () => spentMillis,
    /** `reserveMillis` of the budget are left for what follows. */
    change: (input: Omit<ChangeInput, "budgetMillis" | "limitMillis">, reserveMillis = 0) =>
      Effect.suspend(() => {
        const left = Math.min(budgetMillis - spentMillis - reserveMillis, limitMillis);
        return run(changeScript, { ...input, budgetMillis: left, limitMillis });
      }).pipe(Effect.tap(() => Effect.sync(() => (hasActed = true)))),
    /** A pause that is too long for one script's timeout is shared out among several. */
    watch: Effect.fnUntraced(function* ({ pauseMillis, ends }: WatchInput) {
      const longest = limitMillis / 2;
      let left = pauseMillis;
      for (; left > longest; left -= longest) yield* run(watchMoveScript, { pauseMillis: longest, ends: [] });
      const answer = yield* run(watchMoveScript, { pauseMillis: left, ends });
      return { ends: answer.ends, lookMillis: answer.elapsedMillis - left };
    }),
  };
});

export type Turn = Effect.Success<ReturnType<typeof startTurn>>;
