/** A simulated Mail and servers on it, in this process, whose time, scripts and death a test controls. */
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Layer from "effect/Layer";
import * as Logger from "effect/Logger";
import * as ManagedRuntime from "effect/ManagedRuntime";
import * as TestClock from "effect/testing/TestClock";
import { basename, join } from "node:path";
import { Osascript } from "../../src/automation/Osascript.ts";
import { MailBridge, type MailBridgeShape } from "../../src/bridge/MailBridge.ts";
import { Confirmation, NOBODY_TO_ASK, type Consent, type SendToConfirm } from "../../src/domain/Confirmation.ts";
import { JournalUnavailable, MailUnavailable } from "../../src/domain/Errors.ts";
import { Progress } from "../../src/domain/Progress.ts";
import { Settings, type SettingsValues, withDefaults } from "../../src/domain/Settings.ts";
import * as Journal from "../../src/journal/Journal.ts";
import type { Database } from "../../src/platform/Sqlite.ts";
import * as SafetyPolicy from "../../src/safety/SafetyPolicy.ts";
import { bridgeOver } from "../../src/Services.ts";
import { KILLED, runOsascript } from "../../src/simulator/Osascript.ts";
import { callTool } from "../../src/tools/Catalog.ts";

/** A place at which a call can be struck: `journal`, or `before` or `after` and a script's name. */
export type Point = string;
/** `kill` ends the server there, `cancel` the call, `post` on Node's next turn; a number lets that many ms pass. */
export type Blow = "kill" | "cancel" | "post" | number | undefined;

export interface ServerOptions extends Partial<SettingsValues> {
  readonly policy?: SafetyPolicy.SafetyPolicyShape;
  readonly bridge?: (real: MailBridgeShape) => Partial<MailBridgeShape>;
  /** Runs at the start of every transaction. */
  readonly tamper?: (database: Database) => void;
  /** Servers that wait for each other's lock need time to pass by itself. */
  readonly realTime?: boolean;
  /** No script can run. */
  readonly withoutMail?: boolean;
}

export interface CallOptions {
  readonly strike?: (point: Point) => Blow;
  /** Cancels the call. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (done: number, total: number) => void;
  /** The user, when `confirmSends` is on. */
  readonly ask?: (send: SendToConfirm) => Promise<Consent>;
}

/** What the caller learned: a result, a tagged error, or nothing at all. */
export type Answer = { readonly result?: any; readonly error?: any; readonly lost?: true };

export const settingsFor = (library: string, given: Partial<SettingsValues> = {}) =>
  withDefaults(library, {
    library,
    stateDir: join(library, "state"),
    index: false,
    safetyProfile: "full_access",
    ...given,
  });

