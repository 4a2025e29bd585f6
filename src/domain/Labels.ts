/** Gmail stores a message once, in All Mail, and its other mailboxes are labels on that. Trash and Spam stand apart. */
import { type Directory, type Mailbox, type MessageRef, sameAccount, sameMailbox } from "./Mail.ts";
import { mailboxWithRole } from "./Names.ts";

export const isAllMail = ({ account, role }: Mailbox): boolean => account.usesLabels && role === "archive";

/** Whether the mailbox is All Mail or one of its labels. */
const showsAllMail = ({ account, role }: Mailbox) => account.usesLabels && role !== "trash" && role !== "junk";

export const isLabel = (mailbox: Mailbox): boolean => showsAllMail(mailbox) && !isAllMail(mailbox);

/** Whether a move only changes the labels of a message, which then keeps its number. */
export const onlyRelabels = (source: Mailbox, target: Mailbox): boolean =>
  showsAllMail(source) &&
  showsAllMail(target) &&
  sameAccount(source.account, target.account) &&
  !sameMailbox(source, target);

/** Whether a move has to take a label off, which Mail may not do, or Gmail may reverse. */
export const takesLabelOff = (source: Mailbox, target: Mailbox): boolean =>
  isLabel(source) && onlyRelabels(source, target);

/** The same stored message, named without a label. Moving it from there takes no label off. */
export const inAllMail = (directory: Directory, message: MessageRef): MessageRef => ({
  ...message,
  mailbox: mailboxWithRole(directory, message.mailbox.account, "archive") ?? message.mailbox,
});

export const labelStays = ({ path, account }: Mailbox): string =>
  `Mail cannot take the Gmail label "${path}" off by script. Remove it in Mail or Gmail, or connect the account so that ` +
  `this works: apple-mail-mcp connect ${account.addresses[0] ?? account.name}`;
