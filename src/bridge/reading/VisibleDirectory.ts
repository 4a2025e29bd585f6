/** The directory that callers see: the store's, corrected by what Mail has said, without the hidden accounts. */
import { type Account, type Directory, sameAccount } from "../../domain/Mail.ts";
import { answersTo } from "../../domain/Names.ts";

/** `fromMail` is the authority on names and aliases. An account is visible under either reader's names for it. */
export const visibleDirectory = (
  { accounts, mailboxes }: Directory,
  fromMail: ReadonlyArray<Account>,
  allowed: ReadonlyArray<string> | undefined,
): Directory => {
  const shown = new Map<string, Account>();
  for (const stored of accounts) {
    const told = fromMail.find((account) => sameAccount(account, stored)) ?? stored;
    if (allowed?.some((name) => answersTo(stored, name) || answersTo(told, name)) ?? true) {
      shown.set(stored.id, { ...told, id: stored.id, usesLabels: stored.usesLabels || told.usesLabels });
    }
  }
  return {
    accounts: [...shown.values()],
    mailboxes: mailboxes.flatMap((mailbox) => {
      const account = shown.get(mailbox.account.id);
      return account === undefined ? [] : [{ ...mailbox, account }];
    }),
  };
};

/**
 * Mail's accounts, with the store's mailboxes and those that only Mail knows: an empty one may have no row yet.
 * A role is not added twice, since scripting can show All Mail under a localised name.
 */
export const completedByMail = (stored: Directory, fromMail: Directory): Directory => {
  const accounts = fromMail.accounts.map(
    (told) => stored.accounts.find((account) => sameAccount(account, told)) ?? told,
  );
  return {
    accounts,
    mailboxes: accounts.flatMap((account) => {
      const known = stored.mailboxes.filter((mailbox) => sameAccount(mailbox.account, account));
      const extra = fromMail.mailboxes.filter(
        ({ account: owner, path, role }) =>
          sameAccount(owner, account) &&
          !known.some((mailbox) => mailbox.path === path || (role && mailbox.role === role)),
      );
      return [...known, ...extra].map((mailbox) => ({ ...mailbox, account }));
    }),
  };
};
