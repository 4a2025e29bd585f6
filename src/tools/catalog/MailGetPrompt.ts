/** `mail_get_prompt` */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { InvalidInput } from "../../domain/Errors.ts";
import * as Arguments from "../support/Arguments.ts";
import { renderPrompt } from "../support/Prompts.ts";
import { defineTool } from "../support/Tool.ts";

const parseArguments = Schema.decodeUnknownEffect(Schema.fromJsonString(Schema.Record(Schema.String, Schema.Unknown)));

export const mailGetPrompt = defineTool({
  name: "mail_get_prompt",
  title: "Get a prompt",
  description: "Gives the text of one prompt from mail_list_prompts. Use in a client that has no prompt support.",
  keywords: ["template", "workflow", "render", "提示词", "模板"],
  impact: "reads",
  input: Schema.Struct({
    name: Schema.String,
    arguments_json: Schema.optionalKey(
      Arguments.text("A JSON object of arguments").annotate({ contentMediaType: "application/json" }),
    ),
  }),
  output: Schema.Struct({
    ok: Schema.Boolean,
    name: Schema.String,
    messages: Schema.Array(
      Schema.Struct({ role: Schema.String, content: Schema.Struct({ type: Schema.String, text: Schema.String }) }),
    ),
    message_count: Schema.Int,
  }),
  examples: [{ name: "mail_inbox_triage", arguments_json: '{"account": "Work"}' }],
  run: Effect.fnUntraced(function* ({ name, arguments_json = "{}" }) {
    const args = yield* Effect.mapError(
      parseArguments(arguments_json),
      () => new InvalidInput({ message: 'arguments_json must be a JSON object, such as {"topic": "invoices"}.' }),
    );
    const { messages } = yield* renderPrompt(name, args);
    return { ok: true, name, messages, message_count: messages.length };
  }),
});
