/** Says how much mail a search could not look into, and why. Only mail in its scope is ever counted. */
import { combineCoverage, COMPLETE, type Coverage, incomplete, type Mailbox } from "../../domain/Mail.ts";
import type { StoreView } from "../../store/StoreView.ts";
import { type FileState, filesIn } from "../index/Facts.ts";
import type { Tally } from "../index/Tally.ts";
import { all, firstOf, type Seek } from "./Seek.ts";

/** A search counts this many messages one by one, and estimates beyond that. */
const COUNTED = 100;

export const counted = (count: number, noun: "message" | "attachment"): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export interface Gap {
  /** The rows in scope that would match if what was not looked at held the right words. */
  readonly rows: Seek;
  readonly size: number;
  /** Undefined when the search had headers alone. */
  readonly tally: Tally | undefined;
  /** Whether the search looked at attachments. */
  readonly withFiles: boolean;
  /** Why the index is not in use, or not growing. */
  readonly cause: string | undefined;
}

const notIndexed = (cause: string | undefined) =>
  cause === undefined ? "the index is still being built." : `they are not in the index. ${cause}`;
const NOT_STORED = "Mail has not stored their text on this Mac.";
const UNREADABLE = "as with a scan, a damaged or locked file, or encrypted mail.";
const NOT_DOWNLOADED = "Mail has not downloaded them.";

/** For choosing mail to change, where the count has to be exact. `rows` holds only mail that was left out. */
export const selectionCoverage = ({ rows, size, tally, withFiles, cause }: Gap): Coverage => {
  const leftOut = firstOf(rows, size - 1, Infinity);
  if (leftOut.length === 0) return COMPLETE;
  const has = (set: "waiting" | "lacking" | "waitingFiles" | "absentFiles" | "unreadableFiles") =>
    leftOut.some((position) => tally?.[set].has(position));
  const reasons = [
    tally === undefined && cause,
    (has("waiting") || (withFiles && has("waitingFiles"))) && notIndexed(cause),
    has("lacking") && NOT_STORED,
    withFiles && has("absentFiles") && "Mail has not downloaded their attachments.",
    withFiles && has("unreadableFiles") && `Some of it could not be read, ${UNREADABLE}`,
  ];
  return incomplete(
    `Left out ${counted(leftOut.length, "message")} whose text could not be searched: ${reasons.filter(Boolean).join(" Also, ")}`,
  );
};

const bodyCoverage = ({ rows, size, cause }: Gap, tally: Tally, view: StoreView, scope: ReadonlyArray<Mailbox>) => {
  const found = firstOf(all([tally.unsearched.seek, rows]), size - 1, COUNTED + 1);
  if (found.length === 0) return COMPLETE;
  const isExact = found.length <= COUNTED;
  const homes = new Set(scope.flatMap((mailbox) => view.rowOf(mailbox) ?? []).map((row) => row.source ?? row.rowId));
  const estimate = (kind: "all" | "waiting" | "lacking") =>
    [...homes].reduce((sum, home) => sum + (tally.byHome().get(home)?.[kind] ?? 0), 0);
  const sentence = (kind: "waiting" | "lacking", reason: string) => {
    const count = isExact ? found.filter((position) => tally[kind].has(position)).length : estimate(kind);
    const amount = isExact
      ? counted(count, "message")
      : `up to ${count.toLocaleString("en")} of ${counted(estimate("all"), "message")}`;
    return count === 0 ? COMPLETE : incomplete(`Only the headers of ${amount} were searched: ${reason}`);
  };
  return combineCoverage(sentence("waiting", notIndexed(cause)), sentence("lacking", NOT_STORED));
};

/** Undefined when there are none. */
const amountOfFiles = (rows: Seek, size: number, tally: Tally, state: FileState): string | undefined => {
  const found = firstOf(all([tally[`${state}Files`].seek, rows]), size - 1, COUNTED + 1);
  const count = found.slice(0, COUNTED).reduce((sum, position) => sum + filesIn(tally.factsAt(position), state), 0);
  return count === 0 ? undefined : `${found.length > COUNTED ? "more than " : ""}${counted(count, "attachment")}`;
};

export const searchCoverage = (gap: Gap, view: StoreView, scope: ReadonlyArray<Mailbox>): Coverage => {
  const { rows, size, tally, withFiles, cause } = gap;
  if (tally === undefined)
    return incomplete(`Only subjects, people and file names were searched, not bodies. ${cause}`);
  const files = (state: FileState, reason: string) => {
    const amount = withFiles ? amountOfFiles(rows, size, tally, state) : undefined;
    return amount === undefined ? COMPLETE : incomplete(`The text of ${amount} was not searched: ${reason}`);
  };
  return combineCoverage(
    bodyCoverage(gap, tally, view, scope),
    files("waiting", notIndexed(cause)),
    files("absent", NOT_DOWNLOADED),
  );
};

/** For a search that found nothing. No later search will do better, so it leaves the coverage complete. */
export const unreadableCoverage = (rows: Seek, size: number, tally: Tally): Coverage => {
  const amount = amountOfFiles(rows, size, tally, "unreadable");
  return amount === undefined
    ? COMPLETE
    : { complete: true, note: `The text of ${amount} could not be read, ${UNREADABLE}` };
};
