/** What the store reader and the script reader both do. Neither knows of hidden accounts: each is handed its scope. */
import type * as Effect from "effect/Effect";
import type { MessageHeaders } from "../../domain/Content.ts";
import type { InvalidInput } from "../../domain/Errors.ts";
import type { Directory, Mailbox, Message } from "../../domain/Mail.ts";
import type { Filter, SearchPage, SearchRequest } from "../../domain/Search.ts";
import type { MessageSource } from "../../mime/MessageSource.ts";
import type { Thread } from "../MailBridge.ts";

/** Mailboxes are matched by `mailboxKey`, and every message returned carries the very `Mailbox` that was handed in. */
export interface Reader<E> {
  /** The same object for as long as nothing has changed. */
  readonly directory: Effect.Effect<Directory, E>;
  readonly search: (request: SearchRequest) => Effect.Effect<SearchPage, E | InvalidInput>;
  readonly previews: (messages: ReadonlyArray<Message>, filter?: Filter) => Effect.Effect<ReadonlyArray<string>, E>;
  /** Undefined unless that mailbox holds the message now. */
  readonly find: (mailbox: Mailbox, number: number) => Effect.Effect<Message | undefined, E>;
  readonly thread: (
    anchor: Message,
    scope: ReadonlyArray<Mailbox>,
    options: { readonly forActing: boolean },
  ) => Effect.Effect<Thread, E>;
  readonly headers: (messages: ReadonlyArray<Message>) => Effect.Effect<ReadonlyArray<MessageHeaders | undefined>, E>;
  /** Undefined when this reader has no bytes for the message. */
  readonly source: (message: Message) => Effect.Effect<MessageSource | undefined, E>;
}
