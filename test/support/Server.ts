/** The built command behind a real MCP client, which validates every result against the tool's schema. */
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { assetPath } from "../../src/platform/Assets.ts";

export { sampleLibrary } from "./SampleLibrary.ts";

/** Settings without their `APPLE_MAIL_MCP_` prefix. */
export type Variables = Readonly<Record<string, string>>;

/** The environment of a server on that library and the simulator. */
export const environmentFor = (library: string, variables: Variables = {}): Record<string, string> => ({
  PATH: process.env["PATH"] ?? "",
  NODE_EXTRA_CA_CERTS: process.env["NODE_EXTRA_CA_CERTS"] ?? "",
  ...Object.fromEntries(
    Object.entries({
      LIBRARY: library,
      STATE_DIR: join(library, "state"),
      OSASCRIPT: assetPath("osascript-sim.js"),
      ...variables,
    }).map(([name, value]) => [`APPLE_MAIL_MCP_${name}`, value]),
  ),
});

export interface Caller {
  /** The result of a call that must succeed. */
  readonly call: (tool: string, args?: object) => Promise<any>;
  /** The error of a call that must fail. */
  readonly fail: (tool: string, args?: object) => Promise<any>;
  /** The id of the newest match. */
  readonly idOf: (query: string, args?: object) => Promise<string>;
}

export const callerOf = (attempt: (tool: string, args: object) => Promise<{ failed: boolean; json: any }>): Caller => {
  const expecting =
    (failure: boolean) =>
    async (tool: string, args: object = {}) => {
      const { failed, json } = await attempt(tool, args);
      expect(failed, `${tool} gave ${JSON.stringify(json).slice(0, 1000)}`).toBe(failure);
      return json;
    };
  const call = expecting(false);
  const idOf = async (query: string, args: object = {}) => {
    const { results } = await call("mail_search_messages", { query, limit: 1, ...args });
    expect(results, query).toHaveLength(1);
    return results[0].message_id;
  };
  return { call, fail: expecting(true), idOf };
};

/** Starts a server that stops with the current test. */
export const startServer = async (library: string, variables: Variables = {}, clientName = "test") => {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [assetPath("cli.js")],
    env: environmentFor(library, variables),
    stderr: "pipe",
  });
  let log = "";
  transport.stderr?.on("data", (chunk) => (log += chunk));
  const client = new Client({ name: clientName, version: "0" });
  onTestFinished(() => client.close());
  await client.connect(transport);
  await client.listTools();
  const caller = callerOf(async (name, args) => {
    const result: any = await client.callTool({ name, arguments: { ...args } });
    const json = JSON.parse(result.content[0].text);
    expect(result.structuredContent).toEqual(result.isError ? undefined : json);
    return { failed: result.isError === true, json };
  });
  return { ...caller, client, pid: transport.pid!, log: () => log };
};
