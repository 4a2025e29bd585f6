/** Sets the read state or the flag, and reads it back. */
import type { JxaMessage } from "../lib/Jxa.ts";
import type { FoundMailbox } from "../lib/Mailboxes.ts";
import { poll } from "../lib/Polling.ts";
import { attempt, type Session } from "../lib/Session.ts";
import { readTable, tableMillis } from "../lib/Table.ts";
import {
  type ChangeInput,
  PATIENCE_MILLIS,
  type Report,
  type Setting,
  showingMillis,
  type State,
} from "./ChangeProtocol.ts";
import { commanded, type Found, STATE, stateOf, survey } from "./Survey.ts";

const isAsAsked = (setting: Setting, state: State | undefined): boolean =>
  setting._tag === "Mark"
    ? state?.isRead === setting.isRead
    : state?.isFlagged === setting.isFlagged && (setting.flagIndex === null || state.flagIndex === setting.flagIndex);

const set = (setting: Setting, message: JxaMessage) => {
  if (setting._tag === "Mark") {
    message.readStatus = setting.isRead;
    return;
  }
  message.flaggedStatus = setting.isFlagged;
  const { flagIndex } = setting;
  // An account that refuses colours shows as a colour that did not hold.
  if (flagIndex !== null) attempt(() => (message.flagIndex = flagIndex));
};

export const mark = (session: Session, place: FoundMailbox, setting: Setting, input: ChangeInput) => {
  const { messages, budgetMillis, limitMillis } = input;
  const { listed, confirm } = session.beforeActing(() => survey(session, place, input, messages.length));
  const reports: Array<Report> = [];
  /** The commanded messages that do not show the change yet, by their place among the reports. */
  const open = new Map<number, Found>();
  let commands = 0;

  const look = () => {
    const specifiers = new Map([...open.values()].map(({ identity, message }) => [identity.number, message]));
    const specifierOf = (id: number) => specifiers.get(id) ?? place.mailbox.messages.byId(id);
    const rowAt = readTable(session, listed, new Set(specifiers.keys()), STATE, specifierOf);
    for (const [index, { identity, before }] of open) {
      if (!isAsAsked(setting, stateOf(rowAt(identity.number)))) continue;
      reports[index] = { _tag: "AsAsked", before };
      open.delete(index);
    }
    return open.size === 0;
  };
  const readBack = () => {
    const left = limitMillis - session.elapsedMillis() - tableMillis(listed, open.size, STATE);
    return poll(session, Math.min(PATIENCE_MILLIS, left), look, Boolean);
  };
  const hasRoom = () =>
    session.elapsedMillis() + 2 * tableMillis(listed, open.size + 1, STATE) + showingMillis(budgetMillis) <
    budgetMillis;

  for (const known of messages) {
    if (reports.length > 0 && !hasRoom()) break;
    const found = commands > 0 ? confirm(known) : session.beforeActing(() => confirm(known));
    if (found === undefined || isAsAsked(setting, found.before)) {
      reports.push(found ? { _tag: "AsAsked", before: found.before } : { _tag: "NotFound" });
      continue;
    }
    const report = commanded(found, () => set(setting, found.message));
    open.set(reports.push(report) - 1, found);
    // The first shows whether Mail obeys in this mailbox.
    if (++commands === 1 && !readBack()) return { reports };
    if (report.thrown !== null) break;
  }
  if (open.size > 0) readBack();
  return { reports };
};
