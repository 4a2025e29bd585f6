/** `mail_get_attachment` */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { MailBridge } from "../../bridge/MailBridge.ts";
import type { AttachmentInfo } from "../../domain/Content.ts";
import { describeCause, InvalidInput, MailUnavailable } from "../../domain/Errors.ts";
import { Limits } from "../../domain/Limits.ts";
import type { FileAnswer, FileRequest } from "../../mime/containers/FileAtPath.ts";
import { unreadable } from "../../mime/documents/Formats.ts";
import { scratchFolder } from "../../platform/PrivateFiles.ts";
import * as Arguments from "../support/Arguments.ts";
import { chooseAttachment } from "../support/AttachmentChoice.ts";
import type { Picture } from "../support/Picture.ts";
import { saverFor } from "../support/Saver.ts";
import { NullableString, Strings } from "../support/Summary.ts";
import { textPages } from "../support/TextPages.ts";
import { defineTool } from "../support/Tool.ts";

const read = Effect.fnUntraced(function* (
  staged: string,
  attachment: AttachmentInfo,
  options: Omit<FileRequest, "file">,
) {
  const answer: FileAnswer =
    attachment.sizeBytes > Limits.unpackedBytes
      ? unreadable(`The file is larger than the reading limit of ${Limits.unpackedBytes / 2 ** 20} MB.`)
      : yield* Effect.flatMap(
          Effect.promise(() => Promise.all([import("../../mime/Document.ts"), readFile(staged)])),
          ([{ readDocument }, bytes]) => readDocument({ ...attachment, bytes }, options),
        );
  if (answer._tag === "Missing") return yield* new InvalidInput({ message: answer.reason });
  // The container must never pass for the file that was asked for, and saving needs that file's bytes.
  const isUnpacked = options.path === "" || (options.withBytes ? answer.inner?.bytes : answer.inner) !== undefined;
  if (answer._tag === "Unreadable" && !isUnpacked) return yield* new InvalidInput({ message: answer.reason });
  return answer;
});

/** Puts a file from inside a container in a private file, as an attachment is. */
const stageInner = Effect.fnUntraced(function* (bytes: Uint8Array) {
  const path = join(yield* scratchFolder, "inner");
  yield* Effect.tryPromise({
    try: () => writeFile(path, bytes, { mode: 0o600 }),
    catch: (cause) => new MailUnavailable({ message: `The file could not be unpacked: ${describeCause(cause)}` }),
  });
  return path;
});

const CAN_BE_SAVED = "Pass save: true to write it to the attachment folder.";

export const mailGetAttachment = defineTool({
  name: "mail_get_attachment",
  title: "Read an attachment",
  description:
    "Use to read a file of a message: paged text from PDF, Office and other documents, or a picture. A zip or winmail.dat lists its files. " +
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
    attachment: Schema.optionalKey(
      Arguments.text("File name or part, or outer.zip/inner.pdf. Leave out to read the only file"),
    ),
    ...Arguments.paging,
    ...Arguments.saving,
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
  run: Effect.fnUntraced(function* ({ message_id, attachment: wanted, charset, ...args }) {
    const saveAs = yield* saverFor(args);
    const save = saveAs !== undefined;
    const bridge = yield* MailBridge;
    const message = yield* bridge.find(message_id);
    const { attachment, path } = yield* chooseAttachment(yield* bridge.read(message), wanted);
    const staged = yield* bridge.stageAttachment(message, attachment);
    const outer = { ...attachment, sizeBytes: (yield* Effect.promise(() => stat(staged))).size };
    const answer = yield* read(staged, outer, { path, charset, withBytes: save && path !== "" });
    const { name, mimeType, sizeBytes } = answer.inner ?? outer;
    const innerBytes = answer.inner?.bytes;
    const warnings = answer._tag === "Text" ? [...answer.warnings] : [];
    if (answer._tag === "Unreadable") warnings.push(save ? answer.reason : `${answer.reason} ${CAN_BE_SAVED}`);
    if (answer._tag === "Picture" && answer.copy) warnings.push(answer.copy.warning);
    const shown = answer._tag === "Text" ? yield* textPages([answer.text], args, { name, warnings }) : undefined;
    const picture: Picture | undefined =
      answer._tag === "Picture"
        ? {
            mimeType: answer.mimeType,
            data: Buffer.from(
              answer.copy?.bytes ?? innerBytes ?? (yield* Effect.promise(() => readFile(staged))),
            ).toString("base64"),
          }
        : undefined;
    return {
      name,
      mime_type: mimeType,
      size_bytes: sizeBytes,
      text: shown?.texts[0] ?? null,
      next_offset: shown?.nextOffset ?? null,
      saved_path:
        saveAs === undefined ? null : yield* saveAs(name, innerBytes ? yield* stageInner(innerBytes) : staged),
      warnings: [...warnings, ...(shown?.warnings ?? [])],
      ...(picture !== undefined && { picture }),
    };
  }, Effect.scoped),
});
