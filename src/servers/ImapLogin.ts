/** Opens an encrypted, logged-in IMAP connection. */
import * as Effect from "effect/Effect";
import * as Redacted from "effect/Redacted";
import type { IdInfoObject, ImapFlow } from "imapflow";
import { VERSION } from "../domain/Product.ts";
import type { Connection } from "./Connection.ts";
import { Patience, within } from "./Patience.ts";
import { type ServerError, serverFailures } from "./ServerFailure.ts";

declare module "imapflow" {
  interface ImapFlow {
    /** How imapflow sends its own commands. Its types leave it out, so a test holds it in place. */
    run(command: "ID", client: IdInfoObject): Promise<unknown>;
  }
}

/** The caller closes the client. */
export const logInToImap = Effect.fn("Servers.logInToImap")(function* (
  connection: Connection,
  password: Redacted.Redacted,
): Effect.fn.Return<ImapFlow, ServerError> {
  const { host, port, login, directTls } = connection.imap;
  const failures = serverFailures(connection, "imap", password);
  const { ImapFlow: Client } = yield* Effect.promise(() => import("imapflow"));
  const client = new Client({
    host,
    port,
    secure: directTls,
    doSTARTTLS: !directTls,
    // Said outright, so that NODE_TLS_REJECT_UNAUTHORIZED cannot turn it off.
    tls: { rejectUnauthorized: true },
    auth: { user: login, pass: Redacted.value(password) },
    clientInfo: { name: "apple-mail-mcp", version: VERSION },
    // The default logger writes to stdout, which carries the protocol.
    logger: false,
    disableAutoIdle: true,
    disableAutoEnable: true,
    disableCompression: true,
    socketTimeout: Patience.silenceSeconds * 1000,
  });
  // A command in flight fails by itself. An error event that nobody hears would end the process.
  client.on("error", () => client.close());
  const loggedIn = Effect.tryPromise({
    try: async () => {
      await client.connect();
      // 163 and 126 open no mailbox until an ID follows the login, and imapflow repeats its own only to some servers.
      await client.run("ID", client.clientInfo);
      if (!client.usable) throw new Error("the connection was closed");
      return client;
    },
    catch: failures.ofLogin,
  });
  return yield* within(loggedIn, Patience.loginSeconds, (fault) => failures.unreachable("log in", fault)).pipe(
    Effect.onError(() => Effect.sync(() => client.close())),
  );
});
