/**
 * The catalog as a file beside the index, so that a start reads it in milliseconds where loading Mail's headers takes
 * a second. It is only ever made afresh from Mail's database, and is checked against that before it is used.
 */
import { closeSync, fstatSync, openSync, readSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { ensurePrivateFile } from "../../platform/PrivateFiles.ts";
import { integer } from "../../platform/Sqlite.ts";
import type { EnvelopeIndex } from "../../store/EnvelopeIndex.ts";
import { Catalog } from "./HeaderCatalog.ts";
import type { ListReader } from "./Numbers.ts";

const FILE = "headers.bin";
/** Fewer new rows than this are loaded from Mail's database in no time. */
const WORTH_SAVING = 1_000;
/** So that the headers of deleted mail do not stay for good. */
const LONGEST_KEPT_MILLIS = 86_400_000;

class Damaged extends Error {}

export const discardCatalog = (folder: string): void => rmSync(join(folder, FILE), { force: true });

/** The file is a run of lists, each after its length in bytes and its checksum. The first is its identity. */
const reading = <A>(folder: string, identity: string, use: (next: ListReader) => A): A | undefined => {
  let file: number | undefined;
  try {
    const opened = (file = openSync(join(folder, FILE), "r"));
    const { size } = fstatSync(opened);
    const next: ListReader = (allocate) => {
      const head = new Uint32Array(2);
      const [length = 0, checksum] = readSync(opened, head) === head.byteLength ? head : [Infinity];
      if (length > size) throw new Damaged();
      const list = allocate(length);
      if (readSync(opened, list) !== length || crc32(list) !== checksum) throw new Damaged();
      return list;
    };
    return next((length) => Buffer.alloc(length)).toString() === identity ? use(next) : undefined;
  } catch (cause) {
    // Whatever keeps the file from being read, Mail's database still has the headers.
    if (cause instanceof Damaged) discardCatalog(folder);
    else if (!(cause instanceof Error && "syscall" in cause)) throw cause;
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
};

/** Undefined unless there is a whole one that agrees with Mail's database. */
export const savedCatalog = (folder: string, identity: string, index: EnvelopeIndex): Catalog | undefined =>
  reading(folder, identity, (next) => {
    const catalog = new Catalog(index);
    catalog.timeline.restore(next);
    if (!catalog.timeline.agreesWith(index)) throw new Damaged();
    catalog.restore(next);
    return catalog;
  });

const isWorthSaving = (folder: string, identity: string, index: EnvelopeIndex): boolean => {
  const savedAt = statSync(join(folder, FILE), { throwIfNoEntry: false })?.mtimeMs;
  if (savedAt !== undefined && Math.abs(Date.now() - savedAt) > LONGEST_KEPT_MILLIS) return true;
  // The timeline's first list is that of the row numbers.
  const last = reading(folder, identity, (next) => next((length) => new Int32Array(length >> 2)).at(-1)) ?? 0;
  const newer = index.statement("SELECT count(*) AS count FROM messages WHERE ROWID > ?").get(last);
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
  writeFileSync(unfinished, "");
  for (const list of [Buffer.from(identity), ...catalog.timeline.lists(), ...catalog.lists()]) {
    for (const part of [Uint32Array.of(list.byteLength, crc32(list)), list])
      writeFileSync(unfinished, part, { flag: "a" });
  }
  renameSync(unfinished, join(folder, FILE));
};
