/**
 * Keeps exactly one copy of each sent message. Some providers file their own, some late and QQ under another Message-ID,
 * so ours is marked, added only where theirs is absent, and removed again when theirs turns up.
 */
import * as Effect from "effect/Effect";
import { randomUUID } from "node:crypto";
import { keysOf } from "../../../../domain/Address.ts";
import type { MessageHeaders } from "../../../../domain/Content.ts";
import { subjectKey } from "../../../../domain/Subject.ts";
import { type Letter, ownCopy, smtpAddress } from "../../../../mime/compose/Letter.ts";
import { parseHeaders } from "../../../../mime/Headers.ts";
import { kindOf, orWarned } from "../../../../platform/Dropped.ts";
import type { ImapSession } from "../../../../servers/ImapSession.ts";
import type { Evidence, Trace } from "../../Routes.ts";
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
} from "../ServerMailbox.ts";

const MARK = "X-Sent-Copy";
/** How far back twins are looked for, and how far evidence is. */
const RECENT = 20;
const MOST_TRACES = 1_000;
/** The pauses between looks for a provider's late copy. The next send looks once more. */
const WATCH_SECONDS = [1, 1, 2, 4, 8, 16, 32];

const OUR_ID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}@/;

export const newHeaderId = ({ from }: Letter): string =>
  `${randomUUID()}@${/@([\w.-]+)$/.exec(smtpAddress(from) ?? "")?.[1] ?? "localhost"}`;

const isOurs = ({ headers }: Entry) => headerOf(headers, MARK) !== undefined;

/** What is left of a message's identity once its Message-ID has been rewritten. */
const fingerprint = (headers: MessageHeaders) =>
  JSON.stringify([
    Date.parse(headerOf(headers, "date") ?? ""),
    subjectKey(headers.subject),
    [headers.from, headers.to, headers.cc].map(keysOf),
  ]);

const isCopyOf = (sent: MessageHeaders, { headers }: Entry) =>
  headers.messageId === sent.messageId ||
  (!OUR_ID.test(headers.messageId ?? "") && fingerprint(headers) === fingerprint(sent));

/** Those of our copies for which another stays. One copy of the provider's stands for one of ours. */
const surplus = (entries: ReadonlyArray<Entry>): ReadonlyArray<Entry> => {
  const staying = entries.filter((entry) => !isOurs(entry));
  return entries.filter(isOurs).filter((ours) => {
    const twin = staying.findIndex((other) => isCopyOf(ours.headers, other));
    if (twin < 0) staying.push(ours);
    else if (staying[twin]?.headers.messageId !== ours.headers.messageId) staying.splice(twin, 1);
    return twin >= 0;
  });
};

export const makeSentCopies = (context: ServerContext) => {
  const { servers } = context;

  /** Lists what stays. */
  const tidy = Effect.fnUntraced(function* (session: ImapSession, path: string) {
    const { entries } = yield* listLast(session, path, RECENT);
    const twins = surplus(entries);
    for (const { uid } of twins) {
      yield* expunge(session, uid, "a second copy in Sent").pipe(
        Effect.catchIf(
          (error) => !brokeOff(error),
          (error) => Effect.logWarning(`A second copy stays in Sent (${kindOf(error)}).`),
        ),
      );
    }
    if (twins.length > 0) yield* context.synchronise;
    return entries.filter((entry) => !twins.includes(entry));
  });

  /** Asked before sending, so that a message never leaves when its copy plainly has nowhere to go. */
  const sentPath = againIfCut(servers.imap((session) => ensurePath(context, session, "sent")));

  /** True when the copy is ours. Gmail always files one itself. */
  const file = (path: string, letter: Letter, message: Buffer, date: Date) => {
    const sent = parseHeaders(message.toString("utf8", 0, message.indexOf("\r\n\r\n")));
    const addUnlessThere = Effect.fnUntraced(function* (session: ImapSession) {
      if (session.isGmail) return false;
      const there = (yield* tidy(session, path)).find((entry) => isCopyOf(sent, entry));
      if (there !== undefined) return isOurs(there);
      const copy = ownCopy(message, letter.bcc, `${MARK}: yes`);
      yield* session.run("file the copy in Sent", (client) => client.append(path, copy, ["\\Seen"], date));
      return true;
    });
    return againIfCut(servers.imap(addUnlessThere));
  };

  const watch = (path: string) =>
    Effect.forEach(WATCH_SECONDS, (seconds) =>
      servers
        .imap((session) => tidy(session, path))
        .pipe(
          Effect.asVoid,
          orWarned("Sent could not be looked at for a second copy", undefined),
          Effect.delay(seconds * 1000),
        ),
    );

  const sentSince: Evidence["sentSince"] = (millis) =>
    againIfCut(
      servers.imap(
        Effect.fnUntraced(function* (session) {
          const path = yield* findPath(context, session, "sent");
          if (path === undefined) return { traces: [], complete: true };
          const isSince = ({ receivedAt }: Entry) => receivedAt >= Math.floor(millis / 1000);
          const reachesBack = ({ entries, isWhole }: typeof recent) => isWhole || !entries.every(isSince);
          const recent = yield* listLast(session, path, RECENT);
          const listed = reachesBack(recent) ? recent : yield* listLast(session, path, MOST_TRACES);
          const traces = listed.entries.filter(isSince).map(({ headers, receivedAt }): Trace => {
            const { from, to, cc, subject, messageId = "" } = headers;
            // An id of any other form may be a provider's replacement for ours.
            const headerId = session.isGmail || OUR_ID.test(messageId) ? messageId : undefined;
            return { from: from[0] ?? { name: "", address: "" }, to, cc, subject, sentAt: receivedAt, headerId };
          });
          return { traces, complete: reachesBack(listed) };
        }),
      ),
    );

  return { sentPath, file, watch, sentSince };
};
