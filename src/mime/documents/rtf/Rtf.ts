/** The text of an RTF file, or the HTML that Outlook wrapped in one. */
import iconv from "iconv-lite";
import { type Element, newElement } from "../files/Xml.ts";
import { isSymbolFont } from "../SymbolFonts.ts";
import { Appendix } from "../text/Appendix.ts";
import { standsOut } from "../text/Colours.ts";
import { officeEquation } from "../text/Equations.ts";
import { commentMark, type Look, markedText, type Span, tickBox } from "../text/Marks.ts";
import { bullet } from "../text/Numerals.ts";
import { DAMAGED_PART, omit, omitUnknown } from "../text/Omissions.ts";
import { UNCHANGED } from "../word/Fields.ts";
import { Story } from "../word/Story.ts";
import { rtfTokens } from "./RtfTokens.ts";
import {
  CHARACTERS,
  CODE_PAGES,
  DOCUMENT_CODE_PAGES,
  IGNORED,
  LOOKS,
  OMITTED,
  PLAIN_SHAPES,
  TRANSPARENT,
} from "./RtfWords.ts";

export interface RtfContent {
  readonly kind: "text" | "html";
  readonly content: string;
}

/** What holds from a `{` to its `}`. */
interface Group {
  look: Look;
  /** The control word that last set a coloured background. */
  highlightedBy?: string;
  font: number | undefined;
  /** How many characters stand in for each `\u`. */
  standIns: number;
  tableDepth: number;
  inList: boolean;
  story: Story;
  /** Takes the text in place of the story. */
  capture: ((text: string, look: Look) => void) | undefined;
  equation: Element | undefined;
  isSkipped: boolean;
  /** Inside `\htmlrtf`: only there for programs that cannot unwrap the HTML. */
  isRtfOnly: boolean;
  onClose: (() => void) | undefined;
}

const MAX_DEPTH = 1000;

const coloursIn = (source: string): Array<boolean> =>
  (/\\colortbl([^}]*)/.exec(source)?.[1] ?? "")
    .split(";")
    .map((colour) =>
      standsOut(...Array.from(colour.matchAll(/(?:red|green|blue)(\d+)/g), ([, part]) => Number(part)).slice(0, 3)),
    );

class RtfReader {
  private readonly warnings: Set<string>;
  private readonly appendix = new Appendix();
  private readonly fonts = new Map<number | undefined, { name: string; codePage?: number | undefined }>();
  private readonly outer: Array<Group> = [];
  private group: Group;
  private codePage = 1252;
  private defaultFont: number | undefined;
  private wrapped: { kind: RtfContent["kind"]; content: string } | undefined;
  /** Held back, since one character may take several escapes. */
  private bytes = "";
  private toSkip = 0;
  /** For each colour of the file's table, whether it stands out. */
  private colours: ReadonlyArray<boolean> = [];
  private label = "";
  private edges: Array<number> = [];
  private author = "";
  private property = "";
  private isEndnote = false;
  private form = { type: 0, result: 0, preset: 0, choices: new Array<string>() };

  constructor(warnings: Set<string>) {
    this.warnings = warnings;
    this.group = {
      look: {},
      font: undefined,
      standIns: 1,
      tableDepth: 0,
      inList: false,
      story: new Story(warnings),
      capture: undefined,
      equation: undefined,
      isSkipped: false,
      isRtfOnly: false,
      onClose: undefined,
    };
  }

  read(source: string): RtfContent {
    this.colours = coloursIn(source);
    let previous = "";
    for (const token of rtfTokens(source)) {
      if (token.kind === "bytes") {
        if (!this.group.isSkipped) this.bytes += token.bytes.slice(this.toSkip);
        this.toSkip = Math.max(0, this.toSkip - token.bytes.length);
      } else {
        this.flush();
        if (token.kind === "open") this.open();
        else if (token.kind !== "word") this.close();
        else if (this.group.isSkipped || token.word === "*") this.toSkip = 0;
        else if (previous === "open" || previous === "*") this.begin(token.word, token.value, previous === "*");
        else this.apply(token.word, token.value);
        if (this.outer.length === 0) break;
      }
      previous = token.kind === "word" && token.word === "*" ? "*" : token.kind;
    }
    this.flush();
    if (this.outer.length > 0) this.warnings.add(DAMAGED_PART);
    while (this.outer.length > 0) this.close();
    return this.wrapped ?? { kind: "text", content: this.appendix.after(this.group.story.text()) };
  }

  private open(): void {
    if (this.outer.push(this.group) > MAX_DEPTH) throw new Error("its groups nest too deeply");
    this.group = { ...this.group, onClose: undefined };
    this.toSkip = 0;
  }

