/** The sample mailbox for a test, copied from a template, which takes a fifth of the time of writing it anew. */
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createSampleLibrary, type SampleOptions } from "../../src/simulator/sample/Sample.ts";
import { setSwitches } from "../../src/simulator/Switches.ts";
import { temporaryFolder } from "./Temporary.ts";

/** Paths with their bytes, or none for a folder. Parents come first. */
type Template = ReadonlyArray<readonly [path: string, bytes: Buffer | undefined]>;

const templates = new Map<string, Template>();

const templateOf = (folder: string): Template =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .toSorted()
    .map((path) => [path, statSync(join(folder, path)).isFile() ? readFileSync(join(folder, path)) : undefined]);

export const sampleLibrary = ({ switches = {}, ...options }: SampleOptions = {}): string => {
  const library = temporaryFolder();
  const key = JSON.stringify(options);
  const template = templates.get(key);
  if (template === undefined) {
    createSampleLibrary(library, options);
    templates.set(key, templateOf(library));
  }
  for (const [path, bytes] of template ?? []) {
    if (bytes === undefined) mkdirSync(join(library, path));
    else writeFileSync(join(library, path), bytes);
  }
  setSwitches(library, switches);
  return library;
};
