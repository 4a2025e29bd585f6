/** Sends new mail. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { sendMessage } from "../../operations/sending/Compose.ts";
import { defineTool } from "../support/Tool.ts";
import {
  allowDuplicate,
  newMailArguments,
  recipients,
  writingOf,
  Written,
  writtenOf,
} from "../support/WritingSchemas.ts";

const name = "mail_send_message";

export const mailSendMessage = defineTool({
  name,
  title: "Send a message",
  description:
    "Sends a new email at once, which cannot be undone. Use it only when the user asked to send; it needs a subject and the full_access profile. After SEND_STATUS_UNKNOWN, check mail_history and do not retry.",
  keywords: ["send", "send an email", "new email", "write to", "email someone", "发送", "发邮件", "发信", "寄信"],
  impact: "sends",
  failureCode: "SEND_FAILED",
  input: Schema.Struct({ to: recipients, ...newMailArguments, allow_duplicate: allowDuplicate }),
  output: Written,
  examples: [
    { to: ["ana@example.com"], subject: "Contract", body: "Signed copy attached.", attachments: ["contract.pdf"] },
  ],
  run: (args) =>
    Effect.map(sendMessage({ ...writingOf(name, args), subject: args.subject }), (sent) =>
      writtenOf(sent, args.from_account),
    ),
});