  private close(): void {
    const { onClose } = this.group;
    this.group = this.outer.pop() ?? this.group;
    this.toSkip = 0;
    onClose?.();
  }

  private get font() {
    return this.fonts.get(this.group.font ?? this.defaultFont);
  }

  private flush(): void {
    if (this.bytes === "") return;
    const bytes = this.bytes;
    this.bytes = "";
    if (isSymbolFont(this.font?.name ?? "") || !/[\x80-\xff]/.test(bytes)) return this.write(bytes);
    const page = this.font?.codePage ?? this.codePage;
    const encoding = page === 10000 ? "macintosh" : page === 65001 ? "utf8" : `cp${page}`;
    const text = iconv.decode(Buffer.from(bytes, "latin1"), iconv.encodingExists(encoding) ? encoding : "ascii");
    if (text.includes("\ufffd"))
      this.warnings.add(`Some characters are shown as \ufffd: they are not of code page ${page}.`);
    this.write(text);
  }

  private write(text: string): void {
    const { capture, story, isRtfOnly } = this.group;
    const look = { ...this.group.look, font: this.font?.name };
    if (capture) capture(text, look);
    else if (this.wrapped === undefined) story.write(text, look);
    else if (!isRtfOnly) this.wrapped.content += text;
  }

  /** Collects the group's text, for `use` when the group ends. */
  private collect(use: (text: string) => void): void {
    const spans: Array<Span> = [];
    this.group.capture = (text, { font, hidden }) => spans.push({ text, look: { font, hidden } });
    this.group.onClose = () => use(markedText(spans, new Set()).trim());
  }

  /** Reads the group as a story of its own, for `use` when the group ends. */
  private divert(use: (text: string) => void): void {
    const { label, edges } = this;
    const story = new Story(this.warnings);
    Object.assign(this.group, { story, look: {}, tableDepth: 0, inList: false, capture: undefined });
    [this.label, this.edges] = ["", []];
    this.group.onClose = () => {
      story.endParagraph(0, this.label);
      [this.label, this.edges] = [label, edges];
      use(story.text());
    };
  }

  /** The first word of a group, which may say what the group is. */
  private begin(word: string, value: number, isSkippable: boolean): void {
    const { group, warnings } = this;
    const { story, look } = group;
    const omitted = OMITTED.get(word);
    if (omitted !== undefined || IGNORED.has(word)) {
      // A style's number also opens runs of ordinary text.
      if (!isSkippable && /^[cdt]s$/.test(word)) return;
      if (omitted !== undefined && !group.isRtfOnly) omit(warnings, omitted);
      group.isSkipped = true;
    } else if (group.equation && /^m[a-zA-Z]/.test(word)) {
      const element = newElement(word === "mr" ? "t" : word.slice(1));
      group.equation.nodes.push(element);
      group.equation = element;
      group.capture = (text) => element.nodes.push(text);
    } else if (/^(?:header|footer)[lrf]?$/.test(word)) {
      this.divert((text) => this.appendix.add(word.startsWith("h") ? "Header" : "Footer", text));
    } else if (word === "footnote") {
      this.isEndnote = false;
      this.divert((text) => story.mark(this.appendix.note(this.isEndnote ? "Endnotes" : "Footnotes", text), look));
    } else if (word === "annotation") this.divert((text) => story.write(commentMark(this.author, text)));
    else if (word === "shptxt" || word === "dptxbxtext") this.divert((text) => story.float(text));
    else if (word === "atnauthor") this.collect((text) => (this.author = text));
    else if (word === "listtext" || word === "pntext") {
      this.collect((text) => (this.label = `${/[\p{L}\p{N}]/u.test(text) && text !== "o" ? text : bullet(text)} `));
    } else if (word === "fonttbl") group.capture = (text) => this.nameFont(text);
    else if (word === "htmltag") Object.assign(group, { isRtfOnly: false, font: -1 });
    else if (word === "upr") group.capture = () => undefined;
    else if (word === "ud") group.capture = this.outer.at(-2)?.capture;
    else if (word === "sn") this.collect((text) => (this.property = text));
    else if (word === "sv") this.collect((text) => this.setShapeProperty(text));
    else if (word === "field") {
      story.beginField();
      group.onClose = () => story.endField(look);
    } else if (word === "fldinst") group.onClose = () => story.beginResult();
    else if (word === "formfield") this.beginForm();
    else if (word === "ffl") this.collect((text) => this.form.choices.push(text));
    else if (word === "mmath") {
      const equation = (group.equation = newElement("math"));
      group.onClose = () => story.mark(officeEquation(equation, warnings), look);
    } else if (isSkippable && !TRANSPARENT.has(word)) {
      omitUnknown(warnings, word);
      group.isSkipped = true;
    } else this.apply(word, value);
  }

