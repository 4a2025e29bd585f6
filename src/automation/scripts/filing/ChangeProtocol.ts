/** What the `change` script is asked, and what it answers. */
import type { MailboxAddress } from "../lib/Mailboxes.ts";
import type { Limited } from "../lib/Protocol.ts";
import type { MessageIdentity } from "../lib/Resolve.ts";
import type { Identity } from "../lib/Table.ts";

export type Setting =
  | { readonly _tag: "Mark"; readonly isRead: boolean }
  | { readonly _tag: "Flag"; readonly isFlagged: boolean; readonly flagIndex: number | null };

export type Relocation = ({ readonly _tag: "Move"; readonly target: MailboxAddress } | { readonly _tag: "Delete" }) & {
  /** The numbers of the messages that may be drafts, which scripting cannot tell. */
  readonly drafts: ReadonlyArray<number>;
  /** The script ends after so many commands. */
  readonly mostCommands: number;
};

export interface ChangeInput extends Limited {
  readonly change: Setting | Relocation;
  readonly mailbox: MailboxAddress;
  readonly messages: ReadonlyArray<MessageIdentity>;
  /** Given when the caller has just seen the messages in the mailbox, which spares Mail a scan of it. */
  readonly seen: { readonly mailboxSize: number | null } | null;
  /** After this, no message but the first gets its turn. */
  readonly budgetMillis: number;
}

export interface State {
  readonly isRead: boolean;
  readonly isFlagged: boolean;
  readonly flagIndex: number | null;
}

export const REFUSALS = ["in-trash", "no-trash", "no-target"] as const;
export type Refusal = (typeof REFUSALS)[number];

export interface Thrown {
  readonly number: number | null;
  readonly text: string;
}

export type Report =
  | { readonly _tag: "NotFound" }
  | { readonly _tag: "Refused"; readonly reason: Refusal }
  /** The message is seen to be as asked, whether or not that took a command. */
  | { readonly _tag: "AsAsked"; readonly before: State }
  /** A mark or flag that did not show, or any move or delete. A command that threw may have worked all the same. */
  | { readonly _tag: "Commanded"; readonly before: State; readonly identity: Identity; readonly thrown: Thrown | null };

export interface ChangeOutput {
  /** For the first messages. The rest were not attempted. */
  readonly reports: ReadonlyArray<Report>;
  /** On a delete, Mail's name for the Trash. */
  readonly trash?: string;
  /** On a move, whether the target's account may be Exchange, which has no account type of its own. */
  readonly mayBeExchange?: boolean;
  readonly elapsedMillis: number;
}

/** How long a change may take to show. Exchange has been seen to take nine seconds. */
export const PATIENCE_MILLIS = 12_000;

/** The part of a budget that is kept for changes to show. */
export const showingMillis = (budgetMillis: number): number => Math.min(PATIENCE_MILLIS, budgetMillis / 4);
