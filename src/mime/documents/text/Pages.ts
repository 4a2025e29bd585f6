/** The pages of a PDF or OFD file as one text. */
import { Refusal } from "../Formats.ts";
import { listed } from "./Omissions.ts";

/** A page that could not be read is `undefined`. */
export const pagesText = (format: string, pages: ReadonlyArray<string | undefined>, warnings: Set<string>): string => {
  const numbersOf = (wanted: "" | undefined) => pages.flatMap((text, index) => (text === wanted ? [index + 1] : []));
  const [blank, broken] = [numbersOf(""), numbersOf(undefined)];
  if (!pages.some(Boolean)) {
    throw new Refusal(
      broken.length > 0
        ? `The ${format}'s pages are damaged.`
        : `The ${format} holds no text. It is probably a scan or a picture.`,
    );
  }
  if (blank.length > 0) warnings.add(`These pages hold no text and may be scans: ${listed(blank)}.`);
  if (broken.length > 0) warnings.add(`These pages are damaged and were left out: ${listed(broken)}.`);
  return pages
    .flatMap((text, index) => (text ? [pages.length > 1 ? `--- Page ${index + 1} ---\n${text}` : text] : []))
    .join("\n\n");
};
