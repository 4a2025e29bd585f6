/** Frozen. A whole bridge over mail in memory, with just the members that the first release asks for. */
import * as Mail from "effect-apple-mail-mcp";
import * as Effect from "effect/Effect";
import { unreachable } from "./Unions.ts";

export const ME: Mail.Address = { name: "Me", address: "me@host.example" };
export const ANN: Mail.Address = { name: "安", address: "ann@friend.example" };

const COMPLETE: Mail.Coverage = { complete: true, note: null };
const account: Mail.Account = {
  id: "HOST",
  name: "Host",
  addresses: [ME.address],
  fullName: ME.name,
  usesLabels: false,
};

const mailboxAt = (path: string, role?: Mail.Mailbox["role"]): Mail.Mailbox => ({
  account,
  path,
  role,
  total: undefined,
  unread: undefined,
});

export interface Stored extends Mail.Message {
  readonly text: string;
}

const matches = (filter: Mail.Filter, message: Stored): boolean => {
  const people = { from: [message.sender], to: message.to, cc: message.cc };
  switch (filter._tag) {
    case "And":
      return filter.filters.every((each) => matches(each, message));
    case "Or":
      return filter.filters.some((each) => matches(each, message));
    case "Not":
      return !matches(filter.filter, message);
    case "Text": {
      const { subject, text: body } = message;
      const fields = { ...people, subject, body, filename: "", any: [people, subject, body] };
      return JSON.stringify(fields[filter.field]).toLowerCase().includes(filter.text.toLowerCase());
    }
    case "Address":
      return people[filter.field].some(({ address }) => address === filter.address);
    case "In":
      return filter.mailboxes.some(({ path }) => path === message.mailbox.path);
    case "Is":
      return { unread: !message.isRead, read: message.isRead, flagged: message.isFlagged }[filter.state];
    case "HasAttachment":
      return false;
    case "After":
      return message.receivedAt >= filter.seconds;
    case "Before":
      return message.receivedAt < filter.seconds;
    case "Larger":
      return message.text.length > filter.bytes;
    default:
      return unreachable(filter);
  }
};

const headersOf = ({ subject, sender, to, cc, headerId }: Mail.Message): Mail.MessageHeaders => ({
  all: [{ name: "subject", value: subject }],
  subject,
  from: [sender],
  to,
  cc,
  bcc: [],
  replyTo: [],
  messageId: headerId,
  inReplyTo: undefined,
  references: [],
});

const addressed = (composition: Mail.Composition) => {
  switch (composition._tag) {
    case "New":
      return { subject: composition.subject, to: composition.to, cc: composition.cc };
    case "Reply":
      return { subject: `Re: ${composition.original.subject}`, to: [composition.original.sender], cc: [] };
    case "Forward":
      return { subject: `Fwd: ${composition.original.subject}`, to: composition.to, cc: [] };
    default:
      return unreachable(composition);
  }
};

