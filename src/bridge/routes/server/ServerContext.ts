/** What the parts of the server route work with, for one connected account. */
import type * as Effect from "effect/Effect";
import type { MessageRef } from "../../../domain/Mail.ts";
import type { AccountServers } from "../../../servers/AccountServers.ts";
import type { Wanted } from "../../../servers/FindOnServer.ts";
import type { MailReading } from "../../MailBridge.ts";

export interface ServerContext {
  readonly servers: AccountServers;
  readonly reading: MailReading;
  /** All that Mail's store knows by which the server's copy of each message can be found. */
  readonly wanted: (messages: ReadonlyArray<MessageRef>) => Effect.Effect<ReadonlyArray<Wanted>>;
  /** Asks a running Mail, in the background, to catch up with a change. It never launches Mail or fails. */
  readonly synchronise: Effect.Effect<void>;
}
