/** Mail for the length of one script: its store, switches, memory and clock. */
import { statSync } from "node:fs";
import { type Disk, type MessageRow, openDisk } from "../disk/Disk.ts";
import type { Mailbox } from "../disk/Mailboxes.ts";
import type { Role } from "../disk/Roles.ts";
import { readSwitches, type Switches, switchesFile } from "../Switches.ts";
import { type Change, forgetOutgoing, loadState, type State } from "./State.ts";

export interface Mail {
  readonly library: string;
  readonly disk: Disk;
  readonly switches: Switches;
  readonly state: State;
  /** The events of this script, without their data. */
  readonly events: Array<string>;
  /** Mailbox listings, kept until the store changes. */
  readonly listings: Map<number, ReadonlyArray<MessageRow>>;
  /** What the current event costs: the largest fixed price that applies, plus what grows with the messages it touches. */
  readonly cost: { fixed: number; growing: number };
  readonly screen: {
    frontmost: boolean;
    menu?: { readonly outgoingId: number; readonly button: number; readonly openAt: number } | undefined;
  };
  /** Set by a fault: the script runs on, but its output is lost. */
  garbled: boolean;
}

export const openMail = (library: string): Mail => {
  const switches = readSwitches(library);
  const state = loadState(library);
  state.clock += Math.max(0, Date.now() - state.idleSince);

  const { ino, mtimeNs } = statSync(switchesFile(library), { bigint: true });
  if (state.switchesStamp !== `${ino} ${mtimeNs}`) {
    state.switchesStamp = `${ino} ${mtimeNs}`;
    state.faultCounts = [];
    state.running = switches.running ?? true;
    if (!state.running) forgetOutgoing(state);
  }
  return {
    library,
    disk: openDisk(library),
    switches,
    state,
    events: [],
    listings: new Map(),
    cost: { fixed: 0, growing: 0 },
    screen: { frontmost: false },
    garbled: false,
  };
};

export const costsAtLeast = (mail: Mail, milliseconds: number): void => {
  mail.cost.fixed = Math.max(mail.cost.fixed, milliseconds);
};

export const costsExtra = (mail: Mail, milliseconds: number): void => {
  mail.cost.growing += milliseconds;
};

export const schedule = (mail: Mail, delay: number, change: Change): void => {
  mail.state.pending.push({ at: mail.state.clock + delay, change });
};

const asListed = <Item>(mail: Mail, newestFirst: ReadonlyArray<Item>, idOf: (item: Item) => number) => {
  const scrambled = (item: Item) => Math.imul(idOf(item), 0x9e3779b1);
  return mail.switches.shuffledOrder ? newestFirst.toSorted((a, b) => scrambled(a) - scrambled(b)) : newestFirst;
};

export const rowsIn = (mail: Mail, mailbox: Mailbox): ReadonlyArray<MessageRow> => {
  const rows = mail.listings.get(mailbox.id) ?? asListed(mail, mail.disk.rowsIn(mailbox), ({ id }) => id);
  mail.listings.set(mailbox.id, rows);
  return rows;
};

export const idsIn = (mail: Mail, mailbox: Mailbox): ReadonlyArray<number> =>
  asListed(mail, mail.disk.idsIn(mailbox), (id) => id);

export const roleMailbox = (mail: Mail, accountId: string, role: Role): Mailbox | undefined =>
  role === "trash" && mail.switches.noTrash ? undefined : mail.disk.mailboxes.withRole(accountId, role);

export const schemeOf = (mail: Mail, accountId: string): string =>
  mail.disk.mailboxes.of(accountId)[0]?.scheme ?? "local";

/** How long ago a draft was listed; forever for any other message. */
export const draftAge = (mail: Mail, id: number): number =>
  mail.state.clock - (mail.state.freshDrafts.find((draft) => draft.id === id)?.listedAt ?? -Infinity);
