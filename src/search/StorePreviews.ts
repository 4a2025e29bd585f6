/** Chooses what each preview is made from: a text that is at hand, an attachment's, or else the message's file. */
import type { Filter } from "../domain/Search.ts";
import { emlxSource } from "../store/Emlx.ts";
import type { Sources } from "./engine/Plan.ts";
import type { MappedFile } from "./index/Bodies.ts";
import { KEPT } from "./index/KeptText.ts";
import { rowTextOf } from "./index/RowText.ts";
import { termsSoughtIn } from "./Match.ts";
import { type Passage, passageFinder, type PassageFinder } from "./Preview.ts";

/** A line, or the way to read it once Mail's database has been let go. */
export type PendingPreview = string | (() => Promise<string>);

/** A text that was cut between characters can be a little shorter than `KEPT` says. */
const SURELY_WHOLE = KEPT.body - 100;
/** Enough for a preview from the top, even of a text that is mostly blank. */
const OPENING = 1_200;

// It brings in the MIME libraries, which a search of recent mail can do without.
let loading: Promise<typeof import("./SourcePreview.ts")> | undefined;
const previewing = () => (loading ??= import("./SourcePreview.ts"));

const sourceOf = ({ file, textMap }: MappedFile) => ({ ...emlxSource(file), textMap });

/** This and the next take a file that Mail has just moved for empty; opening the message says why. */
const passageInFile = async (file: MappedFile, find: PassageFinder): Promise<Passage> =>
  (await previewing()).passageInSource(sourceOf(file), find).catch(() => find(""));

export const readStart = async (file: MappedFile, maxChars = KEPT.body): Promise<string> =>
  (await previewing()).readText(sourceOf(file), maxChars).catch(() => "");

/** `text` is the start of a message's text, where ranking has just read it. */
export const previewsOf = (
  { view, bodies, lookup }: Sources,
  messages: ReadonlyArray<{ readonly number: number; readonly text: string | undefined }>,
  filter: Filter | undefined,
): ReadonlyArray<PendingPreview> => {
  const [bodyTerms, fileTerms] = [termsSoughtIn(filter, "body"), termsSoughtIn(filter, "files")];
  const [inBody, inAttachment, atStart] = [passageFinder(bodyTerms), passageFinder(fileTerms), passageFinder([])];

  return messages.map(({ number, text = lookup?.keptText(number) }) => {
    const passage = text === undefined ? undefined : inBody(text);
    // No attachment can do better.
    if (passage !== undefined && passage.worth >= Math.max(1, fileTerms.length)) return passage.line;
    const attachment = lookup?.bestFile(fileTerms, number);
    const attached = attachment && inAttachment(attachment.text());
    const better = (own: Passage) => (attached !== undefined && attached.worth > own.worth ? attached : own).line;
    if (passage !== undefined && (passage.worth > 0 || (text?.length ?? 0) < SURELY_WHOLE)) return better(passage);
    // Asking the index spares reading a long text to its end for words that only its headers hold.
    const isInBody = lookup === undefined || bodyTerms.some((term) => lookup.bodyHolds(term, number));
    if (passage !== undefined && !isInBody) return better(passage);
    const file = bodies.mappedFileOf(view, lookup, number);
    if (file === undefined) return better(inBody(rowTextOf(view.index, number).summary));
    return async () => better(isInBody ? await passageInFile(file, inBody) : atStart(await readStart(file, OPENING)));
  });
};
