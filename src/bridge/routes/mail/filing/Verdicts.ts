/** From what Mail reported and what was seen afterwards to the outcome for one message. */
import type { Refusal, Report, State, Thrown } from "../../../../automation/scripts/filing/ChangeProtocol.ts";
import type { Change, Outcome } from "../../../../domain/Changes.ts";
import { isSameTime } from "../../../../domain/Dates.ts";
import { ChangeNotConfirmed, InvalidInput, MessageNotFound, NativeError } from "../../../../domain/Errors.ts";
import { isAllMail, isLabel, labelStays, onlyRelabels, takesLabelOff } from "../../../../domain/Labels.ts";
import { FLAG_COLORS, type Mailbox, type MessageRef, type MessageState } from "../../../../domain/Mail.ts";
import { describeMailbox } from "../../../../domain/Names.ts";
import type { Copy } from "./MoveEnds.ts";

export type Commanded = Extract<Report, { _tag: "Commanded" }>;

/** A message that was told to move, as the last look showed it. */
export interface Sighting {
  readonly message: MessageRef;
  readonly report: Commanded;
  /** Undefined for a Trash that the directory cannot place. */
  readonly target: Mailbox | undefined;
  /** Whether the target held it before: on Gmail, All Mail always does. */
  readonly wasInTarget: boolean;
  /** The number that it had, or another if it has come back. */
  readonly inSource: Copy | undefined;
  readonly inTarget: Copy | undefined;
}

const REFUSED: Readonly<Record<Refusal, string>> = {
  "in-trash": "The message is in Trash already, and deleting it again would erase it for good.",
  "no-trash": "The account has no Trash, so deleting the message would erase it for good.",
  "no-target": "Mail does not list the target mailbox, so the message was not moved.",
};

const LINGERS =
  "Mail may list the old copy for a few minutes, until the server has removed it. These tools leave it out.";

const stateOf = ({ isRead, isFlagged, flagIndex }: State): MessageState => ({
  isRead,
  isFlagged,
  flagColor: FLAG_COLORS[flagIndex ?? -1],
});

const nativeError = ({ number, text }: Thrown) => {
  const words = `${text} The message may have been changed all the same.`;
  return new NativeError(
    number === null ? { message: words } : { errorNumber: number, message: `Mail reported error ${number}: ${words}` },
  );
};

/** For a report that needs no look at the mailboxes. */
export const outcomeOfReport = (change: Change, message: MessageRef, report: Report): Outcome => {
  const failed = { _tag: "Failed", message } as const;
  switch (report._tag) {
    case "NotFound": {
      const words = `The message is no longer in ${describeMailbox(message.mailbox)}.`;
      return { ...failed, error: new MessageNotFound({ message: words }) };
    }
    case "Refused":
      return { ...failed, error: new InvalidInput({ message: REFUSED[report.reason] }) };
    case "AsAsked":
      return { _tag: "Done", message, before: stateOf(report.before), now: message };
    case "Commanded": {
      if (report.thrown !== null) return { ...failed, error: nativeError(report.thrown) };
      const what = change._tag !== "Flag" ? "read state" : change.color === undefined ? "flag" : "flag or its colour";
      const words = `Mail accepted the change, but the ${what} did not show as asked.`;
      return {
        ...failed,
        error: new ChangeNotConfirmed({ message: words, nowIn: [message.mailbox.path], labelAdded: false }),
      };
    }
  }
};

/** The target has a new copy while the source still lists the old one, as an IMAP server can for minutes. */
export const lingers = ({ message: { number }, inSource, inTarget }: Sighting): boolean =>
  inSource?.number === number && inTarget !== undefined && inTarget.number !== number;

export const hasArrived = (sighting: Sighting): boolean => {
  const { message, target, inSource, inTarget } = sighting;
  if (inTarget === undefined || target === undefined) return false;
  // Nothing ever leaves All Mail, so there the new label is all of the move.
  if (onlyRelabels(message.mailbox, target)) return inSource === undefined || isAllMail(message.mailbox);
  return inSource === undefined || lingers(sighting);
};

const notConfirmed = (change: Change, { message, target, wasInTarget, inSource, inTarget }: Sighting) => {
  const source = message.mailbox;
  const arrivedIn = inTarget && target;
  const places = [...(inSource ? [source] : []), ...(arrivedIn ? [arrivedIn] : [])];
  const labelAdded = arrivedIn !== undefined && isLabel(arrivedIn) && !wasInTarget;
  const whereabouts = (): string => {
    if (inSource === undefined) {
      return `the message has left ${describeMailbox(source)} and does not show in the target. Search for it in a moment`;
    }
    if (inSource.number !== message.number)
      return `the message came back to ${describeMailbox(source)}, under a new id`;
    return labelAdded
      ? `it only added the label ${arrivedIn.path}: the message is still in ${describeMailbox(source)}`
      : `the message is still in ${places.map(describeMailbox).join(" and ")}`;
  };
  const advice = target !== undefined && takesLabelOff(source, target) ? ` ${labelStays(source)}` : "";
  return new ChangeNotConfirmed({
    message: `Mail accepted the ${change._tag.toLowerCase()}, but ${whereabouts()}.${advice}`,
    nowIn: places.map(({ path }) => path),
    labelAdded,
  });
};

export const outcomeOfSighting = (change: Change, sighting: Sighting): Outcome => {
  const { message, report, target, wasInTarget, inSource, inTarget } = sighting;
  // A delete is done once the message has left: a server can take long to show it in Trash.
  if (!hasArrived(sighting) && (change._tag !== "Delete" || inSource !== undefined)) {
    const error = report.thrown === null ? notConfirmed(change, sighting) : nativeError(report.thrown);
    return { _tag: "Failed", message, error };
  }
  const now = inTarget &&
    target && {
      // The new id is made of subject and time, so they stay the reader's where scripting differs a little.
      ...message,
      mailbox: target,
      number: inTarget.number,
      receivedAt: isSameTime(message.receivedAt, inTarget.receivedAt) ? message.receivedAt : inTarget.receivedAt,
      headerId: message.headerId ?? (report.identity.headerId || undefined),
    };
  return {
    _tag: "Done",
    message,
    before: stateOf(report.before),
    now,
    ...(wasInTarget && { wasInTarget }),
    ...(lingers(sighting) && { note: LINGERS }),
  };
};
