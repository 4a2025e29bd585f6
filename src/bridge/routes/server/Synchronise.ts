/** Tells Mail of a change made on a server, which it would otherwise take minutes to notice. */
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as FiberSet from "effect/FiberSet";
import * as Schema from "effect/Schema";
import { setTimeout } from "node:timers/promises";
import { probeAutomation } from "../../../automation/Permission.ts";
import { readingScript } from "../../../automation/Script.ts";
import { ScriptRunner } from "../../../automation/ScriptRunner.ts";
import type { Account } from "../../../domain/Mail.ts";
import { kindOf } from "../../../platform/Dropped.ts";

const script = readingScript<string, boolean>("synchronise", Schema.Boolean);

/** The longest that a stuck Mail holds up the next change, or the end of a command. */
const PATIENCE_MILLIS = 3_000;

/** The request is made in the background. It never launches Mail, shows the Automation prompt or fails. */
export const makeSynchronise = Effect.gen(function* () {
  const runner = yield* ScriptRunner;
  const requests = yield* FiberSet.make();
  // In the bridge's own context: a fiber forked from the caller would share its hold on the lock, and so delay it.
  const inBackground = yield* FiberSet.runtime(requests)<ScriptRunner>();
  // A command that ends right after its change still gets its request in.
  yield* Effect.addFinalizer(() =>
    Effect.race(
      FiberSet.awaitEmpty(requests),
      Effect.promise((signal) => setTimeout(PATIENCE_MILLIS, undefined, { signal })),
    ).pipe(Effect.interruptible),
  );

  /** One request that has yet to run covers every change made before it does. */
  const waiting = new Set<string>();

  const ask = Effect.fnUntraced(function* (id: string) {
    const { state } = yield* probeAutomation;
    if (state !== "granted") return void waiting.delete(id);
    yield* runner.exclusively(
      Effect.suspend(() => (waiting.delete(id), Effect.timeout(runner.run(script, id), PATIENCE_MILLIS))),
    );
  });

  return ({ id }: Account): Effect.Effect<void> =>
    Effect.sync(() => {
      if (waiting.has(id)) return;
      waiting.add(id);
      inBackground(
        Effect.catchCause(ask(id), (cause) => {
          waiting.delete(id);
          return Effect.logDebug(`Mail was not asked to synchronise (${kindOf(Cause.squash(cause))}).`);
        }),
      );
    });
});
