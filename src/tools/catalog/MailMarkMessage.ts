/** Marks one message as read or unread. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { markMessage } from "../../operations/filing/Messages.ts";
import { EXAMPLE_ID, messageId } from "../support/Arguments.ts";
import { defineTool } from "../support/Tool.ts";

const name = "mail_mark_message";

export const mailMarkMessage = defineTool({
  name,
  title: "Mark read or unread",
  description:
    "Marks one message as read or unread. Use it for a single message; for several, or for flags, use mail_organize.",
  keywords: ["mark", "read", "unread", "seen", "标记", "已读", "未读"],
  impact: "changes",
  failureCode: "MARK_FAILED",
  input: Schema.Struct({ message_id: messageId, is_read: Schema.Boolean }),
  output: Schema.Struct({ message_id: Schema.String, is_read: Schema.Boolean, operation_id: Schema.String }),
  examples: [{ message_id: EXAMPLE_ID, is_read: true }],
  run: ({ message_id, is_read }) =>
    Effect.map(markMessage(name, message_id, is_read), ({ operationId }) => ({
      message_id,
      is_read,
      operation_id: operationId,
    })),
});
