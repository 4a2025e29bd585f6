/** Saves new mail as a draft. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { composeDraft } from "../../operations/sending/Compose.ts";
import { defineTool } from "../support/Tool.ts";
import { newMailArguments, recipients, writingOf, Written, writtenOf } from "../support/WritingSchemas.ts";

const name = "mail_compose_draft";

export const mailComposeDraft = defineTool({
  name,
  title: "Compose a draft",
  description:
    "Saves a new email in Drafts and never sends it. Use it when the user should review the message first; mail_update_draft and mail_send_draft take its draft_id. For an answer, use mail_reply_message with draft.",
  keywords: ["write", "compose", "draft", "new email", "prepare", "草稿", "起草", "写邮件", "撰写"],
  impact: "changes",
  failureCode: "DRAFT_CREATE_FAILED",
  input: Schema.Struct({ to: Schema.optionalKey(recipients), ...newMailArguments }),
  output: Written,
  examples: [{ to: ["ana@example.com"], subject: "Lunch on Friday?", body: "Does 12:30 suit you?" }],
  run: (args) =>
    Effect.map(composeDraft({ ...writingOf(name, args), subject: args.subject }), (draft) =>
      writtenOf(draft, args.from_account),
    ),
});
