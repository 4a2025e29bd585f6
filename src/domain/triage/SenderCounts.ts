/** Counts mail by who sent it, each count with the query terms that select just that mail. */
import { type Address, addressKey, parseAddressList } from "../Address.ts";
import { groupBy } from "../Groups.ts";
import type { Message } from "../Mail.ts";
import { byPosition } from "../Search.ts";
import { type Entry, inOrder, rankedBy, type SenderItem } from "./Overview.ts";

/** A sender chooses their address, so it enters a query only if it will be read back as that whole address. */
const term = (field: "from" | "to" | "cc", address: string): string | undefined =>
  /^[\w.+=%&#'-]+@[\w.-]+$/.test(address) && parseAddressList(address)?.[0]?.address === address
    ? `${field}:${address.includes("'") ? `"${address}"` : address}`
    : undefined;

const recipientsOf = ({ to, cc }: Message) => [...to, ...cc];

const senderOf = ({ sender }: Message) => addressKey(sender.address);

/** The addresses of lists to which several people post. A newsletter has one sender and is counted under that. */
const discussionLists = (entries: ReadonlyArray<Entry>, isOwn: (address: Address) => boolean): ReadonlySet<string> => {
  const lists = new Set<string>();
  for (const [list, posts] of groupBy(entries, (entry) => entry.list)) {
    if (list === undefined || new Set(posts.map(({ message }) => senderOf(message))).size < 2) continue;
    const others = posts.flatMap(({ message }) => recipientsOf(message)).filter((person) => !isOwn(person));
    const [[address, uses] = ["", []]] = [...groupBy(others, (person) => addressKey(person.address))].toSorted(
      (a, b) => b[1].length - a[1].length,
    );
    if (uses.length > posts.length / 2 && term("to", address) !== undefined) lists.add(address);
  }
  return lists;
};

const listTerms = (address: string) => `(to:${address} OR cc:${address})`;

/** A count, whose terms are worked out only if it is shown. */
export type SenderCount = Omit<SenderItem, "terms" | "unsubscribe"> & { readonly terms: () => string | undefined };

const countOf = (
  who: Address,
  messages: readonly [Message, ...Array<Message>],
  terms: SenderCount["terms"],
  kind: string,
): SenderCount => ({
  _tag: "Sender",
  ...who,
  position: rankedBy(messages.length, kind + who.address),
  count: messages.length,
  unread: messages.filter(({ isRead }) => !isRead).length,
  newest: messages[0],
  terms,
});

/** Most mail first. A post counts for its list and not for its writer. */
export const countSenders = (
  entries: ReadonlyArray<Entry>,
  isOwn: (address: Address) => boolean,
): ReadonlyArray<SenderCount> => {
  const lists = discussionLists(entries, isOwn);
  const listsOf = (message: Message): ReadonlyArray<string> =>
    lists.size === 0
      ? []
      : [...new Set(recipientsOf(message).map(({ address }) => addressKey(address)))].filter((key) => lists.has(key));
  const mail = entries
    .map(({ message }) => ({ message, lists: listsOf(message) }))
    .toSorted((a, b) => byPosition(a.message, b.message));

  const byList = [...lists].flatMap((address) => {
    const [newest, ...older] = mail.filter((one) => one.lists.includes(address)).map(({ message }) => message);
    if (newest === undefined) return [];
    const name = recipientsOf(newest).find((person) => addressKey(person.address) === address)?.name ?? "";
    return countOf({ name, address }, [newest, ...older], () => listTerms(address), "list ");
  });
  const bySender = [...groupBy(mail, ({ message }) => senderOf(message))].flatMap(([address, sent]) => {
    const [newest, ...older] = sent.filter((one) => one.lists.length === 0).map(({ message }) => message);
    if (newest === undefined || address === "") return [];
    const terms = () => {
      const from = term("from", address);
      const postedTo = new Set(sent.flatMap((one) => one.lists));
      return from && [from, ...[...postedTo].map((list) => `-${listTerms(list)}`)].join(" ");
    };
    return countOf({ name: newest.sender.name, address }, [newest, ...older], terms, "");
  });
  return inOrder([...byList, ...bySender]);
};
