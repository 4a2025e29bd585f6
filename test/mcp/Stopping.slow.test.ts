/** What stops a call whose script hangs. */
import { once } from "node:events";
import { describe, expect, it, vi } from "vitest";
import { runs } from "../../src/simulator/Records.ts";
import { deliver } from "../support/Mailboxes.ts";
import { sampleLibrary, startServer } from "../support/Server.ts";
import { INITIALIZE, launch, line, post, spawnServer } from "./Spawned.ts";

const CANCEL = JSON.stringify({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 2 } });

const hangingMove = () => {
  const library = sampleLibrary({ switches: { faults: [{ on: "move", kind: "hang-before" }] } });
  const { id } = deliver(library, { account: "Work", subject: "Stuck" });
  return {
    library,
    params: { name: "mail_move_message", arguments: { message_id: `Work|INBOX|${id}`, target_mailbox: "archive" } },
  };
};

/** Its process id, once it hangs. */
const scriptThatHangs = (library: string): Promise<number> =>
  vi.waitFor(
    () => {
      const hung = runs(library).find(({ outcome }) => outcome === "hung");
      expect(hung).toBeDefined();
      return hung!.pid;
    },
    { timeout: 30_000 },
  );

const isAlive = (pid: number): boolean => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};

describe("stdio", () => {
  it.each(["stdin", "SIGTERM", "SIGHUP"] as const)("leaves no script behind after %s ends it", async (ending) => {
    const { library, params } = hangingMove();
    const server = spawnServer(library);
    server.stdin.write(line(2, "tools/call", params));
    const pid = await scriptThatHangs(library);
    if (ending === "stdin") server.stdin.end();
    else server.kill(ending);
    await once(server, "exit");
    expect(isAlive(pid)).toBe(false);
  });

  it("kills the script of a cancelled call, answers reads meanwhile, and lives on", async () => {
    const { library, params } = hangingMove();
    const { client, call, idOf } = await startServer(library);
    const cancel = new AbortController();
    const moving = client.callTool(params, undefined, { signal: cancel.signal });
    const pid = await scriptThatHangs(library);
    const message_id = await idOf("bakery");
    cancel.abort();
    await expect(moving).rejects.toThrow(/abort/i);
    await call("mail_mark_message", { message_id, is_read: true });
    expect(isAlive(pid)).toBe(false);
  });
});

describe("Streamable HTTP", () => {
  it.each(["the response closes", "the call is cancelled", "it shuts down"])(
    "kills a running script when %s",
    async (ending) => {
      const { library, params } = hangingMove();
      const { server, url, closed } = launch(library);
      const { session } = await post(await url(), INITIALIZE);
      const call = JSON.stringify({ jsonrpc: "2.0", id: 2, method: "tools/call", params });
      const { hangUp, ended } = await post(await url(), call, { "mcp-session-id": session });
      const pid = await scriptThatHangs(library);
      if (ending === "the response closes") hangUp();
      else if (ending === "it shuts down") server.kill("SIGTERM");
      else await post(await url(), CANCEL, { "mcp-session-id": session }).then(() => ended);
      if (server.killed) await closed;
      await vi.waitFor(() => expect(isAlive(pid)).toBe(false), { timeout: 10_000 });
    },
  );
});
