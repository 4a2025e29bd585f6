/** Files a message that Mail does not have yet, such as a draft just saved on the server. Its Message-ID finds it. */
import * as Effect from "effect/Effect";
import * as Struct from "effect/Struct";
import { type Change, isRelocation, type Marking, type Outcome, type Relocation } from "../../../../domain/Changes.ts";
import { ChangeNotConfirmed, InvalidInput } from "../../../../domain/Errors.ts";
import { satisfies } from "../../../../domain/Item.ts";
import { FLAG_COLORS, type Mailbox, type MessageRef, sameMailbox, unlistedMailbox } from "../../../../domain/Mail.ts";
import { describeMailbox, mailboxWithRole } from "../../../../domain/Names.ts";
import type { ImapSession } from "../../../../servers/ImapSession.ts";
import type { Finding } from "../../Routes.ts";
import type { MessageFiler } from "../../SharedOut.ts";
import { againIfCut, expunge } from "../ServerMailbox.ts";
import type { ServerContext } from "../ServerContext.ts";
import { COLOR_BITS, copiesOnServer, notOnServer, type ServerCopy, stateOf } from "./ServerCopies.ts";

const flagsFor = (change: Marking): ReadonlyArray<readonly [flag: string, isSet: boolean]> => {
  if (change._tag === "Mark") return [["\\Seen", change.isRead]];
  const { isFlagged, color } = change;
  if (isFlagged && color === undefined) return [["\\Flagged", true]];
  const index = isFlagged && color !== undefined ? FLAG_COLORS.indexOf(color) : 0;
  return [["\\Flagged", isFlagged], ...COLOR_BITS.map((keyword, bit) => [keyword, (index & (1 << bit)) > 0] as const)];
};

/** The server may know a role's mailbox by another name than Mail does. */
const pathOn = (session: ImapSession, mailbox: Mailbox) =>
  Effect.flatMap(session.pathOf(mailbox), (path) =>
    path === undefined && mailbox.role !== undefined ? session.rolePath(mailbox.role) : Effect.succeed(path),
  );

/** Opens the mailbox afresh, and gives the message's copies in it, oldest first. */
const copiesIn = Effect.fnUntraced(function* (session: ImapSession, path: string | undefined, message: MessageRef) {
  if (path === undefined) return [];
  yield* session.open(path);
  const [copies = []] = yield* copiesOnServer(session, [message]);
  return copies.toSorted((a, b) => a.uid - b.uid);
});

/** A draft's lasting id ends when it leaves Drafts. */
const arrivalIn = (mailbox: Mailbox, message: MessageRef): MessageRef => ({
  ...Struct.omit(message, ["lastingId"]),
  mailbox,
});

const refused = (message: MessageRef, why: string): Outcome => ({
  _tag: "Failed",
  message,
  error: new InvalidInput({ message: why }),
});

const notConfirmed = (message: MessageRef, what: string, nowIn: ReadonlyArray<Mailbox>): Outcome => {
  const words = `The server accepted the change, but ${what}.`;
  const error = new ChangeNotConfirmed({ message: words, nowIn: nowIn.map(({ path }) => path), labelAdded: false });
  return { _tag: "Failed", message, error };
};

/** Safe to run again after a lost answer: it keeps the copy that it found first, and reads before it writes. */
const marking = (change: Marking, message: MessageRef) => {
  let first: ServerCopy | undefined;
  return Effect.fnUntraced(function* (session: ImapSession) {
    const look = Effect.flatMap(pathOn(session, message.mailbox), (path) => copiesIn(session, path, message));
    const copy = (yield* look).at(-1);
    first ??= copy;
    if (copy === undefined || first === undefined) return notOnServer(message);
    const done: Outcome = { _tag: "Done", message, before: stateOf(first), now: message };
    if (satisfies(stateOf(copy), change)) return done;
    for (const [isSet, method] of [
      [true, "messageFlagsAdd"],
      [false, "messageFlagsRemove"],
    ] as const) {
      const due = flagsFor(change).flatMap(([flag, to]) => (to === isSet && copy.flags?.has(flag) !== to ? flag : []));
      if (due.length > 0)
        yield* session.run("set flags", (client) => client[method](`${copy.uid}`, due, { uid: true }));
    }
    const after = (yield* look).find(({ uid }) => uid === copy.uid);
    return after && satisfies(stateOf(after), change)
      ? done
      : notConfirmed(message, "it did not show", [message.mailbox]);
  });
};

