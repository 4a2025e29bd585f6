/** The indexer in a process of its own, where it can be killed and can run out of room. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { expect, it, onTestFinished, vi } from "vitest";
import { assetPath } from "../../src/platform/Assets.ts";
import { addMany, inIndex, setUp } from "./Harness.ts";

const MESSAGES = 1_200;

it("survives a full disk, an exit and a kill, and goes on from the last whole batch", async () => {
  const { library, settings, indexFile, server } = setUp();
  addMany(library, MESSAGES);
  const env = { APPLE_MAIL_MCP_LIBRARY: settings.library, APPLE_MAIL_MCP_STATE_DIR: settings.stateDir };
  const command = [process.execPath, assetPath("cli.js")];

  // A limit on the size of files fails a write as a full disk does.
  const full = spawnSync("/bin/sh", ["-c", 'ulimit -f 80; exec "$@"', "sh", ...command, "index"], {
    env,
    encoding: "utf8",
  });
  expect([full.status, full.stderr]).toEqual([1, expect.stringContaining("cannot be written")]);

  const indexed = () => Number(inIndex(indexFile, "SELECT count(*) FROM documents")[0]);
  const serveUntilMoreThan = async (count: number) => {
    const child = spawn(command[0]!, command.slice(1), { env });
    onTestFinished(() => void child.kill("SIGKILL"));
    await vi.waitFor(() => expect(indexed()).toBeGreaterThan(count), { timeout: 30_000, interval: 10 });
    return child;
  };
  const leaving = await serveUntilMoreThan(0);
  leaving.stdin.end();
  expect(await once(leaving, "exit")).toEqual([0, null]);

  const killed = await serveUntilMoreThan(Math.min(indexed(), MESSAGES - 1));
  killed.kill("SIGKILL");
  await once(killed, "exit");

  const next = server();
  expect(await next.build()).toEqual({ state: "ready", indexed: MESSAGES, total: MESSAGES, detail: null });
  expect(inIndex(indexFile, "SELECT max(serial) FROM documents")).toEqual([MESSAGES]);
  expect((await next.page("figures", { countAll: true })).total).toBe(MESSAGES);
  expect(await next.subjects("w1 OR w1100")).toEqual(["s1100", "s1"]);
});
