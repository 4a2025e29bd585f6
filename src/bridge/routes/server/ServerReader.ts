/** Reads from a connected account's server what Mail has not stored. */
import * as Effect from "effect/Effect";
import type { FetchQueryObject } from "imapflow";
import { MailUnavailable, MessageNotFound } from "../../../domain/Errors.ts";
import { isOnlyOnServer, type Message, type MessageRef } from "../../../domain/Mail.ts";
import { fromBytes, type MessageSource } from "../../../mime/MessageSource.ts";
import type { Supplier } from "../../reading/Contents.ts";
import { headersOfBlock } from "../../reading/HeaderBlocks.ts";
import { againIfCut } from "./ServerMailbox.ts";
import type { ServerContext } from "./ServerContext.ts";
import { fetchCopies } from "./FetchCopies.ts";

/** Mail lists the message, so "not found" would only send the caller back to the same search. */
const NOT_THERE =
  "The content is not on disk, and the account's server does not have the message where Mail shows it. It may just have moved.";

export const makeServerReader = ({ servers, wanted }: ServerContext) => {
  const fetch = Effect.fnUntraced(function* (messages: ReadonlyArray<MessageRef>, query: FetchQueryObject) {
    const sought = yield* wanted(messages);
    return yield* againIfCut(servers.imap((session) => fetchCopies(session, messages, sought, query)));
  });

  /** A call that reads a message and then each of its files downloads it once. */
  const downloaded = new WeakMap<Message, MessageSource>();

  const source = Effect.fn("ServerReader.source")(function* (message: Message) {
    const known = downloaded.get(message);
    if (known !== undefined) return known;
    const [copy] = yield* fetch([message], { source: true });
    if (copy?.source === undefined) {
      return yield* isOnlyOnServer(message)
        ? new MessageNotFound({ message: "The draft is not on the server any more." })
        : new MailUnavailable({ message: NOT_THERE });
    }
    const whole = fromBytes(copy.source);
    downloaded.set(message, whole);
    return whole;
  });

  const supplier: Supplier = {
    source,
    warnings: [],
    saveAttachment: (_, name) =>
      Effect.fail(new MailUnavailable({ message: `The server's copy of the message has no content for "${name}".` })),
  };

  /** Undefined for each message that the server does not have. */
  const headers = (messages: ReadonlyArray<Message>) =>
    Effect.flatMap(fetch(messages, { headers: true }), (copies) =>
      Effect.forEach(copies, (copy) => headersOfBlock(copy?.headers?.toString())),
    );

  return { supplier, headers };
};
