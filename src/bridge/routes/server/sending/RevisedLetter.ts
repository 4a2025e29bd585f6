/** Rebuilds a saved draft with a revision. A client's private headers stay behind, and its markup is made common. */
import * as Effect from "effect/Effect";
import type { Address } from "../../../../domain/Address.ts";
import type { Revision } from "../../../../domain/Changes.ts";
import { type AttachmentInfo, type Enclosure, ownFiles } from "../../../../domain/Content.ts";
import type { InvalidInput } from "../../../../domain/Errors.ts";
import { shownIn, withoutPictures } from "../../../../mime/compose/DraftHtml.ts";
import type { Letter } from "../../../../mime/compose/Letter.ts";
import { signatureHtml, writtenAbove } from "../../../../mime/compose/LetterBody.ts";
import { quotable } from "../../../../mime/compose/Original.ts";
import { writableThreading } from "../../../../mime/compose/Responding.ts";
import { readMessage, readPart } from "../../../../mime/Message.ts";
import { fromBytes } from "../../../../mime/MessageSource.ts";
import { offloaded } from "../../../../mime/Offload.ts";
import { refusal, takenFromOriginal } from "../../Revising.ts";
import type { DraftOrigin } from "../../Routes.ts";
import type { ServerContext } from "../ServerContext.ts";
import { attached } from "./Enclosures.ts";
import { signatureOf } from "./NewLetter.ts";

const PUBLIC_HEADER =
  /^(?:importance|x-priority|sensitivity|disposition-notification-to|thread-(?:index|topic)|x-forwarded-message-id)$/;

const FORMATTING = /<(?!\/|(?:div|br|p|a)\b)|(?:color|font)[\w-]*:/i;

const readBody = offloaded("draftBody");

export const readDraft = Effect.fnUntraced(function* (
  context: ServerContext,
  bytes: Buffer,
  origin: DraftOrigin | undefined,
) {
  const source = fromBytes(bytes);
  const content = yield* Effect.promise(() => readMessage(source));
  const { headers } = content;
  const selected = yield* signatureOf(context);
  const signatureText = selected.signature?.text ?? "";
  const quotes = origin !== undefined || headers.inReplyTo !== undefined || headers.references.length > 0;
  const body = yield* Effect.promise(() => readBody({ source, quotes, signatureText }));
  const { opening, own, quoted } = body.sections;
  const all = ownFiles(content);
  const decorations = shownIn(body.sections.signature + quoted, all);
  const inOwnText = shownIn(own, all);
  const files = all.filter((file) => inOwnText.includes(file) || !decorations.includes(file));

  /** `dropped` are files that go, and so must their places in the text. */
  const revisedHtml = Effect.fnUntraced(function* (revision: Revision, dropped: ReadonlyArray<AttachmentInfo>) {
    const rereads = revision.body === undefined && revision.format === "markdown";
    if (rereads && FORMATTING.test(own))
      return yield* refusal("The text cannot be read as Markdown", "it has formatting");
    const [has, text] = [body.signature !== "none", rereads ? body.ownText : revision.body];
    const wants = (revision.signature ?? has) && (has || selected.signature !== undefined);
    if (text === undefined && wants === has)
      return { html: body.html && withoutPictures(body.html, dropped), signs: false };
    if (text !== undefined && body.textIsTangled !== undefined) {
      return yield* refusal("The text cannot be replaced", body.textIsTangled);
    }
    if (wants !== has && !body.signatureIsFree && (text === undefined || body.signature === "below the quotation")) {
      return yield* refusal("The signature cannot be changed", "it cannot be told from the text around it");
    }
    const { html: top, isSigned } =
      text === undefined
        ? { html: own, isSigned: false }
        : yield* Effect.promise(() => writtenAbove(wants ? signatureText : "", text, revision.format));
    const signs = wants && !isSigned;
    const fresh = signs && (body.signature === "none" || body.signature === "loose") ? selected.signature : undefined;
    const signature = fresh ? signatureHtml(fresh) : signs ? body.sections.signature : "";
    return { html: opening + withoutPictures(top, dropped) + signature + quoted, signs: fresh !== undefined };
  });

  const revise = Effect.fnUntraced(function* (revision: Revision, from: Address) {
    const { damage } = body;
    if (damage !== undefined) return yield* refusal("The draft cannot be rebuilt", `it was not read whole (${damage})`);
    const staying = revision.files === undefined ? files : yield* takenFromOriginal(context.reading, origin, files);
    const dropped = files.filter((file) => !staying.includes(file) && !decorations.includes(file));
    const { html, signs } = yield* revisedHtml(revision, dropped);
    const shown = shownIn(html ?? "", content.attachments);
    const kept = yield* Effect.forEach(new Set([...shown, ...staying]), (file) =>
      Effect.flatMap(
        Effect.promise(() => readPart(source, file.part)),
        (part): Effect.Effect<Enclosure, InvalidInput> =>
          part === undefined
            ? refusal("The draft cannot be rebuilt", `the server has only the name of "${file.name}"`)
            : Effect.succeed({ ...file, bytes: part, contentId: shown.includes(file) ? file.contentId : undefined }),
      ),
    );
    const letter: Letter = {
      from,
      to: revision.to ?? headers.to,
      cc: revision.cc ?? headers.cc,
      bcc: revision.bcc ?? headers.bcc,
      replyTo: headers.replyTo,
      subject: revision.subject ?? headers.subject,
      ...writableThreading(headers),
      headers: headers.all.filter(({ name }) => PUBLIC_HEADER.test(name)),
      // Mail leaves the plain part of a draft empty.
      text:
        html === undefined
          ? body.text
          : (yield* quotable({ ...content, passages: [{ text: "", html }], text: "" })).text,
      html,
      files: [...((signs && selected.signature?.pictures) || []), ...kept, ...(yield* attached(revision.files ?? []))],
    };
    return { letter, notes: revision.signature === true ? selected.notes : [] };
  });

  return { content, text: body.ownText, files, revise };
});
