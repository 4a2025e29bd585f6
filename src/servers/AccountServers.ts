/** The IMAP and SMTP servers of one connected account. Nothing is opened until first use. */
import * as Effect from "effect/Effect";
import type * as Redacted from "effect/Redacted";
import type * as Scope from "effect/Scope";
import * as Semaphore from "effect/Semaphore";
import type SMTPConnection from "nodemailer/lib/smtp-connection";
import type { PermissionDenied } from "../domain/Errors.ts";
import type { Account } from "../domain/Mail.ts";
import type { ConnectionStatus } from "../domain/Status.ts";
import type { Connection } from "./Connection.ts";
import { hostAndPort, type Protocol } from "./Endpoint.ts";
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
  /** How the last logins went. */
  readonly status: () => ConnectionStatus;
}

export interface ServerAccess extends Omit<AccountServers, "account"> {
  /** Reads the password afresh, opens the inbox and logs in to SMTP. It sends and changes nothing. */
  readonly prove: Effect.Effect<void, ServerError>;
}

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

  const lastFailure = new Map<Protocol, ServerError | undefined>();
  const noting = <A, R>(protocol: Protocol, attempt: Effect.Effect<A, ServerError, R>) =>
    attempt.pipe(
      Effect.tap(() => Effect.sync(() => lastFailure.set(protocol, undefined))),
      Effect.tapError((error) =>
        Effect.sync(() => {
          lastFailure.set(protocol, error);
          if (error.reason === "server_login") known = undefined;
        }),
      ),
    );

  const connectImap = Effect.gen(function* () {
    const secret = yield* password;
    const client = yield* logInToImap(connection, secret);
    return { client, session: makeImapSession(client, serverFailures(connection, "imap", secret), timeoutSeconds) };
  });
  const imap = yield* makeImapPool(noting("imap", connectImap));
  const smtp = noting(
    "smtp",
    Effect.flatMap(password, (secret) => logInToSmtp(connection, secret)),
  );

  const prove = Effect.gen(function* () {
    known = undefined;
    lastFailure.clear();
    yield* noting(
      "imap",
      imap(({ open }) => open("INBOX", { readOnly: true })),
    );
    yield* Effect.scoped(smtp);
  });

  const status = (): ConnectionStatus => {
    const named = {
      account: connection.account,
      imap: hostAndPort(connection.imap),
      smtp: hostAndPort(connection.smtp),
    };
    const failure = [...lastFailure.values()].find(Boolean);
    if (failure === undefined) return { ...named, state: lastFailure.size > 0 ? "ready" : "not_tried", detail: null };
    return {
      ...named,
      state: failure.reason === "server_login" ? "login_refused" : "unavailable",
      detail: failure.message,
    };
  };

  return {
    imap,
    smtp,
    smtpFailure: (what, cause) => serverFailures(connection, "smtp", known).ofCommand(what, cause),
    smtpHost: hostAndPort(connection.smtp),
    prove,
    status,
  };
});
