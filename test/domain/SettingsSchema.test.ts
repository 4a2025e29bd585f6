import { it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import * as Logger from "effect/Logger";
import { describe, expect } from "vitest";
import { withDefaults } from "../../src/domain/Settings.ts";
import { decodeSettings } from "../../src/domain/SettingsSchema.ts";
import * as Mail from "../../src/index.ts";
import { deliveries, sampleLayer } from "../../src/testing.ts";

describe("a host's settings", () => {
  it("pass unchanged when they are well typed", () => {
    const given = {
      replies: "known",
      accounts: ["a, b"],
      scriptTimeoutSeconds: 0.5,
      index: false,
      warnings: ["Mine"],
    } as const;
    expect(decodeSettings("/home", given)).toEqual(withDefaults("/home", given));
  });

  it.each([
    [{ safetyProfile: "readonly" }, { safetyProfile: "safe_readonly", safetyModeWarning: expect.any(String) }],
    [{ replies: false }, { replies: "draft" }],
    [{ confirmSends: "always" }, { confirmSends: true }],
    [{ accounts: [1] }, { accounts: [] }],
    [{ library: new URL("file:///Volumes/Backup") }, { library: "/var/empty", osascript: undefined }],
    [{ osascript: false }, { osascript: "/usr/bin/false" }],
    [{ scriptTimeoutSeconds: Number.NaN }, { scriptTimeoutSeconds: 120 }],
    [{ safety_profile: "full_access" }, { safetyProfile: "safe_manage" }],
  ])("take a safe value for %j, and name the mistake", (given, taken) => {
    expect(decodeSettings("/home", given)).toMatchObject({
      ...taken,
      warnings: [expect.stringContaining(Object.keys(given).join())],
    });
  });

  it("are read as the command would read them when they are text", () => {
    expect(decodeSettings("/home", { store: "false", accounts: "Work", replies: "Draft " })).toMatchObject({
      store: false,
      accounts: ["Work"],
      replies: "draft",
      warnings: [],
    });
  });

  it.live(`send no reply when replies is "drafts"`, () =>
    Effect.gen(function* () {
      const [original] = (yield* Mail.mailSearchMessages.run({ query: "in:inbox is:unread" })).results;
      expect((yield* Mail.mailReplyMessage.run({ message_id: original!.message_id, body: "OK" })).sent).toBe(false);
      expect(deliveries((yield* Mail.Settings).library)).toEqual([]);
      expect((yield* Mail.mailHealth.run({})).warnings).toEqual([expect.stringContaining('replies is "drafts"')]);
    }).pipe(
      Effect.provide(sampleLayer({ settings: { index: false, replies: "drafts" as any } })),
      Effect.provide(Logger.layer([])),
    ),
  );

  it.effect("give policyForProfile no way to send by a slip either", () =>
    Effect.gen(function* () {
      const proposed: any = { action: "reply", others: [], outsiders: [], files: [] };
      expect((yield* Mail.policyForProfile("safe_manage", "send").reviewSend(proposed))._tag).toBe("Send");
      expect((yield* Mail.policyForProfile("safe_manage", "drafts" as any).reviewSend(proposed))._tag).toBe(
        "KeepDraft",
      );
    }),
  );
});
