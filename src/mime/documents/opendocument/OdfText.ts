/** Paragraphs, lists, tables and shapes, which every kind of OpenDocument file holds the same way (ODF 1.3, part 3). */
import { HIDDEN_WARNING } from "../../Invisible.ts";
import { byAttribute, child, children, descendants, type Element, integer, isTrue, textIn } from "../files/Xml.ts";
import { pathFrom, type XmlArchive } from "../files/XmlArchive.ts";
import type { Appendix } from "../text/Appendix.ts";
import { type List, ListCounter } from "../text/ListCounter.ts";
import { commentMark, type Look, pictureMark } from "../text/Marks.ts";
import { DAMAGED_PART, names, type Omission, omit, omitUnknown } from "../text/Omissions.ts";
import { Story } from "../word/Story.ts";
import { controlText, formValue } from "./OdfForms.ts";
import { objectText } from "./OdfObjects.ts";
import type { OdfStyles } from "./OdfStyles.ts";

export interface OdfFile {
  readonly archive: XmlArchive;
  readonly styles: OdfStyles;
  readonly appendix: Appendix;
  readonly warnings: Set<string>;
}

interface Place {
  readonly story: Story;
  readonly look: Look;
  readonly depth: number;
  readonly inParagraph: boolean;
  readonly list?: { readonly list: List; readonly level: number } | undefined;
  /** Gives the label of a list's item to its first paragraph. */
  readonly item?: { isLabelled: boolean } | undefined;
}

/** Declarations, marks of places, geometry, and text that depends on the layout of pages or that is worked out here. */
const IGNORED = /-(?:decls|source|mark|mark-start|mark-end)$|^(?:bookmark|table-column)(?:$|-[sge]|s$)/;
const INVISIBLE = names(`
  tracked-changes forms soft-page-break number page-number page-count page-continuation annotation-end fieldmark-end
  fieldmark-separator enhanced-geometry glue-point contour-polygon contour-path event-listeners image-map page-thumbnail
  table-header-columns calculation-settings script notes par seq animations detective header footer date-time
`);
const WRAPPERS = names(`
  text-box g index-body index-title table-of-content illustration-index table-index object-index user-index
  alphabetical-index bibliography table-rows table-row-group table-header-rows ruby ruby-base meta meta-field
  content-control list-header region-left region-center region-right
`);
/** Fields, which store the text that they show. */
const FIELD =
  /^(?:date|time|title|subject|description|keywords|chapter|sequence|expression|placeholder|measure|creator|drop-down|(?:sender|author|variable|user|creation|modification|print|printed|editing|initial|database|file|template|sheet|text|conditional|bibliography|execute|dde|page-variable)-.+|.+-(?:ref|count))$/;
const SHAPES = names(
  "frame rect custom-shape ellipse circle caption line connector polyline polygon regular-polygon path",
);
const OMITTED = new Map<string, Omission>([
  ["image", "pictures"],
  ["object-ole", "embedded files and objects"],
  ["applet", "embedded files and objects"],
  ["floating-frame", "embedded files and objects"],
  ["plugin", "sound and video"],
  ["scene", "drawings"],
]);
const MAX_REPEATS = 100;

const repeats = (count: string | undefined): number => Math.max(1, Math.min(MAX_REPEATS, integer(count, 1)));

export class OdfText {
  private readonly file: OdfFile;
  private readonly counter: ListCounter;
  private readonly changes: Map<string | undefined, Element>;
  private readonly controls: Map<string | undefined, Element>;
  /** Insertions that have begun and not ended. */
  private readonly inserting = new Set<string | undefined>();
  /** The id that each list counts under, by its own id and by its style. */
  private readonly listIds = new Map<string, unknown>();

  constructor(file: OdfFile, body: Element | undefined) {
    this.file = file;
    this.counter = new ListCounter(file.warnings);
    this.changes = byAttribute(children(child(body, "tracked-changes")), "id");
    const forms = [body, ...children(body)].flatMap((holder) => descendants(child(holder, "forms"), "form"));
    this.controls = byAttribute(
      forms.flatMap((form) => children(form)),
      "id",
    );
  }

