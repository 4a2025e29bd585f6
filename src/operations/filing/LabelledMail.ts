/** On Gmail, archiving takes mail out of the inbox. A label goes only if the query named it and the inbox has nothing. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { Limits } from "../../domain/Limits.ts";
import { type Directory, type Message, sameMailbox } from "../../domain/Mail.ts";
import type { Search } from "../../domain/Search.ts";
import { rowKey } from "../ThreadCopies.ts";

const isUnderLabel = ({ mailbox }: Message): boolean => mailbox.account.usesLabels && mailbox.role === undefined;

/** The hits of a search, each where archiving takes it from, and without those that are archived already. */
export const whereArchivedFrom = Effect.fnUntraced(function* (
  hits: ReadonlyArray<Message>,
  { filter, scope }: Search,
  { mailboxes }: Directory,
) {
  if (!hits.some(isUnderLabel)) return hits;
  // A search that covers the inbox shows its mail there, so a hit under a label is not in it.
  const unsearched = mailboxes.filter(
    (mailbox) =>
      mailbox.role === "inbox" && mailbox.account.usesLabels && !scope.some((one) => sameMailbox(one, mailbox)),
  );
  const isNamed = ({ mailbox }: Message) => unsearched.some(({ account }) => account.id === mailbox.account.id);
  const named = hits.filter((hit) => !isUnderLabel(hit) || isNamed(hit));
  if (!named.some(isUnderLabel)) return named;
  const { messages } = yield* (yield* MailBridge).search({
    filter: { _tag: "And", filters: [filter, { _tag: "In", mailboxes: scope }] },
    scope: unsearched,
    limit: Limits.selection,
    selecting: true,
  });
  const inInbox = new Map(messages.map((message) => [rowKey(message), message]));
  return named.map((hit) => (isUnderLabel(hit) && inInbox.get(rowKey(hit))) || hit);
});
