/** What a running Mail holds in memory between scripts. Times are on Mail's virtual clock, in milliseconds. */
import type { Address } from "../../domain/Address.ts";
import { privatePath, readOwnJson, replaceFile } from "../disk/Files.ts";

export type RecipientKind = "to" | "cc" | "bcc";

export interface OutgoingFile {
  readonly name: string;
  readonly type?: string;
  /** Mail's own copy of the bytes. */
  readonly copy: string;
  /** It is counted from `listedAt`, but is saved or sent only from `loadedAt`. */
  readonly listedAt: number;
  readonly loadedAt: number;
  readonly aboveText?: boolean;
}

/** What a reply or forward takes from the message that it answers. */
export interface Original {
  readonly id: number;
  readonly mode: "reply" | "forward";
  readonly messageId: string;
  readonly references: ReadonlyArray<string>;
  readonly conversationId: number;
  /** Mail's own quotation, and a forward's files. Writing or reading the content loses both. */
  quote: string;
  files: ReadonlyArray<OutgoingFile>;
}

export interface Outgoing extends Record<RecipientKind, Array<Address>> {
  readonly id: number;
  readonly original?: Original;
  subject: string;
  /** Unset, it is the default account. */
  sender?: Address;
  visible: boolean;
  readonly startedHidden: boolean;
  /** What scripting reports, which is not always what the editor holds. */
  content: string | undefined;
  editorText: string;
  /** The part of `editorText` that came as paragraphs. */
  inserted: string;
  /** `content` still lets a paragraph through. */
  ignores: "nothing" | "content" | "all text";
  /** What Mail puts back in place of the written content when the message is shown or closed. */
  returningQuote?: Pick<Original, "quote" | "files"> | undefined;
  readonly files: Array<OutgoingFile>;
  firstSaveLacksRecipients: boolean;
  /** Sent messages stay in the list. */
  sent?: { readonly byEvent: number };
  /** The row of its latest copy in Drafts. */
  draftId?: number;
}

export type FilingChange =
  | { readonly kind: "move" | "bounce" | "relabel"; readonly id: number; readonly from: number; readonly to: number }
  /** `expunge` removes the copy that a move or delete left behind. */
  | { readonly kind: "erase" | "expunge" | "renumber"; readonly id: number }
  | { readonly kind: "mailbox"; readonly scheme: string; readonly accountId: string; readonly path: string };

/** A `save` was asked for. An `autosave` is Mail's own and can be called off; a `resave` outlives a close. */
export interface Save {
  readonly kind: "save" | "autosave" | "resave";
  readonly snapshot: Outgoing;
  readonly takenAt: number;
}

export type Change = FilingChange | Save | { readonly kind: "fetch"; readonly accountId: string | undefined };

export interface State {
  clock: number;
  /** Real time at which the last script ended. */
  idleSince: number;
  /** Identifies the writing of `simulator.json` that `running` and `faultCounts` belong to. */
  switchesStamp: string;
  running: boolean;
  faultCounts: Array<number>;
  eventCount: number;
  lastOutgoingId: number;
  outgoing: Array<Outgoing>;
  pending: Array<{ readonly at: number; readonly change: Change }>;
  /** Drafts that were only just listed, by row. */
  freshDrafts: Array<{ readonly id: number; readonly listedAt: number }>;
  /** Exchange folders that exist on this Mac only. */
  readonly phantoms: Array<number>;
}

const stateFile = (library: string) => privatePath(library, "state.json");

export const loadState = (library: string): State =>
  readOwnJson<State>(stateFile(library)) ?? {
    clock: 0,
    idleSince: Date.now(),
    switchesStamp: "",
    running: true,
    faultCounts: [],
    eventCount: 0,
    lastOutgoingId: 0,
    outgoing: [],
    pending: [],
    freshDrafts: [],
    phantoms: [],
  };

export const saveState = (library: string, state: State): void =>
  replaceFile(stateFile(library), JSON.stringify({ ...state, idleSince: Date.now() }));

const selectionFile = (library: string) => privatePath(library, "selection.json");

/** The rows that the user has selected in Mail's window. */
export const loadSelection = (library: string): ReadonlyArray<number> => readOwnJson(selectionFile(library)) ?? [];

export const saveSelection = (library: string, ids: ReadonlyArray<number>): void =>
  replaceFile(selectionFile(library), JSON.stringify(ids));

/** Compose objects go, and their ids start again. */
export const forgetOutgoing = (state: State): void => {
  state.outgoing = [];
  state.lastOutgoingId = 0;
};
