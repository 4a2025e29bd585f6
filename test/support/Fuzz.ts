/** Seeded fuzzing: damaged copies of good files must each end in an answer, under a cap on time and memory. */
import { build } from "esbuild";
import { unzipSync, zipSync } from "fflate";
import { once } from "node:events";
import { resolve } from "node:path";
import { Worker } from "node:worker_threads";

const SECONDS = 10;
const HEAP_MB = 256;
const BUFFERS_MB = 400;

/** A whole number from 0 up to, and without, `limit`. */
export type Random = (limit: number) => number;

export const seeded = (seed: number): Random => {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
};

const EXTREMES = ["0", "-1", "1", "255", "65536", "2147483647", "99999999999999999999", "1e308", "NaN", ""];

const damagedOnce = (bytes: Buffer, random: Random): Buffer => {
  const at = random(bytes.length);
  const end = Math.min(bytes.length, at + 1 + random(200));
  const [before, piece, after] = [bytes.subarray(0, at), bytes.subarray(at, end), bytes.subarray(end)];
  const overwritten = (value: number, count: number) => Buffer.from(bytes).fill(value, at, Math.min(end, at + count));
  switch (random(12)) {
    case 0:
      return before;
    case 1:
      return Buffer.concat([before, after]);
    case 2:
      return Buffer.concat([before, ...Array.from({ length: 2 + random(300) }, () => piece), after]);
    case 3:
    case 4:
    case 5: {
      const rest = bytes.toString("latin1", at).replace(/(?<=[\w"])\d+/, EXTREMES[random(EXTREMES.length)]!);
      return Buffer.concat([before, Buffer.from(rest, "latin1")]);
    }
    case 6:
    case 7:
      return overwritten([0, 0x7f, 0xff][random(3)]!, 4);
    default:
      return overwritten(random(256), 1);
  }
};

/** In a zip archive the damage mostly goes inside one entry, where a checksum or inflating would not stop it. */
export const damaged = (sample: Uint8Array, random: Random): Uint8Array => {
  let bytes: Buffer = Buffer.from(sample);
  if (bytes.toString("latin1", 0, 4) === "PK\x03\x04" && random(8) > 0) {
    const files: Record<string, Uint8Array> = unzipSync(bytes);
    const paths = Object.keys(files);
    const path = paths[random(paths.length)]!;
    return zipSync({ ...files, [path]: damaged(files[path]!, random) }, { level: 0 });
  }
  for (let count = 1 + random(4); count > 0; count--) bytes = damagedOnce(bytes, random);
  return bytes;
};

export interface FuzzRun {
  /** A module, from the root of the project, whose default export takes bytes and a name. It throws on a bad answer. */
  readonly target: string;
  /** Good files, by name. */
  readonly samples: Readonly<Record<string, Uint8Array>>;
  /** For each sample. `FUZZ_RUNS` and `FUZZ_SEED` make a longer or another run. */
  readonly runs: number;
  readonly damage?: (sample: Uint8Array, random: Random) => Uint8Array;
}

const bundled = async (target: string): Promise<string> => {
  const outfile = resolve(".cache", `fuzz-${target.replace(/\W/g, "-")}.mjs`);
  const contents = `
    import { parentPort } from "node:worker_threads";
    import read from ${JSON.stringify(resolve(target))};
    parentPort.on("message", async ({ bytes, name }) => {
      parentPort.postMessage([await read(bytes, name), process.memoryUsage().arrayBuffers]);
    });`;
  await build({
    stdin: { contents, resolveDir: "." },
    bundle: true,
    platform: "node",
    format: "esm",
    outfile,
    logLevel: "error",
    banner: {
      js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
    },
  });
  return outfile;
};

/** Gives what the target returned for each case. Fails with the sample and seed of the first case that breaks a cap. */
export const fuzz = async <Answer>({ target, samples, runs, damage = damaged }: FuzzRun): Promise<Array<Answer>> => {
  const worker = new Worker(await bundled(target), { resourceLimits: { maxOldGenerationSizeMb: HEAP_MB } });
  const first = Number(process.env["FUZZ_SEED"] ?? 1);
  const answers: Array<Answer> = [];
  try {
    for (const [name, sample] of Object.entries(samples)) {
      for (let seed = first; seed < first + Number(process.env["FUZZ_RUNS"] ?? runs); seed++) {
        worker.postMessage({ name, bytes: damage(sample, seeded(seed)) });
        try {
          const [[answer, buffers]] = await once(worker, "message", { signal: AbortSignal.timeout(SECONDS * 1000) });
          if (buffers > BUFFERS_MB * 2 ** 20) throw new Error(`It holds more than ${BUFFERS_MB} MB of buffers.`);
          answers.push(answer);
        } catch (cause) {
          throw new Error(`${name} with seed ${seed} failed: ${String(cause)}`, { cause });
        }
      }
    }
    return answers;
  } finally {
    await worker.terminate();
  }
};
