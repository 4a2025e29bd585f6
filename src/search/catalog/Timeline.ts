/**
 * Every row of Mail's `messages` table in order of date, with only what a row keeps for life. A row's slot is its
 * place in order of arrival and never changes; its position is its place by date, from 0 for the oldest.
 */
import type { Position } from "../../domain/Search.ts";
import { integer } from "../../platform/Sqlite.ts";
import type { EnvelopeIndex } from "../../store/EnvelopeIndex.ts";
import { MAIL_KEY } from "../../store/MessageRows.ts";
import { StoreFault } from "../../store/StoreFault.ts";
import { appended, extended, indexIn, lastAtMost, noPairs, numbersIn, withPairs } from "./Numbers.ts";
import type { SavedLists } from "./SavedLists.ts";

const LATEST = 2 ** 31 - 1;

/** SQL for the date by which a row of `messages m` is ordered, here and in the index. */
export const ORDER_DATE = `max(0, min(${LATEST}, CAST(coalesce(m.date_received, 0) AS INTEGER)))`;

/** SQL for what tells a row of `messages m` from another that a restored database has put in its place. */
export const ROW_HASH = "m.message_id & 0x7fffffff";

export const orderDate = (seconds: number): number => Math.max(0, Math.min(LATEST, seconds));

/** All has to be loaded again: Mail changed what a row was taken to keep for life, or the saved headers are gone. */
export class Outdated extends Error {}

const ROWS_AT_ONCE = 5_000;
const ROWS_COMPARED = 50;

export class Timeline {
  /** By slot: the ROWID, the key that a mail's copies share, the mailbox that stores the row, and the position. */
  numbers: Int32Array = new Int32Array();
  mails: Int32Array = new Int32Array();
  homes: Int32Array = new Int32Array();
  positions: Int32Array = new Int32Array();
  /** By position: the date and the slot. */
  private byDate = noPairs();

  get size(): number {
    return this.numbers.length;
  }

  get lastNumber(): number {
    return this.numbers.at(-1) ?? 0;
  }

  slotAt(position: number): number {
    return this.byDate.values[position] ?? -1;
  }

  dateAt(position: number): number {
    return this.byDate.keys[position] ?? -1;
  }

  numberAt(position: number): number {
    return this.numbers[this.slotAt(position)] ?? -1;
  }

  /** This and the next give -1 for a row that is not known. */
  slotOf(number: number): number {
    return indexIn(this.numbers, number);
  }

  positionOf(number: number): number {
    return this.positions[this.slotOf(number)] ?? -1;
  }

  /** The highest position received before this time, or -1. */
  lastBefore(seconds: number): number {
    return lastAtMost(this.byDate.keys, Math.ceil(seconds) - 1);
  }

  /** The highest position that comes after this place in results, or -1. */
  following({ receivedAt, number }: Position): number {
    const date = orderDate(receivedAt);
    let position = this.lastBefore(date + 1);
    while (this.dateAt(position) === date && this.numberAt(position) >= number) position--;
    return position;
  }

  lists(): ReadonlyArray<Int32Array> {
    return [this.numbers, this.mails, this.homes, this.positions, this.byDate.keys, this.byDate.values];
  }

  restore(saved: SavedLists): void {
    this.numbers = saved.integers();
    this.mails = saved.integers();
    this.homes = saved.integers();
    this.positions = saved.integers();
    this.byDate = { keys: saved.integers(), values: saved.integers() };
  }

  /** False for a database that was restored from a backup, where the highest rows are yet to come or are other mail. */
  agreesWith(index: EnvelopeIndex): boolean {
    const given = index.statement("SELECT max(seq) AS last FROM sqlite_sequence WHERE name = 'messages'").get();
    const highest = index
      .statement(
        `SELECT m.ROWID AS id, ${ORDER_DATE} AS date, ${MAIL_KEY} AS mail FROM messages m
         WHERE m.ROWID <= ? ORDER BY m.ROWID DESC LIMIT ${ROWS_COMPARED}`,
      )
      .all(this.lastNumber);
    return (
      integer(given?.["last"]) >= this.lastNumber &&
      highest.every(({ id, date, mail }) => {
        const slot = this.slotOf(integer(id));
        return this.mails[slot] === integer(mail) && this.dateAt(this.positions[slot] ?? -1) === integer(date);
      })
    );
  }

  /**
   * Takes in the rows that Mail has added; it never reuses a ROWID. Deleted rows stay, and fail every live check.
   * When old rows move up, gives the new position for each old one.
   */
  catchUp(index: EnvelopeIndex): Int32Array | undefined {
    const known = this.size;
    const newest = integer(index.statement("SELECT max(ROWID) AS id FROM messages").get()?.["id"]);
    if (newest > LATEST) throw new StoreFault("unsupported", `Mail's row numbers go beyond ${LATEST}.`);
    if (this.lastNumber >= newest) return undefined;
    let oldSlots: Int32Array | undefined;
    let firstMoved = known;
    while (this.lastNumber < newest) {
      const row = index
        .statement(
          `SELECT group_concat(id) AS ids, group_concat(date) AS dates, group_concat(mail) AS mails, group_concat(home) AS homes
           FROM (SELECT m.ROWID AS id, ${ORDER_DATE} AS date, ${MAIL_KEY} AS mail, m.mailbox AS home
                 FROM messages m WHERE m.ROWID > ? ORDER BY m.ROWID LIMIT ${ROWS_AT_ONCE})`,
        )
        .get(this.lastNumber);
      const dates = numbersIn(row?.["dates"]);
      const slots = dates.map((_, at) => this.size + at);
      firstMoved = Math.min(firstMoved, this.lastBefore(Math.min(...dates) + 1) + 1);
      if (firstMoved < known) oldSlots ??= this.byDate.values.slice(0, known);
      this.byDate = withPairs(this.byDate, dates, slots);
      this.numbers = appended(this.numbers, numbersIn(row?.["ids"]));
      this.mails = appended(this.mails, numbersIn(row?.["mails"]));
      this.homes = appended(this.homes, numbersIn(row?.["homes"]));
    }
    this.positions = extended(this.positions, this.size);
    for (let position = firstMoved; position < this.size; position++) this.positions[this.slotAt(position)] = position;
    return oldSlots?.map((slot) => this.positions[slot] ?? 0);
  }
}
