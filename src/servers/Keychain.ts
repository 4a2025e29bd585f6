/** Passwords in the login Keychain, through Apple's `security` program. */
import * as Effect from "effect/Effect";
import * as Redacted from "effect/Redacted";
import type { SettingsValues } from "../domain/Settings.ts";
import type { Endpoint } from "./Endpoint.ts";
import { type ProgramFailure, runSecretProgram } from "./SecretProgram.ts";

const SERVICE = "apple-mail-mcp";
const NOT_FOUND = 44;

/** `security` prints any other text as hex, which cannot be told from a password that looks like hex. */
const PRINTABLE = /^[ -~]*$/;
const ENCODED = "utf8-base64:";

const toStored = (password: string) =>
  PRINTABLE.test(password) && !password.startsWith(ENCODED)
    ? password
    : ENCODED + Buffer.from(password).toString("base64");

const fromStored = (stored: string) =>
  stored.startsWith(ENCODED) ? Buffer.from(stored.slice(ENCODED.length), "base64").toString() : stored;

/** The item for one login at one IMAP server. */
export const keychainItem = ({ keychain = "/usr/bin/security" }: SettingsValues, { login, host }: Endpoint) => {
  const account = `${encodeURIComponent(login)}@${encodeURIComponent(host)}`;
  const name = ["-s", SERVICE, "-a", account];
  const unlessAbsent = (...command: ReadonlyArray<string>) =>
    Effect.catchIf(
      runSecretProgram([keychain, ...command]),
      ({ exitCode }) => exitCode === NOT_FOUND,
      () => Effect.undefined,
    );

  const read: Effect.Effect<Redacted.Redacted | undefined, ProgramFailure> = Effect.map(
    unlessAbsent("find-generic-password", ...name, "-w"),
    (stored) => (stored === undefined ? undefined : Redacted.make(fromStored(stored))),
  );

  /** With `-i` the command is read from standard input, where no other process sees it. */
  const write = Effect.fnUntraced(function* (password: Redacted.Redacted): Effect.fn.Return<void, ProgramFailure> {
    const hex = Buffer.from(toStored(Redacted.value(password))).toString("hex");
    const command = `add-generic-password -U ${[...name, "-X", hex].map((word) => `"${word}"`).join(" ")}\n`;
    yield* runSecretProgram([keychain, "-i"], command);
    const stored = yield* read;
    if (stored === undefined || Redacted.value(stored) !== Redacted.value(password)) {
      return yield* Effect.fail({ fault: "the Keychain did not keep it; it may be locked" });
    }
  });

  const remove = Effect.asVoid(unlessAbsent("delete-generic-password", ...name));

  return { label: `${SERVICE} (${account})`, read, write, remove };
};
