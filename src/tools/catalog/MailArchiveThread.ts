/** Archives a conversation. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { normalizeSubject } from "../../domain/Subject.ts";
import { withoutInvisible } from "../../mime/Invisible.ts";
import { archiveThread } from "../../operations/filing/Messages.ts";
import { atLeast, EXAMPLE_ID, messageId, optionalText } from "../support/Arguments.ts";
import { CoverageResult, Strings } from "../support/Summary.ts";
import { Noted, noted } from "../support/Noted.ts";
import { defineTool } from "../support/Tool.ts";

const name = "mail_archive_thread";

export const mailArchiveThread = defineTool({
  name,
  title: "Archive a thread",
  description:
    "Moves a message's thread from its mailbox and the inbox to the archive. Use it when a conversation is finished. Sent, Drafts, Junk and Trash stay as they are. Call again while remaining is above 0.",
  keywords: ["archive", "thread", "conversation", "done", "clean up", "归档", "存档", "会话", "对话"],
  impact: "removes",
  failureCode: "THREAD_ARCHIVE_FAILED",
  input: Schema.Struct({
    message_id: messageId,
    archive_mailbox: optionalText("Default: the account's archive"),
    archive_account: optionalText("Default: the message's own"),
    limit: Schema.optionalKey(atLeast(1)),
  }),
  output: Schema.Struct({
    anchor_message_id: Schema.String,
    normalized_subject: Schema.String,
    affected_message_ids: Strings,
    count: Schema.Int,
    remaining: Schema.Int,
    coverage: CoverageResult,
    operation_id: Schema.String,
    ...Noted,
  }),
  examples: [{ message_id: EXAMPLE_ID }],
  run: ({ message_id, archive_mailbox, archive_account, limit }) =>
    Effect.map(
      archiveThread(name, message_id, { mailbox: archive_mailbox, account: archive_account }, limit),
      (archived) => ({
        anchor_message_id: message_id,
        normalized_subject: normalizeSubject(withoutInvisible(archived.anchor.subject)),
        affected_message_ids: archived.moved,
        count: archived.moved.length,
        remaining: archived.remaining,
        coverage: archived.coverage,
        operation_id: archived.operationId,
        ...noted(archived.notes),
      }),
    ),
});
