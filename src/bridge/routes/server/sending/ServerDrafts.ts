/** The drafts that the server holds: listing, saving, fetching and removing one copy. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { randomUUID } from "node:crypto";
import type { KeptDraft } from "../../../../domain/Changes.ts";
import { ChangeNotConfirmed, MailUnavailable, MessageNotFound } from "../../../../domain/Errors.ts";
import { isOnlyOnServer, type Mailbox, type Message } from "../../../../domain/Mail.ts";
import { topicOf } from "../../../../domain/Subject.ts";
import { type Letter, ownCopy, writeLetter } from "../../../../mime/compose/Letter.ts";
import { orWarned } from "../../../../platform/Dropped.ts";
import type { ImapSession } from "../../../../servers/ImapSession.ts";
import type { ListedDraft } from "../../Routes.ts";
import type { ServerContext } from "../ServerContext.ts";
import {
  againIfCut,
  brokeOff,
  ensurePath,
  type Entry,
  expunge,
  findPath,
  headerOf,
  listLast,
  mailsMailbox,
} from "../ServerMailbox.ts";

/** Mail tells its drafts apart by this. */
const DRAFT_MARK = "X-Universally-Unique-Identifier";
const MOST_DRAFTS = 2_000;
const JUST_SAVED = 20;

const messageOf = (mailbox: Mailbox, { uid, headers, receivedAt, flags }: Entry): Message => ({
  mailbox,
  number: 0,
  subject: headers.subject,
  receivedAt,
  headerId: headers.messageId,
  sender: headers.from[0] ?? { name: "", address: "" },
  to: headers.to,
  cc: headers.cc,
  isRead: flags.has("\\Seen"),
  isFlagged: flags.has("\\Flagged"),
  flagColor: undefined,
  hasAttachments: undefined,
  mailKey: `draft ${uid}`,
});

