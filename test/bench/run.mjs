// Bundles and runs every benchmark, or those whose names are given: `npm run bench -- search`.
// Numbers are passed on, as the sizes of the stores to search: `npm run bench -- search 10000 100000`.
import { build } from "esbuild";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { resolve } from "node:path";

const sizes = process.argv.slice(2).filter((given) => /^\d+$/.test(given));
const wanted = process.argv.slice(2).filter((given) => !sizes.includes(given));
const known = readdirSync("test/bench").flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);
const unknown = wanted.filter((name) => !known.includes(name));
if (unknown.length > 0) throw new Error(`No benchmark is called ${unknown[0]}. There are: ${known.join(", ")}.`);

const env = { ...process.env, NODE_EXTRA_CA_CERTS: resolve("test/servers/support/localhost.crt") };

for (const name of wanted.length > 0 ? wanted : known) {
  // As deep in the package as the sources, so that paths from a module's own folder still lead to the same place.
  const outfile = `.cache/bench/${name}.mjs`;
  await build({
    entryPoints: [`test/bench/${name}.bench.ts`],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    external: ["@photostructure/sqlite"],
    banner: {
      js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
    },
    logLevel: "warning",
  });
  console.log(`\n# ${name}\n`);
  if (spawnSync(process.execPath, [outfile, ...sizes], { stdio: "inherit", env }).status !== 0) process.exitCode = 1;
}
