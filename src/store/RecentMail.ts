/** Lists recent mail for triage. Where a row is and how it is marked is read after each change; what it says, once. */
import type { Mailbox, Message } from "../domain/Mail.ts";
import { isFolder } from "../domain/triage/Incoming.ts";
import type { Entry } from "../domain/triage/Overview.ts";
import { type Counters, digest32, type Mark } from "../domain/triage/SinceToken.ts";
import { integer, text } from "../platform/Sqlite.ts";
import { FLAGS, HOLDER_COLUMNS, holdersIn, readMessages } from "./MessageRows.ts";
import type { StoreView } from "./StoreView.ts";

const REMEMBERED_ROWS = 20_000;

export const readCounters = ({ index }: StoreView): Counters => {
  const row = index
    .statement(`SELECT (SELECT max(seq) FROM sqlite_sequence WHERE name = 'messages') AS row,
         (SELECT max(global_message_id) FROM messages) AS mail`)
    .get();
  return { store: digest32(index.uuid), row: integer(row?.["row"]), mail: integer(row?.["mail"]) };
};

// A move makes a new row of old mail: its `global_message_id` and its date are from before the mark.
const arrivedAfter = ({ time, counters }: Mark) =>
  counters === undefined
    ? { where: "m.date_received >= ?", order: "m.date_received", values: [time] }
    : {
        where: "m.ROWID > ? AND (+m.global_message_id > ? OR +m.date_received > ?)",
        order: "+m.date_received",
        values: [counters.row, counters.mail, time],
      };

/** What reached the scope after the mark, newest first and at most `limit` rows. */
export type RecentMail = (
  view: StoreView,
  scope: ReadonlyArray<Mailbox>,
  mark: Mark,
  limit: number,
) => ReadonlyArray<Entry>;

// A row that was made for a move is younger than the rows of the mail that came next.
const MOVED_LATER = `
  SELECT 1 FROM messages m WHERE m.ROWID = ? AND m.ROWID > (SELECT min(id) FROM (
    SELECT ROWID AS id FROM messages WHERE global_message_id > m.global_message_id ORDER BY global_message_id LIMIT 50))`;

const makeListing = (): RecentMail => {
  const remembered = new Map<number, { readonly state: number; readonly message: Message }>();
  const unmoved = new Map<number, boolean>();

  /** Asked only where it matters. A Gmail label leaves the row as it is, so there it cannot be told. */
  const isWhereItArrived = ({ index }: StoreView, { number, mailbox, isRead }: Message) => {
    if (!isRead || !isFolder(mailbox) || mailbox.account.usesLabels) return false;
    const answer = unmoved.get(number) ?? index.statement(MOVED_LATER).get(number) === undefined;
    unmoved.set(number, answer);
    return answer;
  };

  return (view, scope, mark, limit) => {
    const { where, order, values } = arrivedAfter(mark);
    const list = view.index.has("messages.list_id_hash") ? "CAST(nullif(m.list_id_hash, 0) AS TEXT)" : "NULL";
    const found = view.index
      .statement(
        `WITH scope AS (SELECT value FROM json_each(?)), corrected AS (SELECT value FROM json_each(?))
         SELECT m.ROWID AS id, ${HOLDER_COLUMNS}, m.conversation_id AS thread, ${list} AS list,
           (m.flags & ${2 ** 42 - 1}) | ((m.read != 0) << 42) | ((m.flagged != 0) << 43) AS state
         FROM messages m WHERE ${where} AND +m.deleted = 0
           AND (+m.mailbox IN scope OR EXISTS (SELECT 1 FROM labels WHERE message_id = m.ROWID AND +mailbox_id IN scope)
             OR +m.ROWID IN corrected)
         ORDER BY ${order} DESC LIMIT ?`,
      )
      .all(
        JSON.stringify(scope.flatMap((mailbox) => view.rowOf(mailbox)?.rowId ?? [])),
        JSON.stringify([...(view.correctedHolders?.keys() ?? [])]),
        ...values,
        limit,
      );

    const holders = holdersIn(view, scope);
    const rows = found.flatMap((row) => {
      const held = holders(row);
      // Of Gmail's labels, the user's own says more than Important.
      const mailbox = (held[0]?.role === undefined && held.find(isFolder)) || held[0];
      return mailbox === undefined
        ? []
        : { row, held, mailbox, number: integer(row["id"]), state: integer(row["state"]) };
    });
    const stale = rows.filter(({ number, state }) => remembered.get(number)?.state !== state);
    const fresh = new Map(readMessages(view, stale).map((message) => [message.number, message]));

    const entries = rows.flatMap(({ row, held, mailbox, number, state }): Entry | [] => {
      const known = fresh.get(number) ?? remembered.get(number)?.message;
      if (known === undefined) return [];
      const message = known.mailbox === mailbox ? known : { ...known, mailbox };
      if (fresh.has(number) || message !== known) remembered.set(number, { state, message });
      return {
        message,
        thread: integer(row["thread"]) > 0 ? `c${text(row["thread"])}` : message.mailKey,
        list: text(row["list"]) || undefined,
        isAnswered: (state & FLAGS.answered) !== 0,
        // Gmail keeps a draft in All Mail too.
        isDraft: held.some(({ role }) => role === "drafts") || ((state & FLAGS.draft) !== 0 && mailbox.role !== "sent"),
        isWhereItArrived: isWhereItArrived(view, message),
      };
    });
    if (remembered.size > REMEMBERED_ROWS) for (const memory of [remembered, unmoved]) memory.clear();
    return entries;
  };
};

interface Window {
  readonly scope: ReadonlyArray<Mailbox>;
  readonly from: number;
  readonly entries: ReadonlyArray<Entry>;
}

const KEPT_WINDOWS = 3;

/** For one open database, in which a row number is never used twice. Until Mail commits, a window is listed once. */
export const makeRecentMail = (): RecentMail => {
  const list = makeListing();
  const windows = new WeakMap<StoreView, ReadonlyArray<Window>>();

  return (view, scope, mark, limit) => {
    if (mark.counters !== undefined) return list(view, scope, mark, limit);
    const kept = windows.get(view) ?? [];
    const wider = kept.find(
      (window) =>
        window.from <= mark.time &&
        window.scope.length === scope.length &&
        window.scope.every((mailbox, at) => mailbox === scope[at]),
    );
    if (wider !== undefined) return wider.entries.filter(({ message }) => message.receivedAt >= mark.time);
    const entries = list(view, scope, mark, limit);
    if (entries.length < limit)
      windows.set(view, [{ scope, from: mark.time, entries }, ...kept].slice(0, KEPT_WINDOWS));
    return entries;
  };
};
