/** Finds messages in the open IMAP mailbox, exactly. Mail's UID is only a hint, and a header search matches substrings. */
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import type { FetchMessageObject, FetchQueryObject } from "imapflow";
import type { MailUnavailable } from "../domain/Errors.ts";
import { groupBy } from "../domain/Groups.ts";
import { subjectKey } from "../domain/Subject.ts";
import { parseHeaders } from "../mime/Headers.ts";
import type { ImapSession } from "./ImapSession.ts";

export interface Wanted {
  /** The Message-ID without brackets. Without it, only a hint that agrees in time and subject finds the message. */
  readonly headerId: string | undefined;
  /** `remote_id` in Mail's database. */
  readonly uidHint?: number | undefined;
  readonly receivedAt?: number;
  readonly subject?: string;
}

/** Both keep a command under the 8 KB that servers are asked to accept, for usual ids. */
const UIDS_PER_FETCH = 1_000;
const IDS_PER_SEARCH = 100;

/** No command can carry any other id, and one such must not fail the search for the rest. */
const SEARCHABLE = /^\P{Cc}{1,998}$/u;

const IDENTIFYING = ["message-id", "subject"];
const IDENTIFYING_LINE = /^(?:message-id|subject)[ \t]*:.*(?:\r?\n[ \t].*)*/gim;

interface Candidate {
  readonly fetched: FetchMessageObject;
  readonly headerId: string | undefined;
  readonly subject: string;
  readonly receivedAt: number;
}

/** Such as `1:5,9`. */
export const uidSet = (uids: Iterable<number>): string => {
  const runs: Array<{ first: number; last: number }> = [];
  for (const uid of [...new Set(uids)].toSorted((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run?.last === uid - 1) run.last = uid;
    else runs.push({ first: uid, last: uid });
  }
  return runs.map(({ first, last }) => (first === last ? first : `${first}:${last}`)).join(",");
};

const candidateOf = (fetched: FetchMessageObject): Candidate => {
  const bytes = fetched.headers ?? fetched.source ?? Buffer.alloc(0);
  const end = bytes.indexOf("\r\n\r\n");
  const lines = bytes.toString("utf8", 0, end < 0 ? bytes.length : end).match(IDENTIFYING_LINE) ?? [];
  const { messageId, subject } = parseHeaders(lines.join("\r\n"));
  const receivedAt = Math.floor(new Date(fetched.internalDate ?? Number.NaN).getTime() / 1000);
  return { fetched, headerId: messageId, subject, receivedAt };
};

/** Anyone can send mail with a Message-ID that is in use, so where more is known, some of that must agree too. */
const isMatch = (wanted: Wanted, candidate: Candidate): boolean => {
  const sameTime = candidate.receivedAt === wanted.receivedAt;
  const sameSubject = () =>
    wanted.subject !== undefined && subjectKey(candidate.subject) === subjectKey(wanted.subject);
  if (wanted.headerId === undefined) return sameTime && sameSubject();
  return candidate.headerId === wanted.headerId && (wanted.subject === undefined || sameTime || sameSubject());
};

/** For each wanted message, its copies in the open mailbox, fetched with `query`. What is marked as deleted is gone. */
export const findOnServer = Effect.fn("Servers.findOnServer")(function* (
  session: ImapSession,
  wanted: ReadonlyArray<Wanted>,
  query: FetchQueryObject = {},
): Effect.fn.Return<ReadonlyArray<ReadonlyArray<FetchMessageObject>>, MailUnavailable> {
  // The source starts with the headers, so they are not fetched twice.
  const headers = Array.isArray(query.headers) ? [...IDENTIFYING, ...query.headers] : !query.source && IDENTIFYING;
  const items = { ...query, flags: true, internalDate: true, headers: query.headers === true || headers };

  const fetch = Effect.fnUntraced(function* (uids: ReadonlyArray<number>) {
    const batches = yield* Effect.forEach(Arr.chunksOf(new Set(uids), UIDS_PER_FETCH), (batch) =>
      session.run("fetch messages", (client) => client.fetchAll(uidSet(batch), items, { uid: true })),
    );
    // A server may slip in news of another message's flags, which has no date.
    return batches
      .flat()
      .filter(({ flags, internalDate }) => internalDate !== undefined && !flags?.has("\\Deleted"))
      .map(candidateOf);
  });

  const search = (ids: ReadonlyArray<string>) =>
    session.run("search for messages", (client) =>
      client.search({ or: ids.map((id) => ({ header: { "message-id": id } })) }, { uid: true }),
    );

  const hinted = groupBy(yield* fetch(wanted.flatMap(({ uidHint }) => uidHint ?? [])), ({ fetched }) => fetched.uid);
  const confirmed = wanted.map((one) => hinted.get(one.uidHint ?? 0)?.find((candidate) => isMatch(one, candidate)));

  const lacking = new Set(
    wanted.flatMap(({ headerId = "" }, at) => (confirmed[at] || !SEARCHABLE.test(headerId) ? [] : headerId)),
  );
  const hits = yield* Effect.forEach(Arr.chunksOf(lacking, IDS_PER_SEARCH), search);
  const searched = groupBy(yield* fetch(hits.flat()), ({ headerId }) => headerId);

  return wanted.map((one, at) => {
    if (confirmed[at]) return [confirmed[at].fetched];
    const matches = ((one.headerId && searched.get(one.headerId)) || []).filter((candidate) => isMatch(one, candidate));
    const ofThatTime = matches.filter(({ receivedAt }) => receivedAt === one.receivedAt);
    return (ofThatTime.length > 0 ? ofThatTime : matches).map(({ fetched }) => fetched);
  });
});
