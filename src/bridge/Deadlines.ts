/** Limits on Effect's Clock around every call to a bridge or a route, so that a host's own cannot hang a tool either. */
import * as Effect from "effect/Effect";
import {
  type AccessError,
  describeCause,
  MailUnavailable,
  ScriptTimeout,
  SendStatusUnknown,
} from "../domain/Errors.ts";
import type { BridgeStatus } from "../domain/Status.ts";
import { ACCESS_ERRORS, notSent } from "../domain/Consequence.ts";
import type { MailBridgeShape } from "./MailBridge.ts";
import { orEmptyPreviews } from "./OptionalPreviews.ts";
import { sharingConnections } from "./routes/RouteChoice.ts";
import type { Filer, RouteName, Sender, Staged } from "./routes/Routes.ts";

/** Anything but the send itself takes several scripts or commands, each under a timeout of its own. */
const TIMEOUTS_IN_A_STEP = 3;
/** The live bridge gives up on its lock sooner, with the cause. */
const LOCK_SECONDS = 60;

const SUBJECT = { mail: "Mail", server: "The mail server" } as const;
const DRAFT_LEFT = "Nothing was sent, but a draft may be left.";

const busy = Effect.failSync(
  () => new MailUnavailable({ message: `Mail was busy for ${LOCK_SECONDS} seconds, so nothing was started.` }),
);

const failUnsent = (error: AccessError) => Effect.fail(notSent(error));

const timedOut = (route: RouteName, message: string, mayHaveChanged: boolean) =>
  route === "mail"
    ? new ScriptTimeout({ message, mayHaveChanged })
    : new MailUnavailable({ reason: "server_unreachable", message });

const within = (seconds: number, route: RouteName, consequence = "", mayHaveChanged = false) =>
  Effect.timeoutOrElse({
    duration: seconds * 1000,
    orElse: () => {
      const hint = route === "mail" ? "A permission prompt or a dialog may be waiting in Mail. " : "";
      const message = `${SUBJECT[route]} did not finish within ${seconds} seconds. ${hint}${consequence}`.trim();
      return Effect.fail(timedOut(route, message, mayHaveChanged));
    },
  });

/** Limits only the wait to get in: work that has begun is never cut. */
export const enteringWithin = <A, E, R, B, E2>(
  enter: (onEntry: Effect.Effect<void>) => Effect.Effect<A, E, R>,
  millis: number,
  orElse: Effect.Effect<B, E2>,
): Effect.Effect<A | B, E | E2, R> =>
  Effect.suspend(() => {
    let entered = false;
    const giveUp = Effect.flatMap(Effect.sleep(millis), () => (entered ? Effect.never : orElse));
    return Effect.raceFirst(enter(Effect.sync(() => void (entered = true))), giveUp);
  });

const unknownStatus = ({ message: detail }: AccessError): Effect.Effect<BridgeStatus> =>
  Effect.succeed({
    store: { state: "unreadable", detail },
    automation: { state: "unknown", detail },
    index: { state: "unavailable", indexed: 0, total: 0, detail },
  });

/** Optional members are named too, so that a new one cannot be forgotten here. */
type EveryMember = { readonly [Name in keyof Required<MailBridgeShape>]: MailBridgeShape[Name] };

