/** Asks Mail to fetch these accounts' mail, and gives the ids that it accepted. Null when it is not running. */
import { spelledByMail } from "./lib/Mailboxes.ts";
import { attempt, entry } from "./lib/Session.ts";

export const run = entry((accountIds: ReadonlyArray<string>, session): ReadonlyArray<string> | null => {
  if (!session.mail.running()) return null;
  const { accounts } = session.mail;
  const own = accounts.id();
  return accountIds.filter((wanted) => {
    const id = spelledByMail(own, wanted);
    return id !== undefined && attempt(() => (session.mail.checkForNewMail({ for: accounts.byId(id) }), true));
  });
});
