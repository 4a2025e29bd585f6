/** Chooses the route for each account: its own servers if it is connected, and otherwise Mail. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import type { Outcome } from "../../domain/Changes.ts";
import type { AccessError } from "../../domain/Errors.ts";
import { groupBy } from "../../domain/Groups.ts";
import type { Account, MessageRef } from "../../domain/Mail.ts";
import type { MailBridgeShape } from "../MailBridge.ts";
import type { Permit } from "../Permit.ts";
import { fromBridge } from "./FromBridge.ts";
import type { ConnectedAccounts, Filer, Finding, OpenMove, Route } from "./Routes.ts";

// Keyed by the very object, so that a host's wrapper or copy of a bridge has no servers and is never bypassed.
const connectedBehind = new WeakMap<MailBridgeShape, ConnectedAccounts>();

export const withConnectedAccounts = (bridge: MailBridgeShape, connected: ConnectedAccounts): MailBridgeShape => {
  connectedBehind.set(bridge, connected);
  return bridge;
};

/** For a wrapper of ours, which only adds limits. */
export const sharingConnections = (wrapper: MailBridgeShape, inner: MailBridgeShape): MailBridgeShape => {
  const connected = connectedBehind.get(inner);
  return connected === undefined ? wrapper : withConnectedAccounts(wrapper, connected);
};

export const routesOf = (bridge: MailBridgeShape, permit: Permit) => {
  const mail = fromBridge(bridge, permit);
  const connected = connectedBehind.get(bridge);

  /** Without an account, Mail chooses one. */
  const forAccount = (account: Account | undefined): Effect.Effect<Route, AccessError> =>
    account === undefined || connected === undefined
      ? Effect.succeed(mail)
      : Effect.map(connected.routeFor(account, mail), (route) => route ?? mail);

  /** A batch can span accounts, and each route gets its share at once. */
  const sharesOf = Effect.fnUntraced(function* <A>(all: ReadonlyArray<A>, messageOf: (one: A) => MessageRef) {
    const routes = new Map<string, Route>();
    for (const { account } of all.map((one) => messageOf(one).mailbox)) {
      if (!routes.has(account.id)) routes.set(account.id, yield* forAccount(account));
    }
    return groupBy(all, (one) => routes.get(messageOf(one).mailbox.account.id) ?? mail);
  });

  /** A share that is not finished stops the rest. */
  const change: Filer["change"] = Effect.fnUntraced(function* (wanted, messages, budgetMillis) {
    const shares = yield* sharesOf(messages, (message) => message);
    const deadline = (yield* Clock.currentTimeMillis) + budgetMillis;
    const outcomes = new Map<MessageRef, Outcome | undefined>();
    let timeLeft = budgetMillis;
    for (const [{ filer }, share] of shares) {
      const results = yield* filer.change(wanted, share, timeLeft);
      for (const [index, message] of share.entries()) outcomes.set(message, results[index]);
      timeLeft = deadline - (yield* Clock.currentTimeMillis);
      if (timeLeft <= 0 || results.some(({ _tag }) => _tag === "NotAttempted")) break;
    }
    return messages.map((message): Outcome => outcomes.get(message) ?? { _tag: "NotAttempted", message });
  });

  const recall: Filer["recall"] = Effect.fnUntraced(function* (wanted, moves, options) {
    const findings = new Map<OpenMove, Finding | undefined>();
    for (const [{ filer }, share] of yield* sharesOf(moves, ({ message }) => message)) {
      const results = yield* filer.recall(wanted, share, options);
      for (const [index, move] of share.entries()) findings.set(move, results[index]);
    }
    return moves.map((move): Finding => findings.get(move) ?? { _tag: "Unseen" });
  });

  const filer: Filer = {
    change,
    recall,
    createMailbox: (account, path) =>
      Effect.flatMap(forAccount(account), (route) => route.filer.createMailbox(account, path)),
  };
  return { forAccount, filer, connectedIdentities: connected?.identities ?? Effect.undefined };
};
