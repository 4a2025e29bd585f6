/** Ready configuration for MCP clients. Paths are absolute, because desktop clients do not have the shell's PATH. */
import { existsSync, realpathSync } from "node:fs";
import { assetPath } from "../platform/Assets.ts";

export const CLIENTS = ["claude-desktop", "claude-code", "cursor", "vscode", "codex"] as const;

const NAME = "apple-mail";
const PROFILE = ["APPLE_MAIL_MCP_SAFETY_PROFILE", "safe_manage"] as const;

const shellWord = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

/** Homebrew removes a version's folder at the next upgrade, and moves its link under `opt` to the new one. */
const lastingPath = (node: string): string => {
  const linked = node.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/");
  return existsSync(linked) ? linked : node;
};

export const clientConfig = (
  client: (typeof CLIENTS)[number],
  demo: boolean,
  node = process.execPath,
): { where: string; text: string } => {
  const command = lastingPath(realpathSync(node));
  const args = [assetPath("cli.js"), ...(demo ? ["--demo"] : [])];
  const server = { command, args, env: Object.fromEntries([PROFILE]) };
  const json = (value: object) => JSON.stringify(value, undefined, 2);
  switch (client) {
    case "claude-desktop":
      return {
        where: "Merge this into ~/Library/Application Support/Claude/claude_desktop_config.json, then restart Claude.",
        text: json({ mcpServers: { [NAME]: server } }),
      };
    case "cursor":
      return { where: "Merge this into ~/.cursor/mcp.json.", text: json({ mcpServers: { [NAME]: server } }) };
    case "vscode":
      return {
        where: "Merge this into .vscode/mcp.json, or the file that MCP: Open User Configuration shows.",
        text: json({ servers: { [NAME]: { type: "stdio", ...server } } }),
      };
    case "claude-code":
      return {
        where: "Run this in a terminal.",
        text: ["claude", "mcp", "add", NAME, "--scope", "user", "--env", PROFILE.join("="), "--", command, ...args]
          .map(shellWord)
          .join(" "),
      };
    case "codex":
      return {
        where: "Add this to ~/.codex/config.toml.",
        text: [
          `[mcp_servers.${NAME}]`,
          `command = ${JSON.stringify(command)}`,
          `args = ${JSON.stringify(args)}`,
          `env = { ${PROFILE[0]} = "${PROFILE[1]}" }`,
        ].join("\n"),
      };
  }
};
