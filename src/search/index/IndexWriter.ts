/** Writes the index. Only the holder of its lock may. Every batch is one transaction, so a kill loses one at most. */
import { integer, type Row, text } from "../../platform/Sqlite.ts";
import { numbersIn } from "../catalog/Numbers.ts";
import type { Attachment, Body } from "./BodyStems.ts";
import { filesIn, stateIn, WHOLE, withFiles, withFileText } from "./Facts.ts";
import type { FileStems } from "./FileStems.ts";
import { openForWriting } from "./IndexCreation.ts";
import { FILES_IN_A_MESSAGE, keyOf, type Table, TABLES, watched } from "./IndexFile.ts";
import { compact, digest, trimKeptBodies } from "./IndexUpkeep.ts";

/** Tells one message from another that a restored Mail database has put in the same row. */
export interface Stamp {
  readonly number: number;
  readonly date: number;
  readonly hash: number;
}

/** From a row with the lists `numbers`, `dates` and `hashes`. */
export const stampsIn = (row: Row | undefined): ReadonlyArray<Stamp> => {
  const [dates, hashes] = [numbersIn(row?.["dates"]), numbersIn(row?.["hashes"])];
  return numbersIn(row?.["numbers"]).map((number, at) => ({ number, date: dates[at] ?? 0, hash: hashes[at] ?? 0 }));
};

export interface ReadFile {
  readonly number: number;
  readonly part: string;
  /** Undefined while Mail has not downloaded it. */
  readonly read: FileStems | undefined;
}

type Words = Array<readonly [key: bigint, stems: string]>;

