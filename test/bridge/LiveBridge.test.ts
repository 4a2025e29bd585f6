import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import * as Osascript from "../../src/automation/Osascript.ts";
import { withoutStore } from "../../src/bridge/reading/Fallback.ts";
import { MailBridge } from "../../src/bridge/MailBridge.ts";
import { MailUnavailable } from "../../src/domain/Errors.ts";
import { answer } from "../../src/mcp/Answer.ts";
import { runs } from "../../src/simulator/Records.ts";
import { StoreUnavailable } from "../../src/store/MailStore.ts";
import * as InProcessMail from "../support/InProcessMail.ts";
import { instanceLayer, startInstance } from "../support/Instance.ts";
import { sampleLibrary } from "../support/Server.ts";
import { temporaryFolder } from "../support/Temporary.ts";

describe("the bridge", () => {
  it("reads through scripts when the files are out of reach, and says why", async () => {
    // Mail has the sample, while the server looks for files in an empty folder.
    const mail = Layer.provide(InProcessMail.layer, InProcessMail.settingsLayer(sampleLibrary()));
    const found = await answer("mail_search_messages", { query: "subject:bakery" }).pipe(
      Effect.flatMap(Effect.fromResult),
      Effect.provide(instanceLayer(temporaryFolder(), {}, Layer.fresh(mail))),
      Effect.runPromise,
    );
    expect(found).toMatchObject({
      count: 1,
      coverage: { complete: true, note: expect.stringContaining("Read through scripts") },
    });
  });

  it("names the real reason, and no permission, for a search that needs files which are turned off", async () => {
    const mail = startInstance(sampleLibrary(), { store: false });
    const { message } = await mail.fail("mail_search_messages", { query: "has:attachment" });
    expect(message).toContain("APPLE_MAIL_MCP_STORE");
    expect(message).not.toContain("Full Disk Access");
  });

  it("blames Full Disk Access when it is denied and no script can run", async () => {
    const error = await withoutStore(Effect.fail(new StoreUnavailable({ state: "denied", message: "Denied." })), () =>
      Effect.fail(new MailUnavailable({ message: "No osascript." })),
    ).pipe(Effect.flip, Effect.runPromise);
    expect(error).toMatchObject({
      _tag: "PermissionDenied",
      permission: "full_disk_access",
      message: expect.stringMatching(/Denied.*No osascript/),
    });
  });

  it("reads a copy of a library, and runs no script for it", async () => {
    const library = sampleLibrary();
    rmSync(join(library, "simulator.json"));
    const outcome = await Effect.gen(function* () {
      const { results }: any = yield* Effect.flatMap(
        answer("mail_search_messages", { query: "bakery" }),
        Effect.fromResult,
      );
      return yield* answer("mail_delete_message", { message_id: results[0].message_id });
    }).pipe(Effect.provide(instanceLayer(library, { index: false }, Osascript.layer)), Effect.runPromise);
    expect(outcome).toMatchObject({
      failure: { error_code: "MAIL_UNAVAILABLE", message: expect.stringContaining("APPLE_MAIL_MCP_OSASCRIPT") },
    });
  });

  it("changes nothing for a permit that the gate did not issue", async () => {
    const library = sampleLibrary();
    const { runtime, idOf } = startInstance(library, { index: false });
    const id = await idOf("bakery");
    const forged = MailBridge.use((bridge) =>
      Effect.flatMap(bridge.find(id), (message) => bridge.change({} as any, { _tag: "Delete" }, [message], 1000)),
    );
    await expect(runtime.runPromise(forged)).rejects.toThrow("only through the tools");
    expect(runs(library)).toEqual([]);
  });
});