  text(elements: ReadonlyArray<Element>, look: Look = {}): string {
    const story = new Story(this.file.warnings);
    for (const element of elements) this.read(element, { story, look, depth: 0, inParagraph: false });
    return story.text();
  }

  private readAll(parent: Element | undefined, place: Place): void {
    for (const node of parent?.nodes ?? []) {
      if (typeof node !== "string") this.read(node, place);
      else if (place.inParagraph) this.write(node.replace(/[ \t\r\n]+/g, " "), place);
    }
  }

  private write(text: string, { story, look }: Place): void {
    story.write(text, this.inserting.size > 0 ? { ...look, inserted: true } : look);
  }

  private read(element: Element, place: Place): void {
    const { styles, warnings, appendix } = this.file;
    const { name, attributes } = element;
    const { story, look } = place;
    switch (name) {
      case "p":
      case "h":
        return this.readParagraph(element, place);
      case "span":
        return this.readAll(element, { ...place, look: styles.look(look, "text", attributes["style-name"]) });
      case "a":
        return this.readAll(element, { ...place, look: { ...look, link: attributes["href"] } });
      case "s":
        return this.write(" ".repeat(repeats(attributes["c"])), place);
      case "tab":
      case "line-break":
        return this.write(name === "tab" ? "\t" : "\n", place);
      case "ruby-text":
        return story.mark(`(${textIn(element)})`, look);
      case "list":
      case "numbered-paragraph":
        return this.readList(element, place);
      case "list-item": {
        const start = attributes["start-value"];
        if (start !== undefined) place.list?.list.restarts?.set(place.list.level, integer(start, 1));
        return this.readAll(element, { ...place, item: { isLabelled: false } });
      }
      case "table":
        this.readAll(element, { ...place, depth: place.depth + 1, list: undefined, item: undefined });
        return story.endParagraph(place.depth);
      case "table-row":
        this.readAll(element, place);
        return story.endRow(place.depth, []);
      case "table-cell":
      case "covered-table-cell":
        for (let left = repeats(attributes["number-columns-repeated"]); left > 0; left--) {
          if (name === "table-cell") this.readAll(element, place);
          story.endCell(place.depth);
        }
        return;
      case "note": {
        const title = attributes["note-class"] === "endnote" ? "Endnotes" : "Footnotes";
        return story.mark(
          appendix.note(title, this.text(children(child(element, "note-body")), { hidden: look.hidden })),
          look,
        );
      }
      case "annotation":
        return story.mark(commentMark(...this.comment(element)), {});
      case "change-start":
      case "change-end":
      case "change":
        return this.readChange(element, place);
      case "section":
      case "hidden-text":
      case "hidden-paragraph": {
        const isHidden = attributes["display"] === "none" || isTrue(attributes["is-hidden"]);
        return isHidden ? void warnings.add(HIDDEN_WARNING) : this.readAll(element, place);
      }
      case "fieldmark":
      case "fieldmark-start":
        return story.mark(formValue(element), look);
      case "control":
        return story.mark(controlText(this.controls.get(attributes["control"]), warnings), look);
    }
    if (SHAPES.has(name)) return this.readShape(element, place);
    const omitted = OMITTED.get(name);
    if (omitted) omit(warnings, omitted);
    else if (IGNORED.test(name) || INVISIBLE.has(name) || attributes["display"] === "none") return;
    else if (!WRAPPERS.has(name) && !FIELD.test(name)) omitUnknown(warnings, name);
    this.readAll(element, place);
  }

  /** Its author and its text. */
  comment(annotation: Element): [author: string, text: string] {
    const paragraphs = children(annotation).filter(({ name }) => name === "p" || name === "list");
    return [textIn(child(annotation, "creator")), this.text(paragraphs)];
  }

