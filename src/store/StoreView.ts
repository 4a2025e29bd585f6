/** Mail's store as it is at one moment: its database, its mailboxes and the way to its files. */
import type { EnvelopeIndex } from "./EnvelopeIndex.ts";
import type { FileFinder } from "./MessageFiles.ts";
import type { StoreDirectory } from "./StoreDirectory.ts";

/** The same object for as long as Mail commits nothing and no correction changes. `index` stays the same until the database is reopened. */
export interface StoreView extends StoreDirectory {
  readonly index: EnvelopeIndex;
  readonly dataVersion: number;
  readonly findFile: FileFinder;
  /** For the rows that Mail lists wrongly for now, the ids of the mailbox rows that really hold them. */
  readonly correctedHolders?: ReadonlyMap<number, ReadonlyArray<number>>;
}
