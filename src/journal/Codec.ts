/** Between live values and what the journal keeps of them, which must outlast any directory. */
import type { Change } from "../domain/Changes.ts";
import { type Directory, type Mailbox, type MessageRef, type MessageState, ON_MY_MAC } from "../domain/Mail.ts";
import { mayBeOneSender } from "../domain/SenderKey.ts";
import { topicOf } from "../domain/Subject.ts";
import type { Item, Located, Place, State, Step } from "./Items.ts";

export const placeOf = ({ account, path }: Pick<Mailbox, "account" | "path">): Place => ({
  account: account.id.toLowerCase(),
  path,
});

export const samePlace = (a: Place, b: Place): boolean => a.account === b.account && a.path === b.path;

/** The number alone is not enough: Mail gives the numbers out afresh when it rebuilds its database. */
export const sameMessage = (a: Located, b: Located): boolean =>
  a.number === b.number &&
  samePlace(a, b) &&
  mayBeOneSender(a.from, b.from) &&
  (a.headerId !== null && b.headerId !== null ? a.headerId === b.headerId : topicOf(a.subject) === topicOf(b.subject));

export const locate = ({ mailbox, number, subject, receivedAt, headerId, sender }: MessageRef): Located => ({
  ...placeOf(mailbox),
  number,
  subject,
  receivedAt,
  headerId: headerId ?? null,
  ...(sender && { from: sender.address }),
});

export const stateOf = ({ isRead, isFlagged, flagColor }: MessageState): State => ({
  isRead,
  isFlagged,
  flagColor: flagColor ?? null,
});

export const accountAt = (directory: Directory, place: Place) =>
  directory.accounts.find(({ id }) => id.toLowerCase() === place.account);

export const mailboxAt = (directory: Directory, place: Place): Mailbox | undefined =>
  directory.mailboxes.find((mailbox) => mailbox.path === place.path && samePlace(placeOf(mailbox), place));

/** The mailbox, or a stand-in for one that is gone or still to be made: enough to name it and to give ids. */
const mailboxNamed = (directory: Directory, place: Place): Mailbox =>
  mailboxAt(directory, place) ?? {
    account: accountAt(directory, place) ?? { ...ON_MY_MAC, id: place.account, name: place.account },
    path: place.path,
    role: undefined,
    total: undefined,
    unread: undefined,
  };

export const refOf = (directory: Directory, located: Located): MessageRef => ({
  mailbox: mailboxNamed(directory, located),
  number: located.number,
  subject: located.subject,
  receivedAt: located.receivedAt,
  headerId: located.headerId ?? undefined,
  sender: located.from === undefined ? undefined : { name: "", address: located.from },
});

export const changeOf = (directory: Directory, step: Step): Change => {
  switch (step.kind) {
    case "mark":
      return { _tag: "Mark", isRead: step.isRead };
    case "flag":
      return { _tag: "Flag", isFlagged: step.isFlagged, color: step.color ?? undefined };
    case "move":
      return { _tag: "Move", target: mailboxNamed(directory, step.target) };
    case "delete":
      return { _tag: "Delete" };
  }
};

export const relocates = ({ change }: Pick<Item, "change">): boolean =>
  change.kind === "move" || change.kind === "delete";

/** Whether a message in this state is as a mark or flag would leave it. Never true of a move. */
export const satisfies = (state: State, step: Step): boolean =>
  step.kind === "mark"
    ? state.isRead === step.isRead
    : step.kind === "flag" &&
      state.isFlagged === step.isFlagged &&
      (step.color === null || state.flagColor === null || state.flagColor === step.color);

/** The step that leads back to how the item found its message. */
export const inverseOf = ({ change, earlier, message: { account, path } }: Item): Step => {
  if (change.kind === "mark") return { kind: "mark", isRead: earlier.isRead };
  if (change.kind !== "flag") return { kind: "move", target: { account, path }, create: false };
  return { kind: "flag", isFlagged: earlier.isFlagged, color: earlier.isFlagged ? earlier.flagColor : null };
};