  private readParagraph(paragraph: Element, place: Place): void {
    const { name, attributes } = paragraph;
    const { styles, warnings } = this.file;
    if (descendants(paragraph, "hidden-paragraph").some((mark) => isTrue(mark.attributes["is-hidden"]))) {
      return void warnings.add(HIDDEN_WARNING);
    }
    const look = styles.look(place.look, "paragraph", attributes["style-name"]);
    const { list, item } = place;
    let label = "";
    if (look.deleted || look.hidden || isTrue(attributes["is-list-header"])) label = "";
    else if (list && item && !item.isLabelled) label = this.counter.next(list.list, list.level);
    else if (name === "h" && !list && styles.finder("paragraph", attributes["style-name"])("list-style-name") !== "") {
      const level = integer(attributes["outline-level"], 1) - 1;
      const restarts = new Map(
        isTrue(attributes["restart-numbering"]) ? [[level, integer(attributes["start-value"], 1)]] : [],
      );
      const levels = styles.headingLevels();
      if (levels[level]) label = this.counter.next({ id: levels, levels, restarts }, level);
    }
    if (item) item.isLabelled = true;
    this.readAll(paragraph, { ...place, look, inParagraph: true });
    place.story.endParagraph(place.depth, label);
  }

  private readList(element: Element, place: Place): void {
    const { attributes } = element;
    const { styles } = this.file;
    const outer = place.list;
    if (outer) return this.readAll(element, { ...place, list: { ...outer, level: outer.level + 1 }, item: undefined });
    const firstStyle = descendants(element, "p")[0]?.attributes["style-name"];
    const style = attributes["style-name"] ?? styles.finder("paragraph", firstStyle)("list-style-name");
    const continued = attributes["continue-list"] ?? attributes["list-id"];
    const id =
      this.listIds.get(continued ?? (isTrue(attributes["continue-numbering"]) ? `style ${style}` : "")) ?? element;
    this.listIds.set(attributes["id"] ?? attributes["list-id"] ?? "unnamed", id).set(`style ${style}`, id);
    const list = {
      list: { id, levels: styles.listLevels(style), restarts: new Map<number, number>() },
      level: integer(attributes["level"], 1) - 1,
    };
    this.readAll(element, { ...place, list, item: element.name === "list" ? undefined : { isLabelled: false } });
  }

  /** What was deleted is kept apart from the text, with a mark where it stood. */
  private readChange({ name, attributes }: Element, { story, look }: Place): void {
    const id = attributes["change-id"];
    const change = this.changes.get(id);
    if (name === "change-end") this.inserting.delete(id);
    else if (change === undefined) this.file.warnings.add(DAMAGED_PART);
    else if (child(change, "format-change")) omit(this.file.warnings, "tracked changes to formatting");
    else if (name === "change-start" && child(change, "insertion")) this.inserting.add(id);
    else if (name === "change") {
      // Each is read once, so none can refer to itself.
      this.changes.delete(id);
      const deleted = children(child(change, "deletion")).filter((part) => part.name !== "change-info");
      const text = new OdfText(this.file, undefined).text(deleted);
      story.mark(text, { ...look, deleted: true });
    }
  }

  /** A frame offers its content in several forms, the best first. */
  private readShape(shape: Element, { story, look, depth, inParagraph }: Place): void {
    const { archive, warnings } = this.file;
    const { name, attributes } = shape;
    if (isTrue(attributes["placeholder"])) return;
    if (attributes["display"] === "none") return void warnings.add(HIDDEN_WARNING);
    const parts = children(shape).filter((part) => part.name !== "title" && part.name !== "desc");
    const [first] = parts;
    if (name === "frame" && first?.name === "object") {
      const path = pathFrom("", `${first.attributes["href"]}/content.xml`);
      const root = child(first, "math") ?? (archive.has(path) ? archive.xml(path) : undefined);
      const text = objectText(root, warnings);
      if (root?.name === "math" && inParagraph) return story.mark(text, look);
      story.float(text);
    } else {
      const { hidden, deleted, link } = look;
      const text = this.text(name === "frame" ? parts.slice(0, 1) : parts, { hidden, deleted, link });
      if (text === "" && !/^(?:frame|rect|line)$/.test(name)) omit(warnings, "drawings");
      if (!hidden) story.float(text || pictureMark(textIn(child(shape, "desc") ?? child(shape, "title"))));
    }
    if (!inParagraph) story.endParagraph(depth);
  }
}
