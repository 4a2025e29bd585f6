/** The text of a docx file (ECMA-376, part 1, clause 17). */
import { HIDDEN_WARNING } from "../../Invisible.ts";
import { drawingText } from "../drawings/Drawing.ts";
import type { OfficePart } from "../files/OfficePart.ts";
import { byAttribute, child, children, type Element, integer, isOn, setting, textIn } from "../files/Xml.ts";
import { Appendix, refuseIfEmpty } from "../text/Appendix.ts";
import { officeEquation } from "../text/Equations.ts";
import { ListCounter } from "../text/ListCounter.ts";
import { commentMark, type Look, tickBox } from "../text/Marks.ts";
import { DAMAGED_PART, names, omit, omitUnknown } from "../text/Omissions.ts";
import { DocxStyles } from "./DocxStyles.ts";
import { Story } from "./Story.ts";

/** Where an element stands, and what it takes from the elements around it. */
interface Place {
  readonly part: OfficePart;
  readonly story: Story;
  readonly look: Look;
  readonly depth: number;
  readonly paragraph?: Element;
  readonly tableStyle?: string | undefined;
  /** The cells of the open row, as the columns at which they start, and then its next free column. */
  readonly columns?: Array<number>;
}

/** Properties, the ends of ranges, and marks that depend on the layout of pages. */
const IGNORED = /Pr(?:Ex)?$|Range(?:Start|End)$|^(?:bookmark|perm)(?:Start|End)$/;
const INVISIBLE = names(`
  tblGrid proofErr lastRenderedPageBreak softHyphen footnoteRef endnoteRef annotationRef separator continuationSeparator
  pgNum background
`);
const WRAPPERS = names("sdt sdtContent smartTag customXml dir bdo rubyBase");
const CHARACTERS = new Map(Object.entries({ tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" }));
/** Wider than `Story` lets two edges of one column differ. */
const COLUMN_WIDTH = 1000;

const tracked = (look: Look, properties: Element | undefined): Look => {
  const has = (...kinds: Array<string>) => kinds.some((kind) => child(properties, kind));
  return {
    ...look,
    inserted: look.inserted || has("ins", "moveTo", "cellIns"),
    deleted: look.deleted || has("del", "moveFrom", "cellDel"),
  };
};

const formValue = (form: Element | undefined): string | undefined => {
  const box = child(form, "checkBox");
  if (box) return tickBox(isOn(child(box, "checked") ?? child(box, "default")));
  const list = child(form, "ddList");
  return children(list, "listEntry")[integer(setting(list, "result") ?? setting(list, "default"), 0)]?.attributes[
    "val"
  ];
};

class DocxReader {
  private readonly document: OfficePart;
  private readonly warnings: Set<string>;
  private readonly styles: DocxStyles;
  private readonly counter: ListCounter;
  private readonly appendix = new Appendix();
  private readonly notes = new Map<string, { part: OfficePart; byId: Map<string | undefined, Element> }>();
  private readonly showsEvenPages: boolean;

  constructor(document: OfficePart) {
    this.document = document;
    this.warnings = document.warnings;
    this.styles = new DocxStyles(document);
    this.counter = new ListCounter(this.warnings);
    this.showsEvenPages = isOn(child(document.xmlOf("settings"), "evenAndOddHeaders"));
    for (const kind of ["footnote", "endnote", "comment"]) {
      const [part] = document.parts(`${kind}s`);
      if (part) this.notes.set(kind, { part, byId: byAttribute(children(part.xml()), "id") });
    }
  }

  text(): string {
    const place = { part: this.document, story: new Story(this.warnings), look: {}, depth: 0 };
    const root = this.document.xml((element, parent) => {
      if (parent.name !== "body") return undefined;
      this.read(element, place);
      return [];
    });
    this.readAll(root, place);
    return this.appendix.after(place.story.text());
  }

  private storyText(element: Element | undefined, part: OfficePart, look: Look = {}): string {
    const story = new Story(this.warnings);
    this.readAll(element, { part, story, look, depth: 0 });
    return story.text();
  }

  private readAll(parent: Element | undefined, place: Place): void {
    for (const element of children(parent)) this.read(element, place);
  }

  private read(element: Element, place: Place): void {
    const { name, attributes } = element;
    const { part, story, look, paragraph = element } = place;
    const within = (more: Look) => this.readAll(element, { ...place, look: { ...look, ...more } });
    switch (name) {
      case "p":
        return this.readParagraph(element, place);
      case "r": {
        const own = this.styles.look(element, paragraph, place.tableStyle);
        return within({ ...own, hidden: own.hidden || look.hidden });
      }
      case "t":
      case "delText":
      case "instrText":
      case "delInstrText":
        return story.write(textIn(element), look);
      case "sym":
        return story.write(String.fromCharCode(Number.parseInt(attributes["char"] ?? "", 16) || 0xfffd), {
          ...look,
          font: attributes["font"],
        });
      case "ins":
      case "moveTo":
        return within({ inserted: true });
      case "del":
      case "moveFrom":
        return within({ deleted: true });
      case "hyperlink": {
        const target = part.target(attributes[":id"]);
        return within({ link: target && attributes["anchor"] ? `${target}#${attributes["anchor"]}` : target });
      }
      case "rt":
        return story.mark(`(${this.storyText(element, part)})`, look);
      case "ruby":
        for (const piece of ["rubyBase", "rt"].flatMap((kind) => children(element, kind))) this.read(piece, place);
        return;
      case "fldSimple":
        story.beginField();
        story.write(attributes["instr"] ?? "");
        story.beginResult();
        within({});
        return story.endField(look);
      case "fldChar": {
        if (attributes["fldCharType"] === "separate") return story.beginResult();
        if (attributes["fldCharType"] === "end") return story.endField(look);
        story.beginField();
        return story.setFormValue(formValue(child(element, "ffData")));
      }
      case "tbl":
      case "tr":
      case "tc":
        return this.readTablePart(element, place);
      case "footnoteReference":
      case "endnoteReference":
      case "commentReference":
        return this.readNote(name.replace("Reference", ""), attributes["id"], place);
      case "oMath":
      case "oMathPara":
        return story.mark(officeEquation(element, this.warnings), look);
      case "drawing":
      case "pict":
      case "object": {
        const { hidden, inserted, deleted } = look;
        const readBox = (box: Element) => this.storyText(box, part, { inserted, deleted });
        return hidden ? void this.warnings.add(HIDDEN_WARNING) : story.float(drawingText(element, { part, readBox }));
      }
      case "sectPr":
        return part === this.document ? this.readSection(element) : undefined;
      case "altChunk":
      case "subDoc":
        return omit(this.warnings, "embedded files and objects");
      case "contentPart":
        return omit(this.warnings, "handwriting");
    }
    const character = CHARACTERS.get(name);
    if (character !== undefined) return story.write(character, look);
    const isChanged = [element, child(element, "rPr")].some((one) => child(one, `${one?.name}Change`));
    if (isChanged) omit(this.warnings, "tracked changes to formatting");
    if (IGNORED.test(name) || INVISIBLE.has(name)) return;
    if (!WRAPPERS.has(name) && name !== "body") omitUnknown(this.warnings, name);
    within({});
  }

  private readParagraph(paragraph: Element, place: Place): void {
    const properties = child(paragraph, "pPr");
    const numbered = this.styles.listOf(paragraph);
    const mark = numbered && tracked(place.look, child(properties, "rPr"));
    const takesNumber = mark && !mark.deleted && !this.styles.look(properties, paragraph, place.tableStyle).hidden;
    const label = takesNumber ? this.counter.next(numbered.list, numbered.depth) : "";
    this.readAll(paragraph, { ...place, paragraph });
    place.story.endParagraph(place.depth, label);
    for (const section of children(properties, "sectPr")) this.read(section, place);
  }

  private readTablePart(element: Element, place: Place): void {
    const { story, depth, columns = [0] } = place;
    const properties = child(element, `${element.name}Pr`);
    const inner = { ...place, look: tracked(place.look, properties) };
    if (element.name === "tbl") {
      this.readAll(element, { ...inner, depth: depth + 1, tableStyle: setting(properties, "tblStyle") });
      story.endParagraph(depth);
    } else if (element.name === "tr") {
      const starts = [integer(setting(properties, "gridBefore"), 0)];
      this.readAll(element, { ...inner, columns: starts });
      story.endRow(
        depth,
        starts.map((column) => column * COLUMN_WIDTH),
      );
    } else {
      // What a cell held before it was merged into the one above is not shown.
      const merge = child(properties, "vMerge");
      const isCovered = merge !== undefined && merge.attributes["val"] !== "restart";
      if (!isCovered) this.readAll(element, inner);
      else if (textIn(element).trim() !== "") this.warnings.add(HIDDEN_WARNING);
      story.endCell(depth);
      columns.push((columns.at(-1) ?? 0) + integer(setting(properties, "gridSpan"), 1));
    }
  }

  private readNote(kind: string, id: string | undefined, { story, look }: Place): void {
    const { part, byId } = this.notes.get(kind) ?? {};
    const note = byId?.get(id);
    if (part === undefined || note === undefined) return void this.warnings.add(DAMAGED_PART);
    // Each is read once, so none can refer to itself.
    byId?.delete(id);
    const text = this.storyText(note, part, { hidden: kind !== "comment" && look.hidden });
    if (kind === "comment") story.mark(commentMark(note.attributes["author"], text), {});
    else story.mark(this.appendix.note(kind === "footnote" ? "Footnotes" : "Endnotes", text), look);
  }

  private readSection(section: Element): void {
    for (const { name, attributes } of children(section)) {
      const title = name === "headerReference" ? "Header" : name === "footerReference" ? "Footer" : undefined;
      const isUnused =
        attributes["type"] === "even"
          ? !this.showsEvenPages
          : attributes["type"] === "first" && !isOn(child(section, "titlePg"));
      const part = title && !isUnused ? this.document.part(attributes[":id"]) : undefined;
      if (title && part) this.appendix.add(title, this.storyText(part.xml(), part));
    }
  }
}

export const docxText = (document: OfficePart): string => refuseIfEmpty(new DocxReader(document).text());
