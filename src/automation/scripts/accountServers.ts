/** One account's servers, name and addresses, as Mail's settings have them. Passwords cannot be read. */
import type { JxaServer } from "./lib/Jxa.ts";
import { findAccount } from "./lib/Mailboxes.ts";
import { attempt, entry } from "./lib/Session.ts";

/** An Exchange account has none of these properties. */
const describe = (server: JxaServer | null | undefined) => ({
  host: attempt(() => server?.serverName()) ?? "",
  port: attempt(() => server?.port()) ?? 0,
  login: attempt(() => server?.userName()) ?? "",
});

export const run = entry((accountId: string, session) => {
  const account = findAccount(session, accountId)?.account;
  if (account === undefined) return null;
  return {
    isPop: attempt(() => account.accountType()) === "pop",
    imap: describe(account),
    smtp: describe(attempt(() => account.deliveryAccount())),
    fullName: attempt(() => account.fullName()) ?? "",
    addresses: attempt(() => account.emailAddresses()) ?? [],
  };
});
