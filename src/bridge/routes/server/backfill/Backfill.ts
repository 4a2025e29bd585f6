/** Downloads, for the search index, one account's mail that Mail never stored: newest first, within a daily limit. */
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import type { Mailbox, Message } from "../../../../domain/Mail.ts";
import { Settings } from "../../../../domain/Settings.ts";
import { orWarned } from "../../../../platform/Dropped.ts";
import { tryLock } from "../../../../platform/FileLock.ts";
import { libraryStateFolder } from "../../../../platform/PrivateFiles.ts";
import { StoreSearch } from "../../../../search/StoreSearch.ts";
import type { AccountServers } from "../../../../servers/AccountServers.ts";
import { MailStore } from "../../../../store/MailStore.ts";
import { readRemotes } from "../../../../store/RemoteIds.ts";
import { fetchCopies } from "../FetchCopies.ts";
import { wantedFrom } from "../WantedOnServer.ts";
import { dailyAllowance } from "./DailyAllowance.ts";

const MB = 1024 * 1024;
/** Gmail locks an account out at 2,500 MB a day, and Mail needs its share. */
const DEFAULT_MEGABYTES_PER_DAY = 200;
/** A batch is held in memory. */
const BATCH = { messages: 250, bytes: 8 * MB };
/** Anything larger is mostly files, and is read when it is asked for. */
const LARGEST_MESSAGE = 25 * MB;
/** For a message whose size Mail has not recorded. */
const ASSUMED_SIZE = MB / 4;
const SET_ASIDE_MILLIS = 24 * 3_600_000;

export const makeBackfill = Effect.fnUntraced(function* (servers: AccountServers) {
  const settings = yield* Settings;
  const store = yield* MailStore;
  const search = yield* StoreSearch;
  const bytesPerDay = (settings.dailyFetchMegabytes ?? DEFAULT_MEGABYTES_PER_DAY) * MB;
  const folder = libraryStateFolder(settings);
  const allowance = dailyAllowance(folder, servers.account.id, bytesPerDay);

  /** When each message that the server lacks or will not give is asked for again, by its number. */
  const setAsideUntil = new Map<number, number>();
  const setAside = ({ number }: Message) =>
    Effect.map(Clock.currentTimeMillis, (now) => void setAsideUntil.set(number, now + SET_ASIDE_MILLIS));

  /** Halved after a failed download, so that neither a slow link nor one bad message holds up all that is older. */
  let batchLength = BATCH.messages;
  const afterFailure = Effect.fnUntraced(function* (batch: ReadonlyArray<Message>) {
    if (batchLength > 1) return void (batchLength = Math.ceil(batch.length / 2));
    yield* Effect.forEach(batch, setAside);
    batchLength = BATCH.messages;
  });

  /** The next that fit, by Mail's record of their sizes, and the last that was dealt with. */
  const nextBatch = Effect.fnUntraced(function* (lacking: ReadonlyArray<Message>, room: number) {
    const numbers = lacking.map(({ number }) => number);
    const remotes = yield* store.read((view) => readRemotes(view, numbers));
    const now = yield* Clock.currentTimeMillis;
    const batch: Array<Message> = [];
    let bytes = 0;
    let last: Message | undefined;
    for (const message of lacking) {
      const size = remotes.get(message.number)?.size || ASSUMED_SIZE;
      if (size <= Math.min(LARGEST_MESSAGE, bytesPerDay) && (setAsideUntil.get(message.number) ?? 0) <= now) {
        if (bytes + size > room || bytes > BATCH.bytes || batch.length === batchLength) break;
        batch.push(message);
        bytes += size;
      }
      last = message;
    }
    return { batch, bytes, last };
  });

  /** It is charged beforehand, so that a crash cannot earn a download, and corrected by what really came. */
  const download = Effect.fnUntraced(function* (batch: ReadonlyArray<Message>, expected: number) {
    const sought = yield* wantedFrom(store)(batch);
    const copies = yield* servers.imap(
      Effect.fnUntraced(function* (session) {
        const before = session.receivedBytes();
        yield* allowance.spend(expected);
        return yield* Effect.ensuring(
          Effect.tapError(fetchCopies(session, batch, sought, { source: true }), () => afterFailure(batch)),
          Effect.suspend(() => allowance.spend(session.receivedBytes() - before - expected)).pipe(
            orWarned("A download was charged as expected, not as it came", undefined),
          ),
        );
      }),
    );
    for (const [at, message] of batch.entries()) {
      const source = copies[at]?.source;
      if (source === undefined) yield* setAside(message);
      else yield* search.keepFetched(message, source);
    }
  });

  /** Goes on until nothing is lacking or the day's limit is reached. It leaves the work to a server that is at it. */
  return Effect.fn("Backfill.run")(function* (mailboxes: ReadonlyArray<Mailbox>) {
    const lock = yield* Effect.acquireRelease(
      Effect.try(() => tryLock(folder, "downloads.lock")),
      (held) => Effect.sync(() => held?.close()),
    );
    if (lock === undefined) return;
    let after: Message | undefined;
    do {
      const room = yield* allowance.left;
      if (room <= 0) return;
      const { batch, bytes, last } = yield* nextBatch(yield* search.lacking(mailboxes, BATCH.messages, after), room);
      if (batch.length > 0) yield* download(batch, bytes);
      after = last;
    } while (after !== undefined);
    batchLength = BATCH.messages;
  }, Effect.scoped);
});

export type Backfill = Effect.Success<ReturnType<typeof makeBackfill>>;
