/** The one interface to Mail. Tools read through it and change through the gate. Hidden accounts never come out of it. */
import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import type { Change, Composition, KeptDraft, Outcome, Prepared, Queued, Sent } from "../domain/Changes.ts";
import type {
  AttachmentInfo,
  MessageContent,
  MessageHeaders,
  SelectedSignature,
  ReadOptions,
} from "../domain/Content.ts";
import type {
  AccessError,
  ChangeNotConfirmed,
  ComposeMismatch,
  InvalidInput,
  LookupError,
  MailUnavailable,
  MessageNotFound,
  SendStatusUnknown,
} from "../domain/Errors.ts";
import type { Account, Coverage, Directory, Mailbox, Message, MessageRef } from "../domain/Mail.ts";
import type { Filter, SearchPage, SearchRequest } from "../domain/Search.ts";
import type { BridgeStatus } from "../domain/Status.ts";
import type { Overview, OverviewRequest } from "../domain/triage/Overview.ts";
import type { Permit } from "./Permit.ts";

export interface Thread {
  /** Oldest first, the anchor included. Mail that is in several mailboxes or labels appears once for each. */
  readonly messages: ReadonlyArray<Message>;
  readonly coverage: Coverage;
}

export interface Selection {
  readonly messages: ReadonlyArray<Message>;
  readonly coverage: Coverage;
}

export interface MailReading {
  /** Accounts and mailboxes. It never waits for Mail when the store can answer. */
  readonly directory: Effect.Effect<Directory, AccessError>;
  readonly search: (request: SearchRequest) => Effect.Effect<SearchPage, AccessError | InvalidInput>;
  /** One view of triage, from threads and headers. */
  readonly overview: (request: OverviewRequest) => Effect.Effect<Overview, AccessError | InvalidInput>;
  /** A line of body text for each message, around a match of the filter if there is one; empty when out of reach. */
  readonly previews: (messages: ReadonlyArray<Message>, filter?: Filter) => Effect.Effect<ReadonlyArray<string>>;
  /** The message that an id names, confirmed to be in that mailbox now. */
  readonly find: (id: string) => Effect.Effect<Message, LookupError>;
  /** `forActing` keeps only mail that is linked to the anchor by more than its subject. */
  readonly thread: (anchor: Message, options: { readonly forActing: boolean }) => Effect.Effect<Thread, AccessError>;
  /** The headers of each message, or undefined for one that is gone or out of reach. */
  readonly headers: (
    messages: ReadonlyArray<Message>,
  ) => Effect.Effect<ReadonlyArray<MessageHeaders | undefined>, AccessError>;
  /** From disk, or from Mail when the text is not on disk. It leaves the message unread. */
  readonly read: (
    message: Message,
    options?: ReadOptions,
  ) => Effect.Effect<MessageContent, AccessError | MessageNotFound>;
  /** Writes an attachment's decoded bytes to a private file, which lasts as long as the scope, and gives its path. */
  readonly stageAttachment: (
    message: Message,
    attachment: AttachmentInfo,
  ) => Effect.Effect<string, AccessError | MessageNotFound, Scope.Scope>;
  /** The same for the whole message, as an `.eml` file. It fails rather than leave a part out. */
  readonly stageMessage?:
    | ((message: Message) => Effect.Effect<string, AccessError | MessageNotFound, Scope.Scope>)
    | undefined;
  /** The signature that Mail has selected for the account. */
  readonly signature?: ((account: Account) => Effect.Effect<SelectedSignature>) | undefined;
  /** What the user has selected in Mail's window. */
  readonly selection?: Effect.Effect<Selection, AccessError> | undefined;
  /** Asks Mail to fetch, without waiting, and gives the accounts for which it agreed. */
  readonly fetchMail?:
    | ((accounts: ReadonlyArray<Account>) => Effect.Effect<ReadonlyArray<Account>, AccessError>)
    | undefined;
  /** Differs after any change to mail. It is cheap and never asks Mail; undefined when changes cannot be watched. */
  readonly changeStamp?: Effect.Effect<string | undefined, AccessError> | undefined;
}

