/** Charts and SmartArt, from the copy of their data that the file keeps. */
import type { OfficePart } from "../files/OfficePart.ts";
import { byAttribute, child, children, descendants, type Element, integer, isOn, textIn } from "../files/Xml.ts";
import { numberCell } from "../sheets/CellFormat.ts";
import { lines, oneLine } from "../text/Marks.ts";
import { omit } from "../text/Omissions.ts";
import { shapeText } from "./ShapeText.ts";

/** One series on one line: `Sales: Leeds = 42; York = 7`. */
const seriesLine = (name: string, points: ReadonlyArray<readonly [label: string | undefined, value: string]>): string =>
  (name && `${name}: `) + points.map(([label, value]) => (label ? `${label} = ${value}` : value)).join("; ");

export const chartHeading = (title: string): string => `[Chart${title && `: ${oneLine(title)}`}]`;

export const chartText = (part: OfficePart): string => {
  const { warnings } = part;
  const root = part.xml();
  const from1904 = isOn(child(root, "date1904"));

  /** By index. The levels of a category, such as year and quarter, are joined. */
  const pointsOf = (source: Element | undefined): Map<number, string> => {
    const points = new Map<number, string>();
    const [code] = descendants(source, "formatCode");
    for (const point of descendants(source, "pt")) {
      const [index, raw] = [integer(point.attributes["idx"], 0), textIn(point).trim()];
      const format = point.attributes["formatCode"] ?? textIn(code);
      const isNumber = code !== undefined && raw !== "" && Number.isFinite(Number(raw));
      const text = isNumber ? numberCell(Number(raw), format, from1904, warnings) : raw;
      points.set(index, `${text} ${points.get(index) ?? ""}`.trim());
    }
    return points;
  };
  const label = (holder: Element | undefined): string =>
    oneLine(
      shapeText(child(holder, "tx", "rich"), part) || descendants(child(holder, "tx"), "v").map(textIn).join(" "),
    );

  const plot = child(root, "chart", "plotArea");
  const series = descendants(plot, "ser").map((one) => {
    const labels = pointsOf(child(one, "cat") ?? child(one, "xVal"));
    const values = pointsOf(child(one, "val") ?? child(one, "yVal"));
    const sizes = pointsOf(child(one, "bubbleSize"));
    if (values.size === 0) omit(warnings, "charts");
    const points = Array.from(
      values,
      ([at, value]) => [labels.get(at), sizes.has(at) ? `${value} (size ${sizes.get(at)})` : value] as const,
    );
    return lines([seriesLine(label(one), points), ...descendants(one, "dLbl").map(label)]);
  });
  if (series.length === 0) omit(warnings, "charts");
  const axes = descendants(plot, "title").map(label).filter(Boolean);
  const notes = part
    .parts("chartUserShapes")
    .flatMap((shapes) => descendants(shapes.xml(), "txBody").map((body) => shapeText(body, shapes)));
  return lines([
    chartHeading(label(child(root, "chart", "title"))),
    axes.length > 0 ? `Axes: ${axes.join("; ")}` : "",
    ...series,
    ...notes,
  ]);
};

const MAX_INDENT = 20;

/** Each box under the one that it belongs to. */
export const diagramText = (part: OfficePart): string => {
  const root = part.xml();
  const points = byAttribute(children(child(root, "ptLst"), "pt"), "modelId");
  const below = new Map<string | undefined, Array<string | undefined>>();
  const links = children(child(root, "cxnLst"), "cxn")
    .map(({ attributes }) => attributes)
    .filter(({ type = "parOf" }) => type === "parOf")
    .sort((a, b) => integer(a["srcOrd"], 0) - integer(b["srcOrd"], 0));
  for (const { srcId, destId } of links) below.set(srcId, [...(below.get(srcId) ?? []), destId]);

  const outline = (id: string | undefined, depth: number): Array<string> => {
    const point = points.get(id);
    if (point === undefined) return [];
    points.delete(id);
    const text = oneLine(shapeText(child(point, "t"), part));
    const inner = (below.get(id) ?? []).flatMap((next) => outline(next, text ? depth + 1 : depth));
    return [text && `${"  ".repeat(Math.min(MAX_INDENT, depth))}- ${text}`, ...inner];
  };
  const owned = new Set(links.map(({ destId }) => destId));
  const ids = [...points.keys()];
  return lines(["[Diagram]", ...[...ids.filter((id) => !owned.has(id)), ...ids].flatMap((id) => outline(id, 0))]);
};
