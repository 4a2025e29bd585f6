/** How far the index has come, for `mail_health` and the `index` command. */
import type { Mailbox } from "../../domain/Mail.ts";
import type { IndexStatus } from "../../domain/Status.ts";
import { filesIn, LACKING, stateIn, WAITING } from "../index/Facts.ts";
import { counted } from "./Coverage.ts";
import type { Loaded } from "./Loader.ts";
import { walk } from "./Seek.ts";

/** Of the rows in these mailboxes: how many the index holds whole, without their text or not yet, and their files. */
const countIndexed = ({ catalog, live, bodies }: Loaded, mailboxes: ReadonlyArray<Mailbox>) => {
  const counts = { whole: 0, lacking: 0, waiting: 0, waitingFiles: 0 };
  walk(live.inMailboxes(mailboxes), catalog.timeline.size - 1, (position) => {
    const facts = bodies.indexedFactsAt(position);
    counts[stateIn(facts) === WAITING ? "waiting" : stateIn(facts) === LACKING ? "lacking" : "whole"]++;
    counts.waitingFiles += filesIn(facts, "waiting");
    return true;
  });
  return counts;
};

/** `cause` is what keeps the index from being used or from growing. */
export const progressOf = (
  loaded: Loaded,
  mailboxes: ReadonlyArray<Mailbox>,
  cause: string | undefined,
  withFiles: boolean,
): IndexStatus => {
  const { whole, lacking, waiting, waitingFiles } = countIndexed(loaded, mailboxes);
  const left = [
    waiting > 0 && counted(waiting, "message"),
    withFiles && waitingFiles > 0 && counted(waitingFiles, "attachment"),
  ].filter(Boolean);
  const notes = [
    cause,
    left.length > 0 && `Still to be indexed: ${left.join(" and ")}.`,
    lacking > 0 && `Mail has not stored the text of ${counted(lacking, "message")} on this Mac.`,
  ];
  return {
    state: cause !== undefined ? "unavailable" : left.length > 0 ? "building" : "ready",
    indexed: whole,
    total: whole + lacking + waiting,
    detail: notes.filter(Boolean).join(" ") || null,
  };
};
