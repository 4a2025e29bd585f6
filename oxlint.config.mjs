// The linter's rules. Those on imports are made from the table of layers in ARCHITECTURE.md.
import { readdirSync, readFileSync } from "node:fs";

const architecture = readFileSync(new URL("ARCHITECTURE.md", import.meta.url), "utf8");
const [, map = ""] = /^## Map$(.*?)^## /ms.exec(architecture) ?? [];

/** From the top down, the folders that each row names in its first cell. */
const rows = map.split("\n").flatMap((line) => {
  const folders = [...(line.split("|")[1] ?? "").matchAll(/`([\w-]+)\/`/g)].map(([, folder]) => folder);
  return folders.length === 0 || folders.includes("src") ? [] : [folders];
});

for (const entry of readdirSync(new URL("src", import.meta.url), { withFileTypes: true })) {
  if (entry.isDirectory() && !rows.flat().includes(entry.name))
    throw new Error(`src/${entry.name}/ has no row in the map of ARCHITECTURE.md.`);
}

const layers = rows.filter((row) => !row.includes("simulator"));
const SIMULATOR_MAY_USE = ["platform", "domain"];

const BARREL = { name: "effect", message: "Import by subpath, such as effect/Effect: the barrel doubles start-up." };
const SDK = { group: ["@modelcontextprotocol/**"], message: "Only mcp/ imports the MCP SDK." };
const PERMIT = {
  group: ["**/Permit.ts"],
  importNames: ["Permit"],
  allowTypeImports: true,
  message: "Only operations/Gate.ts issues a Permit.",
};

const restrict = (...patterns) => ({ "no-restricted-imports": ["error", { paths: [BARREL], patterns }] });

const keepOut = (folder, forbidden) => ({
  files: [`src/${folder}/**`],
  rules: restrict(
    {
      group: forbidden.map((other) => `../**/${other}/**`),
      message: "Imports point down the table in ARCHITECTURE.md.",
    },
    PERMIT,
    ...(folder === "mcp" ? [] : [SDK]),
  ),
});

/** The top row may import anything. */
const layering = [
  ...layers.flatMap((row, at) =>
    at === 0 ? [] : row.map((folder) => keepOut(folder, [...layers.slice(0, at).flat(), "simulator"])),
  ),
  keepOut(
    "simulator",
    layers.flat().filter((folder) => !SIMULATOR_MAY_USE.includes(folder)),
  ),
];

/** What holds for the source alone. */
const TYPE_SAFETY = {
  "typescript/no-explicit-any": "error",
  "typescript/consistent-type-assertions": ["error", { assertionStyle: "never" }],
  "typescript/no-non-null-assertion": "error",
  "typescript/no-unsafe-assignment": "error",
  "typescript/no-unsafe-member-access": "error",
  "typescript/no-unsafe-call": "error",
  "typescript/no-unsafe-return": "error",
  "typescript/no-unsafe-argument": "error",
};

export default {
  plugins: ["typescript", "unicorn", "oxc", "import"],
  categories: { correctness: "error" },
  ignorePatterns: ["dist"],
  rules: {
    ...restrict(),
    "require-yield": "off",
    eqeqeq: "error",
    "import/no-cycle": "error",
    "typescript/ban-ts-comment": "error",
    "typescript/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
  },
  overrides: [{ files: ["src/**"], rules: { ...TYPE_SAFETY, ...restrict(PERMIT, SDK) } }, ...layering],
};
