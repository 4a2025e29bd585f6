/** notmuch over the same messages. Its build is slow, so it is done once and its time is kept beside it. */
import { execFileSync, fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Store, warmUp } from "./Stores.ts";

export const notmuchOn = async ({ folder, plain, count }: Store) => {
  if (spawnSync("notmuch", ["--version"]).status !== 0) throw new Error("The benchmark needs notmuch on the PATH.");
  const [config, record] = [join(folder, "notmuch.config"), join(folder, "notmuch.millis")];
  writeFileSync(config, `[database]\npath=${plain}\n`);
  // Without this, Xapian takes a whole Chinese sentence for one word.
  const env = { ...process.env, NOTMUCH_CONFIG: config, XAPIAN_CJK_NGRAM: "1" };
  if (!existsSync(record)) {
    console.error("Building notmuch's index");
    rmSync(join(plain, ".notmuch"), { recursive: true, force: true });
    warmUp(plain);
    // Processor time, which a busy machine does not stretch. notmuch uses one thread, so this is never unkind to it.
    const spent = execFileSync("sh", ["-c", "notmuch new --quiet 2>/dev/null && times"], { env, encoding: "utf8" });
    const seconds = [...spent.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
      (sum, [, m, s]) => sum + 60 * Number(m) + Number(s),
      0,
    );
    writeFileSync(record, String(1000 * seconds));
  }
  const stopwatch = fork("test/bench/support/Stopwatch.mjs", { env });
  const timeOf = async (given: ReadonlyArray<string>, isRight: (lines: ReadonlyArray<string>) => boolean) => {
    stopwatch.send({ program: "notmuch", given });
    const [{ output, millis }] = await once(stopwatch, "message");
    if (!isRight(output.trim().split("\n"))) throw new Error(`notmuch ${given.join(" ")} found too little.`);
    return Number(millis);
  };
  return {
    perSecond: (count * 1000) / Number(readFileSync(record, "utf8")),
    search: (query: string) => timeOf(["search", "--limit=10", query], (lines) => lines.length === 10),
    count: (query: string) => timeOf(["count", query], ([total]) => Number(total) > 0),
    close: () => stopwatch.disconnect(),
  };
};
