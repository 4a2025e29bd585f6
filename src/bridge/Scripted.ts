/** The half of the bridge that runs scripts, in one module so that it can be loaded when first needed. */
import * as Effect from "effect/Effect";
import * as Changing from "./routes/mail/Changing.ts";
import type { MailReading } from "./MailBridge.ts";
import { makeRunningMail } from "./reading/overview/RunningMail.ts";
import { scriptViews } from "./reading/overview/ScriptViews.ts";
import * as ScriptReader from "./reading/scripts/ScriptReader.ts";

export const make = Effect.fnUntraced(function* (reading: MailReading) {
  const reader = yield* ScriptReader.make;
  return {
    reader,
    overview: scriptViews(reader),
    running: yield* makeRunningMail(reading, reader),
    changing: yield* Changing.make(reading),
  };
});

export type Scripted = Effect.Success<ReturnType<typeof make>>;
