/** Chooses the route for each account: its own servers if it is connected, and otherwise Mail. */
import * as Effect from "effect/Effect";
import type { AccessError } from "../../domain/Errors.ts";
import type { Account, MessageRef } from "../../domain/Mail.ts";
import type { MailBridgeShape } from "../MailBridge.ts";
import type { Permit } from "../Permit.ts";
import { fromBridge } from "./FromBridge.ts";
import type { ConnectedAccounts, Filer, Route } from "./Routes.ts";
import { sharedOut } from "./SharedOut.ts";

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

  /** A batch can span accounts. */
  const filersFor = Effect.fnUntraced(function* (messages: ReadonlyArray<MessageRef>) {
    const filers = new Map<string, Filer>();
    for (const { account } of messages.map(({ mailbox }) => mailbox)) {
      if (!filers.has(account.id)) filers.set(account.id, (yield* forAccount(account)).filer);
    }
    return ({ mailbox }: MessageRef) => filers.get(mailbox.account.id) ?? mail.filer;
  });

  const filer: Filer = {
    ...sharedOut((_, messages) => filersFor(messages)),
    createMailbox: (account, path) =>
      Effect.flatMap(forAccount(account), (route) => route.filer.createMailbox(account, path)),
  };
  return { forAccount, filer, connectedIdentities: connected?.identities ?? Effect.undefined };
};
