/** What the scripts that file mail share with those that write it. */
import * as Schema from "effect/Schema";
import type { SettingsValues } from "../../../domain/Settings.ts";

/** By when a script must stop watching Mail, if its answer is to get out before it is killed. */
export const answerLimitMillis = ({ scriptTimeoutSeconds }: SettingsValues): number =>
  scriptTimeoutSeconds * 1000 - 2000;

export const identity = {
  number: Schema.Int,
  headerId: Schema.String,
  subject: Schema.String,
  receivedAt: Schema.Int,
  from: Schema.String,
};
