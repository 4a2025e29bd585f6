/** The time that one answer may take, shared by the scripts that it needs. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import type { ScriptRunnerShape } from "../../../automation/ScriptRunner.ts";
import { Cost } from "../../../automation/scripts/lib/Cost.ts";
import { callStartedAt } from "../../../domain/Call.ts";
import { Limits } from "../../../domain/Limits.ts";
import type { Corrections } from "../../../store/Corrections.ts";

/** What every part of the script reader works with. */
export interface Scripts {
  readonly runner: ScriptRunnerShape;
  readonly timeoutSeconds: number;
  readonly corrections: Corrections;
}

export interface Budget {
  /** For the next script, which leaves `reserve` to those after it. Ask while holding the lock. */
  readonly allowance: (reserve?: number) => Effect.Effect<number>;
  /** Counts a script by its own clock. */
  readonly charge: (elapsedMillis: number) => void;
  readonly chargedMillis: () => number;
}

/** A script stops by choice at this share of its timeout, so that its last event does not lose all that it found. */
const SHARE_OF_TIMEOUT = 0.7;
/** Even late in a long call, there is time to look at a few messages. */
const LEAST_MILLIS = 3_000;

export const startBudget = ({ timeoutSeconds }: Scripts): Effect.Effect<Budget> =>
  Effect.map(callStartedAt, (startedAt) => {
    let charged = 0;
    return {
      allowance: (reserve = 0) =>
        Effect.map(Clock.currentTimeMillis, (now) => {
          const left = Limits.answerWithinMillis - Math.max(now - startedAt, charged) - Cost.processStart - reserve;
          return Math.min(Math.max(left, LEAST_MILLIS), timeoutSeconds * 1000 * SHARE_OF_TIMEOUT);
        }),
      charge: (elapsedMillis) => void (charged += Cost.processStart + elapsedMillis),
      chargedMillis: () => charged,
    };
  });
