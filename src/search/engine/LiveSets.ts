/** The terms that Mail can change at any time: mailbox, flags and existence. They are read from its database alone. */
import { FLAG_COLORS, type FlagColor, type Mailbox } from "../../domain/Mail.ts";
import { FLAG_COLOR } from "../../store/MessageRows.ts";
import type { StoreView } from "../../store/StoreView.ts";
import { eachNumberIn } from "../catalog/Numbers.ts";
import type { Timeline } from "../catalog/Timeline.ts";
import { PositionSet } from "./PositionSet.ts";
import { all, any, lazily, not, nothing, type Seek } from "./Seek.ts";

interface LiveSet {
  /** A condition on `messages m`. A plus keeps the planner, which has no statistics, off a useless index. */
  readonly test: string;
  /** Selects every member as `id`. */
  readonly list: string;
  /** What the list costs, roughly, in rows of an index. */
  readonly cost: number;
}

/** What asking about one row costs, in the same unit. */
const TEST_COST = 12;
const FREE_COST = 200;
const SETS_KEPT = 100;

/** Valid until Mail commits or the timeline grows. */
export const makeLiveSets = (view: StoreView, timeline: Timeline) => {
  const { statement } = view.index;
  const known = new Map<string, Seek>();

  const membersOf = (list: string): Seek => {
    const members = new PositionSet(timeline.size);
    const ids = statement(`SELECT json_group_array(id) AS ids FROM (${list})`).get()?.["ids"];
    eachNumberIn(ids, (number) => members.add(timeline.positionOf(number)));
    return members.seek;
  };

  // Row by row suits a set that most mail is in, and the whole list a rare one. Starting with the first and
  // changing over once it has cost as much as the second is never worse than twice the better choice.
  const seekOf = ({ test, list, cost }: LiveSet): Seek => {
    const sql = `SELECT 1 FROM messages m WHERE m.ROWID = ? AND (${test})`;
    const testRow = statement(sql);
    let spent = FREE_COST;
    let members: Seek | undefined;
    return (position) => {
      if (members === undefined && (spent += TEST_COST) > cost) members = membersOf(list);
      if (members !== undefined) return members(position);
      return testRow.get(timeline.numberAt(position)) === undefined ? position - 1 : position;
    };
  };

  const live = (set: LiveSet): Seek => {
    const seek = known.get(set.test) ?? seekOf(set);
    if (known.size >= SETS_KEPT) known.clear();
    known.set(set.test, seek);
    return seek;
  };

  const where = (test: string, cost: number): Seek =>
    live({ test, list: `SELECT m.ROWID AS id FROM messages m WHERE ${test}`, cost });

  const total = (counts: ReadonlyArray<number>) => counts.reduce((sum, count) => sum + count, 0);

  /** The rows that Mail lists in any of the mailboxes and has not marked for removal. */
  const listedIn = (mailboxes: ReadonlyArray<Mailbox>): Seek => {
    const rows = mailboxes.flatMap((mailbox) => view.rowOf(mailbox) ?? []);
    if (rows.length === 0) return nothing;
    const homes = new Set(rows.map((row) => row.rowId));
    const labels = rows.filter((row) => row.source !== undefined && !homes.has(row.source));
    const [homeIds, labelIds] = [[...homes].join(), labels.map((row) => row.rowId).join()];
    // A label holds only the rows of its source: mail in Gmail's Trash can keep its labels.
    const labelled = "CROSS JOIN mailboxes b ON b.ROWID = l.mailbox_id AND +b.source = +m.mailbox";
    return live({
      test: `+m.deleted = 0 AND (+m.mailbox IN (${homeIds}) OR EXISTS (
        SELECT 1 FROM labels l ${labelled} WHERE l.message_id = m.ROWID AND +l.mailbox_id IN (${labelIds})))`,
      list: `SELECT ROWID AS id FROM messages WHERE deleted = 0 AND mailbox IN (${homeIds})
        UNION ALL SELECT m.ROWID FROM labels l CROSS JOIN messages m ON m.ROWID = l.message_id ${labelled}
        WHERE l.mailbox_id IN (${labelIds}) AND +m.deleted = 0`,
      cost: total(rows.map((row) => (row.source === undefined ? row.total : labels.includes(row) ? 4 * row.total : 0))),
    });
  };

  const inMailboxes = (mailboxes: ReadonlyArray<Mailbox>): Seek => {
    if (view.correctedHolders === undefined) return listedIn(mailboxes);
    const corrected = [...view.correctedHolders];
    const inScope = new Set(mailboxes.map((mailbox) => view.rowOf(mailbox)?.rowId));
    const rows = (areHeld: boolean) =>
      lazily(() => {
        const positions = corrected.flatMap(([number, ids]) =>
          ids.some((id) => inScope.has(id)) === areHeld ? timeline.positionOf(number) : [],
        );
        return new PositionSet(timeline.size, positions).seek;
      });
    return any([rows(true), all([not(rows(false)), listedIn(mailboxes)])]);
  };

  return {
    inMailboxes,
    unread: () =>
      where(
        "m.read = 0 AND m.deleted = 0",
        total([...view.mailboxRows.values()].map((row) => (row.source === undefined ? row.unread : 0))),
      ),
    flagged: (color: FlagColor | undefined) =>
      where(`m.flagged > 0${color ? ` AND ${FLAG_COLOR} = ${FLAG_COLORS.indexOf(color)}` : ""}`, timeline.size / 100),
    fromList: () =>
      view.index.has("messages.list_id_hash") ? where("m.list_id_hash != 0", timeline.size / 2) : nothing,
    larger: (bytes: number) => where(`m.size > ${bytes}`, timeline.size),
    withAttachment: () =>
      live({
        test: "EXISTS (SELECT 1 FROM attachments WHERE message = m.ROWID)",
        list: "SELECT message AS id FROM attachments",
        cost: timeline.size / 4,
      }),
  };
};

export type LiveSets = ReturnType<typeof makeLiveSets>;
