/** Everything that changes or sends mail, through scripts. The bridge adds the check of the permit. */
import * as Effect from "effect/Effect";
import type { ScriptRunner } from "../../../automation/ScriptRunner.ts";
import type { Settings } from "../../../domain/Settings.ts";
import type { MailStore } from "../../../store/MailStore.ts";
import type { MailChanging, MailReading } from "../../MailBridge.ts";
import type { Permit } from "../../Permit.ts";
import * as Composing from "./composing/Composing.ts";
import * as Filing from "./filing/MailFiler.ts";

type WithoutPermit<Member> = Member extends (permit: Permit, ...rest: infer Rest) => infer Result
  ? (...rest: Rest) => Result
  : Member;

export type Changing = {
  readonly [Name in Exclude<keyof MailChanging, "exclusively">]-?: WithoutPermit<NonNullable<MailChanging[Name]>>;
};

export const make = Effect.fnUntraced(function* (
  reading: Pick<MailReading, "directory" | "read" | "stageAttachment">,
): Effect.fn.Return<Changing, never, ScriptRunner | Settings | MailStore> {
  return {
    ...(yield* Filing.make(reading)),
    ...(yield* Composing.make(reading)),
  };
});
