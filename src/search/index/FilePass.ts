/** The indexer's pass over attachments, which follows that over bodies. Each file is read once, newest mail first. */
import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { hasPartOnDisk } from "../../store/Emlx.ts";
import { HALT_MILLIS, makeFileThread, UNREADABLE } from "./FileThread.ts";
import type { IndexWriter, ReadFile } from "./IndexWriter.ts";

/** In the background it gives way after this long, so that new bodies go first. */
const TURN_MILLIS = 20_000;
const MOST_THREADS = 3;
const BATCH_MILLIS = 2_000;
const BATCH_CHARACTERS = 8_000_000;

export interface FileWork {
  readonly writer: IndexWriter;
  readonly fileOf: (number: number) => string | undefined;
  /** In the background it has one thread, which rests for as long as it works. */
  readonly foreground: boolean;
  readonly checkHalt: () => void;
}

/** Gives the number of files whose state it changed. */
export const addFiles = async ({ writer, fileOf, foreground, checkHalt }: FileWork): Promise<number> => {
  const queue = writer.waitingFiles().values();
  const startedAt = performance.now();
  let batch: Array<ReadFile> = [];
  let [batchAt, characters, written] = [startedAt, 0, 0];

  const flush = () => {
    if (batch.length > 0) writer.writeFiles(batch);
    written += batch.length;
    [batch, characters] = [[], 0];
  };

  const rest = async (millis: number) => {
    for (let left = millis; left > 0; left -= HALT_MILLIS) await sleep(HALT_MILLIS).then(checkHalt);
  };

  const work = async (thread: ReturnType<typeof makeFileThread>) => {
    for (const { number, isAbsent, ...attachment } of queue) {
      checkHalt();
      const file = fileOf(number);
      const isStored = file !== undefined && hasPartOnDisk(file, attachment.part);
      if (isAbsent && !isStored) continue;
      // A file that seems to be there and gives no bytes gets one more try, since Mail may just have moved it.
      const read = file === undefined ? undefined : await thread.read({ file, ...attachment });
      batch.push({ number, part: attachment.part, read: read ?? (isAbsent ? UNREADABLE : undefined) });
      characters += read?.texts.reduce((sum, { stems }) => sum + stems.length, 0) ?? 0;
      const worked = performance.now() - batchAt;
      if (worked < BATCH_MILLIS && characters < BATCH_CHARACTERS) continue;
      flush();
      if (!foreground && performance.now() - startedAt > TURN_MILLIS) break;
      if (!foreground) await rest(worked);
      batchAt = performance.now();
    }
  };

  const threads = Array.from({ length: foreground ? Math.min(availableParallelism(), MOST_THREADS) : 1 }, () =>
    makeFileThread(checkHalt),
  );
  const working = threads.map((thread) => work(thread).finally(thread.stop));
  // All end before a failure is passed on, since the index is then closed.
  await Promise.allSettled(working);
  await Promise.all(working);
  flush();
  return written;
};
