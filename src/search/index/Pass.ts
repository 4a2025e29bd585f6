/** One pass of the indexer: it compares the index with Mail's database and makes up the difference, newest first. */
import { integer } from "../../platform/Sqlite.ts";
import { type EnvelopeIndex, openEnvelopeIndex } from "../../store/EnvelopeIndex.ts";
import { readMailboxRows } from "../../store/MailboxRows.ts";
import { makeFileFinder } from "../../store/MessageFiles.ts";
import { discardCatalog, saveCatalog } from "../catalog/SavedCatalog.ts";
import { ORDER_DATE, ROW_HASH } from "../catalog/Timeline.ts";
import type { Body } from "./BodyStems.ts";
import { stateIn, WHOLE } from "./Facts.ts";
import { fetchedFinder, pruneFetched } from "./FetchedMail.ts";
import { addFiles } from "./FilePass.ts";
import { discardIndex } from "./IndexCreation.ts";
import { identityFor, IndexFault, inodeOf } from "./IndexFile.ts";
import { type IndexWriter, openIndexWriter, type Stamp, stampsIn } from "./IndexWriter.ts";
import { roomForBodies } from "./KeptText.ts";
import { rowTextOf } from "./RowText.ts";

export interface Job {
  /** Mail's version folder, and the index's folder. */
  readonly root: string;
  readonly folder: string;
  /** The lowest row to look at. A pass from 0 is a sweep, which also tidies the index's folder. */
  readonly from: number;
  /** The inode of an index that is to be thrown away first. */
  readonly discard: number | undefined;
  readonly withFiles: boolean;
  /** Somebody waits for it, so it neither rests nor stops short. */
  readonly foreground: boolean;
}

interface Work {
  readonly store: EnvelopeIndex;
  readonly writer: IndexWriter;
  readonly fileOf: (number: number) => string | undefined;
  readonly checkHalt: () => void;
}

/** The first batches are small, so that the newest mail can be found at once. */
const [FIRST_BATCH, LARGEST_BATCH] = [250, 2_000];
const BATCH_CHARACTERS = 8_000_000;
/** Merging everything pays once this share of the index is new. */
const WORTH_COMPACTING = 0.05;
const FILES_WORTH_COMPACTING = 100;

/** `known` is what the index has under its number: nothing, another message, or this one without all its text. */
interface Wanted extends Stamp {
  readonly known: "nothing" | "other" | "lacking";
}

/** Removes the rows that Mail no longer has, and lists those to read. A window at a time, to need little memory. */
const compare = ({ store, writer, checkHalt }: Work, from: number) => {
  const window = store.statement(
    `SELECT group_concat(id) AS numbers, group_concat(date) AS dates, group_concat(hash) AS hashes
     FROM (SELECT m.ROWID AS id, ${ORDER_DATE} AS date, ${ROW_HASH} AS hash
           FROM messages m WHERE m.ROWID >= ? ORDER BY m.ROWID LIMIT ${LARGEST_BATCH})`,
  );
  const wanted: Array<Wanted> = [];
  let removed = 0;
  for (let start = from; start < Infinity;) {
    checkHalt();
    const stamps = stampsIn(window.get(start));
    const end = stamps.at(-1)?.number ?? Infinity;
    const indexed = writer.documents(start, end);
    stamps.forEach(({ number, date, hash }) => {
      const held = indexed.get(number);
      indexed.delete(number);
      const isSame = held?.stamp.date === date && held.stamp.hash === hash;
      if (isSame && held.whole) return;
      wanted.push({ number, date, hash, known: isSame ? "lacking" : held ? "other" : "nothing" });
    });
    if (indexed.size > 0) writer.write([...indexed.keys()], []);
    removed += indexed.size;
    start = end + 1;
  }
  return { removed, wanted: wanted.sort((a, b) => b.date - a.date) };
};

