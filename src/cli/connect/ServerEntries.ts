/** What `connect` and `disconnect` share: the servers file, and the Keychain item behind an entry. */
import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import { resolveAccount } from "../../domain/Names.ts";
import { type ServerAccount, Settings } from "../../domain/Settings.ts";
import { parseConnection } from "../../servers/Connection.ts";
import { keychainItem } from "../../servers/Keychain.ts";
import { serversSource } from "../../servers/MailServers.ts";

export const refusal = (message: string) => new InvalidInput({ message });

export const serversPath = Effect.flatMap(Settings, (settings) => {
  const source = serversSource(settings);
  return typeof source === "string"
    ? Effect.succeed(source)
    : Effect.fail(refusal("The sample mailbox and a copy of a library have no connected accounts."));
});

export const findMailsAccount = Effect.fnUntraced(function* (name: string) {
  const { accounts } = yield* (yield* MailBridge).directory;
  const account = yield* Effect.mapError(resolveAccount(accounts, name), ({ message, candidates }) =>
    refusal([`${message} Name one of these by its address:`, ...candidates].join("\n  ")),
  );
  return { account, accounts };
});

/** Removes the passwords of the entries that go, but for any that a remaining entry uses. */
export const removePasswords = Effect.fnUntraced(function* (
  going: ReadonlyArray<ServerAccount>,
  remaining: ReadonlyArray<ServerAccount>,
) {
  const settings = yield* Settings;
  const itemsOf = (entries: ReadonlyArray<ServerAccount>) =>
    entries.flatMap((entry) => {
      const connection = Result.getOrUndefined(parseConnection(entry));
      return connection === undefined || connection.passwordCommand ? [] : keychainItem(settings, connection.imap);
    });
  const kept = new Set(itemsOf(remaining).map(({ label }) => label));
  for (const { label, remove } of itemsOf(going)) {
    if (kept.has(label)) continue;
    yield* Effect.mapError(remove, ({ fault }) =>
      refusal(
        `The servers file is updated, but an unused password is still in the Keychain: ${fault}. Remove ${label} in Keychain Access.`,
      ),
    );
  }
});
