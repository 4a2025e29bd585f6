/** An agent rewords a draft by reading it and writing it back, with the quotation that the draft keeps anyway. */
import { findIntroductions } from "../../mime/quotes/Introductions.ts";
import type { Opened } from "./OpenedDraft.ts";

const linesOf = (text: string) => text.trimEnd().split(/\r\n?|\n/);
const unmarked = (line: string) => line.replace(/^[>\s]+/, "").trim();

/** The new text without the draft's own quotation at its end, if it has that there unchanged. */
export const withoutRepeatedQuotation = (body: string, { origin, open }: Opened): string => {
  const saved = linesOf(open.content.text).map(unmarked);
  const introduces = findIntroductions(saved);
  // The writer's own words can look like an introduction.
  const start = saved.findIndex((line, at) => introduces[at] && line !== "" && !open.text.includes(line));
  if (origin === undefined || start < 0) return body;
  const [lines, quotation] = [linesOf(body), saved.slice(start)];
  const repeats = lines.slice(-quotation.length).map(unmarked).join("\n") === quotation.join("\n");
  return repeats ? lines.slice(0, -quotation.length).join("\n").trimEnd() : body;
};