/** Gives the number of rows that it wrote. */
const addBodies = async ({ store, writer, fileOf, checkHalt }: Work, wanted: ReadonlyArray<Wanted>, room: number) => {
  let roomLeft = room;
  function* places() {
    for (const stamp of wanted) {
      checkHalt();
      const file = fileOf(stamp.number);
      if (stamp.known === "lacking" && file === undefined) continue;
      yield { stamp, file, row: rowTextOf(store, stamp.number), keepsText: roomLeft > 0 };
    }
  }

  let [written, characters] = [0, 0];
  let batch: Array<Wanted & Body> = [];
  const flush = () => {
    const replaced = batch.flatMap(({ number, known }) => (known === "nothing" ? [] : number));
    if (batch.length > 0) writer.write(replaced, batch);
    written += batch.length;
    [batch, characters] = [[], 0];
  };
  // Most passes have nothing to read, and can do without the MIME libraries.
  const { readBodies } = await import("./BodyPool.ts");
  for await (const [{ stamp }, body] of readBodies(places())) {
    checkHalt();
    if (stamp.known === "lacking" && stateIn(body.facts) !== WHOLE) continue;
    roomLeft -= body.kept?.length ?? 0;
    batch.push({ ...stamp, ...body, kept: roomLeft > 0 ? body.kept : undefined });
    characters += body.stems.length;
    if (batch.length >= Math.min(FIRST_BATCH + written, LARGEST_BATCH) || characters > BATCH_CHARACTERS) flush();
  }
  flush();
  return written;
};

const fileFinderFor = (store: EnvelopeIndex, indexFolder: string): Work["fileOf"] => {
  const folders = new Map(readMailboxRows(store).map((row) => [row.rowId, row.folder]));
  const [findFile, findFetched] = [makeFileFinder(), fetchedFinder(indexFolder, store)];
  const homeOf = store.statement("SELECT mailbox FROM messages WHERE ROWID = ?");
  return (number) => {
    const folder = folders.get(integer(homeOf.get(number)?.["mailbox"]));
    return findFetched(number) ?? (folder === undefined ? undefined : findFile(folder, number));
  };
};

/** Gives the number of rows and files that it wrote or removed. */
const update = async (work: Work, { folder, from, withFiles, foreground }: Job) => {
  const { store, writer, checkHalt } = work;
  const { removed, wanted } = compare(work, from);
  // A row that has become another message is wrong in the saved headers too.
  if (wanted.some(({ known }) => known === "other")) discardCatalog(folder);
  const total = integer(store.statement("SELECT count(*) AS total FROM messages").get()?.["total"]);
  const changed = removed + (wanted.length === 0 ? 0 : await addBodies(work, wanted, roomForBodies(total)));
  if (from === 0) writer.trimKeptBodies(roomForBodies(total));
  if (changed > total * WORTH_COMPACTING) writer.compact(["words", "header_words"]);
  if (from === 0) {
    saveCatalog(folder, identityFor(store.uuid), store, checkHalt);
    pruneFetched(folder, store);
  }
  const files = withFiles ? await addFiles({ ...work, foreground }) : 0;
  if (files >= FILES_WORTH_COMPACTING && writer.waitingFiles().every(({ isAbsent }) => isAbsent)) {
    writer.compact(["file_words"]);
  }
  writer.digest();
  return changed + files;
};

export const runPass = async (job: Job, checkHalt: () => void): Promise<number> => {
  const { root, folder, from, discard } = job;
  const store = openEnvelopeIndex(root);
  const attempt = async (start: number) => {
    const fileOf = fileFinderFor(store, folder);
    const writer = openIndexWriter(folder, identityFor(store.uuid), checkHalt);
    return update({ store, writer, fileOf, checkHalt }, { ...job, from: start }).finally(writer.close);
  };
  try {
    if (discard !== undefined && discard === inodeOf(folder)) discardIndex(folder);
    return await attempt(from).catch((cause: unknown) => {
      if (!(cause instanceof IndexFault && cause.isDamage)) throw cause;
      discardIndex(folder);
      return attempt(0);
    });
  } finally {
    store.database.close();
  }
};
