/** Reads the index, whichever server writes it. */
import type { SQLOutputValue } from "node:sqlite";
import { type Database, integer, openDatabase, text } from "../../platform/Sqlite.ts";
import { numbersIn } from "../catalog/Numbers.ts";
import type { Term } from "../Term.ts";
import { holdersIn, matchQuery } from "./Holders.ts";
import { FILES_IN_A_MESSAGE, hasIdentity, indexPath, keyOf, watched } from "./IndexFile.ts";
import { fileTextIn } from "./KeptText.ts";

const DOCUMENTS_AT_ONCE = 2_000;

/** Rows of the table `documents`, by column. */
export interface Documents {
  readonly numbers: ArrayLike<number>;
  readonly dates: ArrayLike<number>;
  readonly facts: ArrayLike<number>;
}

const integersIn = (value: SQLOutputValue | undefined): Int32Array =>
  value instanceof Uint8Array ? new Int32Array(value.buffer, value.byteOffset, value.length >> 2) : new Int32Array();

const readerOf = (database: Database) => {
  const digest = database.prepare("SELECT * FROM digest");
  const newDocuments = database.prepare(
    `SELECT max(serial) AS last, group_concat(number) AS numbers, group_concat(date) AS dates, group_concat(facts) AS facts
     FROM (SELECT * FROM documents WHERE serial > ? ORDER BY serial LIMIT ${DOCUMENTS_AT_ONCE})`,
  );
  const keptBody = database.prepare("SELECT CAST(kept AS TEXT) AS kept FROM texts WHERE number = ? AND file = 0");
  const keptFile = database.prepare("SELECT kept FROM texts WHERE number = ? AND file = ?");
  const textMap = database.prepare("SELECT map FROM text_maps WHERE number = ?");
  const fileName = database.prepare("SELECT name FROM texts WHERE number = ? AND file = ?");
  const inBody = database.prepare("SELECT 1 FROM words WHERE words MATCH ? AND rowid = ?");
  const inFiles = database.prepare(
    `SELECT group_concat(rowid % ${FILES_IN_A_MESSAGE}) AS files FROM file_words WHERE file_words MATCH ? AND rowid >= ? AND rowid < ?`,
  );
  const absentParts = database.prepare("SELECT part FROM waiting_files WHERE number = ? AND absent");
  let serial = 0;

  return {
    /** Some of the rows written since the last call; none once it has caught up. */
    nextDocuments: watched((): Documents => {
      const digested = serial === 0 ? digest.get() : undefined;
      const row = digested ?? newDocuments.get(serial);
      const listIn = digested ? integersIn : numbersIn;
      serial = Math.max(serial, integer(row?.["last"]));
      return { numbers: listIn(row?.["numbers"]), dates: listIn(row?.["dates"]), facts: listIn(row?.["facts"]) };
    }),

    holders: {
      words: holdersIn(database, "words"),
      header_words: holdersIn(database, "header_words"),
      file_words: holdersIn(database, "file_words"),
    },

    keptBody: watched((number: number): string | undefined => {
      const kept = keptBody.get(number)?.["kept"];
      return typeof kept === "string" ? kept : undefined;
    }),

    /** The start of the attachment that `filesHolding` numbered so. */
    keptFile: watched((number: number, file: number): string => {
      const kept = keptFile.get(number, file)?.["kept"];
      return kept instanceof Uint8Array ? fileTextIn(kept) : "";
    }),

    textMap: watched((number: number): Uint8Array | undefined => {
      const map = textMap.get(number)?.["map"];
      return map instanceof Uint8Array ? map : undefined;
    }),

    fileName: watched((number: number, file: number): string => text(fileName.get(number, file)?.["name"])),

    bodyHolds: watched(
      (term: Term, date: number, number: number) =>
        inBody.get(matchQuery(term), keyOf("words", date, number)) !== undefined,
    ),

    filesHolding: watched((term: Term, date: number, number: number) =>
      numbersIn(
        inFiles.get(matchQuery(term), keyOf("file_words", date, number), keyOf("file_words", date, number + 1))?.[
          "files"
        ],
      ),
    ),

    absentParts: watched((number: number) => absentParts.all(number).map((row) => text(row["part"]))),

    close: () => database.close(),
  };
};

export type IndexReader = ReturnType<typeof readerOf>;

/** Undefined unless the file is this store's index; the next pass then makes it so. */
export const openIndexReader = (folder: string, identity: string): IndexReader | undefined => {
  const database = openDatabase(indexPath(folder), { readOnly: true });
  let reader: IndexReader | undefined;
  try {
    database.exec("PRAGMA busy_timeout = 1000");
    reader = hasIdentity(database, identity) ? readerOf(database) : undefined;
    return reader;
  } finally {
    if (reader === undefined) database.close();
  }
};
