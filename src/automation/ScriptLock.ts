/**
 * One script at a time, within and across processes: Mail handles one event at a time, and parallel sends crash it.
 * The lock dies with its holder. If its script lives on, the next holder ends that first.
 */
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Scope from "effect/Scope";
import * as Semaphore from "effect/Semaphore";
import { describeCause, MailUnavailable } from "../domain/Errors.ts";
import { Settings } from "../domain/Settings.ts";
import { tryLock } from "../platform/FileLock.ts";
import type { Database } from "../platform/Sqlite.ts";
import { endOrphan } from "./Orphan.ts";

export interface ScriptLockShape {
  /** Holds the lock until the effect ends. The effect and the fibers it forks may enter again, one at a time. */
  readonly exclusively: <A, E, R>(effect: Effect.Effect<A, E, R>) => Effect.Effect<A, E | MailUnavailable, R>;
}

export class ScriptLock extends Context.Service<ScriptLock, ScriptLockShape>()("effect-apple-mail-mcp/ScriptLock") {}

const WAIT_SECONDS = 30;
const POLL_MILLIS = 25;

interface Hold {
  /** What those who enter again queue for. */
  readonly turn: Semaphore.Semaphore;
  ended: boolean;
}

/** The innermost hold around the current fiber, for each lock. */
const Holds = Context.Reference<ReadonlyMap<object, Hold>>("effect-apple-mail-mcp/ScriptLock/Holds", {
  defaultValue: () => new Map(),
});

const lockAcrossProcesses = Effect.fnUntraced(function* (stateDir: string) {
  const attempt = Effect.try({
    try: () => tryLock(stateDir, "script.lock"),
    catch: (cause) =>
      new MailUnavailable({ message: `The script lock in ${stateDir} cannot be used: ${describeCause(cause)}`, cause }),
  });
  const close = (database: Database | undefined) => Effect.sync(() => database?.close());
  while ((yield* Effect.acquireRelease(attempt, close)) === undefined) yield* Effect.sleep(POLL_MILLIS);
  yield* endOrphan(stateDir);
});

const bounded = Effect.timeoutOrElse({
  duration: WAIT_SECONDS * 1000,
  orElse: () =>
    Effect.fail(
      new MailUnavailable({
        message: `Mail was busy with another script for ${WAIT_SECONDS} seconds, so this one was not started.`,
      }),
    ),
});

export const make = Effect.gen(function* () {
  const { stateDir } = yield* Settings;
  const queue = yield* Semaphore.make(1);

  const enter = Effect.fnUntraced(function* (outer: Hold | undefined) {
    if (outer !== undefined) {
      yield* outer.turn.takeScoped(1);
      // A forked fiber can outlive the hold that it inherited.
      if (!outer.ended) return;
    }
    yield* queue.takeScoped(1);
    yield* lockAcrossProcesses(stateDir);
  });

  const exclusively = <A, E, R>(effect: Effect.Effect<A, E, R>) =>
    Effect.scopedWith((scope) =>
      Effect.gen(function* () {
        const holds = yield* Holds;
        yield* enter(holds.get(queue)).pipe(Scope.provide(scope), bounded);
        const hold: Hold = { turn: Semaphore.makeUnsafe(1), ended: false };
        // Taking the turn waits for a forked fiber that is still inside.
        yield* Scope.addFinalizer(scope, hold.turn.withPermit(Effect.sync(() => (hold.ended = true))));
        return yield* Effect.provideService(effect, Holds, new Map(holds).set(queue, hold));
      }),
    );

  return ScriptLock.of({ exclusively });
});

export const layer: Layer.Layer<ScriptLock, never, Settings> = Layer.effect(ScriptLock, make);
