/** Finds Mail's mailboxes among those that an IMAP server lists. */
import type { ListResponse } from "imapflow";
import type { Mailbox, Role } from "../domain/Mail.ts";
import { assignRoles } from "../domain/Roles.ts";

const SPECIAL_USE = { sent: "\\Sent", drafts: "\\Drafts", trash: "\\Trash", junk: "\\Junk", archive: "\\Archive" };

/** Mail writes every server's separator as a slash. */
const asMailWritesIt = (path: string, delimiter: string) =>
  (delimiter ? path.replaceAll(delimiter, "/") : path).normalize("NFC");

export const imapPaths = (listed: ReadonlyArray<ListResponse>, prefix: string, isGmail: boolean) => {
  const boxes = listed.filter(({ flags }) => !flags.has("\\Noselect"));
  // Mail may hide the prefix, such as `INBOX.`, under which a server keeps all folders. A full path wins.
  const byMailPath = new Map([
    ...boxes.flatMap(({ path, delimiter }) =>
      path.startsWith(prefix) ? [[asMailWritesIt(path.slice(prefix.length), delimiter), path] as const] : [],
    ),
    ...boxes.map(({ path, delimiter }) => [asMailWritesIt(path, delimiter), path] as const),
  ]);

  const announced = (role: Role) => {
    if (role === "inbox") return "INBOX";
    // Elsewhere `\All` is a view of other mailboxes, not a place to put mail.
    const flag = isGmail && role === "archive" ? "\\All" : SPECIAL_USE[role];
    return boxes.find(({ flags }) => flags.has(flag))?.path;
  };

  const named = (role: Role) => {
    const [path = ""] = [...assignRoles([...byMailPath.keys()], new Map())].find(([, its]) => its === role) ?? [];
    return byMailPath.get(path);
  };

  return {
    /** Gmail's own mailboxes take the language of its settings, which Mail's names may lag behind. */
    pathOf: ({ path, role }: Mailbox): string | undefined => byMailPath.get(path) ?? (role && announced(role)),
    rolePath: (role: Role, mailsOwn: ReadonlyArray<Mailbox>): string | undefined => {
      // Gmail announces all that it has, and a label that is called Archive is not All Mail.
      if (isGmail) return announced(role);
      const mails = mailsOwn.find((mailbox) => mailbox.role === role);
      return announced(role) ?? (mails && byMailPath.get(mails.path)) ?? named(role);
    },
  };
};

export type ImapPaths = ReturnType<typeof imapPaths>;
