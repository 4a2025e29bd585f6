/** `get_tool_info` */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import * as Arguments from "../support/Arguments.ts";
import { CatalogEntry, Details, entryOf, exampleCallsOf, findTool } from "../support/Discovery.ts";
import { defineTool, type ToolInfo } from "../support/Tool.ts";

export const getToolInfoIn = (catalog: () => ReadonlyArray<ToolInfo>) =>
  defineTool({
    name: "get_tool_info",
    title: "Describe a tool",
    description: "Gives one tool's schemas and example calls. Use after search_tools.",
    keywords: ["schema", "arguments", "help", "examples", "参数", "用法", "工具"],
    impact: "reads",
    input: Schema.Struct({
      name: Schema.String,
      include_schema: Arguments.flag(true),
      include_examples: Arguments.flag(true),
    }),
    output: Schema.Struct({ ok: Schema.Boolean, ...CatalogEntry.fields, ...Details }),
    examples: [{ name: "mail_organize" }],
    run: ({ name, include_schema, include_examples }) =>
      Effect.map(findTool(catalog(), name), (tool) => ({
        ok: true,
        ...entryOf(tool),
        aliases: tool.keywords,
        ...(include_schema && { input_schema: tool.inputSchema(), output_schema: tool.outputSchema() }),
        ...(include_examples && { example_calls: exampleCallsOf(tool) }),
      })),
  });
