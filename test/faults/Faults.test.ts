import { expect, it } from "vitest";
import { temporaryFolder } from "../support/Temporary.ts";
import { runFaults } from "./Faults.ts";

const SEEDS = Array.from({ length: 8 }, (_, seed) => seed);

it("breaks no invariant while scripts fail, the server is killed and the caller retries", async () => {
  expect((await runFaults(temporaryFolder(), "mail", SEEDS)).violations).toEqual([]);
});

it("sends mail twice once the duplicate guard is taken out", async () => {
  const sending = Array.from({ length: 50 }, (_, index) => 2 * index);
  const { violations } = await runFaults(temporaryFolder(), "mail", sending, {
    untilViolation: true,
    tamper: (journal) => journal.exec("DELETE FROM send_keys"),
  });
  expect(violations.map(({ invariant }) => invariant)).toContain("mail was sent twice");
});

it("breaks no invariant while connections to the servers are cut", async () => {
  expect((await runFaults(temporaryFolder(), "server", SEEDS)).violations).toEqual([]);
});

it("sends mail twice through the servers once the duplicate guard is taken out", async () => {
  const sending = Array.from({ length: 20 }, (_, index) => 4 * index);
  const { violations } = await runFaults(temporaryFolder(), "server", sending, {
    untilViolation: true,
    tamper: (journal) => journal.exec("DELETE FROM send_keys"),
  });
  expect(violations.map(({ invariant }) => invariant)).toContain("mail was sent twice");
});
