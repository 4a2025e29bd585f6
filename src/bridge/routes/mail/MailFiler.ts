/** Marks, flags, moves and deletes in batches, and makes mailboxes. Each outcome says only what was read back. */
import * as Effect from "effect/Effect";
import { ScriptRunner } from "../../../automation/ScriptRunner.ts";
import type { ChangeInput, Refusal, Report } from "../../../automation/scripts/filing/Action.ts";
import { addressOf } from "../../../automation/scripts/lib/Mailboxes.ts";
import { identityFor, isSameTime } from "../../../automation/scripts/lib/Resolve.ts";
import type { Identity } from "../../../automation/scripts/lib/Table.ts";
import type { Change, Outcome } from "../../../domain/Changes.ts";
import { ChangeNotConfirmed, InvalidInput, MessageNotFound, NativeError } from "../../../domain/Errors.ts";
import {
  type Account,
  type Directory,
  FLAG_COLORS,
  type Mailbox,
  mailboxKey,
  type MessageRef,
} from "../../../domain/Mail.ts";
import { describeMailbox } from "../../../domain/Names.ts";
import { Settings } from "../../../domain/Settings.ts";
import type { MailReading } from "../../MailBridge.ts";
import { mailboxInUse, refIn } from "./RoleMailbox.ts";
import { answerLimitMillis, changeScript, createMailboxScript } from "./ChangingScripts.ts";

type Seen = Extract<Report, { _tag: "Seen" }>;

const REFUSALS: Readonly<Record<Refusal, string>> = {
  "in-trash": "The message is in Trash already, and deleting it again would erase it for good.",
  "no-trash": "The account has no Trash, so deleting the message would erase it for good.",
  "no-target": "Mail does not list the target mailbox, so the message was not moved.",
};

const forScript = (change: Change): ChangeInput["change"] => {
  if (change._tag === "Move") return { _tag: "Move", target: addressOf(change.target) };
  if (change._tag !== "Flag") return change;
  const { isFlagged, color } = change;
  return { _tag: "Flag", isFlagged, flagIndex: isFlagged && color !== undefined ? FLAG_COLORS.indexOf(color) : null };
};

/** By mailbox, in order of first appearance. A message that is named twice gets one command. */
const grouped = (messages: ReadonlyArray<MessageRef>) => {
  const groups = new Map<string, { readonly mailbox: Mailbox; readonly members: Map<string, MessageRef> }>();
  for (const message of messages) {
    const group = groups.get(mailboxKey(message.mailbox)) ?? { mailbox: message.mailbox, members: new Map() };
    groups.set(mailboxKey(message.mailbox), group);
    group.members.set(refKey(message), message);
  }
  return [...groups.values()].map(({ mailbox, members }) => ({ mailbox, members: [...members.values()] }));
};

const refKey = ({ mailbox, number, receivedAt, subject, sender }: MessageRef) =>
  JSON.stringify([mailboxKey(mailbox), number, receivedAt, subject, sender?.address]);

/** A new id is made of subject and time, so they must be the reader's, where scripting gives them a little differently. */
const asReadBefore = ({ subject, receivedAt }: MessageRef, now: Identity): Identity => ({
  ...now,
  subject,
  receivedAt: isSameTime(receivedAt, now.receivedAt) ? receivedAt : now.receivedAt,
});

const notConfirmed = (change: Change, source: Mailbox, target: Mailbox | undefined, seen: Seen) => {
  if (change._tag === "Mark" || change._tag === "Flag") {
    const what = change._tag === "Mark" ? "read state" : change.color === undefined ? "flag" : "flag or its colour";
    const message = `Mail accepted the change, but the ${what} did not show as asked.`;
    return new ChangeNotConfirmed({ message, nowIn: [source.path], labelAdded: false });
  }
  const arrivedIn = seen.now === null ? undefined : target;
  const places = [...(seen.inSource ? [source] : []), ...(arrivedIn ? [arrivedIn] : [])];
  const labelAdded = change._tag === "Move" && arrivedIn?.account.usesLabels === true && !seen.wasInTarget;
  const whereabouts = labelAdded
    ? `it only added the label ${arrivedIn.path}: the message is still in ${describeMailbox(source)}`
    : seen.inSource
      ? `the message is still in ${places.map(describeMailbox).join(" and ")}`
      : `the message has left ${describeMailbox(source)} and has not shown in the target. Search for it in a moment`;
  return new ChangeNotConfirmed({
    message: `Mail accepted the ${change._tag.toLowerCase()}, but ${whereabouts}.`,
    nowIn: places.map(({ path }) => path),
    labelAdded,
  });
};

