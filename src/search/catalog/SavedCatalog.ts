/**
 * The catalog as a file beside the index, so that a start reads it in milliseconds where loading Mail's headers takes
 * a second. It is only ever made afresh from Mail's database, and is checked against that before it is used.
 */
import { renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { ensurePrivateFile } from "../../platform/PrivateFiles.ts";
import { integer } from "../../platform/Sqlite.ts";
import type { EnvelopeIndex } from "../../store/EnvelopeIndex.ts";
import { Catalog } from "./HeaderCatalog.ts";
import { Damaged, openLists, type SavedLists, writeLists } from "./SavedLists.ts";

const FILE = "headers.bin";
/** Fewer new rows than this are loaded from Mail's database in no time. */
const WORTH_SAVING = 1_000;
/** So that the headers of deleted mail do not stay for good. */
const LONGEST_KEPT_MILLIS = 86_400_000;

export const discardCatalog = (folder: string): void => rmSync(join(folder, FILE), { force: true });

/** The file's first list is its identity. Unless `use` fails, it is for `use` to close the file. */
const opening = <A>(folder: string, identity: string, use: (saved: SavedLists) => A): A | undefined => {
  let saved: SavedLists | undefined;
  try {
    saved = openLists(join(folder, FILE));
    const first = saved.bytes();
    if (Buffer.isBuffer(first) && first.toString() === identity) return use(saved);
    saved.close();
  } catch (cause) {
    saved?.close();
    // Whatever keeps the file from being read, Mail's database still has the headers.
    if (cause instanceof Damaged) discardCatalog(folder);
    else if (!(cause instanceof Error && "syscall" in cause)) throw cause;
  }
  return undefined;
};

/** Undefined unless there is a whole one that agrees with Mail's database. */
export const savedCatalog = (folder: string, identity: string, index: EnvelopeIndex): Catalog | undefined =>
  opening(folder, identity, (saved) => {
    const catalog = new Catalog(index);
    catalog.timeline.restore(saved);
    if (!catalog.timeline.agreesWith(index)) throw new Damaged();
    catalog.restore(saved);
    return catalog;
  });

const isWorthSaving = (folder: string, identity: string, index: EnvelopeIndex): boolean => {
  const savedAt = statSync(join(folder, FILE), { throwIfNoEntry: false })?.mtimeMs;
  if (savedAt !== undefined && Math.abs(Date.now() - savedAt) > LONGEST_KEPT_MILLIS) return true;
  // The timeline's first list is that of the row numbers.
  const last = opening(folder, identity, (saved) => {
    const numbers = saved.integers();
    saved.close();
    return numbers.at(-1) ?? 0;
  });
  const newer = index.statement("SELECT count(*) AS count FROM messages WHERE ROWID > ?").get(last ?? 0);
  return integer(newer?.["count"]) >= WORTH_SAVING;
};

/** Only the holder of the index's lock may. */
export const saveCatalog = (folder: string, identity: string, index: EnvelopeIndex, checkHalt: () => void): void => {
  if (!isWorthSaving(folder, identity, index)) return;
  const catalog = new Catalog(index);
  index.snapshot(() => {
    catalog.catchUp();
    while (!catalog.loadSome()) checkHalt();
  });
  const unfinished = ensurePrivateFile(folder, `${FILE}.new`);
  writeLists(unfinished, [Buffer.from(identity), ...catalog.timeline.lists(), ...catalog.lists()]);
  renameSync(unfinished, join(folder, FILE));
};
