/** An agent rewords a draft by reading it and writing it back, with the quotation that the draft keeps anyway. */
import * as Effect from "effect/Effect";
import { MailBridge } from "../../bridge/MailBridge.ts";
import { aboveOriginal } from "../../mime/compose/AboveOriginal.ts";
import { withLineFeeds } from "../../mime/compose/Quoting.ts";
import { findIntroductions } from "../../mime/quotes/Introductions.ts";
import { orDropped } from "../../platform/Dropped.ts";
import type { Opened } from "./OpenedDraft.ts";

const lastLineOf = (text: string) => text.trimEnd().split("\n").at(-1)?.trim();

/** The lines at the end of a text that introduce a quotation, as they are written. */
const introductionEnding = (text: string): string => {
  const lines = text.split("\n");
  const unmarked = lines.map((line) => line.replace(/^[>\s]+/, "").trim());
  const introduces = findIntroductions(unmarked);
  return lines.slice(unmarked.findLastIndex((line, at) => line !== "" && !introduces[at]) + 1).join("\n");
};

/** Only the unchanged original goes, with the draft's own introduction to it. Anything else is the writer's. */
export const withoutRepeatedQuotation = Effect.fnUntraced(function* (body: string, { origin, open }: Opened) {
  const typed = withLineFeeds(body);
  const saved = withLineFeeds(open.content.text);
  if (origin?.original === undefined || lastLineOf(typed) !== lastLineOf(saved)) return body;
  const bridge = yield* MailBridge;
  const original = yield* orDropped("A new text was not compared with the original", bridge.read(origin.original));
  if (original === undefined) return body;
  const [words, before] = [typed, saved].map((text) => aboveOriginal(text, original.text));
  const introduction = introductionEnding(before ?? "").trim();
  return introduction !== "" && words?.endsWith(introduction) ? words.slice(0, -introduction.length).trimEnd() : body;
});
