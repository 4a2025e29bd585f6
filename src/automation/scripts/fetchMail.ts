/** Asks Mail to fetch these accounts' mail, and gives the ids that it accepted. Null when it is not running. */
import { attempt, entry } from "./lib/Session.ts";

export const run = entry((accountIds: ReadonlyArray<string>, session): ReadonlyArray<string> | null => {
  if (!session.mail.running()) return null;
  const { accounts } = session.mail;
  const own = accounts.id();
  return accountIds.filter((wanted) => {
    // Mail's files may spell the UUID in another case.
    const id = own.find((one) => one.toLowerCase() === wanted.toLowerCase());
    return id !== undefined && attempt(() => (session.mail.checkForNewMail({ for: accounts.byId(id) }), true));
  });
});
