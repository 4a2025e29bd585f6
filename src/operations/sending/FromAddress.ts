/** Chooses the address that a message leaves from, and with it the route. */
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import type { Sender } from "../../bridge/routes/Routes.ts";
import { type Address, addressKey, parseAddressList } from "../../domain/Address.ts";
import type { Identity } from "../../domain/Changes.ts";
import { withConsequence } from "../../domain/Consequence.ts";
import type { MessageHeaders } from "../../domain/Content.ts";
import { AccountNotFound } from "../../domain/Errors.ts";
import { type Account, type Directory, type Message, sameAccount } from "../../domain/Mail.ts";
import { nameKey, ownAddresses, resolveAccount } from "../../domain/Names.ts";
import { Settings } from "../../domain/Settings.ts";
import type { Gate } from "../Gate.ts";
import type { Departure } from "./Outgoing.ts";

export interface Original {
  readonly message: Message;
  readonly headers: MessageHeaders | undefined;
}

const WITHOUT_MAIL = "A connected account needs no Mail: name it in from_account. mail_health lists them.";

const identitiesOf = (accounts: ReadonlyArray<Account>): ReadonlyArray<Identity> =>
  accounts.flatMap((account) => account.addresses.map((address) => ({ account, address })));

/** The first of the addresses that one of the accounts has. */
export const identityAmong = (
  accounts: ReadonlyArray<Account>,
  addresses: ReadonlyArray<string>,
): Identity | undefined => {
  const identities = identitiesOf(accounts);
  return addresses.flatMap((wanted) =>
    identities.filter(({ address }) => addressKey(address) === addressKey(wanted)),
  )[0];
};

/** The addresses at which a message may have reached the user, the most telling first. */
const writtenTo = ({ sender, to, cc }: Message, headers: MessageHeaders | undefined): ReadonlyArray<string> => [
  ...[sender, ...to, ...cc].map(({ address }) => address),
  ...(headers?.all ?? []).flatMap(({ name, value }) => (/^(delivered|x-original)-to$/.test(name) ? [value] : [])),
];

const cannotSend = (message: string, directory: Directory) =>
  new AccountNotFound({ message, candidates: identitiesOf(directory.accounts).map(({ address }) => address) });

/** Undefined leaves the choice to Mail, which is safe only while no account is hidden. */
const chooseIdentity = Effect.fnUntraced(function* (
  directory: Directory,
  fromAccount: string | undefined,
  original: Original | undefined,
) {
  const addressed = original ? writtenTo(original.message, original.headers) : [];
  if (fromAccount !== undefined) {
    // `Name <address>`, as results show a sender, names the address.
    const [only, ...more] = parseAddressList(fromAccount) ?? [];
    const name = only !== undefined && more.length === 0 ? only.address : fromAccount;
    const account = yield* resolveAccount(directory.accounts, name);
    const identity = identityAmong([account], [nameKey(name), ...addressed, ...account.addresses]);
    return identity ?? (yield* cannotSend(`The account "${account.name}" has no address to send from.`, directory));
  }
  const home = directory.accounts.filter(
    (account) => original && sameAccount(account, original.message.mailbox.account),
  );
  const natural =
    identityAmong(home, addressed) ?? identityAmong(directory.accounts, addressed) ?? identitiesOf(home)[0];
  if (natural !== undefined || (yield* Settings).accounts === undefined) return natural;
  return (
    identitiesOf(directory.accounts)[0] ?? (yield* cannotSend("No account has an address to send from.", directory))
  );
});

/** The directory that says who the user is. Mail is asked only if the message will not leave by a connected account. */
export const identitiesFor = Effect.fnUntraced(function* (gate: Gate, fromAccount?: string, original?: Original) {
  const connected = yield* gate.connectedIdentities;
  if (connected !== undefined) {
    // A name that the store does not know may still be one that Mail knows.
    const chosen = Option.getOrNull(yield* Effect.option(chooseIdentity(connected, fromAccount, original)));
    // The first account is the one that Mail would choose.
    const identity = chosen === null ? undefined : (chosen ?? identitiesOf(connected.accounts)[0]);
    const sender = yield* gate.senderFor(identity?.account);
    if (sender.route === "server") return { directory: connected, fallback: identity };
  }
  const directory = yield* Effect.mapError((yield* gate.senderFor(undefined)).identities, (error) =>
    connected === undefined ? error : withConsequence(error, WITHOUT_MAIL),
  );
  return { directory, fallback: undefined };
});

export const departureFrom = Effect.fnUntraced(function* (
  gate: Gate,
  { directory, fallback }: Effect.Success<ReturnType<typeof identitiesFor>>,
  fromAccount: string | undefined,
  original?: Original,
) {
  const identity = (yield* chooseIdentity(directory, fromAccount, original)) ?? fallback;
  const sender = yield* gate.senderFor(identity?.account);
  return { identity, sender, directory, own: ownAddresses(directory) } satisfies Departure;
});

export const chooseDeparture = (gate: Gate, fromAccount: string | undefined, original?: Original) =>
  Effect.flatMap(identitiesFor(gate, fromAccount, original), (known) =>
    departureFrom(gate, known, fromAccount, original),
  );

/** A draft leaves from the address that it holds, which must be one of its account's. */
export const departureOfDraft = Effect.fnUntraced(function* (sender: Sender, owner: Account, from: Address) {
  const directory = yield* sender.identities;
  const home = directory.accounts.filter((account) => sameAccount(account, owner));
  // Mail can send from any account, wherever the draft lies. A server sends only for its own.
  const identity = identityAmong(sender.route === "mail" ? [...home, ...directory.accounts] : home, [from.address]);
  if (identity !== undefined) return { identity, sender, directory, own: ownAddresses(directory) } satisfies Departure;
  return yield* cannotSend("The draft is from an address that its account cannot send from.", directory);
});
