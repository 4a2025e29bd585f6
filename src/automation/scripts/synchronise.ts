/** Asks Mail to catch up with one account's server. Mail gives no sign of when it has. False when it is not running. */
import { entry } from "./lib/Session.ts";

export const run = entry((accountId: string, session): boolean => {
  if (!session.mail.running()) return false;
  const { accounts } = session.mail;
  // Mail's files may spell the UUID in another case.
  const id = accounts.id().find((own) => own.toLowerCase() === accountId.toLowerCase()) ?? accountId;
  session.mail.synchronize({ with: accounts.byId(id) });
  return true;
});
