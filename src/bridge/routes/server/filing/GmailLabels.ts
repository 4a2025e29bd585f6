/** A Gmail message's labels, read and written in All Mail. With a label's own mailbox open, Gmail hides that label. */
import * as Effect from "effect/Effect";
import { MailUnavailable } from "../../../../domain/Errors.ts";
import { groupBy } from "../../../../domain/Groups.ts";
import { isAllMail } from "../../../../domain/Labels.ts";
import { type Mailbox, mailboxKey, type MessageRef } from "../../../../domain/Mail.ts";
import { uidSet, type Wanted } from "../../../../servers/FindOnServer.ts";
import type { ImapSession } from "../../../../servers/ImapSession.ts";
import { copiesOnServer, type ServerCopy } from "./ServerCopies.ts";

/** Gmail's own labels, by the attribute with which it lists their mailboxes. */
const OWN_LABELS = Object.entries({ "\\Sent": "\\Sent", "\\Flagged": "\\Starred", "\\Important": "\\Important" });

/** Undefined for All Mail, which every message is in. Gmail makes a label that it does not have yet. */
const labelOf = Effect.fnUntraced(function* (session: ImapSession, mailbox: Mailbox) {
  if (isAllMail(mailbox)) return undefined;
  if (mailbox.role === "inbox") return "\\Inbox";
  const path = (yield* session.pathOf(mailbox)) ?? mailbox.path;
  if (!path.startsWith("[")) return path;
  const listed = yield* session.run("list its mailboxes", (client) => client.list({ listOnly: true }));
  const flags = listed.find((one) => one.path === path)?.flags;
  return OWN_LABELS.find(([attribute]) => flags?.has(attribute))?.[1] ?? path;
});

export const openAllMail = Effect.fnUntraced(function* (session: ImapSession) {
  const path = session.isGmail ? yield* session.rolePath("archive") : undefined;
  if (path !== undefined) return yield* session.open(path);
  return yield* new MailUnavailable({
    reason: "server_unsupported",
    message: `The account's IMAP server does not offer Gmail's All Mail. Turn on "Show in IMAP" for it in Gmail's settings.`,
  });
});

/** Gmail does not tell labels apart by case. */
export const hasLabel = (labels: ReadonlySet<string> | undefined, label: string | undefined): boolean =>
  labels !== undefined && (label === undefined || [...labels].some((one) => one.toLowerCase() === label.toLowerCase()));

/** A message that is to trade one label for another. Either is undefined where it is All Mail. */
export interface Relabelling {
  readonly message: MessageRef;
  readonly from: string | undefined;
  readonly to: string | undefined;
  /** Undefined when the server has no such message. */
  readonly copy: ServerCopy | undefined;
}

/** Finds each message in All Mail, which must be open. Of true duplicates, each stands for one message. */
export const findLabelled = Effect.fnUntraced(function* (
  session: ImapSession,
  messages: ReadonlyArray<MessageRef>,
  wanted: ReadonlyArray<Wanted>,
  target: Mailbox,
) {
  const to = yield* labelOf(session, target);
  const sources = new Map<string, string | undefined>();
  for (const [key, [{ mailbox }]] of groupBy(messages, (one) => mailboxKey(one.mailbox))) {
    sources.set(key, yield* labelOf(session, mailbox));
  }
  const copies = yield* copiesOnServer(session, messages, wanted, { labels: true });
  const numberOf = new Map<number, number>();
  return messages.map((message, at): Relabelling => {
    const from = sources.get(mailboxKey(message.mailbox));
    const free = (copies[at] ?? []).filter(({ uid }) => (numberOf.get(uid) ?? message.number) === message.number);
    const copy = free.find(({ labels }) => hasLabel(labels, from)) ?? free[0];
    if (copy !== undefined) numberOf.set(copy.uid, message.number);
    return { message, from, to, copy };
  });
});

export const readLabels = Effect.fnUntraced(function* (session: ImapSession, uids: ReadonlyArray<number>) {
  const fetched = yield* session.run("read the labels", (client) =>
    client.fetchAll(uidSet(uids), { labels: true }, { uid: true }),
  );
  // A server may slip in news of a message's flags, which has no labels.
  return new Map(fetched.flatMap(({ uid, labels }) => (labels === undefined ? [] : [[uid, labels] as const])));
});

export const writeLabel = (session: ImapSession, how: "add" | "remove", label: string, uids: ReadonlyArray<number>) =>
  session.run(`${how} the label "${label}"`, (client) =>
    client[how === "add" ? "messageFlagsAdd" : "messageFlagsRemove"](uidSet(uids), [label], {
      uid: true,
      useLabels: true,
    }),
  );
