/** On Gmail, archiving takes mail out of the inbox. Other mail loses a label only if the query named that. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { isAllMail } from "../../domain/Labels.ts";
import { Limits } from "../../domain/Limits.ts";
import { type Directory, type Message, sameMailbox } from "../../domain/Mail.ts";
import type { Search } from "../../domain/Search.ts";
import { leavesOf } from "../../search/Match.ts";
import { rowKey } from "../ThreadCopies.ts";

const isUnderLabel = ({ mailbox }: Message): boolean => mailbox.account.usesLabels && mailbox.role === undefined;

/** The hits of a search, each where archiving takes it from, and without those that are archived already. */
export const whereArchivedFrom = Effect.fnUntraced(function* (
  hits: ReadonlyArray<Message>,
  { filter, scope }: Search,
  { mailboxes }: Directory,
) {
  if (!hits.some(isUnderLabel)) return hits;
  // A whole account includes All Mail, so mailboxes without it were named.
  const named = [
    scope,
    ...leavesOf(filter).map(({ leaf, negated }) => (leaf._tag === "In" && !negated ? leaf.mailboxes : [])),
  ]
    .filter((some) => !some.some(isAllMail))
    .flat();
  const inboxes = mailboxes.filter(({ role, account }) => role === "inbox" && account.usesLabels);
  const { messages } = yield* (yield* MailBridge).search({
    filter: { _tag: "And", filters: [filter, { _tag: "In", mailboxes: scope }] },
    scope: inboxes,
    limit: Limits.selection,
    selecting: true,
  });
  const inInbox = new Map(messages.map((message) => [rowKey(message), message]));
  return hits.flatMap((hit) => {
    if (!isUnderLabel(hit)) return hit;
    return inInbox.get(rowKey(hit)) ?? (named.some((label) => sameMailbox(label, hit.mailbox)) ? hit : []);
  });
});
