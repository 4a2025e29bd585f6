/** Answers a conversation at its newest message. */
import * as Schema from "effect/Schema";
import { EXAMPLE_ID, limit } from "../support/Arguments.ts";
import { defineTool } from "../support/Tool.ts";
import { Replied, replyArguments, replyWith } from "../support/WritingSchemas.ts";

const name = "mail_reply_latest_in_thread";

export const mailReplyLatestInThread = defineTool({
  name,
  title: "Reply to the latest in a thread",
  description:
    "Sends a reply to the newest message from another person in a message's thread. Use it to answer a conversation. It saves a draft instead when a recipient is new or the profile says so: check sent and note.",
  keywords: [
    "reply",
    "answer",
    "latest",
    "newest",
    "thread",
    "conversation",
    "follow up",
    "回复",
    "最新",
    "会话",
    "对话",
    "跟进",
  ],
  impact: "sends",
  failureCode: "THREAD_REPLY_FAILED",
  // `limit` is only accepted, for the predecessor's clients: the whole thread always decides.
  input: Schema.Struct({ ...replyArguments, limit: limit(25) }),
  output: Replied,
  examples: [{ message_id: EXAMPLE_ID, body: "Agreed, let's go ahead.", reply_all: true }],
  run: replyWith(name, true),
});
