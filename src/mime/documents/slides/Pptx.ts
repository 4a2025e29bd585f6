/** The slides of a pptx file in the order in which they are shown, with their notes and comments. */
import { drawingText } from "../drawings/Drawing.ts";
import { shapeText } from "../drawings/ShapeText.ts";
import type { OfficePart } from "../files/OfficePart.ts";
import { byAttribute, child, children, descendants, type Element, isTrue, textIn } from "../files/Xml.ts";
import { Appendix } from "../text/Appendix.ts";
import { commentMark, lines } from "../text/Marks.ts";
import { slidesText } from "./SlidesText.ts";

/** A layout or a master: the slides that use it show its shapes, and fill its placeholders. */
interface Template {
  readonly part: OfficePart;
  readonly root: Element | undefined;
}

const shapesOf = (root: Element | undefined) => children(child(root, "cSld", "spTree"));
const placeholderOf = (shape: Element) => descendants(children(shape)[0], "ph")[0]?.attributes;
const showsTemplate = (root: Element | undefined) => isTrue(root?.attributes["showMasterSp"] ?? "1");
const roleOf = (type = "body") =>
  /^(?:ctrT|t)itle$/.test(type) ? "title" : /^(?:subTitle|obj)$/.test(type) ? "body" : type;

const inheritedStyles = (shape: Element, layout: Template | undefined, master: Template | undefined) => {
  const own = placeholderOf(shape);
  if (own === undefined) return [];
  const role = roleOf(own["type"]);
  const find = (template: Template | undefined, byIndex: boolean) =>
    shapesOf(template?.root).find((candidate) => {
      const other = placeholderOf(candidate);
      return other && (byIndex ? other["idx"] === own["idx"] : roleOf(other["type"]) === role);
    });
  const placeholders = [find(layout, own["idx"] !== undefined), find(master, false)];
  return [
    ...placeholders.map((found) => child(found, "txBody", "lstStyle")),
    child(master?.root, "txStyles", `${role}Style`),
  ];
};

export const pptxText = (presentation: OfficePart): string => {
  const root = presentation.xml();
  const appendix = new Appendix();
  const authors = byAttribute(
    ["commentAuthors", "authors"].flatMap((type) => children(presentation.xmlOf(type))),
    "id",
  );
  const templates = new Map<string, Template>();
  const shown = new Set<Template>();

  const templateOf = (user: OfficePart | undefined, type: string): Template | undefined => {
    const part = user?.parts(type)[0];
    if (part && !templates.has(part.path)) templates.set(part.path, { part, root: part.xml() });
    return part && templates.get(part.path);
  };

  const commentsIn = (part: OfficePart) =>
    children(part.xml(), "cm")
      .flatMap((comment) => [comment, ...descendants(comment, "reply")])
      .map((comment) =>
        commentMark(
          authors.get(comment.attributes["authorId"])?.attributes["name"],
          textIn(child(comment, "text")) || shapeText(child(comment, "txBody"), part),
        ),
      );

  const notesIn = (part: OfficePart) =>
    shapesOf(part.xml())
      .filter((shape) => roleOf(placeholderOf(shape)?.["type"]) === "body")
      .map((shape) => drawingText(shape, { part }));

  const slides = children(child(root, "sldIdLst"), "sldId").map(({ attributes }) => {
    const part = presentation.part(attributes[":id"]);
    if (part === undefined) return { text: "", notes: "", isHidden: false };
    const slide = part.xml();
    const layout = templateOf(part, "slideLayout");
    const master = templateOf(layout?.part, "slideMaster");
    if (layout && showsTemplate(slide)) shown.add(layout);
    if (master && showsTemplate(slide) && showsTemplate(layout?.root)) shown.add(master);
    const text = drawingText(child(slide, "cSld"), {
      part,
      listStyles: (shape) => inheritedStyles(shape, layout, master),
    });
    return {
      text: lines([text, ...part.parts("comments").flatMap(commentsIn)]),
      notes: lines(part.parts("notesSlide").flatMap(notesIn)),
      isHidden: !isTrue(slide?.attributes["show"] ?? "1"),
    };
  });
  for (const { part, root: template } of shown) {
    for (const shape of shapesOf(template))
      if (!placeholderOf(shape)) appendix.add("Slide master", drawingText(shape, { part }));
  }
  return appendix.after(slidesText(slides, presentation.warnings));
};
