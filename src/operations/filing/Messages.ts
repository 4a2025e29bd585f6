/** Marks, moves or deletes one message, and archives one thread. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import type { Intent } from "../../domain/Item.ts";
import { isAllMail } from "../../domain/Labels.ts";
import { type Directory, type Mailbox, type Message, sameMailbox } from "../../domain/Mail.ts";
import { type Gate, openGate } from "../Gate.ts";
import { filedUnder, rowKey, servesAs } from "../ThreadCopies.ts";
import { runBatches } from "./Batches.ts";
import { busy, conclude, idOf, naming, newIdOf, onceReviewed, recordWanted, simply, type Wanted } from "./Filing.ts";
import { moveFor, type TargetRequest } from "./Targets.ts";

type FilingAction = "mark" | "move" | "delete" | "archive";

const begin = Effect.fnUntraced(function* (tool: string, action: FilingAction, messageId: string) {
  const gate: Gate = yield* openGate(action);
  const bridge = yield* MailBridge;
  const message = yield* bridge.find(messageId);
  const directory: Directory = yield* bridge.directory;
  const entry = { tool, action, accounts: [message.mailbox.account.id] };
  const carryOut = (wanted: ReadonlyArray<Wanted>) =>
    onceReviewed(
      gate,
      wanted,
      Effect.gen(function* () {
        const operation = yield* recordWanted("operation", entry, wanted);
        return { operationId: operation.id, run: yield* runBatches(gate, operation, directory) };
      }),
    );
  const changeIt = Effect.fnUntraced(function* (intent: Intent) {
    const { operationId, run } = yield* carryOut([{ message, ...intent }]);
    const [item] = run.done;
    if (item !== undefined) return { operationId, newId: newIdOf(item), notes: run.notes };
    return yield* Effect.fail(naming(operationId, run.stoppedBy ?? run.failed[0]?.error ?? busy()));
  });
  return { message, directory, carryOut, changeIt };
});

export const markMessage = Effect.fn("Messages.mark")(function* (tool: string, messageId: string, isRead: boolean) {
  const { changeIt } = yield* begin(tool, "mark", messageId);
  return yield* changeIt(simply({ _tag: "Mark", isRead }));
});

export const deleteMessage = Effect.fn("Messages.delete")(function* (tool: string, messageId: string) {
  const { changeIt } = yield* begin(tool, "delete", messageId);
  return yield* changeIt(simply({ _tag: "Delete" }));
});

export const moveMessage = Effect.fn("Messages.move")(function* (
  tool: string,
  messageId: string,
  target: TargetRequest,
) {
  const { message, directory, changeIt } = yield* begin(tool, "move", messageId);
  const move = yield* moveFor(directory, message.mailbox.account, target);
  const { path } = move.change.target;
  if (sameMailbox(move.change.target, message.mailbox)) {
    return yield* new InvalidInput({ message: `The message is already in "${path}".` });
  }
  return { ...(yield* changeIt(move)), targetPath: path };
});

/** One entry for each stored message that archiving takes out of a mailbox, the anchor's own last. */
const toArchive = (anchor: Message, thread: ReadonlyArray<Message>, isTarget: (mailbox: Mailbox) => boolean) => {
  const isExempt = filedUnder(thread, "drafts", "junk", "trash");
  const isInbox = ({ mailbox }: Message) =>
    mailbox.role === "inbox" && mailbox.account.id === anchor.mailbox.account.id;
  // Nothing ever leaves Gmail's All Mail.
  const { mailbox: home } = anchor;
  const isSource = !servesAs(home, "sent") && !isAllMail(home);
  const atHome = thread.filter(({ mailbox }) => isSource && sameMailbox(mailbox, home));
  // Of one message's two labels the inbox comes later and wins: archiving takes that one off.
  const rows = new Map(
    [...atHome, ...thread.filter(isInbox)]
      .filter((message) => !isExempt(message) && !isTarget(message.mailbox))
      .map((message) => [rowKey(message), message]),
  );
  const isAnchor = (message: Message) => Number(rowKey(message) === rowKey(anchor));
  return [...rows.values()].toSorted((a, b) => isAnchor(a) - isAnchor(b) || a.receivedAt - b.receivedAt);
};

/** While any remain, the anchor is among them, so the same call goes on where this one stopped. */
export const archiveThread = Effect.fn("Messages.archiveThread")(function* (
  tool: string,
  messageId: string,
  target: TargetRequest,
  limit: number | undefined,
) {
  const { message: anchor, directory, carryOut } = yield* begin(tool, "archive", messageId);
  const move = yield* moveFor(directory, anchor.mailbox.account, target);
  const thread = yield* MailBridge.use((bridge) => bridge.thread(anchor, { forActing: true }));
  const messages = toArchive(anchor, thread.messages, (mailbox) => sameMailbox(mailbox, move.change.target));
  const { operationId, run } = yield* carryOut(messages.slice(0, limit).map((message) => ({ message, ...move })));
  yield* conclude(operationId, run, false);
  return {
    operationId,
    anchor,
    moved: run.done.map(idOf),
    notes: run.notes,
    remaining: messages.length - run.done.length,
    coverage: thread.coverage,
  };
});
