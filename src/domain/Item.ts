/** One message in one operation: what is to be done to it, and how far that has got. */
import type { Change } from "./Changes.ts";
import type { MessageRef, MessageState } from "./Mail.ts";

/**
 * `started` was handed to a route with no word back, and `unconfirmed` did not show when read back: either may have
 * changed. `halfway` is a move that reached its target without leaving its source, or a flag without its colour.
 */
export const ITEM_STATES = ["pending", "started", "done", "unconfirmed", "halfway", "untouched"] as const;
export type ItemState = (typeof ITEM_STATES)[number];

export interface Intent {
  readonly change: Change;
  /** Whether a move makes its target if that does not exist. */
  readonly createsTarget: boolean;
}

export interface Item extends Intent {
  readonly operation: string;
  /** An undo's item has the position of the item that it takes back. */
  readonly position: number;
  /** Where it was before the change. */
  readonly message: MessageRef;
  readonly earlier: MessageState;
  readonly state: ItemState;
  /** Orders attempts across operations; null until the first. */
  readonly step: number | null;
  /** Where it arrived, if that is known. A move that is half done has one only if it can be taken back. */
  readonly now: MessageRef | undefined;
  /** Whether the target held it before the move, as a Gmail label can. An undo then leaves it there. */
  readonly wasInTarget: boolean;
  readonly reason: string | null;
}

export const NOT_BEGUN = { state: "pending", step: null, now: undefined, wasInTarget: false, reason: null } as const;

/** Whether a message in this state is as a mark or flag would leave it. Never true of a move. */
export const satisfies = (state: MessageState, change: Change): boolean =>
  change._tag === "Mark"
    ? state.isRead === change.isRead
    : change._tag === "Flag" &&
      state.isFlagged === change.isFlagged &&
      (change.color === undefined || state.flagColor === undefined || state.flagColor === change.color);

/** The change that leads back to how the item found its message. */
export const inverseOf = ({ change, earlier, message }: Item): Change => {
  if (change._tag === "Mark") return { _tag: "Mark", isRead: earlier.isRead };
  if (change._tag !== "Flag") return { _tag: "Move", target: message.mailbox };
  return { _tag: "Flag", isFlagged: earlier.isFlagged, color: earlier.isFlagged ? earlier.flagColor : undefined };
};
