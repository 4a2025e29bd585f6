// Bundles everything that runs into dist/.
import { build } from "esbuild";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";

const sources = readdirSync("src", { recursive: true, encoding: "utf8" }).map((path) => `src/${path}`);
const matching = (pattern) => sources.filter((path) => pattern.test(path));

// imapflow would bring a logger and a proxy client, which are never turned on, and its own copy of our MIME libraries.
const leanImapflow = {
  name: "lean-imapflow",
  setup(bundler) {
    bundler.onResolve({ filter: /^(pino|socks)$/ }, () => ({ path: "imapflow-extras", namespace: "unused" }));
    bundler.onLoad({ filter: /^imapflow-extras$/, namespace: "unused" }, () => ({
      contents: "export default undefined; export const SocksClient = undefined;",
    }));
    bundler.onResolve({ filter: /^(libmime|libqp)$/ }, ({ path, importer, kind }) =>
      importer.includes("/imapflow/") ? bundler.resolve(path, { kind, resolveDir: process.cwd() }) : undefined,
    );
  },
};

const forNode = {
  bundle: true,
  splitting: true,
  metafile: true,
  platform: "node",
  target: "node20",
  format: "esm",
  outdir: "dist",
  // From its TypeScript, the tokenizer's states become constants, which makes parsing HTML a tenth faster.
  alias: { htmlparser2: "./node_modules/htmlparser2/src/index.ts" },
  // Bundled CommonJS dependencies call `require` for Node's own modules.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
  logLevel: "warning",
};

// The SDK's server loads Ajv at start-up only for `elicitInput`, and this server checks its one answer itself.
const withoutAjv = {
  name: "without-ajv",
  setup(bundler) {
    bundler.onResolve({ filter: /\/ajv-provider\.js$/ }, ({ importer }) =>
      importer.endsWith("/server/index.js") ? { path: "ajv", namespace: "unused" } : undefined,
    );
    bundler.onLoad({ filter: /^ajv$/, namespace: "unused" }, () => ({
      contents: "export class AjvJsonSchemaValidator {}",
    }));
  },
};

const programs = (name, entryPoints) =>
  build({
    ...forNode,
    entryPoints,
    minify: true,
    plugins: [withoutAjv, leanImapflow],
    chunkNames: `chunks/${name}-[hash]`,
  });

/** The licence of each package whose code or data is in a bundle. */
const licences = (builds) => {
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}));
  const folders = inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []);
  return [...new Set([...folders, "node_modules/pdfjs-dist"])]
    .toSorted((a, b) => a.localeCompare(b))
    .map((folder) => {
      const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
      const files = readdirSync(folder)
        .filter((entry) => /^licen[cs]e/i.test(entry))
        .flatMap((entry) =>
          /^licenses$/i.test(entry) ? readdirSync(`${folder}/${entry}`).map((file) => `${entry}/${file}`) : entry,
        );
      return [
        `${name} ${version} (${license})`,
        ...files.map((file) => readFileSync(`${folder}/${file}`, "utf8")),
      ].join("\n\n");
    });
};

rmSync("dist", { recursive: true, force: true });

const builds = await Promise.all([
  programs("cli", { cli: "src/cli/main.ts" }),
  programs("osascript-sim", { "osascript-sim": "src/simulator/main.ts" }),
  // Together, since they share the document readers.
  programs(
    "workers",
    Object.fromEntries(
      matching(/\.worker\.ts$/).map((source) => [`workers/${basename(source, ".worker.ts")}`, source]),
    ),
  ),
  // The library shares the host's Effect.
  build({
    ...forNode,
    entryPoints: ["src/index.ts", "src/ai.ts", "src/testing.ts"],
    external: ["effect"],
    plugins: [leanImapflow],
    chunkNames: "chunks/library-[hash]",
  }),
  // osascript has no modules and calls the global `run`, which each script exports.
  build({
    entryPoints: matching(/^src\/automation\/scripts\/[^/]+(?<!\.d)\.ts$/),
    outdir: "dist/scripts",
    bundle: true,
    platform: "neutral",
    target: "es2020",
    format: "iife",
    globalName: "script",
    footer: { js: "function run(argv) {\n  return script.run(argv);\n}" },
    logLevel: "warning",
  }),
]);

// Nothing promises the encoding in which osascript reads a file, and esbuild leaves regular expressions unescaped.
for (const path of readdirSync("dist/scripts").map((file) => `dist/scripts/${file}`)) {
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(path, readFileSync(path, "utf8").replace(/[\u0080-\uffff]/g, escape));
}
for (const source of matching(/\.applescript$/)) cpSync(source, `dist/scripts/${basename(source)}`);
cpSync("node_modules/pdfjs-dist/cmaps", "dist/cmaps", { recursive: true });
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licences(builds).join(`\n${"-".repeat(80)}\n`));

// The answer to tools/list, so that the command can give it before it has loaded the tools.
const { catalog } = await import(pathToFileURL("dist/index.js").href);
const listed = catalog.map(({ name, title, description, inputSchema, outputSchema, annotations }) => ({
  name,
  title,
  description,
  inputSchema: inputSchema(),
  outputSchema: outputSchema(),
  annotations,
}));
writeFileSync("dist/tools.json", JSON.stringify(listed));