const outcomeOf = (
  change: Change,
  directory: Directory | undefined,
  message: MessageRef,
  report: Report | undefined,
): Outcome => {
  const failed = (error: Extract<Outcome, { _tag: "Failed" }>["error"]): Outcome => ({
    _tag: "Failed",
    message,
    error,
  });
  const source = message.mailbox;
  switch (report?._tag) {
    case undefined:
      return { _tag: "NotAttempted", message };
    case "NotFound":
      return failed(new MessageNotFound({ message: `The message is no longer in ${describeMailbox(source)}.` }));
    case "Refused":
      return failed(new InvalidInput({ message: REFUSALS[report.reason] }));
    case "Failed": {
      const text = `${report.text} The message may have been changed all the same.`;
      return failed(
        new NativeError(
          report.number === null
            ? { message: text }
            : { errorNumber: report.number, message: `Mail reported error ${report.number}: ${text}` },
        ),
      );
    }
    case "Seen": {
      const { before, now, trash } = report;
      const target =
        trash !== null
          ? directory && mailboxInUse(directory, source.account.id, "trash", trash)
          : change._tag === "Move"
            ? change.target
            : source;
      // A delete is done once the message has left: a server can take long to show it in Trash.
      if (!report.confirmed && (trash === null || report.inSource))
        return failed(notConfirmed(change, source, target, report));
      return {
        _tag: "Done",
        message,
        before: { isRead: before.isRead, isFlagged: before.isFlagged, flagColor: FLAG_COLORS[before.flagIndex ?? -1] },
        now: now === null || target === undefined ? undefined : refIn(target, asReadBefore(message, now)),
      };
    }
  }
};

export const make = Effect.fnUntraced(function* (reading: Pick<MailReading, "directory">) {
  const runner = yield* ScriptRunner;
  const limitMillis = answerLimitMillis(yield* Settings);

  const change = Effect.fn("Changing.change")(function* (
    change: Change,
    messages: ReadonlyArray<MessageRef>,
    budgetMillis: number,
  ) {
    const reports = new Map<string, Report | undefined>();
    const isErasure = ({ mailbox }: MessageRef) => change._tag === "Delete" && mailbox.role === "trash";
    for (const message of messages.filter(isErasure))
      reports.set(refKey(message), { _tag: "Refused", reason: "in-trash" });
    const groups = budgetMillis > 0 ? grouped(messages.filter((message) => !isErasure(message))) : [];
    // Before the script, so that no failure can come between a change and its outcome.
    const directory = change._tag === "Delete" && groups.length > 0 ? yield* reading.directory : undefined;
    if (groups.length > 0) {
      const answer = yield* runner.run(changeScript, {
        change: forScript(change),
        groups: groups.map(({ mailbox, members }) => ({
          mailbox: addressOf(mailbox),
          messages: members.map(identityFor),
        })),
        budgetMillis: Math.min(budgetMillis, limitMillis),
        limitMillis,
      });
      for (const [group, { members }] of groups.entries()) {
        for (const [index, message] of members.entries()) reports.set(refKey(message), answer[group]?.[index]);
      }
    }
    return messages.map((message) => outcomeOf(change, directory, message, reports.get(refKey(message))));
  });

  const createMailbox = Effect.fn("Changing.createMailbox")(function* (account: Account, path: string) {
    const mailbox: Mailbox = {
      account,
      path: path.normalize("NFC"),
      role: undefined,
      total: undefined,
      unread: undefined,
    };
    const result = yield* runner.run(createMailboxScript, addressOf(mailbox));
    if (result === "listed") return mailbox;
    if (result === "no-account")
      return yield* new NativeError({ message: `Mail does not list the account ${account.name}.` });
    const cause = result === "refused" ? "refused to make" : "was asked to make, but does not list,";
    return yield* new ChangeNotConfirmed({
      message: `Mail ${cause} the mailbox ${describeMailbox(mailbox)}.`,
      nowIn: [],
      labelAdded: false,
    });
  });

  return { change, createMailbox };
});
