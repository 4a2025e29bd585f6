/** Says which accounts are connected. For a user who has connected none, it loads nothing and opens nothing. */
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Scope from "effect/Scope";
import * as Semaphore from "effect/Semaphore";
import { statSync } from "node:fs";
import { join } from "node:path";
import { addressKey } from "../domain/Address.ts";
import { describeCause, MailUnavailable } from "../domain/Errors.ts";
import type { Account } from "../domain/Mail.ts";
import { answersTo } from "../domain/Names.ts";
import { type ServerAccount, Settings, type SettingsValues } from "../domain/Settings.ts";
import type { AccountServers } from "./AccountServers.ts";
import type { ConnectedAccount } from "./ConnectedAccounts.ts";

export interface MailServers {
  /** As the servers file has them now. */
  readonly connected: Effect.Effect<ReadonlyArray<ConnectedAccount>, MailUnavailable>;
  /** Undefined for an account that is not connected. A file that cannot be used fails, since that is then not known. */
  readonly forAccount: (account: Account) => Effect.Effect<AccountServers | undefined, MailUnavailable>;
}

/** The file's path, or the accounts themselves. A sample or a copy of a library does not reach the user's servers. */
export const serversSource = ({ servers, demo, osascript, stateDir }: SettingsValues) =>
  demo ? [] : (servers ?? (osascript === undefined ? [] : join(stateDir, "servers.json")));

/** Changes whenever the accounts may have. Undefined when there are none. */
const stampOf = (source: string | ReadonlyArray<ServerAccount>): string | undefined => {
  if (typeof source !== "string") return source.length === 0 ? undefined : "given";
  try {
    const file = statSync(source, { throwIfNoEntry: false });
    return file && `${file.ino} ${file.ctimeMs} ${file.size} ${file.mode}`;
  } catch (cause) {
    // Reading the file meets the same failure, and reports it.
    return describeCause(cause);
  }
};

const completed = (account: Account, { connection: { fullName, aliases } }: ConnectedAccount): Account => {
  const known = new Set(account.addresses.map(addressKey));
  return {
    ...account,
    fullName: fullName || account.fullName,
    addresses: [...account.addresses, ...aliases.filter((alias) => !known.has(addressKey(alias)))],
  };
};

export const makeMailServers: Effect.Effect<MailServers, never, Settings | Scope.Scope> = Effect.gen(function* () {
  const settings = yield* Settings;
  const lifetime = yield* Effect.scope;
  const loading = yield* Semaphore.make(1);
  const source = serversSource(settings);
  let loaded: { stamp: string; scope: Scope.Closeable; accounts: ReadonlyArray<ConnectedAccount> } | undefined;

  const current = Effect.gen(function* () {
    const stamp = stampOf(source);
    if (loaded !== undefined && loaded.stamp === stamp) return loaded.accounts;
    if (loaded !== undefined) yield* Scope.close(loaded.scope, Exit.void);
    loaded = undefined;
    if (stamp === undefined) return [];
    const { loadConnectedAccounts } = yield* Effect.promise(() => import("./ConnectedAccounts.ts"));
    const scope = yield* Scope.fork(lifetime);
    const accounts = yield* loadConnectedAccounts(settings, source).pipe(
      Scope.provide(scope),
      Effect.tapError(() => Scope.close(scope, Exit.void)),
    );
    loaded = { stamp, scope, accounts };
    return accounts;
  });
  const connected = loading.withPermits(1)(current);

  const forAccount = Effect.fnUntraced(function* (account: Account) {
    const [only, other] = (yield* connected).filter(({ connection }) => answersTo(account, connection.account));
    if (only !== undefined && other !== undefined) {
      const message = `The servers for ${account.name} are given twice, as ${only.connection.account} and as ${other.connection.account}.`;
      return yield* new MailUnavailable({ reason: "servers_file", message });
    }
    return only && { ...only.access, account: completed(account, only) };
  });

  return { connected, forAccount };
});
