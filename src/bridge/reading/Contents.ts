/** Bodies and attachments: from Mail's files where they are on disk, and from Mail where they are not. */
import * as Effect from "effect/Effect";
import { join } from "node:path";
import type { AttachmentInfo } from "../../domain/Content.ts";
import { type AccessError, describeCause, MailUnavailable, type MessageNotFound } from "../../domain/Errors.ts";
import { safeFileName } from "../../domain/FileName.ts";
import type { Message } from "../../domain/Mail.ts";
import type { MessageSource } from "../../mime/MessageSource.ts";
import { scratchFolder } from "../../platform/PrivateFiles.ts";
import type { MailReading } from "../MailBridge.ts";

export interface Sources {
  readonly fromDisk: (message: Message) => Effect.Effect<MessageSource | undefined>;
  readonly fromMail: (message: Message) => Effect.Effect<MessageSource | undefined, AccessError>;
  /** Has Mail itself write the file, for a part that even the message's source lacks. */
  readonly saveThroughMail: (
    message: Message,
    name: string,
    path: string,
  ) => Effect.Effect<void, AccessError | MessageNotFound>;
}

/** The message was found a moment ago, so "not found" would only send the caller back to the same search. */
const NOT_SUPPLIED =
  "The content is not on disk and Mail did not supply it: the account may be offline, or the message may just have moved.";

const withMime = <A>(use: (mime: typeof import("../../mime/Message.ts")) => Promise<A>) =>
  Effect.tryPromise({
    try: () => import("../../mime/Message.ts").then(use),
    catch: (cause) => new MailUnavailable({ message: `The message could not be read: ${describeCause(cause)}` }),
  });

export const makeContents = ({
  fromDisk,
  fromMail,
  saveThroughMail,
}: Sources): Pick<MailReading, "read" | "stageAttachment"> => {
  /** A file that Mail has just removed is as good as none: Mail is asked next. */
  const tryDisk = <A>(message: Message, use: (source: MessageSource) => Effect.Effect<A, MailUnavailable>) =>
    Effect.flatMap(fromDisk(message), (source) =>
      source === undefined
        ? Effect.undefined
        : Effect.catch(use(source), () => Effect.as(Effect.logDebug("A message file was unreadable"), undefined)),
    );

  const askMail = <A>(message: Message, use: (source: MessageSource) => Effect.Effect<A, MailUnavailable>) =>
    Effect.flatMap(fromMail(message), (source) =>
      source === undefined ? Effect.fail(new MailUnavailable({ message: NOT_SUPPLIED })) : use(source),
    );

  const read = Effect.fn("MailBridge.read")(function* (message: Message) {
    const parse = (source: MessageSource) => withMime(({ readMessage }) => readMessage(source));
    const stored = yield* tryDisk(message, parse);
    if (stored !== undefined && !stored.textNotOnDisk) return stored;
    const fetched = Effect.map(askMail(message, parse), (content) => ({
      ...content,
      warnings: [...content.warnings, "Read through Mail, since its file was not in reach."],
    }));
    // Part of the text is worth showing; none of it must not pass for an empty message.
    return yield* stored === undefined || stored.text === ""
      ? fetched
      : Effect.catch(fetched, (error) => Effect.succeed({ ...stored, warnings: [...stored.warnings, error.message] }));
  });

  const stageAttachment = Effect.fn("MailBridge.stageAttachment")(function* (
    message: Message,
    { part, name }: AttachmentInfo,
  ) {
    const path = join(yield* scratchFolder, safeFileName(name));
    const write = (source: MessageSource) => withMime(({ writePart }) => writePart(source, part, path));
    if ((yield* tryDisk(message, write)) || (yield* askMail(message, write))) return path;
    yield* saveThroughMail(message, name, path);
    return path;
  });

  return { read, stageAttachment };
};
