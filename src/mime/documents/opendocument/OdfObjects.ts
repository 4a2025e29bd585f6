/** The equations and charts that an OpenDocument file embeds, each as a document of its own. */
import { chartHeading } from "../drawings/Charts.ts";
import { child, children, descendants, type Element, textIn } from "../files/Xml.ts";
import { mathMlEquation } from "../text/Equations.ts";
import { lines, oneLine, tableRow } from "../text/Marks.ts";
import { omit } from "../text/Omissions.ts";

const wordsIn = (element: Element | undefined): string => oneLine(descendants(element, "p").map(textIn).join(" "));

export const objectText = (root: Element | undefined, warnings: Set<string>): string => {
  if (root?.name === "math") return mathMlEquation(root, warnings);
  const chart = child(root, "body", "chart", "chart");
  const rows = descendants(child(chart, "table"), "table-row");
  if (rows.length === 0) omit(warnings, chart ? "charts" : "embedded files and objects");
  if (chart === undefined) return "";
  const axes = descendants(child(chart, "plot-area"), "title").map(wordsIn);
  return lines([
    chartHeading(`${wordsIn(child(chart, "title"))} ${wordsIn(child(chart, "subtitle"))}`.trim()),
    axes.length > 0 ? `Axes: ${axes.join("; ")}` : "",
    lines(rows.map((row) => tableRow(children(row).map((cell) => textIn(child(cell, "p")))))),
  ]);
};
