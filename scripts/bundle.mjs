// Packs the built command as a Claude Desktop extension. It has no native addon: Claude's Node refuses them.
import { zipSync } from "fflate";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";

const { name, version, description, license, type, imports } = JSON.parse(readFileSync("package.json", "utf8"));

const manifest = {
  manifest_version: "0.3",
  name,
  display_name: "Apple Mail",
  version,
  description,
  license,
  author: { name: `The ${name} authors` },
  server: {
    type: "node",
    entry_point: "dist/cli.js",
    mcp_config: {
      command: "node",
      args: ["${__dirname}/dist/cli.js"],
      env: {
        APPLE_MAIL_MCP_SAFETY_PROFILE: "${user_config.safety_profile}",
        APPLE_MAIL_MCP_ALLOWED_ATTACHMENT_ROOT: "${user_config.attachment_root}",
        APPLE_MAIL_MCP_CONFIRM_SENDS: "${user_config.confirm_sends}",
        APPLE_MAIL_MCP_VISIBLE_DRAFTS: "${user_config.visible_drafts}",
      },
    },
  },
  tools_generated: true,
  prompts_generated: true,
  // The first release whose own SQLite has full-text search.
  compatibility: { platforms: ["darwin"], runtimes: { node: ">=22.16.0" } },
  user_config: {
    safety_profile: {
      type: "string",
      title: "Mail safety mode",
      description:
        "safe_readonly only reads. safe_manage also drafts, files, and sends replies to people in the thread. full_access also sends new mail and forwards.",
      default: "safe_manage",
    },
    attachment_root: {
      type: "directory",
      title: "Mail attachment folder",
      description: "The one folder that files may be attached from or saved to. Leave it empty to allow neither.",
    },
    confirm_sends: {
      type: "boolean",
      title: "Ask before sending",
      description: "Show each message for approval before it is sent. If you cannot be asked, it is kept as a draft.",
      default: false,
    },
    visible_drafts: {
      type: "boolean",
      title: "Visible drafts",
      description: "Keep the window of a saved draft open in Mail.",
      default: true,
    },
  },
};

const LIBRARY_ONLY = /^dist\/(types\/|chunks\/library-|(index|ai|testing)\.js)/;
const files = readdirSync("dist", { recursive: true, encoding: "utf8" })
  .map((path) => `dist/${path}`)
  .filter((path) => statSync(path).isFile() && !LIBRARY_ONLY.test(path));
const json = (value) => Buffer.from(JSON.stringify(value, undefined, 2));

const output = `${name}.mcpb`;
writeFileSync(
  output,
  zipSync({
    "manifest.json": json(manifest),
    "package.json": json({ name, version, type, imports }),
    ...Object.fromEntries(["LICENSE", ...files].map((path) => [path, readFileSync(path)])),
  }),
);
console.log(output);
