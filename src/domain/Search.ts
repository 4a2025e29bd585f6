/** A query once it is parsed and its names are resolved: what search, overview and organize hand to the bridge. */
import type { Coverage, FlagColor, Mailbox, Message } from "./Mail.ts";

export type TextField = "any" | "from" | "to" | "cc" | "subject" | "body" | "filename";

/** Several words in one text are a phrase. */
export interface TextFilter {
  readonly _tag: "Text";
  readonly field: TextField;
  readonly text: string;
  readonly prefix: boolean;
  /** The text was in quotes, so no fragment of a word matches it. */
  readonly wholeWords?: true;
  /** It counts only in the text of attachments. */
  readonly inAttachments?: true;
  /** In a request with `ranking`, it ranks the hits and they need not match it. */
  readonly optional?: true;
}

/** A bridge that heeds the optional members says so with `SearchPage.extended`. */
export type Filter =
  /** With no members, And matches everything and Or nothing. `bulk`, on an empty And, is mail from lists and robots. */
  | { readonly _tag: "And"; readonly filters: ReadonlyArray<Filter>; readonly bulk?: true }
  | { readonly _tag: "Or"; readonly filters: ReadonlyArray<Filter> }
  | { readonly _tag: "Not"; readonly filter: Filter }
  | TextFilter
  /** Compared by `addressKey` and never folded, since who may be written to depends on it. */
  | { readonly _tag: "Address"; readonly field: "from" | "to" | "cc"; readonly address: string }
  | { readonly _tag: "In"; readonly mailboxes: ReadonlyArray<Mailbox> }
  | { readonly _tag: "Is"; readonly state: "unread" | "read" | "flagged"; readonly color?: FlagColor }
  | { readonly _tag: "HasAttachment" }
  /** Unix seconds. After includes its instant; Before does not. */
  | { readonly _tag: "After"; readonly seconds: number }
  | { readonly _tag: "Before"; readonly seconds: number }
  | { readonly _tag: "Larger"; readonly bytes: number };

export interface Search {
  readonly filter: Filter;
  /** Only mail in these mailboxes is looked at, and it is shown in one of them. */
  readonly scope: ReadonlyArray<Mailbox>;
}

/** A place in the order of results, which is by received time and then by number, both descending. */
export interface Position {
  readonly receivedAt: number;
  readonly number: number;
}

/** Negative when `a` comes first in results, as the newer does. */
export const byPosition = (a: Position, b: Position): number => b.receivedAt - a.receivedAt || b.number - a.number;

export interface SearchRequest extends Search {
  readonly limit: number;
  /** Only what comes after this place. */
  readonly after?: Position | undefined;
  /** Asks for the best matches first, less the `skip` that earlier pages held. It takes the place of `after`. */
  readonly ranking?: { readonly skip: number } | undefined;
  readonly countAll?: boolean | undefined;
  /**
   * For choosing mail to change: every stored copy is listed, not one for each mail, and mail on which a term
   * could not be evaluated is never listed, not even under a negation.
   */
  readonly selecting?: boolean | undefined;
}

export interface SearchPage {
  readonly messages: ReadonlyArray<Message>;
  readonly hasMore: boolean;
  /** All matches, whatever `after` says. Only when `countAll` was set. */
  readonly total: number | undefined;
  readonly coverage: Coverage;
  /** By a message's number, the attachment that holds what was searched for. */
  readonly matchedFiles?: ReadonlyMap<number, string>;
  /** The bridge heeded `ranking` and the optional members of the filter. */
  readonly extended?: true;
}
