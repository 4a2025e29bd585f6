/** What every way to change and send mail offers. Only the gate reaches a route. */
import type * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import type {
  Change,
  Composition,
  Envelope,
  KeptDraft,
  Outcome,
  Queued,
  Relocation,
  Revision,
  Sent,
} from "../../domain/Changes.ts";
import type { AttachmentInfo, MessageContent, MessageHeaders } from "../../domain/Content.ts";
import type {
  AccessError,
  ChangeNotConfirmed,
  ComposeMismatch,
  InvalidInput,
  MessageNotFound,
  SendStatusUnknown,
} from "../../domain/Errors.ts";
import type { Item } from "../../domain/Item.ts";
import type { Account, Directory, Mailbox, Message, MessageRef } from "../../domain/Mail.ts";
import type { Settings } from "../../domain/Settings.ts";

export const ROUTE_NAMES = ["mail", "server"] as const;
export type RouteName = (typeof ROUTE_NAMES)[number];

/** A move or delete of which it is not known whether it happened or, if it is done, where the message arrived. */
export type OpenMove = Pick<Item, "message" | "state">;

export type Finding =
  | { readonly _tag: "Done"; readonly now: MessageRef; readonly wasInTarget: boolean }
  /** It is in both places. `now` is its place in the target, given only if the route can take it out again. */
  | { readonly _tag: "HalfDone"; readonly now: MessageRef | undefined; readonly reason: string }
  | { readonly _tag: "Unseen" };

export interface RecallOptions {
  /** The numbers of arrivals that other moves account for. */
  readonly claimed: ReadonlySet<number>;
  /** Whether it may wait some seconds to be sure. Otherwise what is not sure yet is Unseen. */
  readonly isPatient: boolean;
}

export interface Filer {
  /** As `MailBridge.change`: one batch, and one outcome for each message, in order. */
  readonly change: (
    change: Change,
    messages: ReadonlyArray<MessageRef>,
    budgetMillis: number,
  ) => Effect.Effect<ReadonlyArray<Outcome>, AccessError>;
  /** Reads both ends to learn what became of moves, and gives one finding for each, in order. It changes no mail. */
  readonly recall: (
    change: Relocation,
    moves: ReadonlyArray<OpenMove>,
    options: RecallOptions,
  ) => Effect.Effect<ReadonlyArray<Finding>, AccessError, Settings>;
  readonly createMailbox: (account: Account, path: string) => Effect.Effect<Mailbox, AccessError | ChangeNotConfirmed>;
}

export type StageError = AccessError | MessageNotFound | ComposeMismatch | InvalidInput;

/** A finished message that has not left. Exactly one of `send`, `keep` and `discard` follows. */
export interface Staged {
  /** What the message really holds, which is what the policy judges. */
  readonly envelope: Envelope;
  /** The text of the signature that a new message ends with. */
  readonly signature?: string | undefined;
  /** The Message-ID that it will leave with, where the route chooses that. */
  readonly headerId: string | undefined;
  /** What was lost on the way, such as formatting. */
  readonly notes: ReadonlyArray<string>;
  /** One attempt. After any error but SendStatusUnknown, nothing was sent. */
  readonly send: Effect.Effect<Sent, SendStatusUnknown | ComposeMismatch | InvalidInput | AccessError>;
  /** Stops a send that has begun, if that is still possible. True means that nothing has left or will. */
  readonly callOff: () => boolean;
  /** Succeeds once Drafts is seen to hold it. */
  readonly keep: (options: { readonly visible: boolean }) => Effect.Effect<KeptDraft, AccessError | ComposeMismatch>;
  readonly discard: Effect.Effect<void, AccessError>;
}

export interface ListedDraft {
  /** Its `number` is 0 while only the server has it. */
  readonly message: Message;
  readonly headers: MessageHeaders | undefined;
}

/** One saved copy of a draft, as it was when it was opened. */
export interface OpenDraft {
  readonly content: MessageContent;
  /** What the writer wrote, without the signature and the quoted original. */
  readonly text: string;
  /** Its files, a forward's included, without the pictures of the signature and of a quoted original. */
  readonly files: ReadonlyArray<AttachmentInfo>;
  /** As `MailBridge.stageAttachment`, for a route on which the copy's id may have changed since it was listed. */
  readonly stageFile?: (file: AttachmentInfo) => Effect.Effect<string, AccessError | MessageNotFound, Scope.Scope>;
  /**
   * A new message that is this copy with the revision. Given files replace those that the writer attached; a forward
   * keeps its original's. It fails with InvalidInput rather than lose anything else, and never touches this copy.
   */
  readonly stage: (revision: Revision) => Effect.Effect<Staged, StageError, Scope.Scope>;
  /** Removes this copy and no other. Succeeds once it is seen to be gone. */
  readonly remove: Effect.Effect<void, AccessError | ChangeNotConfirmed>;
}

/** What a draft answers or forwards. */
export interface DraftOrigin {
  readonly _tag: "Reply" | "Forward";
  /** Undefined when it cannot be found. */
  readonly original: Message | undefined;
}

/** A message in Sent or the Outbox. It has a `headerId` only where that is known to be the one that it left with. */
export interface Trace extends Omit<Queued, "bcc"> {
  readonly headerId?: string | undefined;
}

/** Where sends leave traces. The absence of one proves nothing. */
export interface Evidence {
  /** Mail that is in Sent since this time, in Unix milliseconds. */
  readonly sentSince: (
    millis: number,
  ) => Effect.Effect<{ readonly traces: ReadonlyArray<Trace>; readonly complete: boolean }, AccessError | InvalidInput>;
  /** What waits to leave; undefined when that cannot be told. A route without a queue gives none. */
  readonly waiting: Effect.Effect<ReadonlyArray<Trace> | undefined, AccessError>;
}

export interface Sender {
  readonly route: RouteName;
  /** The directory, with the names and aliases that this route writes from. */
  readonly identities: Effect.Effect<Directory, AccessError>;
  /** Builds and checks the message. It cannot send. What it puts aside lasts as long as the scope. */
  readonly stage: (composition: Composition) => Effect.Effect<Staged, StageError, Scope.Scope>;
  /** All that the account's Drafts holds now. */
  readonly drafts: (account: Account) => Effect.Effect<ReadonlyArray<ListedDraft>, AccessError>;
  /** `draft` is one of `drafts`, or what `MailBridge.find` gave. New mail has no origin. */
  readonly openDraft: (draft: Message, origin: DraftOrigin | undefined) => Effect.Effect<OpenDraft, StageError>;
  readonly evidence: Evidence;
}

export interface Route {
  readonly filer: Filer;
  readonly sender: Sender;
}

/** The accounts that write through their own servers. */
export interface ConnectedAccounts {
  /** The directory with their names and aliases, the default account first. Undefined when none is connected. */
  readonly identities: Effect.Effect<Directory | undefined, AccessError>;
  /** Undefined unless the account is connected; it connects to nothing yet. `mail` serves what the servers need not. */
  readonly routeFor: (account: Account, mail: Route) => Effect.Effect<Route | undefined, AccessError>;
}