export const makeServerDrafts = (context: ServerContext) => {
  const { servers, reading } = context;

  const onServer = Effect.fnUntraced(function* (session: ImapSession, count: number) {
    const path = yield* findPath(context, session, "drafts");
    return path === undefined ? undefined : { path, ...(yield* listLast(session, path, count)) };
  });

  /** Mail's own copies, which may be behind the server's or ahead of them. */
  const inMail = Effect.gen(function* () {
    const scope = [yield* mailsMailbox(context, "drafts")];
    const everything = { _tag: "And", filters: [] } as const;
    const { messages } = yield* reading.search({ filter: everything, scope, limit: MOST_DRAFTS, selecting: true });
    const wanted = yield* context.wanted(messages);
    return messages.map((message, at) => ({ message, headerId: undefined, ...wanted[at] }));
  }).pipe(orWarned("Mail's drafts were not read", []));

  const list = Effect.gen(function* () {
    const mailbox = yield* mailsMailbox(context, "drafts");
    const listed = yield* againIfCut(servers.imap((session) => onServer(session, MOST_DRAFTS)));
    const mails = yield* inMail;
    return (listed?.entries ?? []).map((entry): ListedDraft => {
      const { messageId: headerId } = entry.headers;
      const same = mails.find((one) => one.headerId === headerId && one.message.receivedAt === entry.receivedAt);
      return { message: same ? { ...same.message, headerId } : messageOf(mailbox, entry), headers: entry.headers };
    });
  });

  const keep = Effect.fn("ServerSender.keep")(function* (letter: Letter, headerId: string) {
    const date = new Date(yield* Clock.currentTimeMillis);
    const mark = randomUUID().toUpperCase();
    const message = yield* Effect.promise(() => writeLetter(letter, headerId, date));
    const bytes = ownCopy(message, letter.bcc, `${DRAFT_MARK}: ${mark}`);
    const mailbox = yield* mailsMailbox(context, "drafts");
    const path = yield* againIfCut(servers.imap((session) => ensurePath(context, session, "drafts")));
    const cut = yield* servers
      .imap((session) =>
        session.run("save the draft", (client) => client.append(path, bytes, ["\\Draft", "\\Seen"], date)),
      )
      .pipe(Effect.as(undefined), Effect.catchIf(brokeOff, Effect.succeed));
    const { entries } = yield* againIfCut(servers.imap((session) => listLast(session, path, JUST_SAVED))).pipe(
      Effect.mapError(
        (cause) => new MailUnavailable({ message: `${cause.message} The draft may be in Drafts.`, cause }),
      ),
      Effect.ensuring(context.synchronise),
    );
    const saved = entries.find(({ headers }) => headerOf(headers, DRAFT_MARK) === mark);
    if (saved !== undefined) return { draft: messageOf(mailbox, saved), visible: false } satisfies KeptDraft;
    return yield* (
      cut ?? new MailUnavailable({ message: "The server took the draft, but its Drafts does not list it." })
    );
  });

  /** Mail saves an edit on the Mac first, and can take minutes to upload it. */
  const refuseIfOutdated = Effect.fnUntraced(function* (entry: Entry, all: ReadonlyArray<Entry>) {
    const { subject, to } = entry.headers;
    const isEdit = ({ message, headerId, uidHint }: Effect.Success<typeof inMail>[number]) =>
      uidHint === undefined &&
      message.receivedAt > entry.receivedAt &&
      !all.some((other) => other !== entry && other.headers.messageId === headerId) &&
      (topicOf(message.subject) === topicOf(subject) || message.to.some((one) => one.address === to[0]?.address));
    if (!(yield* inMail).some(isEdit)) return;
    yield* context.synchronise;
    return yield* new MailUnavailable({
      message: "Mail seems to hold a later edit of this draft that has not reached the server. Try again in a minute.",
    });
  });

  /** The copy's bytes, and the way to remove that very copy. */
  const fetch = Effect.fn("ServerSender.fetchDraft")(function* (draft: Message) {
    const [wanted] = isOnlyOnServer(draft) ? [draft] : yield* context.wanted([draft]);
    const isIt = ({ uid, headers, receivedAt }: Entry) =>
      isOnlyOnServer(draft)
        ? draft.mailKey === `draft ${uid}` && headers.messageId === draft.headerId
        : headers.messageId === wanted?.headerId && (wanted?.headerId !== undefined || receivedAt === draft.receivedAt);
    const { listed, entry, source } = yield* againIfCut(
      servers.imap(
        Effect.fnUntraced(function* (session) {
          yield* session.requireUidPlus;
          const listed = yield* onServer(session, MOST_DRAFTS);
          const copies = listed?.entries.filter(isIt) ?? [];
          const entry = copies.findLast(({ receivedAt }) => receivedAt === draft.receivedAt) ?? copies.at(-1);
          const [fetched] = entry
            ? yield* session.run("fetch the draft", (client) =>
                client.fetchAll(String(entry.uid), { source: true }, { uid: true }),
              )
            : [];
          if (listed && entry && fetched?.source) return { listed, entry, source: fetched.source };
          return yield* new MessageNotFound({
            message: "The server's Drafts does not hold this draft. It is gone, or Mail has not uploaded it yet.",
          });
        }),
      ),
    );
    yield* refuseIfOutdated(entry, listed.entries);

    const removeOnce = Effect.fnUntraced(function* (session: ImapSession) {
      const left = (why: string) =>
        new ChangeNotConfirmed({ message: why, nowIn: [draft.mailbox.path], labelAdded: false });
      if ((yield* session.open(listed.path)).uidValidity !== listed.uidValidity) {
        return yield* left("The server has renumbered Drafts, so the copy could not be told from others.");
      }
      yield* expunge(session, entry.uid, "the draft");
      const still = yield* session.run("list the drafts", (client) =>
        client.fetchAll(String(entry.uid), { internalDate: true }, { uid: true }),
      );
      if (still.some(({ uid }) => uid === entry.uid)) return yield* left("The server still lists the copy in Drafts.");
    });
    return { source, remove: Effect.ensuring(againIfCut(servers.imap(removeOnce)), context.synchronise) };
  });

  return { list, keep, fetch };
};
