/** The bridge's lock, for callers that cannot wait as long as the bridge would. */
import * as Effect from "effect/Effect";
import { enteringWithin } from "../bridge/Deadlines.ts";
import { MailBridge } from "../bridge/MailBridge.ts";

/** Runs the work exclusively, or gives undefined if the lock is not free in time. Work that has begun is never cut. */
export const exclusivelyWithin = <A, E, R>(millis: number, work: Effect.Effect<A, E, R>) =>
  MailBridge.use((bridge) =>
    enteringWithin((onEntry) => bridge.exclusively(Effect.andThen(onEntry, work)), millis, Effect.undefined),
  );