  /** A font's name ends with a semicolon, and may come in pieces. */
  private nameFont(text: string): void {
    const font = this.font;
    this.fonts.set(this.group.font, {
      ...font,
      name: ((font?.name ?? "") + text.replace(/;.*/, "")).trim().slice(0, 64),
    });
  }

  private setShapeProperty(value: string): void {
    if (this.property === "gtextUNICODE") this.group.story.float(value);
    if (this.property === "shapeType" && !PLAIN_SHAPES.has(value)) omit(this.warnings, "drawings");
  }

  private beginForm(): void {
    const form = (this.form = { type: 0, result: UNCHANGED, preset: 0, choices: new Array<string>() });
    this.group.onClose = () => {
      const state = form.result === UNCHANGED ? form.preset : form.result;
      if (form.type > 0)
        this.group.story.setFormValue(form.type === 1 ? tickBox(state === 1) : (form.choices[state] ?? ""));
    };
  }

  private takeLabel(): string {
    const { label } = this;
    if (label === "" && this.group.inList) omit(this.warnings, "list numbers");
    this.label = "";
    return label;
  }

  /** Any other word only sets how text looks or where it goes, as the specification requires of unmarked words. */
  private apply(word: string, value: number): void {
    const { group } = this;
    const { story } = group;
    this.toSkip = 0;
    const character = CHARACTERS.get(word);
    const look = LOOKS.get(word)?.(value);
    if (character !== undefined) return this.write(character);
    if (look !== undefined) group.look = { ...group.look, ...look };
    this.codePage = DOCUMENT_CODE_PAGES.get(word) ?? this.codePage;
    switch (word) {
      case "u":
        this.write(String.fromCharCode(value));
        this.toSkip = group.standIns;
        return;
      case "par":
      case "sect":
        if (this.wrapped || group.capture) return this.write("\n");
        return story.endParagraph(group.tableDepth, word === "par" || this.label ? this.takeLabel() : "");
      case "cell":
        return story.endCell(1, this.takeLabel());
      case "nestcell":
        return story.endCell(Math.max(2, group.tableDepth), this.takeLabel());
      case "row":
      case "nestrow":
        return story.endRow(word === "row" ? 1 : Math.max(2, group.tableDepth), this.edges.slice(0, -1));
      case "trowd":
        this.edges = [0];
        return;
      case "trleft":
        this.edges[0] = value;
        return;
      case "cellx":
        if (this.edges.length <= 64) this.edges.push(value);
        return;
      case "intbl":
        group.tableDepth ||= 1;
        return;
      case "itap":
        group.tableDepth = value;
        return;
      case "ls":
        group.inList = value > 0;
        return;
      case "pard":
        Object.assign(group, { tableDepth: 0, inList: false });
        return;
      case "plain":
        Object.assign(group, { look: {}, font: undefined });
        return;
      case "highlight":
      case "chcbpat":
      case "cb":
        // Clearing one kind of background leaves another.
        if (this.colours[value]) group.highlightedBy = word;
        if (group.highlightedBy === word) group.look = { ...group.look, highlighted: this.colours[value] };
        return;
      case "f":
        group.font = value;
        return;
      case "uc":
        group.standIns = Math.max(0, value);
        return;
      case "deff":
        this.defaultFont = value;
        return;
      case "ansicpg":
        this.codePage = value || 1252;
        return;
      case "fcharset":
      case "cpg":
        this.fonts.set(group.font, {
          name: "",
          codePage: word === "cpg" ? value : value === 0 ? 1252 : CODE_PAGES.get(value),
        });
        return;
      case "fromhtml":
      case "fromtext":
        this.wrapped = { kind: word === "fromhtml" ? "html" : "text", content: "" };
        return;
      case "htmlrtf":
        group.isRtfOnly = value !== 0;
        return;
      case "ftnalt":
        this.isEndnote = true;
        return;
      case "fftype":
        this.form.type = value;
        return;
      case "ffres":
        this.form.result = value;
        return;
      case "ffdefres":
        this.form.preset = value;
        return;
    }
  }
}

export const readRtf = (bytes: Uint8Array, warnings: Set<string>): RtfContent => {
  const source = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
  const start = source.slice(0, 64).indexOf("{\\rtf");
  if (start < 0) throw new Error("it does not start as RTF does");
  return new RtfReader(warnings).read(source.slice(start));
};
