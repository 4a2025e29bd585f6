/** What can be asked of Mail, and what it is seen to have done. */
import { type Address, addressKey } from "./Address.ts";
import type { ChangeNotConfirmed, InvalidInput, MessageNotFound, NativeError } from "./Errors.ts";
import {
  type Account,
  type FlagColor,
  type Mailbox,
  mailboxKey,
  type Message,
  type MessageRef,
  type MessageState,
} from "./Mail.ts";

export type Change =
  | { readonly _tag: "Mark"; readonly isRead: boolean }
  | { readonly _tag: "Flag"; readonly isFlagged: boolean; readonly color: FlagColor | undefined }
  | { readonly _tag: "Move"; readonly target: Mailbox }
  /** Moves to the account's Trash, and refuses whatever would be erased for good. */
  | { readonly _tag: "Delete" };

export type Relocation = Extract<Change, { _tag: "Move" | "Delete" }>;

/** A change that leaves the message where it is. */
export type Marking = Exclude<Change, Relocation>;

export const isRelocation = (change: Change): change is Relocation =>
  change._tag === "Move" || change._tag === "Delete";

/** Equal for changes that do the same. */
export const changeKey = (change: Change): string =>
  change._tag === "Move" ? mailboxKey(change.target) : JSON.stringify(change);

export type Outcome =
  | {
      readonly _tag: "Done";
      readonly message: MessageRef;
      /** As Mail held it just before the change. */
      readonly before: MessageState;
      /** Where it is now. Undefined only for a deleted message that left its source and has not shown in Trash yet. */
      readonly now: MessageRef | undefined;
      /** True when the target held it before the move, as a Gmail label can. */
      readonly wasInTarget?: boolean;
      /** What the user should know, such as that Mail may show it in its old place for a while. */
      readonly note?: string;
    }
  | {
      readonly _tag: "Failed";
      readonly message: MessageRef;
      /** After MessageNotFound and InvalidInput, the message was not touched. */
      readonly error: MessageNotFound | InvalidInput | ChangeNotConfirmed | NativeError;
    }
  | { readonly _tag: "NotAttempted"; readonly message: MessageRef };

/** One of the addresses that the user can write from. */
export interface Identity {
  readonly account: Account;
  /** The exact From address, which may be an alias. */
  readonly address: string;
}

export const FORMATS = ["text", "markdown"] as const;
export type Format = (typeof FORMATS)[number];

export interface Written {
  /** Undefined leaves the choice to Mail. */
  readonly sender: Identity | undefined;
  /** The user's own text. The bridge adds the quoted or forwarded original. */
  readonly body: string;
  /** How to read the body; text unless given. `MailBridge.prepare` only ever gets text. */
  readonly format?: Format;
  /** Whether to add the account's signature. For `MailBridge.prepare` it is already part of the body. */
  readonly signature?: boolean;
  /** Private copies that have passed the attachment check. */
  readonly files: ReadonlyArray<string>;
}

export const RECIPIENT_FIELDS = ["to", "cc", "bcc"] as const;

/** What a reply or forward keeps when it is made again from its draft. */
export interface Restated extends Recipients {
  readonly subject: string;
  /** The quoted or forwarded original, as the draft holds it. */
  readonly quotation: string;
}

export interface Answering extends Partial<Recipients> {
  readonly original: Message;
  /** Replaces all that would come from the original, its files too. Only a bridge with `holdDraft` heeds it. */
  readonly restated?: Restated;
}

export interface Recipients {
  readonly to: ReadonlyArray<Address>;
  readonly cc: ReadonlyArray<Address>;
  readonly bcc: ReadonlyArray<Address>;
}

export const everyone = ({ to, cc, bcc }: Recipients): ReadonlyArray<Address> => [...to, ...cc, ...bcc];

/** Each person once, in the most open field that names them. */
export const distinctRecipients = ({ to, cc, bcc }: Recipients): Recipients => {
  const seen = new Set<string>();
  const isNew = ({ address }: Address) => seen.size < seen.add(addressKey(address)).size;
  return { to: to.filter(isNew), cc: cc.filter(isNew), bcc: bcc.filter(isNew) };
};

/** What to write. A reply's recipients come on top of those that it has anyway. */
export type Composition =
  | (Written & Recipients & { readonly _tag: "New"; readonly subject: string })
  | (Written & Answering & { readonly _tag: "Reply"; readonly replyAll: boolean })
  | (Written & Answering & { readonly _tag: "Forward"; readonly to: ReadonlyArray<Address> });

/** The recipients that a composition or revision names itself. */
export const recipientsOf = ({ to = [], cc = [], bcc = [] }: Partial<Recipients>): Recipients => ({ to, cc, bcc });

/** What to replace in a draft. Whatever is left out stays as it is, so an empty revision is the draft itself. */
export interface Revision extends Partial<Recipients>, Partial<Omit<Written, "sender">> {
  readonly subject?: string;
}

/** Who a message is from and for, and what it is called. */
export interface Envelope extends Recipients {
  readonly from: Address;
  readonly subject: string;
}

/** A message that Mail holds and has not sent. Every field is what Mail reported back. */
export interface Prepared extends Envelope {
  /** Mail's id for the outgoing message. Ids repeat after Mail restarts, so it never identifies one alone. */
  readonly handle: number;
  /** The saved copy in which the body and files were checked. */
  readonly draft: MessageRef;
  /** What was lost on the way, such as formatting or a signature. */
  readonly notes: ReadonlyArray<string>;
}

export interface Sent {
  /** Queued means that it is still in the Outbox. */
  readonly status: "sent" | "queued";
  readonly notes: ReadonlyArray<string>;
}

export interface KeptDraft {
  readonly draft: MessageRef;
  readonly visible: boolean;
}

/** A message that waits in the Outbox. */
export interface Queued extends Envelope {
  /** Unix seconds; 0 when Mail has no date. */
  readonly sentAt: number;
}
