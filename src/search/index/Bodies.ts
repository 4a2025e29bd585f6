/**
 * What is known of each row's text: what the index holds, and the few newest bodies that it does not hold yet, which
 * a search reads for itself. So new mail is found at once, whichever server is the writer and however busy it is.
 */
import { describeCause } from "../../domain/Errors.ts";
import { integer, isSqliteError } from "../../platform/Sqlite.ts";
import { fileOf } from "../../store/MessageRows.ts";
import type { StoreView } from "../../store/StoreView.ts";
import { extended } from "../catalog/Numbers.ts";
import { ORDER_DATE, Outdated, type Timeline } from "../catalog/Timeline.ts";
import type { BodySeeks } from "../engine/Plan.ts";
import { among, any, nothing, type Seek } from "../engine/Seek.ts";
import { holdsWords } from "../Term.ts";
import type { Body } from "./BodyStems.ts";
import { identityFor, IndexFault, inodeOf } from "./IndexFile.ts";
import { type IndexReader, openIndexReader } from "./IndexReader.ts";
import { summaryOf } from "./Summaries.ts";

const [WAITING, WHOLE, LACKING, GONE] = [0, 1, 2, 3];

/** A search reads all the mail that waits if it is no more than the first, and otherwise the newest of the second. */
const [SMALL_BACKLOG, NEWEST_READ] = [500, 50];
/** How many of the newest rows without text a search checks for a file. The indexer checks the others. */
const LACKING_CHECKED = 16;

type Document = ReturnType<IndexReader["nextDocuments"]>[number];

export interface Tally {
  /** The positions, ascending, that Mail has no text for. */
  readonly lacking: ReadonlyArray<number>;
  readonly isWaiting: (position: number) => boolean;
  readonly unsearched: Seek;
  /** Rough counts by the mailbox that stores the rows: they can include mail that has just been deleted. */
  readonly byHome: ReadonlyMap<number, { all: number; waiting: number; lacking: number }>;
}

export class Bodies {
  /** The inode of an index that turned out to be damaged. */
  damaged: number | undefined;
  /** Why an index that exists cannot be read. */
  fault: string | undefined;
  readonly folder: string;
  private readonly identity: string;
  private readonly timeline: Timeline;
  private reader: IndexReader | undefined;
  private inode: number | undefined;
  /** By slot. */
  private states: Int32Array = new Int32Array();
  /** Rows that the indexer saw before this thread did. */
  private early: ReadonlyArray<Document> = [];
  private readonly own = new Map<number, Body>();
  private counted: Tally | undefined;
  private checked: ReadonlyArray<number> | undefined;

  constructor(folder: string, storeUuid: string, timeline: Timeline) {
    this.folder = folder;
    this.identity = identityFor(storeUuid);
    this.timeline = timeline;
  }

  get hasIndex(): boolean {
    return this.reader !== undefined && this.damaged === undefined;
  }

  close(): void {
    this.reader?.close();
    this.reader = undefined;
  }

  private forget(): void {
    this.states.fill(WAITING);
    this.early = [];
    this.changed();
  }

  private changed(): void {
    this.counted = undefined;
    this.checked = undefined;
  }

  /** Does without the index. A damaged one stays open until it is replaced, so that no new file gets its inode. */
  giveUp(cause: unknown): void {
    if (cause instanceof IndexFault && !isSqliteError(cause.cause, "busy")) this.damaged = this.inode;
    else {
      this.fault = `The search index cannot be read: ${describeCause(cause)}.`;
      this.close();
    }
    this.forget();
  }

  catchUp(): void {
    if (this.states.length < this.timeline.size) {
      this.states = extended(this.states, this.timeline.size);
      this.changed();
    }
    try {
      const inode = inodeOf(this.folder);
      if (inode !== this.inode) {
        this.close();
        this.forget();
        [this.inode, this.damaged] = [inode, undefined];
      }
      this.fault = undefined;
      if (inode === undefined || this.damaged !== undefined) return;
      this.reader ??= openIndexReader(this.folder, this.identity);
      const early = this.early;
      this.early = [];
      this.record(early);
      while (this.record(this.reader?.nextDocuments() ?? []));
    } catch (cause) {
      this.giveUp(cause);
    }
  }

  private record(documents: ReadonlyArray<Document>): boolean {
    const { timeline } = this;
    this.early = this.early.concat(documents.filter(({ number }) => number > timeline.lastNumber));
    for (const { number, date, whole } of documents) {
      const position = timeline.positionOf(number);
      if (timeline.dateAt(position) !== date) continue;
      this.states[timeline.slotAt(position)] = whole ? WHOLE : LACKING;
      if (this.own.size > 0 && (whole || this.own.get(number)?.whole === false)) this.own.delete(number);
      this.changed();
    }
    return documents.length > 0;
  }

