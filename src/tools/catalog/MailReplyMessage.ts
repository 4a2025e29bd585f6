/** Answers one particular message. */
import * as Schema from "effect/Schema";
import { EXAMPLE_ID } from "../support/Arguments.ts";
import { defineTool } from "../support/Tool.ts";
import { Replied, replyArguments, replyWith } from "../support/WritingSchemas.ts";

const name = "mail_reply_message";

export const mailReplyMessage = defineTool({
  name,
  title: "Reply to a message",
  description:
    "Sends a threaded reply to one message, from the address it was written to. Use it to answer exactly that message. The safety profile may save a draft instead: check sent and note.",
  keywords: ["reply", "answer", "respond", "reply all", "回复", "答复", "回信", "回复全部"],
  impact: "sends",
  failureCode: "REPLY_FAILED",
  input: Schema.Struct(replyArguments),
  output: Replied,
  examples: [{ message_id: EXAMPLE_ID, body: "Thursday works for me." }],
  run: replyWith(name, false),
});