/** `time` is shared by the servers of one library, so that one which starts later does not go back in time. */
export const startServer = (library: string, time: { now: number }, options: ServerOptions = {}) => {
  const settings = settingsFor(library, options);
  let isDead = false;
  let current: CallOptions & { readonly abort?: AbortController } = {};

  const pass = (millis: number) => Effect.suspend(() => TestClock.setTime((time.now += millis)));

  /** A dead server's fibers still unwind, which frees the lock as death would, but they reach neither Mail nor disk. */
  const at = <A, E>(point: Point, effect: Effect.Effect<A, E>, whenDead: NoInfer<E>) =>
    Effect.suspend(() => {
      const blow = isDead ? undefined : current.strike?.(point);
      isDead ||= blow === "kill";
      const { abort } = current;
      if (blow === "post") setImmediate(() => abort?.abort());
      else if (typeof blow === "string") abort?.abort();
      if (isDead) return Effect.fail(whenDead);
      return typeof blow === "number" ? Effect.andThen(pass(blow), effect) : Effect.andThen(Effect.void, effect);
    });

  const osascript = Layer.succeed(Osascript, {
    run: (args, stdin) => {
      const name = basename(args.find((arg) => arg.includes("/")) ?? "").replace(/\..*/, "");
      const dead = new MailUnavailable({ message: "The server is dead." });
      if (options.withoutMail) return Effect.fail(new MailUnavailable({ message: "There is no Mail." }));
      const run = Effect.suspend(() => {
        const { stdout, stderr, exitCode, hangs, run } = runOsascript({ library, args, stdin });
        if (run?.outcome === "refused") return Effect.die(new Error(stderr));
        const finished = Effect.succeed({ stdout, stderr, exitCode: exitCode === KILLED ? null : exitCode });
        const hang = Effect.andThen(Effect.forkDetach(pass(settings.scriptTimeoutSeconds * 1000)), Effect.never);
        return at(`after ${name}`, hangs ? hang : finished, dead);
      });
      return at(`before ${name}`, run, dead);
    },
  });

  const journal = Layer.effect(
    Journal.Journal,
    Effect.map(Journal.make, (real) => ({
      ...real,
      transact: (work) =>
        at(
          "journal",
          real.transact((database) => (options.tamper?.(database), work(database))),
          new JournalUnavailable({ message: "The server is dead." }),
        ),
    })),
  );
  const bridge = Layer.effect(
    MailBridge,
    Effect.map(MailBridge, (real) => (options.bridge ? { ...real, ...options.bridge(real) } : real)),
  ).pipe(Layer.provide(bridgeOver(osascript)));
  const policy = options.policy ? Layer.succeed(SafetyPolicy.SafetyPolicy, options.policy) : SafetyPolicy.layer;
  const runtime = ManagedRuntime.make(
    Layer.mergeAll(bridge, journal, policy).pipe(
      Layer.provideMerge([
        Layer.succeed(Settings, settings),
        Logger.layer([]),
        options.realTime ? Layer.empty : TestClock.layer(),
      ]),
    ),
  );

  const attempt = async (tool: string, args: object = {}, callOptions: CallOptions = {}): Promise<Answer> => {
    await runtime.runPromise(options.realTime ? Effect.void : pass(0));
    const abort = new AbortController();
    current = { ...callOptions, abort };
    callOptions.signal?.addEventListener("abort", () => abort.abort());
    const call = Effect.andThen(Effect.yieldNow, callTool(tool, args)).pipe(
      Effect.provideService(Progress, (done, total) => Effect.sync(() => callOptions.onProgress?.(done, total))),
      Effect.provideService(Confirmation, (send) =>
        Effect.promise(async () => callOptions.ask?.(send) ?? NOBODY_TO_ASK),
      ),
    );
    const exit = await runtime.runPromiseExit(call as Effect.Effect<object, unknown>, { signal: abort.signal });
    current = {};
    if (abort.signal.aborted) return { lost: true };
    if (Exit.isSuccess(exit)) return { result: exit.value };
    if (Cause.hasDies(exit.cause)) throw Cause.squash(exit.cause);
    return { error: Cause.squash(exit.cause) };
  };

  return {
    attempt,
    isDead: () => isDead,
    wait: (millis: number) => runtime.runPromise(pass(millis)),
    stop: () => runtime.dispose(),
    /** The result of a call that must succeed. */
    call: async (...call: Parameters<typeof attempt>) => {
      const { result, error } = await attempt(...call);
      if (result === undefined) throw new Error(`${call[0]} failed: ${error?._tag} ${error?.message}`);
      return result;
    },
    /** The error of a call that must fail. */
    refusal: async (...call: Parameters<typeof attempt>) => {
      const { result, error } = await attempt(...call);
      if (error === undefined) throw new Error(`${call[0]} did not fail: ${JSON.stringify(result)}`);
      return error;
    },
  };
};

export type Server = ReturnType<typeof startServer>;

/** Strikes at the first point of this name. */
export const once = (where: Point, blow: Blow): CallOptions => {
  let isSpent = false;
  return { strike: (point) => (point === where && !isSpent ? ((isSpent = true), blow) : undefined) };
};
