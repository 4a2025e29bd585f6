/** Bodies and attachments: from Mail's files, and else from the account's server if it is connected, or from Mail. */
import * as Effect from "effect/Effect";
import { join } from "node:path";
import type { AttachmentInfo, ReadOptions } from "../../domain/Content.ts";
import { type AccessError, describeCause, MailUnavailable, type MessageNotFound } from "../../domain/Errors.ts";
import { safeFileName } from "../../domain/FileName.ts";
import { type Account, isOnlyOnServer, type Message } from "../../domain/Mail.ts";
import type { MessageSource } from "../../mime/MessageSource.ts";
import { orDropped } from "../../platform/Dropped.ts";
import { scratchFolder } from "../../platform/PrivateFiles.ts";
import type { MailReading } from "../MailBridge.ts";

type ReadError = AccessError | MessageNotFound;

/** What is asked for a message that is not whole on disk. */
export interface Supplier {
  readonly source: (message: Message) => Effect.Effect<MessageSource, ReadError>;
  /** What a reader should know of text that came this way. */
  readonly warnings: ReadonlyArray<string>;
  /** The last resort, for a part that even that source lacks. */
  readonly saveAttachment: (message: Message, name: string, path: string) => Effect.Effect<void, ReadError>;
}

export interface Sources {
  readonly fromDisk: (message: Message) => Effect.Effect<MessageSource | undefined>;
  /** Undefined for an account that is not connected. */
  readonly serverOf: (account: Account) => Effect.Effect<Supplier | undefined, AccessError>;
  readonly fromMail: (message: Message) => Effect.Effect<MessageSource | undefined, AccessError>;
  readonly saveThroughMail: Supplier["saveAttachment"];
}

/** The message was found a moment ago, so "not found" would only send the caller back to the same search. */
const NOT_SUPPLIED =
  "The content is not on disk and Mail did not supply it: the account may be offline, or the message may just have moved.";

const withMime = <A>(use: (mime: typeof import("../../mime/Message.ts")) => Promise<A>) =>
  Effect.tryPromise({
    try: () => import("../../mime/Message.ts").then(use),
    catch: (cause) => new MailUnavailable({ message: `The message could not be read: ${describeCause(cause)}`, cause }),
  });

export const makeContents = ({
  fromDisk,
  serverOf,
  fromMail,
  saveThroughMail,
}: Sources): Pick<MailReading, "read" | "stageAttachment" | "stageMessage"> => {
  /** A file that Mail has just removed is as good as none. Mail that is only on its server has no file. */
  const tryDisk = <A>(message: Message, use: (source: MessageSource) => Effect.Effect<A, MailUnavailable>) =>
    Effect.flatMap(isOnlyOnServer(message) ? Effect.undefined : fromDisk(message), (source) =>
      source === undefined ? Effect.undefined : orDropped("A message file was unreadable", use(source)),
    );

  const mail: Supplier = {
    source: (message) =>
      Effect.flatMap(fromMail(message), (source) =>
        source === undefined
          ? Effect.fail(new MailUnavailable({ reason: "not_downloaded", message: NOT_SUPPLIED }))
          : Effect.succeed(source),
      ),
    warnings: ["Read through Mail, since its file was not in reach."],
    saveAttachment: saveThroughMail,
  };

  const supplierOf = ({ mailbox }: Message) => Effect.map(serverOf(mailbox.account), (server) => server ?? mail);

  const read = Effect.fn("MailBridge.read")(function* (message: Message, { charset }: ReadOptions = {}) {
    const parse = (source: MessageSource) => withMime(({ readMessage }) => readMessage({ ...source, charset }));
    const stored = yield* tryDisk(message, parse);
    if (stored !== undefined && !stored.textNotOnDisk) return stored;
    const fetched = Effect.gen(function* () {
      const supplier = yield* supplierOf(message);
      const content = yield* parse(yield* supplier.source(message));
      return { ...content, warnings: [...content.warnings, ...supplier.warnings] };
    });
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
    if (yield* tryDisk(message, write)) return path;
    const supplier = yield* supplierOf(message);
    if (!(yield* write(yield* supplier.source(message)))) yield* supplier.saveAttachment(message, name, path);
    return path;
  });

  const stageMessage = Effect.fn("MailBridge.stageMessage")(function* (message: Message) {
    const path = join(yield* scratchFolder, "message.eml");
    const write = (source: MessageSource) => withMime(({ writeWhole }) => writeWhole(source, path));
    if (yield* tryDisk(message, (source) => Effect.map(write(source), (lack) => lack === undefined))) return path;
    const lack = yield* write(yield* (yield* supplierOf(message)).source(message));
    if (lack === undefined) return path;
    return yield* new MailUnavailable({
      reason: "not_downloaded",
      message: `The message was not saved, since ${lack}.`,
    });
  });

  return { read, stageAttachment, stageMessage };
};
