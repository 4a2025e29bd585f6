/** The text of a doc file from Word 97 on ([MS-DOC]). */
import { Appendix, refuseIfEmpty } from "../text/Appendix.ts";
import { ListCounter } from "../text/ListCounter.ts";
import { commentMark, type Look, tickBox } from "../text/Marks.ts";
import { omit, omitUnknown } from "../text/Omissions.ts";
import { DocFile, numberOf, type Properties, rangesIn, type Run, Sprm, stringAt, Table } from "./DocFile.ts";
import { DocStyles } from "./DocStyles.ts";
import { UNCHANGED } from "./Fields.ts";
import { Story } from "./Story.ts";

// oxlint-disable-next-line no-control-regex
const CONTROL = /([\0-\x1f])/;
/** Marks of notes, which are placed by their positions, the lines above notes, and the soft hyphen. */
const IGNORED = "\0\x02\x03\x04\x05\x1f";
const CHARACTERS = new Map(
  Object.entries({ "\t": "\t", "\n": "\n", "\v": "\n", "\f": "\n", "\x0e": "\n", "\x1e": "-" }),
);
/** The headers start after the lines above notes. Each section has six: two headers, two footers, and one of each. */
const SEPARATORS = 6;

/** The state of a tick box or the choice in a list, from the field's record in the Data stream. */
const formValue = (data: Buffer, location: number): string | undefined => {
  const form = data.subarray(location + 0x44);
  if (form.length < 12 || form.readInt32LE() !== -1) return undefined;
  const [kind, result] = [form.readUInt8(4) & 3, (form.readUInt8(4) >> 2) & 0x1f];
  if (kind === 0) return undefined;
  const after = (at: number) => at + 2 + 2 * form.readUInt16LE(at);
  let at = after(10) + 2;
  const state = result === UNCHANGED ? form.readUInt16LE(at) : result;
  if (kind === 1) return tickBox(state === 1);
  // Five strings, each ended by a zero, and the head of the list come before the choices.
  at += 2;
  for (let count = 0; count < 5; count++) at = after(at) + 2;
  if (state >= form.readUInt16LE(at + 2)) return "";
  at += 6;
  for (let count = 0; count < state; count++) at = after(at);
  return stringAt(form, at);
};

const edgesOf = (row: Properties): Array<number> => {
  const definition = row.get(Sprm.TDefTable);
  return definition
    ? Array.from({ length: definition[2] ?? 0 }, (_, cell) => definition.readInt16LE(3 + 2 * cell))
    : [];
};

const commentAuthors = (table: Buffer): Array<string> => {
  const authors: Array<string> = [];
  for (let at = 0; at + 2 <= table.length; at += 2 + 2 * table.readUInt16LE(at)) authors.push(stringAt(table, at));
  return authors;
};

class DocReader {
  private readonly file: DocFile;
  private readonly warnings: Set<string>;
  private readonly styles: DocStyles;
  private readonly counter: ListCounter;
  private readonly appendix = new Appendix();
  /** By the position of its mark in the body, what reads a note or comment and gives the mark. */
  private readonly notes = new Map<number, (look: Look) => string>();

  constructor(file: DocFile, warnings: Set<string>) {
    this.file = file;
    this.warnings = warnings;
    this.styles = new DocStyles(file);
    this.counter = new ListCounter(warnings);
  }

  text(): string {
    const { file, appendix } = this;
    const { body, footnotes, headers, comments, endnotes, boxes, headerBoxes } = file.parts();
    const authors = commentAuthors(file.table(Table.GrpXstAtnOwners));
    this.findNotes(Table.PlcffndRef, 2, footnotes.start, (text) => appendix.note("Footnotes", text));
    this.findNotes(Table.PlcfendRef, 2, endnotes.start, (text) => appendix.note("Endnotes", text));
    this.findNotes(Table.PlcfandRef, 30, comments.start, (text, item) =>
      commentMark(authors[item.readUInt16LE(20)], text),
    );
    const text = this.storyText(body.start, body.end);
    for (const [index, { start, end }] of rangesIn(file.table(Table.PlcfHdd), 0).slice(SEPARATORS, -1).entries()) {
      const title = [2, 3, 5].includes(index % 6) ? "Footer" : "Header";
      appendix.add(title, this.storyText(headers.start + start, headers.start + end));
    }
    appendix.add("Text boxes", this.storyText(boxes.start, headerBoxes.end));
    if (file.hasQuickSaves) {
      this.warnings.add(
        "The file was saved in Word's quick way, so numbering, struck-out text and tracked changes may be missed.",
      );
    }
    return appendix.after(text);
  }

