import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { describe, expect, it } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { clientConfig } from "../../src/cli/ClientConfig.ts";
import { assetPath } from "../../src/platform/Assets.ts";
import { runs } from "../../src/simulator/Records.ts";
import { runCommand as run } from "../support/Command.ts";
import { environmentFor, sampleLibrary } from "../support/Server.ts";
import { temporaryFolder } from "../support/Temporary.ts";

describe("the command", () => {
  it("prints its version and help, and keeps a mistake off stdout", async () => {
    const [version, help, mistake] = await Promise.all([run(["--version"]), run(["--help"]), run(["--dmeo"])]);
    expect(version).toMatchObject({ code: 0, stdout: expect.stringContaining(manifest.version) });
    for (const name of ["demo", "doctor", "index", "call", "config"]) expect(help.stdout).toContain(name);
    expect(mistake).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("--dmeo") });
  });

  it("calls one tool under the policy, and exits 1 on its error", async () => {
    const env = environmentFor(sampleLibrary());
    const [found, blocked, garbled, demo] = await Promise.all([
      run(["call", "mail_search_messages", '{"query": "bakery"}'], env),
      run(["call", "mail_send_message", '{"to": "a@example.com", "subject": "x"}'], env),
      run(["call", "mail_search_messages", "{“query”: “*”}"], env),
      run(["call", "mail_health", "--demo"]),
    ]);
    expect([found, blocked, garbled, demo].map(({ code, stdout }) => [code, JSON.parse(stdout)])).toMatchObject([
      [0, { count: 1 }],
      [1, { error_code: "SAFETY_POLICY_BLOCK" }],
      [1, { error_code: "INVALID_INPUT" }],
      [0, { demo: true, automation: { state: "granted" } }],
    ]);
  });

  it("builds the index to completion", async () => {
    const env = environmentFor(sampleLibrary());
    expect(await run(["index", "--rebuild"], env)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Indexed \d\d of/),
      stderr: expect.stringContaining("[###"),
    });
    expect(JSON.parse((await run(["call", "mail_health"], env)).stdout).index.state).toBe("ready");
    expect((await run(["index"], { ...env, APPLE_MAIL_MCP_INDEX: "off" })).code).toBe(1);
  });

  it("prints each client's configuration with absolute paths", async () => {
    const [desktop, cursor, vscode, code, codex] = await Promise.all(
      ["claude-desktop", "cursor", "vscode", "claude-code", "codex"].map(
        async (client) => (await run(["config", client])).stdout,
      ),
    );
    const { command, args } = JSON.parse(desktop!).mcpServers["apple-mail"];
    expect([isAbsolute(command), args]).toEqual([true, [assetPath("cli.js")]]);
    expect(cursor).toBe(desktop);
    expect(JSON.parse(vscode!).servers["apple-mail"]).toMatchObject({ type: "stdio", command, args });
    expect(code).toMatch(/^claude mcp add apple-mail .* -- \S*node.*cli\.js/);
    expect(codex).toContain(`[mcp_servers.apple-mail]\ncommand = "${command}"`);
  });

  it("names Homebrew's Node by the link that outlasts an upgrade", () => {
    const prefix = realpathSync(temporaryFolder());
    const version = join(prefix, "Cellar/node@22/22.20.0");
    mkdirSync(join(version, "bin"), { recursive: true });
    mkdirSync(join(prefix, "opt"));
    writeFileSync(join(version, "bin/node"), "");
    symlinkSync(version, join(prefix, "opt/node@22"));
    const { text } = clientConfig("cursor", false, join(version, "bin/node"));
    expect(JSON.parse(text).mcpServers["apple-mail"].command).toBe(join(prefix, "opt/node@22/bin/node"));
  });
});

describe("doctor", () => {
  it("prints the fix for a failure, and does nothing without consent", async () => {
    const library = sampleLibrary({ switches: { automation: "denied" } });
    const { code, stdout } = await run(["doctor", "--roundtrip"], environmentFor(library), "n\n");
    expect(code).toBe(1);
    expect(stdout).toMatch(/failed Automation: denied\n +Fix: .*Privacy & Security > Automation[^]*not agreed/);
    expect(runs(library).map(({ script }) => script)).toEqual(["probeAutomation.js"]);
  });
});
