import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { once } from "node:events";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { assetPath } from "../../src/platform/Assets.ts";
import { deliveries } from "../../src/simulator/Records.ts";
import { environmentFor, sampleLibrary, startServer } from "../support/Server.ts";
import { line, spawnServer } from "./Spawned.ts";

const answersTo = async (lines: ReadonlyArray<unknown>, protocolVersion?: string) => {
  const server = spawnServer(sampleLibrary(), protocolVersion);
  server.stdin.end(lines.map((value) => `${JSON.stringify(value)}\r\n\n`).join(""));
  const stdout = (await server.stdout.toArray()).join("").trim();
  return stdout
    .split("\n")
    .map((text) => JSON.parse(text))
    .filter(({ id }) => id !== 1);
};

const request = (id: number, method: string, params?: unknown) => ({ jsonrpc: "2.0", id, method, params });

describe("stdio", () => {
  it("answers each malformed request with the code that JSON-RPC has for it", async () => {
    const answers = await answersTo([
      request(2, "tools/call", { name: 5 }),
      request(3, "tools/call", { name: "mail_health", arguments: [] }),
      request(4, "resources/read"),
      request(5, "tools/list", "all"),
      { id: 6, method: "ping" },
      request(7, "no/such/method"),
      [request(8, "ping")],
      { jsonrpc: "2.0", method: "notifications/initialized", params: 5 },
    ]);
    expect(answers.map(({ id, error }) => `${id} ${error.code}`).toSorted()).toEqual([
      ...[2, 3, 4, 5].map((id) => `${id} -32602`),
      "6 -32600",
      "7 -32601",
      "null -32600",
    ]);
  });

  it("answers a batch as one, under the revision that has batches", async () => {
    const batch = [
      request(2, "ping"),
      5,
      { jsonrpc: "2.0", method: "notifications/initialized" },
      request(3, "prompts/list"),
    ];
    const answers = await answersTo([batch], "2025-03-26");
    expect(answers.map((answer) => answer.map(({ id }: any) => id))).toEqual([[null, 2, 3]]);
  });

  it("carries only protocol, survives bad and oversized lines, and exits when stdin closes", async () => {
    const server = spawnServer(sampleLibrary());
    let stdout = "";
    server.stdout.on("data", (chunk) => (stdout += chunk));
    const huge = { name: "mail_compose_draft", arguments: { id: 99, body: "x".repeat(12 * 2 ** 20) } };
    server.stdin.write("not json\n");
    server.stdin.write(line(2, "tools/call", huge));
    server.stdin.write(`${JSON.stringify({ method: "tools/call", params: huge, jsonrpc: "2.0", id: 3 })}\n`);
    server.stdin.end(line(4, "tools/call", { name: "mail_list_prompts" }));
    expect(await once(server, "close")).toEqual([0, null]);
    const answers = stdout
      .trim()
      .split("\n")
      .map((text) => JSON.parse(text));
    expect(answers.toSorted((a, b) => a.id - b.id)).toMatchObject([
      { id: null, error: { code: -32700 } },
      { id: 1, result: { instructions: expect.stringContaining("mail_health") } },
      { id: 2, error: { message: expect.stringContaining("4 MB") } },
      { id: 3, error: { message: expect.stringContaining("4 MB") } },
      { id: 4, result: { structuredContent: { count: 2 } } },
    ]);
  });

  it("expects a reworded retry of a send whose answer crossed its cancellation", async () => {
    const library = sampleLibrary();
    const { client, fail } = await startServer(library, { SAFETY_PROFILE: "full_access" });
    const message = { to: "a@example.com", subject: "Once" };
    const sending = vi.spyOn(client.transport!, "send");
    await client.callTool({ name: "mail_send_message", arguments: { ...message, body: "Hello" } });
    await client.notification({
      method: "notifications/cancelled",
      params: { requestId: (sending.mock.calls[0]![0] as any).id },
    });
    expect((await fail("mail_send_message", { ...message, body: "Hi" })).error_code).toBe("DUPLICATE_SEND");
    expect(deliveries(library)).toHaveLength(1);
  });

  it("serves the SDK's version 2 client, which probes for a newer protocol first", async () => {
    const client = new Client({ name: "test", version: "0" }, { versionNegotiation: { mode: "auto" } });
    onTestFinished(() => client.close());
    await client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [assetPath("cli.js")],
        env: environmentFor(sampleLibrary()),
      }),
    );
    expect((await client.listTools()).tools).toHaveLength(27);
    expect(
      (await client.callTool({ name: "mail_search_messages", arguments: { query: "bakery" } })).structuredContent,
    ).toMatchObject({ count: 1 });
    expect((await client.callTool({ name: "mail_nothing" })).isError).toBe(true);
  });
});
