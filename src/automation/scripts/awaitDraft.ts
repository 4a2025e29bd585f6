/** Goes on waiting for a save that `compose` had no time to see through. */
import { type AwaitedSave, awaitSave } from "./composing/AwaitedSave.ts";
import type { Limited } from "./lib/Protocol.ts";
import { entry } from "./lib/Session.ts";

export const run = entry(({ limitMillis, ...awaited }: AwaitedSave & Limited, session) =>
  awaitSave(session, awaited, limitMillis),
);
