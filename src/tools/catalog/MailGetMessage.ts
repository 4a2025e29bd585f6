/** `mail_get_message` */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { formatAddress } from "../../domain/Address.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import { hasInvisible, INVISIBLE_WARNING } from "../../mime/Invisible.ts";
import { page } from "../../mime/Paging.ts";
import { previewOf } from "../../search/Preview.ts";
import * as Arguments from "../support/Arguments.ts";
import { addressesOf, Strings, summarize, Summary } from "../support/Summary.ts";
import { defineTool } from "../support/Tool.ts";

/** The size of the lists of headers and of links, which have no pages. */
const LIST_CHARACTERS = 20_000;

const bounded = <A>(what: string, items: ReadonlyArray<A>, warnings: Array<string>) => {
  let room = LIST_CHARACTERS;
  const kept = items.filter((item) => {
    const size = JSON.stringify(item).length;
    if (size > room) return false;
    room -= size;
    return true;
  });
  if (kept.length < items.length) warnings.push(`${items.length - kept.length} ${what} were left out for their size.`);
  return kept;
};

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
    "Use to read one message: the text a person would see, its recipients and its list of files. Long text comes in pages. Leaves it unread.",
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
    "阅读",
    "读取",
    "查看",
    "打开",
    "正文",
    "内容",
    "读邮件",
  ],
  impact: "reads",
  failureCode: "MESSAGE_LOOKUP_FAILED",
  input: Schema.Struct({
    message_id: Arguments.messageId,
    ...Arguments.paging,
    include: Schema.optionalKey(Schema.Array(Schema.Literals(["headers", "links", "html"]))),
    charset: Arguments.optionalText("For garbled text: gb18030, big5, windows-1252 …"),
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
    warnings: Strings,
    headers: Schema.optionalKey(Schema.Array(Schema.Struct({ name: Schema.String, value: Schema.String }))),
    links: Schema.optionalKey(Schema.Array(Schema.Struct({ text: Schema.String, url: Schema.String }))),
    html: Schema.optionalKey(Schema.String),
  }),
  examples: [{ message_id: Arguments.EXAMPLE_ID }, { message_id: Arguments.EXAMPLE_ID, include: ["links"] }],
  run: Effect.fnUntraced(function* ({ message_id, offset, max_chars, include = [], charset }) {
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
    const size = Arguments.pageSize(max_chars);
    const body = page(text, offset, size);
    const markup = page(include.includes("html") ? html : "", offset, size);
    // One offset pages both. Where their cuts differ, the earlier one repeats a character and loses none.
    const ends = [body.nextOffset ?? [], markup.nextOffset ?? []].flat();
    if (offset > 0 && body.text + markup.text === "") warnings.push(Arguments.PAST_THE_END);
    const sender = message.sender.address === "" ? (headers?.from[0] ?? message.sender) : message.sender;
    return {
      ...summarize({ ...message, sender, to: [] }, previewOf(text)),
      // Mail's own reading of these two is as garbled as the body was.
      ...(charset !== undefined &&
        headers && { subject: headers.subject, sender: formatAddress(headers.from[0] ?? sender) }),
      has_attachments: content === undefined ? (message.hasAttachments ?? null) : attachments.length > 0,
      to: addressesOf(headers?.to.length ? headers.to : message.to),
      cc: addressesOf(headers?.cc.length ? headers.cc : message.cc),
      bcc: addressesOf(headers?.bcc ?? []),
      reply_to: addressesOf(headers?.replyTo ?? []),
      body_text: body.text,
      next_offset: ends.length > 0 ? Math.min(...ends) : null,
      attachments: attachments.map(({ name, mimeType, sizeBytes, part }) => ({
        name,
        mime_type: mimeType,
        size_bytes: sizeBytes,
        part,
      })),
      ...(include.includes("headers") && { headers: bounded("headers", headers?.all ?? [], warnings) }),
      ...(include.includes("links") && { links: bounded("links", links, warnings) }),
      ...(include.includes("html") && { html: markup.text }),
      warnings: [...new Set(warnings)],
    };
  }),
});
