/** Turns the names that callers use into accounts and mailboxes. It never guesses between several. */
import * as Effect from "effect/Effect";
import { addressKey } from "./Address.ts";
import {
  AccountAmbiguous,
  AccountNotFound,
  MailboxAmbiguous,
  MailboxNotFound,
  TargetAmbiguous,
  TargetNotFound,
} from "./Errors.ts";
import { nearestFirst } from "./Likeness.ts";
import type { Account, Directory, Mailbox, Role } from "./Mail.ts";
import { nameKey } from "./NameKey.ts";

export { nameKey };

const describeAccount = ({ name, addresses, id }: Account) => `${name} (${[...addresses, `id ${id}`].join(", ")})`;

export const describeMailbox = (mailbox: Mailbox): string => `${mailbox.account.name}: ${mailbox.path}`;

export const answersTo = (account: Account, name: string): boolean =>
  [account.id, account.name, ...account.addresses].some((own) => nameKey(own) === nameKey(name));

/** Every address of the user, as `addressKey` gives it. */
export const ownAddresses = (directory: Directory): ReadonlySet<string> =>
  new Set(directory.accounts.flatMap((account) => account.addresses.map(addressKey)));

export const resolveAccount = (
  accounts: ReadonlyArray<Account>,
  name: string,
): Effect.Effect<Account, AccountNotFound | AccountAmbiguous> => {
  const matches = accounts.filter((account) => answersTo(account, name) || describeAccount(account) === name.trim());
  const [only] = matches;
  if (only === undefined) {
    return Effect.fail(
      new AccountNotFound({ message: `No account is called "${name}".`, candidates: accounts.map(describeAccount) }),
    );
  }
  return matches.length === 1
    ? Effect.succeed(only)
    : Effect.fail(
        new AccountAmbiguous({
          message: `${matches.length} accounts are called "${name}".`,
          candidates: matches.map(describeAccount),
        }),
      );
};

export const mailboxesOf = (directory: Directory, account: Account): ReadonlyArray<Mailbox> =>
  directory.mailboxes.filter((mailbox) => mailbox.account.id === account.id);

export const mailboxWithRole = (directory: Directory, account: Account, role: Role): Mailbox | undefined =>
  mailboxesOf(directory, account).find((mailbox) => mailbox.role === role);

const SENT_ALIASES = new Set(["sent messages", "sent items"]);

/** The mailboxes of one account that a name could mean, from the first rule that matches any. */
const matchesIn = (mailboxes: ReadonlyArray<Mailbox>, name: string): ReadonlyArray<Mailbox> => {
  const key = nameKey(name);
  const rules: ReadonlyArray<(mailbox: Mailbox) => boolean> = [
    ({ path }) => nameKey(path) === key,
    ({ role }) => role === key,
    ({ path }) => nameKey(path.slice(path.lastIndexOf("/") + 1)) === key,
    ({ role }) => role === "sent" && SENT_ALIASES.has(key),
  ];
  const matches = rules.map((rule) => mailboxes.filter(rule)).find((found) => found.length > 0) ?? [];
  // Some servers allow "Work" beside "work"; the exact spelling is then the only way to name one.
  const exact = matches.filter(({ path }) => path === name.normalize("NFC"));
  return exact.length === 1 ? exact : matches;
};

const COLON = /[:：]/g;

/** Reads a name as errors offer it, `Work: Taxes/2025`: each account that it could start with, and what follows. */
const qualifiedIn = (accounts: ReadonlyArray<Account>, name: string) =>
  Array.from(name.slice(0, 200).matchAll(COLON)).flatMap(({ index }) =>
    accounts
      .filter((account) => answersTo(account, name.slice(0, index)))
      .map((account) => ({ account, path: name.slice(index + 1).trim() })),
  );

const MOST_CANDIDATES = 100;

const notFound = (mailboxes: ReadonlyArray<Mailbox>, name: string) => {
  const [all, message] = [mailboxes.map(describeMailbox), `No mailbox is called "${name}".`];
  if (all.length <= MOST_CANDIDATES) return new MailboxNotFound({ message, candidates: all });
  return new MailboxNotFound({
    message: `${message} The candidates are the ${MOST_CANDIDATES} nearest of ${all.length}; mail_list_mailboxes has all.`,
    candidates: nearestFirst(all, name).slice(0, MOST_CANDIDATES),
  });
};

/** The named mailbox in each of the accounts that has it. */
export const resolveMailboxes = (
  directory: Directory,
  accounts: ReadonlyArray<Account>,
  name: string,
): Effect.Effect<readonly [Mailbox, ...Array<Mailbox>], MailboxNotFound | MailboxAmbiguous> => {
  const plain = accounts.map((account) => matchesIn(mailboxesOf(directory, account), name));
  const perAccount = plain.some((matches) => matches.length > 0)
    ? plain
    : qualifiedIn(accounts, name).map(({ account, path }) => matchesIn(mailboxesOf(directory, account), path));
  const unclear = perAccount.filter((matches) => matches.length > 1).flat();
  if (unclear.length > 0) {
    return Effect.fail(
      new MailboxAmbiguous({
        message: `Several mailboxes are called "${name}".`,
        candidates: unclear.map(describeMailbox),
      }),
    );
  }
  const [first, ...rest] = perAccount.flat();
  return first !== undefined
    ? Effect.succeed([first, ...rest])
    : Effect.fail(
        notFound(
          accounts.flatMap((account) => mailboxesOf(directory, account)),
          name,
        ),
      );
};

type TargetError = TargetNotFound | TargetAmbiguous;

export const resolveTargetAccount = (directory: Directory, name: string): Effect.Effect<Account, TargetError> =>
  Effect.mapError(resolveAccount(directory.accounts, name), ({ _tag, message, candidates }) => {
    const Failure = _tag === "AccountNotFound" ? TargetNotFound : TargetAmbiguous;
    return new Failure({ target: "account", message, candidates });
  });

/** The account and path that a target means: `home` and the name itself, unless the name starts with an account. */
export const placeOfTarget = Effect.fnUntraced(function* (directory: Directory, home: Account, name: string) {
  const isOwn = matchesIn(mailboxesOf(directory, home), name).length > 0;
  const named = isOwn ? [] : qualifiedIn(directory.accounts, name);
  const atHome = named.find(({ account }) => account.id === home.id);
  if (atHome !== undefined || named.length <= 1) return atHome ?? named[0] ?? { account: home, path: name };
  const message = `"${name}" could be in ${named.length} accounts.`;
  return yield* new TargetAmbiguous({
    target: "account",
    message,
    candidates: named.map(({ account }) => describeAccount(account)),
  });
});

/** The one mailbox of an account into which mail is to go. */
export const resolveTarget = (
  directory: Directory,
  account: Account,
  name: string,
): Effect.Effect<Mailbox, TargetError> =>
  Effect.mapBoth(resolveMailboxes(directory, [account], name), {
    onSuccess: ([mailbox]) => mailbox,
    onFailure: ({ _tag, message, candidates }) => {
      const Failure = _tag === "MailboxNotFound" ? TargetNotFound : TargetAmbiguous;
      return new Failure({ target: "mailbox", message, candidates });
    },
  });
