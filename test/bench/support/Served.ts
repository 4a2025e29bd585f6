/** The built command on a benchmark store, driven as a user's client drives it. */
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListToolsResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { CACHE, type Store } from "./Stores.ts";

const COMMAND = resolve("dist/cli.js");

const environmentFor = ({ library }: Pick<Store, "library">, stateDir: string) => ({
  APPLE_MAIL_MCP_LIBRARY: library,
  APPLE_MAIL_MCP_STATE_DIR: stateDir,
  APPLE_MAIL_MCP_LOG_LEVEL: "WARNING",
});

export const runCommand = (
  store: Pick<Store, "library">,
  stateDir: string,
  given: ReadonlyArray<string>,
  more: Record<string, string> = {},
): string =>
  execFileSync(process.execPath, [COMMAND, ...given], {
    env: { ...environmentFor(store, stateDir), ...more },
    encoding: "utf8",
    stdio: "pipe",
  });

export const serve = async (store: Pick<Store, "library">, stateDir: string, more: Record<string, string> = {}) => {
  const env = { ...environmentFor(store, stateDir), ...more };
  const transport = new StdioClientTransport({ command: process.execPath, args: [COMMAND], env });
  const client = new Client({ name: "bench", version: "0" });
  await client.connect(transport);
  const call = async (name: string, given: Record<string, unknown> = {}): Promise<any> => {
    const result = await client.callTool({ name, arguments: given });
    if (result.isError) throw new Error(`${name} ${JSON.stringify(given)}: ${JSON.stringify(result.content)}`);
    return result.structuredContent;
  };
  return {
    pid: transport.pid!,
    call,
    ping: () => client.ping(),
    /** From then on, the client checks every result against its tool's schema. */
    listTools: () => client.listTools(),
    /** Without the client's own time to compile those schemas. */
    listToolsUnchecked: () => client.request({ method: "tools/list" }, ListToolsResultSchema),
    close: () => client.close(),
  };
};

export type Served = Awaited<ReturnType<typeof serve>>;

/** Removed when the benchmark ends. */
export const newStateDir = (): string => {
  const folder = mkdtempSync(join(CACHE, "state-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
};

export const bytesUnder = (folder: string): number =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).reduce(
    (sum, path) => sum + statSync(join(folder, path)).size,
    0,
  );
