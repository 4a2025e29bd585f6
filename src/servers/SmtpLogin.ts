/** Opens an encrypted, logged-in SMTP connection. */
import * as Effect from "effect/Effect";
import * as Redacted from "effect/Redacted";
import type * as Scope from "effect/Scope";
import type SMTPConnection from "nodemailer/lib/smtp-connection";
import type { Connection } from "./Connection.ts";
import { Patience, within } from "./Patience.ts";
import { type ServerError, serverFailures } from "./ServerFailure.ts";

export const logInToSmtp = Effect.fn("Servers.logInToSmtp")(function* (
  connection: Connection,
  password: Redacted.Redacted,
): Effect.fn.Return<SMTPConnection, ServerError, Scope.Scope> {
  const { host, port, login, directTls } = connection.smtp;
  const failures = serverFailures(connection, "smtp", password);
  const { default: Client } = yield* Effect.promise(() => import("nodemailer/lib/smtp-connection"));
  const client = yield* Effect.acquireRelease(
    Effect.sync(
      () =>
        new Client({
          host,
          port,
          secure: directTls,
          requireTLS: true,
          // Said outright, so that NODE_TLS_REJECT_UNAUTHORIZED cannot turn it off.
          tls: { rejectUnauthorized: true },
          // The greeting's name ends up in a Received header, where the Mac's own name does not belong.
          name: "[127.0.0.1]",
          socketTimeout: Patience.silenceSeconds * 1000,
          socketCloseTimeout: 0,
        }),
    ),
    (opened) => Effect.sync(() => opened.close()),
  );
  const loggedIn = Effect.callback<SMTPConnection, ServerError>((resume) => {
    const fail = (cause: unknown) => resume(Effect.fail(failures.ofLogin(cause)));
    // The listener stays: an error event that nobody hears would end the process.
    client.on("error", fail);
    client.connect((notConnected) => {
      if (notConnected) return fail(notConnected);
      client.login({ user: login, pass: Redacted.value(password) }, (refusal) =>
        refusal ? fail(refusal) : resume(Effect.succeed(client)),
      );
    });
  });
  return yield* within(loggedIn, Patience.loginSeconds, (fault) => failures.unreachable("log in", fault));
});
