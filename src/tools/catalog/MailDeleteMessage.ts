/** Moves one message to Trash. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { deleteMessage } from "../../operations/filing/Messages.ts";
import { EXAMPLE_ID, messageId } from "../support/Arguments.ts";
import { Noted, noted } from "../support/Noted.ts";
import { defineTool } from "../support/Tool.ts";

const name = "mail_delete_message";

export const mailDeleteMessage = defineTool({
  name,
  title: "Delete a message",
  description:
    "Moves one message to Trash, and refuses whatever would be erased for good. Use it for a single message; for several, use mail_organize. mail_undo takes it back.",
  keywords: ["delete", "trash", "remove", "discard", "删除", "废纸篓", "扔掉"],
  impact: "removes",
  failureCode: "DELETE_FAILED",
  input: Schema.Struct({ message_id: messageId }),
  output: Schema.Struct({ message_id: Schema.String, deleted: Schema.Boolean, operation_id: Schema.String, ...Noted }),
  examples: [{ message_id: EXAMPLE_ID }],
  run: ({ message_id }) =>
    Effect.map(deleteMessage(name, message_id), ({ operationId, notes }) => ({
      message_id,
      deleted: true,
      operation_id: operationId,
      ...noted(notes),
    })),
});