  /** The table of the notes' texts follows that of their marks. */
  private findNotes(marks: number, size: number, base: number, mark: (text: string, item: Buffer) => string): void {
    const texts = rangesIn(this.file.table(marks + 1), 0);
    for (const [index, { start: position, item }] of rangesIn(this.file.table(marks), size).entries()) {
      const { start = 0, end = 0 } = texts[index] ?? {};
      this.notes.set(position, ({ hidden }) => mark(this.storyText(base + start, base + end, hidden), item));
    }
  }

  private storyText(from: number, to: number, isHidden = false): string {
    const story = new Story(this.warnings);
    for (const run of this.file.runs(from, to)) {
      const own = this.styles.look(run);
      const look = { ...own, hidden: own.hidden || isHidden };
      const symbol = run.own.get(Sprm.CSymbol);
      if ((run.own.get(Sprm.CPropRMark) ?? run.own.get(Sprm.CPropRMark90))?.[1]) {
        omit(this.warnings, "tracked changes to formatting");
      }
      let { position } = run;
      // One character is both a page break and, at the end of a paragraph, the end of a section.
      const characters = run.endsParagraph ? run.text.replace(/\f$/, "\r") : run.text;
      for (const [index, text] of characters.split(CONTROL).entries()) {
        if (index % 2 === 1) this.readControl(text, run, look, story);
        else if (symbol === undefined) story.write(text, look);
        else
          story.write(symbol.toString("utf16le", 2).repeat(text.length), {
            ...look,
            font: this.styles.fonts[symbol.readUInt16LE()],
          });
        for (const end = position + text.length; position < end; position++) {
          const note = this.notes.get(position);
          // Each is read once, so none can refer to itself.
          if (note && this.notes.delete(position)) {
            const shown = text === "\x05" ? {} : look;
            story.mark(note(shown), shown);
          }
        }
      }
    }
    return story.text();
  }

  private readControl(control: string, { own, paragraph }: Run, look: Look, story: Story): void {
    switch (control) {
      case "\r":
      case "\x07":
        return this.endParagraph(control === "\x07", paragraph, look, story);
      case "\x13":
        return story.beginField();
      case "\x14":
        return story.beginResult();
      case "\x15":
        return story.endField(look);
      case "\x01":
        if (!numberOf(own, Sprm.CFData))
          return omit(this.warnings, own.has(Sprm.CFOle2) ? "embedded files and objects" : "pictures");
        return story.setFormValue(formValue(this.file.data, numberOf(own, Sprm.CPicLocation) ?? 0));
      case "\x08":
        return omit(this.warnings, "drawings");
    }
    const character = CHARACTERS.get(control);
    if (character !== undefined) story.write(character, look);
    else if (!IGNORED.includes(control)) omitUnknown(this.warnings, `control-${control.charCodeAt(0)}`);
  }

  private endParagraph(isCellMark: boolean, paragraph: Properties, mark: Look, story: Story): void {
    const isSet = (code: number) => numberOf(paragraph, code) === 1;
    const depth = numberOf(paragraph, Sprm.PItap) || (isCellMark || isSet(Sprm.PFInTable) ? 1 : 0);
    if (isSet(Sprm.PFTtp) || isSet(Sprm.PFInnerTtp)) return story.endRow(depth, edgesOf(paragraph));
    const numbered = mark.deleted || mark.hidden ? undefined : this.styles.listOf(paragraph);
    if (numbered && !numbered.list) omit(this.warnings, "list numbers");
    const label = numbered?.list ? this.counter.next(numbered.list, numbered.depth) : "";
    if (isCellMark || (depth > 1 && isSet(Sprm.PFInnerTableCell))) story.endCell(depth, label);
    else story.endParagraph(depth, label);
  }
}

export const docText = (main: Buffer, stream: (name: string) => Buffer | undefined, warnings: Set<string>): string =>
  refuseIfEmpty(new DocReader(new DocFile(main, stream), warnings).text());
