/**
 * The MCP server for one client, on any transport. It can greet the client and list the tools, which is all that a
 * client waits for at start-up, without Effect being loaded. `Requests` adds the rest.
 */
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  ClientRequestSchema,
  ErrorCode,
  type JSONRPCMessage,
  ListToolsRequestSchema,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import { readFileSync } from "node:fs";
import { SERVER_NAME, VERSION } from "../domain/Product.ts";
import { assetPath } from "../platform/Assets.ts";
import { INSTRUCTIONS } from "./Instructions.ts";

/** The build writes this file from the catalog. */
const listedTools = (): Array<Tool> => {
  const parse: (json: string) => Array<Tool> = JSON.parse;
  return parse(readFileSync(assetPath("tools.json"), "utf8"));
};

/** The SDK would answer such a request with an internal error. */
const refusalOfParams = (message: JSONRPCMessage): JSONRPCMessage | undefined => {
  if (!("method" in message && "id" in message)) return undefined;
  const schema = ClientRequestSchema.options.find(({ shape }) => shape.method.value === message.method);
  const problems = schema?.safeParse(message).error?.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`);
  return (
    problems && {
      jsonrpc: "2.0",
      id: message.id,
      error: { code: ErrorCode.InvalidParams, message: problems.join("; ") },
    }
  );
};

export class MailServer extends Server {
  /** Hears every cancellation. The SDK drops one that comes after the answer has been written. */
  onCancelled: ((requestId: unknown) => void) | undefined;

  constructor() {
    super(
      { name: SERVER_NAME, version: VERSION },
      { capabilities: { tools: {}, prompts: {}, resources: { listChanged: true } }, instructions: INSTRUCTIONS },
    );
    this.setRequestHandler(ListToolsRequestSchema, () => ({ tools: listedTools() }));
  }

  override async connect(transport: Transport): Promise<void> {
    await super.connect(transport);
    const deliver = transport.onmessage;
    transport.onmessage = (message, extra) => {
      if ("method" in message && message.method === "notifications/cancelled") {
        this.onCancelled?.(message.params?.["requestId"]);
      }
      const refusal = refusalOfParams(message);
      if (refusal === undefined) deliver?.(message, extra);
      else transport.send(refusal).catch((cause: Error) => this.onerror?.(cause));
    };
  }
}
