/** `simulator.json`: how the simulated Mail behaves where Macs differ, and which faults it plays. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "./disk/Files.ts";

const OFF_ON = [false, true] as const;

/** Behaviour on which reports from real Macs disagree. A client must work under every value; the first is the default. */
export const VARIANTS = {
  byId: ["global", "mailbox"],
  mailboxNames: ["leaf", "path"],
  topContainer: ["account", "null", "throws"],
  pathByName: OFF_ON,
  attachmentWipesReply: OFF_ON,
  attachmentCountThrows: OFF_ON,
  untouchedForward: ["full", "empty"],
  staleCounts: OFF_ON,
  shuffledOrder: OFF_ON,
  localisedErrors: OFF_ON,
  bareCrHeaders: OFF_ON,
  draftStaysAfterSend: OFF_ON,
  autosaveAfterSend: OFF_ON,
  pushBindsOther: OFF_ON,
  discardedDraftReturns: OFF_ON,
  replyBodyIgnored: [false, "paragraph-works", "replaced-later"],
  draftRenumbering: [false, true, "sync", "both"],
  gmailMove: ["label", "move", "bounce"],
  sourceLingers: OFF_ON,
  draftRemovedBy: ["delete", "mailbox", "close"],
} as const;

/** Settings and mishaps that change the right outcome. The first value is the default. */
const CONDITIONS = {
  automation: ["granted", "denied", "not-asked"],
  running: [true, false],
  senderIgnored: OFF_ON,
  fromPopUp: ["works", "ignored", "no-accessibility", "no-automation", "not-asked"],
  replyBodyIgnored: [...VARIANTS.replyBodyIgnored, true],
  autosaveAfterSend: [...VARIANTS.autosaveAfterSend, "despite-close"],
  attachments: ["prompt", "slow", "dropped"],
  alwaysBccMyself: OFF_ON,
  alwaysCcMyself: OFF_ON,
  offline: OFF_ON,
  slowColumns: OFF_ON,
  slowMoves: OFF_ON,
  lateChanges: OFF_ON,
  movesIgnored: OFF_ON,
  phantomFolders: OFF_ON,
  movesBounce: OFF_ON,
  createThrows: OFF_ON,
  noTrash: OFF_ON,
  deleteErases: OFF_ON,
  driftedValues: OFF_ON,
  repeatedAttachmentIds: OFF_ON,
  unreadableColumns: OFF_ON,
  signaturesThrow: OFF_ON,
  noViewer: OFF_ON,
} as const;

const CHOICES = { ...VARIANTS, ...CONDITIONS };
const FAULT_EVENTS = [
  "start",
  "any",
  "get",
  "set",
  "make",
  "move",
  "delete",
  "save",
  "close",
  "reply",
  "send",
] as const;
const FAULT_KINDS = ["hang-before", "hang-after", "die-before", "die-after", "garbage", "ignore"] as const;

/** The kinds of Apple event. `reply` covers forwarding too. */
export type EventKind = Exclude<(typeof FAULT_EVENTS)[number], "any">;

export interface Fault {
  /** `start` is the launch of a script, and `any` is every event after it. */
  readonly on: (typeof FAULT_EVENTS)[number];
  /** Only events whose specifier, as `Run.events` shows it, holds this text. */
  readonly of?: string;
  /** Matching events to let through first, counted across scripts since the switches were last written. */
  readonly skip?: number;
  /** How many events it then strikes; all of them if absent. */
  readonly times?: number;
  /** An error replaces the event, or with `after` follows it, as when a send times out and still goes. */
  readonly kind: (typeof FAULT_KINDS)[number] | { readonly error: number; readonly after?: boolean };
}

export type Switches = { readonly [Name in keyof typeof CHOICES]?: (typeof CHOICES)[Name][number] } & {
  readonly faults?: ReadonlyArray<Fault>;
};

export const isObject = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const isCount = (value: unknown) => value === undefined || (Number.isInteger(value) && Number(value) >= 0);

const isFault = (value: unknown): boolean => {
  if (!isObject(value)) return false;
  const { on, of = "", skip, times, kind, ...rest } = value;
  return (
    FAULT_EVENTS.some((event) => event === on) &&
    typeof of === "string" &&
    isCount(skip) &&
    isCount(times) &&
    (isObject(kind) ? Number.isInteger(kind["error"]) : FAULT_KINDS.some((known) => known === kind)) &&
    Object.keys(rest).length === 0
  );
};

function assertSwitches(value: unknown): asserts value is Switches {
  if (!isObject(value)) throw new Error("simulator.json must hold a JSON object.");
  const choices = new Map<string, ReadonlyArray<unknown>>(Object.entries(CHOICES));
  for (const [name, setting] of Object.entries(value)) {
    const allowed = choices.get(name);
    if (name === "faults") {
      if (!Array.isArray(setting) || !setting.every(isFault))
        throw new Error(
          `simulator.json: faults is a list of {on, of?, skip?, times?, kind}; on is one of ${FAULT_EVENTS.join(", ")}; ` +
            `kind is {error: number} or one of ${FAULT_KINDS.join(", ")}.`,
        );
    } else if (allowed === undefined) {
      throw new Error(`simulator.json: no switch is named ${name}. Known: ${[...choices.keys()].join(", ")}, faults.`);
    } else if (!allowed.includes(setting)) {
      throw new Error(`simulator.json: ${name} must be one of ${allowed.map(String).join(", ")}.`);
    }
  }
}

export const switchesFile = (library: string): string => join(library, "simulator.json");

export const readSwitches = (library: string): Switches => {
  const switches: unknown = JSON.parse(readFileSync(switchesFile(library), "utf8"));
  assertSwitches(switches);
  return switches;
};

/** Replaces every switch; the next script sees the new ones. */
export const setSwitches = (library: string, switches: Switches): void => {
  assertSwitches(switches);
  replaceFile(switchesFile(library), `${JSON.stringify(switches, undefined, 2)}\n`);
};
