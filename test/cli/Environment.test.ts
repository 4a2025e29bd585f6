import { describe, expect, it } from "vitest";
import { readEnvironment } from "../../src/cli/Environment.ts";

const read = (variables: Record<string, string>) =>
  readEnvironment(
    Object.fromEntries(Object.entries(variables).map(([name, value]) => [`APPLE_MAIL_MCP_${name}`, value])),
    "/Users/lin",
  );

const BLANK = "${user_config.anything}";

describe("settings", () => {
  it("have their defaults, also when the bundle leaves them blank", () => {
    expect(read({})).toMatchObject({
      settings: {
        safetyProfile: "safe_manage",
        replies: "send",
        visibleDrafts: true,
        attachmentRoot: undefined,
        scriptTimeoutSeconds: 120,
        accounts: undefined,
        library: "/Users/lin/Library",
        stateDir: "/Users/lin/Library/Application Support/apple-mail-mcp",
        osascript: "/usr/bin/osascript",
        transport: "stdio",
        warnings: [],
      },
      http: { host: "127.0.0.1", port: 8000, token: undefined },
      logLevel: "Info",
    });
    expect(read({ ALLOWED_ATTACHMENT_ROOT: BLANK, VISIBLE_DRAFTS: BLANK, ACCOUNTS: " " })).toEqual(read({}));
  });

  it("are read as people type them", () => {
    const given = {
      SAFETY_PROFILE: " Full_Access ",
      VISIBLE_DRAFTS: "No",
      INDEX: "OFF",
      ALLOWED_ATTACHMENT_ROOT: "~/邮件 files/",
      ACCOUNTS: "Work， 华信设计,",
      LOG_LEVEL: "WARNING",
    };
    expect(read(given)).toMatchObject({
      settings: {
        safetyProfile: "full_access",
        visibleDrafts: false,
        index: false,
        attachmentRoot: "/Users/lin/邮件 files",
        accounts: ["Work", "华信设计"],
        warnings: [],
      },
      logLevel: "Warn",
    });
  });

  it.each(["", "full access", "constructor", BLANK])("are strictest when a restriction is %j", (value) => {
    expect(read({ SAFETY_PROFILE: value, REPLIES: value }).settings).toMatchObject({
      safetyProfile: "safe_readonly",
      safetyModeWarning: expect.stringContaining("APPLE_MAIL_MCP_SAFETY_PROFILE"),
      replies: "draft",
      warnings: [expect.anything(), expect.stringContaining("APPLE_MAIL_MCP_REPLIES")],
    });
  });

  it.each(["4", "7.5", "-10", "1e3", "soon"])("take the default for a timeout of %j, with a warning", (value) => {
    expect(read({ SCRIPT_TIMEOUT_SECONDS: value }).settings).toMatchObject({
      scriptTimeoutSeconds: 120,
      safetyModeWarning: undefined,
      warnings: [expect.stringContaining(value)],
    });
  });

  it("ask before sends when that is mistyped, and can leave attachments out of the index", () => {
    expect(read({ CONFIRM_SENDS: "ask", INDEX: "Bodies", PORT: "70000" })).toMatchObject({
      settings: {
        confirmSends: true,
        index: true,
        indexAttachments: false,
        warnings: [expect.stringContaining("APPLE_MAIL_MCP_CONFIRM_SENDS"), expect.stringContaining("_PORT")],
      },
      http: { port: 8000 },
    });
  });

  it("allow scripts for another library only when the program is named too", () => {
    expect(read({ LIBRARY: "/Volumes/Backup" }).settings.osascript).toBeUndefined();
    expect(read({ LIBRARY: "~/Library/" }).settings.osascript).toBe("/usr/bin/osascript");
    expect(read({ LIBRARY: "/Volumes/Backup", OSASCRIPT: "~/sim.js" }).settings.osascript).toBe("/Users/lin/sim.js");
  });
});
