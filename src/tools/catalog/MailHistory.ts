/** Lists what was changed and sent. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { formatLocal } from "../../domain/Dates.ts";
import { shortened } from "../../mime/Paging.ts";
import { history, STATUSES } from "../../operations/History.ts";
import { cursor, limit, optionalText } from "../support/Arguments.ts";
import { NullableString } from "../support/Summary.ts";
import { defineTool } from "../support/Tool.ts";

const MOST_OPERATIONS = 100;
const MOST_SUMMARY = 1_200;

export const mailHistory = defineTool({
  name: "mail_history",
  title: "History of changes and sends",
  description:
    "Lists the changes and sends made through this server, newest first. Use it to learn whether a message went out after SEND_STATUS_UNKNOWN or a timeout, or to find an operation_id for mail_undo.",
  keywords: [
    "history",
    "log",
    "journal",
    "did it send",
    "status",
    "what changed",
    "历史",
    "记录",
    "是否发出",
    "发送状态",
  ],
  impact: "reads",
  input: Schema.Struct({ operation_id: optionalText("Only this operation"), cursor, limit: limit(20) }),
  output: Schema.Struct({
    operations: Schema.Array(
      Schema.Struct({
        operation_id: Schema.String,
        at: Schema.String,
        tool: Schema.String,
        status: Schema.Literals(STATUSES),
        summary: Schema.String,
        note: NullableString,
        plan_id: NullableString,
      }),
    ),
    next_cursor: NullableString,
  }),
  examples: [{}, { operation_id: "op_3f9a1c07d2b84e65" }],
  itemsOf: ({ operations }) => operations,
  run: (args) =>
    Effect.map(
      history({ operationId: args.operation_id, cursor: args.cursor, limit: Math.min(args.limit, MOST_OPERATIONS) }),
      ({ entries, nextCursor }) => ({
        operations: entries.map(({ operation, status, note }) => ({
          operation_id: operation.id,
          at: formatLocal(Math.floor((operation.started_at ?? operation.created_at) / 1000)),
          tool: operation.tool,
          status,
          summary: shortened(operation.summary, MOST_SUMMARY),
          note,
          plan_id: operation.plan_id,
        })),
        next_cursor: nextCursor ?? null,
      }),
    ),
});
