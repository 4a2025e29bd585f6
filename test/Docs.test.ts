import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";

const root = join(import.meta.dirname, "..");
const pages = ["", "docs"].flatMap((folder) =>
  readdirSync(join(root, folder)).flatMap((name) => (name.endsWith(".md") ? join(root, folder, name) : [])),
);

const anchorsIn = (page: string) =>
  Array.from(readFileSync(page, "utf8").matchAll(/^#+ (.*)$/gm), ([, heading]) =>
    heading!
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

it("links only to pages and headings that the package holds", () => {
  const broken = pages.flatMap((page) => {
    const prose = readFileSync(page, "utf8").replace(/```[^]*?```|`[^`\n]*`/g, "");
    return Array.from(prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)).flatMap(([link, path, anchor]) => {
      const target = path === "" ? page : join(dirname(page), path!);
      const isPacked = existsSync(target) && !/^\/(src|test|scripts|\.ci)\//.test(target.slice(root.length));
      return isPacked && (anchor === undefined || anchorsIn(target).includes(anchor)) ? [] : `${page}: ${link}`;
    });
  });
  expect(broken).toEqual([]);
});
