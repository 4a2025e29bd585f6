import * as Effect from "effect/Effect";
import * as TestClock from "effect/testing/TestClock";
import { expect, it } from "vitest";
import { office } from "./Office.ts";

it("clears 2,000 newsletters in at most 40 scripts, answering within 45 s each time at Mail's own speed", async () => {
  const mail = office();
  mail.library.transaction(() => {
    for (let n = 0; n < 2_000; n++) mail.add({ from: "news@list.example", subject: `Issue ${n}`, storage: "absent" });
  });
  mail.add();
  // The simulator's time is its own, so the server is told how long each batch would have taken.
  let counted = 0;
  const catchUp = Effect.suspend(() => {
    for (const { simulatedMs } of mail.scripts().slice(counted))
      [mail.time.now, counted] = [mail.time.now + simulatedMs, counted + 1];
    return TestClock.setTime(mail.time.now);
  });
  const server = mail.server({
    bridge: (real) => ({ change: (...args) => Effect.tap(real.change(...args), catchUp) }),
  });
  const { plan_id } = await server.call("mail_organize", { action: "archive", query: "from:news@list.example" });
  const progress: Array<number> = [];
  for (let remaining = 2_000; remaining > 0;) {
    const startedAt = mail.time.now;
    const applied = await server.call("mail_organize", { plan_id }, { onProgress: (done) => progress.push(done) });
    expect(mail.time.now - startedAt).toBeLessThanOrEqual(45_000);
    expect(applied.changed).toBeGreaterThan(0);
    expect(applied.remaining).toBe(remaining - applied.changed);
    remaining = applied.remaining;
  }
  expect([progress.at(-1), mail.subjectsIn("INBOX"), mail.subjectsIn("Archive").length]).toEqual([
    2_000,
    ["Budget"],
    2_000,
  ]);
  const scripts = mail.scripts();
  expect(scripts.length).toBeLessThanOrEqual(40);
  expect(Math.max(...scripts.map(({ simulatedMs }) => simulatedMs))).toBeLessThan(45_000);
  expect(scripts.flatMap(({ events }) => events).filter((event) => event.startsWith("move "))).toHaveLength(2_000);
});
