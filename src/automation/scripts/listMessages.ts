/** Lists mailboxes' messages with the fields asked for, as far as a time budget allows. */
import { readSteadily } from "./lib/Columns.ts";
import { Cost } from "./lib/Cost.ts";
import { mailboxFinder } from "./lib/Finder.ts";
import type { FoundAccount, FoundMailbox, MailboxAddress } from "./lib/Mailboxes.ts";
import { type Pace, paceOf } from "./lib/Pace.ts";
import { isUnchanged } from "./lib/Paths.ts";
import { askById, holds } from "./lib/Resolve.ts";
import { eventsById, type Field, hasGaps, type Row, rowById, rowsFromColumns } from "./lib/Rows.ts";
import { attempt, entry, type Session } from "./lib/Session.ts";

/** What the caller will ask next, of the messages that it chooses. */
export interface Details {
  readonly fields: ReadonlyArray<Field>;
  /** About how many it will choose. */
  readonly messages: number;
  /** In lower case. It will probably choose only messages whose subject or sender holds one. This changes no answer. */
  readonly sought?: ReadonlyArray<string>;
}

export interface Wanted {
  readonly mailbox: MailboxAddress;
  readonly fields: ReadonlyArray<Field>;
  /** Only these messages. */
  readonly numbers?: ReadonlyArray<number>;
  /** Given when an earlier listing has shown the mailbox's size, and that it holds `numbers`. */
  readonly size?: number;
  /** Their columns are read too, if that is cheaper than coming back for the chosen messages. */
  readonly ifCheap?: Details;
}

export interface ListInput {
  readonly wanted: ReadonlyArray<Wanted>;
  readonly budgetMillis: number;
}

export type Listed =
  | { readonly leftOut: "time" | "missing" | "unreadable" | "changing" }
  | {
      readonly numbers: ReadonlyArray<number>;
      /** Without messages for which an earlier mailbox gave a row, as Gmail's labels share theirs. */
      readonly rows: ReadonlyArray<Row>;
      /** Time ran out among the messages that were asked for by number. */
      readonly cutShort?: true;
    };

export interface ListOutput {
  readonly listed: ReadonlyArray<Listed>;
  readonly elapsedMillis: number;
}

/** The id column is read before and after the others. */
const GUARD_COLUMNS = 2;

const byIdMillis = (fields: ReadonlyArray<Field>, messages: number) => eventsById(fields) * messages * Cost.readById;

const likelyChosen = ({ messages, sought = [] }: Details, rows: ReadonlyArray<Row>): number => {
  const isLikely = ({ subject = "", sender = "" }: Row) =>
    sought.length === 0 || sought.some((text) => `${subject} ${sender}`.toLowerCase().includes(text));
  return Math.min(messages, rows.filter(isLikely).length);
};

const listById = (session: Session, pace: Pace, place: FoundMailbox, wanted: Wanted): Listed => {
  const rows: Array<Row> = [];
  const soFar = () => ({ numbers: rows.map((row) => row.number), rows });
  for (const number of wanted.numbers ?? []) {
    if (pace.millisLeft() < byIdMillis(wanted.fields, 1)) return { ...soFar(), cutShort: true };
    if (wanted.size === undefined && !holds(place, number)) continue;
    const reached = askById(session, place, number, (message) => message.id());
    if (reached?.answer === number) rows.push(rowById(session, reached.message, number, wanted.fields));
  }
  return soFar();
};

const listOne = (session: Session, pace: Pace, place: FoundMailbox, wanted: Wanted, given: Set<number>): Listed => {
  const { messages } = place.mailbox;
  const { fields, numbers: only, ifCheap } = wanted;
  const size = wanted.size ?? messages.length;
  const columnsWin = (of: ReadonlyArray<Field>, count: number) =>
    pace.expectedMillis(size, of.length + GUARD_COLUMNS) < byIdMillis(of, count);
  const suits = (columns: number) =>
    (only === undefined || columnsWin(fields, only.length)) && pace.affords(place.owner, size, columns);
  const otherwise = (): Listed => (only === undefined ? { leftOut: "time" } : listById(session, pace, place, wanted));

  // A label whose mail is all known already needs only its id column.
  if (!suits(given.size < size ? fields.length + GUARD_COLUMNS : 1)) return otherwise();
  const chosen = only && new Set(only);
  const isChosen = (number: number) => chosen?.has(number) ?? true;
  const isNew = (number: number) => isChosen(number) && !given.has(number);
  let numbers = pace.numbersIn(place);
  if (!numbers.some(isNew)) return { numbers: numbers.filter(isChosen), rows: [] };
  if (fields.length === 0) return { numbers, rows: [] };

  const cheapDetails = (rows: ReadonlyArray<Row>) =>
    ifCheap && columnsWin(ifCheap.fields, likelyChosen(ifCheap, rows)) && suits(ifCheap.fields.length + 1)
      ? ifCheap.fields
      : [];
  const read = readSteadily(
    session,
    () => pace.numbersIn(place),
    (now) => {
      numbers = now;
      return suits(fields.length + 1)
        ? rowsFromColumns(session, messages, now, isNew, fields, cheapDetails)
        : undefined;
    },
    numbers,
  );
  if (read === undefined) return suits(fields.length + 1) && only === undefined ? { leftOut: "changing" } : otherwise();
  if (only !== undefined && hasGaps(read, fields)) return otherwise();
  for (const row of read) given.add(row.number);
  return { numbers: numbers.filter(isChosen), rows: read };
};

export const run = entry(({ wanted, budgetMillis }: ListInput, session): ListOutput => {
  const pace = paceOf(session, budgetMillis);
  const find = mailboxFinder(session);
  const given = new Map<FoundAccount, Set<number>>();

  const results = wanted.map((one): { readonly listed: Listed; readonly owner?: FoundAccount } => {
    if (pace.millisLeft() <= 0) return { listed: { leftOut: "time" } };
    const result = attempt(() => {
      const place = find(one.mailbox);
      if (place === undefined) return { listed: { leftOut: "missing" } } as const;
      const known = given.get(place.owner) ?? new Set();
      given.set(place.owner, known);
      return { listed: listOne(session, pace, place, one, known), owner: place.owner };
    });
    return result ?? { listed: { leftOut: "unreadable" } };
  });

  // Mailboxes are reached by position, so one that was added or removed meanwhile could mix them up.
  const shifted = new Set([...given.keys()].filter((owner) => !isUnchanged(owner)));
  return {
    listed: results.map(({ listed, owner }) => (owner && shifted.has(owner) ? { leftOut: "changing" } : listed)),
    elapsedMillis: session.elapsedMillis(),
  };
});
