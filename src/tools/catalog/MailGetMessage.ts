/** `mail_get_message` */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { escape } from "node:querystring";
import { MailBridge, type MailBridgeShape } from "../../bridge/MailBridge.ts";
import { formatAddress } from "../../domain/Address.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import { FLAG_COLORS, type Message } from "../../domain/Mail.ts";
import { hasInvisible, INVISIBLE_WARNING } from "../../mime/Invisible.ts";
import { shortened } from "../../mime/Paging.ts";
import { previewOf } from "../../search/Preview.ts";
import * as Arguments from "../support/Arguments.ts";
import { saverFor } from "../support/Saver.ts";
import { addressesOf, NullableString, Strings, summarize, Summary } from "../support/Summary.ts";
import { textPages } from "../support/TextPages.ts";
import { defineTool } from "../support/Tool.ts";

/** Mail opens such a URL. It wants the brackets, and the at sign as it is. */
const linkTo = (headerId: string | undefined) =>
  headerId ? `message://${escape(`<${headerId}>`).replaceAll("%40", "@")}` : null;

const stageMessage = (bridge: MailBridgeShape, message: Message) =>
  bridge.stageMessage?.(message) ??
  Effect.fail(new InvalidInput({ message: "This host cannot give a message's source. Leave out save and save_as." }));

const checkCharset = Effect.fnUntraced(function* (charset: string) {
  const { isKnownCharset } = yield* Effect.promise(() => import("../../mime/Charset.ts"));
  if (isKnownCharset(charset)) return;
  const message = `charset ${JSON.stringify(charset.slice(0, 40))} is unknown. Give a name such as gb18030, big5, shift_jis or windows-1252.`;
  return yield* new InvalidInput({ message });
});

export const mailGetMessage = defineTool({
  name: "mail_get_message",
  title: "Read a message",
  description:
    "Use to read one message: the text a person would see, its recipients and its list of files. Long text comes in pages. Leaves it unread. save also writes it to the attachment folder as .eml.",
  keywords: [
    "read message",
    "read email",
    "open",
    "view",
    "show",
    "body",
    "content",
    "headers",
    "links",
    "export",
    "eml",
    "导出",
    "阅读",
    "读取",
    "查看",
    "打开",
    "正文",
    "内容",
    "读邮件",
  ],
  // It can add a file to the attachment folder.
  impact: "changes",
  failureCode: "MESSAGE_LOOKUP_FAILED",
  input: Schema.Struct({
    message_id: Arguments.messageId,
    ...Arguments.paging,
    include: Schema.optionalKey(Schema.Array(Schema.Literals(["headers", "links", "html"]))),
    charset: Arguments.optionalText("For garbled text: gb18030, big5, windows-1252 …"),
    ...Arguments.saving,
  }),
  output: Schema.Struct({
    ...Summary.fields,
    cc: Strings,
    bcc: Strings,
    reply_to: Strings,
    body_text: Schema.String,
    next_offset: Schema.NullOr(Schema.Int),
    attachments: Schema.Array(
      Schema.Struct({ name: Schema.String, mime_type: Schema.String, size_bytes: Schema.Int, part: Schema.String }),
    ),
    link: NullableString,
    flag_color: Schema.NullOr(Schema.Literals(FLAG_COLORS)),
    saved_path: NullableString,
    warnings: Strings,
    headers: Schema.optionalKey(Schema.Array(Schema.Struct({ name: Schema.String, value: Schema.String }))),
    links: Schema.optionalKey(Schema.Array(Schema.Struct({ text: Schema.String, url: Schema.String }))),
    html: Schema.optionalKey(Schema.String),
  }),
  examples: [{ message_id: Arguments.EXAMPLE_ID }, { message_id: Arguments.EXAMPLE_ID, include: ["links"] }],
  run: Effect.fnUntraced(function* ({ message_id, include = [], charset, ...args }) {
    const save = yield* saverFor(args);
    if (charset !== undefined) yield* checkCharset(charset);
    const bridge = yield* MailBridge;
    const message = yield* bridge.find(message_id);
    const warnings: Array<string> = [];
    const content = yield* Effect.catch(bridge.read(message, { charset }), (error) => {
      warnings.push(`The body and the list of files are out of reach. ${error.message}`);
      return Effect.undefined;
    });
    const { headers, text = "", html = "", links = [], attachments = [] } = content ?? {};
    warnings.push(...(content?.warnings ?? []));
    if (hasInvisible(`${message.subject} ${formatAddress(message.sender)}`)) warnings.push(INVISIBLE_WARNING);
    if (include.includes("html") && html !== "")
      warnings.push("html is the sender's source: text that it hides is still in it.");
    const sender = message.sender.address === "" ? (headers?.from[0] ?? message.sender) : message.sender;
    // Mail's own reading of these two is as garbled as the body was.
    const reread = charset !== undefined && headers && { subject: headers.subject, sender: headers.from[0] ?? sender };
    const fileName = `${shortened(message.subject.replace(/[/\\]/g, "-").trim(), 100) || "message"}.eml`;
    const rest = {
      ...summarize({ ...message, sender, ...reread, to: [] }, previewOf(text)),
      has_attachments: content === undefined ? (message.hasAttachments ?? null) : attachments.length > 0,
      to: addressesOf(headers?.to.length ? headers.to : message.to),
      cc: addressesOf(headers?.cc.length ? headers.cc : message.cc),
      bcc: addressesOf(headers?.bcc ?? []),
      reply_to: addressesOf(headers?.replyTo ?? []),
      attachments: attachments.map(({ name, mimeType, sizeBytes, part }) => ({
        name,
        mime_type: mimeType,
        size_bytes: sizeBytes,
        part,
      })),
      link: linkTo(headers?.messageId ?? message.headerId),
      flag_color: (message.isFlagged && message.flagColor) || null,
      saved_path: save === undefined ? null : yield* save(fileName, yield* stageMessage(bridge, message)),
      ...(include.includes("headers") && { headers: headers?.all ?? [] }),
      ...(include.includes("links") && { links }),
    };
    if (rest.subject.length < message.subject.length && !reread) warnings.push("The subject is cut.");
    const pages = yield* textPages([text, include.includes("html") ? html : ""], args, { ...rest, warnings });
    const [body = "", markup = ""] = pages.texts;
    return {
      ...rest,
      body_text: body,
      ...(include.includes("html") && { html: markup }),
      next_offset: pages.nextOffset,
      warnings: [...new Set([...warnings, ...pages.warnings])],
    };
  }, Effect.scoped),
});
