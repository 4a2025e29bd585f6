/** One reading of the servers file: each connection, and the way to its servers. */
import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import type * as Scope from "effect/Scope";
import type { MailUnavailable } from "../domain/Errors.ts";
import type { ServerAccount, SettingsValues } from "../domain/Settings.ts";
import { makeServerAccess, type ServerAccess } from "./AccountServers.ts";
import { type Connection, parseConnection } from "./Connection.ts";
import { readPassword } from "./Password.ts";
import { checkEntries, readServersFile, unusableServers } from "./ServersFile.ts";

export interface ConnectedAccount {
  readonly connection: Connection;
  readonly access: ServerAccess;
}

/** One bad entry fails all: it may be the one that was meant for the account in hand. */
export const loadConnectedAccounts = Effect.fnUntraced(function* (
  settings: SettingsValues,
  source: string | ReadonlyArray<ServerAccount>,
): Effect.fn.Return<ReadonlyArray<ConnectedAccount>, MailUnavailable, Scope.Scope> {
  const where = typeof source === "string" ? source : "The setting servers";
  const entries = yield* typeof source === "string" ? readServersFile(source) : checkEntries(where, source);
  const connections = Result.all(entries.map(parseConnection));
  if (Result.isFailure(connections)) {
    return yield* unusableServers(where, connections.failure);
  }
  return yield* Effect.forEach(connections.success, (connection) =>
    Effect.map(
      makeServerAccess(connection, readPassword(settings, connection), settings.scriptTimeoutSeconds),
      (access) => ({ connection, access }),
    ),
  );
});
