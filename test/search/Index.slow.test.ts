/** The life of the index: it is built, shared, broken and replaced, and search stays right throughout. */
import * as Effect from "effect/Effect";
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { openDatabase } from "../../src/platform/Sqlite.ts";
import { createLibrary } from "../../src/simulator/Library.ts";
import { ACCOUNTS, addMany, holdLock, inIndex, type Server, setUp } from "./Harness.ts";

const becomesReady = (server: Server) =>
  vi.waitFor(async () => expect((await server.status()).state).toBe("ready"), { timeout: 30_000, interval: 25 });

describe("the index", () => {
  it("answers while another server builds it, and takes over when that one stops", async () => {
    const { library, indexFolder, indexFile, server: open } = setUp();
    addMany(library, 600);
    const lock = holdLock(indexFolder);
    const server = open();
    expect(await server.page("s17 OR w599")).toMatchObject({
      messages: { length: 12 },
      coverage: { complete: false, note: expect.stringMatching(/up to 550 of 600 messages.*still being built/) },
    });
    expect(await server.status()).toMatchObject({ state: "building", indexed: 0, total: 600 });
    library.addMessage({ subject: "new", text: "请查收发票" });
    expect(await server.subjects("发票")).toEqual(["new"]);
    expect(existsSync(indexFile)).toBe(false);

    lock.close();
    await becomesReady(server);
    expect(await server.page("figures", { countAll: true })).toMatchObject({
      total: 600,
      coverage: { complete: true },
    });
    const dates = inIndex(indexFile, "SELECT date FROM documents ORDER BY serial") as Array<number>;
    expect(dates).toEqual(dates.toSorted((a, b) => b - a));
    expect(statSync(indexFolder).mode & 0o777).toBe(0o700);
    expect(new Set(readdirSync(indexFolder).map((name) => statSync(join(indexFolder, name)).mode & 0o777))).toEqual(
      new Set([0o600]),
    );
  });

  it("is finished in the foreground only once the other writer is, with progress meanwhile", async () => {
    const { library, indexFolder, server: open } = setUp();
    addMany(library, 3);
    const lock = holdLock(indexFolder);
    const seen: Array<string> = [];
    const onProgress = ({ state }: { state: string }) => Effect.sync(() => seen.push(state) === 1 && lock.close());
    const status = await open().run(({ build }) => build({ rebuild: false, onProgress }));
    expect(status).toEqual({ state: "ready", indexed: 3, total: 3, detail: null });
    expect([seen[0], seen.at(-1)]).toEqual(["building", "ready"]);
  });

  it("goes on from where it was stopped, drops deleted mail, and starts over only when told to", async () => {
    const { library, indexFile, server: open } = setUp();
    addMany(library, 3);
    const first = open();
    await first.build();
    await first.stop();
    library.deleteMessage(1);
    library.addMessage({ text: "figures" });
    const second = open();
    await second.build();
    expect(inIndex(indexFile, "SELECT serial FROM documents ORDER BY serial")).toEqual([1, 2, 4]);
    expect(inIndex(indexFile, "SELECT count(*) FROM words WHERE words MATCH 'w0'")).toEqual([0]);
    await second.build(true);
    expect(inIndex(indexFile, "SELECT serial FROM documents ORDER BY serial")).toEqual([1, 2, 3]);
    expect(await second.subjects("figures")).toHaveLength(3);
  });

  it("picks up bodies that arrive late: recent ones by the next search, and all by the next pass", async () => {
    const { library, server: open } = setUp();
    const old = library.addMessage({ subject: "old", text: "overdue", storage: "absent", receivedAt: "2000-01-01" });
    addMany(library, 110, "lost");
    const recent = library.addMessage({ subject: "recent", text: "overdue", storage: "absent" });
    const server = open();
    expect(await server.build()).toMatchObject({ state: "ready", indexed: 0, total: 112 });
    expect((await server.page("overdue")).coverage.note).toMatch(/up to 112 of 112 messages.*not stored/);
    expect((await server.page("overdue before:2001")).coverage.note).toMatch(/headers of 1 message /);
    library.deliverBody(recent.id);
    library.deliverBody(old.id);
    expect(await server.subjects("overdue")).toContain("recent");
    await server.build();
    expect(await server.subjects("overdue")).toEqual(["recent", "old"]);
  });

  const overwrite = (file: string, from: number) => {
    const handle = openSync(file, "r+");
    writeSync(handle, Buffer.alloc(statSync(file).size - from, 0x55), 0, undefined, from);
    closeSync(handle);
  };

  it.each<[string, (file: string) => unknown]>([
    [
      "not a database",
      (file) =>
        readdirSync(dirname(file)).forEach((name) => writeFileSync(join(dirname(file), name), "x".repeat(9000))),
    ],
    ["damaged inside", (file) => overwrite(file, 6 * 4096)],
    [
      "damaged only in its words",
      (file) => {
        const database = openDatabase(file, { defensive: false } as object);
        database.exec("UPDATE words_data SET block = x'ffffffffffffffff' WHERE id > 10");
        database.close();
      },
    ],
    ["of another format", (file) => inIndex(file, "UPDATE about SET identity = '0' || identity")],
    ["another program's", (file) => inIndex(file, "DROP TABLE about")],
  ])("is rebuilt when it is %s", async (_, damage) => {
    const { library, indexFolder, indexFile, server: open } = setUp();
    addMany(library, 3);
    const first = open();
    await first.build();
    await first.stop();
    const lock = holdLock(indexFolder);
    damage(indexFile);
    const server = open();
    expect(await server.subjects("figures")).toHaveLength(3);
    expect(await server.status()).toMatchObject({ state: "building", indexed: 0 });
    lock.close();
    await becomesReady(server);
    expect(inIndex(indexFile, "SELECT count(*) FROM words WHERE words MATCH 'figur'")).toEqual([3]);
  });

  it("replaces that of the first release, and searches answer meanwhile", async () => {
    const { library, indexFolder, server: open } = setUp();
    addMany(library, 3);
    const lock = holdLock(indexFolder);
    const released = openDatabase(join(indexFolder, "words.sqlite"));
    released.exec("CREATE TABLE about (identity); CREATE VIRTUAL TABLE words USING fts5(body, content = '')");
    released.close();
    const server = open();
    expect(await server.page("figures")).toMatchObject({ messages: { length: 3 }, coverage: { complete: true } });
    lock.close();
    await becomesReady(server);
    expect(readdirSync(indexFolder)).not.toContain("words.sqlite");
  });

  it("is rebuilt with Mail's database, whose rows then mean other mail", async () => {
    const { library, settings, indexFile, server: open } = setUp();
    library.addMessage({ subject: "before", text: "apples", receivedAt: "2026-01-01" });
    const server = open();
    await server.build();
    rmSync(settings.library, { recursive: true });
    const rebuilt = createLibrary(settings.library, { accounts: ACCOUNTS });
    rebuilt.addMessage({ subject: "after", text: "pears", receivedAt: "2026-01-01" });
    rebuilt.close();
    expect([await server.subjects("apples"), await server.subjects("pears")]).toEqual([[], ["after"]]);
    await becomesReady(server);
    expect(inIndex(indexFile, "SELECT count(*) FROM words WHERE words MATCH 'appl'")).toEqual([0]);
  });

  it("leaves search to the headers, and says why, when it cannot be written", async () => {
    const { library, indexFolder, server: open } = setUp();
    addMany(library, 2);
    mkdirSync(dirname(indexFolder), { recursive: true });
    writeFileSync(indexFolder, "");
    const server = open();
    expect(await server.build()).toMatchObject({
      state: "unavailable",
      detail: expect.stringContaining("cannot be written"),
    });
    expect(await server.page("s1 OR figures")).toMatchObject({
      messages: [{ subject: "s1" }],
      coverage: { complete: false, note: expect.stringContaining("cannot be written") },
    });
    await expect(server.page("body:figures")).rejects.toMatchObject({ _tag: "InvalidInput" });
    rmSync(indexFolder);
    expect((await server.build()).state).toBe("ready");
  });
});
