import { existsSync, readFileSync, statfsSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { resolve } from "node:path";
import { defineConfig } from "vitest/config";

// Vitest prints a failure with Map.groupBy, which Node 20 lacks. Tests run in other processes and do not get it.
Map.groupBy ??= <Key, Item>(items: Iterable<Item>, keyOf: (item: Item, index: number) => Key) => {
  const groups = new Map<Key, Array<Item>>();
  for (const [index, item] of [...items].entries()) {
    const key = keyOf(item, index);
    groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return groups;
};

// The test servers' certificate. Node reads this only at start-up, so it is set for the processes that run the tests.
process.env["NODE_EXTRA_CA_CERTS"] = resolve("test/servers/support/localhost.crt");

const SLOW = "test/**/*.slow.test.ts";

/** Tests write and remove many small files, and run some of them. On Linux that is much faster in memory. */
const scratchFolder = () => {
  const mounts = existsSync("/proc/mounts") ? readFileSync("/proc/mounts", "utf8") : "";
  if (!mounts.includes(" /dev/shm ") || / \/dev\/shm .*noexec/.test(mounts)) return tmpdir();
  const { bavail, bsize } = statfsSync("/dev/shm");
  return bavail * bsize > 2 ** 32 ? "/dev/shm" : tmpdir();
};

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: "quick", include: ["test/**/*.test.ts"], exclude: [SLOW] } },
      { extends: true, test: { name: "slow", include: [SLOW] } },
    ],
    env: { TMPDIR: scratchFolder() },
    // Tests also wait on child processes and the disk.
    maxWorkers: availableParallelism() + 1,
    // Most of a file's cost is its imports.
    isolate: false,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // The default of one second is too short for a TLS handshake on a busy machine.
    expect: { poll: { timeout: 30_000 } },
  },
});
