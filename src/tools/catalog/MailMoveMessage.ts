/** Moves one message to another mailbox. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { moveMessage } from "../../operations/filing/Messages.ts";
import { EXAMPLE_ID, messageId, optionalText, text } from "../support/Arguments.ts";
import { NullableString } from "../support/Summary.ts";
import { Noted, noted } from "../support/Noted.ts";
import { defineTool } from "../support/Tool.ts";

const name = "mail_move_message";

export const mailMoveMessage = defineTool({
  name,
  title: "Move a message",
  description:
    "Moves one message to an existing mailbox, where it gets a new id. Use it to file a single message; for several, use mail_organize. mail_undo takes it back.",
  keywords: ["move", "file", "folder", "mailbox", "移动", "移到", "文件夹", "归类"],
  impact: "removes",
  failureCode: "MOVE_FAILED",
  input: Schema.Struct({
    message_id: messageId,
    target_mailbox: text("Full path, role or unique name"),
    target_account: optionalText("Default: the message's own"),
  }),
  output: Schema.Struct({
    message_id: Schema.String,
    moved: Schema.Boolean,
    target_mailbox: Schema.String,
    new_message_id: NullableString,
    operation_id: Schema.String,
    ...Noted,
  }),
  examples: [{ message_id: EXAMPLE_ID, target_mailbox: "Receipts" }],
  run: ({ message_id, target_mailbox, target_account }) =>
    Effect.map(moveMessage(name, message_id, { mailbox: target_mailbox, account: target_account }), (moved) => ({
      message_id,
      moved: true,
      target_mailbox: moved.targetPath,
      new_message_id: moved.newId,
      operation_id: moved.operationId,
      ...noted(moved.notes),
    })),
});
