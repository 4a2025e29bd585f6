/** Takes back a mark, flag, move, archive or delete. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { undo } from "../../operations/filing/Undo.ts";
import { text } from "../support/Arguments.ts";
import { Skipped, skippedOf } from "../support/Skipped.ts";
import { Noted, noted } from "../support/Noted.ts";
import { defineTool } from "../support/Tool.ts";

const name = "mail_undo";

export const mailUndo = defineTool({
  name,
  title: "Undo a change",
  description:
    "Takes back a mark, flag, move, archive or delete by any tool, and skips what has changed since. Use it after a mistake. Call again while remaining is above 0. A send cannot be undone.",
  keywords: ["undo", "revert", "restore", "take back", "put back", "mistake", "撤销", "恢复", "还原"],
  impact: "changes",
  failureCode: "UNDO_FAILED",
  input: Schema.Struct({ operation_id: text("From the change's result, or mail_history") }),
  output: Schema.Struct({
    restored: Schema.Int.annotate({ description: "By this call" }),
    restored_total: Schema.Int,
    remaining: Schema.Int,
    ...Skipped,
    operation_id: Schema.String.annotate({ description: "The undo's own entry. Passing it continues the undo" }),
    ...Noted,
  }),
  examples: [{ operation_id: "op_3f9a1c07d2b84e65" }],
  run: (args) =>
    Effect.map(undo(name, args.operation_id), (undone) => ({
      restored: undone.restored,
      restored_total: undone.restoredInAll,
      remaining: undone.remaining,
      ...skippedOf(undone.skipped),
      operation_id: undone.operationId,
      ...noted(undone.notes),
    })),
});
