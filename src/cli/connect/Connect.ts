/** The `connect` command. Nothing is stored until both logins have worked. */
import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import { type Account, ON_MY_MAC } from "../../domain/Mail.ts";
import { answersTo } from "../../domain/Names.ts";
import { type ServerAccount, Settings } from "../../domain/Settings.ts";
import { makeServerAccess } from "../../servers/AccountServers.ts";
import { parseConnection } from "../../servers/Connection.ts";
import { endpointUrl, hostAndPort } from "../../servers/Endpoint.ts";
import type { ImapSession } from "../../servers/ImapSession.ts";
import { keychainItem } from "../../servers/Keychain.ts";
import { readPassword } from "../../servers/Password.ts";
import { readServersFile, writeServersFile } from "../../servers/ServersFile.ts";
import { chooseServers, type Overrides } from "./ChooseServers.ts";
import { mailSettingsOf } from "./MailSettings.ts";
import { askPassword } from "./PasswordPrompt.ts";
import { findMailsAccount, refusal, removePasswords, serversPath } from "./ServerEntries.ts";

const SHOW_ALL_MAIL = `Archiving needs All Mail. In Gmail's settings, under Labels, turn on "Show in IMAP" for it.`;

/** An address outlasts removing the account from Mail and adding it again, but two accounts can share one. */
const lastingName = (account: Account, accounts: ReadonlyArray<Account>) =>
  account.addresses.find((address) => accounts.filter((other) => answersTo(other, address)).length === 1) ?? account.id;

const orRefuse = <A>(result: Result.Result<A, string>) => Effect.fromResult(Result.mapError(result, refusal));

/** What will not work on this server, though the rest does. */
const shortcomingsOf = Effect.fnUntraced(function* ({ requireUidPlus, isGmail, rolePath }: ImapSession) {
  const lacksUidPlus = yield* Effect.match(requireUidPlus, {
    onSuccess: () => [],
    onFailure: ({ message }) => [`${message} Saved drafts cannot be changed or sent from here.`],
  });
  const hidesAllMail = isGmail && (yield* rolePath("archive")) === undefined;
  return [...lacksUidPlus, ...(hidesAllMail ? [SHOW_ALL_MAIL] : [])];
});

export const connect = Effect.fnUntraced(function* (name: string, given: Overrides) {
  const settings = yield* Settings;
  const path = yield* serversPath;
  const { account, accounts } = yield* findMailsAccount(name);
  if (account.id === ON_MY_MAC.id) return yield* refusal(`${account.name} has no servers.`);
  const isItsEntry = (entry: ServerAccount) => answersTo(account, entry.account);
  const earlier = (yield* readServersFile(path)).find(isItsEntry);

  const servers = { ...given, imap: given.imap ?? earlier?.imap, smtp: given.smtp ?? earlier?.smtp };
  const mail = yield* mailSettingsOf(account, servers.imap === undefined || servers.smtp === undefined);
  const { imap, smtp, provider } = yield* orRefuse(chooseServers(mail, servers));
  const entry: ServerAccount = {
    ...earlier,
    account: lastingName(account, accounts),
    imap: endpointUrl(imap),
    smtp: endpointUrl(smtp),
    full_name: mail.fullName || earlier?.full_name,
    // The user may have added some by hand.
    aliases: [...new Set([...mail.addresses, ...(earlier?.aliases ?? [])])],
  };
  const connection = yield* orRefuse(parseConnection(entry));
  const usesKeychain = connection.passwordCommand === undefined;

  for (const { protocol, login, directTls, ...server } of [imap, smtp]) {
    yield* Console.error(
      `${protocol.toUpperCase()}: ${login} at ${hostAndPort(server)}, ${directTls ? "TLS" : "STARTTLS"}`,
    );
  }
  if (usesKeychain) yield* Console.error(provider?.advice ?? "If your provider issues app passwords, use one.");
  const password = yield* usesKeychain
    ? askPassword("Password (not shown): ", provider !== undefined)
    : readPassword(settings, connection);

  const access = yield* makeServerAccess(connection, Effect.succeed(password), settings.scriptTimeoutSeconds);
  yield* Effect.mapError(access.prove, ({ message }) => refusal(`${message}\nNothing was changed.`));
  for (const shortcoming of yield* access.imap(shortcomingsOf)) yield* Console.error(shortcoming);

  if (usesKeychain) {
    yield* Effect.mapError(keychainItem(settings, imap).write(password), ({ fault }) =>
      refusal(`Both logins work, but the password could not be stored: ${fault}. Nothing was changed.`),
    );
  }
  // Read again, since the prompt may have been open for a long time.
  const entries = yield* readServersFile(path);
  const updated = [...entries.filter((other) => !isItsEntry(other)), entry];
  yield* writeServersFile(path, updated);
  yield* Effect.catch(removePasswords(entries.filter(isItsEntry), updated), ({ message }) => Console.error(message));
  yield* Console.log(
    `${account.name} is connected: both logins work, and it is listed in ${path}.${usesKeychain ? " The password is in the Keychain." : ""} A running server needs no restart.`,
  );
}, Effect.scoped);
