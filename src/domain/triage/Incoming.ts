/** Which mail is still in front of the user: what is in an inbox, and what a rule has filed in a folder. */
import type { Mailbox } from "../Mail.ts";
import { roleByName } from "../Roles.ts";
import type { Entry } from "./Overview.ts";

// Gmail puts Important and Starred on archived mail too.
const NOT_FOR_FILING =
  /^(?:\[gmail\]|\[google mail\])\/|^(?:notes|outbox|sendlater|备忘录|发件箱)$|^recovered messages/i;

const folders = new WeakMap<Mailbox, boolean>();

/** One of the user's own folders or labels, and not under Archive, Trash or the like. */
export const isFolder = (mailbox: Mailbox): boolean => {
  const { role, path } = mailbox;
  if (role !== undefined) return false;
  const answer =
    folders.get(mailbox) ??
    (!NOT_FOR_FILING.test(path) &&
      [path, path.replace(/\/.*/, "")].every((name) => (roleByName(name) ?? "inbox") === "inbox"));
  folders.set(mailbox, answer);
  return answer;
};

/** Mail does not record who filed a message. One that is unread, or has been there since it arrived, is a rule's. */
export const isIncoming = ({ message: { mailbox, isRead }, isWhereItArrived, isMovedByUser }: Entry): boolean =>
  mailbox.role === "inbox" || (isFolder(mailbox) && !isMovedByUser && (!isRead || isWhereItArrived));
