/** What a server that runs for days keeps in memory about its sends. */
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import * as Layer from "effect/Layer";
import * as ManagedRuntime from "effect/ManagedRuntime";
import * as Scope from "effect/Scope";
import * as TestClock from "effect/testing/TestClock";
import { expect, it, onTestFinished, vi } from "vitest";
import { Journal, transact } from "../../src/journal/Journal.ts";
import { listenHttp } from "../../src/mcp/Http.ts";
import { office } from "../operations/Office.ts";
import { instanceLayer } from "../support/Instance.ts";

it("keeps a send in memory for the day in which the guard needs it, and no longer", async () => {
  const instance = instanceLayer(office().folder, { safetyProfile: "full_access", index: false });
  const runtime = ManagedRuntime.make(Layer.provideMerge(instance, TestClock.layer()));
  onTestFinished(() => runtime.dispose());
  await runtime.runPromise(TestClock.setTime(Date.now()));
  const listening = listenHttp({ host: "127.0.0.1", port: 0, token: undefined });
  const url = new URL(await runtime.runPromise(Scope.provide(listening, runtime.scope)));
  const transport = new StreamableHTTPClientTransport(url);
  const client = new Client({ name: "test", version: "0" });
  onTestFinished(() => client.close());
  await client.connect(transport as any);

  const requests = vi.spyOn(transport, "send");
  const send = async (subject: string, body = "First words.") => {
    const args = { to: "ana@client.example", subject, body };
    const { content }: any = await client.callTool({ name: "mail_send_message", arguments: args });
    return { ...JSON.parse(content[0].text), requestId: (requests.mock.lastCall![0] as any).id };
  };
  const passHours = async (hours: number) => {
    // A session ends after half an hour without a request.
    for (let step = 0; step < 3 * hours; step++) {
      await runtime.runPromise(TestClock.adjust("20 minutes"));
      await client.ping();
    }
  };

  const old = await send("Old");
  await passHours(2);
  const recent = await send("Recent");
  await passHours(23);
  const latest = await send("Latest");
  for (const { requestId } of [old, recent]) {
    await client.notification({ method: "notifications/cancelled", params: { requestId } });
  }
  expect((await send("Recent", "Other words.")).error_code).toBe("DUPLICATE_SEND");

  // That a send is forgotten shows in no answer.
  const unanswered = transact((database) => database.prepare("SELECT operation FROM sends WHERE NOT answered").all());
  expect(await runtime.runPromise(unanswered)).toEqual([{ operation: recent.operation_id }]);
  const { sendsBegun } = await runtime.runPromise(Journal);
  expect([...sendsBegun.keys()]).toEqual([recent.operation_id, latest.operation_id]);
});
