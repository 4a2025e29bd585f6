/**
 * The part of Mail's scripting dictionary that the scripts use. Specifiers are lazy: only a call, an assignment,
 * `length` and `push` send Mail an event, and only then does a bad specifier throw.
 */

/** What JXA's `Path` makes. */
export interface FilePath {
  toString(): string;
}

export interface Elements<Element> {
  (): Array<Element>;
  readonly length: number;
  /** A specifier by position, which means whatever is there when it is used. */
  readonly [position: number]: Element;
  push(element: Element): number;
}

/** Each property of all elements in one event. */
export type Columns<Values> = { readonly [Name in keyof Values]: () => Array<Values[Name]> };

export type Properties<Values> = { readonly [Name in keyof Values]: () => Values[Name] };

export interface AccountValues {
  id: string;
  name: string;
  fullName: string | null;
  emailAddresses: Array<string> | null;
  enabled: boolean;
}

export type JxaServer = Properties<{ serverName: string | null; port: number | null; userName: string | null }>;

export interface JxaAccount extends Properties<AccountValues>, JxaServer {
  /** Its SMTP server. */
  deliveryAccount(): JxaServer | null;
  readonly mailboxes: JxaMailboxes;
  accountType(): string | null;
  moveDeletedMessagesToTrash(): boolean | null;
}

export interface JxaAccounts extends Elements<JxaAccount>, Columns<AccountValues> {
  byId(id: string): JxaAccount;
}

/** Above the top mailbox comes the account, null or an error, depending on the account and the system. */
export interface JxaContainer {
  name(): string | null;
  container(): JxaContainer | null;
}

export interface JxaMailbox extends JxaContainer {
  name(): string;
  account(): JxaAccount | null;
  readonly mailboxes: JxaMailboxes;
  readonly messages: JxaMessages;
}

export interface JxaContainers extends Columns<{ name: string | null }> {
  readonly container: JxaContainers;
}

export interface JxaMailboxes extends Elements<JxaMailbox>, Columns<{ name: string; unreadCount: number | null }> {
  readonly container: JxaContainers;
  readonly account: Columns<{ id: string | null }>;
}

export interface MessageValues {
  id: number;
  messageId: string | null;
  subject: string | null;
  sender: string | null;
  dateReceived: Date | null;
  dateSent: Date | null;
  messageSize: number | null;
  readStatus: boolean;
  flaggedStatus: boolean;
  flagIndex: number | null;
}

export interface RecipientValues {
  address: string | null;
  name: string | null;
}

export type JxaRecipient = Properties<RecipientValues>;

export interface JxaRecipients extends Elements<JxaRecipient>, Columns<RecipientValues> {}

export interface JxaAddressed {
  readonly toRecipients: JxaRecipients;
  readonly ccRecipients: JxaRecipients;
  readonly bccRecipients: JxaRecipients;
}

export interface JxaMailAttachment {
  name(): string | null;
}

export interface JxaMessage
  extends Properties<Omit<MessageValues, "readStatus" | "flaggedStatus" | "flagIndex">>, JxaAddressed {
  get readStatus(): () => boolean;
  set readStatus(value: boolean);
  get flaggedStatus(): () => boolean;
  set flaggedStatus(value: boolean);
  get flagIndex(): () => number | null;
  set flagIndex(value: number);
  set mailbox(value: JxaMailbox);
  allHeaders(): string | null;
  source(): string | null;
  readonly mailAttachments: Elements<JxaMailAttachment>;
}

/** One list for each message. */
type RecipientColumns = Columns<Record<keyof RecipientValues, Array<string | null> | null>>;

export interface JxaMessages extends Elements<JxaMessage>, Columns<MessageValues> {
  readonly toRecipients: RecipientColumns;
  readonly ccRecipients: RecipientColumns;
  byId(id: number): JxaMessage;
  /** Only by id: a test on any text is a full scan that freezes Mail. */
  whose(test: { readonly id: number }): Elements<JxaMessage>;
}

/** The text of an outgoing message. It is never read: on a reply, that clears it. */
export interface JxaRichText {
  readonly attachments: Elements<object>;
  readonly paragraphs: { at(position: -1): { readonly after: object } };
}

export interface JxaOutgoing extends JxaAddressed {
  id(): number;
  get subject(): () => string | null;
  set subject(value: string);
  get sender(): () => string | null;
  set sender(value: string);
  get visible(): () => boolean;
  set visible(value: boolean);
  readonly content: JxaRichText;
  save(): void;
  close(options: { readonly saving: "yes" | "no" }): void;
  send(): boolean;
}

export interface JxaOutgoings extends Elements<JxaOutgoing>, Columns<{ id: number }> {
  byId(id: number): JxaOutgoing;
}

export type NewRecipient = { readonly address: string; readonly name?: string };

export interface JxaMail {
  /** The one question that does not launch Mail. */
  running(): boolean;
  readonly accounts: JxaAccounts;
  /** On My Mac. */
  readonly mailboxes: JxaMailboxes;
  readonly inbox: JxaMailbox;
  readonly sentMailbox: JxaMailbox;
  readonly draftsMailbox: JxaMailbox;
  readonly trashMailbox: JxaMailbox;
  readonly junkMailbox: JxaMailbox;
  readonly outbox: JxaMailbox;
  save(attachment: JxaMailAttachment, options: { readonly in: FilePath }): void;
  readonly outgoingMessages: JxaOutgoings;
  activate(): void;
  selection(): Array<JxaMessage> | null;
  checkForNewMail(options: { readonly for: JxaAccount }): void;
  synchronize(options: { readonly with: JxaAccount }): void;
  move(message: JxaMessage, options: { readonly to: JxaMailbox }): void;
  delete(what: JxaMessage | JxaRecipients): void;
  make(
    what:
      | { readonly new: "mailbox"; readonly withProperties: { readonly name: string } }
      | { readonly new: "attachment"; readonly withProperties: { readonly fileName: FilePath }; readonly at: object }
      | { readonly new: "paragraph"; readonly withData: string; readonly at: JxaRichText },
  ): void;
  // These only describe an object. Pushing it onto a collection makes it.
  Mailbox(properties: { readonly name: string }): JxaMailbox;
  OutgoingMessage(properties: {
    readonly subject: string;
    readonly content: string;
    readonly visible: boolean;
  }): JxaOutgoing;
  ToRecipient(properties: NewRecipient): JxaRecipient;
  CcRecipient(properties: NewRecipient): JxaRecipient;
  BccRecipient(properties: NewRecipient): JxaRecipient;
  Attachment(properties: { readonly fileName: FilePath }): object;
}

// Declared in this module, not globally, so that code for Node cannot see them.
declare const Application: (bundleId: string) => JxaMail;
declare const Path: (path: string) => FilePath;
declare const delay: (seconds: number) => void;

export const MAIL_BUNDLE_ID = "com.apple.mail";

export const mailApplication = (): JxaMail => Application(MAIL_BUNDLE_ID);

export const filePath = (path: string): FilePath => Path(path);

export const sleep = (millis: number): void => delay(millis / 1000);

/** The specifier at a position. JXA makes one for any number; the check is for the compiler. */
export const elementAt = <Element>(elements: Elements<Element>, position: number): Element => {
  const element = elements[position];
  if (element === undefined) throw new RangeError(`There is no element ${position}.`);
  return element;
};
