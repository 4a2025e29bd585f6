/** `mail_list_prompts` */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { NoArguments } from "../support/Arguments.ts";
import { prompts } from "../support/Prompts.ts";
import { defineTool } from "../support/Tool.ts";

export const mailListPrompts = defineTool({
  name: "mail_list_prompts",
  title: "List prompts",
  description: "Lists the ready-made mail prompts. Use in a client that has no prompt support.",
  keywords: ["templates", "workflows", "提示词", "模板"],
  impact: "reads",
  input: NoArguments,
  output: Schema.Struct({
    ok: Schema.Boolean,
    prompts: Schema.Array(Schema.Struct({ name: Schema.String, title: Schema.String, description: Schema.String })),
    count: Schema.Int,
  }),
  examples: [{}],
  run: () =>
    Effect.succeed({
      ok: true,
      prompts: prompts.map(({ name, title, description }) => ({ name, title, description })),
      count: prompts.length,
    }),
});
