/** Which mail a search cannot look into wholly, as of one moment. */
import type { Timeline } from "../catalog/Timeline.ts";
import { PositionSet } from "../engine/PositionSet.ts";
import { filesIn, GONE, isSettled, LACKING, stateIn, WAITING } from "./Facts.ts";

export interface HomeCounts {
  all: number;
  waiting: number;
  lacking: number;
}

const countByHome = ({ homes }: Timeline, facts: Int32Array): ReadonlyMap<number, HomeCounts> => {
  const byHome = new Map<number, HomeCounts>();
  facts.forEach((known, slot) => {
    const home = homes[slot] ?? 0;
    const counts = byHome.get(home) ?? { all: 0, waiting: 0, lacking: 0 };
    if (counts.all === 0) byHome.set(home, counts);
    if (stateIn(known) !== GONE) counts.all++;
    if (stateIn(known) === WAITING) counts.waiting++;
    if (stateIn(known) === LACKING) counts.lacking++;
  });
  return byHome;
};

/** `facts` is by slot. */
export const tallyOf = (timeline: Timeline, facts: Int32Array) => {
  const newSet = () => new PositionSet(timeline.size);
  const [waiting, lacking, waitingFiles, absentFiles, unreadableFiles] = [
    newSet(),
    newSet(),
    newSet(),
    newSet(),
    newSet(),
  ];
  for (let slot = 0; slot < facts.length; slot++) {
    const known = facts[slot] ?? 0;
    if (isSettled(known)) continue;
    const position = timeline.positions[slot] ?? 0;
    if (stateIn(known) === WAITING) waiting.add(position);
    if (stateIn(known) === LACKING) lacking.add(position);
    if (filesIn(known, "waiting") > 0) waitingFiles.add(position);
    if (filesIn(known, "absent") > 0) absentFiles.add(position);
    if (filesIn(known, "unreadable") > 0) unreadableFiles.add(position);
  }
  let byHome: ReturnType<typeof countByHome> | undefined;
  return {
    factsAt: (position: number): number => facts[timeline.slotAt(position)] ?? 0,
    waiting,
    lacking,
    waitingFiles,
    absentFiles,
    unreadableFiles,
    /** Mail whose text, or part of it, is not known; and mail with an attachment that is not known yet. */
    unsearched: newSet().addAll(waiting).addAll(lacking),
    unsearchedFiles: newSet().addAll(waitingFiles).addAll(absentFiles),
    /** Rough counts by the mailbox that stores the rows: they can include mail that has just been deleted. */
    byHome: () => (byHome ??= countByHome(timeline, facts)),
  };
};

export type Tally = ReturnType<typeof tallyOf>;
