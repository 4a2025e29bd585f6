/** `mail_get_attachment` */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { readFile, stat } from "node:fs/promises";
import { MailBridge } from "../../bridge/MailBridge.ts";
import type { AttachmentInfo } from "../../domain/Content.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import { Limits } from "../../domain/Limits.ts";
import { nameKey } from "../../domain/Names.ts";
import { readDocument } from "../../mime/Document.ts";
import { page } from "../../mime/Paging.ts";
import { prepareToSave } from "../../operations/SaveAttachment.ts";
import * as Arguments from "../support/Arguments.ts";
import type { Picture } from "../support/Picture.ts";
import { NullableString, Strings } from "../support/Summary.ts";
import { defineTool } from "../support/Tool.ts";

/** A part number wins over a name, so that every file can be reached whatever the others are called. */
const matching = (attachments: ReadonlyArray<AttachmentInfo>, wanted: string) => {
  const numbered = attachments.filter(({ part }) => part === wanted.trim());
  return numbered.length > 0 ? numbered : attachments.filter(({ name }) => nameKey(name) === nameKey(wanted));
};

const choose = (attachments: ReadonlyArray<AttachmentInfo>, wanted: string | undefined) => {
  const matches = wanted === undefined ? attachments : matching(attachments, wanted);
  const [only] = matches;
  if (only !== undefined && matches.length === 1) return Effect.succeed(only);
  const list = (files: ReadonlyArray<AttachmentInfo>) =>
    files.map(({ name, part }) => `"${name}" (part ${part})`).join(", ");
  const message =
    only === undefined
      ? `The message has no such attachment. It has ${list(attachments) || "none"}.`
      : `Several attachments could be meant; give the part of one: ${list(matches)}.`;
  return Effect.fail(new InvalidInput({ message }));
};

interface Reading {
  readonly text?: string;
  readonly picture?: Picture;
  readonly warnings: ReadonlyArray<string>;
}

const read = Effect.fnUntraced(function* (path: string, attachment: AttachmentInfo, isSaved: boolean) {
  const unreadable = (reason: string): Reading => ({
    warnings: [isSaved ? reason : `${reason} Pass save: true to write it to the attachment folder.`],
  });
  if (attachment.sizeBytes > Limits.unpackedBytes) {
    return unreadable(`The file is larger than the reading limit of ${Limits.unpackedBytes / 2 ** 20} MB.`);
  }
  const bytes = yield* Effect.promise(() => readFile(path));
  const document = yield* readDocument({ ...attachment, bytes });
  switch (document._tag) {
    case "Text":
      return document;
    case "Picture":
      return { picture: { mimeType: document.mimeType, data: bytes.toString("base64") }, warnings: [] };
    case "Unreadable":
      return unreadable(document.reason);
  }
});

export const mailGetAttachment = defineTool({
  name: "mail_get_attachment",
  title: "Read an attachment",
  description:
    "Use to read a file of a message: paged text from PDF, docx, xlsx, pptx, text, CSV, HTML, ics and eml, or a picture. " +
    "save also writes it to the attachment folder.",
  keywords: [
    "file",
    "document",
    "pdf",
    "invoice",
    "spreadsheet",
    "image",
    "download",
    "save",
    "附件",
    "查看附件",
    "读取附件",
    "文件",
    "发票",
    "下载",
    "图片",
  ],
  impact: "changes",
  failureCode: "MESSAGE_LOOKUP_FAILED",
  input: Schema.Struct({
    message_id: Arguments.messageId,
    attachment: Schema.optionalKey(Arguments.text("File name or part. Leave out to read the only file")),
    ...Arguments.paging,
    save: Arguments.flag(false),
    charset: Arguments.optionalText("For a garbled text file: gb18030, big5, windows-1252 …"),
  }),
  output: Schema.Struct({
    name: Schema.String,
    mime_type: Schema.String,
    size_bytes: Schema.Int,
    text: NullableString,
    next_offset: Schema.NullOr(Schema.Int),
    saved_path: NullableString,
    warnings: Strings,
  }),
  examples: [{ message_id: Arguments.EXAMPLE_ID, attachment: "invoice.pdf" }],
  run: Effect.fnUntraced(function* ({ message_id, attachment: wanted, offset, max_chars, save, charset }) {
    const saveAs = save ? yield* prepareToSave() : undefined;
    const bridge = yield* MailBridge;
    const message = yield* bridge.find(message_id);
    const { attachments, unshown = [] } = yield* bridge.read(message);
    const attachment = unshown.find(({ part }) => part === wanted?.trim()) ?? (yield* choose(attachments, wanted));
    const staged = yield* bridge.stageAttachment(message, attachment);
    const sizeBytes = (yield* Effect.promise(() => stat(staged))).size;
    const file = { ...attachment, sizeBytes, ...(charset !== undefined && { charset }) };
    const { text, picture, warnings }: Reading = yield* read(staged, file, save);
    const shown = text === undefined ? undefined : page(text, offset, Arguments.pageSize(max_chars));
    return {
      name: attachment.name,
      mime_type: attachment.mimeType,
      size_bytes: sizeBytes,
      text: shown?.text ?? null,
      next_offset: shown?.nextOffset ?? null,
      saved_path: saveAs === undefined ? null : yield* saveAs(attachment.name, staged),
      warnings: offset > 0 && shown?.text === "" ? [...warnings, Arguments.PAST_THE_END] : warnings,
      ...(picture !== undefined && { picture }),
    };
  }, Effect.scoped),
});
