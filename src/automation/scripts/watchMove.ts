/** Lets Mail work for a while, then looks at the ends of a move. A search by Message-ID would freeze Mail, so it goes by ids. */
import { findMailbox, type FoundMailbox, type MailboxAddress } from "./lib/Mailboxes.ts";
import { leafOf } from "./lib/Paths.ts";
import { askById, holds } from "./lib/Resolve.ts";
import { attempt, entry, type Session } from "./lib/Session.ts";
import { identify, type Identity, list } from "./lib/Table.ts";

export interface End {
  readonly mailbox: MailboxAddress;
  /** The messages of which it is asked whether the mailbox holds them. */
  readonly numbers: ReadonlyArray<number>;
  /** Messages with a higher id have arrived since the first look. Null at that look. */
  readonly above: number | null;
  /**
   * `ids` reads the whole id column. `exists` is for the mailbox that stores the messages, which no label does, and
   * costs nothing in a large one. `member` scans for each, and reads the column as well if the mailbox is small.
   */
  readonly by: "ids" | "exists" | "member";
}

export interface EndSeen {
  readonly held: ReadonlyArray<number>;
  /** Null unless the id column was read. */
  readonly listing: {
    readonly size: number;
    readonly highest: number;
    readonly arrivals: ReadonlyArray<Identity>;
  } | null;
}

export interface WatchInput {
  readonly pauseMillis: number;
  readonly ends: ReadonlyArray<End>;
}

export interface WatchOutput {
  readonly ends: ReadonlyArray<EndSeen>;
  readonly elapsedMillis: number;
}

const QUICK_SCAN_MILLIS = 1_000;

/** `byId` can find a message that is elsewhere. One that names another mailbox as its own gets the slow, sure test. */
const isHomeOf = (session: Session, place: FoundMailbox, number: number): boolean => {
  const reached = askById(session, place, number, (message) => message.id());
  if (reached?.answer !== number) return false;
  const home = attempt(() => reached.message.mailbox.name());
  const isNamedSo = home !== undefined && leafOf(home) === leafOf(place.owner.names[place.position] ?? "");
  return isNamedSo || holds(place, number);
};

const lookAt = (session: Session, { mailbox, numbers, above, by }: End): EndSeen => {
  const place = findMailbox(session, mailbox);
  if (place === undefined) return { held: [], listing: null };
  if (by === "exists") return { held: numbers.filter((number) => isHomeOf(session, place, number)), listing: null };
  if (by === "member") {
    const started = session.elapsedMillis();
    const held = numbers.filter((number) => holds(place, number));
    if (session.elapsedMillis() - started > QUICK_SCAN_MILLIS) return { held, listing: null };
  }
  const listed = list(session, place.mailbox.messages);
  const ids = [...listed.ids];
  const own = new Set(numbers);
  const fresh = ids.filter((id) => id > (above ?? Infinity) && !own.has(id));
  return {
    held: numbers.filter((number) => listed.ids.has(number)),
    listing: {
      size: ids.length,
      highest: ids.reduce((highest, id) => Math.max(highest, id), 0),
      arrivals: identify(session, listed, fresh),
    },
  };
};

export const run = entry(({ pauseMillis, ends }: WatchInput, session): WatchOutput => {
  if (pauseMillis > 0) session.wait(pauseMillis);
  // Mail takes events in turn, so its answer to any shows that it is still there and no longer busy with the commands.
  if (ends.length === 0) session.mail.accounts.id();
  return { ends: ends.map((end) => lookAt(session, end)), elapsedMillis: session.elapsedMillis() };
});
