/**
 * What is known of each row's text: what the index holds, and the few newest bodies that it does not hold yet, which
 * a search reads for itself. So new mail is found at once, whichever server is the writer and however busy it is.
 */
import { describeCause } from "../../domain/Errors.ts";
import { integer, isSqliteError } from "../../platform/Sqlite.ts";
import { hasPartOnDisk } from "../../store/Emlx.ts";
import { fileOf } from "../../store/MessageRows.ts";
import type { StoreView } from "../../store/StoreView.ts";
import { extended } from "../catalog/Numbers.ts";
import { ORDER_DATE, Outdated, type Timeline } from "../catalog/Timeline.ts";
import { makeRecycler } from "../engine/PositionSet.ts";
import { firstOf } from "../engine/Seek.ts";
import type { Body, BodyPlace } from "./BodyStems.ts";
import { GONE, LACKING, stateIn, WAITING, WHOLE } from "./Facts.ts";
import { fetchedFinder } from "./FetchedMail.ts";
import { identityFor, IndexFault, inodeOf } from "./IndexFile.ts";
import { type Documents, type IndexReader, openIndexReader } from "./IndexReader.ts";
import { type Lookup, lookupIn } from "./Lookup.ts";
import { rowTextOf } from "./RowText.ts";
import { type Tally, tallyOf } from "./Tally.ts";

/** A search reads all the mail that waits while the backlog is small, and otherwise only the newest. */
const [SMALL_BACKLOG, NEWEST_READ] = [500, 50];
/** How many of the newest rows that lack their text or a file are watched for it. A sweep checks the others. */
const WATCHED = 16;

/** A message's file, and the map of its HTML where the index has one. */
export interface MappedFile {
  readonly file: string;
  readonly textMap: Uint8Array | undefined;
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
  /** By slot, as the index has them. */
  private facts: Int32Array = new Int32Array();
  /** Rows that the indexer saw before this thread did. */
  private early: Array<Documents> = [];
  private readonly own = new Map<number, Body>();
  private readonly recycled = makeRecycler();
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
    this.facts.fill(WAITING);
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
    if (this.facts.length < this.timeline.size) {
      this.facts = extended(this.facts, this.timeline.size);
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
      for (const documents of early) this.record(documents);
      while (this.reader !== undefined && this.record(this.reader.nextDocuments()));
    } catch (cause) {
      this.giveUp(cause);
    }
  }

  private record({ numbers, dates, facts }: Documents): boolean {
    const { timeline } = this;
    for (let at = 0; at < numbers.length; at++) {
      const [number, date, known] = [numbers[at] ?? 0, dates[at] ?? 0, facts[at] ?? 0];
      const slot = timeline.slotOf(number);
      if (slot < 0 && number > timeline.lastNumber)
        this.early.push({ numbers: [number], dates: [date], facts: [known] });
      if (slot >= 0 && timeline.dateAt(timeline.positions[slot] ?? 0) === date) this.facts[slot] = known;
    }
    if (numbers.length === 0) return false;
    for (const [number, body] of this.own) if (!this.isNews(number, body)) this.own.delete(number);
    this.changed();
    return true;
  }

  /** Whether a body says more than the index does. */
  private isNews(number: number, body: Body): boolean {
    const state = stateIn(this.facts[this.timeline.slotOf(number)] ?? GONE);
    return state === WAITING || (state === LACKING && stateIn(body.facts) === WHOLE);
  }

  /** The numbers of rows that wait for the indexer and still exist, newest arrival first, to just past a small backlog. */
  backlog({ index }: StoreView): ReadonlyArray<number> {
    if (this.checked !== undefined) return this.checked;
    const { timeline, facts } = this;
    const dateOf = index.statement(`SELECT ${ORDER_DATE} AS date FROM messages m WHERE m.ROWID = ?`);
    const numbers: Array<number> = [];
    for (let slot = facts.length - 1; slot >= 0 && numbers.length <= SMALL_BACKLOG; slot--) {
      if (facts[slot] !== WAITING) continue;
      const number = timeline.numbers[slot] ?? 0;
      const row = dateOf.get(number);
      if (row === undefined) {
        facts[slot] = GONE;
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
    const waiting = this.backlog(view).length === 0 ? [] : [this.timeline.numbers[this.facts.indexOf(WAITING)] ?? 0];
    // A body that came late is only in memory so far, and its attachments are not even that.
    const first = [...this.own.keys(), ...waiting].reduce((lowest, number) => Math.min(lowest, number), Infinity);
    return first === Infinity ? undefined : first;
  }

  /** Whether an attachment waits, or Mail has just downloaded one. */
  hasFilesToRead(view: StoreView): boolean {
    const { waitingFiles, absentFiles } = this.tally();
    const { timeline } = this;
    return (
      waitingFiles.last(timeline.size - 1) >= 0 ||
      firstOf(absentFiles.seek, timeline.size - 1, WATCHED).some((position) => {
        const number = timeline.numberAt(position);
        const file = fileOf(view, number);
        return file !== undefined && this.reader?.absentParts(number).some((part) => hasPartOnDisk(file, part));
      })
    );
  }

  /** The file with the most of a row's text. */
  fileOf(view: StoreView, number: number): string | undefined {
    return fetchedFinder(this.folder, view.index)(number) ?? fileOf(view, number);
  }

  mappedFileOf(view: StoreView, lookup: Lookup | undefined, number: number): MappedFile | undefined {
    const file = this.fileOf(view, number);
    return file === undefined ? undefined : { file, textMap: lookup?.textMap(number) };
  }

  /** The rows that a search should read for itself. */
  toRead(view: StoreView): ReadonlyArray<BodyPlace & { number: number }> {
    const backlog = this.backlog(view);
    const withFile = (number: number) => ({ number, file: this.fileOf(view, number) });
    const fresh = (backlog.length > SMALL_BACKLOG ? backlog.slice(0, NEWEST_READ) : backlog)
      .filter((number) => !this.own.has(number))
      .map(withFile);
    const late = firstOf(this.tally().lacking.seek, this.timeline.size - 1, WATCHED)
      .map((position) => withFile(this.timeline.numberAt(position)))
      .filter(({ file }) => file !== undefined);
    return [...fresh, ...late].map((place) => ({
      ...place,
      row: rowTextOf(view.index, place.number),
      keepsText: true,
    }));
  }

  keep(number: number, body: Body): void {
    if (!this.isNews(number, body) || this.own.get(number)?.facts === body.facts) return;
    this.own.set(number, body);
    this.counted = undefined;
  }

  /** Counts what a search has read for itself as covered. */
  tally(): Tally {
    if (this.counted !== undefined) return this.counted;
    const facts = this.own.size === 0 ? this.facts : this.facts.slice();
    for (const [number, body] of this.own) facts[this.timeline.slotOf(number)] = body.facts;
    this.counted = tallyOf(this.timeline, facts);
    return this.counted;
  }

  /** As the index has them, without what a search has read for itself. */
  indexedFactsAt(position: number): number {
    return this.facts[this.timeline.slotAt(position)] ?? WAITING;
  }

  /** Making one voids the sets of holders of the one before, so none may be kept across an `await`. */
  lookup(withFiles: boolean): Lookup {
    const { timeline, facts, own } = this;
    return lookupIn({
      timeline,
      facts,
      own,
      withFiles,
      tally: this.tally(),
      newSet: this.recycled(timeline.size),
      reader: this.hasIndex ? this.reader : undefined,
    });
  }
}
