/** Says how much mail a search could not look into, and why. Only mail in its scope is ever counted. */
import { COMPLETE, type Coverage, incomplete, type Mailbox } from "../../domain/Mail.ts";
import type { StoreView } from "../../store/StoreView.ts";
import type { Tally } from "../index/Bodies.ts";
import { type Seek, walk } from "./Seek.ts";

/** A search counts this many one by one, and estimates beyond that. */
const COUNTED = 100;

export const messages = (count: number): string => `${count.toLocaleString("en")} message${count === 1 ? "" : "s"}`;

export interface Gap {
  /** The rows in scope whose text could change the answer and was not looked at. */
  readonly rows: Seek;
  readonly size: number;
  /** Undefined when the search had headers alone. */
  readonly tally: Tally | undefined;
  /** Why the index is not in use, or not growing. */
  readonly cause: string | undefined;
}

const notIndexed = (cause: string | undefined) =>
  cause === undefined ? "the index is still being built." : `they are not in the index. ${cause}`;
const NOT_STORED = "Mail has not stored their text on this Mac.";

/** For choosing mail to change, where the count has to be exact. */
export const selectionCoverage = ({ rows, size, tally, cause }: Gap): Coverage => {
  let [count, waiting] = [0, 0];
  walk(rows, size - 1, (position) => {
    count++;
    if (tally?.isWaiting(position)) waiting++;
    return true;
  });
  if (count === 0) return COMPLETE;
  const reasons = tally === undefined ? [cause] : [waiting > 0 && notIndexed(cause), waiting < count && NOT_STORED];
  return incomplete(
    `Left out ${messages(count)} whose text could not be searched: ${reasons.filter(Boolean).join(" Also, ")}`,
  );
};

export const searchCoverage = (gap: Gap, view: StoreView, scope: ReadonlyArray<Mailbox>): Coverage => {
  const { tally, cause } = gap;
  if (tally === undefined)
    return incomplete(`Only subjects, people and file names were searched, not bodies. ${cause}`);
  const found = { waiting: 0, lacking: 0 };
  walk(gap.rows, gap.size - 1, (position) => {
    found[tally.isWaiting(position) ? "waiting" : "lacking"]++;
    return found.waiting + found.lacking <= COUNTED;
  });
  if (found.waiting + found.lacking === 0) return COMPLETE;

  const isExact = found.waiting + found.lacking <= COUNTED;
  const homes = new Set(scope.flatMap((mailbox) => view.rowOf(mailbox) ?? []).map((row) => row.source ?? row.rowId));
  const estimate = (kind: "all" | "waiting" | "lacking") =>
    [...homes].reduce((sum, home) => sum + (tally.byHome.get(home)?.[kind] ?? 0), 0);
  const sentence = (kind: "waiting" | "lacking", reason: string) => {
    const count = isExact ? found[kind] : estimate(kind);
    const amount = isExact ? messages(count) : `up to ${count.toLocaleString("en")} of ${messages(estimate("all"))}`;
    return count === 0 ? [] : `Only the headers of ${amount} were searched: ${reason}`;
  };
  return incomplete([sentence("waiting", notIndexed(cause)), sentence("lacking", NOT_STORED)].flat().join(" "));
};
