/** Mailboxes on the server. Sent and Drafts are read by position, since servers search headers late, loosely or not at all. */
import * as Effect from "effect/Effect";
import type { MessageHeaders } from "../../../domain/Content.ts";
import { MailUnavailable } from "../../../domain/Errors.ts";
import { unlistedMailbox } from "../../../domain/Mail.ts";
import { mailboxWithRole } from "../../../domain/Names.ts";
import { parseHeaders } from "../../../mime/Headers.ts";
import type { ImapSession } from "../../../servers/ImapSession.ts";
import type { ServerContext } from "./ServerContext.ts";

type OwnRole = "sent" | "drafts";

/** What Mail calls these when it has to make them. */
const NAMES = { sent: "Sent Messages", drafts: "Drafts" } as const;

export interface Entry {
  readonly uid: number;
  readonly headers: MessageHeaders;
  /** Unix seconds. */
  readonly receivedAt: number;
  readonly flags: ReadonlySet<string>;
}

export const mailsMailbox = ({ reading, servers: { account } }: ServerContext, role: OwnRole) =>
  Effect.map(
    reading.directory,
    (directory) => mailboxWithRole(directory, account, role) ?? unlistedMailbox(account, NAMES[role], role),
  );

/** Undefined while the server has no such mailbox. */
export const findPath = (context: ServerContext, session: ImapSession, role: OwnRole) =>
  Effect.flatMap(mailsMailbox(context, role), (mailbox) => session.rolePath(role, [mailbox]));

export const ensurePath = Effect.fnUntraced(function* (context: ServerContext, session: ImapSession, role: OwnRole) {
  const path = yield* findPath(context, session, role);
  if (path !== undefined) return path;
  return (yield* session.run(`create "${NAMES[role]}"`, (client) => client.mailboxCreate(NAMES[role]))).path;
});

/** Opens the mailbox and lists its last `count` messages, oldest first. What is marked as deleted is gone. */
export const listLast = Effect.fnUntraced(function* (session: ImapSession, path: string, count: number) {
  const { exists, uidValidity } = yield* session.open(path);
  const range = `${Math.max(1, exists - count + 1)}:*`;
  const query = { uid: true, flags: true, internalDate: true, headers: true };
  const fetched = exists === 0 ? [] : yield* session.run(`list "${path}"`, (client) => client.fetchAll(range, query));
  const entries = fetched.flatMap(({ uid, headers, internalDate, flags = new Set() }): ReadonlyArray<Entry> => {
    if (headers === undefined || flags.has("\\Deleted")) return [];
    const receivedAt = Math.floor(new Date(internalDate ?? 0).getTime() / 1000);
    return [{ uid, headers: parseHeaders(headers.toString()), receivedAt, flags }];
  });
  return { entries, uidValidity, isWhole: exists <= count };
});

/** In the open mailbox. */
export const expunge = (session: ImapSession, uid: number, what: string) =>
  Effect.andThen(
    session.requireUidPlus,
    session.run(`remove ${what}`, (client) => client.messageDelete(String(uid), { uid: true })),
  );

export const brokeOff = (error: unknown): boolean =>
  error instanceof MailUnavailable && error.reason === "server_unreachable";

/** For work that reads before it writes, and so settles a lost answer of its own when it starts again. */
export const againIfCut = <A, E, R>(work: Effect.Effect<A, E, R>) => Effect.retry(work, { times: 1, while: brokeOff });

export const headerOf = ({ all }: MessageHeaders, name: string): string | undefined =>
  all.find((header) => header.name === name.toLowerCase())?.value;