  /** The numbers of rows that wait for the indexer and still exist, newest arrival first, to just past a small backlog. */
  backlog({ index }: StoreView): ReadonlyArray<number> {
    if (this.checked !== undefined) return this.checked;
    const { timeline, states } = this;
    const dateOf = index.statement(`SELECT ${ORDER_DATE} AS date FROM messages m WHERE m.ROWID = ?`);
    const numbers: Array<number> = [];
    for (let slot = states.length - 1; slot >= 0 && numbers.length <= SMALL_BACKLOG; slot--) {
      if (states[slot] !== WAITING) continue;
      const number = timeline.numbers[slot] ?? 0;
      const row = dateOf.get(number);
      if (row === undefined) {
        states[slot] = GONE;
        this.own.delete(number);
        this.counted = undefined;
      } else if (integer(row["date"]) === timeline.dateAt(timeline.positionOf(number))) numbers.push(number);
      else throw new Outdated();
    }
    this.checked = numbers;
    return numbers;
  }

  /** The lowest row that the indexer has to look at; undefined when none waits. */
  firstWaiting(view: StoreView): number | undefined {
    return this.backlog(view).length === 0 ? undefined : this.timeline.numbers[this.states.indexOf(WAITING)];
  }

  /** The rows that a search should read for itself, with their files. */
  toRead(view: StoreView): ReadonlyArray<{ number: number; file: string | undefined; summary: string }> {
    const backlog = this.backlog(view);
    const withFile = (number: number) => ({ number, file: fileOf(view, number) });
    const fresh = (backlog.length > SMALL_BACKLOG ? backlog.slice(0, NEWEST_READ) : backlog)
      .filter((number) => !this.own.has(number))
      .map(withFile);
    const late = this.tally()
      .lacking.slice(-LACKING_CHECKED)
      .map((position) => withFile(this.timeline.numberAt(position)));
    return [...fresh, ...late.filter(({ file }) => file !== undefined)].map((row) => ({
      ...row,
      summary: summaryOf(view.index, row.number),
    }));
  }

  keep(number: number, body: Body): void {
    const position = this.timeline.positionOf(number);
    const state = this.states[this.timeline.slotAt(position)];
    const isNews = state === WAITING ? this.own.get(number)?.whole !== body.whole : state === LACKING && body.whole;
    if (!isNews) return;
    this.own.set(number, body);
    this.counted = undefined;
  }

  /** Counts what a search has read for itself as covered. */
  tally(): Tally {
    if (this.counted !== undefined) return this.counted;
    const { timeline } = this;
    const states = new Uint8Array(this.states);
    for (const [number, { whole }] of this.own) {
      states[timeline.slotAt(timeline.positionOf(number))] = whole ? WHOLE : LACKING;
    }
    const waiting: Array<number> = [];
    const lacking: Array<number> = [];
    for (let position = 0; position < states.length; position++) {
      const state = states[timeline.slotAt(position)];
      if (state === WAITING) waiting.push(position);
      else if (state === LACKING) lacking.push(position);
    }
    const byHome = new Map<number, { all: number; waiting: number; lacking: number }>();
    for (let slot = 0; waiting.length + lacking.length > 0 && slot < states.length; slot++) {
      const home = timeline.homes[slot] ?? 0;
      const counts = byHome.get(home) ?? { all: 0, waiting: 0, lacking: 0 };
      if (counts.all === 0) byHome.set(home, counts);
      if (states[slot] !== GONE) counts.all++;
      if (states[slot] === WAITING) counts.waiting++;
      if (states[slot] === LACKING) counts.lacking++;
    }
    const isWaiting = (position: number) => states[timeline.slotAt(position)] === WAITING;
    this.counted = { isWaiting, lacking, byHome, unsearched: among(timeline.size, waiting.concat(lacking)) };
    return this.counted;
  }

  /** Whether the row waits for the indexer, and whether the index holds all its text. */
  stateAt(position: number): "waiting" | "whole" | "lacking" {
    const state = this.states[this.timeline.slotAt(position)];
    return state === WAITING ? "waiting" : state === WHOLE ? "whole" : "lacking";
  }

  seeks(): BodySeeks {
    const { timeline, own } = this;
    const reader = this.hasIndex ? this.reader : undefined;
    return {
      unsearched: this.tally().unsearched,
      holding: (term) => {
        const indexed = reader?.holding(term, timeline) ?? nothing;
        const positions = [...own].flatMap(([number, { stems }]) =>
          holdsWords(term, stems) ? timeline.positionOf(number) : [],
        );
        return positions.length === 0 ? indexed : any([among(timeline.size, positions), indexed]);
      },
    };
  }
}
