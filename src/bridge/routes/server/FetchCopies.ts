/** Fetches the server's copies of Mail's messages. It opens mailboxes read-only and leaves mail unread. */
import * as Effect from "effect/Effect";
import type { FetchMessageObject, FetchQueryObject } from "imapflow";
import { groupBy } from "../../../domain/Groups.ts";
import { isOnlyOnServer, mailboxKey, type MessageRef } from "../../../domain/Mail.ts";
import { findOnServer, type Wanted } from "../../../servers/FindOnServer.ts";
import type { ImapSession } from "../../../servers/ImapSession.ts";
import { listLast } from "./ServerMailbox.ts";

const RECENT_DRAFTS = 100;

/** A draft that only the server has, numbered 0, has no UID in Mail's files, and a search may not find it yet. */
const withDraftHints = Effect.fnUntraced(function* (session: ImapSession, path: string, drafts: ReadonlyArray<Wanted>) {
  const { entries } = yield* listLast(session, path, RECENT_DRAFTS);
  return drafts.map(({ headerId }) => ({
    headerId,
    uidHint: entries.findLast(({ headers }) => headers.messageId === headerId)?.uid,
  }));
});

/** One copy for each message, or undefined where the server has none. `wanted` is in the order of `messages`. */
export const fetchCopies = Effect.fnUntraced(function* (
  session: ImapSession,
  messages: ReadonlyArray<MessageRef>,
  wanted: ReadonlyArray<Wanted>,
  query: FetchQueryObject,
) {
  const copies: Array<FetchMessageObject | undefined> = messages.map(() => undefined);
  const groups = groupBy(messages.entries(), ([, one]) => `${isOnlyOnServer(one)} ${mailboxKey(one.mailbox)}`);
  for (const group of groups.values()) {
    const [[, first]] = group;
    const [mailbox, isNew] = [first.mailbox, isOnlyOnServer(first)];
    // A Gmail user can hide All Mail from IMAP.
    const path = (isNew ? undefined : yield* session.homeOf(mailbox)) ?? (yield* session.pathOf(mailbox));
    if (path === undefined) continue;
    const known = group.flatMap(([at]) => wanted[at] ?? []);
    const sought = isNew
      ? yield* withDraftHints(session, path, known)
      : yield* Effect.as(session.open(path, { readOnly: true }), known);
    const found = yield* findOnServer(session, sought, query);
    for (const [position, [at]] of group.entries()) copies[at] = found[position]?.[0];
  }
  return copies;
});
