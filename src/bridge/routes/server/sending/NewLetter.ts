/** Writes new mail, a reply or a forward from what was asked and the original. */
import * as Effect from "effect/Effect";
import type { Address } from "../../../../domain/Address.ts";
import { type Composition, recipientsOf } from "../../../../domain/Changes.ts";
import { type AttachmentInfo, type Enclosure, type MessageContent, ownFiles } from "../../../../domain/Content.ts";
import type { Message } from "../../../../domain/Mail.ts";
import type { Letter } from "../../../../mime/compose/Letter.ts";
import {
  forwardBody,
  htmlDocument,
  replyBody,
  type Rich,
  withSignature,
  writtenAbove,
} from "../../../../mime/compose/LetterBody.ts";
import { quotable, requireText } from "../../../../mime/compose/Original.ts";
import { forwardSubject, replyRecipients, replySubject, replyThreading } from "../../../../mime/compose/Responding.ts";
import { orWarned } from "../../../../platform/Dropped.ts";
import type { MailReading } from "../../../MailBridge.ts";
import { type Asked, checkSize, NO_MESSAGE_ID, totalBytes } from "../../Compositions.ts";
import type { ServerContext } from "../ServerContext.ts";
import { attached, bytesAt } from "./Enclosures.ts";

const FORWARD_MARK = "X-Forwarded-Message-Id";
/** More would get a short reply refused as too large. */
const QUOTED_PICTURE_BYTES = 5 * 2 ** 20;

const UNTHREADED = { inReplyTo: undefined, references: [], headers: [] };

export const signatureOf = ({ reading, servers }: ServerContext) =>
  reading.signature?.(servers.account) ?? Effect.succeed({ signature: undefined, notes: [] });

const lacksText = ({ textOutOfReach }: MessageContent) =>
  textOutOfReach ? ["Part of the original's text was out of reach, and is not quoted."] : [];

const carried = (reading: MailReading, original: Message, files: ReadonlyArray<AttachmentInfo>) =>
  Effect.forEach(files, (file) =>
    reading.stageAttachment(original, file).pipe(
      Effect.flatMap(bytesAt),
      Effect.map((bytes): Enclosure => ({ ...file, bytes })),
      Effect.scoped,
    ),
  );

const reply = Effect.fnUntraced(function* (
  reading: MailReading,
  asked: Asked<"Reply">,
  text: Rich,
  own: ReadonlySet<string>,
) {
  const { original } = asked;
  const content = yield* Effect.tap(reading.read(original), requireText);
  const whole = yield* quotable(content);
  const pictures =
    totalBytes(whole.pictures) > QUOTED_PICTURE_BYTES
      ? undefined
      : yield* carried(reading, original, whole.pictures).pipe(
          orWarned("An original's pictures could not be read", undefined),
        );
  const quoted = pictures === undefined ? yield* quotable({ ...content, attachments: [] }) : whole;
  const threading = replyThreading(content.headers);
  return {
    ...replyRecipients(content.headers, asked.replyAll, own, recipientsOf(asked)),
    ...threading,
    ...replyBody(text, original, quoted),
    subject: replySubject(content.headers.subject),
    headers: [],
    files: pictures ?? [],
    notes: [
      ...quoted.notes,
      ...lacksText(content),
      ...(pictures === undefined ? ["The original's pictures are too large or out of reach, and are not quoted."] : []),
      ...(threading.inReplyTo === undefined ? [NO_MESSAGE_ID] : []),
    ],
  };
});

const forward = Effect.fnUntraced(function* (reading: MailReading, asked: Asked<"Forward">, text: Rich) {
  const { original } = asked;
  const content = yield* Effect.tap(reading.read(original), requireText);
  const quoted = yield* quotable(content);
  const files = ownFiles(content).filter(({ part }) => !quoted.pictures.some((picture) => picture.part === part));
  yield* checkSize([...quoted.pictures, ...files]);
  const { inReplyTo: originalId, references } = replyThreading(content.headers);
  return {
    ...recipientsOf(asked),
    ...forwardBody(text, original, content, quoted),
    subject: forwardSubject(content.headers.subject),
    inReplyTo: undefined,
    references,
    headers: originalId === undefined ? [] : [{ name: FORWARD_MARK, value: `<${originalId}>` }],
    files: [
      ...(yield* carried(reading, original, quoted.pictures)),
      ...(yield* carried(reading, original, files)).map((file) => ({ ...file, contentId: undefined })),
    ],
    notes: [...quoted.notes, ...lacksText(content)],
  };
});

/** `own` holds the keys of the user's addresses. */
export const newLetter = Effect.fnUntraced(function* (
  context: ServerContext,
  asked: Composition,
  from: Address,
  own: ReadonlySet<string>,
) {
  const added = yield* attached(asked.files);
  const selected = asked.signature === true ? yield* signatureOf(context) : undefined;
  const typed = yield* Effect.promise(() => writtenAbove(selected?.signature?.text ?? "", asked.body, asked.format));
  const signature = typed.isSigned ? undefined : selected?.signature;
  const text = withSignature(typed, signature);
  const { notes, ...parts } =
    asked._tag === "New"
      ? { ...recipientsOf(asked), ...text, ...UNTHREADED, subject: asked.subject, files: [], notes: [] }
      : asked._tag === "Reply"
        ? yield* reply(context.reading, asked, text, own)
        : yield* forward(context.reading, asked, text);
  const files = [...(signature?.pictures ?? []), ...parts.files, ...added];
  const letter: Letter = { ...parts, from, replyTo: [], html: htmlDocument(parts.html), files };
  return { letter, notes: [...(selected?.notes ?? []), ...notes], signature: signature?.text };
});
