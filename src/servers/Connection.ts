/** One connected account: an entry of `servers.json`, checked. */
import * as Result from "effect/Result";
import type { ServerAccount } from "../domain/Settings.ts";
import { type Endpoint, parseEndpoint, type Protocol } from "./Endpoint.ts";

export interface Connection {
  /** The name, address or id of Mail's account. */
  readonly account: string;
  readonly imap: Endpoint;
  readonly smtp: Endpoint;
  readonly passwordCommand: ReadonlyArray<string> | undefined;
  readonly fullName: string;
  readonly aliases: ReadonlyArray<string>;
}

export const parseConnection = (entry: ServerAccount): Result.Result<Connection, string> => {
  const account = entry.account.trim();
  const endpoint = (protocol: Protocol) =>
    Result.mapError(
      parseEndpoint(protocol, entry[protocol], account.includes("@") ? account : ""),
      (fault) => `the "${protocol}" of ${account} ${fault}`,
    );
  if (entry.password_command?.length === 0) return Result.fail(`the "password_command" of ${account} is empty`);
  return Result.map(Result.all({ imap: endpoint("imap"), smtp: endpoint("smtp") }), (endpoints) => ({
    account,
    ...endpoints,
    passwordCommand: entry.password_command,
    fullName: (entry.full_name ?? "").replace(/[\s\p{Cc}]+/gu, " ").trim(),
    aliases: (entry.aliases ?? []).flatMap((alias) => alias.trim() || []),
  }));
};
