/** The password of a connected account: from its `password_command`, or else the Keychain. */
import * as Effect from "effect/Effect";
import * as Redacted from "effect/Redacted";
import { PermissionDenied } from "../domain/Errors.ts";
import type { SettingsValues } from "../domain/Settings.ts";
import type { Connection } from "./Connection.ts";
import { keychainItem } from "./Keychain.ts";
import { runSecretProgram } from "./SecretProgram.ts";
import { loginFix } from "./ServerFailure.ts";

export const readPassword = (
  settings: SettingsValues,
  connection: Connection,
): Effect.Effect<Redacted.Redacted, PermissionDenied> => {
  const { account, imap, passwordCommand } = connection;
  const missing = (fault: string) =>
    new PermissionDenied({
      permission: "automation",
      reason: "server_login",
      message: `There is no password for ${account} at ${imap.host}: ${fault}. ${loginFix(connection)}`,
    });
  const found =
    passwordCommand === undefined
      ? keychainItem(settings, imap).read
      : Effect.map(runSecretProgram(passwordCommand), (line) => (line === "" ? undefined : Redacted.make(line)));
  return Effect.matchEffect(found, {
    onFailure: ({ fault }) => Effect.fail(missing(fault)),
    onSuccess: (password) =>
      password === undefined
        ? Effect.fail(missing(passwordCommand === undefined ? "the Keychain has none" : "its command printed nothing"))
        : Effect.succeed(password),
  });
};
