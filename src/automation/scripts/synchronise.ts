/** Asks Mail to catch up with one account's server. Mail gives no sign of when it has. False when it is not running. */
import { spelledByMail } from "./lib/Mailboxes.ts";
import { entry } from "./lib/Session.ts";

export const run = entry((accountId: string, session): boolean => {
  if (!session.mail.running()) return false;
  const { accounts } = session.mail;
  const id = spelledByMail(accounts.id(), accountId) ?? accountId;
  session.mail.synchronize({ with: accounts.byId(id) });
  return true;
});
