/** `search_tools` */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { Limits } from "../../domain/Limits.ts";
import { SERVER_NAME } from "../../domain/Product.ts";
import * as Arguments from "../support/Arguments.ts";
import { CatalogEntry, Details, entryOf, exampleCallsOf, rankTools } from "../support/Discovery.ts";
import { Strings } from "../support/Summary.ts";
import { defineTool, type ToolInfo } from "../support/Tool.ts";

export const searchToolsIn = (catalog: () => ReadonlyArray<ToolInfo>) =>
  defineTool({
    name: "search_tools",
    title: "Find a tool",
    description:
      "Finds this server's tools by intent, in English or Chinese. Use when context is tight, then get_tool_info.",
    keywords: ["discover", "catalog", "工具"],
    impact: "reads",
    input: Schema.Struct({
      query: Schema.String.check(Schema.isMaxLength(Limits.queryCharacters)),
      limit: Arguments.limit(10),
      domain_tags: Schema.optionalKey(Strings),
      mode: Arguments.withDefault(Schema.Literals(["compact", "detail", "full"]), "compact"),
    }),
    output: Schema.Struct({
      ok: Schema.Boolean,
      server: Schema.String,
      domain: Schema.String,
      query: Schema.String,
      count: Schema.Int,
      results: Schema.Array(Schema.Struct({ ...CatalogEntry.fields, score: Schema.Finite, ...Details })),
    }),
    examples: [{ query: "archive a conversation" }, { query: "回复邮件", mode: "full" }],
    run: ({ query, limit, domain_tags = [], mode }) =>
      Effect.sync(() => {
        const tags = domain_tags.map((tag) => tag.trim().toLowerCase());
        const results = rankTools(catalog(), query)
          .map(({ tool, score }) => ({
            ...entryOf(tool),
            score,
            ...(mode !== "compact" && { aliases: tool.keywords }),
            ...(mode === "full" && { input_schema: tool.inputSchema(), example_calls: exampleCallsOf(tool) }),
          }))
          .filter((entry) => tags.length === 0 || entry.tags.some((tag) => tags.includes(tag)))
          .slice(0, limit);
        return { ok: true, server: SERVER_NAME, domain: "mail", query, count: results.length, results };
      }),
  });
