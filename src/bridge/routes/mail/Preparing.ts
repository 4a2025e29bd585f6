/** Builds a new message, a reply or a forward in Mail, up to a saved and checked draft. It cannot send. */
import * as Effect from "effect/Effect";
import { stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { ScriptRunner } from "../../../automation/ScriptRunner.ts";
import { targetOf } from "../../../automation/scripts/lib/Resolve.ts";
import { formatAddress } from "../../../domain/Address.ts";
import type { Composition, Identity } from "../../../domain/Changes.ts";
import { type MessageContent, ownFiles } from "../../../domain/Content.ts";
import { describeCause, InvalidInput, MailUnavailable, MessageNotFound, NativeError } from "../../../domain/Errors.ts";
import { Limits } from "../../../domain/Limits.ts";
import type { Message } from "../../../domain/Mail.ts";
import { describeMailbox } from "../../../domain/Names.ts";
import { page } from "../../../mime/Paging.ts";
import { scratchFolder } from "../../../platform/PrivateFiles.ts";
import type { MailReading } from "../../MailBridge.ts";
import { forwardText, replyText, withLineFeeds } from "../../../mime/compose/Quoting.ts";
import * as Saving from "./SaveAndVerify.ts";
import { locateScript, RESPOND_SCRIPT, WRONG_ORIGINAL } from "./ChangingScripts.ts";

type Of<Tag> = Extract<Composition, { _tag: Tag }>;

const MB = 1024 * 1024;
const NO_SIGNATURE = "The message is plain text, and may lack the signature that Mail would add.";
const NO_FORMATTING = "The original is quoted as plain text, without its formatting.";

const senderLine = (sender: Identity | undefined) =>
  sender && formatAddress({ name: sender.account.fullName, address: sender.address });

const lostInQuoting = ({ html }: MessageContent) => [NO_SIGNATURE, ...(html === undefined ? [] : [NO_FORMATTING])];

const describeFiles = (paths: ReadonlyArray<string>) =>
  Effect.forEach(paths, (path) =>
    Effect.tryPromise({
      try: async () => ({ name: basename(path), sizeBytes: (await stat(path)).size }),
      catch: () => new InvalidInput({ message: `The file "${basename(path)}" cannot be read.` }),
    }),
  );

const writeBody = Effect.fnUntraced(function* (text: string) {
  const path = join(yield* scratchFolder, "body.txt");
  yield* Effect.tryPromise({
    try: () => writeFile(path, text, { mode: 0o600 }),
    catch: (cause) => new MailUnavailable({ message: `The text could not be handed to Mail: ${describeCause(cause)}` }),
  });
  return path;
});

export const make = Effect.fnUntraced(function* (reading: Pick<MailReading, "directory" | "read" | "stageAttachment">) {
  const runner = yield* ScriptRunner;
  const save = yield* Saving.make(reading);

  const readOriginal = Effect.fnUntraced(function* (original: Message) {
    const content = yield* reading.read(original);
    if (content.text !== "" || !content.textOutOfReach) return content;
    const cause = content.warnings.join(" ");
    return yield* new InvalidInput({ message: `The original cannot be quoted, so nothing was written. ${cause}` });
  });

  /** Starts a reply or forward. Without a text, it keeps what Mail puts there. */
  const respond = Effect.fnUntraced(function* (
    original: Message,
    kind: "reply" | "reply-all" | "forward",
    text?: string,
  ) {
    const gone = new MessageNotFound({ message: `The message is no longer in ${describeMailbox(original.mailbox)}.` });
    const bodyPath = text === undefined ? "" : yield* writeBody(text);
    const located = yield* runner.run(locateScript, targetOf(original));
    if (located === null) return yield* gone;
    const { accountId, position, headerId, knownDrafts } = located;
    const printed = yield* runner
      .runAppleScript(RESPOND_SCRIPT, [accountId, String(position), String(original.number), headerId, kind, bodyPath])
      .pipe(
        Effect.mapError((error) =>
          error._tag === "NativeError" && error.errorNumber === WRONG_ORIGINAL ? gone : error,
        ),
      );
    if (/^\d+$/.test(printed)) return { handle: Number(printed), knownDrafts };
    return yield* new NativeError({ message: "Mail did not say which message it started. Nothing was sent." });
  }, Effect.scoped);

  const prepareNew = Effect.fnUntraced(function* ({ subject, body, files, sender, to, cc, bcc }: Of<"New">) {
    const text = withLineFeeds(body);
    return yield* save(
      { start: { subject, content: text }, add: { to, cc, bcc }, files, sender: senderLine(sender) },
      { text, verbatim: true, files: yield* describeFiles(files), inReplyTo: undefined },
      [],
    );
  });

  const prepareReply = Effect.fnUntraced(function* ({ original, replyAll, body, files, sender }: Of<"Reply">) {
    const described = yield* describeFiles(files);
    const content = yield* readOriginal(original);
    // A character takes up to three bytes.
    const quote = page(content.text, 0, Math.floor(Limits.bodyBytes / 3)).text;
    const text = replyText(body, original, quote);
    const inReplyTo = content.headers.messageId;
    return yield* save(
      { start: yield* respond(original, replyAll ? "reply-all" : "reply", text), files, sender: senderLine(sender) },
      { text, verbatim: true, files: described, inReplyTo },
      [
        ...lostInQuoting(content),
        ...(quote.length < content.text.length ? ["The original is very long, so only its start is quoted."] : []),
        ...(inReplyTo === undefined ? ["The original has no Message-ID, so the reply may not join its thread."] : []),
      ],
    );
  });

  const prepareForward = Effect.fnUntraced(function* ({ original, to, body, files, sender }: Of<"Forward">) {
    const added = yield* describeFiles(files);
    const content = yield* readOriginal(original);
    const carried = ownFiles(content);
    if ([...carried, ...added].reduce((sum, { sizeBytes }) => sum + sizeBytes, 0) > Limits.outgoingFileBytes) {
      return yield* new InvalidInput({
        message: `The files are past the limit of ${Limits.outgoingFileBytes / MB} MB.`,
      });
    }
    const addressed = { add: { to, cc: [], bcc: [] }, sender: senderLine(sender) };

    // Writing any text removes the original and its files, so both are put back.
    const written = Effect.gen(function* () {
      const text = forwardText(body, original, content);
      if (Buffer.byteLength(content.text) > Limits.bodyBytes) {
        return yield* new InvalidInput({
          message: `The original's text is past the limit of ${Limits.bodyBytes / MB} MB for quoting. Forward it in Mail.`,
        });
      }
      const staged = yield* Effect.forEach(carried, (file) => reading.stageAttachment(original, file));
      const wanted = {
        text,
        verbatim: true,
        files: [...(yield* describeFiles(staged)), ...added],
        inReplyTo: undefined,
      };
      const start = yield* respond(original, "forward", text);
      return yield* save({ start, ...addressed, files: [...staged, ...files] }, wanted, lostInQuoting(content));
    });
    // With neither text nor files, Mail's own forward could not be told from an empty one.
    if (body.trim() !== "" || files.length > 0 || (content.text === "" && carried.length === 0)) return yield* written;

    // Mail's own forward keeps the formatting, but on some systems it comes out empty.
    const wanted = { text: content.text, verbatim: false, files: carried, inReplyTo: undefined };
    return yield* save({ start: yield* respond(original, "forward"), ...addressed }, wanted, []).pipe(
      Effect.catchTag("ComposeMismatch", (mismatch) =>
        mismatch.field === "body" || mismatch.field === "attachments" ? written : Effect.fail(mismatch),
      ),
    );
  });

  return Effect.fn("Changing.prepare")(function* (composition: Composition) {
    if (composition._tag === "New") return yield* prepareNew(composition);
    return yield* composition._tag === "Reply" ? prepareReply(composition) : prepareForward(composition);
  });
});
