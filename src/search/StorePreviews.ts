/** Chooses what each preview is made from: the text that the index keeps, an attachment's, or else the message's file. */
import type { Filter } from "../domain/Search.ts";
import { emlxSource } from "../store/Emlx.ts";
import type { Loaded } from "./engine/Loader.ts";
import { KEPT } from "./index/KeptText.ts";
import type { Lookup } from "./index/Lookup.ts";
import { rowTextOf } from "./index/RowText.ts";
import { termsSoughtIn } from "./Match.ts";
import { passageFinder } from "./Preview.ts";

/** A line, or the way to read it once Mail's database has been let go. */
export type PendingPreview = string | (() => Promise<string>);

export const previewsOf = (
  { view, bodies }: Loaded,
  lookup: Lookup | undefined,
  numbers: ReadonlyArray<number>,
  filter: Filter | undefined,
): ReadonlyArray<PendingPreview> => {
  const [bodyTerms, fileTerms] = [termsSoughtIn(filter, "body"), termsSoughtIn(filter, "files")];
  const inBody = passageFinder(bodyTerms);

  const fromFile = (number: number): PendingPreview => {
    const file = bodies.fileOf(view, number);
    if (file === undefined) return inBody(rowTextOf(view.index, number).summary).line;
    return async () => {
      // It brings in the MIME libraries, which most searches can do without.
      const { passageInSource } = await import("./SourcePreview.ts");
      // A file that Mail has just moved has no preview; opening the message says why.
      return passageInSource(emlxSource(file), inBody).then(
        ({ line }) => line,
        () => "",
      );
    };
  };

  return numbers.map((number) => {
    const kept = lookup?.keptText(number);
    if (lookup === undefined || !kept) {
      const file = lookup?.bestFile(fileTerms, number);
      return file === undefined ? fromFile(number) : passageFinder(fileTerms)(file.keptText()).line;
    }
    const passage = inBody(kept);
    if (bodyTerms.length > 0 && passage.worth === bodyTerms.length && fileTerms.length <= bodyTerms.length)
      return passage.line;
    const file = lookup.bestFile(fileTerms, number);
    const attached = file && passageFinder(fileTerms)(file.keptText());
    if (attached !== undefined && attached.worth > passage.worth) return attached.line;
    const isFurtherOn =
      passage.worth === 0 && kept.length >= KEPT.body && bodyTerms.some((term) => lookup.bodyHolds(term, number));
    return isFurtherOn ? fromFile(number) : passage.line;
  });
};
