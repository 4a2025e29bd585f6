import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { it as effectIt } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as TestClock from "effect/testing/TestClock";
import { describe, expect, it, onTestFinished } from "vitest";
import { listenHttp } from "../../src/mcp/Http.ts";
import { instanceLayer } from "../support/Instance.ts";
import { sampleLibrary } from "../support/Server.ts";
import { temporaryFolder } from "../support/Temporary.ts";
import { INITIALIZE, launch, post } from "./Spawned.ts";

const PING = JSON.stringify({ jsonrpc: "2.0", id: 2, method: "ping" });

describe("Streamable HTTP", () => {
  it("serves a client with the token, and refuses the rest by status", async () => {
    const { url: listening, log } = launch(sampleLibrary(), { HTTP_TOKEN: "s3cret" });
    const url = await listening();
    const authorization = "Bearer s3cret";
    const client = new Client({ name: "test", version: "0" });
    onTestFinished(() => client.close());
    await client.connect(
      new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { authorization } } }) as any,
    );
    await client.listTools();
    expect((await client.callTool({ name: "mail_health" })).structuredContent).toMatchObject({
      transport: "streamable-http",
    });

    const status = async (body: string, headers: Record<string, string>) => (await post(url, body, headers)).status;
    expect({
      noToken: await status(INITIALIZE, {}),
      wrongToken: await status(INITIALIZE, { authorization: "Bearer s3cre" }),
      host: await status(INITIALIZE, { authorization, host: "rebound.example" }),
      origin: await status(INITIALIZE, { authorization, origin: "https://localhost.example" }),
      opaqueOrigin: await status(INITIALIZE, { authorization, origin: "null" }),
      localOrigin: await status(INITIALIZE, { authorization, origin: "http://localhost:6274" }),
      json: await status("{", { authorization }),
      size: await status(" ".repeat(5 * 2 ** 20), { authorization, connection: "keep-alive" }),
      streamedSize: await status(" ".repeat(5 * 2 ** 20), {
        authorization,
        connection: "keep-alive",
        "transfer-encoding": "chunked",
      }),
      session: await status(PING, { authorization, "mcp-session-id": "unknown" }),
    }).toEqual({
      noToken: 401,
      wrongToken: 401,
      host: 403,
      origin: 403,
      opaqueOrigin: 403,
      localOrigin: 200,
      json: 400,
      size: 413,
      streamedSize: 413,
      session: 404,
    });
    expect(log()).not.toMatch(/s3cret|any local program/);
  });

  it("warns without a token, and stops with the cause on a taken port or an open host", async () => {
    const library = sampleLibrary();
    const first = launch(library);
    const { port } = new URL(await first.url());
    expect(first.log()).toContain("any local program can reach the mail");
    const [taken, open] = [launch(library, { PORT: port }), launch(library, { HOST: "0.0.0.0" })];
    expect([await taken.closed, await open.closed]).toEqual([
      [1, null],
      [1, null],
    ]);
    expect(taken.log()).toContain(`Port ${port} on 127.0.0.1 is already in use`);
    expect(open.log()).toContain("APPLE_MAIL_MCP_HTTP_TOKEN");
  });

  effectIt.effect("forgets a session after half an hour without a request", () =>
    Effect.gen(function* () {
      const url = yield* listenHttp({ host: "127.0.0.1", port: 0, token: undefined });
      const { session } = yield* Effect.promise(() => post(url, INITIALIZE));
      const pingAfter = (minutes: number) =>
        Effect.andThen(
          TestClock.adjust(minutes * 60_000),
          Effect.promise(() => post(url, PING, { "mcp-session-id": session })),
        );
      expect((yield* pingAfter(29)).status).toBe(200);
      expect((yield* pingAfter(90)).status).toBe(404);
    }).pipe(Effect.scoped, Effect.provide(instanceLayer(temporaryFolder()))),
  );
});