/** A saved draft, followed through the new ids that Mail gives it. */
export interface HeldDraft {
  /** Its saved copy when it was taken hold of. */
  readonly copy: MessageRef;
  /** Its saved copy now. */
  readonly follow: Effect.Effect<MessageRef, AccessError | MessageNotFound>;
  /** Closes its window and deletes it, never its replacement. True once it is seen to be gone. */
  readonly remove: (replacement: MessageRef | undefined) => Effect.Effect<boolean, AccessError>;
}

/** Nothing here is ever retried, and nothing counts until it is read back. */
export interface MailChanging {
  /** Holds the lock that lets one script run at a time, across processes, until the effect ends. It is re-entrant. */
  readonly exclusively: <A, E, R>(effect: Effect.Effect<A, E, R>) => Effect.Effect<A, E | MailUnavailable, R>;
  /**
   * One batch, one outcome for each message, in order. A message that is not confirmed stops the batch, and so
   * does the end of the time budget. After a failure of the whole call, any of them may have changed.
   */
  readonly change: (
    permit: Permit,
    change: Change,
    messages: ReadonlyArray<MessageRef>,
    budgetMillis: number,
  ) => Effect.Effect<ReadonlyArray<Outcome>, AccessError>;
  /** Waits for as long as Mail has been seen to take over making a move, or reversing one. */
  readonly awaitRebounds?: Effect.Effect<void, AccessError> | undefined;
  readonly createMailbox: (
    permit: Permit,
    account: Account,
    path: string,
  ) => Effect.Effect<Mailbox, AccessError | ChangeNotConfirmed>;
  /**
   * Builds the message in Mail, saves it and checks the saved copy's body, files and threading. It cannot send.
   * Files that it stages last as long as the scope. Follow it with exactly one of `send`, `keepDraft` and `discard`.
   */
  readonly prepare: (
    permit: Permit,
    composition: Composition,
  ) => Effect.Effect<Prepared, AccessError | MessageNotFound | ComposeMismatch | InvalidInput, Scope.Scope>;
  /** One attempt. After any error but SendStatusUnknown, nothing was sent. */
  readonly send: (
    permit: Permit,
    prepared: Prepared,
  ) => Effect.Effect<Sent, SendStatusUnknown | ComposeMismatch | AccessError>;
  readonly keepDraft: (
    permit: Permit,
    prepared: Prepared,
    options: { readonly visible: boolean },
  ) => Effect.Effect<KeptDraft, AccessError | ComposeMismatch>;
  /** Closes the message and removes its saved copy, as far as Mail allows. */
  readonly discard: (permit: Permit, prepared: Prepared) => Effect.Effect<void, AccessError>;
  /** Takes hold of a draft, after saving what its open window holds. */
  readonly holdDraft?:
    | ((permit: Permit, draft: MessageRef) => Effect.Effect<HeldDraft, AccessError | MessageNotFound>)
    | undefined;
  /** What waits in the Outbox; undefined when Mail is not running, since asking would launch it. */
  readonly outbox: Effect.Effect<ReadonlyArray<Queued> | undefined, AccessError>;
}

export interface MailBridgeShape extends MailReading, MailChanging {
  /** Never prompts, launches Mail or fails. */
  readonly status: Effect.Effect<BridgeStatus>;
  /** Forgets what was learned about permissions and probes afresh. */
  readonly recheck: Effect.Effect<BridgeStatus>;
  /** The directory after asking Mail for its accounts: the authority on names and aliases, needed before composing. */
  readonly directoryFromMail: Effect.Effect<Directory, AccessError>;
}

export class MailBridge extends Context.Service<MailBridge, MailBridgeShape>()("effect-apple-mail-mcp/MailBridge") {}