/** What only a route calls is limited with the route, which knows what a timeout means there. */
export const boundedBridge = (bridge: MailBridgeShape, timeoutSeconds: number): MailBridgeShape => {
  const limited = within(TIMEOUTS_IN_A_STEP * timeoutSeconds, "mail");
  const stageMessage = bridge.stageMessage?.bind(bridge);
  const fetchMail = bridge.fetchMail?.bind(bridge);
  const signature = bridge.signature?.bind(bridge);
  const bounded: EveryMember = {
    directory: limited(Effect.suspend(() => bridge.directory)),
    directoryFromMail: limited(Effect.suspend(() => bridge.directoryFromMail)),
    outbox: limited(Effect.suspend(() => bridge.outbox)),
    status: Effect.catch(limited(Effect.suspend(() => bridge.status)), unknownStatus),
    recheck: Effect.catch(limited(Effect.suspend(() => bridge.recheck)), unknownStatus),
    search: (...args) => limited(bridge.search(...args)),
    overview: (...args) => limited(bridge.overview(...args)),
    find: (...args) => limited(bridge.find(...args)),
    thread: (...args) => limited(bridge.thread(...args)),
    headers: (...args) => limited(bridge.headers(...args)),
    read: (...args) => limited(bridge.read(...args)),
    stageAttachment: (...args) => limited(bridge.stageAttachment(...args)),
    stageMessage: stageMessage && ((message) => limited(stageMessage(message))),
    previews: (messages, ...rest) => bridge.previews(messages, ...rest).pipe(limited, orEmptyPreviews(messages)),
    exclusively: (work) =>
      enteringWithin((onEntry) => bridge.exclusively(Effect.andThen(onEntry, work)), LOCK_SECONDS * 1000, busy),
    change: (...args) => bridge.change(...args),
    createMailbox: (...args) => bridge.createMailbox(...args),
    prepare: (...args) => bridge.prepare(...args),
    send: (...args) => bridge.send(...args),
    keepDraft: (...args) => bridge.keepDraft(...args),
    discard: (...args) => bridge.discard(...args),
    awaitRebounds: bridge.awaitRebounds,
    signature:
      signature &&
      ((account) =>
        Effect.catch(limited(signature(account)), ({ message }) =>
          Effect.succeed({ signature: undefined, notes: [`No signature was added. ${message}`] }),
        )),
    selection: bridge.selection && limited(bridge.selection),
    fetchMail: fetchMail && ((accounts) => limited(fetchMail(accounts))),
    changeStamp: bridge.changeStamp && limited(bridge.changeStamp),
    holdDraft: bridge.holdDraft?.bind(bridge),
  };
  return sharingConnections(bounded, bridge);
};

export const boundedFiler = (filer: Filer, timeoutSeconds: number): Filer => {
  const seconds = TIMEOUTS_IN_A_STEP * timeoutSeconds;
  return {
    change: (change, messages, budgetMillis) =>
      filer
        .change(change, messages, budgetMillis)
        .pipe(within(seconds + Math.ceil(budgetMillis / 1000), "mail", "The change may have happened.", true)),
    recall: (...args) => within(seconds, "mail")(filer.recall(...args)),
    createMailbox: (account, path) =>
      filer.createMailbox(account, path).pipe(within(seconds, "mail", "The mailbox may have been created.", true)),
  };
};

export const boundedSender = (sender: Sender, timeoutSeconds: number): Sender => {
  const { route, evidence } = sender;
  const seconds = TIMEOUTS_IN_A_STEP * timeoutSeconds;
  const limited = within(seconds, route);
  const writing = within(seconds, route, DRAFT_LEFT);
  const silence = `${SUBJECT[route]} did not answer within ${timeoutSeconds} seconds`;
  const unknown = (cause: string) =>
    Effect.fail(new SendStatusUnknown({ message: `${cause}, so the message may or may not have been sent.` }));

  const boundedStaged = (staged: Staged): Staged => ({
    ...staged,
    send: staged.send.pipe(
      Effect.timeoutOrElse({
        duration: timeoutSeconds * 1000,
        orElse: (): Effect.Effect<never, AccessError | SendStatusUnknown> =>
          staged.callOff() ? failUnsent(timedOut(route, `${silence}.`, false)) : unknown(silence),
      }),
      Effect.catchDefect((defect) => unknown(`Sending broke off (${describeCause(defect)})`)),
    ),
    keep: (options) => staged.keep(options).pipe(Effect.catchTag(ACCESS_ERRORS, failUnsent), writing),
    discard: limited(staged.discard),
  });
  const staging = (stage: ReturnType<Sender["stage"]>) =>
    stage.pipe(Effect.catchTag(ACCESS_ERRORS, failUnsent), writing, Effect.map(boundedStaged));

  return {
    route,
    identities: limited(sender.identities),
    stage: (composition) => staging(sender.stage(composition)),
    drafts: (account) => limited(sender.drafts(account)),
    openDraft: (draft, origin) =>
      Effect.map(limited(sender.openDraft(draft, origin)), ({ stageFile, ...open }) => ({
        ...open,
        ...(stageFile && { stageFile: (file) => limited(stageFile(file)) }),
        stage: (revision) => staging(open.stage(revision)),
        remove: within(seconds, route, "", true)(open.remove),
      })),
    evidence: { sentSince: (millis) => limited(evidence.sentSince(millis)), waiting: limited(evidence.waiting) },
  };
};
