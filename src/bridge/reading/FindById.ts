/** From an id to the very message that it was made for. */
import * as Effect from "effect/Effect";
import { type AccessError, MessageNotFound } from "../../domain/Errors.ts";
import { Limits } from "../../domain/Limits.ts";
import type { Directory, Mailbox, Message } from "../../domain/Mail.ts";
import { parseMessageId } from "../../domain/MessageId.ts";
import { mailboxesOf } from "../../domain/Names.ts";
import type { SearchRequest } from "../../domain/Search.ts";
import { mayBeOneSender } from "../../domain/SenderKey.ts";
import { subjectKey } from "../../domain/Subject.ts";
import type { StoreUnavailable } from "../../store/MailStore.ts";
import { withoutStore } from "./Fallback.ts";
import { receivedAround } from "./LookFor.ts";
import type { Reader } from "./Reader.ts";

export const makeFindById = (
  directory: Effect.Effect<Directory, AccessError>,
  store: Reader<StoreUnavailable>,
  scripts: Effect.Effect<Reader<AccessError>>,
) => {
  /** Whether somebody else's mail has the same time and subject. Scripts look in one mailbox only, as each is slow. */
  const hasTwin = Effect.fnUntraced(function* (known: Directory, message: Message) {
    const { mailbox, receivedAt, subject, sender } = message;
    const sameSecond = (scope: ReadonlyArray<Mailbox>): SearchRequest => ({
      filter: receivedAround([message]),
      scope,
      limit: Limits.selection,
      selecting: true,
    });
    const { messages } = yield* withoutStore(store.search(sameSecond(mailboxesOf(known, mailbox.account))), () =>
      Effect.flatMap(scripts, (reader) => reader.search(sameSecond([mailbox]))),
    ).pipe(Effect.catchTag("InvalidInput", Effect.die));
    return messages.some(
      (other) =>
        other.receivedAt === receivedAt &&
        subjectKey(other.subject) === subjectKey(subject) &&
        !mayBeOneSender(other.sender.address, sender.address),
    );
  });

  return Effect.fn("MailBridge.find")(function* (id: string) {
    const parsed = yield* parseMessageId(id);
    const known = yield* directory;
    const mailbox = yield* parsed.mailboxIn(known);
    const message =
      mailbox &&
      (yield* withoutStore(store.find(mailbox, parsed.number), () =>
        Effect.flatMap(scripts, (reader) => reader.find(mailbox, parsed.number)),
      ));
    const match = message && parsed.match(message);
    if (message === undefined || match === "other") {
      return yield* new MessageNotFound({ message: "No message has this id now. It may have been moved or deleted." });
    }
    if (match === "same-but-for-sender" && (yield* hasTwin(known, message))) {
      return yield* new MessageNotFound({
        message:
          "This id does not tell apart two people's messages of one time and subject. A new search gives ids that do.",
      });
    }
    return message;
  });
};
