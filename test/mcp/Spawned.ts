/** The built command on each transport, spoken to without an MCP client. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { onTestFinished, vi } from "vitest";
import { assetPath } from "../../src/platform/Assets.ts";
import { environmentFor, type Variables } from "../support/Server.ts";

export const line = (id: number, method: string, params: object) =>
  `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`;

export const spawnServer = (library: string, protocolVersion = "2025-06-18") => {
  const server = spawn(process.execPath, [assetPath("cli.js")], {
    // Debug lines and the warning about a bad setting must both stay off stdout.
    env: environmentFor(library, { LOG_LEVEL: "debug", PORT: "x" }),
  });
  onTestFinished(() => void server.kill("SIGKILL"));
  server.stdin.write(
    line(1, "initialize", {
      protocolVersion,
      capabilities: {},
      clientInfo: { name: "test", version: "0" },
    }),
  );
  return server;
};

export const INITIALIZE = JSON.stringify({
  jsonrpc: "2.0",
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "0" } },
});

export const launch = (library: string, variables: Variables = {}) => {
  const env = environmentFor(library, { TRANSPORT: "streamable-http", PORT: "0", ...variables });
  const server = spawn(process.execPath, [assetPath("cli.js")], { env, stdio: ["ignore", "ignore", "pipe"] });
  onTestFinished(() => void server.kill("SIGKILL"));
  let log = "";
  server.stderr.on("data", (chunk) => (log += chunk));
  const url = () => vi.waitFor(() => /http:\S+\/mcp/.exec(log)![0], { timeout: 30_000 });
  return { server, url, closed: once(server, "close"), log: () => log };
};

export const post = (url: string, body: string, headers: Record<string, string> = {}) =>
  new Promise<{ status: number | undefined; session: string; ended: Promise<unknown>; hangUp: () => void }>(
    (resolve, reject) => {
      const all = { "content-type": "application/json", accept: "application/json, text/event-stream", ...headers };
      const sent = request(url, { method: "POST", headers: all, agent: false }, (response) => {
        response.resume().on("error", () => {});
        resolve({
          status: response.statusCode,
          session: String(response.headers["mcp-session-id"]),
          ended: new Promise((end) => response.on("end", end)),
          hangUp: () => sent.destroy(),
        });
      });
      sent.on("error", reject).end(body);
    },
  );
