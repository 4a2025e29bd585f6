/** What `save` and `save_as` ask for. */
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { AttachmentRefused } from "../../domain/Errors.ts";
import { Settings } from "../../domain/Settings.ts";
import { prepareToSave } from "../../operations/SaveAttachment.ts";
import { SafetyPolicy } from "../../safety/SafetyPolicy.ts";
import { unlessBlank } from "./Arguments.ts";

/** The function that saves a staged file; undefined when nothing is to be saved. Reading needs no more than a bridge. */
export const saverFor = Effect.fnUntraced(function* (args: { readonly save: boolean; readonly save_as?: string }) {
  const saveAs = unlessBlank(args.save_as);
  if (!args.save && saveAs === undefined) return undefined;
  const services = Option.all([yield* Effect.serviceOption(Settings), yield* Effect.serviceOption(SafetyPolicy)]);
  if (Option.isNone(services)) {
    const message = "No file can be saved, since this host gives no settings or no safety policy.";
    return yield* new AttachmentRefused({ path: saveAs ?? "", message, reason: "no_folder" });
  }
  const [settings, policy] = services.value;
  const provide = <A, E, R>(effect: Effect.Effect<A, E, R>) =>
    effect.pipe(Effect.provideService(Settings, settings), Effect.provideService(SafetyPolicy, policy));
  const save = yield* provide(prepareToSave(saveAs));
  return (ownName: string, staged: string) => provide(save(ownName, staged));
});
