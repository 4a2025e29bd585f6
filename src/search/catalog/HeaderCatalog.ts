/**
 * The headers of all mail, in memory and in order of date. It comes from Mail's database alone, so it is whole from
 * the first search, with or without the index. Each field is loaded when a search first needs it.
 */
import { integer, text } from "../../platform/Sqlite.ts";
import type { EnvelopeIndex } from "../../store/EnvelopeIndex.ts";
import type { HeaderField } from "../Term.ts";
import { indexIn, noPairs, numbersIn, type Pairs, withPairs } from "./Numbers.ts";
import type { SavedLists } from "./SavedLists.ts";
import { Texts } from "./TrigramTable.ts";
import { Timeline } from "./Timeline.ts";

/** Each gives `id` and `text`. These tables never reuse a ROWID, so what is new has a higher one. */
const TEXTS = {
  subjects: `SELECT m.ROWID AS id, coalesce(m.subject_prefix, '') || coalesce(s.subject, '') AS text
    FROM messages m LEFT JOIN subjects s ON s.ROWID = m.subject`,
  // As `addressText` writes a person.
  people: "SELECT ROWID AS id, comment || ' <' || address || '>' AS text FROM addresses",
  files: "SELECT ROWID AS id, coalesce(name, '') || '' AS text FROM attachments",
};

const recipients = (type: number) =>
  `SELECT message AS id, message, address AS entry FROM recipients WHERE +type = ${type}`;

/** Each links a `message` to the `entry` that is one of its texts. What is new has a higher `id`. */
const FIELDS: Readonly<Record<HeaderField, readonly [keyof typeof TEXTS, string]>> = {
  subject: ["subjects", "SELECT ROWID AS id, ROWID AS message, ROWID AS entry FROM messages"],
  sender: ["people", "SELECT ROWID AS id, ROWID AS message, coalesce(sender, -1) AS entry FROM messages"],
  to: ["people", recipients(0)],
  cc: ["people", recipients(1)],
  // Mail can add these long after the message, when it downloads the body.
  filenames: ["files", "SELECT ROWID AS id, message, ROWID AS entry FROM attachments"],
};

export const FIELD_NAMES: ReadonlyArray<HeaderField> = ["subject", "sender", "to", "cc", "filenames"];

// Small enough for each load to be garbage of the short-lived kind, which keeps the heap small.
const TEXTS_AT_ONCE = 1_000;
const IDS_AT_ONCE = 5_000;

const parseTexts: (json: string) => ReadonlyArray<string> = JSON.parse;

export interface Column {
  readonly texts: Texts;
  /** The position of a message with the entry of each of its texts. */
  links: Pairs;
  lastId: number;
}

export class Catalog {
  readonly timeline = new Timeline();
  readonly index: EnvelopeIndex;
  private readonly texts = { subjects: new Texts(), people: new Texts(), files: new Texts() };
  private readonly columns = new Map<HeaderField, Column>();
  private readonly current = new Set<HeaderField>();
  private saved: SavedLists | undefined;

  constructor(index: EnvelopeIndex) {
    this.index = index;
  }

  /** Call it after Mail commits, in the same snapshot as the reads that follow. */
  catchUp(): void {
    this.current.clear();
    const moved = this.timeline.catchUp(this.index);
    if (moved === undefined) return;
    for (const { links } of this.columns.values()) {
      const { keys } = links;
      for (let at = 0; at < keys.length; at++) keys[at] = moved[keys[at] ?? 0] ?? 0;
    }
  }

  /** All but the timeline, once every field is loaded. */
  lists(): ReadonlyArray<Int32Array | Buffer> {
    const columns = FIELD_NAMES.map((field) => this.column(field));
    return [
      ...Object.values(this.texts).flatMap((texts) => texts.lists()),
      ...columns.flatMap(({ links, lastId }) => [links.keys, links.values, Int32Array.of(lastId)]),
    ];
  }

  /** It reads from the file until `close`. */
  restore(saved: SavedLists): void {
    for (const texts of Object.values(this.texts)) texts.restore(saved);
    for (const field of FIELD_NAMES) {
      const links = { keys: saved.integers(), values: saved.integers() };
      this.columns.set(field, { texts: this.texts[FIELDS[field][0]], links, lastId: saved.integers()[0] ?? 0 });
    }
    this.saved = saved;
  }

  close(): void {
    this.saved?.close();
    this.saved = undefined;
  }

  /** Loads a little more of what has never been loaded, and says whether that was all. */
  loadSome(): boolean {
    const field = FIELD_NAMES.find((name) => !this.columns.has(name));
    if (field !== undefined && this.loadTexts(field)) this.column(field);
    return field === undefined;
  }

  /** Says whether those were the last. */
  private loadTexts(field: HeaderField): boolean {
    const [source] = FIELDS[field];
    const texts = this.texts[source];
    const row = this.index
      .statement(
        `SELECT group_concat(id) AS ids, json_group_array(text) AS texts
         FROM (SELECT * FROM (${TEXTS[source]}) WHERE id > ? ORDER BY id LIMIT ${TEXTS_AT_ONCE})`,
      )
      .get(texts.ids.at(-1) ?? 0);
    const ids = numbersIn(row?.["ids"]);
    texts.add(ids, parseTexts(text(row?.["texts"])));
    return ids.length < TEXTS_AT_ONCE;
  }

  column(field: HeaderField): Column {
    const column = this.columns.get(field) ?? { texts: this.texts[FIELDS[field][0]], links: noPairs(), lastId: 0 };
    if (!this.current.has(field)) {
      while (!this.loadTexts(field));
      this.link(column, FIELDS[field][1]);
      this.columns.set(field, column);
      this.current.add(field);
    }
    return column;
  }

  private link(column: Column, sql: string): void {
    const { statement } = this.index;
    const nextId = statement(`SELECT id FROM (${sql}) WHERE id > ? ORDER BY id LIMIT 1`);
    const links = statement(
      `SELECT max(id) AS last, group_concat(message) AS messages, group_concat(entry) AS entries
       FROM (${sql}) WHERE id >= :first AND id < :first + ${IDS_AT_ONCE}`,
    );
    for (let next = nextId.get(column.lastId); next !== undefined; next = nextId.get(column.lastId)) {
      const row = links.get({ first: integer(next["id"]) });
      const found = {
        positions: numbersIn(row?.["messages"]).map((number) => this.timeline.positionOf(number)),
        entries: numbersIn(row?.["entries"]).map((id) => indexIn(column.texts.ids, id)),
      };
      const isKnown = (_: number, at: number) => found.positions[at] !== -1 && found.entries[at] !== -1;
      column.links = withPairs(column.links, found.positions.filter(isKnown), found.entries.filter(isKnown));
      column.lastId = integer(row?.["last"]);
    }
  }
}
