/** The catalog as an `effect/ai` toolkit. */
import * as Tool from "effect/ai/Tool";
import * as Toolkit from "effect/ai/Toolkit";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { answer } from "./mcp/Answer.ts";
import { ErrorResult } from "./mcp/ErrorResult.ts";
import { catalog, type MailServices } from "./tools/Catalog.ts";
import { splitPicture } from "./tools/support/Picture.ts";
import type { ToolInfo } from "./tools/support/Tool.ts";

// Parameters are JSON Schema, so that the tool's own lenient decoding sees them just as the model wrote them.
const describe = (tool: ToolInfo) => {
  const hints = tool.annotations;
  return Tool.dynamic(tool.name, {
    description: tool.description,
    parameters: tool.inputSchema(),
    success: Schema.Record(Schema.String, Schema.Unknown),
    failure: ErrorResult,
    failureMode: "return",
  })
    .annotate(Tool.Title, hints.title)
    .annotate(Tool.Readonly, hints.readOnlyHint)
    .annotate(Tool.Destructive, hints.destructiveHint)
    .annotate(Tool.Idempotent, hints.idempotentHint)
    .annotate(Tool.OpenWorld, hints.openWorldHint)
    .annotate(Tool.Strict, false);
};

/** Errors go back to the model, as they do over MCP. A picture does not, since a tool result here is only JSON. */
export const MailToolkit = Toolkit.make(...catalog.map(describe));

/** The toolkit's handlers, over one instance. */
export const MailToolkitLayer = MailToolkit.toLayer(
  Effect.map(Effect.context<MailServices>(), (services) =>
    Object.fromEntries(
      catalog.map(({ name }) => [
        name,
        (args: unknown) =>
          answer(name, args).pipe(
            Effect.flatMap(Effect.fromResult),
            Effect.map((result) => splitPicture(result).fields),
            Effect.provideContext(services),
          ),
      ]),
    ),
  ),
);
