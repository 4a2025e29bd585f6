/** Sends a saved draft. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { sendDraft } from "../../operations/drafts/SavedDrafts.ts";
import { defineTool } from "../support/Tool.ts";
import { allowDuplicate, draftId, EXAMPLE_DRAFT_ID, Written, writtenOf } from "../support/WritingSchemas.ts";

const name = "mail_send_draft";

export const mailSendDraft = defineTool({
  name,
  title: "Send a draft",
  description:
    "Sends a draft as it stands, the user's own edits included, and removes it from Drafts. Use it once the user approves. The safety profile judges it as new mail, a reply or a forward, and may keep it: check sent.",
  keywords: ["send the draft", "approved", "发送草稿", "把草稿发出去"],
  impact: "sends",
  failureCode: "SEND_FAILED",
  input: Schema.Struct({ draft_id: draftId, allow_duplicate: allowDuplicate }),
  output: Written,
  examples: [{ draft_id: EXAMPLE_DRAFT_ID }],
  run: ({ draft_id, allow_duplicate }) =>
    Effect.map(sendDraft({ tool: name, draftId: draft_id, allowDuplicate: allow_duplicate }), (sent) =>
      writtenOf(sent),
    ),
});
