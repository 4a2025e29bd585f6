/** What a docx file's paragraphs and runs inherit from its styles, and the lists that it defines. */
import type { OfficePart } from "../files/OfficePart.ts";
import { byAttribute, child, children, type Element, integer, isOn, isTrue, setting } from "../files/Xml.ts";
import { hexStandsOut } from "../text/Colours.ts";
import { LEVELS, type List, type ListLevel } from "../text/ListCounter.ts";
import type { Look } from "../text/Marks.ts";

const MAX_ANCESTORS = 20;

const fontOf = (fonts: Element | undefined): string | undefined =>
  fonts?.attributes["asciiTheme"] ?? fonts?.attributes["ascii"] ?? fonts?.attributes["hAnsi"];

const levelOf = (level: Element): ListLevel => {
  const format = child(level, "numFmt")?.attributes ?? {};
  return {
    start: integer(setting(level, "start"), 0),
    // A custom format is named by its first numbers, such as `001, 002, 003, ...`.
    format: format["format"]?.split(",")[0] ?? format["val"] ?? "decimal",
    pattern: isOn(child(level, "rPr", "vanish")) ? "" : (setting(level, "lvlText") ?? ""),
    font: fontOf(child(level, "rPr", "rFonts")),
    isLegal: isOn(child(level, "isLgl")),
    restartedBy: integer(setting(level, "lvlRestart"), LEVELS),
  };
};

const first = (elements: ReadonlyArray<Element | undefined>, ...path: Array<string>): Element | undefined => {
  for (const element of elements) {
    const found = child(element, ...path);
    if (found) return found;
  }
  return undefined;
};

export class DocxStyles {
  private readonly styles: Map<string | undefined, Element>;
  private readonly defaults: Element | undefined;
  private readonly normal: string | undefined;
  private readonly definitions: Map<string | undefined, Element>;
  private readonly instances: Map<string | undefined, Element>;
  private readonly lists = new Map<string, List & { readonly styles: ReadonlyArray<string | undefined> }>();
  private readonly lineages = new Map<string | undefined, Array<Element>>();

  constructor(document: OfficePart) {
    const styles = document.xmlOf("styles");
    const numbering = document.xmlOf("numbering");
    this.styles = byAttribute(children(styles, "style"), "styleId");
    this.defaults = child(styles, "docDefaults", "rPrDefault");
    this.normal = children(styles, "style").find(
      ({ attributes }) => attributes["type"] === "paragraph" && isTrue(attributes["default"]),
    )?.attributes["styleId"];
    this.definitions = byAttribute(children(numbering, "abstractNum"), "abstractNumId");
    this.instances = byAttribute(children(numbering, "num"), "numId");
  }

  /** The look of a run, or of a paragraph's mark when `run` is the paragraph's properties. */
  look(run: Element | undefined, paragraph: Element, tableStyle: string | undefined): Look {
    const lineages = [setting(run, "rPr", "rStyle"), this.styleOf(paragraph), tableStyle].map((id) => this.lineage(id));
    const sources = [run, ...lineages.flat(), this.defaults];
    const toggle = (name: string): boolean => {
      const own = child(run, "rPr", name);
      if (own) return isOn(own);
      // Set by both a paragraph's style and a run's, it is off again.
      const times = lineages.filter((lineage) => isOn(first(lineage, "rPr", name))).length;
      return times % 2 === 1 || isOn(child(this.defaults, "rPr", name));
    };
    const alignment = first(sources, "rPr", "vertAlign")?.attributes["val"];
    return {
      font: sources.map((source) => fontOf(child(source, "rPr", "rFonts"))).find(Boolean),
      hidden: toggle("vanish"),
      capitals: toggle("caps"),
      struck: toggle("strike") || isOn(first(sources, "rPr", "dstrike")),
      highlighted:
        !/^(?:none|white)$/.test(first(sources, "rPr", "highlight")?.attributes["val"] ?? "none") ||
        hexStandsOut(first(sources, "rPr", "shd")?.attributes["fill"]),
      lift: integer(first(sources, "rPr", "position")?.attributes["val"], 0) / 2,
      position: alignment === "superscript" ? "raised" : alignment === "subscript" ? "lowered" : undefined,
    };
  }

  /** The list that a paragraph is in, by its own properties or its style's. */
  listOf(paragraph: Element): { readonly list: List; readonly depth: number } | undefined {
    const lineage = this.lineage(this.styleOf(paragraph));
    const property = (name: string) => first([paragraph, ...lineage], "pPr", "numPr", name)?.attributes["val"];
    const id = property("numId");
    if (id === undefined || !this.instances.has(id)) return undefined;
    const list = this.lists.get(id) ?? this.readList(id);
    this.lists.set(id, list);
    const linked = lineage.map(({ attributes }) => list.styles.indexOf(attributes["styleId"])).find((at) => at >= 0);
    return { list, depth: integer(property("ilvl"), linked ?? 0) };
  }

  private styleOf(paragraph: Element): string | undefined {
    return setting(paragraph, "pPr", "pStyle") ?? this.normal;
  }

  /** A style, then those that it is based on. */
  private lineage(id: string | undefined): Array<Element> {
    const known = this.lineages.get(id);
    if (known) return known;
    const lineage: Array<Element> = [];
    let style = this.styles.get(id);
    while (style && lineage.push(style) < MAX_ANCESTORS) style = this.styles.get(setting(style, "basedOn"));
    this.lineages.set(id, lineage);
    return lineage;
  }

  private readList(id: string) {
    const definitionOf = (numId: string | undefined) =>
      this.definitions.get(setting(this.instances.get(numId), "abstractNumId"));
    const own = definitionOf(id);
    const listStyle = this.styles.get(setting(own, "numStyleLink"));
    const definition = definitionOf(setting(listStyle, "pPr", "numPr", "numId")) ?? own;
    const defined = byAttribute(children(definition, "lvl"), "ilvl");
    const overrides = byAttribute(children(this.instances.get(id), "lvlOverride"), "ilvl");
    const restarts = new Map<number, number>();
    const styles: Array<string | undefined> = [];
    const levels = Array.from({ length: LEVELS }, (_, depth) => {
      const override = overrides.get(`${depth}`);
      const element = child(override, "lvl") ?? defined.get(`${depth}`);
      const start = setting(override, "startOverride");
      styles.push(setting(element, "pStyle"));
      if (start !== undefined) restarts.set(depth, integer(start, 1));
      const level = element && levelOf(element);
      return level && { ...level, start: restarts.get(depth) ?? level.start };
    });
    return { id: definition, levels, restarts, styles };
  }
}