/** Safe to run again in the same way. The old copy is expunged only once the new one is seen. */
const moving = (target: Mailbox, message: MessageRef) => {
  let first: { readonly copy: ServerCopy; readonly inTarget: ReadonlySet<number> } | undefined;
  return Effect.fnUntraced(function* (session: ImapSession) {
    yield* session.requireUidPlus;
    const [from, to] = [yield* pathOn(session, message.mailbox), yield* pathOn(session, target)];
    if (to === undefined) return refused(message, `The server has no mailbox "${target.path}", so nothing was moved.`);
    // The source comes last, so that it is open for the next command.
    const look = Effect.all({ there: copiesIn(session, to, message), here: copiesIn(session, from, message) });
    let ends = yield* look;
    const found = ends.here.at(-1);
    // Gmail keeps one message under all its labels, so a copy that was there before is this very one.
    first ??= found && { copy: found, inTarget: new Set(session.isGmail ? [] : ends.there.map(({ uid }) => uid)) };
    if (first === undefined) return notOnServer(message);
    const { copy, inTarget } = first;
    const done: Outcome = { _tag: "Done", message, before: stateOf(copy), now: arrivalIn(target, message) };
    if (from === to) return { ...done, now: message };
    const hasArrived = () => ends.there.some(({ uid }) => !inTarget.has(uid));
    const hasLeft = () => !ends.here.some(({ uid }) => uid === copy.uid);

    if (!hasLeft() && (!hasArrived() || session.isGmail)) {
      // Without MOVE, imapflow would expunge on the strength of the server's word for the copy.
      yield* session.run("move the message", (client) =>
        client[client.capabilities.has("MOVE") ? "messageMove" : "messageCopy"](`${copy.uid}`, to, { uid: true }),
      );
      ends = yield* look;
    }
    if (hasArrived() && !hasLeft() && !session.isGmail) {
      yield* expunge(session, copy.uid, "the old copy");
      ends = yield* look;
    }
    if (hasArrived() && hasLeft()) return done;
    const places = [...(hasLeft() ? [] : [message.mailbox]), ...(hasArrived() ? [target] : [])];
    return notConfirmed(
      message,
      `shows the message in ${places.map(describeMailbox).join(" and ") || "neither mailbox"}`,
      places,
    );
  });
};

export const serverOnlyFiler = ({ servers, reading, synchronise }: ServerContext): MessageFiler => {
  const onServer = <A, E>(work: (session: ImapSession) => Effect.Effect<A, E>) => againIfCut(servers.imap(work));

  const targetOf = Effect.fnUntraced(function* (change: Relocation, { mailbox: { account } }: MessageRef) {
    if (change._tag === "Move") return change.target;
    const listed = mailboxWithRole(yield* reading.directory, account, "trash");
    const path = listed?.path ?? (yield* onServer((session) => session.rolePath("trash")));
    return listed ?? (path === undefined ? undefined : unlistedMailbox(account, path, "trash"));
  });

  const changeOne = Effect.fnUntraced(function* (change: Change, message: MessageRef) {
    if (!isRelocation(change)) return yield* onServer(marking(change, message));
    const target = yield* targetOf(change, message);
    if (target === undefined || (change._tag === "Delete" && sameMailbox(target, message.mailbox))) {
      return refused(message, "There is no Trash to move the message to, so deleting it would erase it for good.");
    }
    if (target.account.id !== message.mailbox.account.id) {
      return refused(
        message,
        "Only the server has this message so far. It can go to another account once Mail has it.",
      );
    }
    return yield* onServer(moving(target, message));
  });

  const recallOne = Effect.fnUntraced(function* (change: Relocation, message: MessageRef) {
    const target = yield* targetOf(change, message);
    const holds = (mailbox: Mailbox) =>
      onServer((session) => Effect.flatMap(pathOn(session, mailbox), (path) => copiesIn(session, path, message))).pipe(
        Effect.map(({ length }) => length > 0),
      );
    const isDone = target !== undefined && (yield* holds(target)) && !(yield* holds(message.mailbox));
    return (
      isDone ? { _tag: "Done", now: arrivalIn(target, message), wasInTarget: false } : { _tag: "Unseen" }
    ) satisfies Finding;
  });

  return {
    change: Effect.fn("ServerFiler.changeServerOnly")(function* (change, messages) {
      const outcomes = new Map<MessageRef, Outcome>();
      for (const message of new Set(messages)) {
        const outcome = yield* Effect.ensuring(changeOne(change, message), synchronise);
        outcomes.set(message, outcome);
        if (outcome._tag === "Failed" && outcome.error._tag === "ChangeNotConfirmed") break;
      }
      return messages.map((message): Outcome => outcomes.get(message) ?? { _tag: "NotAttempted", message });
    }),
    recall: (change, moves) => Effect.forEach(moves, ({ message }) => recallOne(change, message)),
  };
};
