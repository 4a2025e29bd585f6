/** Finds an account by id and a mailbox by path. Lookups by name are unreliable in Mail, so neither uses one. */
import { type Mailbox, ON_MY_MAC } from "../../../domain/Mail.ts";
import { roleByName } from "../../../domain/Roles.ts";
import { elementAt, type JxaAccount, type JxaMailbox } from "./Jxa.ts";
import { leafOf, type Listing, listingOf, pathsAt } from "./Paths.ts";
import { ErrorNumber } from "./Protocol.ts";
import { attempt, failure, ifExists, type Session } from "./Session.ts";

/** A mailbox as it is named to a script. */
export interface MailboxAddress {
  readonly accountId: string;
  readonly path: string;
}

export const addressOf = ({ account, path }: Mailbox): MailboxAddress => ({ accountId: account.id, path });

export interface FoundAccount extends Listing {
  /** In Mail's own spelling, or `local`. */
  readonly id: string;
  /** Undefined for On My Mac. */
  readonly account: JxaAccount | undefined;
}

export interface FoundMailbox {
  readonly owner: FoundAccount;
  /** A specifier by position: see `isStillThere`. */
  readonly mailbox: JxaMailbox;
  /** In the account's flat list, from 0. */
  readonly position: number;
}

export const isUnderGmail = (path: string): boolean => /^\[(?:gmail|google mail)\]\//i.test(path);

/** An account's id as Mail spells it, among `ownIds`. Mail's files may spell the UUID in another case. */
export const spelledByMail = (ownIds: ReadonlyArray<string>, accountId: string): string | undefined =>
  ownIds.find((id) => id.toLowerCase() === accountId.toLowerCase());

/** The account with its mailboxes as they are listed now. */
export const findAccount = (session: Session, accountId: string): FoundAccount | undefined => {
  if (accountId === ON_MY_MAC.id) {
    return { id: accountId, account: undefined, ...listingOf(session.mail.mailboxes, undefined) };
  }
  const open = (id: string): FoundAccount | undefined => {
    const account = session.mail.accounts.byId(id);
    const accountName = ifExists(() => account.name());
    if (accountName === undefined) return undefined;
    return { id, account, ...listingOf(account.mailboxes, accountName) };
  };
  const exact = open(accountId);
  if (exact !== undefined) return exact;
  const id = spelledByMail(attempt(() => session.mail.accounts.id()) ?? [], accountId);
  return id === undefined ? undefined : open(id);
};

export const mailboxAt = (owner: FoundAccount, position: number): FoundMailbox => ({
  owner,
  mailbox: elementAt(owner.mailboxes, position),
  position,
});

/** The account's mailboxes whose leaf name passes one test and whose path passes the other. */
export const mailboxesWhere = (
  session: Session,
  owner: FoundAccount,
  leafFits: (leaf: string) => boolean,
  pathFits: (path: string) => boolean,
): ReadonlyArray<FoundMailbox> => {
  const positions = owner.names.flatMap((name, position) =>
    leafFits(leafOf(name).normalize("NFC")) ? [position] : [],
  );
  const paths = pathsAt(session, owner, positions);
  return positions.filter((_, index) => pathFits(paths[index] ?? "")).map((position) => mailboxAt(owner, position));
};

/** Undefined when the account has no such mailbox. Throws when it has several. */
export const findMailboxIn = (session: Session, owner: FoundAccount, path: string): FoundMailbox | undefined => {
  const wanted = path.normalize("NFC");
  let matches = mailboxesWhere(
    session,
    owner,
    (leaf) => leaf === leafOf(wanted),
    (own) => own === wanted,
  );
  // Mail's files can say `[Gmail]/All Mail` where scripting shows the name in the user's language.
  const role = isUnderGmail(wanted) ? roleByName(wanted) : undefined;
  if (matches.length === 0 && role !== undefined) {
    matches = mailboxesWhere(session, owner, (leaf) => roleByName(leaf) === role, isUnderGmail);
  }
  if (matches.length > 1)
    throw failure(ErrorNumber.scriptError, `Mail lists ${matches.length} mailboxes at "${wanted}" in one account.`);
  return matches[0];
};

export const findMailbox = (session: Session, { accountId, path }: MailboxAddress): FoundMailbox | undefined => {
  const owner = findAccount(session, accountId);
  return owner && findMailboxIn(session, owner, path);
};

/** Whether the position still means that mailbox. A new or removed mailbox shifts it, so ask just before a write. */
export const isStillThere = ({ owner, position }: FoundMailbox): boolean => {
  const names = owner.mailboxes.name();
  return owner.names.slice(0, position + 1).every((name, index) => name === names[index]);
};
