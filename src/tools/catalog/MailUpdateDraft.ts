/** Changes a saved draft. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { FORMATS } from "../../domain/Changes.ts";
import { updateDraft } from "../../operations/drafts/SavedDrafts.ts";
import { Strings } from "../support/Summary.ts";
import { defineTool } from "../support/Tool.ts";
import { copies, draftId, EXAMPLE_DRAFT_ID, Written, writtenOf } from "../support/WritingSchemas.ts";

const name = "mail_update_draft";

export const mailUpdateDraft = defineTool({
  name,
  title: "Change a draft",
  description:
    "Replaces the given parts of a draft and keeps the rest, a reply's quoted original included. Use it to reword a draft or change its people or files; a given list replaces that whole list. The draft_id stays.",
  keywords: ["edit draft", "change", "revise", "reword", "add cc", "修改草稿", "编辑草稿", "改写", "加抄送"],
  impact: "changes",
  failureCode: "DRAFT_CREATE_FAILED",
  input: Schema.Struct({
    draft_id: draftId,
    to: Schema.optionalKey(Strings),
    ...copies,
    subject: Schema.optionalKey(Schema.String),
    body: Schema.optionalKey(Schema.String),
    format: Schema.optionalKey(Schema.Literals(FORMATS)),
    signature: Schema.optionalKey(Schema.Boolean),
    attachments: Schema.optionalKey(Strings),
  }),
  output: Written,
  examples: [{ draft_id: EXAMPLE_DRAFT_ID, body: "Friday suits me better.", cc: ["anna@example.com"] }],
  run: ({ draft_id, attachments, ...changes }) =>
    Effect.map(updateDraft({ ...changes, tool: name, draftId: draft_id, attachments }), (draft) => writtenOf(draft)),
});
