/** The whole product in this process, on the in-process simulator: the same calls as a server takes, far cheaper. */
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as ManagedRuntime from "effect/ManagedRuntime";
import * as References from "effect/References";
import * as Result from "effect/Result";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { type GivenSettings, withDefaults } from "../../src/domain/Settings.ts";
import { answer } from "../../src/mcp/Answer.ts";
import { servicesLayer } from "../../src/Services.ts";
import * as InProcessMail from "./InProcessMail.ts";
import { sampleLibrary } from "./SampleLibrary.ts";
import { callerOf } from "./Server.ts";

export const instanceLayer = (library: string, given: GivenSettings = {}, osascript = InProcessMail.layer) =>
  servicesLayer(withDefaults(library, { library, stateDir: join(library, "state"), ...given }), osascript).pipe(
    Layer.provideMerge(Layer.succeed(References.MinimumLogLevel, "Error")),
  );

/** Starts an instance that stops with the current test. */
export const startInstance = (library: string, given: GivenSettings = {}) => {
  const runtime = ManagedRuntime.make(instanceLayer(library, given));
  onTestFinished(() => runtime.dispose());
  const caller = callerOf((tool, args) =>
    runtime.runPromise(
      Effect.map(answer(tool, args), (result) => ({ failed: Result.isFailure(result), json: Result.merge(result) })),
    ),
  );
  return { ...caller, runtime };
};

/** An instance without an index, on a sample mailbox of its own. */
export const startOnSample = (given: GivenSettings = {}) => {
  const library = sampleLibrary();
  return { library, ...startInstance(library, { index: false, ...given }) };
};
