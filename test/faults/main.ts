/** `npm run faults -- <runs> [first seed] [mail or server]`, shared out among the cores. */
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { ROUTES, runFaults } from "./Faults.ts";

const tally = (items: ReadonlyArray<string>) => {
  const counts: Record<string, number> = {};
  for (const item of items.toSorted()) counts[item] = (counts[item] ?? 0) + 1;
  return counts;
};

/** Gives the number of violations. */
const runRoute = async (route: string, runs: number, first: number) => {
  const before = process.cpuUsage();
  // Servers die here, not the machine, so flushing to a real disk would only cost time.
  const scratch = mkdtempSync(join(existsSync("/dev/shm") ? "/dev/shm" : tmpdir(), "mail-faults-"));
  const seeds = Array.from({ length: runs }, (_, index) => first + index);
  const share = Math.ceil(runs / availableParallelism());
  const reports = await Promise.all(
    Array.from({ length: Math.ceil(runs / share) }, async (_, index): ReturnType<typeof runFaults> => {
      const workerData = [join(scratch, String(index)), route, seeds.slice(index * share, (index + 1) * share)];
      return (await once(new Worker(new URL(import.meta.url), { workerData }), "message"))[0];
    }),
  ).finally(() => rmSync(scratch, { recursive: true }));

  const violations = reports.flatMap((report) => report.violations);
  for (const { seed, invariant, story } of violations)
    console.log([`Seed ${seed}: ${invariant}`, ...story].join("\n  "));
  console.log("Calls by outcome:", tally(reports.flatMap(({ outcomes }) => outcomes)));
  if (route === "server") console.log("Cuts:", tally(reports.flatMap(({ cuts }) => cuts)));
  const { user, system } = process.cpuUsage(before);
  const seconds = Math.round((user + system) / 1e6);
  console.log(`The ${route} route: ${runs} runs, ${violations.length} violations, ${seconds} s of CPU time`);
  return violations.length;
};

const main = async () => {
  const [runs = 300, first = 0] = process.argv.slice(2, 4).map(Number);
  const routes = ROUTES.filter((route) => route === (process.argv[4] ?? route));
  if (!Number.isInteger(runs) || runs < 1 || !Number.isInteger(first) || routes.length === 0) {
    console.error("Usage: npm run faults -- <runs> [first seed] [mail or server]");
    return 2;
  }
  let violations = 0;
  for (const route of routes) violations += await runRoute(route, runs, first);
  return violations === 0 ? 0 : 1;
};

if (isMainThread) process.exitCode = await main();
else parentPort?.postMessage(await runFaults(workerData[0], workerData[1], workerData[2]));
