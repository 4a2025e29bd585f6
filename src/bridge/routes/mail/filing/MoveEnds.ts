/** What the mailboxes at the ends of a move hold: from Mail's database, which costs Mail nothing, or else from Mail. */
import * as Effect from "effect/Effect";
import { addressOf } from "../../../../automation/scripts/lib/Mailboxes.ts";
import type { Identity } from "../../../../automation/scripts/lib/Table.ts";
import type { End as ScriptEnd } from "../../../../automation/scripts/watchMove.ts";
import type { Mailbox, Message } from "../../../../domain/Mail.ts";
import { senderKey } from "../../../../domain/SenderKey.ts";
import { subjectKey } from "../../../../domain/Subject.ts";
import { integer } from "../../../../platform/Sqlite.ts";
import type { MailStoreShape } from "../../../../store/MailStore.ts";
import { FLAGS, holdersOf, LISTED_ROWS, readMessages } from "../../../../store/MessageRows.ts";
import { readCounters } from "../../../../store/RecentMail.ts";
import type { StoreView } from "../../../../store/StoreView.ts";
import { withoutStore } from "../../../reading/Fallback.ts";
import type { Turn } from "./Turn.ts";

export interface End extends Omit<ScriptEnd, "mailbox"> {
  readonly mailbox: Mailbox;
}

/** One stored copy of a mail. */
export interface Copy {
  readonly number: number;
  readonly receivedAt: number;
  /** Equal for the copies of one mail, within one reader's answers. */
  readonly key: string;
}

export interface Holdings {
  /** Those of the named messages that the mailbox holds, each described if that came free. */
  readonly held: ReadonlyMap<number, Copy | undefined>;
  /** Those of the named messages that Mail's database marks as drafts, wherever they are. */
  readonly drafts: ReadonlyArray<number>;
  readonly size: number | null;
  /** Mail's numbers only grow, so whatever arrives later has a higher one. Null where that was not learned. */
  readonly highest: number | null;
  readonly arrivals: ReadonlyArray<Copy>;
}

export const NOTHING: Holdings = { held: new Map(), drafts: [], size: null, highest: null, arrivals: [] };

/** A Message-ID can be shared with other mail, or be empty: then the date stands in. */
export const copyOf = ({ number, headerId, subject, receivedAt, from }: Identity): Copy => ({
  number,
  receivedAt,
  key: `${headerId || receivedAt} ${senderKey(from)} ${subjectKey(subject)}`,
});

/** Not every macOS keeps Message-IDs in its database, but each has a number for one, and a negative key means none. */
const storedCopy = (message: Message): Copy =>
  copyOf({ ...message, headerId: Number(message.mailKey) < 0 ? "" : message.mailKey, from: message.sender.address });

export const holdingsIn = (view: StoreView, { mailbox, numbers, above }: Omit<End, "by">): Holdings => {
  const copiesAmong = (candidates: ReadonlyArray<number>) => {
    const placed = [...holdersOf(view, candidates, [mailbox]).keys()].map((number) => ({ number, mailbox }));
    return readMessages(view, placed).map(storedCopy);
  };
  const fresh =
    above === null ? [] : view.index.statement("SELECT ROWID AS id FROM messages WHERE ROWID > ?").all(above);
  const drafts = view.index.statement(`SELECT m.ROWID AS id FROM ${LISTED_ROWS} WHERE m.flags & ${FLAGS.draft} != 0`);
  return {
    held: new Map(copiesAmong(numbers).map((copy) => [copy.number, copy])),
    drafts: drafts.all(JSON.stringify(numbers)).map((row) => integer(row["id"])),
    size: view.rowOf(mailbox)?.total ?? 0,
    highest: readCounters(view).row,
    arrivals: copiesAmong(fresh.map((row) => integer(row["id"]))),
  };
};

const fromMail = Effect.fnUntraced(function* (turn: Turn, ends: ReadonlyArray<End>, pauseMillis: number) {
  const asked = ends.map((end) => ({ ...end, mailbox: addressOf(end.mailbox) }));
  const answer = yield* turn.watch({ pauseMillis, ends: asked });
  const holdings = answer.ends.map(({ held, listing }): Holdings => ({
    held: new Map(held.map((number) => [number, undefined])),
    drafts: [],
    size: listing?.size ?? null,
    highest: listing?.highest ?? null,
    arrivals: listing?.arrivals.map(copyOf) ?? [],
  }));
  return { holdings, lookMillis: answer.lookMillis };
});

/** Looks after a pause, and says how long the look kept Mail busy. */
export const lookAtEnds = (store: MailStoreShape, turn: Turn, ends: ReadonlyArray<End>, pauseMillis: number) =>
  Effect.gen(function* () {
    const pausesApart = pauseMillis > 0 && (yield* store.status).state === "ready";
    if (pausesApart) yield* turn.watch({ pauseMillis, ends: [] });
    return yield* withoutStore(
      store.read((view) => ({ holdings: ends.map((end) => holdingsIn(view, end)), lookMillis: 0 })),
      () => fromMail(turn, ends, pausesApart ? 0 : pauseMillis),
    );
  });

/** Each of the sought messages as the mailbox holds it. No arrival stands for two of them. */
export const copiesIn = (
  { held, arrivals }: Holdings,
  sought: ReadonlyArray<Copy>,
): ReadonlyArray<Copy | undefined> => {
  const unclaimed = new Map<string, Array<Copy>>();
  for (const arrival of arrivals.toSorted((a, b) => a.number - b.number)) {
    unclaimed.set(arrival.key, [...(unclaimed.get(arrival.key) ?? []), arrival]);
  }
  const claim = ({ key }: Copy, fits: (copy: Copy) => boolean) => {
    const copies = unclaimed.get(key) ?? [];
    const index = copies.findIndex(fits);
    return index < 0 ? undefined : copies.splice(index, 1)[0];
  };
  // Between Gmail labels the number stays. Another server may give a new date, but a twin with its own date goes first.
  const exact = sought.map((copy) =>
    held.has(copy.number) ? copy : claim(copy, ({ receivedAt }) => receivedAt === copy.receivedAt),
  );
  return sought.map((copy, index) => exact[index] ?? claim(copy, () => true));
};
