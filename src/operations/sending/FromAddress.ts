/** Chooses the address that a message leaves from. */
import * as Effect from "effect/Effect";
import { addressKey, parseAddressList } from "../../domain/Address.ts";
import type { Identity } from "../../domain/Changes.ts";
import type { MessageHeaders } from "../../domain/Content.ts";
import { AccountNotFound } from "../../domain/Errors.ts";
import type { Account, Directory, Message } from "../../domain/Mail.ts";
import { nameKey, resolveAccount } from "../../domain/Names.ts";
import { Settings } from "../../domain/Settings.ts";

const sendersOf = (accounts: ReadonlyArray<Account>): ReadonlyArray<Identity> =>
  accounts.flatMap((account) => account.addresses.map((address) => ({ account, address })));

/** The first of the addresses that one of the accounts has. */
export const senderAmong = (
  accounts: ReadonlyArray<Account>,
  addresses: ReadonlyArray<string>,
): Identity | undefined => {
  const senders = sendersOf(accounts);
  return addresses.flatMap((wanted) => senders.filter(({ address }) => addressKey(address) === addressKey(wanted)))[0];
};

/** The addresses at which a message may have reached the user, the most telling first. */
const writtenTo = ({ sender, to, cc }: Message, headers: MessageHeaders | undefined): ReadonlyArray<string> => [
  ...[sender, ...to, ...cc].map(({ address }) => address),
  ...(headers?.all ?? []).flatMap(({ name, value }) => (/^(delivered|x-original)-to$/.test(name) ? [value] : [])),
];

const cannotSend = (message: string, directory: Directory) =>
  new AccountNotFound({ message, candidates: sendersOf(directory.accounts).map(({ address }) => address) });

/** Undefined leaves the choice to Mail, which is safe only while no account is hidden. */
export const chooseSender = Effect.fnUntraced(function* (
  directory: Directory,
  fromAccount: string | undefined,
  original?: { readonly message: Message; readonly headers: MessageHeaders | undefined },
) {
  const addressed = original ? writtenTo(original.message, original.headers) : [];
  if (fromAccount !== undefined) {
    // `Name <address>`, as results show a sender, names the address.
    const [only, ...more] = parseAddressList(fromAccount) ?? [];
    const name = only !== undefined && more.length === 0 ? only.address : fromAccount;
    const account = yield* resolveAccount(directory.accounts, name);
    const sender = senderAmong([account], [nameKey(name), ...addressed, ...account.addresses]);
    return sender ?? (yield* cannotSend(`The account "${account.name}" has no address to send from.`, directory));
  }
  const home = directory.accounts.filter(
    ({ id }) => id.toLowerCase() === original?.message.mailbox.account.id.toLowerCase(),
  );
  const natural = senderAmong(home, addressed) ?? senderAmong(directory.accounts, addressed) ?? sendersOf(home)[0];
  if (natural !== undefined || (yield* Settings).accounts === undefined) return natural;
  return sendersOf(directory.accounts)[0] ?? (yield* cannotSend("No account has an address to send from.", directory));
});
