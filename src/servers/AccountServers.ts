/** The IMAP and SMTP servers of one connected account. Nothing is opened until first use. */
import * as Effect from "effect/Effect";
import type * as Redacted from "effect/Redacted";
import type * as Scope from "effect/Scope";
import * as Semaphore from "effect/Semaphore";
import type SMTPConnection from "nodemailer/lib/smtp-connection";
import type { PermissionDenied } from "../domain/Errors.ts";
import type { Account } from "../domain/Mail.ts";
import type { Connection } from "./Connection.ts";
import { hostAndPort } from "./Endpoint.ts";
import { logInToImap } from "./ImapLogin.ts";
import { makeImapPool } from "./ImapPool.ts";
import { type ImapSession, makeImapSession } from "./ImapSession.ts";
import { type ServerError, serverFailures } from "./ServerFailure.ts";
import { logInToSmtp } from "./SmtpLogin.ts";

export interface AccountServers {
  /** Mail's account, with the full name and aliases that were noted when it was connected. */
  readonly account: Account;
  /** Lends a logged-in connection. After one has broken, the next call gets another. */
  readonly imap: <A, E, R>(
    use: (session: ImapSession) => Effect.Effect<A, E, R>,
  ) => Effect.Effect<A, E | ServerError, R>;
  /** A new, logged-in connection that is closed with the scope. After a failure, nothing was sent. */
  readonly smtp: Effect.Effect<SMTPConnection, ServerError, Scope.Scope>;
  /** For what that connection throws later. `what` completes "refused to…". */
  readonly smtpFailure: (what: string, cause: unknown) => ServerError;
  /** With its port. */
  readonly smtpHost: string;
}

export type ServerAccess = Omit<AccountServers, "account">;

export const makeServerAccess = Effect.fnUntraced(function* (
  connection: Connection,
  readPassword: Effect.Effect<Redacted.Redacted, PermissionDenied>,
  timeoutSeconds: number,
): Effect.fn.Return<ServerAccess, never, Scope.Scope> {
  // Read once, since each reading may show a dialog, and again after a server has refused it.
  const reading = yield* Semaphore.make(1);
  let known: Redacted.Redacted | undefined;
  const password = reading.withPermits(1)(
    Effect.suspend(() => (known ? Effect.succeed(known) : Effect.map(readPassword, (read) => (known = read)))),
  );
  const withPassword = <A, R>(logIn: (secret: Redacted.Redacted) => Effect.Effect<A, ServerError, R>) =>
    Effect.tapError(Effect.flatMap(password, logIn), ({ reason }) =>
      Effect.sync(() => (known = reason === "server_login" ? undefined : known)),
    );

  const imap = yield* makeImapPool(
    withPassword((secret) =>
      Effect.map(logInToImap(connection, secret), (client) => ({
        client,
        session: makeImapSession(client, serverFailures(connection, "imap", secret), timeoutSeconds),
      })),
    ),
  );

  return {
    imap,
    smtp: withPassword((secret) => logInToSmtp(connection, secret)),
    smtpFailure: (what, cause) => serverFailures(connection, "smtp", known).ofCommand(what, cause),
    smtpHost: hostAndPort(connection.smtp),
  };
});
