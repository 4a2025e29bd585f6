/** Compares Mail's files with what Mail says, on the points for which there are few reports from real Macs. */
import * as Effect from "effect/Effect";
import * as ScriptReader from "../../bridge/reading/scripts/ScriptReader.ts";
import * as StoreReader from "../../bridge/reading/store/StoreReader.ts";
import { addressKey } from "../../domain/Address.ts";
import { type Account, type Directory, mailboxKey, type Message, ON_MY_MAC } from "../../domain/Mail.ts";
import { messageIdOf } from "../../domain/MessageId.ts";
import { type Check, failed, failedWith, note, ok, REPORT_IT } from "./Check.ts";

const share = <A>(name: string, items: ReadonlyArray<A>, holds: (item: A) => boolean): Check => {
  const agreeing = items.filter(holds).length;
  return (agreeing === items.length ? ok : note)(name, `${agreeing} of ${items.length} agree with Mail`);
};

const compare = (stored: Directory, told: Directory): ReadonlyArray<Check> => {
  const accounts = told.accounts.filter(({ id }) => id !== ON_MY_MAC.id);
  const twin = ({ id }: Account) => stored.accounts.find((account) => account.id.toLowerCase() === id.toLowerCase());
  const addresses = (account: Account | undefined) => account?.addresses.map(addressKey).toSorted().join();
  const toldMailboxes = new Map(told.mailboxes.map((mailbox) => [mailboxKey(mailbox), mailbox]));
  const withRole = stored.mailboxes.filter(({ role }) => role !== undefined);
  return [
    share("Account names on disk", accounts, (account) => twin(account)?.name === account.name),
    share("Addresses on disk", accounts, (account) => addresses(twin(account)) === addresses(account)),
    share("Mailbox paths on disk", stored.mailboxes, (mailbox) => toldMailboxes.has(mailboxKey(mailbox))),
    share(
      "Mailbox roles on disk",
      withRole,
      (mailbox) => toldMailboxes.get(mailboxKey(mailbox))?.role === mailbox.role,
    ),
  ];
};

export const checkDirectories = Effect.gen(function* () {
  const stored = yield* (yield* StoreReader.make).directory;
  return compare(stored, yield* (yield* ScriptReader.make).directory);
}).pipe(
  Effect.catch((error) =>
    Effect.succeed([
      error._tag === "StoreUnavailable"
        ? note("Files against Mail", "needs Mail's files")
        : failedWith("Files against Mail", error),
    ]),
  ),
);

/** Every change relies on a script finding the message under the number, time and subject that the files give. */
export const checkIdentity = Effect.fnUntraced(function* (message: Message) {
  const name = "Message identity";
  const seen = yield* (yield* ScriptReader.make).find(message.mailbox, message.number);
  return seen !== undefined && messageIdOf(seen) === messageIdOf(message)
    ? ok(name, "scripts see the same number, time and subject")
    : failed(name, seen === undefined ? "scripts do not find it" : "scripts see another time or subject", REPORT_IT);
});
