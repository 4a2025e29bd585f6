import { describe, it } from "vitest";
import { type Switches, VARIANTS } from "../../../../src/simulator/Switches.ts";
import { draftAndSend, KINDS } from "./DraftJob.ts";
import { MACS } from "./World.ts";

const BEARING = [
  "attachmentWipesReply",
  "untouchedForward",
  "draftStaysAfterSend",
  "autosaveAfterSend",
  "pushBindsOther",
  "discardedDraftReturns",
  "replyBodyIgnored",
  "draftRenumbering",
] as const;

const EACH: ReadonlyArray<Switches> = [
  ...BEARING.flatMap((name) => VARIANTS[name].slice(1).map((value) => ({ [name]: value }))),
  { autosaveAfterSend: "despite-close" },
  { draftRemovedBy: "mailbox" },
  { draftRemovedBy: "close" },
  { sourceLingers: true },
  ...MACS.map(([, switches]) => switches),
];

describe.each(EACH)("with %j", (switches) => {
  it.each(KINDS)("a %s draft is reworded, gains a cc and is sent", (kind) => draftAndSend(kind, switches));

  it.each(KINDS)("so is a %s draft without a window, while Mail is slow", (kind) =>
    draftAndSend(kind, { ...switches, lateChanges: true }, { visibleDrafts: false }),
  );
});

it.each(KINDS)("so is a %s draft without Mail's files", (kind) =>
  draftAndSend(kind, { draftRenumbering: "both", lateChanges: true }, { store: false }),
);