export const makeMemoryBridge = () => {
  const [inbox, drafts, sent, trash] = [
    mailboxAt("INBOX", "inbox"),
    mailboxAt("Drafts", "drafts"),
    mailboxAt("Sent", "sent"),
    mailboxAt("Trash", "trash"),
  ] as const;
  const mailboxes = [inbox, drafts, sent, trash, mailboxAt("Archive", "archive")];
  const stored = new Map<number, Stored>();
  let lastNumber = 0;

  const put = (message: Stored) => (stored.set(message.number, message), message);
  const add = (mailbox: Mail.Mailbox, fields: Pick<Stored, "subject" | "sender" | "to" | "cc" | "text">) => {
    const number = ++lastNumber;
    return put({
      ...fields,
      mailbox,
      number,
      receivedAt: Math.floor(Date.now() / 1000),
      headerId: `${number}@host.example`,
      isRead: mailbox !== inbox,
      isFlagged: false,
      flagColor: undefined,
      hasAttachments: false,
      mailKey: String(number),
    });
  };
  const moved = (message: Stored, mailbox: Mail.Mailbox) => {
    stored.delete(message.number);
    return put({ ...message, mailbox, number: ++lastNumber });
  };
  const changed = (message: Stored, change: Mail.Change): Stored => {
    switch (change._tag) {
      case "Mark":
        return put({ ...message, isRead: change.isRead });
      case "Flag":
        return put({ ...message, isFlagged: change.isFlagged, flagColor: change.color });
      case "Move":
        return moved(message, change.target);
      case "Delete":
        return moved(message, trash);
      default:
        return unreachable(change);
    }
  };

  const gone = new Mail.MessageNotFound({ message: "The host has no such message." });
  const lookUp = (wanted: (message: Stored) => boolean) =>
    Effect.suspend(() => {
      const found = [...stored.values()].find(wanted);
      return found === undefined ? Effect.fail(gone) : Effect.succeed(found);
    });

  const directory = Effect.sync((): Mail.Directory => ({ accounts: [account], mailboxes: [...mailboxes] }));
  const status: Mail.MailBridgeShape["status"] = Effect.succeed({
    store: { state: "off", detail: null },
    automation: { state: "granted", detail: null },
    index: { state: "off", indexed: 0, total: 0, detail: null },
  });

  const bridge: Mail.MailBridgeShape = {
    status,
    recheck: status,
    directory,
    directoryFromMail: directory,
    search: ({ filter, scope, limit, countAll }: Mail.SearchRequest) =>
      Effect.sync((): Mail.SearchPage => {
        const inScope: Mail.Filter = { _tag: "And", filters: [filter, { _tag: "In", mailboxes: scope }] };
        const all = [...stored.values()].filter((message) => matches(inScope, message)).toReversed();
        return {
          messages: all.slice(0, limit),
          hasMore: all.length > limit,
          total: countAll ? all.length : undefined,
          coverage: COMPLETE,
        };
      }),
    overview: () =>
      Effect.sync(() => {
        const items = [...stored.values()]
          .filter(({ isRead }) => !isRead)
          .map((message) => ({
            _tag: "Mail" as const,
            section: "new" as const,
            message,
            position: message,
            reason: "Unread",
          }));
        return { items, total: items.length, hasMore: false, coverage: COMPLETE };
      }),
    previews: (messages) => Effect.sync(() => messages.map(({ number }) => stored.get(number)?.text ?? "")),
    find: (id) => lookUp((message) => Mail.messageIdOf(message) === id),
    thread: (anchor) => Effect.succeed<Mail.Thread>({ messages: [anchor], coverage: COMPLETE }),
    headers: (messages) => Effect.succeed(messages.map(headersOf)),
    read: ({ number }) =>
      Effect.map(
        lookUp((message) => message.number === number),
        (message): Mail.MessageContent => ({
          headers: headersOf(message),
          text: message.text,
          textOutOfReach: false,
          html: undefined,
          links: [],
          attachments: [],
          warnings: [],
        }),
      ),
    stageAttachment: (_message: Mail.Message, _attachment: Mail.AttachmentInfo) => Effect.fail(gone),
    exclusively: (effect) => effect,
    change: (_permit: Mail.Permit, change, messages) =>
      Effect.sync(() =>
        messages.map((message): Mail.Outcome => {
          const before = stored.get(message.number);
          return before === undefined
            ? { _tag: "Failed", message, error: gone }
            : { _tag: "Done", message, before, now: changed(before, change) };
        }),
      ),
    createMailbox: (_permit, _account, path) =>
      Effect.sync(() => {
        const mailbox = mailboxAt(path);
        mailboxes.push(mailbox);
        return mailbox;
      }),
    prepare: (_permit, composition) =>
      Effect.sync((): Mail.Prepared => {
        const fields = addressed(composition);
        const draft = add(drafts, { ...fields, sender: ME, text: composition.body });
        return { ...fields, bcc: [], handle: draft.number, from: ME, draft, notes: [] };
      }),
    send: (_permit, { handle }) =>
      lookUp(({ number }) => number === handle).pipe(
        Effect.map((draft) => (moved(draft, sent), { status: "sent" as const, notes: [] })),
        Effect.mapError(({ message }) => new Mail.ComposeMismatch({ message, field: "body" })),
      ),
    keepDraft: (_permit, { draft }, { visible }) => Effect.succeed({ draft, visible }),
    discard: (_permit, { handle }) => Effect.sync(() => void stored.delete(handle)),
    outbox: Effect.succeed([]),
  };

  return {
    bridge,
    receive: (subject: string, text: string) => add(inbox, { subject, text, sender: ANN, to: [ME], cc: [] }),
    subjectsIn: (path: string) =>
      [...stored.values()].filter(({ mailbox }) => mailbox.path === path).map(({ subject }) => subject),
  };
};
