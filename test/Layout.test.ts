import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { expect, it } from "vitest";

it("gives no two source files outside the simulator one name", () => {
  const paths = readdirSync("src", { recursive: true, encoding: "utf8" }).filter(
    (path) => path.endsWith(".ts") && !path.startsWith("simulator/"),
  );
  const hasNamesake = (path: string) => paths.some((other) => other !== path && basename(other) === basename(path));
  expect(paths).toContain("index.ts");
  expect(paths.filter(hasNamesake)).toEqual([]);
});
