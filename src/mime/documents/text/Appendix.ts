/** What stands outside the body of a document: headers, footers and notes. */
import { Refusal } from "../Formats.ts";
import { oneLine } from "./Marks.ts";

const TITLES = ["Header", "Footer", "Footnotes", "Endnotes", "Text boxes", "Slide master"] as const;
type Title = (typeof TITLES)[number];

export class Appendix {
  private readonly sections = new Map<Title, Set<string>>();

  /** Text that repeats, as a header does, is given once. */
  add(title: Title, text: string): void {
    if (text.trim() !== "") this.sections.set(title, (this.sections.get(title) ?? new Set<string>()).add(text));
  }

  /** Returns the mark that stands for the note in the body. */
  note(title: "Footnotes" | "Endnotes", text: string): string {
    const mark = `[^${title === "Endnotes" ? "e" : ""}${(this.sections.get(title)?.size ?? 0) + 1}]`;
    this.add(title, `${mark} ${oneLine(text)}`);
    return mark;
  }

  after(body: string): string {
    const sections = TITLES.map((title) => {
      const texts = this.sections.get(title);
      return texts && [`--- ${title} ---`, ...texts].join("\n");
    });
    return [body, ...sections].filter(Boolean).join("\n\n");
  }
}

export const refuseIfEmpty = (text: string): string => {
  if (text.trim() === "") throw new Refusal("The document holds no text. It may hold only pictures.");
  return text;
};
