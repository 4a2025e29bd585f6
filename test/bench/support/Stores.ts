/** The benchmark's stores. Each is generated once and kept in `.cache`, or in the folder that BENCH_CACHE names. */
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createLibrary, type Library, openLibrary } from "../../../src/simulator/Library.ts";
import { hasSharedData, sharedData } from "../../support/SharedData.ts";
import { chance, isFromMe, mailMaker, ME } from "./Corpus.ts";

export const CACHE = resolve(process.env["BENCH_CACHE"] ?? ".cache");

const YEARS = 10;
export const SMALL_LABEL = "Receipts";
const SMALL_LABEL_SIZE = 40;

export interface Store {
  readonly count: number;
  readonly folder: string;
  readonly library: string;
  /** The same messages as plain files, where they were asked for. */
  readonly plain: string;
}

/** On a dump of the real schema, where there is one. */
export const newLibrary = (folder: string): Library => {
  const library = createLibrary(folder, {
    accounts: [
      { name: "Work", address: ME },
      { name: "Gmail", address: "me@home.example", kind: "gmail" },
    ],
    ...(hasSharedData && { schemaSql: readFileSync(sharedData("envelope-index-26.6.sql"), "utf8") }),
  });
  library.addMailbox("Gmail", SMALL_LABEL);
  return library;
};

/** A large store takes minutes, so a run that was stopped is taken up where it ended. */
const generate = ({ count, folder, library: libraryFolder, plain }: Store, withPlainFiles: boolean) => {
  const progress = join(folder, "progress");
  const done = existsSync(progress) ? Number(readFileSync(progress, "utf8")) : 0;
  if (done === 0) rmSync(folder, { recursive: true, force: true });
  mkdirSync(plain, { recursive: true });
  const library = done === 0 ? newLibrary(libraryFolder) : openLibrary(libraryFolder);
  const make = mailMaker(CACHE, count);
  const now = Date.now();

  const add = (n: number) => {
    const receivedAt = new Date(now - ((count - n - chance(n, 20)) / count) * YEARS * 365 * 86_400_000);
    const raw = make(n, receivedAt);
    const isReceipt = n % (count / SMALL_LABEL_SIZE) === 3;
    const place = chance(n, 21);
    library.addMessage({
      raw,
      receivedAt,
      account: isReceipt || (!isFromMe(raw) && chance(n, 22) < 0.6) ? "Gmail" : "Work",
      mailbox: isReceipt
        ? SMALL_LABEL
        : isFromMe(raw)
          ? "sent"
          : place < 0.02
            ? "trash"
            : place < 0.5
              ? "inbox"
              : "archive",
      read: chance(n, 23) > 0.01,
    });
    if (withPlainFiles) writeFileSync(join(plain, `${n}.eml`), raw);
  };
  // Short runs in random order, so that ROWIDs say nothing of dates while most replies still follow their parents.
  const starts = Array.from({ length: count / 10 }, (_, run) => run * 10).toSorted(
    (a, b) => chance(a, 24) - chance(b, 24),
  );
  for (let at = done; at < starts.length; at += 500) {
    library.transaction(() => {
      for (const start of starts.slice(at, at + 500)) for (let n = start; n < start + 10; n++) add(n);
    });
    writeFileSync(progress, String(at + 500));
  }
  library.close();
};

export const storeOf = (count: number, options: { readonly withPlainFiles: boolean }): Store => {
  const folder = join(CACHE, `mail-${count}`);
  const store = { count, folder, library: join(folder, "Library"), plain: join(folder, "plain") };
  const done = join(folder, "complete");
  if (!existsSync(done)) {
    console.error(`Generating ${count} messages in ${folder}`);
    generate(store, options.withPlainFiles);
    writeFileSync(done, "");
  }
  return store;
};

/** Reads every file once, so that a build is timed on the processor and not on the disk. */
export const warmUp = (folder: string): void => {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) warmUp(join(folder, entry.name));
    else readFileSync(join(folder, entry.name));
  }
};
