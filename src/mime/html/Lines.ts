/** Lays text out in lines. Breaks and separators are held back until text follows, so empty markup costs nothing. */
import { Limits } from "../../domain/Limits.ts";
import { TextBuilder } from "../TextBuilder.ts";

const MAX_PREFIX = 60;

/** White space as a browser shows it. */
export const collapsed = (text: string): string => text.replace(/\s{2,}|[^\S \u3000]/g, " ");

export class Lines {
  /** The characters written so far. */
  length = 0;
  /** The number of the line being written. */
  line = 0;
  private readonly written = new TextBuilder();
  private breaks = 0;
  private space = false;
  private marker = "";
  private separator = "";
  private prefix = "";
  /** What the blank line before the next text starts with: the quote marks that both of its neighbours have. */
  private blankPrefix = "";

  /** Ends the line; with 2, leaves a blank one too. */
  endLine(count: 1 | 2): void {
    this.breaks = Math.max(this.breaks, count);
  }

  /** A `<br>`: on a line without text it makes a blank line. */
  lineBreak(): void {
    this.breaks = Math.min(2, this.breaks + 1);
  }

  blankIfEmpty(): void {
    if (this.breaks > 0) this.breaks = 2;
  }

  addSpace(): void {
    this.space = true;
  }

  /** Starts the next text with a bullet or number in place of its last indentation. */
  setMarker(marker: string): void {
    this.marker = marker;
  }

  /** Keeps the next text on this line, after `separator`, whatever breaks come between. Empty cancels it. */
  setSeparator(separator: string): void {
    this.separator = separator;
  }

  /** Adds to the start of each line, and returns the function that takes it away again. */
  indent(by: string): () => void {
    const outer = this.prefix;
    if (outer.length < MAX_PREFIX) this.prefix += by;
    return () => {
      this.prefix = outer;
      if (outer.length < this.blankPrefix.length) this.blankPrefix = outer;
    };
  }

  /** Whether the next text will go on in the same line and cell as the last. */
  get continues(): boolean {
    return this.breaks === 0 && this.separator === "";
  }

  /** Whether the next text will touch the last. */
  get adjoins(): boolean {
    return this.continues && !this.space;
  }

  /** Quote marks and indentation can make the text many times longer than its HTML. */
  get isFull(): boolean {
    return this.length > Limits.textBytes;
  }

  write(text: string): void {
    if (this.isFull) return;
    let lead = this.separator || (this.space ? " " : "");
    if (this.length === 0 || (this.breaks > 0 && this.separator === "")) {
      const gap = this.length === 0 ? "" : this.breaks > 1 ? `\n${this.blankPrefix.trimEnd()}\n` : "\n";
      lead = gap + (this.marker ? this.prefix.replace(/ {2}$/, "") : this.prefix);
      this.line++;
    }
    const piece = lead + this.marker + text;
    this.length += piece.length;
    this.written.add(piece);
    this.breaks = 0;
    this.space = false;
    this.marker = this.separator = "";
    this.blankPrefix = this.prefix;
  }

  text(): string {
    return this.written.take();
  }
}
