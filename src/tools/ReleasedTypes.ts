/** A host may handle exactly the errors in a tool's type, so one that a newer argument brings must not show without it. */
import type * as Effect from "effect/Effect";
import type { AttachmentRefused, InvalidInput, SafetyPolicyBlock } from "../domain/Errors.ts";
import { mailForwardMessage as forward } from "./catalog/MailForwardMessage.ts";
import { mailGetMessage as getMessage } from "./catalog/MailGetMessage.ts";
import type { Tool } from "./support/Tool.ts";

/** For a tool that raises `Added` only when one of the `Newer` arguments is passed. */
const onlyWith =
  <Newer extends string, Added>() =>
  <Name extends string, Args, Result, E, R>(tool: Tool<Name, Args, Result, E, R>) => {
    type Earlier = Args & { readonly [Argument in Newer]?: never };
    type Released = Effect.Effect<Result, Exclude<E, Added> | InvalidInput, R>;
    function run(args: Earlier): Released;
    function run(args: Args): Effect.Effect<Result, E | InvalidInput, R>;
    // Again, since the last signature is the one that `ReturnType` and inference see.
    function run(args: Earlier): Released;
    function run(args: Args): Effect.Effect<Result, E | Exclude<E, Added> | InvalidInput, R> {
      return tool.call(args);
    }
    return Object.assign(tool, { run });
  };

export const mailForwardMessage = onlyWith<"attachments", AttachmentRefused>()(forward);

export const mailGetMessage = onlyWith<"save" | "save_as", AttachmentRefused | SafetyPolicyBlock>()(getMessage);
