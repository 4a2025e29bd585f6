/** Describes tools and finds them by intent, in English or Chinese, for agents that cannot hold the whole catalog. */
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { UnknownTool } from "../../domain/Errors.ts";
import { nearestFirst } from "../../domain/Likeness.ts";
import { Strings } from "./Summary.ts";
import type { Impact, ToolInfo } from "./Tool.ts";

export const CatalogEntry = Schema.Struct({
  name: Schema.String,
  title: Schema.String,
  description: Schema.String,
  domain: Schema.String,
  tags: Strings,
  risk_level: Schema.Literals(["low", "medium", "high"]),
  read_only: Schema.Boolean,
  argument_summary: Strings,
});

const JsonObject = Schema.Record(Schema.String, Schema.Unknown);

export const Details = {
  aliases: Schema.optionalKey(Strings),
  input_schema: Schema.optionalKey(JsonObject),
  output_schema: Schema.optionalKey(JsonObject),
  example_calls: Schema.optionalKey(Schema.Array(Schema.Struct({ tool: Schema.String, arguments: Schema.Unknown }))),
};

const RISK = { reads: "low", changes: "medium", removes: "high", sends: "high" } as const satisfies Record<
  Impact,
  string
>;

export const entryOf = (tool: ToolInfo): typeof CatalogEntry.Type => {
  const { properties, required = [] } = tool.inputSchema();
  return {
    name: tool.name,
    title: tool.title,
    description: tool.description,
    domain: "mail",
    tags: [...new Set(["mail", "email", ...tool.name.split("_")])],
    risk_level: RISK[tool.impact],
    read_only: tool.impact === "reads",
    argument_summary: Object.entries(properties).map(
      ([name, { type }]) => `${name}: ${String(type)} (${required.includes(name) ? "required" : "optional"})`,
    ),
  };
};

export const exampleCallsOf = (tool: ToolInfo) =>
  tool.examples.map((example) => ({ tool: tool.name, arguments: example }));

const FILLER = new Set("a an and for from i in is it me my of on or the this to use with".split(" "));

/** English words without their endings, and Chinese as overlapping pairs, since it has no spaces. */
const termsOf = (text: string): ReadonlyArray<string> => {
  const folded = text.normalize("NFKC").toLowerCase();
  const words = (folded.match(/[a-z0-9]+/g) ?? []).filter((word) => !FILLER.has(word));
  const pairs = Array.from(folded.matchAll(/(?=(\p{sc=Han}{2}))/gu), ([, pair]) => pair ?? "");
  return [...words.map((word) => word.replace(/^e-?mail/, "mail").replace(/(?<=...)(ing|ed|es|e|s)$/, "")), ...pairs];
};

/** How strongly each of the query's terms points to the tool. A keyword of several terms counts only when all are there. */
const weightsFor = (tool: ToolInfo, terms: ReadonlyArray<string>): ReadonlyArray<number> => {
  const name = termsOf(tool.name);
  const keywords = tool.keywords.map(termsOf).filter((parts) => parts.every((part) => terms.includes(part)));
  const mentioned = termsOf([tool.title, tool.description, ...tool.keywords].join(" "));
  return terms.map((term) =>
    Math.max(
      name.includes(term) ? 4 : Number(mentioned.includes(term)),
      ...keywords.filter((parts) => parts.includes(term)).map((parts) => 1.5 + 1.5 * parts.length),
    ),
  );
};

/** The tools that match, best first. A term counts for more the fewer tools it points to. */
export const rankTools = (tools: ReadonlyArray<ToolInfo>, query: string) => {
  const terms = [...new Set(termsOf(query))];
  const weighed = tools.map((tool) => ({ tool, weights: weightsFor(tool, terms) }));
  const rarity = (at: number) =>
    Math.log(1 + tools.length / Math.max(1, weighed.filter(({ weights }) => (weights[at] ?? 0) > 1).length));
  return weighed
    .map(({ tool, weights }) => {
      const matched = weights.reduce((sum, weight, at) => sum + weight * rarity(at), 0);
      // Of two tools that match alike, the one with the shorter name is the plainer job.
      const score = (matched + (tool.name === query.trim() ? 100 : 0)) * (1 - tool.name.length / 1000);
      return { tool, score: Math.round(score * 100) / 100 };
    })
    .filter(({ score }) => score > 0 || query.trim() === "")
    .toSorted((a, b) => b.score - a.score);
};

export const findTool = <T extends ToolInfo>(tools: ReadonlyArray<T>, name: string): Effect.Effect<T, UnknownTool> => {
  const tool = tools.find((candidate) => candidate.name === name.trim());
  if (tool !== undefined) return Effect.succeed(tool);
  const typed = name.slice(0, 80);
  const near = nearestFirst(
    tools.map((known) => known.name),
    typed,
  );
  return Effect.fail(new UnknownTool({ message: `No tool is called "${typed}".`, candidates: near.slice(0, 5) }));
};
