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
import { draftAsMessage, threadOfServerDraft } from "./drafts/DraftAsMessage.ts";

/** For failures that a bridge's method does not declare. */
const unavailable = (cause: { readonly message: string }) => new MailUnavailable({ message: cause.message, cause });

/** A host may run a reading tool on a bridge alone, so the other services are optional here. */
const forCalls = (inner: MailBridgeShape, context: Context.Context<never>): MailBridgeShape => {
  const settings = Option.getOrUndefined(Context.getOption(context, Settings));
  const journal = Option.getOrUndefined(Context.getOption(context, Journal));
  const bounded = boundedBridge(inner, settings?.scriptTimeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS);
  if (settings === undefined || journal === undefined) return bounded;
  const services = Context.make(MailBridge, bounded).pipe(
    Context.add(Settings, settings),
    Context.add(Journal, journal),
  );
  const withDrafts: MailBridgeShape = {
    ...bounded,
    find: (id) =>
      isDraftId(id)
        ? draftAsMessage(id).pipe(Effect.catchTag("JournalUnavailable", unavailable), Effect.provideContext(services))
        : bounded.find(id),
    thread: (anchor, options) =>
      anchor.lastingId === undefined
        ? bounded.thread(anchor, options)
        : threadOfServerDraft(anchor.lastingId, anchor, options).pipe(
            Effect.catchTag(["JournalUnavailable", "InvalidInput", "InvalidMessageId", "MessageNotFound"], unavailable),
            Effect.provideContext(services),
          ),
  };
  return sharingConnections(withDrafts, bounded);
};

export const withCallBridge = <A, E, R>(call: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  Effect.flatMap(Effect.context(), (context) =>
    Option.match(Context.getOption(context, MailBridge), {
      onNone: () => call,
      onSome: (inner) => Effect.provideService(call, MailBridge, forCalls(inner, context)),
    }),
  );
