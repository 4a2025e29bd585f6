/** A zip archive of XML parts, which is what Office, OpenDocument and OFD files are. */
import { unzipSync } from "fflate";
import { posix } from "node:path";
import { DAMAGED_PART } from "../text/Omissions.ts";
import type { UnpackBudget } from "../UnpackBudget.ts";
import { type Element, parseXml, type Rewrite } from "./Xml.ts";

export interface XmlArchive {
  readonly has: (path: string) => boolean;
  /** The root element of a part. One that is named but absent gives a warning. */
  readonly xml: (path: string | undefined, rewrite?: Rewrite) => Element | undefined;
}

const key = (path: string): string => path.replaceAll("\\", "/").replace(/^\//, "").toLowerCase();

/** The path that `target` means in the part at `from`. */
export const pathFrom = (from: string, target: string): string =>
  posix.resolve("/", posix.dirname(from), target.trim().replaceAll("\\", "/")).slice(1);

export const openArchive = (bytes: Uint8Array, warnings: Set<string>, budget: UnpackBudget): XmlArchive => {
  // An entry is inflated into a buffer of the size that it states, so understating it gains nothing.
  const files = unzipSync(bytes, {
    filter: ({ name, size, originalSize }) => {
      const isXml = /\.(?:xml|rels|vml)$/i.test(name);
      if (isXml) budget.spend(Math.max(size, originalSize));
      return isXml;
    },
  });
  const parts = new Map(Object.entries(files).map(([path, file]) => [key(path), file]));
  const seen = new Set<Uint8Array>();
  return {
    has: (path) => parts.has(key(path)),
    xml: (path, rewrite) => {
      if (path === undefined) return undefined;
      const part = parts.get(key(path));
      if (part === undefined) warnings.add(DAMAGED_PART);
      // A small file can point to one part any number of times.
      else if (seen.has(part)) budget.spend(part.length);
      else seen.add(part);
      return part && parseXml(part, warnings, rewrite);
    },
  };
};