export const openIndexWriter = (folder: string, identity: string, checkHalt: () => void) => {
  const database = openForWriting(folder, identity);
  database.exec("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 0");
  const addDocument = database.prepare("INSERT INTO documents (number, date, hash, facts) VALUES (?, ?, ?, ?)");
  const takeDocument = database.prepare("DELETE FROM documents WHERE number = ? RETURNING date, hash, facts");
  // Some releases of Node bind an empty array, which a message without text gives, as NULL.
  const addText = database.prepare("INSERT INTO texts VALUES (?, ?, ?, coalesce(?, x''))");

  const addWords = (table: Table, words: Words): void => {
    const insert = database.prepare(`INSERT INTO ${table} (rowid, stems) VALUES (?, ?)`);
    // FTS5 starts a new segment whenever a key is lower than the last.
    for (const [key, stems] of words.toSorted(([a], [b]) => (a < b ? -1 : 1))) {
      checkHalt();
      insert.run(key, stems);
    }
  };

  const remove = (numbers: ReadonlyArray<number>): void => {
    const takeTexts = database.prepare("DELETE FROM texts WHERE number = ? RETURNING file");
    const removeWaiting = database.prepare("DELETE FROM waiting_files WHERE number = ?");
    const removeMap = database.prepare("DELETE FROM text_maps WHERE number = ?");
    const tables = TABLES.map((table) => [table, database.prepare(`DELETE FROM ${table} WHERE rowid = ?`)] as const);
    for (const number of numbers) {
      checkHalt();
      const date = integer(takeDocument.all(number)[0]?.["date"]);
      removeWaiting.run(number);
      removeMap.run(number);
      const files = takeTexts.all(number).map((row) => integer(row["file"]));
      for (const file of new Set([0, ...files])) {
        for (const [table, removeWords] of tables) {
          if ((table === "file_words") === file > 0) removeWords.run(keyOf(table, date, number, file));
        }
      }
    }
  };

  /** Removes the rows in `numbers`, then adds the bodies, all or nothing. */
  const write = (numbers: ReadonlyArray<number>, bodies: ReadonlyArray<Stamp & Body>): void => {
    const addWaiting = database.prepare("INSERT OR IGNORE INTO waiting_files VALUES (?, ?, ?, ?, ?, 0)");
    const addMap = database.prepare("INSERT INTO text_maps VALUES (?, ?)");
    database.exec("BEGIN IMMEDIATE");
    remove(numbers);
    for (const { number, date, hash, facts, kept, textMap, files } of bodies) {
      addDocument.run(number, date, hash, facts);
      if (kept !== undefined) addText.run(number, 0, null, kept);
      if (textMap !== undefined) addMap.run(number, textMap);
      for (const { part, name, mimeType, charset } of files)
        addWaiting.run(number, part, name, mimeType, charset ?? null);
    }
    addWords(
      "words",
      bodies.map(({ date, number, stems }) => [keyOf("words", date, number), stems]),
    );
    addWords(
      "header_words",
      bodies.map(({ date, number, headerStems }) => [keyOf("header_words", date, number), headerStems]),
    );
    database.exec("COMMIT");
  };

  /** Each message's row is written anew, so that readers learn of it. */
  const writeFiles = (files: ReadonlyArray<ReadFile>): void => {
    const markAbsent = database.prepare("UPDATE waiting_files SET absent = 1 WHERE number = ? AND part = ?");
    const markRead = database.prepare("DELETE FROM waiting_files WHERE number = ? AND part = ?");
    const stillWaiting = database.prepare(
      "SELECT sum(NOT absent) AS waiting, sum(absent) AS absent FROM waiting_files WHERE number = ?",
    );
    const lastFile = database.prepare("SELECT max(file) AS file FROM texts WHERE number = ?");
    const words: Words = [];
    database.exec("BEGIN IMMEDIATE");
    for (const { number, part, read } of files) {
      (read === undefined ? markAbsent : markRead).run(number, part);
      const { date, hash, facts: before } = takeDocument.all(number)[0] ?? {};
      const first = integer(lastFile.get(number)?.["file"]) + 1;
      const texts = read?.texts.slice(0, FILES_IN_A_MESSAGE - first) ?? [];
      texts.forEach(({ name, stems, kept }, at) => {
        addText.run(number, first + at, name, kept);
        words.push([keyOf("file_words", integer(date), number, first + at), stems]);
      });
      const { waiting, absent } = stillWaiting.get(number) ?? {};
      const unreadable = read === undefined ? 0 : read.unreadable + read.texts.length - texts.length;
      let facts = texts.length > 0 ? withFileText(integer(before)) : integer(before);
      facts = withFiles(withFiles(facts, "waiting", integer(waiting)), "absent", integer(absent));
      facts = withFiles(facts, "unreadable", filesIn(facts, "unreadable") + unreadable);
      addDocument.run(number, integer(date), integer(hash), facts);
    }
    addWords("file_words", words);
    database.exec("COMMIT");
  };

  return {
    write: watched(write),
    writeFiles: watched(writeFiles),

    /** What it holds for the rows between these numbers, both included. */
    documents: watched((from: number, to: number): Map<number, { stamp: Stamp; whole: boolean }> => {
      const row = database
        .prepare(
          `SELECT group_concat(number) AS numbers, group_concat(date) AS dates, group_concat(hash) AS hashes,
             group_concat(facts) AS facts FROM documents WHERE number BETWEEN ? AND ?`,
        )
        .get(from, to);
      const facts = numbersIn(row?.["facts"]);
      return new Map(
        stampsIn(row).map((stamp, at) => [stamp.number, { stamp, whole: stateIn(facts[at] ?? 0) === WHOLE }]),
      );
    }),

    /** The attachments that have not been read, newest mail first. */
    waitingFiles: watched((): ReadonlyArray<Attachment & { number: number; isAbsent: boolean }> =>
      database
        .prepare("SELECT w.* FROM waiting_files w CROSS JOIN documents d USING (number) ORDER BY d.date DESC")
        .all()
        .map(({ number, part, name, type, charset, absent }) => ({
          number: integer(number),
          part: text(part),
          name: text(name),
          mimeType: text(type),
          ...(charset !== null && { charset: text(charset) }),
          isAbsent: integer(absent) === 1,
        })),
    ),

    compact: watched((tables: ReadonlyArray<Table>) => compact(database, tables, checkHalt)),
    trimKeptBodies: watched((bytes: number) => trimKeptBodies(database, bytes)),
    digest: watched(() => digest(database, checkHalt)),
    close: () => database.close(),
  };
};

export type IndexWriter = ReturnType<typeof openIndexWriter>;
