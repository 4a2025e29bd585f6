/** `mail_get_thread` */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { combineCoverage, COMPLETE, incomplete, type Message, onePerMail } from "../../domain/Mail.ts";
import { messageIdOf } from "../../domain/MessageId.ts";
import type { Position } from "../../domain/Search.ts";
import { normalizeSubject } from "../../domain/Subject.ts";
import { withoutInvisible } from "../../mime/Invisible.ts";
import { shortened } from "../../mime/Paging.ts";
import { previewOf } from "../../search/Preview.ts";
import * as Arguments from "../support/Arguments.ts";
import { cursorAt, positionOf } from "../support/Cursor.ts";
import { bytesOf, countFitting, Room } from "../support/Room.ts";
import {
  addressesOf,
  CoverageResult,
  MOST_RECIPIENTS,
  NullableString,
  Strings,
  summarize,
  Summary,
} from "../support/Summary.ts";
import { threadBodies } from "../support/ThreadBodies.ts";
import { defineTool } from "../support/Tool.ts";

const MOST_MESSAGES = 100;
const MOST_FILES = 20;
/** For what a result holds beside its messages and subjects. */
const FRAME_BYTES = 2_000;
/** Messages before the page that are read so that quotations of them are recognised. */
const CONTEXT_MESSAGES = 10;

const Entry = Schema.Struct({
  ...Summary.fields,
  body_text: Schema.optionalKey(Schema.String),
  cc: Schema.optionalKey(Strings),
  cc_omitted: Schema.optionalKey(Schema.Int),
  attachments: Schema.optionalKey(Schema.Array(Schema.Struct({ name: Schema.String }))),
  attachments_omitted: Schema.optionalKey(Schema.Int),
  warnings: Schema.optionalKey(Strings),
});

const oldestFirst = (a: Position, b: Position) => a.receivedAt - b.receivedAt || a.number - b.number;

const withPreviews = Effect.fnUntraced(function* (messages: ReadonlyArray<Message>) {
  const previews = yield* (yield* MailBridge).previews(messages);
  return messages.map((message, at) => ({ message, entry: summarize(message, previews[at]), whole: true }));
});

const withBodies = Effect.fnUntraced(function* (messages: ReadonlyArray<Message>, context: ReadonlyArray<Message>) {
  const bodies = (yield* threadBodies([...context, ...messages])).slice(context.length);
  return messages.map((message, at) => {
    const { text = "", warnings = [], whole = false, files = [], cc: fromHeaders = [] } = bodies[at] ?? {};
    const cc = fromHeaders.length > 0 ? fromHeaders : message.cc;
    const entry: typeof Entry.Type = {
      ...summarize(message, previewOf(text)),
      cc: addressesOf(cc.slice(0, MOST_RECIPIENTS)),
      ...(cc.length > MOST_RECIPIENTS && { cc_omitted: cc.length - MOST_RECIPIENTS }),
      body_text: text,
      attachments: files.slice(0, MOST_FILES).map((name) => ({ name: shortened(name, 255) })),
      ...(files.length > MOST_FILES && { attachments_omitted: files.length - MOST_FILES }),
      ...(warnings.length > 0 && { warnings }),
    };
    return { message, entry, whole };
  });
});

/** The newest that fit, and always one. */
const fitting = <A extends { readonly entry: typeof Entry.Type }>(items: ReadonlyArray<A>, room: number) =>
  items.slice(-Math.max(1, countFitting(items.map(({ entry }) => entry).toReversed(), room)));

export const mailGetThread = defineTool({
  name: "mail_get_thread",
  title: "Read a conversation",
  description:
    "Use to catch up on a conversation: its messages oldest first, across mailboxes, with the user's own replies. " +
    "With include_bodies each shows only what it adds, with cc and files. A cut keeps the newest; next_cursor leads to older ones.",
  keywords: [
    "conversation",
    "catch",
    "up",
    "history",
    "whole",
    "summarize",
    "会话",
    "对话",
    "往来",
    "线程",
    "来龙去脉",
  ],
  impact: "reads",
  failureCode: "THREAD_LOOKUP_FAILED",
  input: Schema.Struct({
    message_id: Arguments.messageId,
    limit: Arguments.limit(25),
    include_bodies: Arguments.flag(false),
    cursor: Arguments.cursor,
  }),
  output: Schema.Struct({
    message_id: Schema.String,
    normalized_subject: Schema.String,
    anchor_subject: Schema.String,
    mailbox: Schema.String,
    account: Schema.String,
    messages: Schema.Array(Entry),
    count: Schema.Int,
    total: Schema.Int,
    next_cursor: NullableString,
    coverage: CoverageResult,
  }),
  examples: [{ message_id: Arguments.EXAMPLE_ID, include_bodies: true }],
  run: Effect.fnUntraced(function* ({ message_id, limit, include_bodies, cursor }) {
    const bridge = yield* MailBridge;
    const before = yield* positionOf(cursor);
    const anchor = yield* bridge.find(message_id);
    const thread = yield* bridge.thread(anchor, { forActing: false });
    const all = onePerMail(thread.messages, anchor.mailbox).toSorted(oldestFirst);
    const eligible = before === undefined ? all : all.filter((message) => oldestFirst(message, before) < 0);
    const wanted = eligible.slice(-Math.min(limit, MOST_MESSAGES));
    const context = eligible.slice(0, eligible.length - wanted.length).slice(-CONTEXT_MESSAGES);
    const subject = withoutInvisible(summarize(anchor).subject);
    const room = (yield* Room) - FRAME_BYTES - 2 * bytesOf(subject);
    const shown = fitting(yield* include_bodies ? withBodies(wanted, context) : withPreviews(wanted), room);
    const [older, partial] = [eligible.length - shown.length, shown.filter(({ whole }) => !whole).length];
    return {
      message_id: messageIdOf(anchor),
      normalized_subject: normalizeSubject(subject),
      anchor_subject: subject,
      mailbox: anchor.mailbox.path,
      account: anchor.mailbox.account.name,
      messages: shown.map(({ entry }) => entry),
      count: shown.length,
      total: all.length,
      next_cursor: older > 0 && shown[0] !== undefined ? cursorAt(shown[0].message) : null,
      coverage: combineCoverage(
        thread.coverage,
        older > 0 ? incomplete(`${older} older messages were left out; next_cursor leads to them.`) : COMPLETE,
        partial > 0 ? incomplete(`${partial} bodies are cut or missing; see their warnings.`) : COMPLETE,
      ),
    };
  }),
});
