/** The bridge's way to connected accounts. Until an account is connected, nothing more of it is loaded. */
import * as Effect from "effect/Effect";
import * as Scope from "effect/Scope";
import * as Semaphore from "effect/Semaphore";
import type { MessageHeaders } from "../../../domain/Content.ts";
import type { AccessError } from "../../../domain/Errors.ts";
import { groupBy } from "../../../domain/Groups.ts";
import type { Account, Directory, Message } from "../../../domain/Mail.ts";
import { Settings } from "../../../domain/Settings.ts";
import type { AccountServers } from "../../../servers/AccountServers.ts";
import { makeMailServers } from "../../../servers/MailServers.ts";
import { MailStore } from "../../../store/MailStore.ts";
import { defaultFirst } from "../../../store/Preferences.ts";
import type { MailReading } from "../../MailBridge.ts";
import type { ConnectedAccounts } from "../Routes.ts";
import { backfillRounds } from "./backfill/BackfillRounds.ts";
import { reportConnections } from "./ConnectionReport.ts";
import type { ServerAccountRoute } from "./ServerAccountRoute.ts";
import { makeSynchronise } from "./Synchronise.ts";

/** `reading` is a function because the bridge's reading uses this route in turn, for what Mail has not stored. */
export const makeServerRoute = Effect.fnUntraced(function* (reading: () => MailReading) {
  const settings = yield* Settings;
  const store = yield* MailStore;
  const lifetime = yield* Effect.scope;
  const mailServers = yield* makeMailServers;
  const synchronise = yield* makeSynchronise;
  yield* Effect.forkScoped(backfillRounds(mailServers));

  const identities: ConnectedAccounts["identities"] = Effect.gen(function* () {
    if ((yield* mailServers.connected).length === 0) return undefined;
    const { accounts, mailboxes } = yield* reading().directory;
    const completed = new Map<string, Account>();
    for (const account of accounts) {
      const servers = yield* mailServers.forAccount(account);
      if (servers !== undefined) completed.set(account.id, servers.account);
    }
    if (completed.size === 0) return undefined;
    const complete = (account: Account) => completed.get(account.id) ?? account;
    return {
      accounts: yield* defaultFirst(settings.library, accounts.map(complete)),
      mailboxes: mailboxes.map((mailbox) => ({ ...mailbox, account: complete(mailbox.account) })),
    };
  });
  const directory: Effect.Effect<Directory, AccessError> = Effect.flatMap(identities, (known) =>
    known === undefined ? reading().directory : Effect.succeed(known),
  );

  const making = yield* Semaphore.make(1);
  // One for each reading of the servers file and each description of the account, which the store and Mail may differ in.
  const made = new WeakMap<AccountServers["imap"], Map<string, ServerAccountRoute>>();

  const routeOver = Effect.fnUntraced(function* (servers: AccountServers) {
    const [routes, key] = [
      made.get(servers.imap) ?? new Map<string, ServerAccountRoute>(),
      JSON.stringify(servers.account),
    ];
    const known = routes.get(key);
    if (known !== undefined) return known;
    const { make } = yield* Effect.promise(() => import("./ServerAccountRoute.ts"));
    const context = { servers, reading: reading(), synchronise: synchronise(servers.account) };
    const route = yield* make(context, store, directory).pipe(
      Effect.provideService(Settings, settings),
      Scope.provide(lifetime),
    );
    made.set(servers.imap, routes.set(key, route));
    return route;
  }, making.withPermits(1));

  /** Undefined for an account that is not connected. */
  const forAccount = (account: Account) =>
    Effect.flatMap(mailServers.forAccount(account), (servers) =>
      servers === undefined ? Effect.undefined : routeOver(servers),
    );

  const connected: ConnectedAccounts = {
    identities,
    routeFor: (account, mail) => Effect.map(forAccount(account), (found) => found?.route(mail)),
  };

  /** Has an entry for each message of a connected account, and none for the others. */
  const headers = Effect.fnUntraced(function* (messages: ReadonlyArray<Message>) {
    const found = new Map<Message, MessageHeaders | undefined>();
    for (const share of groupBy(messages, ({ mailbox }) => mailbox.account.id).values()) {
      const route = yield* forAccount(share[0].mailbox.account);
      const fetched = route === undefined ? [] : yield* route.reader.headers(share);
      for (const [at, message] of share.slice(0, fetched.length).entries()) found.set(message, fetched[at]);
    }
    return found;
  });

  return {
    connected,
    headers,
    supplierFor: (account: Account) => Effect.map(forAccount(account), (found) => found?.reader.supplier),
    report: (accounts: ReadonlyArray<Account> | undefined, logIn: boolean) =>
      reportConnections(mailServers, accounts, settings.accounts, logIn),
  };
});
