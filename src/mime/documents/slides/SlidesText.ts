/** The slides of a pptx or odp file as one text. */
import { lines } from "../text/Marks.ts";

export interface Slide {
  readonly text: string;
  readonly notes: string;
  /** Skipped in the show, but seen by whoever opens the file. */
  readonly isHidden: boolean;
}

export const slidesText = (slides: ReadonlyArray<Slide>, warnings: Set<string>): string => {
  if (slides.length === 0) warnings.add("The presentation has no slides.");
  return slides
    .map(({ text, notes, isHidden }, index) =>
      lines([`--- Slide ${index + 1}${isHidden ? " (hidden)" : ""} ---`, text, notes && `Notes: ${notes}`]),
    )
    .join("\n\n");
};
