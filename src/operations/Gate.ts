/** The one way to the routes that change and send mail. It opens only when the policy admits the action. */
import * as Effect from "effect/Effect";
import { boundedFiler, boundedSender } from "../bridge/Deadlines.ts";
import { MailBridge } from "../bridge/MailBridge.ts";
// oxlint-disable-next-line no-restricted-imports -- the one place that issues a permit
import { Permit } from "../bridge/Permit.ts";
import { routesOf } from "../bridge/routes/RouteChoice.ts";
import type { Sender } from "../bridge/routes/Routes.ts";
import type { Account } from "../domain/Mail.ts";
import { Settings } from "../domain/Settings.ts";
import { type Action, SafetyPolicy } from "../safety/SafetyPolicy.ts";

const routes = Effect.gen(function* () {
  const { filer, forAccount, connectedIdentities } = routesOf(yield* MailBridge, new Permit());
  const { scriptTimeoutSeconds } = yield* Settings;
  return {
    ...boundedFiler(filer, scriptTimeoutSeconds),
    connectedIdentities,
    senderFor: (account: Account | undefined) =>
      Effect.map(forAccount(account), ({ sender }) => boundedSender(sender, scriptTimeoutSeconds)),
  };
});

export const openGate = Effect.fn("Gate.open")(function* (action: Action) {
  const policy = yield* SafetyPolicy;
  yield* policy.admit(action);
  return { ...(yield* routes), action, reviewChanges: policy.reviewChanges, reviewSend: policy.reviewSend };
});

export type Gate = Effect.Success<ReturnType<typeof openGate>>;

/** The parts of an account's route that only look, which need no policy. */
export const lookAlongRoute = Effect.fnUntraced(function* (account: Account | undefined) {
  const { route, drafts, evidence } = yield* (yield* routes).senderFor(account);
  return { route, drafts, evidence } satisfies Partial<Sender>;
});
