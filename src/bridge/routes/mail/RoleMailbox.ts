/** Turns what a script saw in Trash or Drafts into a reference like those that the readers give. */
import { leafOf } from "../../../automation/scripts/lib/Paths.ts";
import type { Identity } from "../../../automation/scripts/lib/Table.ts";
import {
  accountWithId,
  type Directory,
  type Mailbox,
  type MessageRef,
  type Role,
  unlistedMailbox,
} from "../../../domain/Mail.ts";
import { mailboxesOf } from "../../../domain/Names.ts";
import { parseAddresses } from "../../../mime/Headers.ts";

export const refIn = (mailbox: Mailbox, { number, subject, receivedAt, headerId, from }: Identity): MessageRef => ({
  mailbox,
  number,
  subject,
  receivedAt,
  headerId: headerId || undefined,
  sender: parseAddresses(from).at(-1),
});

/**
 * The mailbox that Mail uses in a role. Its name decides first, since a directory may have guessed the role, and an
 * account often has both "Trash" and "Deleted Messages". Undefined for an account that the directory lacks.
 */
export const mailboxInUse = (
  directory: Directory,
  accountId: string,
  role: Role,
  name: string,
): Mailbox | undefined => {
  const account = accountWithId(directory.accounts, accountId);
  if (account === undefined) return undefined;
  const own = mailboxesOf(directory, account);
  const named = own.filter(({ path }) => leafOf(path) === leafOf(name));
  const hasRole = (mailbox: Mailbox) => mailbox.role === role;
  const listed =
    named.find(hasRole) ??
    named.find(({ path }) => path === name) ??
    (named.length === 1 ? named[0] : own.find(hasRole));
  // Mail makes these mailboxes when it first needs them, which can be after the directory was read.
  return listed ?? unlistedMailbox(account, name, role);
};
