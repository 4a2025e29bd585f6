/** Forwards a message with its files. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { forwardMessage } from "../../operations/sending/Compose.ts";
import { EXAMPLE_ID, messageId, withDefault } from "../support/Arguments.ts";
import { defineTool } from "../support/Tool.ts";
import {
  allowDuplicate,
  asDraft,
  recipients,
  writingArguments,
  writingOf,
  Written,
  writtenOf,
} from "../support/WritingSchemas.ts";

const name = "mail_forward_message";

export const mailForwardMessage = defineTool({
  name,
  title: "Forward a message",
  description:
    "Forwards a message with its files. Use it to pass mail on to someone else. It is sent under full_access and saved as a draft under safe_manage: check sent.",
  keywords: ["forward", "pass on", "share", "转发", "转寄"],
  impact: "sends",
  failureCode: "FORWARD_FAILED",
  input: Schema.Struct({
    message_id: messageId,
    to: recipients,
    body: withDefault(Schema.String, "", "A note above the original"),
    draft: asDraft,
    ...writingArguments,
    allow_duplicate: allowDuplicate,
  }),
  output: Written,
  examples: [{ message_id: EXAMPLE_ID, to: ["accounts@example.com"], body: "Please pay this one." }],
  run: (args) =>
    Effect.map(
      forwardMessage({ ...writingOf(name, args), messageId: args.message_id, draft: args.draft }),
      (forwarded) => writtenOf(forwarded, args.from_account),
    ),
});
