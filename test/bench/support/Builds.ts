/** Builds a store's index as a user's server does: bodies first, in the background, and then attachments. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "../../../src/platform/FileLock.ts";
import { libraryStateFolder } from "../../../src/platform/PrivateFiles.ts";
import { residentMegabytes, timed } from "./Measure.ts";
import { bytesUnder, newStateDir, runCommand, serve } from "./Served.ts";
import { type Store, warmUp } from "./Stores.ts";

/** The attachments of a larger store would take as long again as its bodies, so it is indexed and served without. */
const MOST_WITH_FILES = 100_000;
const BODIES_ONLY = { APPLE_MAIL_MCP_INDEX: "bodies" };

export const build = async (store: Store) => {
  const stateDir = newStateDir();
  warmUp(store.library);
  const start = performance.now();
  const server = await serve(store, stateDir, BODIES_ONLY);
  // The indexer holds its lock from its first batch to the end of its last merge.
  const isWriting = () => {
    const lock = tryLock(join(libraryStateFolder({ stateDir, library: store.library }), "index"), "writer.lock");
    lock?.close();
    return lock === undefined;
  };
  const isReady = async () => {
    const { index } = await server.call("mail_health");
    assert.notEqual(index.state, "unavailable", index.detail);
    return index.state === "ready";
  };
  let peak = 0;
  for (let turn = 0; isWriting() || !(await isReady()); turn++) {
    // Seldom, since asking takes time from the build.
    if (turn % 8 === 0) peak = Math.max(peak, residentMegabytes(server.pid));
    await sleep(250);
  }
  const perSecond = (store.count * 1000) / (performance.now() - start);
  const afterwards = residentMegabytes(server.pid);
  await server.close();

  const bodyBytes = bytesUnder(stateDir);
  const built = { store, stateDir, perSecond, peak, afterwards, bodyBytes };
  if (store.count > MOST_WITH_FILES) return { ...built, settings: BODIES_ONLY, files: undefined };
  const millis = await timed(() => runCommand(store, stateDir, ["index"]));
  const documents = store.count / 10;
  const files = { perSecond: (1000 * documents) / millis, bytesEach: (bytesUnder(stateDir) - bodyBytes) / documents };
  return { ...built, settings: {}, files };
};
