/** What a message is within its thread. On Gmail one row has several labels, and any of them can decide. */
import type { Mailbox, Message, MessageRef, Role } from "../domain/Mail.ts";
import { roleByName } from "../domain/Roles.ts";

/** Equal for the labels of one stored message, and different for its copies. */
export const rowKey = ({ mailbox, number }: MessageRef): string => `${mailbox.account.id}/${number}`;

/** Also true of a second "Sent" or "Drafts" that another client left, since that could take over the role. */
export const servesAs = ({ role, path }: Pick<Mailbox, "role" | "path">, wanted: Role): boolean =>
  role === wanted || roleByName(path) === wanted;

/** Tells whether a message of the thread is in a mailbox with one of the roles, under any of its labels. */
export const filedUnder = (thread: ReadonlyArray<Message>, ...roles: ReadonlyArray<Role>) => {
  const isThere = ({ mailbox }: Message) => roles.some((role) => servesAs(mailbox, role));
  const rows = new Set(thread.filter(isThere).map(rowKey));
  return (message: Message): boolean => isThere(message) || rows.has(rowKey(message));
};
