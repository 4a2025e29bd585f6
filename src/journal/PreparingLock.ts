/**
 * Tells a message that is still being prepared from one whose server died. Every server shares this lock while it
 * prepares one, also while a person is asked and the lock on changes is free.
 */
import * as Effect from "effect/Effect";
import { describeCause, JournalUnavailable } from "../domain/Errors.ts";
import { Settings } from "../domain/Settings.ts";
import { isShared, shareLock } from "../platform/FileLock.ts";
import { libraryStateFolder } from "../platform/PrivateFiles.ts";

const attempt = <A>(use: (folder: string, name: string) => A) =>
  Settings.use((settings) =>
    Effect.try({
      try: () => use(libraryStateFolder(settings), "preparing.lock"),
      catch: (cause) =>
        new JournalUnavailable({ message: `The journal's folder cannot be used: ${describeCause(cause)}.`, cause }),
    }),
  );

/** Lasts as long as the scope. */
export const whilePreparing = Effect.acquireRelease(attempt(shareLock), (lock) => Effect.sync(() => lock.close()));

export const isAnyonePreparing = attempt(isShared);
