/** Marks, flags, moves, archives or deletes many messages. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { isRelocation } from "../../domain/Changes.ts";
import { InvalidInput } from "../../domain/Errors.ts";
import { FLAG_COLORS } from "../../domain/Mail.ts";
import { messageIdOf } from "../../domain/MessageId.ts";
import { countOf, idOf, newIdOf } from "../../operations/filing/Filing.ts";
import { applyPlan, applyToIds, ORGANIZE_ACTIONS, preview } from "../../operations/filing/Organize.ts";
import { account, EXAMPLE_ID, flag, optionalText } from "../support/Arguments.ts";
import { Noted, noted } from "../support/Noted.ts";
import { Skipped, skippedOf } from "../support/Skipped.ts";
import { CoverageResult, NullableString, Strings, summarize, Summary } from "../support/Summary.ts";
import { defineTool } from "../support/Tool.ts";

const name = "mail_organize";

const Input = Schema.Struct({
  action: Schema.optionalKey(Schema.Literals(ORGANIZE_ACTIONS)),
  message_ids: Schema.optionalKey(Strings),
  query: optionalText("As for mail_search_messages"),
  plan_id: optionalText("From a preview"),
  account,
  target_mailbox: optionalText("For move; archive has a default"),
  target_account: optionalText("Default: each message's own"),
  create_target: flag(false),
  flag_color: Schema.optionalKey(Schema.Literals(FLAG_COLORS)),
});

const Output = Schema.Struct({
  applied: Schema.Boolean,
  plan_id: NullableString,
  matched: Schema.Int,
  sample: Schema.Array(Summary),
  changed: Schema.Int.annotate({ description: "By this call" }),
  changed_total: Schema.Int,
  remaining: Schema.Int,
  ...Skipped,
  operation_id: NullableString,
  new_ids: Schema.optionalKey(
    Schema.Array(Schema.Struct({ message_id: Schema.String, new_message_id: Schema.String })),
  ),
  coverage: Schema.optionalKey(CoverageResult),
  ...Noted,
});

/** An argument that would be ignored is refused: the caller meant something by it. */
const problemWith = ({ plan_id, create_target, ...rest }: typeof Input.Type): string | undefined => {
  const { action, message_ids, query, target_mailbox, target_account, flag_color } = rest;
  if (plan_id !== undefined) {
    return create_target || Object.keys(rest).length > 0
      ? "Pass plan_id alone: the plan holds everything else."
      : undefined;
  }
  if (action === undefined) return "Pass action with message_ids or query, or plan_id alone.";
  if ((message_ids === undefined) === (query === undefined)) return "Pass either message_ids or query.";
  if (message_ids?.length === 0) return "message_ids is empty.";
  if (action === "move" && target_mailbox === undefined) return "move needs target_mailbox.";
  if (action !== "flag" && flag_color !== undefined) return "flag_color goes only with the action flag.";
  const hasTarget = create_target || target_mailbox !== undefined || target_account !== undefined;
  return hasTarget && action !== "move" && action !== "archive"
    ? "A target goes only with move and archive."
    : undefined;
};

const resultOf = (
  { plan, run }: Effect.Success<ReturnType<typeof applyPlan>>,
  leftOut: Parameters<typeof skippedOf>[0],
): typeof Output.Type => ({
  applied: true,
  plan_id: plan.plan_id,
  matched: run.total + leftOut.length,
  sample: [],
  changed: run.done.length,
  changed_total: run.doneInAll,
  remaining: run.remaining.length,
  ...skippedOf([
    ...leftOut,
    ...run.skipped.map((item) => ({
      messageId: idOf(item),
      reason: item.reason ?? "It was not confirmed.",
    })),
  ]),
  operation_id: plan.id,
  ...noted(run.notes),
});

const MOST_SOURCES = 20;

/** A query covers Sent and every folder, which a sample of the newest few can hide. */
const noteOf = ({ sources, inPlace }: Effect.Success<ReturnType<typeof preview>>): string => {
  const named = sources.slice(0, MOST_SOURCES).map(({ mailbox, count }) => `${mailbox} (${count})`);
  const more = sources.length > named.length ? ` and ${sources.length - named.length} more` : "";
  return [
    sources.length > 1 && `Selected in ${named.join(", ")}${more}. Add in:inbox or another mailbox to narrow it.`,
    inPlace > 0 && `Left out: ${countOf(inPlace)} already in the target mailbox.`,
  ]
    .filter(Boolean)
    .join(" ");
};

export const mailOrganize = defineTool({
  name,
  title: "Organize many messages",
  description:
    "Marks, flags, moves, archives or deletes many messages. Use it for bulk work and flags. With message_ids it acts at once. With query it only previews: check matched and sample, then call with plan_id alone, and again while remaining is above 0. mail_undo takes it back.",
  keywords: [
    "bulk",
    "batch",
    "many",
    "all",
    "flag",
    "unflag",
    "clean up",
    "clear newsletters",
    "create folder",
    "整理",
    "批量",
    "清理",
    "旗标",
    "全部标为已读",
    "新建文件夹",
  ],
  impact: "removes",
  failureCode: "ORGANIZE_FAILED",
  input: Input,
  output: Output,
  examples: [
    { action: "archive", query: "from:news@example.com older_than:30d" },
    { plan_id: "plan_8c21e7b04a9d3f56" },
    { action: "flag", message_ids: [EXAMPLE_ID], flag_color: "red" },
  ],
  run: Effect.fnUntraced(function* (args) {
    const { action, message_ids, query, plan_id } = args;
    const problem = problemWith(args);
    if (problem !== undefined) return yield* new InvalidInput({ message: problem });
    if (action === undefined) return resultOf(yield* applyPlan(plan_id ?? ""), []);

    const target = { mailbox: args.target_mailbox, account: args.target_account, create: args.create_target };
    const request = { tool: name, action, account: args.account, target, color: args.flag_color };
    if (query === undefined) {
      const applied = yield* applyToIds(request, message_ids ?? []);
      const inPlace = applied.inPlace.map((message) => ({
        messageId: messageIdOf(message),
        reason: "It is already there.",
      }));
      const moved = applied.run.done.flatMap((item) => {
        const newId = isRelocation(item.change) ? newIdOf(item) : null;
        return newId === null ? [] : [{ message_id: idOf(item), new_message_id: newId }];
      });
      return { ...resultOf(applied, inPlace), new_ids: moved };
    }
    const previewed = yield* preview(request, query);
    const { planId, matched, sample, previews, coverage } = previewed;
    const note = noteOf(previewed);
    return {
      applied: false,
      plan_id: planId,
      matched,
      sample: sample.map((message, index) => summarize(message, previews[index])),
      changed: 0,
      changed_total: 0,
      remaining: matched,
      ...skippedOf([]),
      operation_id: null,
      coverage,
      ...(note !== "" && { note }),
    };
  }),
});
