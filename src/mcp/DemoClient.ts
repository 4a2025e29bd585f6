/** An MCP client on a `--demo` server of its own, over stdio. */
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { VERSION } from "../domain/Product.ts";
import { assetPath } from "../platform/Assets.ts";

const JsonText = Schema.Struct({ text: Schema.fromJsonString(Schema.Unknown) });
const decodeContent = Schema.decodeUnknownEffect(Schema.Tuple([JsonText]));

/** Gives a function that calls a tool and returns its JSON, be it a result or an error. */
export const connectToDemo = Effect.gen(function* () {
  const client = yield* Effect.acquireRelease(
    Effect.sync(() => new Client({ name: "apple-mail-mcp demo", version: VERSION })),
    (opened) => Effect.promise(() => opened.close()),
  );
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [assetPath("cli.js"), "--demo"],
    env: { APPLE_MAIL_MCP_LOG_LEVEL: "error", APPLE_MAIL_MCP_SAFETY_PROFILE: "full_access" },
  });
  yield* Effect.tryPromise(() => client.connect(transport));
  // Listing the tools makes the client validate each result against its schema.
  yield* Effect.tryPromise(() => client.listTools());
  return Effect.fnUntraced(function* (name: string, args: Record<string, unknown>) {
    const { content } = yield* Effect.tryPromise(() => client.callTool({ name, arguments: args }));
    return (yield* decodeContent(content))[0].text;
  });
});
