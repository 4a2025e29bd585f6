/** The bridge as a tool call sees it: with a deadline on every call, and finding a draft by its lasting id too. */
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { boundedBridge } from "../bridge/Deadlines.ts";
import { MailBridge, type MailBridgeShape } from "../bridge/MailBridge.ts";
import { sharingConnections } from "../bridge/routes/RouteChoice.ts";
import { MailUnavailable } from "../domain/Errors.ts";
import { DEFAULT_TIMEOUT_SECONDS, Settings } from "../domain/Settings.ts";
import { isDraftId } from "../journal/DraftRecords.ts";
import { Journal } from "../journal/Journal.ts";
import { draftAsMessage } from "./drafts/DraftIds.ts";

/** A host may run a reading tool on a bridge alone, so the other services are optional here. */
const forCalls = (inner: MailBridgeShape, context: Context.Context<never>): MailBridgeShape => {
  const settings = Option.getOrUndefined(Context.getOption(context, Settings));
  const journal = Option.getOrUndefined(Context.getOption(context, Journal));
  const bounded = boundedBridge(inner, settings?.scriptTimeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS);
  if (settings === undefined || journal === undefined) return bounded;
  const findDraft = (id: string) =>
    draftAsMessage(id).pipe(
      Effect.catchTag("JournalUnavailable", (cause) => new MailUnavailable({ message: cause.message, cause })),
      Effect.provideService(MailBridge, bounded),
      Effect.provideService(Settings, settings),
      Effect.provideService(Journal, journal),
    );
  return sharingConnections({ ...bounded, find: (id) => (isDraftId(id) ? findDraft(id) : bounded.find(id)) }, bounded);
};

export const withCallBridge = <A, E, R>(call: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  Effect.flatMap(Effect.context(), (context) =>
    Option.match(Context.getOption(context, MailBridge), {
      onNone: () => call,
      onSome: (inner) => Effect.provideService(call, MailBridge, forCalls(inner, context)),
    }),
  );
